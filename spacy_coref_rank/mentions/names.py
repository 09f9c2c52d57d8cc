"""The mention table's fields for names: their titles, given names, acronyms and genders.

These are input features of the ranker and of the papers' systems, read from left to right, and
stored weights depend on exactly how they are computed. Nothing that a user reads comes from here:
``english.name_reader`` finds the names, and ``names`` settles them over the whole document.
"""

from collections.abc import Iterator
from itertools import starmap
from typing import NamedTuple

import numpy as np

from ..core.arrays import Array, Bools, Ints, Records, string_id
from ..english.word_facts import ALL_FEMALE, ALL_MALE, COMMON_GIVEN_NAME
from ..english.word_tables import FEMALE, MALE, SUPERSENSES, UNKNOWN, Entry, WordTables
from ..english.wordlists import (
    FEMALE_TITLES,
    GENERATIONS,
    MALE_TITLES,
    NAME_SUFFIXES,
    SURE_TITLES,
    TITLES,
)
from ..syntax.forms import LOWER, TITLE, UPPER, Form
from ..syntax.labels import ENTITY, PROPER, TAG
from ..syntax.words import Words
from ._loops import NAME_ROW, list_named, mark_proper, write_names

_GENDER_OF_SHARE = (UNKNOWN, MALE, MALE, UNKNOWN, UNKNOWN, UNKNOWN, FEMALE, FEMALE)
_ENDINGS = NAME_SUFFIXES | {",", "."}
_MAX_PERSONAL_NAME = 3  # words of a name that is a person's by its given name alone
_OF_NO_PERSON = ("location", "time", "group")  # the supersenses of London, April and Congress
_NO_ENTITY, _PERSON_ENTITY = ENTITY.codes("O PERSON")


class _Name(NamedTuple):
    """What a name gives to a row of the mention table: the fields of a ``NAME_ROW``."""

    row: int
    start: int
    end: int
    spelling: int
    title: int
    generation: int
    acronym: int
    is_person: int
    given_row: int
    initial: int  # the first letter's code point, negated if the name gives only that letter
    female_share: int
    # Other evidence fills these fields too.
    gender: int
    gender_is_sure: int
    sense: int


class _Parts(NamedTuple):
    """A name taken apart. ``forms`` are its words from ``start``, less title and generation."""

    start: int
    forms: list[Form]
    title: str
    generation: str


def name_id(lowers: list[str]) -> int:
    """Return a hash that is the same for ``U.S.``, ``U. S.`` and ``US``."""
    return string_id("".join(lowers).replace(".", ""))


def proper_nouns(words: Words, word_tables: WordTables) -> Bools:
    """Mark the tagger's proper nouns, and capitalised nouns that are unknown or names elsewhere."""
    singulars = word_tables.lookup(words).singular
    proper, doubtful = mark_proper(words.records, word_tables, singulars)
    if len(doubtful) and words.n_in_people:
        is_tagged = PROPER[words.tag] & (words.shape != LOWER)
        people = set(_spellings(words, is_tagged & (words.entity == _PERSON_ENTITY)))
        proper[doubtful] = [each in people for each in _spellings(words, doubtful)]
    return proper


def _spellings(words: Words, chosen: Array) -> Iterator[tuple[int, int]]:
    """Return the document of each chosen word, and its hash in lower case."""
    return zip(words.document[chosen].tolist(), words.lower[chosen].tolist(), strict=True)


def add_names(
    mentions: Records, words: Words, word_tables: WordTables, proper: Bools, name_head: Ints
) -> None:
    """Describe the name around each ``name_head`` (-1: none), and type the people."""
    if named := list_named(mentions, words.records, proper, name_head):
        names = np.array([*starmap(_NameReader(words, word_tables).read, named)], np.int64)
        write_names(mentions, np.ndarray(len(named), NAME_ROW, names), word_tables)


class _NameReader:
    def __init__(self, words: Words, word_tables: WordTables) -> None:
        self.words, self.word_tables = words, word_tables
        self.people: set[tuple[int, int]] = set()  # the words that the recogniser takes for theirs
        if words.n_in_people:
            self.people.update(_spellings(words, words.entity == _PERSON_ENTITY))
        # Words of full names met so far, by document, with the gender and share of their bearer.
        self.bearers: dict[tuple[int, str], tuple[int, int]] = {}

    def read(self, row: int, start: int, end: int, head: int) -> _Name:
        """Read the name that a mention has from ``start`` to ``end``."""
        tables = self.word_tables
        parts = self._take_apart(start, end, head)
        title, lowers = parts.title, [form.lower for form in parts.forms]
        given_row, document = tables.rows.get(lowers[0], 0), self.words.document.item(head)
        given = tables.entry(given_row)
        bearer = self.bearers.get((document, lowers[0])) if len(lowers) == 1 else None
        is_person = bool(title or bearer or self._looks_personal(parts, given, head))
        share = given.female_share
        gender = _GENDER_OF_SHARE[share]
        if title in MALE_TITLES or title in FEMALE_TITLES:
            gender, share = (MALE, ALL_MALE) if title in MALE_TITLES else (FEMALE, ALL_FEMALE)
        elif bearer:
            gender, share = bearer
        elif len(lowers) == 1 and (title or given.name_frequency < COMMON_GIVEN_NAME):
            gender = UNKNOWN  # more likely a surname
        is_full = len(lowers) > 1 or bool(title)
        if is_person and is_full:
            self.bearers[document, lowers[0]] = self.bearers[document, lowers[-1]] = gender, share
        initials = "".join(form.lower[0] for form in parts.forms if form.shape in (TITLE, UPPER))
        letter = ord(lowers[0][0])
        return _Name(
            row=row,
            start=parts.start,
            end=parts.start + len(lowers),
            spelling=name_id(lowers) if is_full or lowers[0] not in TITLES else 0,
            title=string_id(title.rstrip(".")) if title else 0,
            generation=string_id(parts.generation) if parts.generation else 0,
            acronym=string_id(initials) if len(initials) > 1 else 0,
            is_person=is_person,
            given_row=given_row,
            initial=-letter if len(lowers[0].rstrip(".")) == 1 else letter,
            female_share=share,
            gender=gender,
            gender_is_sure=title in SURE_TITLES,
            sense=tables.entry(tables.rows.get(" ".join(lowers), 0)).name_sense,
        )

    def _take_apart(self, start: int, end: int, head: int) -> _Parts:
        words = self.words
        forms = [words.spelling(word) for word in range(start, end)]
        entity, title, generation = words.entity.item(head), "", ""
        while len(forms) > 1 and forms[-1].lower in _ENDINGS:
            forms.pop()
        may_be_titled = (
            entity in (_NO_ENTITY, _PERSON_ENTITY)
            or len(forms) == 2
            or forms[0].lower in SURE_TITLES
        )
        while start < head and len(forms) > 1 and may_be_titled:
            if forms[0].lower in TITLES:
                title = forms[0].lower
            elif entity != _PERSON_ENTITY or words.entity.item(start) == entity:
                break
            forms, start = forms[1:], start + 1
        if len(forms) > 1 and forms[-1].lower in GENERATIONS:
            generation = forms.pop().lower.rstrip(".")
        return _Parts(start, forms, title, generation)

    def _looks_personal(self, parts: _Parts, given: Entry, head: int) -> bool:
        """Return whether an untitled name is a person's, by the recogniser or by its words."""
        words, tables = self.words, self.word_tables
        if words.entity.item(head) == _PERSON_ENTITY:
            return True
        if (
            parts.start > 0
            and words.tag.item(parts.start - 1) == TAG["DT"]
            or len(parts.forms) > _MAX_PERSONAL_NAME
            or SUPERSENSES[tables.supersense.item(given.name_sense)] in _OF_NO_PERSON
        ):
            return False
        last = tables.entry(tables.rows.get(parts.forms[-1].lower, 0))
        ends_in_noun = len(parts.forms) > 1 and last.sense != last.name_sense
        is_given = given.name_frequency >= COMMON_GIVEN_NAME
        is_person_elsewhere = (words.document.item(head), words.lower.item(head)) in self.people
        return is_person_elsewhere or is_given and not ends_in_noun
