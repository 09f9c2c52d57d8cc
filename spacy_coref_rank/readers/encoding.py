"""Text files as people save them. Line ends are kept; a byte order mark is not part of the text."""

import codecs
import io
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from ..core.errors import CorpusError
from ..core.files import STDIN

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


class EncodingGuess(UserWarning):
    """The bytes fit more than one encoding."""


def source_name(path: str | Path) -> str:
    return "<stdin>" if str(path) == STDIN else str(path)


def _wide_encoding(head: bytes) -> str | None:
    """UTF-16 or UTF-32, from a byte order mark or from where the zero bytes fall."""
    for mark, name in _MARKS:
        if head.startswith(mark):
            return name
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 4 and min(even, odd) <= len(head) / 20:
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _raise(error: CorpusError) -> None:
    raise error


def read_lines(
    path: str | Path,
    encoding: str | None = None,
    on_error: Callable[[CorpusError], None] = _raise,
) -> Iterator[tuple[int, str]]:
    """Numbered lines, streamed. A line that cannot be decoded goes to ``on_error``."""
    source = source_name(path)
    try:
        opened: Any = nullcontext(sys.stdin.buffer) if str(path) == STDIN else open(path, "rb")  # noqa: SIM115
    except OSError as error:
        raise CorpusError(f"{source}: {error.strerror}") from error
    with opened as stream:
        stream = stream if hasattr(stream, "peek") else io.BufferedReader(stream)
        encoding = encoding or _wide_encoding(stream.peek(512)[:512])
        text = io.TextIOWrapper(stream, encoding or "utf-8", "surrogateescape", newline="")
        decoder, number = _LineDecoder(source, encoding), 0
        try:
            for number, line in enumerate(text, 1):
                try:
                    line = decoder(line.removeprefix("\ufeff"), number)
                except CorpusError as error:
                    on_error(error)
                else:
                    yield number, line
        except UnicodeError as error:
            raise _undecodable(source, number + 1, f"not valid {encoding}") from error
        finally:
            text.detach()


def read_text(path: str | Path, encoding: str | None = None) -> str:
    return "".join(line for _, line in read_lines(path, encoding))


def _undecodable(source: str, line: int, cause: str) -> CorpusError:
    return CorpusError.at(source, line, f"{cause}. Name the file's encoding with --encoding.")


class _LineDecoder:
    """Takes lines with bad bytes escaped, and falls back to Windows-1252 if nothing is lost."""

    def __init__(self, source: str, encoding: str | None) -> None:
        self.source, self.given = source, encoding
        self.seen: str | None = None  # the encoding of the first line beyond ASCII

    def __call__(self, line: str, number: int) -> str:
        if "\0" in line:
            raise _undecodable(self.source, number, "has zero bytes, so it is not plain text")
        if line.isascii():
            return line
        valid = not any("\udc80" <= char <= "\udcff" for char in line)
        if valid and self.seen != "cp1252":
            self.seen = "utf-8"
            return line
        if self.given:
            raise _undecodable(self.source, number, f"not valid {self.given}")
        if self.seen == "utf-8" or valid:
            raise _undecodable(self.source, number, "the file mixes UTF-8 with another encoding")
        try:
            line = line.encode("utf-8", "surrogateescape").decode("cp1252")
        except UnicodeDecodeError:
            raise _undecodable(self.source, number, "neither UTF-8 nor Windows-1252") from None
        if self.seen is None:
            warnings.warn(
                f"{self.source}:{number}: not UTF-8, so the encoding is ambiguous; reading it as "
                "Windows-1252. Name another with --encoding.",
                EncodingGuess,
                stacklevel=2,
            )
        self.seen = "cp1252"
        return line
