"""All replacements that a document allows, each with its probability, as plain data."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc, Token

from ..annotations.prediction import Prediction
from ..core.arrays import Array
from ..core.spans import Offsets
from ..english.pronouns import Pronoun
from ..entities.groups import Group
from .confidence import Evidence, default_min_score
from .edits import Change
from .generic_you import is_generic
from .grammar import change, has_no_possessive, noun_changes, pronoun_changes
from .pronoun_uses import can_be_a_noun, is_possessive, subject_of_clause
from .referents import Referent, Referents, overlap
from .wording import Phrase, Wording


class Replacement(NamedTuple):
    """The changes that replace one mention. They are made together or not at all."""

    row: int
    mention: Offsets
    changes: list[Change]  # the mention's own, and then its verbs'
    score: float
    names: tuple[str, ...]  # the keys of all that the new words name, the mention's referent first
    is_third_person: bool
    fallback: "Replacement | None" = None  # by a description, for when this is too unlikely
    main: int | None = None  # in a fallback, the description's place among the cluster's mentions


class Naming(NamedTuple):
    """A mention that says who is meant by itself."""

    mention: Offsets
    key: str


class Plan(NamedTuple):
    """A document's replacements and namings, in text order. It keeps no Doc alive."""

    replacements: list[Replacement]
    namings: list[Naming]
    default_min_score: float


class Replacer:
    """Works out how each mention of one document would be replaced."""

    def __init__(
        self,
        prediction: Prediction,
        persons: Collection[int],
        nominals: bool,
        groups: Sequence[Group] | None = None,
        foreign: dict[Doc, Array] | None = None,
    ) -> None:
        self.referents = Referents(prediction, groups, foreign)
        self._persons, self._nominals = persons, nominals
        self._wording = Wording(self.referents, persons)

    @cached_property
    def evidence(self) -> Evidence:
        """The evidence for each mention's replacement."""
        return Evidence(self.referents)

    def plan(self, starts: Sequence[int], rows: Sequence[int] | None = None) -> Plan:
        """Return the plan for some rows or all, in a text where each Doc has the given start."""
        referents = self.referents
        rows = range(len(referents.spans)) if rows is None else rows
        shifts = [starts[doc] for doc in referents.docs]
        offsets = [
            (shift + span.start_char, shift + span.end_char)
            for shift, span in zip(shifts, referents.spans, strict=True)
        ]
        replacements = [
            Replacement(
                row,
                offsets[row],
                [(shifts[row] + start, shifts[row] + end, text) for start, end, text in changes],
                min(map(self._score, (row, *phrase.sources))),
                phrase.names,
                is_third_person=_person(referents.pronouns[row]) == 3,
            )
            for row, phrase, changes in self.possible(rows)
        ]
        namings = [
            Naming(offsets[row], referents.of_row[row].key)
            for row in (rows if replacements else ())
            if self._says_who(row)
        ]
        return Plan(replacements, namings, default_min_score(referents.prediction.calibration))

    def possible(self, rows: Iterable[int]) -> Iterator[tuple[int, Phrase, list[Change]]]:
        """Yield each row that can be replaced, with its phrase and the changes in its Doc."""
        referents = self.referents
        for row in rows:
            span, pronoun = referents.spans[row], referents.pronouns[row]
            if self._is_wanted(row) and (phrase := self._wording.phrase(row)):
                if pronoun:
                    changes = self._pronoun_changes(row, pronoun, phrase)
                else:
                    changes = noun_changes(span, phrase, referents.of_row[row].is_named)
                if changes:
                    yield row, phrase, changes

    def _is_wanted(self, row: int) -> bool:
        referents = self.referents
        span, pronoun, referent = (
            referents.spans[row],
            referents.pronouns[row],
            referents.of_row[row],
        )
        if pronoun:
            is_wanted = pronoun.person in self._persons and can_be_a_noun(span[0], pronoun)
        else:
            is_wanted = self._nominals and referents.is_nominal[row]
        if not is_wanted or referents.is_foreign(span):
            return False
        if row in referents.labels or referents.follows_verb(row):
            return False
        # In "the code it runs", the clause's subject is never the code.
        clause = span.root.head
        if (
            span.root.dep_.startswith("nsubj")
            and clause.dep_ == "relcl"
            and self._means(clause.head, row)
        ):
            return False
        # Where there are only pronouns, the first of them is the main mention.
        return referent.main == span and bool(pronoun) or not overlap(span, referent.main)

    def _says_who(self, row: int) -> bool:
        """Return whether a reader of the mention needs no other to know who is meant."""
        referents = self.referents
        referent = referents.of_row[row]
        if not referents.is_nominal[row] or row in referents.labels:
            return False
        has_its_noun = referents.spans[row].root.lower_ == referent.main.root.lower_
        return has_its_noun or referents.bears_name(row)

    def _score(self, row: int) -> float:
        """Return the probability of a mention's replacement.

        Speakers and clusters that the user gave are taken as true.
        """
        prediction = self.referents.prediction
        if group := self.referents.groups.get(row):
            return group.score
        if self.referents.given_name(row) or np.isnan(prediction.score[row]):
            return 1.0
        return self.evidence.score(row)

    def _pronoun_changes(self, row: int, pronoun: Pronoun, phrase: Phrase) -> list[Change]:
        referents = self.referents
        token, referent = referents.spans[row][0], referents.of_row[row]
        if pronoun.base == "you" and referents.calls_another(row, phrase.text):
            return []
        if pronoun.base == "you" and referents.speakers[row] and is_generic(token):
            return []
        if pronoun.base == "it" and referent in self._speakers:
            return []
        possessive = is_possessive(
            token, pronoun, token.lower_ == "her" and self._means(subject_of_clause(token), row)
        )
        if possessive is None or (possessive and has_no_possessive(referent.main)):
            return []
        # A name that only looks plural, such as "Jaws", shows its number by its pronoun.
        if pronoun.base in ("he", "she") or pronoun.base == "it" and referent.is_named:
            phrase = phrase._replace(is_plural=False)
        if possessive:
            return [
                change(token.doc[token.i : token.i + 1], self._wording.possessive(phrase), phrase)
            ]
        return pronoun_changes(token, pronoun, phrase, referent.main)

    @cached_property
    def _speakers(self) -> set[Referent]:
        return {self.referents.of_row[row] for row in self.referents.labels}

    def _means(self, head: Token | None, row: int) -> bool:
        """Return whether the mention with this head is of the same referent as a row."""
        other = None if head is None else self.referents.row_of(head)
        return other is not None and self.referents.of_row[other] is self.referents.of_row[row]


def _person(pronoun: Pronoun | None) -> int:
    return pronoun.person if pronoun else 3
