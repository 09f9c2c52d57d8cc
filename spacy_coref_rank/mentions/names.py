"""The mention table's fields for names: their titles, given names, acronyms and genders.

These are features of the ranker, read from left to right, so stored weights depend on what they
mean. ``identities`` then settles the names over the whole document.
"""

from typing import NamedTuple

import numpy as np

from ..core.arrays import Array, find, mix, string_id
from ..english.wordlists import FEMALE_TITLES, GENERATIONS, MALE_TITLES, NAME_SUFFIXES, TITLES
from ..syntax.labels import ENTITY, NOUN, PLURAL, PROPER, TAG
from ..syntax.words import LOWER, TITLE, UPPER, Form, Words
from .schema import ANIMATE, COORDINATION, NAME, PERSON, SINGULAR, TAKES_HE, TAKES_SHE
from .word_facts import ALL_FEMALE, ALL_MALE, COMMON_GIVEN_NAME
from .word_tables import FEMALE, MALE, SUPERSENSES, UNKNOWN, WordTables

MAX_NAME = 10  # words on either side of the head
_GENDER_OF_SHARE = (UNKNOWN, MALE, MALE, UNKNOWN, UNKNOWN, UNKNOWN, FEMALE, FEMALE)
_SURE_TITLES = frozenset("mr mr. mister sir lord mrs mrs. ms ms. miss lady dame madame".split())
_ENDINGS = NAME_SUFFIXES | {",", "."}
_MAX_PERSONAL_NAME = 3  # words of a name that is a person's by its given name alone
_OF_NO_PERSON = ("location", "time", "group")  # the supersenses of London, April and Congress


class _NameFields(NamedTuple):
    """The fields of the mention table that a name gives as they are."""

    name_start: int
    name_end: int
    name: int
    title: int
    generation: int
    acronym: int
    personal_name: int
    given_row: int
    initial: int  # the first letter's code point, negated if the name gives only that letter
    female_share: int


class _Hints(NamedTuple):
    """What a name suggests for the fields that other evidence fills too."""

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


def proper_nouns(words: Words, word_tables: WordTables, singulars: Array) -> Array:
    """Mark the tagger's proper nouns, and capitalised nouns that are unknown or names elsewhere."""
    tagged = PROPER[words.tag] & (words.shape != LOWER)
    capital = NOUN[words.tag] & (words.shape == TITLE) & ~tagged
    if not capital.any():
        return tagged
    key = mix(words.lower, words.document)
    entry = word_tables.entries[singulars]
    common = entry["sense"] != entry["name_sense"]
    elsewhere = find(np.unique(key[tagged & (words.entity == ENTITY["PERSON"])]), key) >= 0
    return tagged | capital & (
        elsewhere
        | (words.entity == ENTITY["PERSON"])
        | ~common
        & ((entry["vector"] == 0) | (entry["name_frequency"] >= COMMON_GIVEN_NAME))
        & ~PLURAL[words.tag]
    )


def add_names(
    mentions: Array, words: Words, word_tables: WordTables, proper: Array, name_head: Array
) -> None:
    """Describe the name around each ``name_head`` (-1: none), and type the people."""
    named = np.flatnonzero((name_head >= 0) & (mentions["kind"] != COORDINATION))
    if not len(named):
        return
    reader = _NameReader(words, word_tables, proper)
    starts, ends = mentions["start"][named].tolist(), mentions["end"][named].tolist()
    heads = name_head[named].tolist()
    fields, hints = zip(*map(reader.read, starts, ends, heads), strict=True)
    for field, values in zip(_NameFields._fields, np.array(fields, np.int64).T, strict=True):
        mentions[field][named] = values
    gender, sure, sense = np.array(hints, np.int64).T
    person = mentions["personal_name"][named] > 0
    given = word_tables.entries[mentions["given_row"][named]]
    for field in ("formal_1", "formal_2", "formal_3"):
        mentions[field][named] = given[field]
    is_name = mentions["kind"][named] == NAME
    mentions["sense"][named[is_name & (sense > 0)]] = sense[is_name & (sense > 0)]
    people = named[person & is_name]
    mentions["gender"][people] = UNKNOWN
    mentions["number"][people[mentions["start"][people] == mentions["name_start"][people]]] = (
        SINGULAR
    )
    mentions["semclass"][people], mentions["animacy"][people] = PERSON, ANIMATE
    mentions["supersense"][people] = SUPERSENSES.index("person")
    mentions["vector"][people] = mentions["sense"][people] = mentions["second_sense"][people] = 0
    gendered = person & (gender > 0) & (mentions["gender"][named] == UNKNOWN)
    mentions["gender"][named[gendered]] = gender[gendered]
    sure = (sure > 0) & is_name & (mentions["number"][named] == SINGULAR)
    mentions["takes"][named[sure]] = np.where(gender[sure] == MALE, TAKES_HE, TAKES_SHE)
    mentions["refuses"][named[sure]] = np.where(gender[sure] == MALE, TAKES_SHE, TAKES_HE)


class _NameReader:
    def __init__(self, words: Words, word_tables: WordTables, proper: Array) -> None:
        self.words, self.word_tables = words, word_tables
        capital = (words.shape == TITLE) | (words.shape == UPPER)
        self.proper = proper | capital & (words.entity == ENTITY["PERSON"])
        key = mix(words.lower, words.document)
        self.person_elsewhere = find(np.unique(key[words.entity == ENTITY["PERSON"]]), key) >= 0
        # Words of full names met so far, by document, with the gender and share of their bearer.
        self.bearers: dict[tuple[int, str], tuple[int, int]] = {}

    def _extent(self, low: int, high: int, head: int) -> tuple[int, int]:
        tag, continues, proper = self.words.tag, self.words.continues_entity, self.proper
        start, end = head, head + 1
        while (
            start > max(low, head - MAX_NAME)
            and tag[start - 1] not in (TAG["DT"], TAG["POS"])
            and (
                proper[start - 1]
                or continues[start]
                or self.words.spelling(start - 1).lower in _SURE_TITLES
            )
        ):
            start -= 1
        while (
            end < min(high, head + MAX_NAME)
            and tag[end] != TAG["POS"]
            and (proper[end] or continues[end] or tag[end] == TAG["CD"])
        ):
            end += 1
        return start, end

    def read(self, low: int, high: int, head: int) -> tuple[_NameFields, _Hints]:
        """Read the name around ``head`` in the mention from ``low`` to ``high``."""
        tables = self.word_tables
        parts = self._take_apart(*self._extent(low, high, head), head)
        title, lowers = parts.title, [form.lower for form in parts.forms]
        given_row, document = tables.rows.get(lowers[0], 0), int(self.words.document[head])
        given = tables.entries[given_row]
        bearer = self.bearers.get((document, lowers[0])) if len(lowers) == 1 else None
        is_person = bool(title or bearer or self._looks_personal(parts, given, head))
        share = int(given["female_share"])
        gender = _GENDER_OF_SHARE[share]
        if title in MALE_TITLES or title in FEMALE_TITLES:
            gender, share = (MALE, ALL_MALE) if title in MALE_TITLES else (FEMALE, ALL_FEMALE)
        elif bearer:
            gender, share = bearer
        elif len(lowers) == 1 and (title or given["name_frequency"] < COMMON_GIVEN_NAME):
            gender = UNKNOWN  # more likely a surname
        is_full = len(lowers) > 1 or bool(title)
        if is_person and is_full:
            self.bearers[document, lowers[0]] = self.bearers[document, lowers[-1]] = gender, share
        initials = "".join(form.lower[0] for form in parts.forms if form.shape in (TITLE, UPPER))
        letter = ord(lowers[0][0])
        fields = _NameFields(
            name_start=parts.start,
            name_end=parts.start + len(lowers),
            name=name_id(lowers) if is_full or lowers[0] not in TITLES else 0,
            title=string_id(title.rstrip(".")) if title else 0,
            generation=string_id(parts.generation) if parts.generation else 0,
            acronym=string_id(initials) if len(initials) > 1 else 0,
            personal_name=is_person,
            given_row=given_row,
            initial=-letter if len(lowers[0].rstrip(".")) == 1 else letter,
            female_share=share,
        )
        sense = tables.entries["name_sense"][tables.rows.get(" ".join(lowers), 0)]
        return fields, _Hints(gender, title in _SURE_TITLES, sense)

    def _take_apart(self, start: int, end: int, head: int) -> _Parts:
        words = self.words
        forms = [words.spelling(word) for word in range(start, end)]
        entity, title, generation = words.entity[head], "", ""
        while len(forms) > 1 and forms[-1].lower in _ENDINGS:
            forms.pop()
        may_be_titled = (
            entity in (ENTITY["O"], ENTITY["PERSON"])
            or len(forms) == 2
            or forms[0].lower in _SURE_TITLES
        )
        while start < head and len(forms) > 1 and may_be_titled:
            if forms[0].lower in TITLES:
                title = forms[0].lower
            elif entity != ENTITY["PERSON"] or words.entity[start] == entity:
                break
            forms, start = forms[1:], start + 1
        if len(forms) > 1 and forms[-1].lower in GENERATIONS:
            generation = forms.pop().lower.rstrip(".")
        return _Parts(start, forms, title, generation)

    def _looks_personal(self, parts: _Parts, given: Array, head: int) -> bool:
        """Whether a name without a title is a person's, by the recogniser or by its words."""
        words, tables = self.words, self.word_tables
        if words.entity[head] == ENTITY["PERSON"]:
            return True
        if (
            parts.start > 0
            and words.tag[parts.start - 1] == TAG["DT"]
            or len(parts.forms) > _MAX_PERSONAL_NAME
            or SUPERSENSES[tables.supersense[given["name_sense"]]] in _OF_NO_PERSON
        ):
            return False
        last = tables.entries[tables.rows.get(parts.forms[-1].lower, 0)]
        ends_in_noun = len(parts.forms) > 1 and last["sense"] != last["name_sense"]
        is_given = given["name_frequency"] >= COMMON_GIVEN_NAME
        return bool(self.person_elsewhere[head] or is_given and not ends_in_noun)
