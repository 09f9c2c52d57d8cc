"""Running a tuned encoder over a batch, and keeping only what its heads read."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from ..core.arrays import Array, offsets_of
from ..core.progress import word_progress
from ..core.weights import Part
from ..syntax.words import Words
from .checkpoint import Checkpoint, Delta, plain_tokenizer
from .head_inputs import (
    ATTENTION_CENTRE,
    ATTENTION_FLOOR,
    ATTENTION_SPREAD,
    BAND,
    View,
    is_pointing,
    views,
)
from .head_layers import ADAPTER_PREFIX, GRAPH, TOKENIZER, Layers
from .pieces import Windowing, documents, to_pieces
from .public import public_transformer
from .runtime import Output, Transformer

LEVELS_PER_UNIT = 20  # a word's vector has unit variance, and is kept in bytes
_WINDOWS_SORTED = 256  # so many are ordered by length at a time, so that equal ones run together
_NORM_EPSILON = 1e-5


class WordVectors(NamedTuple):
    """All that is kept of the encoder's output: about 550 bytes a word."""

    words: Array  # int8 [words, width]
    pointers: Array  # float16 [third-person pronouns, BAND, width]: from the attention

    def of(self, words: Array | slice) -> Array:
        """Some words' vectors as floats."""
        return self.words[words] * np.float32(1 / LEVELS_PER_UNIT)


def _encoder_of(part: Part, folder: str | None) -> tuple[Transformer, Callable[[], Any]]:
    """A part's encoder and its tokenizer: its own, or a public one with the part's adapters."""
    meta, arrays = part.meta, part.arrays
    if GRAPH in arrays:
        description = arrays[TOKENIZER].tobytes().decode()
        return Transformer(arrays[GRAPH].tobytes), cache(lambda: plain_tokenizer(description))
    checkpoint, layers = Checkpoint(folder or meta["encoder"]), meta["tuned_layers"]
    adapters = {name: array for name, array in arrays.items() if name.startswith(ADAPTER_PREFIX)}
    delta = Delta(adapters, meta["checksum"])
    transformer = public_transformer(checkpoint, [max(layers)], layers, delta)
    return transformer, lambda: checkpoint.tokenizer


class WordReader:
    """Turns words into ``WordVectors``. ``folder`` may name where a public encoder lies."""

    def __init__(self, part: Part, layers: Layers, folder: str | None = None) -> None:
        self._layers, self._windowing = layers, Windowing(**part.meta["windowing"])
        self._transformer, self._tokenizer = _encoder_of(part, folder)

    def __call__(self, words: Words) -> WordVectors:
        """Run the encoder over a batch, once."""
        pointing, arrays = is_pointing(words), self._layers.arrays
        pronouns_before = offsets_of(pointing)
        vectors = WordVectors(
            np.zeros((len(words), len(arrays["word.bias"])), np.int8),
            np.zeros((pronouns_before[-1], BAND, len(arrays["pointer.bias"])), np.float16),
        )
        with word_progress("Encoding", len(words)) as progress:
            for view, output in self._outputs(self._views(words, pointing)):
                vectors.words[view.words] = self._word_levels(view, output)
                if len(view.pronouns):
                    first = pronouns_before[view.words.start]
                    own = slice(first, first + len(view.pronouns))
                    vectors.pointers[own] = self._pointers(view, output)
                progress.update(view.words.stop - view.words.start)
        return vectors

    def _views(self, words: Words, pointing: Array) -> Iterator[View]:
        for document in documents(words):
            pieces = to_pieces(words, document, self._tokenizer())
            yield from views(pieces, pointing[document], self._windowing, document.start)

    def _outputs(self, remaining: Iterator[View]) -> Iterator[tuple[View, Output]]:
        while group := sorted(islice(remaining, _WINDOWS_SORTED), key=lambda view: len(view.ids)):
            yield from zip(group, self._transformer(view.input() for view in group), strict=True)

    def _word_levels(self, view: View, output: Output) -> Array:
        (state,), arrays = output.states.values(), self._layers.arrays
        first, last = view.edges
        x = ((state[first] + state[last]) / 2 - arrays["centre"]) / arrays["spread"]
        x = self._layers.linear("word", x)
        x -= x.mean(1, keepdims=True)
        x *= LEVELS_PER_UNIT / np.sqrt(np.square(x).mean(1, keepdims=True) + _NORM_EPSILON)
        limit = np.iinfo(np.int8).max
        return np.rint(x, out=x).clip(-limit, limit, out=x)

    def _pointers(self, view: View, output: Output) -> Array:
        by_layer = np.stack(list(output.attention.values()))
        # Layers, heads, from or to the pronoun, a word's first or last piece, pronouns and band.
        shares = by_layer.reshape(*by_layer.shape[:2], 2, 2, -1).sum(3).swapaxes(1, 2)
        levels = np.log(shares.reshape(-1, shares.shape[-1]) + ATTENTION_FLOOR).T
        pointers = self._layers.linear("pointer", (levels - ATTENTION_CENTRE) / ATTENTION_SPREAD)
        pointers = np.maximum(pointers, 0).reshape(*view.in_window.shape, -1)
        return pointers * view.in_window[..., None]
