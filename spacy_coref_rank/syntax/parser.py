"""The built-in constituency parser: it labels the spans that the dependencies allow.

A phrase is a head word with some of its nearest dependents on each side. A network gives each
such span a chain of labels (``S+VP``) or none. Punctuation then falls to the lowest phrase
around it, and each sentence's top phrase takes the punctuation at its edges.
"""

from collections.abc import Iterator

import numpy as np

from ..core.errors import require_fit
from ..core.weights import Part
from ..learning.classifier import FeatureClassifier
from ..learning.features import Atoms, in_blocks
from ._loops import MAX_EDGES, add_likely_phrases, list_candidates, list_phrases
from .forest import Phrases, label_ids, uncrossed
from .words import Words

_MOST_PER_WORD = 2 + MAX_EDGES // 2  # over a whole tree, since a word has only one head
_ADDED_TOPS = [["S"], ["X"]]  # they follow the trained chains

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
    """Yield, in blocks, every span of a head with some of its nearest dependents.

    The punctuation at its edges is left out.
    """
    return in_blocks(list_candidates, words.records)


class Parser:
    """The trained parser."""

    def __init__(self, part: Part) -> None:
        self.classifier = FeatureClassifier.from_part(part)
        chains = [chain.split("+") for chain in part.meta["chains"]] + _ADDED_TOPS
        require_fit(
            self.classifier.n_out == len(part.meta["chains"]) + 1 > 1,
            "a score for each chain of labels",
        )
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
            count = add_likely_phrases(
                atoms.rows, self.classifier.predict(atoms), count, spans, score
            )
        kept = uncrossed(spans[0, :count], spans[1, :count], score[:count])
        start, end, chain = spans.take(kept, axis=1)
        table = list_phrases(start, end, chain, words.records, words.sentence, self._chains)
        return Phrases(self._names, table[0], table[1], table[2], self._ids)
