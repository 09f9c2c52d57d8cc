"""JSON as people have it: an object to a line, an array, or indented objects."""

import json
import re
from collections.abc import Callable, Iterator
from itertools import chain, dropwhile
from typing import Any

from ..core.errors import CorpusError
from .jsonl import parse_record

Line = tuple[int, str]  # with its number

_SPACE = re.compile(r"\s*")
_LINE_END = re.compile(r"\r\n?|\n")
_OPENS_MANY_LINES = re.compile(r"\s*(\[\s*\{|[\[{]\s*$)")
_DECODER = json.JSONDecoder()


def is_object(line: str) -> bool:
    """Tell whether the line is one whole JSON object."""
    try:
        return isinstance(json.loads(line), dict)
    except (ValueError, RecursionError):
        return False


def read_objects(
    lines: Iterator[Line], source: str, is_lines: bool, on_error: Callable[[CorpusError], None]
) -> Iterator[tuple[int, dict[str, Any]]]:
    """Yield each object with its line. ``is_lines`` says that the name promises JSON Lines.

    JSON Lines are streamed, and a bad line spoils no other. Other JSON is read whole.
    """
    lines = dropwhile(lambda line: not line[1].strip(), lines)
    first = next(lines, None)
    if first is None:
        return
    lines = chain([first], lines)
    pieces: Iterator[Line] = lines
    if _OPENS_MANY_LINES.match(first[1]) or not (is_lines or is_object(first[1])):
        whole = list(lines)
        is_array = first[1].lstrip().startswith("[")
        only_first_is_bad = not is_array and len(whole) > 1 and is_object(whole[1][1])
        text = "".join(line for _, line in whole)
        pieces = iter(whole) if only_first_is_bad else _values(text, first[0], source)
    for number, piece in pieces:
        if piece.strip():
            try:
                yield number, parse_record(piece, source, number)
            except CorpusError as error:
                on_error(error)


def _values(text: str, first_line: int, source: str) -> Iterator[Line]:
    """The text of each top-level value, or of each of its items if it is an array."""
    number, counted = first_line, 0
    try:
        for start, end in _spans(text):
            number += len(_LINE_END.findall(text, counted, start))
            counted = start
            yield number, text[start:end]
    except json.JSONDecodeError as error:
        number += len(_LINE_END.findall(text, counted, error.pos))
        cause = f"not valid JSON: {error.msg} at column {error.colno}; the rest is not read"
        raise CorpusError.at(source, number, cause) from None
    except (ValueError, RecursionError) as error:
        raise CorpusError.at(source, number, f"not valid JSON: {error}") from None


def _spans(text: str) -> Iterator[tuple[int, int]]:
    def after_space(at: int) -> int:
        return _SPACE.match(text, at).end()  # type: ignore[union-attr]

    at, in_array = after_space(0), False
    while at < len(text) or in_array:
        if text.startswith("]" if in_array else "[", at):
            at, in_array = after_space(at + 1), not in_array
            continue
        _, end = _DECODER.raw_decode(text, at)
        yield at, end
        at = after_space(end)
        if in_array and text.startswith(",", at):
            at = after_space(at + 1)
        elif in_array and not text.startswith("]", at):
            raise json.JSONDecodeError("Expecting ',' or ']'", text, at)
