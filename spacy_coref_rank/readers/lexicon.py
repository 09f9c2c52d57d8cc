"""Lexicon files: the phrases whose pronoun the user knows."""

import csv
import json
from pathlib import Path

from ..core.errors import CorpusError
from .encoding import read_text

VALUES = ("male", "female", "neuter", "plural", "they")
_VALUE_TITLES = ("gender", "value", "pronoun")


def checked_value(phrase: object, value: object) -> str:
    if not isinstance(phrase, str) or not phrase.strip():
        raise ValueError(f"lexicon has the entry {phrase!r}, which is no phrase")
    if not isinstance(value, str) or value.strip().lower() not in VALUES:
        raise ValueError(f"lexicon gives {phrase!r} the value {value!r}; use {', '.join(VALUES)}")
    return value.strip().lower()


def read_entries(path: Path) -> dict[str, str]:
    """A JSON object, or lines of a phrase and a value with a tab, comma or semicolon between."""
    text = read_text(path)
    if text.lstrip().startswith("{"):
        try:
            return {
                phrase: checked_value(phrase, value) for phrase, value in json.loads(text).items()
            }
        except json.JSONDecodeError as error:
            raise CorpusError.at(path, error.lineno, f"not valid JSON: {error.msg}") from None
        except ValueError as error:
            raise CorpusError(f"{path}: {error}") from None
    entries: dict[str, str] = {}
    header_delimiter, column = "", -1
    for number, line in enumerate(text.splitlines(), 1):
        line = line.strip().rstrip(",;\t ")
        if not line or line.startswith(("#", "sep=")):
            continue
        delimiter = header_delimiter or max("\t,;", key=line.rfind)
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
        titles = [i for i, cell in enumerate(cells) if cell.strip().lower() in _VALUE_TITLES]
        if titles and not entries and len(cells) > 1:
            header_delimiter, column = delimiter, titles[0]
            continue
        try:
            if len(cells) <= max(column, 1):
                raise ValueError("expected a phrase, then a tab or comma, then its value")
            # With a header the phrase is in the first other column; without, it may hold commas.
            phrase = cells[column == 0] if header_delimiter else delimiter.join(cells[:-1])
            phrase, value = phrase.strip(), cells[column]
            if entries.setdefault(phrase, checked_value(phrase, value)) != checked_value(
                phrase, value
            ):
                raise ValueError(f"{phrase!r} was given another value above")
        except ValueError as error:
            raise CorpusError.at(path, number, str(error)) from None
    return entries
