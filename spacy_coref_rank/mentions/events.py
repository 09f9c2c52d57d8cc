"""Verbs as antecedents: *it*, *this* and *that* often take up what was said to happen."""

import numpy as np

from ..core.arrays import Ints, Records
from ..core.jit import compiled
from ..syntax.forms import LOWER
from ..syntax.labels import DEP, TAG
from ..syntax.words import Words
from . import schema as s
from .finder import Spans
from .function_words import listed
from .word_tables import NEUTER

_FULL_VERB = TAG.among("VB VBD VBG VBN VBP VBZ")
MAX_VERBS = 12  # that are looked back over
_CLAUSE = DEP.among("ROOT ccomp xcomp advcl conj")
_HEADS_MENTION, _POINTS, _POINTED_TO = 1, 2, 4  # the bits of a word's state


def with_events(words: Words, spans: Spans) -> Spans:
    """Add the verbs that each lone *it*, *this* or *that* could point back to.

    They are the main verb of the sentence before, and the nearest earlier verb that heads a clause
    and does not govern the pronoun. None of them counts as a mention unless it is pointed to.
    """
    table = np.zeros((3, len(words)), np.int64)
    count = _list_pointed_verbs(words.records, spans.start, spans.end, spans.head, table)
    if not count:
        return spans
    added = table[0, :count]
    spans = spans.followed_by(Spans(added, added + 1, added, np.zeros(count, bool)))
    return spans.take(np.lexsort((-spans.end, spans.start)))


@compiled
def _list_pointed_verbs(words: Records, start: Ints, end: Ints, head: Ints, table: Ints) -> int:
    """List in the first row of ``table`` those that head no mention yet. Return their number."""
    found, verbs, state = table[0], table[1], table[2]
    for k in range(len(head)):
        is_pointer = end[k] - start[k] == 1 and listed(words[head[k]]).is_pointer != 0
        state[head[k]] |= _HEADS_MENTION | _POINTS * is_pointer
    n_verbs = count = 0
    for at in range(len(state)):
        word, is_nearest = words[at], True
        for i in range(n_verbs - 1, max(n_verbs - MAX_VERBS, 0) - 1, -1):
            verb = words[verbs[i]]
            if not state[at] & _POINTS or verb.segment < word.segment - 1:
                break
            governs = verbs[i] == word.parent or verbs[i] == words[word.parent].parent
            if not governs and verb.document == word.document:
                if is_nearest or (verb.parent < 0 and verb.segment != word.segment):
                    state[verbs[i]] |= _POINTED_TO
                is_nearest = False
        if _FULL_VERB[word.tag] and _CLAUSE[word.dep]:
            verbs[n_verbs] = at
            n_verbs += 1
    for at in verbs[:n_verbs]:
        found[count] = at
        count += state[at] == _POINTED_TO
    return count


@compiled
def mark_events(mentions: Records, words: Records) -> None:
    """Describe each mention that is a lone verb as one thing that happened."""
    for k in range(len(mentions)):
        m = mentions[k]
        head = words[m.head]
        # The tagger takes some speakers' labels and other names for verbs.
        is_verb = _FULL_VERB[head.tag] and (m.refers == 0 or head.shape == LOWER)
        if is_verb and _CLAUSE[head.dep] and m.end - m.start == 1:
            m.is_event, m.kind, m.number = 1, s.BARE_SINGULAR, s.SINGULAR
            m.gender, m.animacy = NEUTER, s.INANIMATE
            m.semclass = m.supersense = m.sense = m.second_sense = m.may_be_person = 0
