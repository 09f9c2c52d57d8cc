"""The tags that give each word's place in a name, and the names that they mark."""

from typing import NamedTuple

import numpy as np

from ..core.arrays import Array, offsets_of, run_starts

N_TAGS = 5
OUTSIDE, ALONE, FIRST, INNER, LAST = range(N_TAGS)


class Names(NamedTuple):
    """The outermost names of a batch, as spans of words in text order."""

    start: Array
    end: Array
    score: Array  # the probability of its least likely word's being in a name
    types: Array  # [names, types]: the probability of each of ``ENTITY_TYPES``


def decode_names(tags: Array, types: Array, paragraph: Array, words: Array | None = None) -> Names:
    """Read the names off each word's probabilities of the tags and of the types.

    A name is a run of words that are probably in one. It is cut where the word before is more
    likely to end a name, and the word after to begin one, than not. If only some ``words`` were
    scored, ``tags`` and ``types`` have a row for each of those.
    """
    (rows,) = (tags[:, OUTSIDE] < 0.5).nonzero()
    word, tags, types = rows if words is None else words[rows], tags[rows], types[rows]
    inside = 1 - tags[:, OUTSIDE]
    if not len(word):
        return Names(word, word, inside, types)
    begins, ends = ((tags[:, ALONE] + tags[:, tag]) / inside for tag in (FIRST, LAST))
    is_first = run_starts(paragraph[word])
    is_first[1:] |= (word[1:] - word[:-1] > 1) | (ends[:-1] + begins[1:] > 1)
    (first,) = is_first.nonzero()
    sizes = np.append(first[1:], len(word)) - first
    return Names(
        word[first],
        word[offsets_of(sizes)[1:] - 1] + 1,
        np.minimum.reduceat(inside, first),
        np.add.reduceat(types, first) / sizes[:, None],
    )


def neighbours(paragraph: Array) -> Array:
    """Return each word between the two beside it. One past the last word stands for none."""
    word = np.arange(len(paragraph), dtype=np.int64)[:, None] + np.arange(-1, 2, dtype=np.int64)
    beside = (word >= 0) & (word < len(paragraph))
    beside &= paragraph.take(word, mode="clip") == paragraph[:, None]
    return np.where(beside, word, len(paragraph))
