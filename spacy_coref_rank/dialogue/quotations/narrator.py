"""A first-person narrator: one entity, with the name by which the others call them."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from ...core.arrays import Array
from ...english.speech_words import INTRODUCTIONS
from ...mentions import schema as s
from ...syntax.words import Words
from .utterances import NOTHING, SHORT, Utterance

INTRODUCTION_VOTES = 10  # of *my name is*, where being called by a name has one
MAX_NARRATED = 0.1  # the share of the narrator's namings that may stand outside quotations


def narrator_rows(utterances: Sequence[Utterance], words: Words, mentions: Array) -> Array:
    """Return each *I* of a document's narration, if the document is a story that one person tells.

    The sign of that is a tag such as *"…," said I*. Talk that is written down without its speakers
    has an *I* for each of them, and its tags come before their quotations.
    """
    if not any(_is_narrators(u, mentions) and u.tag and u.tag.verb > u.start for u in utterances):
        return np.zeros(0, np.int64)
    rows = _rows_of_document(utterances, words, mentions)
    document = mentions[rows]
    is_narrators = (document["kind"] == s.I_) & (document["quote"] == 0) & (document["voice"] == 0)
    return rows.start + np.flatnonzero(is_narrators)


def narrator_name(
    utterances: Sequence[Utterance], words: Words, mentions: Array, cluster: Array
) -> int | None:
    """Return the cluster of the name that the narrator gives or answers to, if there is one."""
    votes = Counter[int]()
    is_own = [_is_narrators(utterance, mentions) for utterance in utterances]
    for at, utterance in enumerate(utterances):
        beside = [
            is_own[other]
            for other in (at - 1, at + 1)
            if 0 <= other < len(utterances) and utterances[max(at, other)].gap in (NOTHING, SHORT)
        ]
        listener = utterance.tag.listener if utterance.tag else -1
        to_narrator = any(beside) or (listener >= 0 and mentions["kind"][listener] == s.I_)
        for row in utterance.vocatives:
            if mentions["name"][row] and (is_own[at] or to_narrator):
                votes[int(cluster[row])] += -1 if is_own[at] else 1
    document = _rows_of_document(utterances, words, mentions)
    own_quotes = {0} | {
        number + 1 for at, u in enumerate(utterances) if is_own[at] for number in u.quotations
    }
    namings, narrated = Counter[int](), Counter[int]()
    for row in document.start + np.flatnonzero(mentions["kind"][document] == s.NAME):
        name, quote = int(cluster[row]), mentions["quote"][row]
        namings[name] += 1
        if quote in own_quotes and _is_introduced(words, mentions[row]):
            votes[name] += INTRODUCTION_VOTES
        elif quote == 0:
            narrated[name] += 1
    for name, count in votes.most_common():
        if count > 0 and narrated[name] <= MAX_NARRATED * namings[name]:
            return name
    return None


def _is_narrators(utterance: Utterance, mentions: Array) -> bool:
    return bool(utterance.tag and mentions["kind"][utterance.tag.speaker] == s.I_)


def _is_introduced(words: Words, mention: np.void) -> bool:
    start = int(mention["start"])
    before = tuple(words.spelling(word).lower for word in range(max(start - 3, 0), start))
    is_whole = mention["role"] not in (s.POSSESSOR, s.MODIFIER) and mention["name"] != 0
    return bool(is_whole) and any(before[-len(phrase) :] == phrase for phrase in INTRODUCTIONS)


def _rows_of_document(utterances: Sequence[Utterance], words: Words, mentions: Array) -> slice:
    document = words.document[utterances[0].start]
    first, end = words.document.searchsorted([document, document + 1])
    return slice(*np.searchsorted(mentions["start"], [first, end]).tolist())
