"""From an analysis to a ``Prediction``: anaphoricity, the decoder, and the passes after it."""

from collections.abc import Callable, Sequence

import numpy as np
from spacy.tokens import Doc

from ..annotations import storage
from ..annotations.prediction import Prediction
from ..core.arrays import Array
from ..core.weights import Weights
from .analysis import Analysis, anaphoricity_part
from .decoder import RankingModel, decode
from .identities import merge_identities
from .places import locate
from .quotations import attribute_quotations

DEFAULT_KERNEL = "drt+dcpt"  # filters for a model that has no classifier of its own


def ranker_parts(weights: Weights) -> list[str]:
    """Return the names of the parts that ranking with these weights runs on."""
    names = ["lexicon", "parser", "mentions", "ranker"]
    if "ranker" in weights:
        kernel = weights.part("ranker").meta["kernel"]
        if kernel or anaphoricity_part(DEFAULT_KERNEL) in weights:
            names.append(anaphoricity_part(kernel or DEFAULT_KERNEL))
    return names


def rank(
    model: RankingModel,
    analysis: Analysis,
    docs: Sequence[Doc],
    *,
    threshold: float = 0.0,
    filters: bool = False,
    observe: Callable | None = None,
) -> Prediction:
    """A filter prefers the scores of an earlier ``anaphoricity`` component on ``docs``."""
    scores: Array | None
    if model.filters or filters:
        scores = _scores_on(analysis, () if model.filters else docs)
        if np.isnan(scores).any():
            own = analysis.anaphoricity(model.kernel or DEFAULT_KERNEL)
            scores = np.where(np.isnan(scores), own, scores)
        decisions = decode(
            model, analysis, resolvable=scores >= 0.5, threshold=threshold, observe=observe
        )
    else:
        scores = analysis.anaphoricity(model.kernel) if model.kernel else None
        decisions = decode(
            model, analysis, anaphoricity=scores, threshold=threshold, observe=observe
        )
    words, mentions = analysis.words, analysis.mentions
    first, last = mentions["start"], mentions["end"] - 1
    prediction = Prediction(
        docs,
        doc=words.piece[first],
        tokens=np.stack([words.token[first], words.token[last] + 1], axis=1),
        chars=np.stack([words.start_char[first], words.end_char[last]], axis=1),
        cluster=decisions.cluster.copy(),
        refers=mentions["refers"] > 0,
        score=decisions.score,
        antecedents=decisions.antecedents,
        probabilities=decisions.probabilities,
        columns={} if scores is None else {"anaphoricity": scores.astype("<f4")},
    )
    if model.scope.extended:  # the papers' systems go without our passes
        merge_identities(analysis, prediction)
        attribute_quotations(analysis, prediction)
    return prediction


def _scores_on(analysis: Analysis, docs: Sequence[Doc]) -> Array:
    scores = np.full(len(analysis.mentions), np.nan)
    for doc, at in zip(docs, locate(analysis, len(docs)), strict=True):
        if table := storage.read_table(doc, storage.MENTIONS):
            stored = dict(
                zip(map(tuple, table["chars"].tolist()), table["anaphoricity"], strict=True)
            )
            scores[at.rows] = [stored.get(tuple(chars), np.nan) for chars in at.chars.tolist()]
    return scores
