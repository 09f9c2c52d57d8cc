"""Stored weights: a folder of named parts, each a versioned file of plain arrays."""

import io
import json
import shutil
import zipfile
import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from .errors import WeightsError
from .files import check_replaceable, remove_drafts, write_file
from .versions import require_readable

FORMAT = 3
MODELS = Path(__file__).parents[1] / "models"
# A bundled model takes each part from the first of its folders that has it.
BUNDLED = {
    "fast": ("fast", "kernels"),
    "balanced": ("balanced", "fast", "kernels"),
    "accurate": ("accurate", "fast", "kernels"),
}
DEFAULT_MODEL = "balanced"
SETTINGS_FILE = "component.json"  # a saved component's, beside its parts
# A save puts the whole model into a subfolder before it replaces any file, and removes that last.
# While the subfolder is there, it is the model.
_INCOMING, _UNFINISHED = ".incoming", ".incoming.part"
_UNREADABLE = (
    ValueError,
    TypeError,
    KeyError,
    OSError,
    EOFError,
    RuntimeError,
    zipfile.BadZipFile,
    zlib.error,
)

T = TypeVar("T")


@dataclass
class Part:
    """One stage's settings and arrays."""

    meta: dict[str, Any]
    arrays: dict[str, np.ndarray]

    def to_bytes(self) -> bytes:
        """Return an ``.npz`` archive that holds the settings and the format as ``meta``."""
        meta = json.dumps({**self.meta, "format": FORMAT}, sort_keys=True).encode()
        arrays: dict[str, Any] = {"meta": np.frombuffer(meta, np.uint8), **self.arrays}
        buffer = io.BytesIO()
        np.savez_compressed(buffer, **arrays)
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes, source: str) -> "Part":
        """Read the archive, or raise a ``WeightsError`` that names ``source``."""
        try:
            if not zipfile.is_zipfile(io.BytesIO(data)):
                raise ValueError("not an .npz archive")
            with np.load(io.BytesIO(data), allow_pickle=False) as file:
                arrays = dict(file)
            meta = json.loads(arrays.pop("meta").tobytes())
            version = int(meta["format"])
        except _UNREADABLE as error:
            raise _damaged(source, error) from error
        require_readable(version, FORMAT, source, WeightsError, "weights format")
        return cls(meta, arrays)


def _damaged(source: str, error: Exception) -> WeightsError:
    return WeightsError(
        f"{source} is damaged ({type(error).__name__}: {error}). "
        "Copy it again, retrain it or reinstall the package."
    )


def _part_names() -> set[str]:
    """The names that stages read: those of the bundled models' parts."""
    return {file.stem for file in MODELS.glob("*/*.npz")}


def _meta_of(file: Path | io.BytesIO) -> dict[str, Any]:
    """A part's settings, without reading its arrays. Any other file has none."""
    try:
        with zipfile.ZipFile(file) as archive, archive.open("meta.npy") as meta:
            return dict(json.loads(np.lib.format.read_array(meta).tobytes()))
    except _UNREADABLE:
        return {}


def _holds_part(file: Path) -> bool:
    """Whether ``Part.to_bytes`` made the file."""
    return "format" in _meta_of(file)


def _holds_settings(file: Path) -> bool:
    try:
        return isinstance(json.loads(file.read_bytes())["format"], int)
    except _UNREADABLE:
        return False


def _whole_model(folder: Path) -> Path:
    return folder / _INCOMING if (folder / _INCOMING).is_dir() else folder


def settings_file(folder: Path) -> Path:
    """Return the file that holds a saved component's settings."""
    file = _whole_model(folder) / SETTINGS_FILE
    return file if file.exists() else folder / SETTINGS_FILE


def part_files(pretrained: str | Path) -> dict[str, Path]:
    """Return the file of each part of a bundled model or a folder, leaving out other arrays.

    A saved pipeline counts as one folder, in which its last component wins.
    """
    if isinstance(pretrained, str) and pretrained in BUNDLED:
        folders = [MODELS / folder for folder in BUNDLED[pretrained]]
    else:
        places = ("", "coref_ranker", "anaphoricity", "constituency_parser")
        folders = [_whole_model(Path(pretrained).expanduser() / place) for place in places]
    known, files = _part_names(), dict[str, Path]()
    for folder in folders:
        for file in sorted(folder.glob("*.npz")):
            if file.stem in known or _holds_part(file):
                files.setdefault(file.stem, file)
    return files


def check_destination(folder: Path, names: Iterable[str] | None = None) -> None:
    """Raise ``FileExistsError`` if saving these parts, or any, would replace a user's file.

    A damaged file among those of a saved model is taken for one of ours.
    """
    files = [folder / f"{name}.npz" for name in sorted(_part_names() if names is None else names)]
    parts, settings = [file for file in files if file.exists()], folder / SETTINGS_FILE
    is_model = any(map(_holds_part, parts))
    foreign = [
        file
        for file in parts
        if not _holds_part(file) and (not is_model or zipfile.is_zipfile(file))
    ]
    if settings.exists() and not is_model and not _holds_settings(settings):
        foreign.append(settings)
    if foreign:
        raise FileExistsError(
            f"{foreign[0]} is no part of a model, and saving one would replace it. "
            "Move it, or choose another folder."
        )


class Weights:
    """Named parts, decoded on first use."""

    def __init__(self, origin: str = "") -> None:
        self.origin = origin
        # Each part's source, for messages, and its content. Only a bundled part stays a path.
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
        is_bundled = isinstance(pretrained, str) and pretrained in BUNDLED
        for name, file in part_files(pretrained).items():
            weights._stored[name] = (str(file), file if is_bundled else file.read_bytes())
        return weights

    def __contains__(self, name: str) -> bool:
        return name in self._stored

    @property
    def is_pretrained(self) -> bool:
        """Whether the weights were opened from a bundled model or a folder."""
        return bool(self.origin)

    def require_any(self) -> None:
        """Raise a ``WeightsError`` if there is no part at all."""
        if not self._stored:
            raise self._missing("*")

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_built": {}}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A worker on another machine has the bundled files in its own installation."""
        self.__dict__.update(state)
        for name, (_, data) in self._stored.items():
            if isinstance(data, Path):
                file = MODELS / data.parent.name / data.name
                self._stored[name] = (str(file), file)

    def data(self, name: str) -> bytes:
        """Return a part as it is stored."""
        if name not in self._stored:
            raise self._missing(name)
        data = self._stored[name][1]
        return data.read_bytes() if isinstance(data, Path) else data

    def _missing(self, name: str) -> WeightsError:
        if not self.is_pretrained:
            return WeightsError(
                f"The component is untrained: it has no '{name}' weights. Train it, or set "
                f"pretrained to a folder or a bundled model ({', '.join(BUNDLED)})."
            )
        if self.origin not in BUNDLED and not Path(self.origin).expanduser().is_dir():
            return WeightsError(
                f"pretrained={self.origin!r} is neither a folder nor a bundled model "
                f"({', '.join(BUNDLED)})."
            )
        return WeightsError(f"{Path(self.origin) / name}.npz is missing.")

    def meta(self, name: str) -> dict[str, Any]:
        """Read only a part's settings. One that is missing or damaged has none."""
        _, data = self._stored.get(name, ("", b""))
        return _meta_of(data if isinstance(data, Path) else io.BytesIO(data))

    def part(self, name: str) -> Part:
        """Decode a part."""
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

    def load_or_bundled(self, name: str, build: Callable[[Part], T]) -> T:
        """Like ``load``, but a model that lacks the part borrows the bundled ``fast`` model's.

        The borrowed part does not become one of these weights, so it is not saved with them.
        """
        if name not in self and name not in self._built:
            self._built[name] = Weights.open("fast").load(name, build)
        return self.load(name, build)

    def put(self, name: str, data: Part | bytes) -> None:
        """Add or replace a part."""
        self._stored[name] = (f"{name}.npz", data if isinstance(data, bytes) else data.to_bytes())
        self._built.pop(name, None)

    def fill(self, other: "Weights", names: Iterable[str] | None = None) -> None:
        """Take from ``other`` the parts that are missing here."""
        for name in other._stored if names is None else names:
            if name not in self and name in other:
                self._stored[name] = other._stored[name]
                self._built.pop(name, None)

    def to_disk(self, folder: Path, names: Sequence[str], settings: bytes | None = None) -> None:
        """Save the named parts, and ``settings`` as the component's, in place of an earlier model.

        Wherever the save is stopped, the folder opens as one of the two models. The earlier
        model's other parts are removed, since they would be read as this one's. Other files stay.
        """
        files = {f"{name}.npz": self.data(name) for name in names}
        if settings is not None:
            files[SETTINGS_FILE] = settings
        _finish_save(folder)
        check_destination(folder, names)
        for name in files:
            check_replaceable(folder / name)
        try:
            (folder / _UNFINISHED).mkdir(mode=0o700, parents=True)
            for name, data in files.items():
                write_file(folder / _UNFINISHED / name, data)
            (folder / _UNFINISHED).rename(folder / _INCOMING)
            _finish_save(folder)
        except BaseException:
            _finish_save(folder)
            raise


def _finish_save(folder: Path) -> None:
    """Put a model that was written whole in its place, and drop one that was not."""
    incoming = folder / _INCOMING
    if incoming.is_dir():
        for file in incoming.iterdir():
            write_file(folder / file.name, file.read_bytes())
        for stale in (folder / f"{name}.npz" for name in _part_names()):
            if not (incoming / stale.name).exists() and _holds_part(stale):
                stale.unlink()
        remove_drafts(folder / file.name for file in incoming.iterdir())
        incoming.rename(folder / _UNFINISHED)
    shutil.rmtree(folder / _UNFINISHED, ignore_errors=True)
