"""What a mention says: hashes of its wording, and its class, animacy, gender and number."""

import numpy as np

from ..core.arrays import Ints, Records, record_type
from ..core.jit import compiled, step
from ..learning.features import mixed
from ..syntax.labels import DEP, ENTITY, NOUN, PLURAL, PUNCTUATION, TAG, code_table
from . import schema as s
from .function_words import listed
from .word_tables import FEMALE, MALE, NEUTER, SUPERSENSES, UNKNOWN

_CLASS = s.CLASSES.index
_ORGANIZATION = _CLASS("organization")
_CLASS_OF_ENTITY = code_table(
    ENTITY.names,
    {
        s.PERSON: "PERSON",
        _CLASS("location"): "GPE LOC FAC",
        _ORGANIZATION: "ORG",
        _CLASS("date"): "DATE",
        _CLASS("time"): "TIME",
        _CLASS("money"): "MONEY",
        _CLASS("percent"): "PERCENT",
        _CLASS("object"): "PRODUCT WORK_OF_ART",
    },
)
_CLASS_OF_SUPERSENSE = code_table(
    SUPERSENSES,
    {
        s.PERSON: "person",
        _CLASS("location"): "location",
        _ORGANIZATION: "group",
        _CLASS("date"): "time",
        _CLASS("money"): "possession",
        _CLASS("object"): "animal artifact body food object plant substance",
    },
)
_PERSON_ENTITY = ENTITY["PERSON"]
_PERSON_SENSE, _ANIMAL_SENSE = SUPERSENSES.index("person"), SUPERSENSES.index("animal")

# What each personal pronoun says, by kind; 0 is nothing.
_SAYS = {
    "I": (s.SINGULAR, UNKNOWN, s.PERSON, s.ANIMATE, 0, 0),
    "we": (s.PLURAL, UNKNOWN, s.PERSON, s.ANIMATE, 0, 0),
    "you": (0, UNKNOWN, s.PERSON, s.ANIMATE, 0, 0),
    "he": (s.SINGULAR, MALE, s.PERSON, s.ANIMATE, s.TAKES_HE, s.TAKES_SHE),
    "she": (s.SINGULAR, FEMALE, s.PERSON, s.ANIMATE, s.TAKES_SHE, s.TAKES_HE),
    "it": (s.SINGULAR, NEUTER, 0, s.INANIMATE, s.TAKES_IT, 0),
    "they": (s.PLURAL, UNKNOWN, 0, 0, s.TAKES_THEY, 0),
}
_PRONOUNS = np.zeros(
    len(s.KINDS), record_type("number", "gender", "semclass", "animacy", "takes", "refuses", "type")
)
for _pronoun, _says in _SAYS.items():
    _PRONOUNS[s.KINDS.index(_pronoun)] = (*_says, s.PRONOUN_TYPES.index(_pronoun))

_CONTENT = NOUN | TAG.among("JJ JJR JJS CD VBG VBN FW")
_UNSAID = PUNCTUATION | TAG.among("DT")  # what ``bare`` leaves out
_NUMERAL, _CLITIC = TAG.codes("CD POS")
_COMPOUND = DEP["compound"]
_OF_ROW, _OF_SPELLING = 1, 2  # keep the two kinds of hash apart
_MASK_BITS = 63


@step
def add_wording(mentions: Records, words: Records, singulars: Ints) -> None:
    """Write the hashes and masks of the wording. ``singulars`` has each word's row in the tables.

    A sum of hashes is equal for the same words in any order. A closing *'s* does not count.
    """
    for k in range(len(mentions)):
        m = mentions[k]
        end = m.end - 1 if words[m.end - 1].tag == _CLITIC and m.end - 1 > m.head else m.end
        may_count = s.IS_NOMINAL[m.kind] and m.kind != s.COORDINATION
        pairs = 0
        for i in range(m.start, end):
            word = words[i]
            lemma = mixed(singulars[i], _OF_ROW) if singulars[i] else word.lower
            hashed, bit = mixed(word.lower, _OF_SPELLING), 1 << (lemma >> 8) % _MASK_BITS
            if i > m.start:
                pairs += mixed(word.lower, words[i - 1].lower)
            if not _UNSAID[word.tag]:
                m.bare += hashed
            if i == m.head:
                m.lemma = lemma
                m.core += hashed
                m.word_mask |= bit
            elif _CONTENT[word.tag]:
                m.modifiers += hashed
                m.word_mask |= bit
                if i < m.head:
                    m.core += hashed
                    m.modifier_mask |= bit
            # Its own numbers run from the start to just after the head: "two cats", "Figure 3".
            if may_count and word.tag == _NUMERAL and word.dep != _COMPOUND and i <= m.head + 1:
                m.numbers += hashed
                m.number_mask |= bit
        m.string = mixed(words[m.start].lower, pairs)


@step
def add_meaning(
    mentions: Records,
    words: Records,
    singulars: Ints,
    vectors: Ints,
    entries: Records,
    supersenses: Ints,
) -> None:
    """Write what the pronoun, the entity type and the word tables say of each mention.

    The first two arrays are those of ``WordRows``, and the last two are the word tables'.
    """
    for k in range(len(mentions)):
        m = mentions[k]
        head, entry, is_name = words[m.head], entries[singulars[m.head]], m.kind == s.NAME
        m.vector = vectors[m.head] if vectors[m.head] else entry.vector
        if s.IS_PERSONAL[m.kind]:
            says = _PRONOUNS[m.kind]
            m.number, m.gender, m.pronoun_type = says.number, says.gender, says.type
            m.semclass, m.animacy = says.semclass, says.animacy
            m.takes, m.refuses = says.takes, says.refuses
            continue
        names_person = is_name and head.entity == _PERSON_ENTITY
        is_nominal = s.IS_NOMINAL[m.kind]
        if is_nominal:
            # A lone name is not what it spells: Veronica is no plant. Eton College is a college.
            as_name = names_person or (is_name and (m.head == m.start or entry.sense == 0))
            m.sense = entry.name_sense if as_name else entry.sense
            m.second_sense = entry.second_sense if m.sense == entry.sense else 0
            m.entity, m.supersense = head.entity, supersenses[m.sense]
            m.may_be_person = entry.may_be_person
        m.semclass = _CLASS_OF_ENTITY[m.entity] or _CLASS_OF_SUPERSENSE[m.supersense]

        is_animate = m.semclass == s.PERSON or (m.supersense == _ANIMAL_SENSE and not is_name)
        # The recogniser takes many unfamiliar people for places or firms: a name's type is a hint.
        if is_name:
            is_thing = m.supersense != 0 and m.supersense != _PERSON_SENSE
        else:
            is_typed = m.semclass != 0 or m.supersense != 0 or m.kind == s.THIS
            is_thing = is_typed and m.semclass != _ORGANIZATION
        m.animacy = s.ANIMATE if is_animate else s.INANIMATE if is_thing else 0
        if is_animate or (entry.may_be_person != 0 and entry.gender != UNKNOWN and not is_name):
            m.gender = UNKNOWN if m.kind == s.COORDINATION else entry.gender
        elif is_thing:
            m.gender = NEUTER

        is_plural = PLURAL[head.tag] and not names_person
        if is_plural or m.kind == s.COORDINATION or listed(head).is_plural:
            m.number = s.PLURAL
        elif NOUN[head.tag] or not is_nominal:
            m.number = s.SINGULAR


@compiled
def add_hypernyms(mentions: Records, hypernym: Ints) -> None:
    """Write the four synsets above each mention's sense, given the one above every synset."""
    for k in range(len(mentions)):
        m = mentions[k]
        m.hypernym_1 = hypernym[m.sense]
        m.hypernym_2 = hypernym[m.hypernym_1]
        m.hypernym_3 = hypernym[m.hypernym_2]
        m.hypernym_4 = hypernym[m.hypernym_3]
