"""Bylines. *By Hana Morrell* names the writer, who is none of the people that a story quotes."""

import numpy as np

from ...core.arrays import Array, run_starts
from ...english.speech_words import BYLINE_OPENERS
from ...mentions import schema as s
from ...syntax.labels import VERB
from ...syntax.words import Words
from ..speech_tags import SENTENCE_ENDS

MAX_BYLINE = 14  # words
REACH = 5000  # words after a byline in which its name is looked for

_BY = frozenset(["by"])


def byline_rows(words: Words, mentions: Array) -> list[int]:
    """Return the names in bylines that their documents do not use again."""
    if not words.has_any(_BY):
        return []
    starts = np.flatnonzero((words.newlines > 0) | run_starts(words.paragraph))
    ends = np.append(starts[1:], len(words))
    by = starts + words.has_form(BYLINE_OPENERS)[starts]
    is_short = (by < ends) & (ends - starts <= MAX_BYLINE)
    by, ends = by[is_short], ends[is_short]
    is_by, rows = words.has_form(_BY)[by], []
    for start, end in zip(by[is_by].tolist(), ends[is_by].tolist(), strict=True):
        is_sentence = words.spelling(end - 1).lower in SENTENCE_ENDS
        if is_sentence or VERB[words.tag[start:end]].any() or _is_wrapped(words, end):
            continue
        for row in range(*mentions["start"].searchsorted([start, end])):
            if mentions["kind"][row] == s.NAME and not _is_used_again(words, mentions, row, end):
                rows.append(row)
    return rows


def _is_wrapped(words: Words, end: int) -> bool:
    """Return whether the line that ends here runs on in lower case."""
    return end < len(words) and words.spelling(end).text.islower()


def _is_used_again(words: Words, mentions: Array, row: int, start: int) -> bool:
    head = mentions["head"][row]
    end = words.document.searchsorted(words.document[head] + 1)
    return bool((words.lower[start : min(end, start + REACH)] == words.lower[head]).any())
