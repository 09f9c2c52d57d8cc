"""Known entries as users write them: checked, put into one spelling, and merged.

A *row* is an entry as plain data with the usual keys and values. Rows are what a pipeline saves.
A row from ``coref-rank entities`` also has ``found_as``, the name that the command wrote, which
tells whether the user has renamed it.
"""

import ast
import difflib
import json
import re
import warnings
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any

from ..core.errors import CorpusError
from ..core.known import NO_ENTITY, Entry
from ..english.entity_types import PUBLIC_TYPES
from ..english.known_words import PRONOUN_OF_WORD, TYPE_OF_WORD
from ..english.pronouns import is_pronoun_word

Row = dict[str, Any]

MAX_NAME = 300  # characters
_FIELDS = ("name", "aliases", "type", "pronoun", "id", "found_as", "named")
_FIELD_OF_KEY = {
    **{field: field for field in _FIELDS},
    **dict.fromkeys(("alias", "aka", "nickname", "nicknames", "other_names"), "aliases"),
    **dict.fromkeys(("pronouns", "gender", "sex"), "pronoun"),
    "known_id": "id",
    "is_named": "named",
}
_BLANKS = ("", "nan", "n/a", "na", "null", "unknown", "-", "?")  # as a type or a pronoun
_TRUTH = {
    **dict.fromkeys(("yes", "y", "true", "1", "1.0", ""), True),
    **dict.fromkeys(("no", "n", "false", "0", "0.0"), False),
}
_LIST_SEPARATOR = re.compile(r"[;|\n]")
_TIMES_AND_PLACES = ("organization", "place", "event", "time")


def checked_rows(entries: Iterable[tuple[str, Any]]) -> list[Row]:
    """Return the row of each entry. Each comes with its place, which an error names."""
    rows = []
    for place, entry in entries:
        try:
            row = _row({"name": entry} if isinstance(entry, str) else entry)
        except ValueError as error:
            raise CorpusError(f"{place}: {error}") from None
        if _drop_pronouns(row, place):
            rows.append(row)
    return rows


def rows_of_setting(setting: Any) -> list[Row]:
    """Return the rows of a list of entries, as the user gives it or as a config holds it."""
    if isinstance(setting, Mapping) or not isinstance(setting, Iterable):
        raise CorpusError(
            f"known is a {type(setting).__name__}. Give a file's path, or a list of entries such "
            "as [{'name': 'Wilhelmina Thorne', 'aliases': ['Billie']}]."
        )
    return checked_rows((f"known[{i}]", _decoded(entry)) for i, entry in enumerate(setting))


def for_config(row: Row) -> Row | str:
    """A config takes a dollar sign for a variable, so such a row goes into it as escaped JSON."""
    return json.dumps(row).replace("$", "\\u0024") if "$" in repr(row) else row


def _decoded(entry: Any) -> Any:
    if isinstance(entry, str) and entry.startswith('{"'):
        with suppress(ValueError):
            return json.loads(entry)
    return entry


@lru_cache(maxsize=256)
def field_of(key: Any) -> str | None:
    """Return the field that a key or a column's title stands for, or None for one of the user's."""
    plain = "_".join(re.findall(r"[^\W\d_]+", str(key).lower()))  # "Alias 2" is an alias too
    if plain not in _FIELD_OF_KEY:
        for field in difflib.get_close_matches(plain, ("aliases", "pronoun"), 1, 0.8):
            raise ValueError(f"{key!r} is no field of an entry; did you mean {field!r}?")
    return _FIELD_OF_KEY.get(plain)


def _row(entry: Any) -> Row:
    if type(entry) is not dict and not isinstance(entry, Mapping):  # the second test is slow
        raise ValueError(f"an entry is a dict with a 'name', and this is {entry!r:.80}")
    row: Row = {}
    for key, value in entry.items():
        field = field_of(key)
        if field is None or value is None or isinstance(value, float) and value != value:
            continue  # a data frame has NaN for an empty cell
        if field == "aliases":
            value = [*row.pop(field, ()), *_aliases(value)]
        else:
            value = _READERS[field](value)
        is_given = value or field == "found_as" or value is False
        if is_given and row.setdefault(field, value) != value:
            raise ValueError(f"it has two values for {field!r}: {row[field]!r} and {value!r}")
    if "name" not in row:
        keys = ", ".join(repr(key) for key, value in list(entry.items())[:8] if value)
        raise ValueError(
            f"the entry has no 'name', only {keys or 'empty fields'}. "
            f"To strike a phrase out, keep its name and give it the type {NO_ENTITY!r}."
        )
    if row.get("named"):
        del row["named"]
    return row


def _phrase(value: Any) -> str:
    if not isinstance(value, str):
        raise ValueError(f"a name or an alias is a string, and {value!r:.80} is not")
    if len(value) > MAX_NAME:
        raise ValueError(f"{value[:40]!r}... is over {MAX_NAME} characters, too long for a name")
    return " ".join(value.split())


def _aliases(value: Any) -> list[str]:
    if isinstance(value, str) and value.lstrip().startswith("["):  # as pandas writes a list
        with suppress(ValueError, SyntaxError, RecursionError):
            value = ast.literal_eval(value.strip())
    if isinstance(value, str):
        value = _LIST_SEPARATOR.split(value)
    if type(value) is not list and (isinstance(value, Mapping) or not isinstance(value, Iterable)):
        raise ValueError(f"'aliases' is a list of strings, and {value!r:.80} is not")
    return list(filter(None, map(_phrase, sorted(value) if isinstance(value, set) else value)))


def _type(value: Any) -> str | None:
    word = str(value).strip().lower()
    if word in _BLANKS or word == NO_ENTITY:
        return NO_ENTITY if word == NO_ENTITY else None
    if word not in TYPE_OF_WORD:
        raise ValueError(
            f"{value!r:.80} is no type. Use one of {', '.join(sorted(PUBLIC_TYPES))}, "
            f"or {NO_ENTITY} for a phrase that is no entity."
        )
    return TYPE_OF_WORD[word]


def _pronoun(value: Any) -> str | None:
    word = "".join(str(value).lower().split())
    if word not in PRONOUN_OF_WORD and word not in (*_BLANKS, "none"):
        raise ValueError(
            f"{value!r:.80} is no pronoun. Use he, she, it or they, or leave it empty."
        )
    return PRONOUN_OF_WORD.get(word)


def _truth(value: Any) -> bool:
    word = str(value).strip().lower()
    if word not in _TRUTH:
        raise ValueError(f"'named' is yes or no, and not {value!r:.80}")
    return _TRUTH[word]


_READERS: dict[str, Any] = {
    "name": _phrase,
    "found_as": _phrase,
    "type": _type,
    "pronoun": _pronoun,
    "id": lambda value: str(value).strip(),
    "named": _truth,
}


def _is_pronoun(phrase: str) -> bool:
    """Return whether a phrase is a pronoun, which "US" and "IT" are not."""
    return " " not in phrase and is_pronoun_word(phrase) and (phrase == "I" or not phrase.isupper())


def _drop_pronouns(row: Row, place: str) -> bool:
    """Leave out the phrases that are pronouns, and return whether the row still has a name."""
    pronouns = list(filter(_is_pronoun, (row["name"], *row.get("aliases", ()))))
    if pronouns and row.get("found_as") != pronouns[0]:
        warnings.warn(
            f"{place}: {pronouns[0]!r} is left out, since a pronoun has no fixed meaning.",
            stacklevel=2,
        )
    if pronouns and "aliases" in row:
        row["aliases"] = [alias for alias in row["aliases"] if alias not in pronouns]
    return row["name"] not in pronouns


def entries_of(rows: Iterable[Row]) -> list[Entry]:
    """Return the entries that the rows stand for.

    A row that was renamed to the name of another is merged with it. Rows that were found under
    the same name stay apart.
    """
    by_name: dict[tuple[str, bool], list[Row]] = {}
    for row in rows:
        by_name.setdefault((row["name"].casefold(), row.get("type") == NO_ENTITY), []).append(row)
    entries = []
    for group in by_name.values():
        merged = _merged(group) if len(group) > 1 else group
        entries += [_entry(row, has_namesake=len(merged) > 1) for row in merged]
    return list(dict.fromkeys(entries))


def _is_as_found(row: Row) -> bool:
    return row.get("found_as") == row["name"]


def _merged(namesakes: list[Row]) -> list[Row]:
    """The row that has kept its name comes first, so that its type and pronoun hold."""
    merged = [row for row in namesakes if _is_as_found(row) or "found_as" not in row]
    for row in namesakes:
        if "found_as" in row and not _is_as_found(row):
            at = next((i for i, other in enumerate(merged[:1]) if _can_merge(other, row)), None)
            if at is None:
                merged.append(row)
            else:
                aliases = [*_other_names(merged[at]), *_other_names(row)]
                merged[at] = {**row, **merged[at], "aliases": aliases, "found_as": ""}
    return merged


def _can_merge(first: Row, row: Row) -> bool:
    """In a table of the user's own, rows of one name may also be a person and a place."""
    fields = ("id",) if row["found_as"] else ("id", "type", "pronoun")
    return all(first[field] == row[field] for field in fields if field in first and field in row)


def _other_names(row: Row) -> list[str]:
    found_as, aliases = row.get("found_as"), row.get("aliases", [])
    return [found_as, *aliases] if found_as and not _is_pronoun(found_as) else aliases


def _entry(row: Row, has_namesake: bool) -> Entry:
    name, entity_type, pronoun = row["name"], row.get("type"), row.get("pronoun")
    aliases = tuple([alias for alias in dict.fromkeys(_other_names(row)) if alias != name])
    if row.get("found_as") and _is_left_from_old_type(pronoun, entity_type):
        pronoun = None
    entry = Entry(name, aliases, entity_type, pronoun, row.get("id"))
    if aliases or entity_type == NO_ENTITY or not _is_as_found(row) or entry.id:
        return entry
    # An unchanged row does not say that every "her father", or every "Smith", is one entity.
    if row.get("named") is False:
        return entry._replace(name=None, aliases=(name,), links=False)
    return entry._replace(links=not has_namesake)


def _is_left_from_old_type(pronoun: str | None, entity_type: str | None) -> bool:
    """Whoever corrects the type in a table's row often leaves the pronoun as it was."""
    if entity_type == "person":
        return pronoun == "it"
    return pronoun in ("he", "she") and entity_type in _TIMES_AND_PLACES
