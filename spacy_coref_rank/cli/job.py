"""All that decides an output, apart from the input: the settings, and the model's content."""

import hashlib
import json
from dataclasses import asdict, dataclass
from importlib import metadata
from pathlib import Path
from typing import Any, NamedTuple

from ..core.files import checksum


class UserFiles(NamedTuple):
    """The files of what the user knows. Each field is a setting of the ranker."""

    lexicon: Path | None = None
    known: Path | None = None

    def settings(self) -> dict[str, str]:
        """Return the whole path of each that was given, since workers have other directories."""
        return {name: str(path.resolve()) for name, path in self._asdict().items() if path}


@dataclass(frozen=True)
class Job:
    """One run's settings. It travels to the workers."""

    base: str
    ranker: str  # the component's settings, as JSON
    model: str  # the fingerprint of the two
    input_format: str | None
    output_format: str
    encoding: str | None
    text_field: str
    persons: tuple[int, ...] = (3,)
    nominals: bool = False
    min_score: float | None = None

    def settings(self) -> dict[str, Any]:
        """Return what the user chose, as JSON gives it back."""
        chosen = {**asdict(self), "persons": list(self.persons)}
        del chosen["model"]
        return chosen


def absolute(name_or_folder: str) -> str:
    """Return a folder's whole path, since workers may have another working directory."""
    from ..core.weights import BUNDLED

    path = Path(name_or_folder).expanduser()
    is_folder = path.is_dir() and name_or_folder not in BUNDLED
    return str(path.resolve()) if is_folder else name_or_folder


def fingerprint(base: str, ranker: str) -> str:
    """Return a digest of the weights, the user's files, the base pipeline and our version."""
    from ..core.weights import DEFAULT_MODEL, part_files

    settings = json.loads(ranker)
    # Any model may borrow a part from the bundled one.
    models = dict.fromkeys(["fast", settings.get("pretrained", DEFAULT_MODEL)])
    state = {
        "versions": [_version(name) for name in ("spacy-coref-rank", "spacy", base)],
        "base": _pipeline_checksums(Path(base)),
        "weights": [
            {name: checksum(file) for name, file in part_files(model).items()} for model in models
        ],
        **{name: checksum(Path(settings[name])) for name in UserFiles._fields if name in settings},
    }
    return hashlib.sha256(json.dumps(state, sort_keys=True).encode()).hexdigest()


def _version(package: str) -> str | None:
    try:
        return metadata.version(package)
    except (metadata.PackageNotFoundError, ValueError):
        return None


def _pipeline_checksums(folder: Path) -> dict[str, str]:
    if not (folder / "config.cfg").is_file():
        return {}
    files = (file for file in folder.rglob("*") if file.is_file())
    return {file.relative_to(folder).as_posix(): checksum(file) for file in files}
