"""From clusters of mentions to entities."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from spacy.tokens import Span

from ..annotations.known import listed_rows
from ..annotations.naming import NAMING, Naming
from ..annotations.prediction import Prediction
from ..core.arrays import Array
from ..core.spans import Offsets
from ..english.main_mention import main_mention
from ..english.names import fullest_name, name_in, spelled
from .entity import Entity
from .groups import find_groups
from .kinds import pronoun_for, pronouns_used, type_of

MIN_GROUP_SCORE = 0.5
_MAX_INNER = 40  # mentions between a name and the phrase that it ends
_UNNAMED_LABELS = ("NORP", "LANGUAGE")  # "Italian", when it occurs once, names nothing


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
    in its Doc. A mention without characters, such as the label of a given speaker, only names.
    """
    chars = prediction.chars.tolist()
    offsets_of = offsets_of_row or (lambda row: (chars[row][0], chars[row][1]))
    naming = prediction.columns.get(NAMING, np.zeros(len(chars), np.uint8))
    groups = [group for group in find_groups(prediction) if group.score >= MIN_GROUP_SCORE]
    needed = {row for group in groups for row in (group.rows[0], *group.members)}
    for column in prediction.quotes.keys() & {"speaker", "addressee"}:
        needed.update(prediction.quotes[column].tolist())
    needed.update(listed_rows(prediction))
    clusters, repeats = _clusters(prediction, naming)
    cast, numbers = Cast([], [], {}), {}
    for rows in clusters:
        if len(rows) == 1 and rows[0] not in needed and not _is_name(prediction.span(rows[0])):
            continue
        offsets = [(start, end) for start, end in map(offsets_of, rows) if start < end]
        if offsets:
            inner = [repeat for row in rows for repeat in repeats.get(row, ())]
            numbers.update(dict.fromkeys(rows + inner, len(cast.entities)))
            cast.entities.append(_entity(prediction, naming, rows, inner, len(cast.rows), offsets))
            cast.rows.append(rows)
    for group in groups:
        number, members = numbers[group.rows[0]], [numbers[row] for row in group.members]
        cast.entities[number] = _as_group(
            cast.entities[number], [cast.entities[i] for i in members]
        )
    cast.of_row.update((row, cast.entities[number]) for row, number in numbers.items())
    return cast


def _clusters(
    prediction: Prediction, naming: Array
) -> tuple[list[list[int]], dict[int, list[int]]]:
    """The rows of each cluster, and for a row the lone names inside it that repeat it."""
    clusters: dict[int, list[int]] = {}
    for row, cluster in enumerate(prediction.cluster.tolist()):
        clusters.setdefault(cluster, []).append(row)
    repeats: dict[int, list[int]] = {}
    for row in np.flatnonzero(naming & Naming.REPEAT).tolist():
        if clusters.get(row) == [row] and (outer := _outer(prediction, row, clusters)) is not None:
            del clusters[row]
            repeats.setdefault(outer, []).append(row)
    return list(clusters.values()), repeats


def _outer(prediction: Prediction, row: int, clusters: dict[int, list[int]]) -> int | None:
    """The nearest mention around a row that has not been given to another."""
    for other in range(row - 1, max(row - _MAX_INNER, 0) - 1, -1):
        around = prediction.tokens[other, 1] >= prediction.tokens[row, 1]
        in_same_doc = prediction.doc[other] == prediction.doc[row]
        if around and in_same_doc and prediction.cluster[other] in clusters:
            return other
    return None


def _is_name(mention: Span) -> bool:
    """Whether a lone mention is a name, and not the end of one: "Institute of *Technology*"."""
    root = mention.root
    is_piece = mention[0].ent_iob_ == "I" and root.ent_type_ != "PERSON"
    return not is_piece and root.ent_type_ not in _UNNAMED_LABELS and name_in(mention) is not None


def _entity(
    prediction: Prediction,
    naming: Array,
    rows: list[int],
    inner: list[int],
    number: int,
    offsets: list[Offsets],
) -> Entity:
    mentions = [prediction.span(row) for row in rows]
    name = fullest_name(mentions)
    main, pronouns = name or main_mention(mentions), pronouns_used(mentions)
    types = prediction.columns.get("types")
    entity_type = type_of(mentions, pronouns, None if types is None else types[rows], naming[rows])
    is_term = bool((naming[rows] & Naming.TERM).all())
    return Entity(
        i=number,
        name=spelled(main),
        type=entity_type,
        pronoun=pronoun_for(main, entity_type, pronouns, naming[rows]),
        aliases=_aliases(spelled(main), mentions + [prediction.span(row) for row in inner]),
        offsets=offsets,
        is_named=name is not None and not is_term,
    )


def _aliases(name: str, mentions: list[Span]) -> list[str]:
    """The other names, the most used first. Capitals and "the" make no new one."""
    wordings = Counter(mention.text for mention in mentions)
    uses: Counter[str] = Counter()
    for mention in mentions:
        if (count := wordings.pop(mention.text, 0)) and (alias := name_in(mention)):
            uses[_without_article(spelled(alias))] += count
    aliases = {_without_article(name).casefold(): name}
    for wording, _ in uses.most_common():
        aliases.setdefault(wording.casefold(), wording)
    return list(aliases.values())[1:]


def _without_article(name: str) -> str:
    return name[4:] if name.startswith(("the ", "The ", "THE ")) else name


def _as_group(entity: Entity, members: list[Entity]) -> Entity:
    first, *others = (member.name for member in members)
    others = [_in_mid_sentence(name) for name in others]
    name = f"{', '.join([first, *others[:-1]])} and {others[-1]}"
    return replace(
        entity, name=name, type="person", pronoun="they", is_named=False, members=members
    )


def _in_mid_sentence(name: str) -> str:
    return name[0].lower() + name[1:] if name.startswith(("The ", "A ", "An ")) else name
