"""Verbs as antecedents: *it*, *this* and *that* often take up what was said to happen."""

import numpy as np

from ..syntax.words import Words
from ._loops import mark_events, pointed_verbs
from .finder import Spans

__all__ = ["mark_events", "with_events"]


def with_events(words: Words, spans: Spans) -> Spans:
    """Add the verbs that each lone *it*, *this* or *that* could point back to.

    They are the main verb of the sentence before, and the nearest earlier verb that heads a clause
    and does not govern the pronoun. None of them counts as a mention unless it is pointed to.
    """
    added = pointed_verbs(words.records, spans)
    if not len(added):
        return spans
    spans = spans.followed_by(Spans(added, added + 1, added, np.zeros(len(added), bool)))
    return spans.take(np.lexsort((-spans.end, spans.start)))
