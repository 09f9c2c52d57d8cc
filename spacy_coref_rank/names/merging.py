"""After the decoder: merge the clusters that it left apart, and store what the names are."""

import numpy as np

from ..annotations.naming import BEARER, CERTAINTY, NAME, NAMING, TYPES, Naming
from ..annotations.prediction import Prediction
from ..core.arrays import Array
from ..english.word_tables import FEMALE, MALE
from ..mentions import schema as s
from ..syntax.words import Words
from .identities import Identities

_GENDERED = s.TAKES_HE | s.TAKES_SHE
_FLAG_OF_GENDER = np.zeros(len(s.GENDERS), np.uint8)
_FLAG_OF_GENDER[[MALE, FEMALE]] = Naming.MALE.value, Naming.FEMALE.value


def merge_identities(
    mentions: Array, words: Words, identities: Identities | None, prediction: Prediction
) -> None:
    """Join the clusters that share a name, in place, and add the columns for names."""
    identities = identities or Identities()
    _add_columns(mentions, words, identities, prediction.columns)
    if repeats := identities.rows_with(Naming.REPEAT):
        _release(prediction, repeats, mentions)
    if identities.namesakes:
        _join(prediction.cluster, identities, mentions)


def _add_columns(
    mentions: Array, words: Words, identities: Identities, columns: dict[str, Array]
) -> None:
    flags = columns[NAMING] = _FLAG_OF_GENDER[mentions["gender"] * (mentions["kind"] == s.NAME)]
    names = columns[NAME] = np.zeros((len(mentions), 2), "<i4")
    bearers = columns[BEARER] = np.zeros(len(mentions), "<i8")
    for row, own in identities.flags.items():
        flags[row] = flags.item(row) | own.value
    for row, (start, end) in identities.names.items():
        first = words.start_char.item(mentions["start"].item(row))
        names[row] = words.start_char.item(start) - first, words.end_char.item(end - 1) - first
    for row, bearer in identities.bearers.items():
        bearers[row] = bearer
    for row, types in identities.types.items():
        columns[TYPES][row] = CERTAINTY * types


def _release(prediction: Prediction, repeats: list[int], mentions: Array) -> None:
    """Join a name to the mention around it, and leave it out unless a pronoun went to it."""
    cluster = prediction.cluster
    target = np.arange(len(cluster), dtype=np.int64)
    outer, identity = mentions["outer"], _by_cluster(cluster, mentions["identity"])
    for row in repeats:
        kept, given_up = sorted(_root(target, cluster[each]) for each in (outer[row], row))
        if identity[kept] == identity[given_up] or not identity[kept] or not identity[given_up]:
            target[given_up], identity[kept] = kept, identity[kept] or identity[given_up]
    _follow(cluster, target)
    pointed_at = set(prediction.antecedents[s.IS_PERSONAL[mentions["kind"]], 0].tolist())
    idle = [row for row in repeats if row not in pointed_at]
    cluster[idle] = idle


def _join(cluster: Array, identities: Identities, mentions: Array) -> None:
    """Join the clusters that have the same short name, unless something tells them apart.

    A use that is part of another phrase, as in "Mexico City" or "the Church of Scientology", joins
    nothing: the ranker was nearly always right to leave it apart.
    """
    outer = mentions["outer"]
    in_name = (outer >= 0) & (mentions["kind"][outer] == s.NAME)
    is_part = in_name | (mentions["role"] == s.MODIFIER)
    target = np.arange(len(cluster), dtype=np.int64)
    # A cluster has at most one value of each of these.
    exclusive = mentions["identity"], mentions["party"], mentions["takes"] & _GENDERED
    facts = np.stack([_by_cluster(cluster, column) for column in exclusive])
    for namesakes in identities.namesakes:
        first, whole = None, [row for row in namesakes if not is_part[row]]
        for other in sorted({_root(target, own) for own in cluster[whole].tolist()}):
            if first is None:
                first = other
                continue
            ours, theirs = facts[:, first], facts[:, other]
            if not ((ours != theirs) & (ours != 0) & (theirs != 0)).any():
                facts[:, first], target[other] = np.where(ours != 0, ours, theirs), first
    _follow(cluster, target)


def _by_cluster(cluster: Array, column: Array) -> Array:
    """Return for each cluster the value that any of its mentions has in a column, or else 0."""
    values, rows = np.zeros(len(cluster), np.int64), np.flatnonzero(column)
    values[cluster[rows]] = column[rows]
    return values


def _root(target: Array, cluster: int) -> int:
    while target[cluster] != cluster:
        cluster = int(target[cluster])
    return cluster


def _follow(cluster: Array, target: Array) -> None:
    """Rename each cluster after the earliest one that it was joined to, by any chain."""
    while (target[target] != target).any():
        target = target[target]
    cluster[:] = target[cluster]
