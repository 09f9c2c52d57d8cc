"""Verbs as antecedents: *it*, *this* and *that* often take up what was said to happen."""

import numpy as np

from ..core.arrays import Array
from ..syntax.labels import DEP, TAG
from ..syntax.words import LOWER, Words
from . import schema as s
from .finder import Spans
from .word_tables import NEUTER

_POINTERS = frozenset({"it", "this", "that"})
_FULL_VERB = TAG.among("VB VBD VBG VBN VBP VBZ")
MAX_VERBS = 12  # that are looked back over
_EVENT = {
    "is_event": 1,
    "kind": s.BARE_SINGULAR,
    "number": s.SINGULAR,
    "gender": NEUTER,
    "animacy": s.INANIMATE,
    **dict.fromkeys(("semclass", "supersense", "sense", "second_sense", "may_be_person"), 0),
}
_CLAUSE = DEP.among("ROOT ccomp xcomp advcl conj")


def with_events(words: Words, spans: Spans) -> Spans:
    """Add the verbs that each lone *it*, *this* or *that* could point back to.

    They are the main verb of the sentence before, and the nearest earlier verb that heads a clause
    and does not govern the pronoun. None of them counts as a mention unless it is pointed to.
    """
    pointers = spans.head[words.has_form(_POINTERS)[spans.head] & (spans.end - spans.start == 1)]
    if not len(pointers):
        return spans
    segment, parent = words.segment, words.dependencies.parent
    verbs = np.flatnonzero(_FULL_VERB[words.tag] & _CLAUSE[words.dep])
    found = set()
    for pointer in pointers.tolist():
        governors = (parent[pointer], parent[parent[pointer]])
        before = slice(
            *verbs.searchsorted([words.segment_offsets[max(segment[pointer] - 1, 0)], pointer])
        )
        earlier = [
            verb
            for verb in verbs[before][-MAX_VERBS:].tolist()
            if verb not in governors and words.document[verb] == words.document[pointer]
        ]
        found.update(earlier[-1:])
        found.update(v for v in earlier if parent[v] < 0 and segment[v] != segment[pointer])
    added = np.array(
        sorted(found.difference(spans.head[_FULL_VERB[words.tag[spans.head]]].tolist())), np.int64
    )
    if not len(added):
        return spans
    spans = spans.followed_by(Spans(added, added + 1, added, np.zeros(len(added), bool)))
    return spans.take(np.lexsort((-spans.end, spans.start)))


def mark_events(mentions: Array, words: Words) -> None:
    """Describe each mention that is a lone verb as one thing that happened."""
    rows = np.flatnonzero(
        _FULL_VERB[words.tag[mentions["head"]]]
        & (mentions["end"] - mentions["start"] == 1)
        & _CLAUSE[words.dep[mentions["head"]]]
        # The tagger takes some speakers' labels and other names for verbs.
        & ((mentions["refers"] == 0) | (words.shape[mentions["head"]] == LOWER))
    )
    for field, value in _EVENT.items() if len(rows) else ():
        mentions[field][rows] = value
