"""The words at which a mention may start or end. edges.pxi says what is known of each."""

from collections.abc import Iterator

from ..learning.features import Atoms, in_blocks
from ..syntax.words import Words
from ._loops import COORDINATION, LEFT, RIGHT, list_edges

__all__ = ["COORDINATION", "LEFT", "RIGHT", "candidate_edges"]


def candidate_edges(words: Words) -> Iterator[Atoms]:
    """Yield, in blocks, the edges of every word that may head a mention.

    They come by head, and then by slot.
    """
    return in_blocks(list_edges, words.records)
