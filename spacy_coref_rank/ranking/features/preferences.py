"""What a pronoun's place in its clause suggests about its antecedent: what is woven is no museum.

For each kind of place, a linear map takes the vector of the governing word to the vector that its
nouns tend to have. The maps are counted in the training texts and need no labels.
"""

from collections.abc import Iterable

import numpy as np

from ...core.arrays import Array
from ...mentions import schema as s
from ...syntax.labels import DEP
from ..analysis import Analysis

_PLACES = ("none", "nsubj", "nsubjpass", "dobj", "pobj", "poss", "subject of a predicate")
_PLACE_OF_DEP = np.array([_PLACES.index(d) if d in _PLACES else 0 for d in DEP.names], np.int64)
_SUBJECT, _PREPOSITIONAL, _PREDICATED = map(_PLACES.index, ("nsubj", "pobj", _PLACES[-1]))
_PREDICATE = DEP.among("acomp attr")
RIDGE = 3.0


def _governors(analysis: Analysis, rows: Array) -> tuple[Array, Array]:
    """Return the place of each of these mentions, and the vector of the word that selects it."""
    words, head = analysis.words, analysis.mentions["head"][rows]
    parent, place = words.dependencies.parent, _PLACE_OF_DEP[words.dep[head]]
    governor = parent[head]
    predicate = words.dependencies.first_child(_PREDICATE[words.dep])[governor]
    predicated = (place == _SUBJECT) & (predicate >= 0)
    governor = np.where(place == _PREPOSITIONAL, parent[governor], governor)
    governor[predicated], place[predicated] = predicate[predicated], _PREDICATED
    tables = analysis.word_tables
    return place, tables.vectors[tables.vector_rows(words)[governor]]


def count_preferences(analyses: Iterable[Analysis]) -> Array:
    """Return the maps, as float32 [place, axis of the governor, axis of the noun]."""
    parts = []
    for analysis in analyses:
        mentions = analysis.mentions
        rows = np.flatnonzero(s.IS_DESCRIPTION[mentions["kind"]] & (mentions["vector"] > 0))
        nouns = analysis.word_tables.vectors[mentions["vector"][rows]]
        parts.append((*_governors(analysis, rows), nouns))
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
    rows = np.flatnonzero(s.IS_THIRD_PERSON[mentions["kind"]])
    if maps is not None and len(rows):
        place, governors = _governors(analysis, rows)
        expected[rows] = (governors @ maps)[place, np.arange(len(rows), dtype=np.int64)]
    return expected
