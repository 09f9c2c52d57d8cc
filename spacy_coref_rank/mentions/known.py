"""The user's lexicon, and how a type or a pronoun that the user knows enters the mention table."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ..core.arrays import Array, Ints
from ..english.word_facts import ALL_FEMALE, ALL_MALE
from ..english.word_tables import FEMALE, MALE, NEUTER, SUPERSENSES, UNKNOWN
from ..readers.lexicon import checked_value
from ..syntax.labels import DEP, ENTITY
from ..syntax.words import Words
from . import schema as s
from .finder import Spans, head_words
from .phrases import PhraseIndex, longest_first

# The type and the pronoun that each value of the lexicon stands for.
VALUES = {
    "male": ("person", "he"),
    "female": ("person", "she"),
    "neuter": (None, "it"),
    "plural": (None, "they"),
    "they": ("person", "they"),
}
_ALL = s.TAKES_HE | s.TAKES_SHE | s.TAKES_IT | s.TAKES_THEY
_HE_OR_SHE, _IT_OR_THEY = s.TAKES_HE | s.TAKES_SHE, s.TAKES_IT | s.TAKES_THEY
# A mention's gender, number, female share and own pronoun, and all pronouns that may stand for it.
_OF_PRONOUN = {
    "he": (MALE, s.SINGULAR, ALL_MALE, s.TAKES_HE, s.TAKES_HE),
    "she": (FEMALE, s.SINGULAR, ALL_FEMALE, s.TAKES_SHE, s.TAKES_SHE),
    "it": (NEUTER, s.SINGULAR, 0, s.TAKES_IT, _IT_OR_THEY),
    "they": (UNKNOWN, s.PLURAL, 0, s.TAKES_THEY, s.TAKES_THEY),
}
# For each type, the recogniser's labels (the usual one first), the semantic class and WordNet's.
_OF_TYPE = {
    "person": ("PERSON", "person", "person"),
    "organization": ("ORG", "organization", "group"),
    "place": ("GPE LOC FAC", "location", "location"),
    "event": ("EVENT", "others", "event"),
    "object": ("PRODUCT", "object", "artifact"),
    "animal": ("O", "others", "animal"),
    "plant": ("O", "object", "plant"),
    "substance": ("PRODUCT", "object", "substance"),
    "time": ("DATE TIME", "date", "time"),
    "other": ("WORK_OF_ART LAW LANGUAGE NORP", "others", "communication"),
}
_MAY_BE_HE_OR_SHE = ("person", "animal", "object")  # a ship is an object


class KnownPhrases:
    """The lexicon: phrases whose pronoun the user knows."""

    def __init__(self, entries: Mapping[str, str]) -> None:
        self.entries = {phrase: checked_value(phrase, value) for phrase, value in entries.items()}
        self._index = PhraseIndex(self.entries.items())

    def matches(self, words: Words) -> list[tuple[int, int, str]]:
        """Return the longest phrase from each word on, without overlaps."""
        found = longest_first(self._index.find(words))
        return [(start, end, values[-1]) for start, end, values in found]


def with_phrases(
    words: Words, spans: Spans, matches: Sequence[tuple], modifiers: bool = False
) -> Spans:
    """Make each range of words one mention. The ranges are in order, and do not overlap.

    A range that only modifies another noun becomes a mention only with ``modifiers``.
    """
    if not matches:
        return spans
    start, end = np.array([match[:2] for match in matches], np.int64).T
    head = head_words(words, start, end)
    match, inside = match_around(spans.head, start, end)
    whole = inside & (spans.start <= start[match]) & (spans.end >= end[match])
    missing = (words.dep[head] != DEP["compound"]) | modifiers
    missing[match[whole & ~goes_on_with_conjunct(words, spans, end[match])]] = False
    kept = spans._replace(refers=spans.refers | whole & modifiers).take(~inside | whole)
    added = Spans(start, end, head, np.ones(len(start), bool))
    merged = kept.followed_by(added.take(missing))
    # A range may already be a mention whose head lies outside it, if the parse crosses it.
    place = merged.start * (len(words) + 1) - merged.end
    return merged.take(np.unique(place, return_index=True)[1])


def match_around(word: Ints, start: Ints, end: Ints) -> tuple[Ints, Array]:
    """Return for each word the nearest of some ordered ranges, and whether the word lies in it."""
    match = np.maximum(start.searchsorted(word, side="right") - 1, 0)
    return match, (start[match] <= word) & (word < end[match])


def goes_on_with_conjunct(words: Words, spans: Spans, after: Ints) -> Array:
    """Return whether each span is a coordination whose second part starts past a given word."""
    conjunct = words.records["conj"][spans.head]
    return (after <= conjunct) & (conjunct < spans.end)


def apply_known(mentions: Array, matches: list[tuple[int, int, str]]) -> None:
    """Give the lexicon's values to the mentions that its matches head."""
    if not matches:
        return
    start, end = np.array([match[:2] for match in matches], np.int64).T
    match, inside = match_around(mentions["head"], start, end)
    for row in np.flatnonzero(inside & (mentions["kind"] != s.COORDINATION)).tolist():
        describe_as(mentions[row], *VALUES[matches[match[row]][2]])


def labels_of(entity_type: str) -> list[int]:
    """Return the codes of the entity recogniser's labels for a type, the usual one first."""
    return ENTITY.codes(_OF_TYPE[entity_type][0])


def describe_as(mention: Any, entity_type: str | None, pronoun: str | None) -> None:
    """Override what the word tables and the entity recogniser said of one mention."""
    if pronoun in ("he", "she"):  # the ranker gives these to people, so a ship counts as one
        entity_type = "person"
    elif pronoun == "it" and not entity_type and mention["semclass"] == s.PERSON:
        entity_type = "organization"
    if entity_type:
        _set_type(mention, entity_type)
    if pronoun == "they" and entity_type == "organization":  # a firm is "it" as well
        mention["refuses"], mention["known"] = _HE_OR_SHE, 1
    elif pronoun:
        gender, number, share, takes, allowed = _OF_PRONOUN[pronoun]
        mention["gender"], mention["number"], mention["female_share"] = gender, number, share
        mention["takes"], mention["refuses"], mention["known"] = takes, _ALL & ~allowed, 1
    if pronoun == "it":
        mention["animacy"], mention["may_be_person"] = s.INANIMATE, 0


def _set_type(mention: Any, entity_type: str) -> None:
    _, semclass, supersense = _OF_TYPE[entity_type]
    is_person, is_alive = entity_type == "person", entity_type in ("person", "animal")
    if mention["semclass"] != s.CLASSES.index(semclass):
        mention["semclass"] = s.CLASSES.index(semclass)
        mention["supersense"], mention["vector"] = SUPERSENSES.index(supersense), 0
        if not is_alive or mention["gender"] == NEUTER:
            mention["gender"], mention["female_share"] = UNKNOWN, 0
            mention["takes"] = mention["refuses"] = 0
    mention["animacy"] = s.ANIMATE if is_alive else s.INANIMATE
    mention["may_be_person"] = is_alive
    if mention["kind"] == s.NAME:
        mention["personal_name"] = is_person
        if mention["entity"] not in labels_of(entity_type):
            mention["entity"] = labels_of(entity_type)[0]
    if is_person:
        mention["refuses"] |= s.TAKES_IT
    elif entity_type in _MAY_BE_HE_OR_SHE:
        mention["refuses"] &= ~s.TAKES_IT
    else:
        mention["refuses"] = _HE_OR_SHE
    mention["takes"] &= ~mention["refuses"]
