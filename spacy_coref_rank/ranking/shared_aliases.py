"""Which entry an alias means where it occurs, when the user has given it to several."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from ..core.arrays import Array
from ..core.known import Entry
from ..english.entity_types import PUBLIC_TYPES
from ..english.known_words import PREPOSITIONS_OF_PLACE
from ..english.name_span import NameIndex
from ..mentions import schema as s
from ..mentions.entries import Match
from ..mentions.phrases import squeezed
from ..syntax.labels import DEP

# An entry's score is the logarithm of the sum of 1 / distance over its nearest clear mentions,
# plus those of the log-odds below that apply.
_NEAREST = 3  # mentions on either side
_CLOSE = 10  # words that are added to each distance
_LATER = 3  # a later mention counts as if it were so many times as far away
_AS_OWN_NAME = 2000  # words: an entry whose own name it is counts as mentioned at this distance
_NEVER_MENTIONED = 1e-9
_SAME_TYPE, _SAME_IDENTITY, _OTHER_PRONOUN, _SAME_CLAUSE = 3.0, 0.5, -2.5, -4.0
_PRONOUN_WINDOW = 4  # mentions
_PRONOUN_OF_KIND = {s.HE: "he", s.SHE: "she"}


class SharedAliases:
    """Chooses among entries by the mentions around that can mean only one of them."""

    def __init__(self, mentions: Array, names: NameIndex, clear: Mapping[int, Entry]) -> None:
        self._mentions, self._names, self._words = mentions, names, names.words
        self._rows: dict[tuple[int, Entry], list[int]] = defaultdict(list)
        self._identities: set[tuple[int, Entry]] = set()
        for row, entry in sorted(clear.items()):
            self._rows[mentions["document_start"].item(row), entry].append(row)
            self._identities.add((mentions["identity"].item(row), entry))

    def choose(self, row: int, entries: Sequence[Entry], match: Match | None = None) -> Entry:
        """Return the likeliest entry for a mention. Of equals, it is the first."""
        if len(entries) == 1:
            return entries[0]
        spelled = range(match.start, match.end) if match else ()
        wording = "".join(squeezed(self._words.spelling(word).lower) for word in spelled)
        pronoun = self._next_pronoun(row)
        by_type = all(entry.type for entry in entries)
        return max(entries, key=lambda entry: self._score(row, entry, wording, pronoun, by_type))

    def _score(
        self, row: int, entry: Entry, wording: str, pronoun: str | None, by_type: bool
    ) -> float:
        mention = self._mentions[row]
        rows = self._rows.get((int(mention["document_start"]), entry), [])
        at = bisect_left(rows, row)
        near = self._mentions[rows[max(at - _NEAREST, 0) : at + _NEAREST]]
        distance = mention["head"] - near["head"]
        weight = (1 / (_CLOSE + np.where(distance < 0, -_LATER * distance, distance))).sum()
        is_own_name = squeezed(entry.name or "").lower() == wording
        score = math.log(weight + is_own_name / _AS_OWN_NAME + _NEVER_MENTIONED)
        if mention["identity"] and (int(mention["identity"]), entry) in self._identities:
            score += _SAME_IDENTITY
        if by_type and entry.type and self._seems_to_be(row, entry.type):
            score += _SAME_TYPE
        if pronoun and entry.pronoun not in (None, pronoun):
            score += _OTHER_PRONOUN
        in_clause = (near["verb"] == mention["verb"]) & (near["segment"] == mention["segment"])
        if (in_clause & (near["role"] != s.PREDICATE) & (distance != 0)).any():
            score += _SAME_CLAUSE  # "Thorne thanked Edgar" speaks of two people
        return score

    def _seems_to_be(self, row: int, entity_type: str) -> bool:
        words, head = self._words, self._mentions["head"].item(row)
        is_object = words.dep[head] == DEP["pobj"] and words.head[head] >= 0
        if is_object and words.spelling(words.head.item(head)).lower in PREPOSITIONS_OF_PLACE:
            return entity_type == "place"
        number = self._names.at.item(head)
        return number >= 0 and PUBLIC_TYPES[self._names.names[number].types.argmax()] == entity_type

    def _next_pronoun(self, row: int) -> str | None:
        """Return the *he* or *she* that follows a subject closely, before any other name."""
        mention = self._mentions[row]
        if mention["role"] == s.SUBJECT:
            for other in self._mentions[row + 1 : row + 1 + _PRONOUN_WINDOW]:
                if other["personal_name"] or other["segment"] > mention["segment"] + 1:
                    break
                if other["kind"] in _PRONOUN_OF_KIND and other["role"] != s.OBJECT:
                    return _PRONOUN_OF_KIND[other["kind"]]
        return None
