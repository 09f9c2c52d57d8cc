"""Running an encoder's graph on windows of word pieces."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby, islice
from typing import NamedTuple

import numpy as np

from ..core.arrays import Array, offsets_of
from .sessions import OwnSession

# Pieces in one run. A CPU is fastest while a layer's values fit its cache.
_CPU_BATCH, _GPU_BATCH = 512, 4096
_NO_PAIRS = np.zeros((2, 0), np.int64)


class Input(NamedTuple):
    """One window, and the pairs of its pieces whose attention is wanted."""

    ids: Array
    marks: Array | None = None  # for an encoder that takes them; see ``pieces.Pieces``
    pairs: Array = _NO_PAIRS  # [attending piece or attended piece, pairs]


class Output(NamedTuple):
    """What the encoder made of one window, by layer."""

    states: dict[int, Array]  # [pieces, width]
    attention: dict[int, Array]  # [heads, pairs]


class Transformer:
    """A graph of ``graph.encoder_graph``, which is fetched and loaded on first use."""

    def __init__(self, graph: Callable[[], bytes], gpus: Sequence[str] = ()) -> None:
        self._session = OwnSession(graph, gpus)
        self._batch_pieces = _GPU_BATCH if gpus else _CPU_BATCH

    def __call__(self, windows: Iterable[Input]) -> Iterator[Output]:
        """Yield each window's output, in order.

        Neighbours of one length run together, so sort the windows by length. Nothing is padded,
        which lets the runtime use its fused attention.
        """
        for length, equals in groupby(windows, key=lambda window: len(window.ids)):
            while batch := list(islice(equals, max(self._batch_pieces // length, 1))):
                yield from self._run(batch, length)

    def _run(self, batch: Sequence[Input], length: int) -> Iterator[Output]:
        session = self._session()
        n_pairs = [window.pairs.shape[1] for window in batch]
        attending, attended = np.hstack([window.pairs for window in batch])
        inputs = {
            "ids": lambda: np.array([window.ids for window in batch], np.int64),
            "marks": lambda: np.array([window.marks for window in batch], np.int64),
            "pair_windows": lambda: np.repeat(np.arange(len(batch), dtype=np.int64), n_pairs),
            "pair_places": lambda: attending * length + attended,
        }
        results = session.run(None, {i.name: inputs[i.name]() for i in session.get_inputs()})
        by_kind: dict[str, dict[int, Array]] = {"state": {}, "attention": {}}
        for output, result in zip(session.get_outputs(), results, strict=True):
            kind, layer = output.name.split("_")
            by_kind[kind][int(layer)] = result
        first_pair = offsets_of(n_pairs)
        for row in range(len(batch)):
            own = slice(first_pair[row], first_pair[row + 1])
            yield Output(
                {layer: states[row] for layer, states in by_kind["state"].items()},
                {layer: shares[:, own] for layer, shares in by_kind["attention"].items()},
            )
