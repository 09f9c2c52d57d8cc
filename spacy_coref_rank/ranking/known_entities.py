"""The user's known entries and rulers in the ranking of one batch.

They act at four points: on the names, on the spans, on the mention table, and on the clusters.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ..annotations.known import END, KNOWN
from ..annotations.naming import NAMING, Naming
from ..annotations.prediction import Prediction
from ..core.arrays import Array, string_id
from ..core.known import NO_ENTITY, Entry
from ..english.name_span import NameIndex
from ..english.titles import TITLE_OF
from ..mentions import schema as s
from ..mentions.entries import Match, is_full_name, may_be_name_of
from ..mentions.finder import Spans
from ..mentions.known import (
    describe_as,
    goes_on_with_conjunct,
    match_around,
    with_phrases,
)
from ..mentions.known_names import with_known_names
from ..names.finding import FoundNames
from ..syntax.words import Words
from .shared_aliases import SharedAliases


class Matches(NamedTuple):
    """What the user's entries and rulers match in a batch. Each list is in order."""

    names: Sequence[Match] = ()  # these decide what the mentions are, and do not overlap
    hints: Sequence[Match] = ()  # these only label a mention that the model finds


class KnownEntities:
    """Makes the mentions and clusters of a batch obey its matches."""

    def __init__(self, words: Words, find: Callable[[NameIndex], Matches]) -> None:
        """``find`` gives the matches, once the model has found its own names."""
        self._words, self._find = words, find
        self._tagged = NameIndex(words, [])
        self._names: list[Match] = []
        self._struck: list[Match] = []
        self._hints: Sequence[Match] = ()
        self._match: dict[int, Match] = {}  # by the row of a mention
        self._entry: dict[int, Entry] = {}
        self._repeats: set[int] = set()  # rows inside a mention of the same entry

    def with_names(self, found: FoundNames) -> FoundNames:
        """Match the entries, and return the model's names with the user's in their places."""
        self._tagged = found.names
        matches, self._hints = self._find(found.names)
        for match in matches:
            (self._struck if match.entries[0].type == NO_ENTITY else self._names).append(match)
        return found._replace(names=with_known_names(found.names, matches)) if matches else found

    def with_matches(self, spans: Spans) -> Spans:
        """Return the spans with a mention for each name, and none for what is struck out."""
        if self._struck:
            start, end = np.array([match[:2] for match in self._struck], np.int64).T
            match, inside = match_around(spans.head, start, end)
            spans = spans.take(~inside | goes_on_with_conjunct(self._words, spans, end[match]))
        listed = [match for match in self._names if any(e.is_listed for e in match.entries)]
        return with_phrases(self._words, spans, listed, modifiers=True)

    def describe(self, mentions: Array) -> None:
        """Find each match's mentions, and describe those whose entry is clear.

        Call this before the names are settled, so that they are settled with this knowledge.
        """
        self._match = _rows_of(self._names, mentions, self._words)
        for row, match in self._match.items():
            if len(match.entries) == 1:
                self._entry[row] = entry = match.entries[0]
                describe_as(mentions[row], entry.type, entry.pronoun)

    def link(self, mentions: Array) -> None:
        """Give each entry's mentions one identity. Call this after the names are settled."""
        aliases = SharedAliases(mentions, self._tagged, self._entry)
        for row, match in self._match.items():
            if row not in self._entry:
                self._entry[row] = aliases.choose(row, match.entries, match)
        linked = {row: entry for row, entry in self._entry.items() if entry.links}
        linked.update(self._other_names(mentions, linked, aliases))
        for row, entry in {**self._entry, **linked}.items():
            mention = mentions[row]
            if row in self._entry or mention["kind"] == s.NAME:
                describe_as(mention, entry.type, entry.pronoun)
            if entry.links:
                mention["identity"] = string_id(f"{mention['document_start']} {entry.key}")
            if entry.links and row in self._entry:
                is_repeat = linked.get(int(mention["outer"])) == entry
                mention["identity_is_sure"] = not is_repeat
                self._repeats.update([row] * is_repeat)
        for row, match in _rows_of(self._hints, mentions, self._words).items():
            if row not in self._entry:
                self._match[row], self._entry[row] = match, match.entries[0]

    def _other_names(
        self, mentions: Array, linked: dict[int, Entry], aliases: SharedAliases
    ) -> dict[int, Entry]:
        """Return the entry of each mention that the model gave the identity of a matched one.

        A name that the model left open, and that cannot be its namesake's, is kept from it.
        """
        words, identity = self._words, mentions["identity"].tolist()
        documents = mentions["document_start"].tolist()
        # The entries by identity and by last word, each with whether its full name occurs there.
        entries_of: dict[object, dict[Entry, bool]] = defaultdict(dict)
        for row, entry in linked.items():
            start, end, _ = self._match[row]
            is_full = is_full_name([words.spelling(word).lower for word in range(start, end)])
            for key in (identity[row], (documents[row], words.lower.item(end - 1))):
                entries_of[key][entry] = entries_of[key].get(entry) or is_full
        found = {}
        for row, end in enumerate(mentions["name_end"].tolist()):
            key = identity[row] or end and (documents[row], words.lower.item(end - 1))
            if not key or key not in entries_of or row in self._entry:
                continue
            start = mentions["name_start"].item(row)
            if start > mentions["start"][row] and words.spelling(start - 1).lower in TITLE_OF:
                start -= 1
            fitting = [
                entry
                for entry, is_checked in entries_of[key].items()
                if not end or may_be_name_of(entry, words, start, end, is_checked)
            ]
            if identity[row] and fitting:
                found[row] = aliases.choose(row, fitting)
            elif not identity[row] and not fitting:
                mentions["identity"][row] = string_id(f"{documents[row]} {mentions['name'][row]}")
        return found

    def obey(self, mentions: Array, prediction: Prediction) -> None:
        """Make each entry one cluster of its own, in place, and store which rows matched.

        The decoder mostly has, but a speaker's label or a later pass can overrule it.
        """
        identity = mentions["identity"]
        linked = {row: identity.item(row) for row, entry in self._entry.items() if entry.links}
        is_alone = np.bincount(prediction.cluster)[prediction.cluster] == 1
        idle = {row for row in self._repeats if is_alone[row]}
        _regroup(prediction, {row: own for row, own in linked.items() if row not in idle})
        naming = prediction.columns.get(NAMING)
        if naming is not None:
            naming[list(linked)] &= ~np.uint8(Naming.REPEAT)
            naming[list(self._repeats)] |= np.uint8(Naming.REPEAT)
        if self._entry and KNOWN not in prediction.columns:
            self._store(mentions, prediction)

    def _store(self, mentions: Array, prediction: Prediction) -> None:
        words = self._words
        column = prediction.columns[KNOWN] = np.zeros((len(mentions), END + 1), "<i8")
        keys = {entry: entry.key for entry in dict.fromkeys(self._entry.values())}
        for row, entry in self._entry.items():
            (start, end, _), (first, last) = self._match[row], prediction.chars[row].tolist()
            start_char, end_char = words.start_char[start], words.end_char[end - 1]
            column[row] = keys[entry], max(start_char, first) - first, min(end_char, last) - first
        prediction.known = {key: entry for entry, key in keys.items()}


def _rows_of(matches: Sequence[Match], mentions: Array, words: Words) -> dict[int, Match]:
    """Return the match of each mention that it heads, or to whose head it is in apposition."""
    if not matches:
        return {}
    start, end = np.array([match[:2] for match in matches], np.int64).T
    spans = Spans(*(mentions[field] for field in Spans._fields))
    by_head, has_head = match_around(spans.head, start, end)
    has_head &= ~goes_on_with_conjunct(words, spans, end[by_head])
    by_name, has_name = match_around(mentions["name_end"] - 1, start, end)
    has_name &= s.IS_DESCRIPTION[mentions["kind"]] & (start[by_name] <= mentions["name_start"])
    has_name &= mentions["number"] != s.PLURAL  # "her brothers, Tom and Ben"
    match = np.where(has_head, by_head, by_name)
    rows = np.flatnonzero((has_head | has_name) & (mentions["is_event"] == 0))
    return {row: matches[match[row]] for row in rows.tolist()}


def _regroup(prediction: Prediction, identity: dict[int, int]) -> None:
    """Put the rows of one identity into one cluster, which has no row of another.

    Where a cluster is split, each of its other mentions goes with its antecedent.
    """
    cluster, antecedent = prediction.cluster.tolist(), prediction.antecedents[:, 0].tolist()
    latest: dict[int, int] = {}  # by cluster, the identity that its mentions have come to
    for row in sorted(identity, reverse=True):
        latest[cluster[row]] = identity[row]
    meant: dict[int, int] = {}
    first: dict[int, int] = {}
    for row, own in enumerate(cluster):
        if own in latest:
            before = antecedent[row]
            inherited = meant.get(before) if before >= 0 and cluster[before] == own else None
            meant[row] = latest[own] = identity.get(row) or inherited or latest[own]
            prediction.cluster[row] = first.setdefault(meant[row], row)
