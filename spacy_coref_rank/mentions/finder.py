"""Mention detection: for each possible head, learn whether it heads a mention and how far it goes.

The two ends are chosen apart, among positions that reach inside and beyond the head's subtree,
which recovers mentions whose modifiers the parser attached wrongly. The first conjunct of a
coordination has two right ends: its own and the whole coordination's.
"""

from typing import NamedTuple

import numpy as np

from ..core.arrays import Bools, Ints, best_per_group, indices, ranges
from ..core.errors import require_fit
from ..core.weights import Part
from ..learning.classifier import FeatureClassifier
from ..syntax.forest import uncrossed
from ..syntax.labels import DEP, NOUN
from ..syntax.words import Words
from ._loops import N_OUTPUTS, NEVER_HEAD, PRONOUN, add_likely_mentions
from .edges import candidate_edges

_MOST_PER_HEAD = 2  # mentions: its own, and the coordination that it starts

TEMPLATES = """
    slot head_word head_tag+head_dep head_entity+slot governor_tag+head_dep governor_word head_shape
    det_word slot+edge_word slot+edge_tag+edge_dep slot+outer_word slot+outer_tag+outer_dep
    slot+edge_tag+outer_tag slot+outer_tag+beyond_tag slot+beyond_word slot+distance slot+place
    slot+branch_dep+closes_branch slot+block_dep+block_place slot+block_dep+block_tag
    slot+entity_cut+head_entity slot+verbs+commas slot+brackets+quotes slot+place+head_tag
    slot+edge_shape+outer_shape+head_shape slot+block_place+outer_word
    slot+place+branch_dep+head_dep
    previous_word next_word previous_tag+head_tag+next_tag slot+block_dep+block_place+head_tag
    slot+head_in_entity+head_dep
""".split()


class Spans(NamedTuple):
    """Mentions as word offsets, by start and then longest first."""

    start: Ints
    end: Ints  # exclusive
    head: Ints
    refers: Bools  # false for a candidate kept only in case something corefers with it

    def take(self, rows: Ints | Bools) -> "Spans":
        """Return the chosen mentions."""
        return Spans(self.start[rows], self.end[rows], self.head[rows], self.refers[rows])

    def followed_by(self, other: "Spans") -> "Spans":
        """Return both sets of mentions, which are then no longer in order."""
        return Spans._make(map(np.concatenate, zip(self, other, strict=True)))


def first_conjuncts(words: Words) -> Ints:
    """Return for a word that starts a coordination its next conjunct, else -1."""
    conjunct = words.records["conj"][:-1]
    return np.where((words.dep == DEP["conj"]) | (conjunct < indices(len(words))), -1, conjunct)


def head_words(words: Words, start: Ints, end: Ints) -> Ints:
    """Return the head of each span: of the words attached outside it, the one that covers most.

    A noun counts for a word and a half more, and of two equals the later one wins.
    """
    tree = words.dependencies
    owner, word = ranges(start, end)
    start, end, tag = start[owner], end[owner], words.tag[word]
    outside = (tree.parent[word] < start) | (tree.parent[word] >= end)
    covered = np.minimum(tree.right[word], end) - np.maximum(tree.left[word], start)
    as_head = np.where(NEVER_HEAD[tag], 1, 2 + covered + np.where(NOUN[tag] | PRONOUN[tag], 1.5, 0))
    return word[best_per_group(owner, np.where(outside, as_head, 0) + 1e-4 * (word - end))]


def given_spans(words: Words, start: Ints, end: Ints) -> Spans:
    """Return the user's own mentions in order. They may cross; repeats are merged."""
    start, negated_end = np.unique(np.array([start, -end], np.int64), axis=1)
    start, end = start.copy(), -negated_end
    return Spans(start, end, head_words(words, start, end), np.ones(len(start), bool))


class MentionFinder:
    """The trained finder."""

    def __init__(self, part: Part) -> None:
        self.classifier = FeatureClassifier.from_part(part)
        require_fit(self.classifier.n_out == N_OUTPUTS, f"{N_OUTPUTS} scores for each edge")
        self.min_corefers = float(part.meta["min_corefers"])

    def __call__(self, words: Words) -> Spans:
        """Return the likely mentions. Of two that cross, the likelier stays."""
        room, count = _MOST_PER_HEAD * len(words), 0
        places, refers = np.empty((3, room), np.int64), np.empty(room, bool)
        strength = np.empty(room)
        for atoms in candidate_edges(words):
            rows, scores = atoms.rows, self.classifier.predict(atoms)
            count = add_likely_mentions(
                rows, scores, self.min_corefers, count, places, refers, strength
            )
        kept = uncrossed(places[0, :count], places[1, :count], strength[:count])
        places = places.take(kept, axis=1)
        return Spans(places[0], places[1], places[2], refers.take(kept))
