"""Making names of the words that the user's entries matched, so that later stages read them so."""

from collections.abc import Sequence

from ..core.known import NO_ENTITY
from ..english.entity_types import ABSTRACT, PERSON, PUBLIC_TYPES
from ..english.name_span import CERTAIN, Name, NameIndex
from ..english.titles import TITLE_OF
from ..syntax.columns import COLUMNS
from ..syntax.labels import ENTITY, PROPER, TAG
from ..syntax.words import Words
from .entries import Match
from .known import labels_of

_CONTINUES = COLUMNS.index("continues_entity")
_DETERMINERS = TAG.among("DT PRP$")


def with_known_names(tagged: NameIndex, matches: Sequence[Match]) -> NameIndex:
    """Return the names with the matches in the place of those that they overlap.

    The matched words are retagged in place. What is struck out is no name any more.
    """
    words, replaced, added = tagged.words, set(), []
    for match in matches:
        start, end, entries = match
        numbers = sorted(set(tagged.at[start:end].tolist()) - {-1})
        theirs = [tagged.names[number] for number in numbers]
        if entries[0].type == NO_ENTITY:
            replaced.update(numbers)
            _mark_entity(words, start, end, label=0, continues=False)
        elif any(name.start <= start and end < name.end for name in theirs):
            continue  # a ruler's "Lisbon" is a mention in "Lisbon Metro", and that stays a name
        elif (first := _start_of_name(words, start, end)) is not None:
            replaced.update(numbers)
            added.append(_name(first, match, theirs))
            _retag(words, first, match)
    words.forget_records()
    words.n_in_people = words.entity.tolist().count(ENTITY["PERSON"])
    kept = [name for number, name in enumerate(tagged.names) if number not in replaced]
    return NameIndex(words, sorted(kept + added, key=lambda name: name.start))


def _start_of_name(words: Words, start: int, end: int) -> int | None:
    """Return the first word after any article, or None for a description such as "The captain"."""
    if end - start > 1 and _DETERMINERS[words.tag[start]]:
        start += 1
    has_capital = [not words.spelling(word).text.islower() for word in range(start, end)]
    is_by_place = has_capital == [True] + [False] * (end - start - 1) and end - start > 1
    return start if any(has_capital) and (not is_by_place or PROPER[words.tag[start]]) else None


def _type_of(match: Match) -> str | None:
    """Return the type on which the match's entries agree, if they do."""
    types = {entry.type for entry in match.entries}
    return types.pop() if len(types) == 1 else None


def _name(start: int, match: Match, theirs: list[Name]) -> Name:
    if entity_type := _type_of(match):
        types = CERTAIN[PUBLIC_TYPES.index(entity_type)]
    elif all(entry.pronoun in ("he", "she") for entry in match.entries):
        types = CERTAIN[PERSON]
    else:
        types = theirs[-1].types if theirs else CERTAIN[ABSTRACT]
    return Name(start, match.end, 1.0, types)


def _retag(words: Words, start: int, match: Match) -> None:
    """Give a name the tags and the entity label that the base pipeline should have given it."""
    entity_type, end = _type_of(match), match.end
    is_one_person = entity_type == "person" and all(e.pronoun != "they" for e in match.entries)
    for word in range(start, end):
        if words.spelling(word).text[0].isupper() and (
            is_one_person or not PROPER[words.tag[word]]
        ):
            words.tag[word] = TAG["NNP"]
    while start < end - 1 and entity_type == "person" and words.spelling(start).lower in TITLE_OF:
        start += 1  # the recogniser leaves titles out of a name
    label = words.entity.item(end - 1)
    if entity_type and label not in labels_of(entity_type):
        label = labels_of(entity_type)[0]
    _mark_entity(words, start, end, label, continues=True)


def _mark_entity(words: Words, start: int, end: int, label: int, continues: bool) -> None:
    words.entity[start:end] = label
    for column in (words.continues_entity, words.columns[_CONTINUES]):
        column[start : end + 1] = False
        column[start + 1 : end] = continues
