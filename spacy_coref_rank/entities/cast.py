"""From clusters of mentions to entities."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from spacy.tokens import Span

from ..annotations.known import linking_key, listed_rows
from ..annotations.naming import BEARER, NAMING, TYPES, Naming
from ..annotations.prediction import Prediction
from ..core.arrays import Array
from ..core.spans import Offsets
from ..english.main_mention import is_nominal, main_mention
from ..english.name_parts import folded
from ..english.names import Named, fullest_name, spelled
from .entity import Entity
from .groups import find_groups
from .kinds import pronoun_for, pronouns_used, type_of

MIN_GROUP_SCORE = 0.5
_MAX_INNER = 40  # mentions between a name and the phrase that it ends
_IN_CLAUSE = frozenset("nsubj nsubjpass dobj dative pobj poss".split())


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
    for rows in _joined_by_name(prediction, naming, clusters):
        inner = [repeat for row in rows for repeat in repeats.get(row, ())]
        names = [prediction.named(row) for row in rows + inner]
        if not any(names) and needed.isdisjoint(rows) and not _is_described(prediction, rows):
            continue
        offsets = [(start, end) for start, end in map(offsets_of, rows) if start < end]
        if offsets:
            numbers.update(dict.fromkeys(rows + inner, len(cast.entities)))
            cast.entities.append(_entity(prediction, naming, rows, names, len(cast.rows), offsets))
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
    """Return the rows of each cluster, and for a row the lone names inside it that repeat it."""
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
    """Return the nearest mention around a row that has not been given to another."""
    for other in range(row - 1, max(row - _MAX_INNER, 0) - 1, -1):
        around = prediction.tokens[other, 1] >= prediction.tokens[row, 1]
        in_same_doc = prediction.doc[other] == prediction.doc[row]
        if around and in_same_doc and prediction.cluster[other] in clusters:
            return other
    return None


def _joined_by_name(
    prediction: Prediction, naming: Array, clusters: list[list[int]]
) -> list[list[int]]:
    """Put "Lisbon" in "the Lisbon office" with the city, though the ranker left it unlinked.

    A cluster is joined to another only if all of its names are that loose, or if both have the
    label of one speaker.
    """
    if BEARER not in prediction.columns:
        return clusters
    bearers, is_loose = prediction.columns[BEARER].tolist(), (naming & Naming.LOOSE).tolist()
    homes: dict[int, list[int]] = {}
    for rows in clusters:
        for row in rows:
            if bearers[row] and not is_loose[row]:
                homes.setdefault(bearers[row], rows)
    kept = []
    for rows in clusters:
        named = [row for row in rows if bearers[row]]
        labels = [row for row in named if naming[row] & Naming.SPEAKER]
        is_free = bool(labels or named and all(is_loose[row] for row in named))
        is_free = is_free and not linking_key(prediction, rows)
        home = homes.setdefault(bearers[(labels or named)[0]], rows) if is_free else rows
        if home is rows:
            kept.append(rows)
        else:
            home += rows
    return sorted(sorted(rows) for rows in kept)


def _is_described(prediction: Prediction, rows: list[int]) -> bool:
    """Return whether the text comes back to something, and has more than pronouns for it.

    Words with a capital that are no name, such as "Perfect.", need more than their repetition.
    """
    if len(rows) == 1:
        return False
    phrases = [span for span in map(prediction.span, rows) if is_nominal(span)]
    return 0 < len(phrases) < len(rows) or any(map(_is_common_phrase, phrases))


def _is_common_phrase(mention: Span) -> bool:
    root = mention.root
    is_argument = root.dep_ in _IN_CLAUSE and root.tag_ != "NNP"
    return root.is_lower or is_argument or mention[0].tag_ in ("DT", "PRP$")


def _entity(
    prediction: Prediction,
    naming: Array,
    rows: list[int],
    names: list[Named | None],
    number: int,
    offsets: list[Offsets],
) -> Entity:
    """``names`` are those of the rows, and then those that repeat them."""
    mentions, own = [prediction.span(row) for row in rows], names[: len(rows)]
    name = fullest_name(mentions, own)
    main, pronouns = name or main_mention(mentions, own), pronouns_used(mentions)
    types = prediction.columns.get(TYPES)
    entity_type = type_of(mentions, own, None if types is None else types[rows], naming[rows])
    return Entity(
        i=number,
        name=spelled(main),
        type=entity_type,
        pronoun=pronoun_for(main, entity_type, pronouns, naming[rows]),
        aliases=_aliases(spelled(main), filter(None, names)),
        offsets=offsets,
        is_named=any(each and not each.is_term for each in own),
    )


def _aliases(name: str, names: Iterable[Named]) -> list[str]:
    """Return the other names, the most used first. Capitals and "the" make no new one."""
    aliases = {_alias_key(name): name}
    for wording, _ in Counter(spelled(each.span) for each in names).most_common():
        aliases.setdefault(_alias_key(wording), wording)
    return list(aliases.values())[1:]


def _alias_key(name: str) -> tuple[str, ...]:
    words = tuple(map(folded, name.split()))
    return words[1:] if words[0] in ("the", "this") else words


def _as_group(entity: Entity, members: list[Entity]) -> Entity:
    first, *others = (member.name for member in members)
    others = [_in_mid_sentence(name) for name in others]
    name = f"{', '.join([first, *others[:-1]])} and {others[-1]}"
    return replace(
        entity, name=name, type="person", pronoun="they", is_named=False, members=members
    )


def _in_mid_sentence(name: str) -> str:
    return name[0].lower() + name[1:] if name.startswith(("The ", "A ", "An ")) else name
