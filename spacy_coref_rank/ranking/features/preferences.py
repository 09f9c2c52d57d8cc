"""Selectional preferences: the object of "weave" is more likely a rug than a museum.

For each kind of place, a linear map takes the vector of the governing word to the vector that its
nouns tend to have. The maps are counted in the training texts and need no labels.
"""

from collections.abc import Iterable

import numpy as np

from ...core.arrays import Array, Ints
from ...mentions import schema as s
from .._loops import PLACES, expect_nouns, find_governors
from ..analysis import Analysis

RIDGE = 3.0


def _governors(analysis: Analysis) -> tuple[Ints, Ints]:
    """Return each mention's syntactic place, and the vector row of the word that governs it."""
    words = analysis.words
    vector = analysis.word_tables.lookup(words).vector
    return find_governors(analysis.mentions, words.dep, words.dependencies.parent, vector)


def count_preferences(analyses: Iterable[Analysis]) -> Array:
    """Return the maps, as float32 [place, axis of the governor, axis of the noun]."""
    parts = []
    for analysis in analyses:
        mentions = analysis.mentions
        rows = np.flatnonzero(s.IS_DESCRIPTION[mentions["kind"]] & (mentions["vector"] > 0))
        vectors, (place, governor) = analysis.word_tables.vectors, _governors(analysis)
        parts.append((place[rows], vectors[governor[rows]], vectors[mentions["vector"][rows]]))
    place, governors, nouns = map(np.concatenate, zip(*parts, strict=True))
    width = nouns.shape[1]
    ridge, maps = RIDGE * np.eye(width), np.zeros((len(PLACES), width, width), np.float32)
    nouns = nouns - nouns.sum(0) / max(len(nouns), 1)
    # Dividing by the nouns' covariance makes the score a log ratio of Gaussian likelihoods.
    whiten = np.linalg.inv((nouns.T @ nouns + ridge) / (len(nouns) + RIDGE))
    for number in range(1, len(PLACES)):
        x, y = governors[place == number], nouns[place == number]
        maps[number] = np.linalg.solve(x.T @ x + ridge, x.T @ y) @ whiten
    return maps


def expectations(analysis: Analysis, maps: Array | None) -> Array:
    """Return float32 [mention, axis]: its product with a noun's vector is the noun's fit."""
    mentions = analysis.mentions
    if maps is None:
        return np.zeros((len(mentions), 0), np.float32)
    return expect_nouns(mentions["kind"], *_governors(analysis), analysis.word_tables.vectors, maps)
