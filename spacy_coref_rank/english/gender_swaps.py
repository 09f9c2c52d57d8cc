"""The counterparts of gendered pronouns and titles. The word tables have those of nouns."""

_PAIRS = [
    ("he", "she"),
    ("himself", "herself"),
    ("mr.", "mrs."),
    ("mr", "mrs"),
    ("sir", "lady"),
    ("men", "women"),
    ("dad", "mom"),
]
GENDER_SWAPS = {
    **dict(_PAIRS),
    **{b: a for a, b in _PAIRS},
    "him": "her",
    "hers": "his",
    "miss": "mr.",
    "ms.": "mr.",
    "ms": "mr",
    "lord": "lady",
    "madame": "monsieur",
}
