"""The words in which users give types and pronouns, and the words that only look like names."""

from .entity_types import PUBLIC_TYPES, TYPE_OF_LABEL

_OTHER_WORDS_FOR = {
    "person": "per people character human individual",
    "organization": "organisation company firm institution",
    "place": "location city country",
    "object": "thing",
    "other": "abstract misc",
}
# The type that each word stands for, in lower case, in an entry or as the label of a ruler.
TYPE_OF_WORD = {
    **{name: name for name in PUBLIC_TYPES},
    **{label.lower(): PUBLIC_TYPES[number] for label, number in TYPE_OF_LABEL.items()},
    **{word: name for name, words in _OTHER_WORDS_FOR.items() for word in words.split()},
}
PRONOUN_OF_WORD = {
    word: words.split()[0]
    for words in (
        "he him his he/him he/him/his male m",
        "she her she/her she/her/hers female f",
        "it its it/its neuter",
        "they them they/them they/them/theirs plural",
    )
    for word in words.split()
}

# A month is a date, and no person called April or May, after one of these words.
MONTHS = frozenset(
    "january february march april may june july august september october november december".split()
)
BEFORE_MONTHS = frozenset("in since until till during last next early late mid every this".split())

# A name after one of these is likely a place's.
PREPOSITIONS_OF_PLACE = ("in", "near", "outside", "across", "throughout")
