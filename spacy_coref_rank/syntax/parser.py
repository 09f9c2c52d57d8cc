"""The built-in constituency parser: it labels the spans that the dependencies allow.

A phrase is a head word with some of its nearest dependents on each side. A network gives each
such span a chain of labels (``S+VP``) or none. Punctuation then falls to the lowest phrase
around it, and each sentence's top phrase takes the punctuation at its edges.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..core.arrays import Array, binned, chunks, offsets_of, ranges, run_starts, softmax
from ..core.weights import Part
from ..learning.classifier import FeatureClassifier
from .forest import Phrases, uncrossed
from .labels import PUNCTUATION, SUBJECT
from .words import Words

MAX_EDGES = 10  # a side; past that, a head's dependents form one flat phrase

TEMPLATES = """
    head_word head_tag head_dep head_tag+head_dep governor_tag+head_dep governor_word head_suffix
    governor_dep+head_dep first_word first_tag last_tag last_word before_word before_tag after_word
    after_tag left_dep+left_tag left_word right_dep+right_tag right_word next_left_dep+next_left_tag
    next_right_dep+next_right_tag next_left_word next_right_word length n_left+n_right
    head_tag+left_dep+next_left_dep head_tag+right_dep+next_right_dep left_dep+right_dep
    head_dep+next_left_dep+next_right_dep head_tag+subject first_tag+before_tag last_tag+after_tag
    whole+head_dep+head_tag first_left_dep+last_right_dep end_word+whole
""".split()


class Candidates(NamedTuple):
    start: Array
    end: Array
    atoms: dict[str, Array]


class _Side:
    """Where a phrase can end on one side of each head: at the head, or after a dependent."""

    def __init__(self, words: Words, direction: int) -> None:
        tree, n = words.dependencies, len(words)
        content = offsets_of(~PUNCTUATION[words.tag])
        child = tree.children[::direction]
        child = child[
            (np.sign(child - tree.parent[child]) == direction)
            & (content[tree.right[child] + 1] > content[tree.left[child]])
        ]
        owner = np.concatenate([np.arange(n), tree.parent[child]])
        order = np.argsort(owner, kind="stable")
        owner, child = owner[order], np.concatenate([np.full(n, -1), child])[order]
        rank = np.arange(len(owner)) - offsets_of(np.bincount(owner))[owner]
        following = np.append(child[1:], -1)
        kept = (rank < MAX_EDGES) | (following < 0)
        owner, self.rank = owner[kept], rank[kept]
        self.child, self.following = child[kept], following[kept]
        self.offsets = offsets_of(np.bincount(owner))
        self.outermost = self.child[self.offsets[1:] - 1]
        edge = (tree.right if direction > 0 else tree.left)[self.child]
        content_words = np.append(np.flatnonzero(~PUNCTUATION[words.tag]), 0)
        inside = content[edge + 1] - 1 if direction > 0 else content[edge]
        self.edge = np.where(self.child < 0, owner, content_words[inside])


def candidates(words: Words) -> Iterator[Candidates]:
    tree = words.dependencies
    left, right = _Side(words, -1), _Side(words, 1)
    subject = tree.first_child(SUBJECT[words.dep])
    heads = np.flatnonzero(~PUNCTUATION[words.tag])
    for chunk in chunks(len(heads), 1024):
        owner, i = ranges(left.offsets[heads[chunk]], left.offsets[heads[chunk] + 1])
        head = heads[chunk][owner]
        owner, j = ranges(right.offsets[head], right.offsets[head + 1])
        head, i = head[owner], i[owner]
        first, last = left.edge[i], right.edge[j]
        atoms = words.atoms(
            head=head,
            governor=tree.parent[head],
            first=first,
            last=last,
            before=words.beside(first, -1),
            after=words.beside(last, 1),
            left=left.child[i],
            right=right.child[j],
            next_left=left.following[i],
            next_right=right.following[j],
            first_left=left.outermost[head],
            last_right=right.outermost[head],
            end=words.segment_offsets[words.segment[head] + 1] - 1,
        )
        inside = (first <= subject[head]) & (subject[head] <= last)
        atoms.update(
            head_suffix=words.suffix[head],
            length=binned(last - first),
            n_left=np.minimum(left.rank[i], 4),
            n_right=np.minimum(right.rank[j], 4),
            subject=(subject[head] >= 0) * (1 + inside + 2 * (subject[head] > head)),
            whole=(left.following[i] < 0) + 2 * (right.following[j] < 0),
        )
        yield Candidates(first, last + 1, atoms)


class Parser:
    def __init__(self, part: Part) -> None:
        self.classifier = FeatureClassifier.from_part(part)
        chains = [chain.split("+") for chain in [*part.meta["chains"], "S", "X"]]
        self._names = sorted({name for chain in chains for name in chain})
        self._labels = np.array([self._names.index(name) for chain in chains for name in chain])
        self._offsets = offsets_of([len(chain) for chain in chains])

    def __call__(self, words: Words) -> Phrases:
        """One tree per sentence."""
        found = [np.zeros((4, 0))]
        for start, end, atoms in candidates(words):
            probability = softmax(self.classifier.predict(atoms))  # column 0: no phrase
            is_phrase = 1 - probability[:, 0]
            whole = (atoms["whole"] == 3) & (atoms["governor_tag"] < 0)
            rows = np.stack([start, end, probability[:, 1:].argmax(1), is_phrase + whole])
            found.append(rows[:, (is_phrase > 0.5) | whole])
        table = np.concatenate(found, axis=1)
        start, end, chain = table[:3].astype(np.int64)
        kept = uncrossed(start, end, table[3])
        start, end, chain = self._with_tops(words, start[kept], end[kept], chain[kept])
        span, label = ranges(self._offsets[chain], self._offsets[chain + 1])
        return Phrases(self._names, self._labels[label], start[span], end[span])

    def _with_tops(
        self, words: Words, start: Array, end: Array, chain: Array
    ) -> tuple[Array, Array, Array]:
        """Stretch a sentence's one top phrase to its edges; else put S (or X, over none) on top."""
        bounds = np.append(np.flatnonzero(run_starts(words.sentence)), len(words))
        content = offsets_of(~PUNCTUATION[words.tag])
        n_content = np.diff(content[bounds])
        sentence = bounds.searchsorted(start, side="right") - 1
        is_top = content[end] - content[start] == n_content[sentence]
        start = np.where(is_top, bounds[sentence], start)
        end = np.where(is_top, bounds[sentence + 1], end)
        bare = np.flatnonzero(np.bincount(sentence[is_top], minlength=len(n_content)) == 0)
        fallback = len(self._offsets) - 3 + (n_content[bare] == 0)
        start, end = np.append(bounds[bare], start), np.append(bounds[bare + 1], end)
        order = np.lexsort((-end, start))
        return start[order], end[order], np.append(fallback, chain)[order]
