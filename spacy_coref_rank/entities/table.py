"""The finished table of entities: the cast, with its mentions, descriptions and known entries."""

from collections.abc import Callable
from dataclasses import replace

from spacy.tokens import Span

from ..annotations.prediction import Prediction
from ..core.spans import Offsets
from ..english.entity_types import PERSON
from ..english.pronouns import is_pronoun_word, pronoun_of
from . import cast as clustering
from .cast import Cast
from .descriptions import descriptions_of
from .entity import Entity, Mention
from .known import known_name_at, with_entries

_LEAST_PERSON = 64  # of the 255 that a mention's types share

# Takes the index of one of a prediction's Docs and a start and end character in that Doc, and
# gives the same characters in the user's text.
ToSource = Callable[[int, int, int], Offsets]


def as_in_doc(doc: int, start: int, end: int) -> Offsets:
    """The ``ToSource`` of a prediction whose one Doc is the user's text."""
    return start, end


def find_entities(prediction: Prediction, to_source: ToSource = as_in_doc) -> Cast:
    """Return the entities of one document, with offsets in the user's text."""
    docs, chars = prediction.doc.tolist(), prediction.chars.tolist()

    def offsets_of(row: int) -> Offsets:
        return to_source(docs[row], *chars[row])

    cast = clustering.find_entities(prediction, offsets_of)
    entities = [
        with_entries(_detailed(entity, rows, prediction, to_source), prediction, rows)
        for entity, rows in zip(cast.entities, cast.rows, strict=True)
    ]
    for group in [entity for entity in entities if entity.members]:
        entities[group.i] = _with_members(group, [entities[member.i] for member in group.members])
    of_row = {row: entities[entity.i] for row, entity in cast.of_row.items()}
    return cast._replace(entities=entities, of_row=of_row)


def _with_members(group: Entity, members: list[Entity]) -> Entity:
    """A group's name lists its members, in order, and the user may have renamed them."""
    name, done = group.name, 0
    for old, new in zip(group.members, members, strict=True):
        if old.name != new.name and (at := name.lower().find(old.name.lower(), done)) >= 0:
            name, done = name[:at] + new.name + name[at + len(old.name) :], at + len(new.name)
    return replace(group, name=name, members=members)


def _detailed(
    entity: Entity, rows: list[int], prediction: Prediction, to_source: ToSource
) -> Entity:
    mentions, named, is_person = [], [], entity.type == "person"
    for row in rows:
        span, doc = prediction.span(row), prediction.doc.item(row)
        start, end = to_source(doc, span.start_char, span.end_char)
        if start == end:  # the label of a speaker who was given apart from the text
            continue
        is_pronoun = _is_pronoun(span)
        name = None if is_pronoun else known_name_at(prediction, row) or prediction.name(row)
        if is_pronoun or name or not is_person or _may_be_person(prediction, row):
            named.append((span, name))
        if name is None:
            mentions.append(Mention(start, end, "pronoun" if is_pronoun else "description"))
        else:
            name_offsets = to_source(doc, name.start_char, name.end_char)
            mentions.append(Mention(start, end, "name", name_offsets))
    is_one = is_person and entity.is_named and entity.pronoun != "they"
    return replace(entity, mentions=mentions, descriptions=descriptions_of(named, is_one))


def _may_be_person(prediction: Prediction, row: int) -> bool:
    """A phrase for a thing in a person's cluster is a wrong link, and describes nobody."""
    types = prediction.columns.get("types")
    return types is None or types.item(row, PERSON) >= _LEAST_PERSON


def _is_pronoun(mention: Span) -> bool:
    """Return whether it is a personal or demonstrative pronoun, perhaps as in "we all"."""
    root = mention.root
    if not is_pronoun_word(root.text.replace("’", "'")):
        return False
    is_conjunct = any(word.dep_ == "conj" and word.i < mention.end for word in root.rights)
    return not is_conjunct and (pronoun_of(root) is not None or not root.tag_.startswith("NN"))
