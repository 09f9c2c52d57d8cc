"""What an output folder remembers: its settings, and what each output was made from.

Each output has its own stamp, which the worker that made it writes. So a run that is killed
forgets nothing, and several runs can fill one folder at a time.
"""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ..core.files import fitted_name, write_file
from ..core.versions import require_readable

FORMAT = 2
MANIFEST = ".coref-rank.json"


class Manifest(NamedTuple):
    """The settings that the user last chose for a folder."""

    settings: dict[str, Any]
    # The files that the folder held at version 1, which stamped none. None if it began later.
    inherited: list[str] | None = None

    def agrees_with(self, settings: dict[str, Any]) -> bool:
        """Tell whether these are the folder's settings. Version 1 wrote 0 for no least score."""
        may_be_default = self.inherited is not None and self.settings.get("min_score") == 0
        return settings == self.settings or (
            may_be_default and settings == {**self.settings, "min_score": None}
        )


class Stamp(NamedTuple):
    """What one output was made from."""

    input: str  # the name of the file or folder
    content: str  # the file's checksum
    settings: dict[str, Any]
    model: str  # the fingerprint of the weights, the user's files and the pipeline
    output: str  # its checksum
    replaced: str | None = None  # the checksum of the output before, which a killed run leaves
    errors: Sequence[str] = ()  # the bad records


def stamp_path(output: Path) -> Path:
    """Return the hidden file beside an output that holds its stamp."""
    return output.with_name(fitted_name(f".{output.name}", ".made"))


def read_stamp(output: Path) -> Stamp | None:
    """Return an output's stamp, or None if it is missing or damaged."""
    fields = _read(stamp_path(output))
    has_all = fields.keys() >= set(Stamp._fields)
    return Stamp(*(fields[name] for name in Stamp._fields)) if has_all else None


def write_stamp(output: Path, stamp: Stamp) -> None:
    """Store the stamp. It takes the place of version 1's list of bad records."""
    _write(stamp_path(output), stamp._asdict())
    output.with_name(fitted_name(f".{output.name}", ".errors")).unlink(missing_ok=True)


def read_manifest(folder: Path) -> Manifest | None:
    """Return a folder's manifest, of any version, or None if it is missing or damaged."""
    from ..corpora.files import files_in

    fields = _read(folder / MANIFEST)
    if fields.pop("format", None) == 1:
        return Manifest(fields, [file.relative_to(folder).as_posix() for file in files_in(folder)])
    return Manifest(fields["settings"], fields.get("inherited")) if "settings" in fields else None


def write_manifest(folder: Path, manifest: Manifest) -> None:
    """Store the manifest, in the newest version."""
    _write(folder / MANIFEST, manifest._asdict())


def _read(path: Path) -> dict[str, Any]:
    try:
        fields = json.loads(path.read_bytes())
        version = fields["format"]
    except (FileNotFoundError, NotADirectoryError, ValueError, TypeError, KeyError):
        return {}
    require_readable(version, FORMAT, str(path))
    return fields


def _write(path: Path, fields: dict[str, Any]) -> None:
    write_file(path, (json.dumps({"format": FORMAT, **fields}, indent=2) + "\n").encode())
