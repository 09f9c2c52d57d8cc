"""From clusters of mentions to entities."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from spacy.tokens import Span

from ..annotations.prediction import Prediction
from ..core.spans import Offsets
from ..english.main_mention import main_mention
from ..english.names import name_in, spelled
from ..english.pronouns import as_pronoun
from .entity import Entity

_TYPE_OF_LABEL = {"PERSON": "person", "ORG": "organization", "GPE": "place", "LOC": "place"}


class Cast(NamedTuple):
    """The entities of a text, and which of them each mention belongs to."""

    entities: list[Entity]  # by first mention
    rows: list[list[int]]  # [entity]: the prediction's rows of its mentions
    of_row: dict[int, Entity]  # a mention that belongs to no entity is missing


def find_entities(
    prediction: Prediction, offsets_of_row: Callable[[int], Offsets] | None = None
) -> Cast:
    """Return the entities of one document: its clusters, and whoever is named or speaks once.

    ``offsets_of_row`` gives a mention's characters in the user's text. By default they are those
    in its Doc.
    """
    offsets = offsets_of_row or (lambda row: tuple(prediction.chars[row].tolist()))
    speakers = set(prediction.quotes["speaker"].tolist()) if prediction.quotes else set()
    clusters: dict[int, list[int]] = {}
    for row, cluster in enumerate(prediction.cluster.tolist()):
        clusters.setdefault(cluster, []).append(row)
    cast = Cast([], [], {})
    for rows in clusters.values():
        mentions = [prediction.span(row) for row in rows]
        names = Counter(spelled(name) for name in map(name_in, mentions) if name)
        if len(rows) == 1 and not names and rows[0] not in speakers:
            continue
        main = main_mention(mentions)
        entity = Entity(
            i=len(cast.entities),
            name=spelled(main),
            type=_TYPE_OF_LABEL.get(main.root.ent_type_, "other"),
            pronoun=_pronoun(mentions),
            aliases=[name for name, _ in names.most_common() if name != spelled(main)],
            offsets=[offsets(row) for row in rows],
        )
        cast.entities.append(entity)
        cast.rows.append(rows)
        cast.of_row.update(dict.fromkeys(rows, entity))
    return cast


def _pronoun(mentions: list[Span]) -> str | None:
    used = Counter(p.base for p in map(as_pronoun, mentions) if p and p.person == 3)
    return used.most_common(1)[0][0] if used else None
