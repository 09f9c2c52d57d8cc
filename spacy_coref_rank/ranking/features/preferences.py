"""What a pronoun's place in its clause suggests about its antecedent: what is woven is no museum.

For each kind of place, a linear map takes the vector of the governing word to the vector that its
nouns tend to have. The maps are counted in the training texts and need no labels.
"""

from collections.abc import Iterable

import numpy as np

from ...core.arrays import Array, Floats, Ints, Records
from ...core.jit import compiled, step
from ...mentions import schema as s
from ...syntax.labels import DEP
from ..analysis import Analysis

_PLACES = ("none", "nsubj", "nsubjpass", "dobj", "pobj", "poss", "subject of a predicate")
_PLACE_OF_DEP = np.array([_PLACES.index(d) if d in _PLACES else 0 for d in DEP.names], np.int64)
_SUBJECT, _PREPOSITIONAL, _PREDICATED = map(_PLACES.index, ("nsubj", "pobj", _PLACES[-1]))
_PREDICATE = DEP.among("acomp attr")
RIDGE = 3.0


@step
def _find_governors(
    mentions: Records,
    dep: Ints,
    parent: Ints,
    word_vector: Ints,
    table: Ints,
) -> None:
    """Write each mention's place, and the row of the vector of the word that selects it.

    Those are the first two rows of ``table``, and the third has room for each word's predicate.
    """
    place, vector, predicate = table[0], table[1], table[2]
    for word in range(len(predicate)):
        predicate[word] = -1
    for word in range(len(dep) - 1, -1, -1):  # from the right, so that the first one stays
        if _PREDICATE[dep[word]]:
            predicate[parent[word]] = word
    for k in range(len(mentions)):
        head = mentions[k].head
        place[k], governor = _PLACE_OF_DEP[dep[head]], parent[head]
        if place[k] == _PREPOSITIONAL:
            governor = parent[governor]
        elif place[k] == _SUBJECT and predicate[governor] >= 0:
            place[k], governor = _PREDICATED, predicate[governor]
        vector[k] = word_vector[governor]


def _sources(analysis: Analysis) -> tuple[Array, ...]:
    """The arguments of ``_find_governors``."""
    mentions, words = analysis.mentions, analysis.words
    vector = analysis.word_tables.lookup(words).vector
    table = np.empty((3, max(len(mentions), len(vector))), np.int64)
    return mentions, words.dep, words.dependencies.parent, vector, table


def count_preferences(analyses: Iterable[Analysis]) -> Array:
    """Return the maps, as float32 [place, axis of the governor, axis of the noun]."""
    parts = []
    for analysis in analyses:
        mentions = analysis.mentions
        rows = np.flatnonzero(s.IS_DESCRIPTION[mentions["kind"]] & (mentions["vector"] > 0))
        _find_governors(*(sources := _sources(analysis)))
        vectors, (place, governor, _) = analysis.word_tables.vectors, sources[-1]
        parts.append((place[rows], vectors[governor[rows]], vectors[mentions["vector"][rows]]))
    place, governors, nouns = map(np.concatenate, zip(*parts, strict=True))
    width = nouns.shape[1]
    ridge, maps = RIDGE * np.eye(width), np.zeros((len(_PLACES), width, width), np.float32)
    nouns = nouns - nouns.sum(0) / max(len(nouns), 1)
    # Dividing by the nouns' covariance makes the score a log ratio of Gaussian likelihoods.
    whiten = np.linalg.inv((nouns.T @ nouns + ridge) / (len(nouns) + RIDGE))
    for number in range(1, len(_PLACES)):
        x, y = governors[place == number], nouns[place == number]
        maps[number] = np.linalg.solve(x.T @ x + ridge, x.T @ y) @ whiten
    return maps


def expectations(analysis: Analysis, maps: Array | None) -> Array:
    """Return float32 [mention, axis]: its product with a noun's vector is the noun's fit."""
    mentions = analysis.mentions
    expected = np.zeros((len(mentions), 0 if maps is None else maps.shape[2]), np.float32)
    if maps is not None:
        _expect(*_sources(analysis), analysis.word_tables.vectors, maps, expected)
    return expected


@compiled
def _expect(
    mentions: Records,
    dep: Ints,
    parent: Ints,
    word_vector: Ints,
    table: Ints,
    vectors: Floats,
    maps: Floats,
    expected: Floats,
) -> None:
    _find_governors(mentions, dep, parent, word_vector, table)
    place, governor = table[0], table[1]
    for k in range(len(mentions)):
        if s.IS_THIRD_PERSON[mentions[k].kind]:
            vector, matrix, total = vectors[governor[k]], maps[place[k]], expected[k]
            for row in range(len(vector)):
                for axis in range(len(total)):
                    total[axis] += vector[row] * matrix[row, axis]
