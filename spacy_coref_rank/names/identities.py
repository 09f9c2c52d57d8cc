"""Which names mean the same entity, settled over the whole document before ranking."""

from collections.abc import Container, Hashable
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from ..core.arrays import Array, mix
from ..english.word_facts import ALL_FEMALE, ALL_MALE, dictionary_of
from ..english.word_tables import FEMALE, MALE, SUPERSENSES, UNKNOWN, WordTables
from ..mentions import schema as s
from ..mentions.finder import Spans
from ..syntax.labels import ENTITY
from ..syntax.words import Words
from .couples import mark_they_of_two
from .definitions import find_definitions
from .genders import add_pronoun_evidence
from .people import People
from .person import SURE, Person
from .spans import (
    rows_of,
    with_mistagged_names,
    with_whole_roles,
    without_fillers,
    without_pieces,
)
from .term_mentions import with_terms
from .term_uses import Definition, term_uses
from .things import content_words, group_things
from .uses import Name, quotation_stretches, read_names

_GENDERED = frozenset({s.HE, s.SHE})
_IDENTITY_SALT = 12  # keeps identities apart from the other hashes in the decoder's index
_CLEARLY_A_PERSON, _CLEARLY_A_THING = 1.0, -0.5
_LEANING = 1.0  # the log-odds from which the document's pronouns give a gender


@dataclass
class Identities:
    """What the passes after the decoder need beside the mention table. All of it is rows."""

    # The uses of each short name that the ranker was left to settle.
    namesakes: list[list[int]] = field(default_factory=list)
    repeats: list[int] = field(default_factory=list)  # inside a mention of the same entity
    people: list[int] = field(default_factory=list)  # clearly a person's name
    things: list[int] = field(default_factory=list)  # clearly no person's
    terms: list[int] = field(default_factory=list)  # a defined term


def with_names(words: Words, spans: Spans, word_tables: WordTables) -> Spans:
    """Mend the finder's spans where names and definitions say better."""
    if not len(spans.start):
        return spans
    spans = without_pieces(words, spans)
    if words.n_in_people:
        spans = with_mistagged_names(words, with_whole_roles(words, spans))
    spans = without_fillers(words, spans)
    definitions = find_definitions(words)
    return with_terms(words, spans, definitions) if definitions else spans


def settle_identities(mentions: Array, words: Words, word_tables: WordTables) -> Identities:
    """Fill ``identity`` and ``identity_is_sure``, and mend the genders of people's names."""
    identities = Identities()
    definitions = find_definitions(words)
    keys: dict[int, Hashable] = {}  # by row; equal for the mentions of one entity
    if len(mentions) - mentions["name"].tolist().count(0) > 1:
        keys = _settle_names(mentions, words, word_tables, identities)
    if definitions:
        _settle_terms(mentions, words, definitions, keys, identities)
    if keys or identities.namesakes:
        _leave_out_doubtful(mentions, keys, identities)
    if keys:
        _fill(mentions, keys, identities)
    mark_they_of_two(mentions, words)
    return identities


def _settle_names(
    mentions: Array, words: Words, word_tables: WordTables, identities: Identities
) -> dict[int, Hashable]:
    dictionary, stretch = dictionary_of(word_tables), quotation_stretches(words)
    documents = read_names(mentions, words, dictionary, stretch)
    if not _GENDERED.isdisjoint(mentions["kind"].tolist()):
        add_pronoun_evidence((name for names in documents for name in names), mentions, stretch)
    keys: dict[int, Hashable] = {}
    described: dict[int, Person] = {}
    organizations: list[int] = []
    has_lexicon = any(mentions["known"].tolist())
    for document, names in enumerate(documents):
        if has_lexicon:
            _follow_lexicon(names, mentions)
        people = People(names, dictionary)
        keys.update(people.of_row)
        clear = {person for person in people.everyone if _is_clear(person)}
        described.update((row, who) for row, who in people.of_row.items() if who in clear)
        bare = [p.fullest[0] for p in people.everyone if len(p.fullest) == 1 and p not in clear]
        others = [name for name in names if name not in people.names]
        organizations += [use.row for name in others if name.is_organization for use in name.uses]
        things = group_things(others, bare, dictionary)
        meanings: dict[Name, Hashable] = {name: (document, key) for name, key in things.items()}
        meanings.update(_initials_of(others, [p for p in people.everyone if p in clear]))
        keys.update((use.row, key) for name, key in meanings.items() for use in name.uses)
        _note_things(others, meanings, identities)
    identities.people = list(described)
    _describe_people(mentions, described)
    _describe_organizations(mentions, organizations)
    return keys


def _initials_of(names: list[Name], people: list[Person]) -> dict[Name, Person]:
    """The names that are someone's three initials, such as JFK."""
    bearers = {name.initials: p for p in people for name in p.names if len(name.own) > 2}
    return {n: bearers[n.own[0]] for n in names if n.capitals and n.own[0] in bearers}


def _note_things(names: list[Name], settled: Container[Name], identities: Identities) -> None:
    short: dict[tuple[str, ...], list[int]] = {}
    for name in names:
        rows = [use.row for use in name.uses]
        if name.personal < _CLEARLY_A_THING:
            identities.things += rows
        if name not in settled:
            short.setdefault(content_words(name), []).extend(rows)
    identities.namesakes += [rows for rows in short.values() if len(rows) > 1]


def _follow_lexicon(names: list[Name], mentions: Array) -> None:
    """The user's lexicon knows best who is a person, and of which gender."""
    for name in names:
        first = mentions[name.uses[0].row]
        if first["known"] and first["kind"] == s.NAME:
            name.personal = SURE if first["personal_name"] else -SURE
            name.female = {FEMALE: SURE, MALE: -SURE}.get(int(first["gender"]), 0.0)


def _is_clear(person: Person) -> bool:
    """Whether it is a person beyond doubt, though the entity recogniser may miss some uses."""
    return abs(person.shown) >= SURE or any(
        name.personal > _CLEARLY_A_PERSON and (name.title or len(name.own) > 1)
        for name in person.names
    )


def _describe_people(mentions: Array, people: dict[int, Person]) -> None:
    """Give each use of a person's name what the whole document says about them."""
    for row, person in people.items():
        mention, shown, female = mentions[row], person.shown, person.female
        if mention["kind"] != s.NAME or mention["known"]:
            continue
        if not mention["personal_name"]:
            for name, value in _AS_PERSON.items():
                mention[name] = value
        is_sure = abs(female) >= SURE and abs(shown) >= _LEANING
        if abs(female) >= _LEANING:
            mention["gender"] = FEMALE if female > 0 else MALE
            if is_sure or shown * female > 0 and abs(shown) >= abs(female):
                mention["female_share"] = ALL_FEMALE if female > 0 else ALL_MALE
        if is_sure:
            mention["takes"] = s.TAKES_SHE if female > 0 else s.TAKES_HE
            mention["refuses"] = s.TAKES_HE if female > 0 else s.TAKES_SHE
        mention["refuses"] = int(mention["refuses"]) | s.TAKES_IT


def _describe_organizations(mentions: Array, rows: list[int]) -> None:
    """A company is no he or she, whatever the entity recogniser took it for."""
    for mention in (mentions[row] for row in rows):
        if mention["kind"] == s.NAME and not mention["known"]:
            mention["refuses"], mention["takes"] = s.TAKES_HE | s.TAKES_SHE, 0
            if mention["personal_name"]:
                for name, value in _AS_ORGANIZATION.items():
                    mention[name] = value


_AS_ORGANIZATION = {
    "entity": ENTITY["ORG"],
    "semclass": s.CLASSES.index("organization"),
    "supersense": SUPERSENSES.index("group"),
    **dict.fromkeys(("personal_name", "animacy", "gender", "female_share"), 0),
}

_AS_PERSON = {
    "personal_name": 1,
    "entity": ENTITY["PERSON"],
    "semclass": s.PERSON,
    "animacy": s.ANIMATE,
    "number": s.SINGULAR,
    "gender": UNKNOWN,
    "supersense": SUPERSENSES.index("person"),
    **dict.fromkeys(("vector", "sense", "second_sense"), 0),
    **{f"hypernym_{level}": 0 for level in range(1, 5)},
}


def _settle_terms(
    mentions: Array,
    words: Words,
    definitions: list[Definition],
    keys: dict[int, Hashable],
    identities: Identities,
) -> None:
    """Give each use of a term the key of its meaning, and so too every other use of that name."""
    spans = Spans(*(mentions[name] for name in Spans._fields))
    meanings = rows_of(spans, [definition.meaning or (0, 0) for definition in definitions])
    namesakes = {row: rows for rows in identities.namesakes for row in rows}
    meant: list[Hashable] = []
    by_wording: dict[tuple[int, ...], Hashable] = {}
    for definition, row in zip(definitions, meanings, strict=True):
        start, end = definition.meaning or definition.term
        wording = (int(words.document[start]), *words.lower[start:end].tolist())
        key = by_wording.setdefault(wording, keys.get(row, definition))
        meant.append(key if definition.is_acronym else keys.get(row, definition))
        if row >= 0:
            keys.update(dict.fromkeys(namesakes.get(row, [row]), meant[-1]))
    uses = list(term_uses(words, definitions))
    rows = rows_of(spans, [(use.start, use.end) for use in uses])
    renamed: dict[Hashable, Hashable] = {}  # "Twain" follows "Mark Twain" to Clemens
    for use, row in zip(uses, rows, strict=True):
        if row >= 0 and mentions["kind"][row] != s.COORDINATION:
            old, new = keys.get(row), meant[use.definition]
            if isinstance(old, Person) and isinstance(new, Person) and len(old.fullest) > 1:
                renamed[old] = new
            keys[row] = new
            if not use.spells_out:
                identities.terms.append(row)
    if renamed:
        keys.update({row: renamed.get(key, key) for row, key in keys.items()})


def _leave_out_doubtful(mentions: Array, keys: dict[int, Hashable], identities: Identities) -> None:
    """Leave to the ranker the names of things that the finder hardly takes for mentions."""
    doubtful = {row for row, refers in enumerate(mentions["refers"].tolist()) if not refers}
    doubtful -= {*identities.people, *identities.terms}
    for row in doubtful:
        keys.pop(row, None)
    identities.namesakes = [
        [row for row in rows if row not in doubtful] for rows in identities.namesakes
    ]


@lru_cache(maxsize=1 << 12)
def _identity_of(number: int) -> int:
    return int(mix(np.array([number], np.int64), _IDENTITY_SALT)[0])


def _fill(mentions: Array, keys: dict[int, Hashable], identities: Identities) -> None:
    numbers: dict[Hashable, int] = {}
    number = {row: numbers.setdefault(key, len(numbers) + 1) for row, key in keys.items()}
    identity, is_sure, outer = (
        mentions[name] for name in ("identity", "identity_is_sure", "outer")
    )
    for row, own in number.items():
        # In "her brother Tom" and "the Orchard Board (OB)", the whole phrase is the mention.
        repeats = number.get(outer.item(row)) == own
        identity[row], is_sure[row] = _identity_of(own), not repeats
        if repeats:
            identities.repeats.append(row)
    for row in identities.terms:
        mentions["is_term"][row] = 1
