"""Merge the clusters that the left-to-right pass left apart."""

import numpy as np

from ..annotations.naming import NAMING, Naming
from ..annotations.prediction import Prediction
from ..core.arrays import Array
from ..english.word_tables import FEMALE, MALE
from ..mentions import schema as s
from .identities import Identities

_GENDERED = s.TAKES_HE | s.TAKES_SHE
_FLAG_OF_GENDER = np.zeros(len(s.GENDERS), np.uint8)
_FLAG_OF_GENDER[[MALE, FEMALE]] = Naming.MALE.value, Naming.FEMALE.value
_FLAGS_OF_LISTS = [int(flag) for flag in (Naming.PERSON, Naming.THING, Naming.TERM, Naming.REPEAT)]


def merge_identities(
    mentions: Array, identities: Identities | None, prediction: Prediction
) -> None:
    """Join the clusters that share a name, in place, and store what each name was found to be."""
    if identities is None:
        return
    prediction.columns[NAMING] = _naming(mentions, identities)
    if identities.repeats:
        _release(prediction, identities.repeats, mentions)
    if identities.namesakes:
        _join(prediction.cluster, identities, mentions)


def _naming(mentions: Array, identities: Identities) -> Array:
    flags = _FLAG_OF_GENDER[mentions["gender"] * (mentions["kind"] == s.NAME)]
    listed = identities.people, identities.things, identities.terms, identities.repeats
    for flag, rows in zip(_FLAGS_OF_LISTS, listed, strict=True):
        for row in rows:
            flags[row] = flags.item(row) | flag
    return flags


def _release(prediction: Prediction, repeats: list[int], mentions: Array) -> None:
    """Join a name to the mention around it, and leave it out unless a pronoun went to it."""
    cluster = prediction.cluster
    target = np.arange(len(cluster), dtype=np.int64)
    for row in sorted(repeats):
        kept, given_up = sorted((target[cluster[mentions["outer"][row]]], target[cluster[row]]))
        target[given_up] = kept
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
    facts = np.zeros((len(exclusive), len(cluster)), np.int64)
    for values, column in zip(facts, exclusive, strict=True):
        rows = np.flatnonzero(column)
        values[cluster[rows]] = column[rows]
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


def _root(target: Array, cluster: int) -> int:
    while target[cluster] != cluster:
        cluster = int(target[cluster])
    return cluster


def _follow(cluster: Array, target: Array) -> None:
    """Rename each cluster after the earliest one that it was joined to, by any chain."""
    while (target[target] != target).any():
        target = target[target]
    cluster[:] = target[cluster]
