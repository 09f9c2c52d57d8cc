"""The tuned encoder and its two heads: one scores spans as mentions, the other pairs of mentions.

``training/tuning/heads.py`` computes the same scores with torch.
"""

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import NamedTuple

import numpy as np

from ..core.arrays import Array, binned, chunks, offsets_of
from ..core.hashing import previous_equal
from ..core.weights import Part
from ..syntax.words import Words
from .checkpoint import Checkpoint, Delta
from .head_inputs import (
    ATTENTION_CENTRE,
    ATTENTION_FLOOR,
    ATTENTION_SPREAD,
    BAND,
    MAX_WIDTH,
    N_PAIR_VALUES,
    MentionTable,
    View,
    band_places,
    coarse_features,
    is_pointing,
    pair_features,
    views,
)
from .pieces import Windowing, documents, to_pieces
from .runtime import Output, Transformer

REACH = 512  # earlier mentions that are scored; further back, only those of the same wording are
_BLOCK = 256  # words or mentions that are scored at once
_WINDOWS_SORTED = (
    256  # so many are ordered by length at a time, so that batches need little padding
)
_LEVELS_PER_UNIT = 20  # a word's vector has unit variance, and is kept in bytes
_NORM_EPSILON = 1e-5


class WordVectors(NamedTuple):
    """All that is kept of the encoder's output: about 550 bytes a word."""

    words: Array  # int8 [words, width]
    pointers: Array  # float16 [third-person pronouns, BAND, width]: from the attention

    def of(self, words: Array | slice) -> Array:
        """Some words' vectors as floats."""
        return self.words[words].astype(np.float32) / _LEVELS_PER_UNIT


class SpanScores(NamedTuple):
    """The mention head's scores for the spans that start in a block of words."""

    block: slice
    logits: Array  # [target, first word, width - 1]
    possible: Array  # [first word, width - 1]: whether the span stays within its paragraph


class Links(NamedTuple):
    """Each mention's likeliest antecedents, best first. Having none scores 0."""

    antecedents: Array  # int32 [mentions, K]; -1 fills a row up
    scores: Array  # float32 [mentions, K]; -inf for the filling


def _gelu(x: Array) -> Array:
    from scipy.special import ndtr

    return x * ndtr(x)


class TunedEncoder:
    """The weights part ``heads``. ``encoder`` may name another place to load the encoder from."""

    def __init__(self, part: Part, encoder: str | None = None) -> None:
        meta = part.meta
        adapters = {name: a for name, a in part.arrays.items() if name.startswith("adapter.")}
        self._arrays = {
            n: a.astype(np.float32) for n, a in part.arrays.items() if n not in adapters
        }
        self._windowing = Windowing(**meta["windowing"])
        self._n_antecedents, self._schemes = meta["antecedents"], meta["schemes"]
        self._transformer = Transformer(
            Checkpoint(encoder or meta["encoder"]),
            states=[max(meta["tuned_layers"])],
            attention=meta["tuned_layers"],
            delta=Delta(adapters, meta["checksum"]),
        )

    def _linear(self, name: str, x: Array) -> Array:
        weight = self._arrays[f"{name}.weight"]
        product = (x.reshape(-1, x.shape[-1]) @ weight.T).reshape(*x.shape[:-1], len(weight))
        return product + self._arrays.get(f"{name}.bias", 0)

    def read(self, words: Words) -> WordVectors:
        """Run the encoder over a batch, once."""
        pointing = is_pointing(words)
        pronouns_before = offsets_of(pointing)
        width, pointer_width = (len(self._arrays[f"{name}.bias"]) for name in ("word", "pointer"))
        vectors = WordVectors(
            np.zeros((len(words), width), np.int8),
            np.zeros((pronouns_before[-1], BAND, pointer_width), np.float16),
        )
        remaining = self._views(words, pointing)
        while group := sorted(islice(remaining, _WINDOWS_SORTED), key=lambda view: len(view.ids)):
            for view, output in zip(group, self._transformer(v.ids for v in group), strict=True):
                vectors.words[view.words] = self._word_levels(view, output)
                first = pronouns_before[view.words.start]
                vectors.pointers[first : first + len(view.pronouns)] = self._pointers(view, output)
        return vectors

    def _views(self, words: Words, pointing: Array) -> Iterator[View]:
        for document in documents(words):
            pieces = to_pieces(words, document, self._transformer.checkpoint.tokenizer)
            yield from views(pieces, pointing[document], self._windowing, document.start)

    def _word_levels(self, view: View, output: Output) -> Array:
        (state,) = output.states.values()
        standard = (state[view.edges].mean(0) - self._arrays["centre"]) / self._arrays["spread"]
        x = self._linear("word", standard)
        x = (x - x.mean(1, keepdims=True)) / np.sqrt(x.var(1, keepdims=True) + _NORM_EPSILON)
        limit = np.iinfo(np.int8).max
        return np.clip(np.rint(x * _LEVELS_PER_UNIT), -limit, limit)

    def _pointers(self, view: View, output: Output) -> Array:
        pronouns = view.pronouns[:, None]
        shares = [
            maps[:, source, target].sum(1)  # over a word's first and last piece
            for maps in output.attention.values()
            for source, target in ((pronouns, view.band), (view.band, pronouns))
        ]
        levels = np.log(np.concatenate(shares) + ATTENTION_FLOOR).transpose(1, 2, 0)
        pointers = self._linear("pointer", (levels - ATTENTION_CENTRE) / ATTENTION_SPREAD)
        return np.where(view.in_window[..., None], np.maximum(pointers, 0), 0)

    def span_scores(self, vectors: WordVectors, paragraph: Array) -> Iterator[SpanScores]:
        """Score all spans of up to ``MAX_WIDTH`` words, a block at a time."""
        n_words, by_width = len(paragraph), self._arrays["span_width"][:, None]
        for block in chunks(n_words, _BLOCK):
            size = block.stop - block.start
            words = vectors.of(slice(block.start, block.stop + MAX_WIDTH))
            opening = _gelu(self._linear("opening", words[:size]))
            closing = _gelu(self._linear("closing", words))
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
        mentions = _gelu(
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
