"""The built-in constituency parser: it labels the spans that the dependencies allow.

A phrase is a head word with some of its nearest dependents on each side. A network gives each
such span a chain of labels (``S+VP``) or none. Punctuation then falls to the lowest phrase
around it, and each sentence's top phrase takes the punctuation at its edges.
"""

from collections import deque
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..core.arrays import Ints, Records, record_type, run_starts, softmax
from ..core.jit import compiled
from ..core.weights import Part
from ..learning.classifier import FeatureClassifier
from ..learning.features import Atoms, bin_of, bits, in_blocks
from .forest import Phrases, uncrossed
from .labels import PUNCTUATION
from .words import Words

MAX_EDGES = 10  # a side; past that, a head's dependents form one flat phrase
_MOST_CANDIDATES = (MAX_EDGES + 1) ** 2  # of one head

CANDIDATE = record_type(
    # Words; -1 is none.
    "head",
    "governor",
    "first",
    "last",
    "before",
    "after",
    "left",  # the farthest dependent that the phrase takes in, on each side
    "right",
    "next_left",  # the nearest that it leaves out
    "next_right",
    "first_left",  # the head's farthest
    "last_right",
    "end",  # of the segment
    # Values.
    "length",
    "n_left",
    "n_right",
    "subject",  # whether the head has one, whether it is inside, and whether it follows
    "whole",  # the sides on which no dependent is left out
    "is_top",  # a root with all its dependents
)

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
    """Spans that may be phrases, less the punctuation at their edges."""

    start: Ints
    end: Ints  # exclusive
    atoms: Atoms  # its rows are ``CANDIDATE``s


def candidates(words: Words) -> Iterator[Candidates]:
    """Yield, in blocks, every span of a head with some of its nearest dependents."""
    fill = partial(_fill_candidates, words.records, np.empty(len(words) + 2, np.int64))
    for rows in in_blocks(fill, CANDIDATE, len(words), _MOST_CANDIDATES):
        yield Candidates(rows["first"], rows["last"] + 1, Atoms(rows, words.records))


@compiled
def _fill_candidates(words: Records, family: Ints, start: int, rows: Records) -> tuple[int, int]:
    """See ``in_blocks``. ``family`` is room for one head's dependents."""
    count = 0
    for head in range(start, len(words) - 1):
        word = words[head]
        if count + _MOST_CANDIDATES > len(rows):
            return head, count
        if PUNCTUATION[word.tag]:
            continue
        # The dependents that are more than punctuation stand in family[1:stop], around a -1 for
        # the head at family[middle], and between two more: -1, left ..., -1, right ..., -1.
        family[0] = family[1] = -1
        middle, stop, child = 1, 2, word.eldest
        while child >= 0:
            if words[words[child].left].content_after <= words[child].right:
                if child < head:
                    family[middle], family[stop] = child, -1
                    middle += 1
                else:
                    family[stop] = child
                stop += 1
            child = words[child].sibling
        family[stop] = -1
        for i in range(middle, 0, -1):
            if middle - i >= MAX_EDGES and i > 1:
                continue
            first = head if i == middle else words[words[family[i]].left].content_after
            for j in range(middle, stop):
                if j - middle >= MAX_EDGES and j < stop - 1:
                    continue
                last = head if j == middle else words[words[family[j]].right].content_before
                row = rows[count]
                count += 1
                row.head, row.governor, row.end = head, word.parent, word.segment_last
                row.first, row.last, row.length = first, last, bin_of(last - first)
                row.before, row.after = words[first].previous, words[last].next
                row.left, row.next_left, row.first_left = family[i], family[i - 1], family[1]
                row.right, row.next_right = family[j], family[j + 1]
                row.last_right = family[stop - 1]
                row.n_left, row.n_right = min(middle - i, 4), min(j - middle, 4)
                row.whole = bits(i == 1, j == stop - 1, False)
                row.is_top = i == 1 and j == stop - 1 and word.parent < 0
                row.subject = 0
                if word.subject >= 0:
                    row.subject = 1 + bits(
                        first <= word.subject <= last, word.subject > head, False
                    )
    return len(words), count


class Parser:
    """The trained parser."""

    def __init__(self, part: Part) -> None:
        self.classifier = FeatureClassifier.from_part(part)
        chains = [chain.split("+") for chain in part.meta["chains"]]
        self._names = sorted({"S", "X"}.union(*chains))
        self._chains = [[self._names.index(name) for name in chain] for chain in chains]
        self._clause, self._unknown = [self._names.index("S")], [self._names.index("X")]

    def __call__(self, words: Words) -> Phrases:
        """Return the phrases of one tree per sentence."""
        found = [np.empty((4, 0))]
        for start, end, atoms in candidates(words):
            probability = softmax(self.classifier.predict(atoms))  # column 0: no phrase
            is_phrase = 1 - probability[:, 0]
            score = np.where(atoms.rows["is_top"], is_phrase + 1, is_phrase)  # a top always stays
            table = np.array([start, end, probability[:, 1:].argmax(1), score], np.float64)
            found.append(table.compress(score > 0.5, axis=1))
        table = np.concatenate(found, axis=1)
        spans = table[:3].astype(np.int64)
        kept = spans.take(uncrossed(spans[0], spans[1], table[3]), axis=1)
        phrases = [
            (label, start, end)
            for start, end, chain in self._with_tops(words, deque(kept.T.tolist()))
            for label in chain
        ]
        return Phrases(self._names, *np.array(phrases, np.int64).reshape(-1, 3).T)

    def _with_tops(
        self, words: Words, spans: deque[list[int]]
    ) -> Iterator[tuple[int, int, list[int]]]:
        """Yield each span with its labels, under one top that covers its whole sentence.

        A phrase over all but punctuation is stretched to be that top. Else S is added, or X if
        the sentence is only punctuation.
        """
        bounds = [*run_starts(words.sentence).nonzero()[0].tolist(), len(words)]
        content_after, content_before = (words.records[f"content_{s}"] for s in ("after", "before"))
        for first, stop in pairwise(bounds):
            content = [content_after.item(first), content_before.item(stop - 1) + 1]
            if spans and spans[0][:2] == content:
                yield first, stop, self._chains[spans.popleft()[2]]
            else:
                yield first, stop, self._clause if content[0] < stop else self._unknown
            while spans and spans[0][0] < stop:
                start, end, chain = spans.popleft()
                yield start, end, self._chains[chain]
