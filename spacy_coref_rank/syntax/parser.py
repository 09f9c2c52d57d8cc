"""The built-in constituency parser: it labels the spans that the dependencies allow.

A phrase is a head word with some of its nearest dependents on each side. A network gives each
such span a chain of labels (``S+VP``) or none. Punctuation then falls to the lowest phrase
around it, and each sentence's top phrase takes the punctuation at its edges.
"""

from collections.abc import Iterator

import numpy as np

from ..core.arrays import Floats, Ints, Records, record_type
from ..core.jit import compiled, step
from ..core.weights import Part
from ..learning.classifier import FeatureClassifier
from ..learning.features import Atoms, bin_of, bits, in_blocks
from .forest import Phrases, label_ids, uncrossed
from .labels import PUNCTUATION
from .words import Words

MAX_EDGES = 10  # a side; past that, a head's dependents form one flat phrase
_MOST_CANDIDATES = (MAX_EDGES + 1) ** 2  # of one head
_MOST_PER_WORD = 2 + MAX_EDGES // 2  # over a whole tree, since a word has only one head
_ADDED_TOPS = [["S"], ["X"]]  # they follow the trained chains
_CLAUSE, _UNKNOWN = -2, -1
_NEGLIGIBLE = -12.0  # a score this far below the best adds nothing to a softmax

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


def candidates(words: Words) -> Iterator[Atoms]:
    """Yield, in blocks of ``CANDIDATE``s, every span of a head with some of its nearest dependents.

    The punctuation at its edges is left out.
    """
    family = np.empty(len(words) + 2, np.int64)
    return in_blocks(_fill_candidates, CANDIDATE, words.records, _MOST_CANDIDATES, family)


@compiled
def _fill_candidates(words: Records, start: int, rows: Records, family: Ints) -> tuple[int, int]:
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
        chains = [chain.split("+") for chain in part.meta["chains"]] + _ADDED_TOPS
        self._names = sorted(set().union(*chains))
        self._ids = label_ids(self._names)
        self._chains = np.full((len(chains), max(map(len, chains))), -1, np.int64)
        for row, chain in zip(self._chains, chains, strict=True):
            row[: len(chain)] = [self._names.index(name) for name in chain]

    def __call__(self, words: Words) -> Phrases:
        """Return the phrases of one tree per sentence."""
        room, count = _MOST_PER_WORD * len(words), 0
        spans, score = np.empty((3, room), np.int64), np.empty(room)
        for atoms in candidates(words):
            count = _add_likely(atoms.rows, self.classifier.predict(atoms), count, spans, score)
        kept = uncrossed(spans[0, :count], spans[1, :count], score[:count])
        n_sentences = words.sentence.item(-1) if len(words) else 0
        table = np.empty((3, (len(kept) + n_sentences) * self._chains.shape[1]), np.int64)
        count = _list_phrases(spans, kept, words.records, words.sentence, self._chains, table)
        return Phrases(self._names, table[0, :count], table[1, :count], table[2, :count], self._ids)


@compiled
def _add_likely(rows: Records, scores: Floats, count: int, spans: Ints, score: Floats) -> int:
    """Add the start, end and chain of each top, and of each phrase that is more likely than not.

    A candidate's first score is for no phrase, and the others are for the chains. ``spans`` has
    ``count`` columns so far, and the new count is returned.
    """
    hopeless = np.log(scores.shape[1])  # all chains together cannot make up for this lead
    for i in range(len(rows)):
        row, own, best = rows[i], scores[i], 1
        for label in range(2, len(own)):
            best = label if own[label] > own[best] else best
        if own[0] - own[best] > hopeless and not row.is_top:
            continue
        odds = 0.0  # of all chains together, against the best one
        for label in range(1, len(own)):
            if own[label] - own[best] > _NEGLIGIBLE:
                odds += np.exp(own[label] - own[best])
        probability = odds / (odds + np.exp(own[0] - own[best]))
        if probability > 0.5 or row.is_top:
            spans[0, count], spans[1, count], spans[2, count] = row.first, row.last + 1, best - 1
            score[count] = probability + row.is_top
            count += 1
    return count


@step
def _add_chain(start: int, end: int, chain: Ints, count: int, table: Ints) -> int:
    for label in chain:
        if label >= 0:
            table[0, count], table[1, count], table[2, count] = label, start, end
            count += 1
    return count


@compiled
def _list_phrases(
    spans: Ints, kept: Ints, words: Records, sentence: Ints, chains: Ints, table: Ints
) -> int:
    """Write the labels, starts and ends, under one top for each sentence. Return their number.

    A phrase over all but punctuation is stretched to be that top. Else S is added, or X if
    the sentence is only punctuation.
    """
    starts, ends, chain = spans[0], spans[1], spans[2]
    count = at = first = 0
    for stop in range(1, len(sentence) + 1):
        if stop < len(sentence) and sentence[stop] == sentence[first]:
            continue
        start, end = words[first].content_after, words[stop - 1].content_before + 1
        top = _CLAUSE if start < stop else _UNKNOWN
        if at < len(kept) and starts[kept[at]] == start and ends[kept[at]] == end:
            top, at = chain[kept[at]], at + 1
        count = _add_chain(first, stop, chains[top], count, table)
        while at < len(kept) and starts[kept[at]] < stop:
            span, at = kept[at], at + 1
            count = _add_chain(starts[span], ends[span], chains[chain[span]], count, table)
        first = stop
    return count
