"""Text files as people save them, gzipped or not.

Line ends are kept, and a byte order mark is not part of the text. Files are streamed, so the
encoding is judged at the first bytes that are more than ASCII.
"""

import codecs
import gzip
import io
import re
import sys
import warnings
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

from ..core.errors import CorpusError
from ..core.files import STDIN
from .size import MAX_CHARACTERS, too_long

Line = tuple[int, str]  # with its number
OnError = Callable[[CorpusError], None]

MAX_SKIPPED = 10 * MAX_CHARACTERS  # of a line that is too long, on the way to the next one
_BLOCK = 1 << 16  # bytes
_GZIP_MAGIC = b"\x1f\x8b"
_TO_FIRST_ACCENTED_LINE = re.compile(rb"[^\x80-\xff]*[^\n]*\n?")
_NO_TEXT = re.compile("[\0\udc80-\udcff]")  # a bad byte, as the surrogateescape handler marks it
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


def count_lines(text: str, start: int = 0, end: int | None = None) -> int:
    """Return the number of line ends in a range."""
    newlines, returns, both = (text.count(mark, start, end) for mark in ("\n", "\r", "\r\n"))
    return newlines + returns - both


class TextFile:
    """A file that is read once. ``advice`` ends each message about its encoding."""

    def __init__(
        self, path: str | Path, encoding: str | None = None, advice: str = _USE_THE_FLAG
    ) -> None:
        self.path, self.source = path, source_name(path)
        self._encoding, self._advice, self._is_guess = encoding, advice, False

    def blocks(self) -> Iterator[str]:
        """Stream the text as it arrives. Whatever is made of it must pass ``check``."""
        head, number = b"", 1
        decoder = self._decoder() if self._encoding else None
        line_ends = io.IncrementalNewlineDecoder(None, translate=False)  # keeps "\r\n" together
        with open_bytes(self.path) as stream:
            while True:
                data = stream.read1(_BLOCK)
                if not decoder and (not data.isascii() or 0 in data):
                    data += b"" if data[-1:].isascii() or 0 in data else stream.readline(_BLOCK)
                    self._detect(head, data, number)
                    decoder = self._decoder()
                try:
                    text = decoder.decode(data, final=not data) if decoder else data.decode()
                except UnicodeError as error:
                    cause = f"not valid {self._encoding}. {self._advice}"
                    raise CorpusError.at(self.source, number, cause) from error
                text = line_ends.decode(text if head else text.removeprefix("\ufeff"), not data)
                head, number = head or data, number + count_lines(text)
                if text:
                    yield text
                if not data:
                    return

    def _decoder(self) -> codecs.IncrementalDecoder:
        return codecs.getincrementaldecoder(self._encoding or "utf-8")("surrogateescape")

    def _detect(self, head: bytes, data: bytes, number: int) -> None:
        """Detect the encoding.

        A later line with bad bytes must not change how the sound ones are read.
        """
        import chardet

        sample = data if 0 in data else _TO_FIRST_ACCENTED_LINE.match(data)[0]  # type: ignore[index]
        found = chardet.detect(head + sample, prefer_superset=True, compat_names=False)
        self._encoding, kind = found["encoding"] or "utf-8", found["mime_type"]
        if not found["encoding"] and kind != "application/octet-stream":
            raise CorpusError(f"{self.source}: this is {kind}, not text. Save it as text.")
        # Unless a page declares it, English has too few accents to tell which code page it is in.
        if kind == "text/plain" and not self._encoding.startswith("utf"):
            self._encoding, self._is_guess = "cp1252", True
            number += count_lines(sample.decode("latin-1").rstrip())
            guess = "not UTF-8, so the encoding is ambiguous; reading Windows-1252"
            warnings.warn(f"{self.source}:{number}: {guess}. {self._advice}", EncodingGuess, 2)

    def check(self, text: str, number: int = 1) -> str:
        """Return a text that starts on line ``number``, unless it was not decoded soundly."""
        if text.isascii() and "\0" not in text:
            return text
        if bad := _NO_TEXT.search(text):
            cause = "has zero bytes, so it is not plain text" if bad[0] == "\0" else ""
            cause = cause or f"not valid {self._encoding}"
            number += count_lines(text, 0, bad.start())
            raise CorpusError.at(self.source, number, f"{cause}. {self._advice}")
        for at, line in enumerate(io.StringIO(text, newline="") if self._is_guess else (), number):
            as_utf_8 = line.encode("cp1252").decode("utf-8", "surrogateescape")
            if as_utf_8 != line and not _NO_TEXT.search(as_utf_8):
                cause = f"the file mixes UTF-8 with another encoding. {self._advice}"
                raise CorpusError.at(self.source, at, cause)
        return text

    def lines(self, blocks: Iterable[str], on_error: OnError) -> Iterator[Line]:
        """Cut the file's blocks into lines. One that cannot be read goes to ``on_error``."""
        for number, line in enumerate(self._cut(blocks), 1):
            try:
                if line is None:
                    raise CorpusError.at(self.source, number, too_long("the line"))
                self.check(line, number)
            except CorpusError as error:
                on_error(error)
            else:
                yield number, line.removeprefix("\ufeff")  # files may have been joined

    def _cut(self, blocks: Iterable[str]) -> Iterator[str | None]:
        """Yield the lines of a stream.

        None stands for a line that is too long, as soon as that is known.
        """
        parts: list[str] = []
        size = 0
        for block in blocks:
            for part in io.StringIO(block, newline=""):
                size += len(part)
                if size <= MAX_CHARACTERS:
                    parts.append(part)
                elif parts:
                    parts = []
                    yield None
                elif size > MAX_SKIPPED:
                    raise CorpusError(f"{self.source}: the line goes on, so the rest is not read")
                if part[-1] in "\r\n":
                    if parts:
                        yield "".join(parts)
                    parts, size = [], 0
        if parts:
            yield "".join(parts)


def read_lines(
    path: str | Path,
    encoding: str | None = None,
    on_error: OnError = raise_error,
    *,
    advice: str = _USE_THE_FLAG,
) -> Iterator[Line]:
    """Stream a file's numbered lines. One that cannot be read goes to ``on_error``."""
    file = TextFile(path, encoding, advice)
    return file.lines(file.blocks(), on_error)


def read_text(path: str | Path, encoding: str | None = None, *, advice: str = _USE_THE_FLAG) -> str:
    """Read a whole file, or refuse it as soon as it is longer than a document may be."""
    file, blocks, size = TextFile(path, encoding, advice), [], 0
    for block in file.blocks():
        blocks.append(block)
        if (size := size + len(block)) > MAX_CHARACTERS:
            raise CorpusError(f"{file.source}: {too_long('the text')}")
    return file.check("".join(blocks))
