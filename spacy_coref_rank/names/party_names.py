"""Where a party's name may start and end, judged by spelling.

Taggers and entity recognisers have seen few contracts, and fail on their capitals and commas.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from ..english import legal
from ..english.wordlists import NAME_PARTICLES
from .prose import Range

MAX_RUNS, MAX_LENGTH = 4, 160  # the runs of capitalised words in one name, and its characters
_TOKEN = re.compile(r"\w+(?:[-.'/&+]\w+)*(?:(?<=s)'(?= [A-Z])|!(?=,? Inc))?|[^ ]")
_CLASS_OF = {"and": "a", "between": "b", "of": "o", "for": "o", "-": "o", "the": "t", "+": "&"}
# The patterns are over one letter for each token; ``_class_of`` assigns them.
_RUN = re.compile(
    r"(?:[AG]\.?|[WF]|(?<=[ab])D(?=[WA.]{0,6},?[FG]))"
    r"(?:&*(?:A\.?|W)|(?:[DP]|\([WAFG.]{1,3}\))(?=[WA.()]{0,8},?[FG])){0,9}"
    r"(?P<ending>(?:[&,]?(?:G\.?|F)(?!D)){1,3}|,?P\.?)?"  # "Denver, CO 80202" has no legal form
)
_LINK = re.compile(r"ot?|a|,(?=W(?:,W)*[&a])")


@lru_cache(maxsize=1 << 12)
def _class_of(token: str) -> str:
    lower = token.lower()
    if legal.is_legal_form(token):  # the full stop after "Inc" or "S.A" belongs to the name
        return "G" if "." in token or lower in legal.ABBREVIATED_FORMS else "F"
    if token in ",.()&" or lower in _CLASS_OF:
        return _CLASS_OF.get(lower, token)
    if token.islower() and "." not in token or lower in legal.NEVER_IN_NAME:
        return "&" if token in NAME_PARTICLES else "x"
    if not any(map(str.isalpha, token)):
        return "D" if token.isdigit() else "x"
    if lower.replace(".", "") in legal.POST_NOMINALS:
        return "P"
    return "A" if len(lower.rpartition(".")[2]) == 1 or lower in legal.NAME_ABBREVIATIONS else "W"


def possible_names(text: str, start: int, end: int) -> Iterator[Range]:
    """Yield each run of capitalised words, alone and joined to earlier ones by *of* or *and*."""
    tokens = list(_TOKEN.finditer(text, start, end))
    classes, previous = "".join([_class_of(token[0]) for token in tokens]), None
    starts: list[int] = []
    for run in _RUN.finditer(classes):
        link = previous and not previous["ending"] and _LINK.match(classes, previous.end())
        starts = starts[1 - MAX_RUNS :] if link and link.end() == run.start() else []
        starts.append(tokens[run.start()].start())
        yield from ((first, tokens[run.end() - 1].end()) for first in starts)
        previous = run


def name_at(text: str, start: int) -> Range | None:
    """Return the longest name that starts at a character, unless it is a list or a possessor."""
    ends = [end for at, end in possible_names(text, start, start + MAX_LENGTH) if at == start]
    may_join = text[start - 4 : start].lower() == "the "  # "the Office of Roads and Bridges"
    ends = [end for end in ends if may_join or " and " not in text[start:end]]
    return (start, max(ends)) if ends and not text.endswith("'s", 0, max(ends)) else None
