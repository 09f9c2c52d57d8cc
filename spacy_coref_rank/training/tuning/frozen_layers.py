"""The output of the layers that are not tuned, which the tuned ones start from."""

import hashlib
import io
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ...core.arrays import Array
from ...core.files import write_file
from ...encoder.checkpoint import Checkpoint
from ...encoder.head_inputs import View
from ...encoder.public import public_transformer
from ...encoder.runtime import Input


class FrozenLayers:
    """The state after ``depth`` layers, computed once for each window and kept in ``folder``.

    It is computed in int8, as it will be in use, so that the tuned layers learn around the noise.
    """

    def __init__(self, checkpoint: Checkpoint, depth: int, folder: Path) -> None:
        self._transformer = public_transformer(checkpoint, [depth], int8=True)
        self._name, self._depth, self._folder = checkpoint.name, depth, folder

    def __call__(self, windows: Sequence[View]) -> Array:
        """The states of the windows' pieces, one window after another."""
        state = self._kept if self._depth else self._computed  # embeddings are not worth keeping
        return np.concatenate([state(view.ids) for view in windows]).astype(np.float32)

    def _computed(self, ids: Array) -> Array:
        (output,) = self._transformer([Input(ids)])
        return output.states[self._depth]

    def _kept(self, ids: Array) -> Array:
        source = f"{self._name} {self._depth}".encode()
        file = self._folder / f"{hashlib.sha256(source + ids.tobytes()).hexdigest()[:24]}.npy"
        if not file.exists():
            buffer = io.BytesIO()
            np.save(buffer, self._computed(ids).astype(np.float16))
            write_file(file, buffer.getvalue())
        return np.load(file)
