"""Text files as people save them, gzipped or not.

Line ends are kept, and a byte order mark is not part of the text. Files are streamed, so the
encoding is judged from the first bytes that are more than ASCII.
"""

import gzip
import io
import re
import sys
import warnings
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

from ..core.errors import CorpusError
from ..core.files import STDIN

# English text has too few other letters to tell the single-byte encodings apart.
_NARROW = ["utf_8", "cp1252"]
_WIDE = ["utf_16", "utf_16_le", "utf_16_be", "utf_32", "utf_32_le", "utf_32_be"]
_SAMPLE_BYTES = 512
_ANY_CONTENT = 100.0  # charset-normalizer's own limit refuses tables and markup as too messy
_GZIP_MAGIC = b"\x1f\x8b"
_UNUSUAL = re.compile(r"[^\t\n\r -~]")
_BAD_BYTE = re.compile("[\udc80-\udcff]")  # as the surrogateescape handler passes it on
_USE_THE_FLAG = "Name the file's encoding with --encoding."


class EncodingGuess(UserWarning):
    """The bytes fit more than one encoding."""


def source_name(path: str | Path) -> str:
    """Return the name that messages give an input."""
    return "<stdin>" if str(path) == STDIN else str(path)


def without_gz(path: str | Path) -> Path:
    """Return the name that a file has when it is unpacked."""
    path = Path(path)
    return path.with_suffix("") if path.suffix.lower() == ".gz" else path


@contextmanager
def open_bytes(path: str | Path) -> Iterator[io.BufferedReader]:
    """Open a file, or standard input for ``-``, and unpack it if its content is gzipped."""
    source = source_name(path)
    try:
        opened: Any = nullcontext(sys.stdin.buffer) if str(path) == STDIN else open(path, "rb")  # noqa: SIM115
    except OSError as error:
        raise CorpusError(f"{source}: {error.strerror}") from error
    with opened as stream:
        stream = stream if hasattr(stream, "peek") else io.BufferedReader(stream)
        if stream.peek(len(_GZIP_MAGIC)).startswith(_GZIP_MAGIC):
            stream = gzip.GzipFile(fileobj=stream, mode="rb")
        try:
            yield stream
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise CorpusError(f"{source}: the gzip file is damaged or cut off ({error})") from None


def raise_error(error: CorpusError) -> None:
    """Stop at the first bad line: the ``on_error`` of a reader that must lose nothing."""
    raise error


def read_lines(
    path: str | Path,
    encoding: str | None = None,
    on_error: Callable[[CorpusError], None] = raise_error,
    *,
    advice: str = _USE_THE_FLAG,
) -> Iterator[tuple[int, str]]:
    """Stream a file's numbered lines. A line that cannot be decoded goes to ``on_error``.

    ``advice`` ends each message about the encoding.
    """
    source = source_name(path)
    with open_bytes(path) as stream:
        encoding = encoding or _wide_encoding(stream.peek(_SAMPLE_BYTES)[:_SAMPLE_BYTES])
        text = io.TextIOWrapper(stream, encoding or "ascii", "surrogateescape", newline="")
        found, number = None, 0
        try:
            for number, line in enumerate(text, 1):
                if not encoding and not line.isascii() and "\0" not in line:
                    raw = line.encode("ascii", "surrogateescape")
                    if not found and (found := _detect(raw, _NARROW)) == "cp1252":
                        guess = "not UTF-8, so the encoding is ambiguous; reading Windows-1252"
                        warnings.warn(f"{source}:{number}: {guess}. {advice}", EncodingGuess, 2)
                    line = raw.decode(found or "ascii", "surrogateescape")
                if fault := _fault(line, encoding, found):
                    on_error(CorpusError.at(source, number, f"{fault}. {advice}"))
                else:
                    yield number, line.removeprefix("\ufeff")
        except UnicodeError as error:
            raise CorpusError.at(source, number + 1, f"not valid {encoding}. {advice}") from error
        finally:
            text.detach()


def read_text(path: str | Path, encoding: str | None = None, *, advice: str = _USE_THE_FLAG) -> str:
    """Read a whole file as ``read_lines`` does."""
    return "".join(line for _, line in read_lines(path, encoding, advice=advice))


def _detect(sample: bytes, candidates: list[str]) -> str | None:
    """Of the encodings that fit, the one whose reading looks most like English."""
    from charset_normalizer import from_bytes

    matches = from_bytes(sample, cp_isolation=candidates, threshold=_ANY_CONTENT)
    best = min(matches, key=lambda match: len(_UNUSUAL.findall(str(match))), default=None)
    return best.encoding if best else None


def _wide_encoding(head: bytes) -> str | None:
    """UTF-16 or UTF-32, which must be known before the bytes can be cut into lines."""
    if 0 not in head:
        return None
    if len(head) == _SAMPLE_BYTES:  # end on a plain letter, which cuts no character in two
        ends = (end for end in range(4, len(head), 4) if 0 in head[end - 2 : end])
        head = head[: max(ends, default=None)]
    found = _detect(head, [*_WIDE, "latin_1"])
    # Other bytes with a few zeros, such as an image's, would fit an encoding without a mark too.
    is_plausible = found in ("utf_16", "utf_32") or head.count(0) > len(head) / 4
    return found if found in _WIDE and is_plausible else None


def _fault(line: str, given: str | None, found: str | None) -> str | None:
    """Why a decoded line cannot be trusted."""
    if "\0" in line:
        return "has zero bytes, so it is not plain text"
    if line.isascii():
        return None
    mixed = "the file mixes UTF-8 with another encoding"
    if _BAD_BYTE.search(line):
        if given:
            return f"not valid {given}"
        return mixed if found == "utf_8" else "neither UTF-8 nor Windows-1252"
    if found == "cp1252" and not _BAD_BYTE.search(
        line.encode(found).decode("utf-8", "surrogateescape")
    ):
        return mixed
    return None
