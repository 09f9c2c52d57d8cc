"""The small words in and around names, in lower case and without full stops."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# They join the other words of a name, and tell no two names apart.
LINKS = _words("of for on and the in at de")
REGNAL_NUMBERS = _words("i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xxiii")
GENERATION_OF = {
    **{number: number for number in REGNAL_NUMBERS},
    **dict.fromkeys(("jr", "jnr", "junior"), "jr"),
    **dict.fromkeys(("sr", "snr", "senior"), "sr"),
}
# The generations that are part of a name even after a comma, wherever the tagger ends it.
ABBREVIATED_GENERATIONS = _words("jr jnr sr snr ii iii")
POST_NOMINALS = _words("esq phd md qc kc obe mbe cbe mp msp mep am")
USUAL_LEGAL_FORM = {"limited": "ltd", "incorporated": "inc", "corporation": "corp"}
# Last words of an organisation's name that are no surname.
ORGANIZATION_WORDS = _words(
    "company group holdings industries labs laboratories systems technologies airlines airways "
    "motors partners associates university institute association foundation agency committee "
    "commission ministry department"
)
# Before a name, they say that a second bearer of it is meant.
CONTRASTING_WORDS = _words("another different")
# Before a title, they tell a parent from a child of the same name: "old Mr. Emerson".
ELDER_WORDS = _words("old elder")
# Before a place's name, they name a part of it: "northern Italy".
COMPASS_WORDS = _words(
    "north south east west northern southern eastern western central upper lower greater"
)
# Before a name, they suggest that it is a place's.
LOCATIVES = _words("in into near at")
DIRECTIONS = _words("to from")
# The last words of exclamations that look like a call to someone.
OATHS = _words("god lord christ jesus heaven heavens jove gosh goodness dieu dio dios gott")
# With a number after it, each points to a part of the document.
DOCUMENT_PARTS = _words(
    "annex appendix article chapter clause exhibit figure page paragraph part schedule section "
    "table"
)
QUOTATION_MARKS = frozenset(['"', "``", "''", "«", "»"])
DIMINUTIVE_ENDINGS = ("y", "ie", "ey", "sy")
# The words with which speakers give their own names.
SELF_INTRODUCTIONS = frozenset(
    tuple(phrase.split())
    for phrase in ("my name is", "my name 's", "i am", "i 'm", "call me", "i 'm called")
)
