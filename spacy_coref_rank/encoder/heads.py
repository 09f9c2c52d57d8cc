"""The tuned encoder's three heads: for spans as mentions, for pairs of mentions, and for names.

``training/tuning/heads.py`` computes the same scores with torch.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from ..core.arrays import Array, binned, chunks, softmax
from ..core.hashing import previous_equal
from ..core.weights import Part
from ..english.name_tags import N_TAGS, neighbours
from ..syntax.words import Words
from .head_inputs import (
    MAX_WIDTH,
    N_PAIR_VALUES,
    MentionTable,
    band_places,
    coarse_features,
    pair_features,
)
from .head_layers import Layers, gelu
from .word_vectors import WordReader, WordVectors

REACH = 512  # earlier mentions that are scored; further back, only those of the same wording are
_BLOCK = 256  # words or mentions that are scored at once


class SpanScores(NamedTuple):
    """The mention head's scores for the spans that start in a block of words."""

    block: slice
    logits: Array  # [target, first word, width - 1]
    possible: Array  # [first word, width - 1]: whether the span stays within its paragraph


class Links(NamedTuple):
    """Each mention's likeliest antecedents, best first. Having none scores 0."""

    antecedents: Array  # int32 [mentions, K]; -1 fills a row up
    scores: Array  # float32 [mentions, K]; -inf for the filling


class TunedEncoder:
    """The weights part ``heads``. ``encoder`` may name another place to load the encoder from."""

    def __init__(self, part: Part, encoder: str | None = None) -> None:
        layers = Layers(part)
        self._arrays, self._linear = layers.arrays, layers.linear
        self._n_antecedents, self._schemes = part.meta["antecedents"], part.meta["schemes"]
        self.read = WordReader(part, layers, encoder)
        self.has_names_head = "name.bias" in layers.arrays

    def name_scores(self, vectors: WordVectors, words: Words) -> tuple[Array, Array]:
        """Each word's probabilities of its places in a name, and of ``ENTITY_TYPES``.

        The type is that of the name that the word is in, or else of the mention that it heads.
        """
        scores = np.zeros((len(words), len(self._arrays["name.bias"])), np.float32)
        for block in chunks(len(words), _BLOCK):
            seen = slice(max(block.start - 1, 0), block.stop + 1)
            own = self._linear("name_word", vectors.of(seen))
            own = gelu(own + self._arrays["name_shape"][words.shape[seen]])
            context = np.pad(own, ((0, 1), (0, 0)))[neighbours(words.paragraph[seen])]
            hidden = own + gelu(self._linear("name_context", context.reshape(len(own), -1)))
            kept = slice(block.start - seen.start, block.stop - seen.start)
            scores[block] = self._linear("name", hidden[kept])
        return softmax(scores[:, :N_TAGS]), softmax(scores[:, N_TAGS:])

    def span_scores(self, vectors: WordVectors, paragraph: Array) -> Iterator[SpanScores]:
        """Score all spans of up to ``MAX_WIDTH`` words, a block at a time."""
        n_words, by_width = len(paragraph), self._arrays["span_width"][:, None]
        for block in chunks(n_words, _BLOCK):
            size = block.stop - block.start
            words = vectors.of(slice(block.start, block.stop + MAX_WIDTH))
            opening = gelu(self._linear("opening", words[:size]))
            closing = gelu(self._linear("closing", words))
            weights = self._linear("span", opening).reshape(size, len(by_width), -1).swapaxes(0, 1)
            scores = weights[..., :-1] @ closing.T + weights[..., -1:]
            first = np.arange(size, dtype=np.int64)[:, None]
            last = first + np.arange(MAX_WIDTH, dtype=np.int64)
            local = paragraph[block.start : block.start + len(words)]
            within = (last < len(words)) & (local.take(last, mode="clip") == local[first])
            scores = scores[:, first, np.minimum(last, len(words) - 1)] + by_width
            yield SpanScores(block, scores, within)

    def links(
        self,
        vectors: WordVectors,
        table: MentionTable,
        document: Array,
        schemes: Mapping[str, float],
    ) -> Links:
        """Score each mention against the earlier ones of its ``document``.

        ``schemes`` gives each annotation scheme's share in the score.
        """
        shares = np.array([schemes.get(name, 0) for name in self._schemes], np.float32)
        link = self._arrays["link.weight"][0] + shares @ self._arrays["scheme"]
        shape = len(table.start), self._n_antecedents
        links = Links(np.full(shape, -1, np.int32), np.full(shape, -np.inf, np.float32))
        same_wording = np.stack([previous_equal(table.string), previous_equal(table.head_form)], 1)
        for block in chunks(len(table.start), _BLOCK):
            later = np.arange(block.start, block.stop, dtype=np.int64)[:, None]
            far = same_wording[block]
            near = np.arange(max(block.start - REACH, 0), block.stop, dtype=np.int64)
            rows = np.union1d(near, far[far >= 0])  # the block's own come last
            rows = rows[document[rows] >= document[block.start]]
            allowed = (later - rows <= REACH) | (rows == far[:, :1]) | (rows == far[:, 1:])
            allowed &= (rows < later) & (document[rows] == document[later])
            earlier, scores = self._block_links(vectors, table, rows, allowed, link)
            order = np.argsort(-scores, axis=1, kind="stable")
            earlier, scores = (np.take_along_axis(x, order, 1) for x in (earlier, scores))
            links.antecedents[block, : order.shape[1]] = np.where(np.isfinite(scores), earlier, -1)
            links.scores[block, : order.shape[1]] = scores
        return links

    def _block_links(
        self, vectors: WordVectors, table: MentionTable, rows: Array, allowed: Array, link: Array
    ) -> tuple[Array, Array]:
        """The antecedents among ``rows`` and their scores, for the last of ``rows``."""
        arrays, start, end = self._arrays, table.start[rows], table.end[rows]
        parts = vectors.of(np.stack([start, end - 1, table.head[rows]], 1)).reshape(len(rows), -1)
        mentions = gelu(
            self._linear("mention", parts) + arrays["mention_width"][binned(end - start)]
        )
        later, own = rows[-len(allowed) :, None], mentions[-len(allowed) :]
        coarse = self._linear("coarse", own) @ mentions.T * mentions.shape[1] ** -0.5
        for values in coarse_features(table, later, rows):
            coarse += arrays["coarse_values"][values]
        coarse[~allowed] = -np.inf
        n_kept = min(self._n_antecedents, len(rows))
        kept = np.argpartition(-coarse, n_kept - 1, axis=1)[:, :n_kept]
        earlier = rows[kept]
        indicators = np.zeros((*kept.shape, N_PAIR_VALUES), np.float32)
        np.put_along_axis(indicators, pair_features(table, later, earlier), 1, axis=2)
        hidden = indicators @ arrays["pair_values"]
        hidden += self._linear("later", own)[:, None]
        hidden += self._linear("earlier", mentions)[kept]
        hidden += self._linear("both", own[:, None] * mentions[kept])
        pronouns = np.flatnonzero(table.pronoun[later] >= 0)
        place, exists = band_places(table, later[pronouns], earlier[pronouns])
        pointers = vectors.pointers[table.pronoun[later[pronouns]][..., None], place]
        pointing = np.where(exists[..., None], pointers.astype(np.float32), 0).max(2)
        hidden[pronouns] += self._linear("pointed", pointing)
        fine = np.maximum(hidden, 0) @ link + arrays["link.bias"]
        return earlier, np.take_along_axis(coarse, kept, 1) + fine
