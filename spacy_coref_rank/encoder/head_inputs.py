"""What the tuned heads are told of words and mentions. Tuning and prediction share all of it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..core.arrays import BIN_NAMES, Array, binned, offsets_of, ranges
from ..syntax.labels import NOUN, TAG
from ..syntax.words import Words
from .pieces import Pieces, Windowing, windows
from .runtime import Input

MAX_WIDTH = 60  # words in a span that the mention head scores
BAND = 96  # words before a pronoun whose attention to and from it is read
CORE = 3  # a mention's head and the words just before it, which the attention may fall on
ATTENTION_FLOOR = 1e-4  # added before the logarithm is taken
ATTENTION_CENTRE, ATTENTION_SPREAD = -6.5, 2.0  # of that logarithm, roughly
CHAINED, ANY_MENTION = range(2)  # the mention head's targets: in an OntoGUM chain; in either layer

_POINTING = frozenset(
    """he him his himself she her hers herself it its itself
    they them their theirs themselves""".split()
)
_ADJECTIVE_OR_NUMBER = TAG.among("JJ JJR JJS CD")
_MASK_BITS = 61

N_BINS = len(BIN_NAMES)
# How many values each feature of a pair takes; the first two also serve to pick the antecedents.
_PAIR_FEATURES = {
    "mention distance": N_BINS,
    "same head or string": 3,
    "sentence distance": N_BINS,
    "paragraph distance": N_BINS,
    "nesting": 3,
    "shared words": 5,
}
_FIRST_VALUE = offsets_of(list(_PAIR_FEATURES.values()))
N_PAIR_VALUES = int(_FIRST_VALUE[-1])


class View(NamedTuple):
    """One window's input, and the places in it that the heads read."""

    ids: Array
    marks: Array
    words: slice  # the words that take their vectors from this window
    edges: Array  # [2, words]: each one's first and last piece
    pronouns: Array  # the pieces of the third-person pronouns among them
    band: Array  # [2, pronouns, BAND]: the first and last piece of the words before, nearest first
    in_window: Array  # [pronouns, BAND]

    def input(self) -> Input:
        """The encoder's input. Its pairs are [from or to the pronoun, *band's axes], flattened."""
        pronouns = np.broadcast_to(self.pronouns[:, None], self.band.shape)
        pairs = np.array([[pronouns, self.band], [self.band, pronouns]], np.int64)
        return Input(self.ids, self.marks, pairs.reshape(2, -1))


class MentionTable(NamedTuple):
    """What pairs of mentions are compared by, beside their vectors."""

    start: Array
    end: Array
    head: Array
    sentence: Array
    paragraph: Array
    head_form: Array
    string: Array
    word_mask: Array  # one bit for each noun, adjective and number
    pronoun: Array  # which of the text's third-person pronouns it is, or -1


def is_pointing(words: Words) -> Array:
    """Whether each word is a third-person pronoun, whose attention the pair head reads."""
    return words.has_form(_POINTING)


def views(pieces: Pieces, pointing: Array, windowing: Windowing, offset: int = 0) -> Iterator[View]:
    """The windows of a document whose first word is word ``offset`` of its batch."""
    for window in windows(len(pieces.ids), windowing):
        seen, start, end = pieces.first.searchsorted(
            [window.start, window.own_start, window.own_end]
        ).tolist()
        if start == end:  # the window lies within one endless word
            continue
        pronouns = start + np.flatnonzero(pointing[start:end])
        before = pronouns[:, None] - 1 - np.arange(BAND, dtype=np.int64)
        band = np.maximum(before, seen)
        yield View(
            window.ids(pieces),
            window.marks(pieces),
            slice(offset + start, offset + end),
            window.local(np.stack([pieces.first[start:end], pieces.last[start:end]])),
            window.local(pieces.first[pronouns]),
            window.local(np.stack([pieces.first[band], pieces.last[band]])),
            before >= seen,
        )


def mention_table(words: Words, start: Array, end: Array, head: Array) -> MentionTable:
    """The table of the given spans, which must be in text order."""
    owner, word = ranges(start, np.minimum(end, start + MAX_WIDTH))
    lower, tag = words.lower[word], words.tag[word]
    string, word_mask = np.zeros((2, len(start)), np.int64)
    np.add.at(string, owner, lower * (2 * (word - start[owner]) + 1))  # overflow is meant
    content = NOUN[tag] | _ADJECTIVE_OR_NUMBER[tag]
    np.bitwise_or.at(word_mask, owner[content], np.int64(1) << lower[content] % _MASK_BITS)
    pointing = is_pointing(words)
    pronoun = np.where(pointing[head], np.cumsum(pointing, dtype=np.int64)[head] - 1, -1)
    return MentionTable(
        start,
        end,
        head,
        words.segment[head],
        words.paragraph[head],
        words.lower[head],
        string,
        word_mask,
        pronoun,
    )


def coarse_features(table: MentionTable, later: Array, earlier: Array) -> list[Array]:
    """The cheap features of pairs, as rows of one table of values. The indices broadcast."""
    same_head = table.head_form[later] == table.head_form[earlier]
    same = np.where(table.string[later] == table.string[earlier], 2, np.where(same_head, 1, 0))
    return [binned(later - earlier), _FIRST_VALUE[1] + same]


def pair_features(table: MentionTable, later: Array, earlier: Array) -> Array:
    """All features of pairs, along the last axis."""
    mine, theirs = table.word_mask[later], table.word_mask[earlier]
    shared = mine & theirs
    overlaps = table.start[later] < table.end[earlier]
    values = [
        binned(table.sentence[later] - table.sentence[earlier]),
        binned(table.paragraph[later] - table.paragraph[earlier]),
        np.select([overlaps, table.start[later] <= table.end[earlier] + 1], [1, 2]),
        np.select([shared == 0, mine == theirs, shared == mine, shared == theirs], [1, 2, 3, 4]),
    ]
    rest = [first + value for first, value in zip(_FIRST_VALUE[2:-1], values, strict=True)]
    return np.stack([*coarse_features(table, later, earlier), *rest], axis=-1)


def band_places(table: MentionTable, later: Array, earlier: Array) -> tuple[Array, Array]:
    """Where the earlier mention's ``CORE`` words lie in the later one's band, along the last axis.

    The second array says which of these places exist: none, unless the later one is a pronoun.
    """
    word = table.head[earlier][..., None] - np.arange(CORE, dtype=np.int64)
    word = np.maximum(word, table.start[earlier][..., None])
    place = table.head[later][..., None] - 1 - word
    exists = (place >= 0) & (place < BAND) & (table.pronoun[later][..., None] >= 0)
    return np.where(exists, place, 0), exists
