"""From an analysis to a ``Prediction``: anaphoricity, the decoder, and the passes after it."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from spacy.tokens import Doc

from ..annotations import storage
from ..annotations.prediction import Prediction
from ..core.arrays import Array
from ..core.weights import Weights
from ..dialogue.quotations import attribute_quotations
from ..english.entity_types import ENTITY_TYPES
from ..names.merging import merge_identities
from .analysis import Analysis, anaphoricity_part
from .decoder import N_CANDIDATES, RankingModel, decode
from .headwords import unlink_headwords
from .options import Options, Tables
from .places import locate, places_of
from .scorers.network_model import NetworkModel, NetworkScorer

# For the network, which learns anaphoricity itself: higher values trade recall for precision.
FILTER_THRESHOLD = 0.05
OPTIONAL_PARTS = (
    "names",
    "name_links",
    "heads",
    "mixing",
    "quotations",
    "replacements",
    "context",
    "follow_ups",
)
DEFAULT_KERNEL = "drt+dcpt"  # filters for a model that has no classifier of its own


def ranker_parts(weights: Weights) -> list[str]:
    """Return the names of the parts that ranking with these weights runs on."""
    names = ["lexicon", "parser", "mentions", "ranker"]
    if "ranker" in weights:
        kernel = weights.part("ranker").meta["kernel"]
        if kernel or anaphoricity_part(DEFAULT_KERNEL) in weights:
            names.append(anaphoricity_part(kernel or DEFAULT_KERNEL))
    return names + [name for name in OPTIONAL_PARTS if name in weights]


class Settings(NamedTuple):
    """The settings of ``coref_ranker`` that bear on the decoder; see docs/api.md."""

    threshold: float = 0.0
    filters: bool = False
    filter_threshold: float | None = None


def decoder_inputs(
    model: RankingModel, analysis: Analysis, docs: Sequence[Doc], settings: Settings
) -> tuple[Tables, Array | None]:
    """Return the decoder's tables, and the anaphoricity that is its evidence or its filter.

    A filter that the user asks for prefers the scores of an earlier component on ``docs``.
    """
    evidence = resolvable = None
    scores: Array | None
    if model.filters or settings.filters:
        scores = _scores_on(analysis, () if model.filters else docs)
        if np.isnan(scores).any():
            own = analysis.anaphoricity(model.kernel or DEFAULT_KERNEL)
            scores = np.where(np.isnan(scores), own, scores)
        choices = settings.filter_threshold, model.filter_threshold, FILTER_THRESHOLD
        resolvable = scores >= next(choice for choice in choices if choice is not None)
    else:
        scores = evidence = analysis.anaphoricity(model.kernel) if model.kernel else None
    tables = Tables.of(
        analysis,
        model.scope,
        model.paths,
        preferences=model.preferences,
        anaphoricity=evidence,
        resolvable=resolvable,
        closest_first=model.closest_first,
        threshold=settings.threshold,
    )
    return tables, scores


def decode_with(model: RankingModel, analysis: Analysis, resolvable: Array | None = None) -> Array:
    """Return each mention's cluster by one of the papers' models, behind the given filter."""
    tables = Tables.of(
        analysis, model.scope, model.paths, resolvable=resolvable, closest_first=model.closest_first
    )
    return decode(tables, model.scorer(analysis)).cluster


def rank(
    model: RankingModel,
    analysis: Analysis,
    docs: Sequence[Doc],
    settings: Settings,
    observe: Callable[[int, Options, Any], None] | None = None,
) -> Prediction:
    """Cluster the mentions. ``observe`` is shown each mention's options, and the scorer."""
    if len(analysis.spans.start) == 0 and isinstance(model, NetworkModel):
        prediction = _without_mentions(docs, settings.filters or bool(model.kernel))
    else:
        prediction = _decoded(model, analysis, docs, settings, observe)
    if isinstance(model, NetworkModel):  # the papers' systems go without our passes
        mentions = analysis.mentions
        prediction.columns["voice"] = mentions["voice"].astype("<i4")
        merge_identities(mentions, analysis.words, analysis.identities, prediction)
        unlink_headwords(prediction.cluster, mentions, analysis.words, analysis.word_tables)
        if analysis.entities:
            analysis.entities.obey(mentions, prediction)
        if dialogue := analysis.dialogue:
            attribute_quotations(
                analysis.words, mentions, dialogue, analysis.weights, prediction, analysis.encoding
            )
    if analysis.entities:  # the user has the last word, also over the quotations' pass
        analysis.entities.obey(analysis.mentions, prediction)
    if model.scope.events:
        # A verb that nothing took up was a candidate, but is no mention to the user.
        is_alone = np.bincount(prediction.cluster)[prediction.cluster] == 1
        prediction.columns["idle"] = is_alone & (analysis.mentions["is_event"] != 0)
    return prediction


def _without_mentions(docs: Sequence[Doc], has_anaphoricity: bool) -> Prediction:
    """What ``_decoded`` makes of no mentions with the network. It takes no trees to know that."""
    columns = {"anaphoricity": np.empty(0, "<f4")} if has_anaphoricity else {}
    return Prediction(
        docs,
        doc=np.empty(0, np.int64),
        tokens=np.empty((0, 2), np.int64),
        chars=np.empty((0, 2), np.int64),
        cluster=np.empty(0, np.int64),
        refers=np.empty(0, bool),
        score=np.empty(0, np.float32),
        antecedents=np.empty((0, N_CANDIDATES), np.int64),
        probabilities=np.empty((0, N_CANDIDATES), np.float32),
        columns={**columns, "types": np.empty((0, len(ENTITY_TYPES)), np.uint8)},
    )


def _decoded(
    model: RankingModel,
    analysis: Analysis,
    docs: Sequence[Doc],
    settings: Settings,
    observe: Callable[[int, Options, Any], None] | None,
) -> Prediction:
    """The decoder's own result. Its tables and its scorer are freed on return."""
    tables, scores = decoder_inputs(model, analysis, docs, settings)
    scorer = model.scorer(analysis)
    analysis.words.forget_records()
    record = (lambda k, options: observe(k, options, scorer)) if observe else None
    decisions = decode(tables, scorer, record=record)
    places = places_of(analysis)
    prediction = Prediction(
        docs,
        doc=places.doc,
        tokens=places.tokens,
        chars=places.chars,
        cluster=decisions.cluster,
        refers=analysis.mentions["refers"].astype(bool),
        score=decisions.score,
        antecedents=decisions.antecedents,
        probabilities=decisions.probabilities,
        columns={} if scores is None else {"anaphoricity": scores.astype("<f4")},
    )
    if isinstance(scorer, NetworkScorer):
        prediction.columns["types"] = scorer.entity_types()
    return prediction


def _scores_on(analysis: Analysis, docs: Sequence[Doc]) -> Array:
    scores = np.full(len(analysis.mentions), np.nan, np.float64)
    for doc, at in zip(docs, locate(analysis, len(docs)), strict=True):
        if table := storage.read_table(doc, storage.MENTIONS):
            stored = dict(
                zip(map(tuple, table["chars"].tolist()), table["anaphoricity"], strict=True)
            )
            scores[at.rows] = [stored.get(tuple(chars), np.nan) for chars in at.chars.tolist()]
    return scores
