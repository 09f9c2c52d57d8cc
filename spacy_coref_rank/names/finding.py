"""A batch's names: those that the reader tags, a transcript's speakers, a contract's parties."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ..core.arrays import Array
from ..core.weights import Weights
from ..english.entity_types import ORGANIZATION, PERSON
from ..english.name_reader import read_names
from ..english.name_span import CERTAIN, Name, NameIndex
from ..english.word_facts import Dictionary, dictionary_of
from ..english.word_tables import WordTables
from ..syntax.words import Words
from .definitions import find_definitions
from .prose import Range
from .term_mentions import party_names
from .term_uses import Definition


class FoundNames(NamedTuple):
    """The names of a batch, and the first words of those that the text's layout gives."""

    names: NameIndex
    speakers: frozenset[int]
    parties: frozenset[int]


def find_names(
    words: Words,
    weights: Weights,
    labels: Sequence[Range] = (),
    encoded: tuple[Array, Array] | None = None,
) -> FoundNames:
    """``labels`` are the speakers' names, and ``encoded`` the scores of a names head."""
    tagged = NameIndex(words, read_names(words, weights, encoded))
    definitions = find_definitions(words)
    ranges = party_names(words, definitions) if definitions else []
    long_forms = [name for each in definitions if (name := _long_form(tagged, each))]
    if not (labels or ranges or long_forms):
        return FoundNames(tagged, frozenset(), frozenset())
    dictionary = dictionary_of(weights.load("lexicon", WordTables))
    speakers = [_speaker(tagged, *label, dictionary) for label in labels]
    parties = [_party(tagged, *each) for each in ranges]
    names = NameIndex(words, _without_overlaps(speakers + parties + long_forms + tagged.names))
    return FoundNames(names, _starts(speakers), _starts(parties))


def _without_overlaps(names: list[Name]) -> list[Name]:
    """Return the names in text order. Of two that overlap, the one that is listed first stays."""
    taken: set[int] = set()
    kept = []
    for name in names:
        if taken.isdisjoint(range(name.start, name.end)):
            taken.update(range(name.start, name.end))
            kept.append(name)
    return sorted(kept, key=lambda name: name.start)


def _starts(names: Iterable[Name]) -> frozenset[int]:
    return frozenset(name.start for name in names)


def _overlapping(tagged: NameIndex, start: int, end: int) -> list[Name]:
    return [tagged.names[number] for number in set(tagged.at[start:end].tolist()) - {-1}]


def _speaker(tagged: NameIndex, start: int, end: int, dictionary: Dictionary) -> Name:
    """A label is a person's. Its score is 0 if it is no proper name: "Speaker 1", "Host"."""
    name = Name(start, end, 1.0, CERTAIN[PERSON])
    title, own = name.parts(tagged.words)[:2]
    is_numbered = not own or len(own[-1]) == 1 and not dictionary(own[0]).is_given_name
    if is_numbered or any(map(str.isdigit, own[-1])):
        return name._replace(score=0.0)
    is_tagged = any(other.is_person for other in _overlapping(tagged, start, end))
    is_role = all(dictionary(word).is_word for word in own) and not is_tagged
    is_role |= all(dictionary(word).noun_class == "person" for word in own)
    is_proper = bool(title) or dictionary(own[0]).is_given_name or not is_role
    return name._replace(score=float(is_proper))


def _long_form(tagged: NameIndex, definition: Definition) -> Name | None:
    """An acronym shows how far its long form goes, where the tagger has cut that in pieces."""
    if not definition.is_acronym or not definition.meaning:
        return None
    start, end = definition.meaning
    found = [name for name in _overlapping(tagged, start, end) if start <= name.start]
    if len(found) < 2 or not tagged.words.spelling(end - 1).text.istitle():
        return None
    return Name(start, end, 1.0, np.mean([name.types for name in found], axis=0))


def _party(tagged: NameIndex, start: int, end: int) -> Name:
    """A party is a person if the tagger reads it as one name of a person."""
    name, found = Name(start, end, 1.0, CERTAIN[ORGANIZATION]), _overlapping(tagged, start, end)
    is_person = len(found) == 1 and found[0].is_person and not name.parts(tagged.words).legal_form
    return name._replace(types=CERTAIN[PERSON]) if is_person else name
