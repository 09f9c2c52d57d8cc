"""Atomic writes, and checks that an output does not overwrite an input."""

import errno
import hashlib
import os
import re
import stat
import sys
import uuid
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, BinaryIO

STDIN = "-"  # as an output, it is standard output
MAX_NAME = 255  # bytes in a file's name, on the usual file systems
_TEMPORARY = re.compile(r"(?P<stem>\..*)\.[0-9a-f]{32}\.part", re.DOTALL)
_NEW_FILE_MODE = 0o666  # less the umask
_BLOCK = 1 << 20


def fitted_name(stem: str, ending: str) -> str:
    """Join a stem and an ending. A stem that is too long is cut, and gets a hash of itself."""
    encoded, room = os.fsencode(stem), MAX_NAME - len(os.fsencode(ending))
    if len(encoded) <= room:
        return stem + ending
    mark = "~" + hashlib.sha256(encoded).hexdigest()[:12]
    return encoded[: room - len(mark)].decode(errors="ignore") + mark + ending


def checksum(path: Path) -> str:
    """Return the SHA-256 of a file's content."""
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while block := file.read(_BLOCK):
            digest.update(block)
    return digest.hexdigest()


def _temporary_name(path: Path) -> str:
    return fitted_name(f".{path.name}", f".{uuid.uuid4().hex}.part")


def _identity(path: Path, stream: IO) -> tuple[int, int] | None:
    """Return a regular file's device and inode, or else None. ``-`` stands for the stream."""
    try:
        status = os.fstat(stream.fileno()) if str(path) == STDIN else path.stat()
    except (OSError, ValueError):
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def input_at_risk(outputs: Iterable[Path], inputs: Iterable[Path]) -> Path | None:
    """Return an input that is also an output, even through a link or a redirection, or None."""
    written = {_identity(path, sys.stdout) for path in outputs} - {None}
    if not written:
        return None
    return next((path for path in inputs if _identity(path, sys.stdin) in written), None)


def check_replaceable(path: Path) -> None:
    """Raise the ``OSError`` that writing would, if ``path`` is a folder or a read-only file."""
    if path.is_dir():
        raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), str(path))
    if path.exists() and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))


@contextmanager
def atomic(path: Path) -> Iterator[BinaryIO]:
    """Open a file that appears whole or not at all, with the permissions of the one it replaces.

    ``-``, a pipe and a device are written directly.
    """
    if str(path) in (STDIN, "/dev/stdout"):
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    if path.exists() and not path.is_file():
        with path.open("wb") as file:
            yield file
        return
    check_replaceable(path)
    old = path.stat() if path.exists() else None
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(_temporary_name(path))
    mode = stat.S_IMODE(old.st_mode) if old else _NEW_FILE_MODE
    try:
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            if old:
                _take_permissions(temporary, old)
            yield file
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(path)
    except OSError as error:
        if error.filename == str(temporary):  # the user knows the output, not this file
            raise OSError(error.errno, error.strerror, str(path)) from error
        raise
    finally:
        temporary.unlink(missing_ok=True)


def _take_permissions(path: Path, old: os.stat_result) -> None:
    """Copy the group, the owner and the mode, as far as this user and file system may."""
    if hasattr(os, "chown"):
        with suppress(OSError):
            os.chown(path, -1, old.st_gid)
            os.chown(path, old.st_uid, -1)
    with suppress(OSError):
        path.chmod(stat.S_IMODE(old.st_mode))


def write_file(path: Path, data: bytes) -> None:
    """Write ``data`` whole or not at all."""
    with atomic(path) as file:
        file.write(data)


def remove_drafts(outputs: Iterable[Path]) -> None:
    """Remove the temporary files that killed writers of these outputs left behind."""
    stems: dict[Path, set[str | None]] = defaultdict(set)
    for output in map(Path.resolve, outputs):
        stems[output.parent].add(_stem_of_temporary(_temporary_name(output)))
    for folder, ours in stems.items():
        for file in folder.glob(".*.part"):
            if _stem_of_temporary(file.name) in ours:
                file.unlink(missing_ok=True)


def _stem_of_temporary(name: str) -> str | None:
    match = _TEMPORARY.fullmatch(name)
    return match["stem"] if match else None
