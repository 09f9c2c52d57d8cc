"""JSON records in the usual layouts: one object a line, an array, or indented objects."""

import json
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from ..core.errors import CorpusError
from ..readers.encoding import Line, OnError, TextFile, count_lines
from ..readers.size import MAX_CHARACTERS, too_long
from .jsonl import parse_record

_SPACE = re.compile(r"\s*")
_OPENS_RECORDS = re.compile(r"\s*\[\s*\{")
_OPENS_MANY_LINES = re.compile(r"\s*(\[\s*\{|[\[{]\s*$)")
_LONGEST_TOKEN = len("-Infinity")  # a cut inside one is reported where it starts
_DECODER = json.JSONDecoder()


def is_object(line: str) -> bool:
    """Tell whether the line is one whole JSON object."""
    try:
        return isinstance(json.loads(line), dict)
    except (ValueError, RecursionError):
        return False


def read_objects(
    file: TextFile, is_lines: bool, on_error: OnError
) -> Iterator[tuple[int, dict[str, Any]]]:
    """Stream each object with its line. ``is_lines`` says that the name promises JSON Lines.

    In JSON Lines a bad line spoils no other. Other JSON ends at a fault of syntax.
    """
    for number, piece in _pieces(file, is_lines, on_error):
        if piece.strip():
            try:
                yield number, parse_record(file.check(piece, number), file.source, number)
            except CorpusError as error:
                on_error(error)


def _pieces(file: TextFile, is_lines: bool, on_error: OnError) -> Iterator[Line]:
    blocks = file.blocks()
    head = next(blocks, "")
    blocks = chain([head], blocks)
    if _OPENS_RECORDS.match(head):  # all of it may be on one line
        return iter(_Values(blocks, 1, file.source))
    lines = file.lines(blocks, on_error)
    top = list(islice((line for line in lines if line[1].strip()), 1))
    first = top[0][1] if top else "{}"
    if _OPENS_MANY_LINES.match(first) or not (is_lines or is_object(first)):
        top += islice(lines, 1)
        only_first_is_bad = not first.lstrip().startswith("[") and is_object(top[-1][1])
        if not only_first_is_bad:
            return iter(_Values((line for _, line in chain(top, lines)), top[0][0], file.source))
    return chain(top, lines)


class _Values:
    """An iterator over the text of each top-level value, or of each item of a top-level array."""

    def __init__(self, parts: Iterator[str], number: int, source: str) -> None:
        self._parts, self._source = parts, source
        self._text, self._at = "", 0
        self._number, self._column = number, 1  # of the place that has been reached

    def __iter__(self) -> Iterator[Line]:
        in_array = False
        while (character := self._next_character()) or in_array:
            if character == ("]" if in_array else "["):
                self._advance(self._at + 1)
                in_array = not in_array
                continue
            end = self._value_end()
            yield self._number, self._text[self._at : end]
            self._advance(end)
            if in_array and self._next_character() == ",":
                self._advance(self._at + 1)
            elif in_array and self._next_character() != "]":
                raise self._fault("Expecting ',' or ']'", self._at)

    def _advance(self, to: int) -> None:
        line_end = max(self._text.rfind(mark, self._at, to) for mark in "\r\n")
        self._column = self._column + to - self._at if line_end < 0 else to - line_end
        self._number += count_lines(self._text, self._at, to)
        self._at = to

    def _read_more(self) -> bool:
        """Double the buffer, so that a long value is decoded only a few times."""
        parts, size = [self._text[self._at :]], 0
        for part in self._parts:
            parts.append(part)
            if (size := size + len(part)) > min(len(parts[0]), MAX_CHARACTERS - len(parts[0])):
                break
        self._text, self._at = "".join(parts), 0
        return len(parts) > 1

    def _next_character(self) -> str:
        while True:
            self._advance(_SPACE.match(self._text, self._at).end())  # type: ignore[union-attr]
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]

    def _value_end(self) -> int:
        while True:
            try:
                return _DECODER.raw_decode(self._text, self._at)[1]
            except json.JSONDecodeError as error:
                offset, is_near_end = error.pos - self._at, self._is_near_end(error.pos)
                may_be_cut = is_near_end or error.msg.startswith("Unterminated string")
                if may_be_cut and len(self._text) - self._at > MAX_CHARACTERS:
                    cause = f"{too_long('the record')}. The rest is not read."
                    raise CorpusError.at(self._source, self._number, cause) from None
                if not may_be_cut or not self._read_more():
                    raise self._fault(error.msg, self._at + offset) from None
            except (ValueError, RecursionError) as error:
                cause = f"not valid JSON: {error}"
                raise CorpusError.at(self._source, self._number, cause) from None

    def _is_near_end(self, position: int) -> bool:
        return len(self._text) - position <= _LONGEST_TOKEN

    def _fault(self, message: str, position: int) -> CorpusError:
        self._advance(position)
        cause = f"not valid JSON: {message} at column {self._column}; the rest is not read"
        return CorpusError.at(self._source, self._number, cause)
