"""The ``known`` setting: the user's entries, ready to be matched."""

import os
import pickle
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from functools import partial
from pathlib import Path
from typing import Any

from ..core.known import Entry
from ..english.name_span import NameIndex
from ..mentions.entries import Match, index_of, whole_names
from ..mentions.phrases import longest_first
from ..ranking.known_entities import KnownEntities, Matches
from ..syntax.words import Words
from .known_files import read_rows
from .known_rows import Row, entries_of, rows_of_setting

# A list of entries, each a dict or just a name, or the path of a file.
KnownSetting = Iterable[dict[str, Any] | str] | str | os.PathLike[str]

MAX_LISTED = 10  # entries in a note


class UnmatchedEntryWarning(UserWarning):
    """A known entry occurs nowhere in the text, by its name or by any alias."""


def known_rows(setting: KnownSetting | None) -> list[Row]:
    """Check entries or read their file. The result is plain data, and a valid setting itself."""
    if isinstance(setting, str | os.PathLike):
        return read_rows(Path(setting).expanduser())
    return [] if setting is None else rows_of_setting(setting)


class Known:
    """Entries with their indexes. ``matched`` collects those that a text has matched so far."""

    def __init__(self, rows: list[Row]) -> None:
        self.rows = rows
        entries = entries_of(rows)
        self.entries = [entry for entry in entries if entry.name]
        self.matched: set[Entry] = set()
        self._names = [index_of(self.entries)]
        self._hints = [index_of(entry for entry in entries if not entry.name)]
        self._by_id = {entry.id: entry for entry in self.entries if entry.id}
        uses = Counter(entry.name for entry in self.entries)
        self._by_name = {entry.name: entry for entry in self.entries if uses[entry.name] == 1}
        self._replaced: dict[Entry, Entry] = {}

    def beside(self, other: "Known") -> "Known":
        """Return these entries together with others. An entry of the same name adds to theirs."""
        both = copy(self)
        both.matched, both._replaced = set(), {}
        if other.rows:
            both._names, both._hints = self._names + other._names, self._hints + other._hints
            both._by_id = {**other._by_id, **self._by_id}
            for name in self._by_name.keys() & other._by_name.keys():
                ours, theirs = self._by_name[name], other._by_name[name]
                fields = {key: value for key, value in ours._asdict().items() if value}
                fields["aliases"] = ours.aliases + theirs.aliases
                both._replaced[ours] = both._replaced[theirs] = theirs._replace(**fields)
        return both

    def entities_in(self, words: Words, ruled: Sequence[Match] = ()) -> KnownEntities | None:
        """Return what makes a batch obey the entries and rulers, or None if none of them occurs."""
        found = list(self._found(words))
        hints = [
            Match(start, end, (entries[0],))
            for index in self._hints
            for start, end, entries in index.find(words)
            if len(set(entries)) == 1
        ]
        if not (found or hints or ruled):
            return None
        return KnownEntities(words, partial(self._matches, words, found, hints, ruled))

    def _matches(
        self,
        words: Words,
        found: list[Match],
        hints: list[Match],
        ruled: Sequence[Match],
        tagged: NameIndex,
    ) -> Matches:
        """Where an entry and a ruler overlap, the entry holds."""
        names = [Match(*match) for match in longest_first(whole_names(words, tagged, found))]
        if ruled:
            taken = {word for match in names for word in range(match.start, match.end)}
            free = [self._by_ruler(m) for m in ruled if taken.isdisjoint(range(m.start, m.end))]
            names += [match for match in free if match.entries[0].is_listed]
            hints += [match for match in free if not match.entries[0].is_listed]
        self.matched.update(entry for match in names for entry in match.entries if entry.name)
        return Matches(*([Match(*m) for m in longest_first(each)] for each in (names, hints)))

    def _found(self, words: Words) -> Iterator[Match]:
        for index in self._names:
            for start, end, entries in index.find(words):
                yield Match(start, end, tuple(self._replaced.get(e, e) for e in entries))

    def _by_ruler(self, match: Match) -> Match:
        """A ruler's id may be the id of an entry, whose mention the span then is."""
        entry = self._by_id.get(match.entries[0].id or "")
        return match._replace(entries=(self._replaced.get(entry, entry),)) if entry else match

    def unmatched(self) -> list[Entry]:
        """Return the entries that no text has matched so far."""
        return [e for e in self.entries if self._replaced.get(e, e) not in self.matched]


_last: tuple[Any, Known] | None = None


def known_for_call(setting: KnownSetting) -> Known:
    """Return the entries of one call. A loop that gives the same ones pays for them once."""
    global _last
    if isinstance(setting, str | os.PathLike):
        path = Path(setting).expanduser()
        content: Any = path.read_bytes() if path.is_file() else None
    else:
        is_plain = isinstance(setting, list) and set(map(type, setting)) <= {dict, str}
        content = setting if is_plain else None
    last = _last
    if content is None or last is None or not _are_equal(last[0], content):
        known = Known(known_rows(setting))
        # The caller may change the list later. This copy is ten times as fast as ``deepcopy``.
        last = _last = pickle.loads(pickle.dumps(content)), known
    return last[1]


def _are_equal(first: Any, second: Any) -> bool:
    try:
        return bool(first == second)
    except ValueError:  # aliases in a NumPy array, as a data frame has them
        return False


def note_on(unmatched: Sequence[Entry]) -> str:
    """Return the note on entries that never matched."""
    names = ", ".join(repr(entry.name) for entry in unmatched[:MAX_LISTED])
    more = f" and {len(unmatched) - MAX_LISTED:,} more" * (len(unmatched) > MAX_LISTED)
    count = "1 known entry" if len(unmatched) == 1 else f"{len(unmatched):,} known entries"
    return f"{count} never matched: {names}{more}. Check the spelling and the capitals."


def warn_of_unmatched(known: Known) -> None:
    """Warn the caller of ``read`` of the entries that its text lacks."""
    if unmatched := known.unmatched():
        warnings.warn(note_on(unmatched), UnmatchedEntryWarning, stacklevel=3)
