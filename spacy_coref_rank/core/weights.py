"""Stored weights: a folder of named parts, each a versioned file of plain arrays."""

import io
import json
import zipfile
import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from .errors import WeightsError
from .versions import require_readable

FORMAT = 1
MODELS = Path(__file__).parents[1] / "models"
# A bundled model takes each part from the first of its folders that has it.
BUNDLED = {"fast": ("fast", "kernels"), "accurate": ("accurate", "fast", "kernels")}

T = TypeVar("T")


@dataclass
class Part:
    """One stage's settings and arrays."""

    meta: dict[str, Any]
    arrays: dict[str, np.ndarray]

    def to_bytes(self) -> bytes:
        meta = json.dumps({**self.meta, "format": FORMAT}, sort_keys=True).encode()
        arrays: dict[str, Any] = {"meta": np.frombuffer(meta, np.uint8), **self.arrays}
        buffer = io.BytesIO()
        np.savez_compressed(buffer, **arrays)
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes, source: str) -> "Part":
        try:
            if not zipfile.is_zipfile(io.BytesIO(data)):
                raise ValueError("not an .npz archive")
            with np.load(io.BytesIO(data), allow_pickle=False) as file:
                arrays = dict(file)
            meta = json.loads(arrays.pop("meta").tobytes())
            version = int(meta["format"])
        except (
            ValueError,
            TypeError,
            KeyError,
            OSError,
            EOFError,
            RuntimeError,
            zipfile.BadZipFile,
            zlib.error,
        ) as error:
            raise _damaged(source, error) from error
        require_readable(version, FORMAT, source, WeightsError)
        return cls(meta, arrays)


def _damaged(source: str, error: Exception) -> WeightsError:
    return WeightsError(
        f"{source} is damaged ({type(error).__name__}: {error}). "
        "Copy it again, retrain it or reinstall the package."
    )


def _files(folder: Path) -> list[Path]:
    """A weights folder's files. A saved pipeline counts as one: its last component wins."""
    places = ("", "coref_ranker", "anaphoricity", "constituency_parser")
    return [file for place in places for file in sorted((folder / place).glob("*.npz"))]


class Weights:
    """Named parts, decoded on first use."""

    def __init__(self, origin: str = "") -> None:
        self.origin = origin
        self._stored: dict[str, tuple[str, bytes | Path]] = {}
        self._built: dict[str, Any] = {}

    @classmethod
    def open(cls, pretrained: str | Path | None) -> "Weights":
        """A bundled model or a folder.

        A missing folder is an error only once a part is asked for, since a saved pipeline
        names the folder that it came from but brings its own copy.
        """
        if pretrained is None:
            return cls()
        weights = cls(str(pretrained))
        if isinstance(pretrained, str) and pretrained in BUNDLED:
            for folder in BUNDLED[pretrained]:
                for file in _files(MODELS / folder):
                    weights._stored.setdefault(file.stem, (str(file), file))
        else:
            for file in _files(Path(pretrained).expanduser()):
                weights._stored.setdefault(file.stem, (str(file), file.read_bytes()))
        return weights

    def __contains__(self, name: str) -> bool:
        return name in self._stored

    @property
    def is_pretrained(self) -> bool:
        return bool(self.origin)

    def require_any(self) -> None:
        if not self._stored:
            raise self._missing("*")

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_built": {}}

    def data(self, name: str) -> bytes:
        if name not in self._stored:
            raise self._missing(name)
        data = self._stored[name][1]
        return data.read_bytes() if isinstance(data, Path) else data

    def _missing(self, name: str) -> WeightsError:
        if not self.is_pretrained:
            return WeightsError(
                f"The component is untrained: it has no '{name}' weights. Train it, or set "
                "pretrained to 'fast', 'accurate' or a folder."
            )
        if self.origin not in BUNDLED and not Path(self.origin).expanduser().is_dir():
            return WeightsError(
                f"pretrained={self.origin!r} is neither a folder nor a bundled model "
                f"({', '.join(BUNDLED)})."
            )
        return WeightsError(f"{Path(self.origin) / name}.npz is missing.")

    def part(self, name: str) -> Part:
        data = self.data(name)
        return Part.from_bytes(data, self._stored[name][0])

    def load(self, name: str, build: Callable[[Part], T]) -> T:
        """The stage that ``build`` makes of a part; made once."""
        if name not in self._built:
            part = self.part(name)
            try:
                self._built[name] = build(part)
            except (KeyError, IndexError) as error:
                raise _damaged(self._stored[name][0], error) from error
        return self._built[name]

    def put(self, name: str, data: Part | bytes) -> None:
        self._stored[name] = (f"{name}.npz", data if isinstance(data, bytes) else data.to_bytes())
        self._built.pop(name, None)

    def fill(self, other: "Weights", names: Iterable[str] | None = None) -> None:
        """Take from ``other`` the parts that are missing here."""
        for name in other._stored if names is None else names:
            if name not in self and name in other:
                self._stored[name] = other._stored[name]

    def to_disk(self, folder: Path, names: Sequence[str]) -> None:
        files = {folder / f"{name}.npz": self.data(name) for name in names}
        folder.mkdir(parents=True, exist_ok=True)
        for stale in set(folder.glob("*.npz")) - set(files):
            stale.unlink()
        for path, data in files.items():
            path.write_bytes(data)
