"""All replacements that a document allows, each with its probability, as plain data."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from spacy.tokens import Span, Token

from ..annotations.prediction import Prediction
from ..core.spans import Offsets
from ..english import agreement
from ..english.casing import cased_like
from ..english.main_mention import trimmed
from ..english.noun_phrases import is_plural
from ..english.pronoun_uses import can_be_a_noun, is_possessive, subject_of_clause
from ..english.pronouns import Pronoun, plain
from ..entities.groups import Group
from .confidence import Evidence, default_min_score
from .edits import Change
from .referents import Referents, overlap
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
    ) -> None:
        self.referents = Referents(prediction, groups)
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
                    changes = _noun_changes(span, phrase, referents.of_row[row].main)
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
        if not is_wanted or row in referents.labels or referents.follows_verb(row):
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
        """Speakers and clusters that the user gave are taken as true."""
        prediction = self.referents.prediction
        if group := self.referents.groups.get(row):
            return group.score
        if self.referents.given_name(row) or np.isnan(prediction.score[row]):
            return 1.0
        return self.evidence.score(row)

    def _pronoun_changes(self, row: int, pronoun: Pronoun, phrase: Phrase) -> list[Change]:
        token = self.referents.spans[row][0]
        possessive = is_possessive(
            token, pronoun, token.lower_ == "her" and self._means(subject_of_clause(token), row)
        )
        main = self.referents.of_row[row].main
        if possessive is None or (possessive and _has_no_possessive(main)):
            return []
        text = self._wording.possessive(phrase) if possessive else phrase.text
        # A name that only looks plural, such as "Jaws", shows its number by its pronoun.
        is_one = pronoun.base in ("he", "she") or (
            pronoun.base == "it" and self.referents.of_row[row].is_named
        )
        return _with_agreeing_verbs(
            token, pronoun, _cased(token, text, phrase), phrase.is_plural and not is_one
        )

    def _means(self, head: Token | None, row: int) -> bool:
        """Return whether the mention with this head is of the same referent as a row."""
        other = None if head is None else self.referents.row_of(head)
        return other is not None and self.referents.of_row[other] is self.referents.of_row[row]


def _person(pronoun: Pronoun | None) -> int:
    return pronoun.person if pronoun else 3


def _has_no_possessive(main: Span) -> bool:
    """Return whether one would mislead ("members of the party's") or say nothing ("people's")."""
    root = main.root
    ends_in_other_noun = any(word.dep_ == "prep" and word.i < main.end for word in root.rights)
    return (root.tag_ == "NNS" and ends_in_other_noun) or main.text.lower() in ("people", "others")


def _cased(replaced: Token, text: str, phrase: Phrase) -> str:
    return text if phrase.keeps_case else cased_like(replaced, text)


def _with_agreeing_verbs(token: Token, pronoun: Pronoun, text: str, plural: bool) -> list[Change]:
    """Return the changes that put a noun phrase for a pronoun; none if a verb's form is unknown."""
    end, following = token.idx + len(token), token.doc[min(token.i + 1, len(token.doc) - 1)]
    contracted = (
        following != token and not token.whitespace_ and agreement.is_contraction(following)
    )
    verbs = {verb: plain(verb) for verb in agreement.finite_verbs(token)}
    if contracted:
        verbs[following] = agreement.spelled_out(following)
    mends = pronoun.base in ("I", "you") or plural != (pronoun.base in ("we", "they"))
    changes = []
    for verb, word in verbs.items():
        if mends and agreement.is_contraction(verb) and verb != following:
            word = agreement.spelled_out(verb)
        mended = agreement.agreeing(word, verb, plural) if mends else word
        if mended is None:
            return []
        if contracted and verb == following:
            mended = mended.upper() if token.is_upper and verb.is_upper else mended
            text, end = f"{text} {mended}", verb.idx + len(verb)
        elif mended != word:
            mended = mended.capitalize() if verb.text[0].isupper() else mended
            gap = " " if agreement.is_contraction(verb) else ""
            changes.append((verb.idx, verb.idx + len(verb), gap + mended))
    return [(token.idx, end, text), *changes]


def _noun_changes(mention: Span, phrase: Phrase, main: Span) -> list[Change]:
    core = trimmed(mention)
    if (
        core.text.lower() in (phrase.text.lower(), main.text.lower())
        or core.root.dep_ in ("compound", "attr", "appos")
        or is_plural(core) != phrase.is_plural
    ):
        return []
    return [(core.start_char, core.end_char, _cased(core[0], phrase.text, phrase))]
