"""Names: their titles, given names, acronyms and genders."""

import numpy as np

from ..core.arrays import Array, find, mix, string_id
from ..english.wordlists import FEMALE_TITLES, GENERATIONS, MALE_TITLES, NAME_SUFFIXES, TITLES
from ..syntax.labels import ENTITY, NOUN, PLURAL, PROPER, TAG
from ..syntax.words import LOWER, TITLE, UPPER, Words
from .schema import ANIMATE, COORDINATION, NAME, PERSON, SINGULAR, TAKES_HE, TAKES_SHE
from .word_tables import FEMALE, MALE, SUPERSENSES, UNKNOWN, WordTables

MAX_NAME = 10  # words on either side of the head
_GENDER_OF_SHARE = (UNKNOWN, MALE, MALE, UNKNOWN, UNKNOWN, UNKNOWN, FEMALE, FEMALE)
_SURE_TITLES = frozenset("mr mr. mister sir lord mrs mrs. ms ms. miss lady dame madame".split())
_FIELDS = (
    "name_start",
    "name_end",
    "name",
    "title",
    "generation",
    "acronym",
    "personal_name",
    "given_row",
    "initial",
)


def name_id(lowers: list[str]) -> int:
    """The same for ``U.S.``, ``U. S.`` and ``US``."""
    return string_id("".join(lowers).replace(".", ""))


def proper_nouns(words: Words, word_tables: WordTables, singulars: Array) -> Array:
    """The tagger's, and capitalised nouns that are entities, unknown words or names elsewhere."""
    tagged, key = PROPER[words.tag] & (words.shape != LOWER), mix(words.lower, words.document)
    capital = NOUN[words.tag] & (words.shape == TITLE)
    entry = word_tables.entries[singulars]
    common = entry["sense"] != entry["name_sense"]
    elsewhere = find(np.unique(key[tagged & (words.entity == ENTITY["PERSON"])]), key) >= 0
    return tagged | capital & (
        elsewhere
        | (words.entity == ENTITY["PERSON"])
        | ~common & ((entry["vector"] == 0) | (entry["name_frequency"] > 2)) & ~PLURAL[words.tag]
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
    table = np.array(
        [reader.read(*place) for place in zip(starts, ends, name_head[named].tolist(), strict=True)]
    ).T
    for field, values in zip(_FIELDS, table, strict=False):
        mentions[field][named] = values
    gender, sure, share, sense = table[len(_FIELDS) :]
    person = mentions["personal_name"][named] > 0
    given = word_tables.entries[mentions["given_row"][named]]
    for field in ("formal_1", "formal_2", "formal_3"):
        mentions[field][named] = given[field]
    is_name = mentions["kind"][named] == NAME
    mentions["sense"][named[is_name & (sense > 0)]] = sense[is_name & (sense > 0)]
    mentions["female_share"][named] = share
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

    def read(self, low: int, high: int, head: int) -> tuple[int, ...]:
        words, word_tables = self.words, self.word_tables
        start, end = self._extent(low, high, head)
        forms = [words.spelling(word) for word in range(start, end)]
        entity, title, generation = words.entity[head], "", 0
        while len(forms) > 1 and forms[-1].lower in NAME_SUFFIXES | {",", "."}:
            forms, end = forms[:-1], end - 1
        may_be_titled = (
            entity in (0, ENTITY["PERSON"]) or len(forms) == 2 or forms[0].lower in _SURE_TITLES
        )
        while (
            start < head
            and len(forms) > 1
            and may_be_titled
            and (forms[0].lower in TITLES or entity == ENTITY["PERSON"] != words.entity[start])
        ):
            title = forms[0].lower if forms[0].lower in TITLES else title
            forms, start = forms[1:], start + 1
        if len(forms) > 1 and forms[-1].lower in GENERATIONS:
            generation, forms, end = string_id(forms[-1].lower.rstrip(".")), forms[:-1], end - 1
        lowers = [form.lower for form in forms]
        row = word_tables.rows.get(lowers[0], 0)
        entry = word_tables.entries[row]
        share, document = int(entry["female_share"]), int(words.document[head])
        gender = _GENDER_OF_SHARE[share]
        known = self.bearers.get((document, lowers[0])) if len(forms) == 1 else None
        place = SUPERSENSES[word_tables.supersense[entry["name_sense"]]] in (
            "location",
            "time",
            "group",
        )
        bare = start == 0 or words.tag[start - 1] != TAG["DT"]
        last = word_tables.entries[word_tables.rows.get(lowers[-1], 0)]
        person = bool(
            title
            or known
            or entity == ENTITY["PERSON"]
            or bare
            and len(forms) < 4
            and not place
            and (
                self.person_elsewhere[head]
                or entry["name_frequency"] >= 3
                and (len(forms) == 1 or last["sense"] == last["name_sense"])
            )
        )
        if title in MALE_TITLES or title in FEMALE_TITLES:
            gender, share = (MALE, 1) if title in MALE_TITLES else (FEMALE, 7)
        elif known:
            gender, share = known
        elif len(forms) == 1 and (title or entry["name_frequency"] < 3):
            gender = UNKNOWN  # more likely a surname
        if person and (len(forms) > 1 or title):
            self.bearers[document, lowers[0]] = self.bearers[document, lowers[-1]] = gender, share
        initials = "".join(form.lower[0] for form in forms if form.shape in (TITLE, UPPER))
        spelled = " ".join(lowers)
        return (
            start,
            end,
            name_id(lowers) * (len(forms) > 1 or bool(title) or lowers[0] not in TITLES),
            string_id(title.rstrip(".")) if title else 0,
            generation,
            string_id(initials) if len(initials) > 1 else 0,
            person,
            row,
            ord(lowers[0][0])
            * (-1 if len(lowers[0].rstrip(".")) == 1 else 1),  # < 0: only an initial
            gender,
            title in _SURE_TITLES,
            share,
            word_tables.entries["name_sense"][word_tables.rows.get(spelled, 0)],
        )
