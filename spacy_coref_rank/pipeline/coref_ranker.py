"""The ``coref_ranker`` component."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example

from ..analysis import Analysis, anaphoricity_part
from ..arrays import Array
from ..mentions.known import KnownPhrases, read_entries
from ..ranking.decoder import Decisions, RankingModel, decode
from ..ranking.encoder import require_extra
from ..ranking.models import load_ranker
from . import storage, views
from .anaphoricity import locate
from .component import Component, choose

DEFAULT_KERNEL = "drt+dcpt"  # filters for a model that has no classifier of its own


class Ranking(NamedTuple):
    analysis: Analysis
    anaphoricity: Array | None
    decisions: Decisions

    def clusters(self, rows: slice, singletons: bool) -> list[list[int]]:
        """Mention numbers, counted from the start of ``rows``."""
        members = defaultdict(list)
        for i, cluster in enumerate(self.decisions.cluster[rows].tolist()):
            members[cluster].append(i)
        refers = self.analysis.mentions["refers"][rows]
        return [
            group for group in members.values() if len(group) > 1 or singletons and refers[group[0]]
        ]


class CorefRanker(Component):
    def __init__(
        self,
        nlp: Language,
        name: str,
        pretrained: str | None,
        *,
        threshold: float,
        lexicon: dict[str, str] | str | None,
        singletons: bool,
        anaphoricity: str,
        mentions: str | None,
        encoder: str | None,
        scorer: Callable | None,
    ) -> None:
        super().__init__(nlp, name, pretrained)
        if not 0 <= threshold <= 1:
            raise ValueError(f"threshold is {threshold}; it is a probability, from 0 to 1.")
        self.threshold, self.singletons, self.mentions = threshold, singletons, mentions
        self.anaphoricity = choose("anaphoricity", anaphoricity, ("joint", "filter"))
        self.encoder, self.scorer = encoder, scorer
        if pretrained == "accurate":
            require_extra()
        self._lexicon = lexicon
        # A missing file is an error on first use: a saved pipeline brings its entries along.
        self._known: KnownPhrases | None = None
        if not isinstance(lexicon, str) or Path(lexicon).exists():
            self._known = self.known

    @property
    def known(self) -> KnownPhrases:
        if self._known is None:
            source = self._lexicon
            self._known = KnownPhrases(
                read_entries(Path(source)) if isinstance(source, str) else source or {}
            )
        return self._known

    @property
    def ranker(self) -> RankingModel:
        return self.weights.load("ranker", partial(load_ranker, encoder=self.encoder))

    def parts(self) -> list[str]:
        names = ["lexicon", "parser", "mentions", "ranker"]
        if "ranker" in self.weights:
            kernel = self.weights.part("ranker").meta["kernel"]
            if kernel or anaphoricity_part(DEFAULT_KERNEL) in self.weights:
                names.append(anaphoricity_part(kernel or DEFAULT_KERNEL))
        return names

    def state(self) -> dict[str, Any]:
        return {"lexicon": self.known.entries, "configured": self._lexicon}

    def restore(self, state: dict[str, Any]) -> None:
        if self._lexicon is None or self._lexicon == state["configured"]:  # else overridden on load
            self._known = KnownPhrases(state["lexicon"])

    def default_trainers(self) -> list[Any]:
        from ..training.finder import FinderTrainer
        from ..training.network import NetworkTrainer

        return [FinderTrainer(), NetworkTrainer()]

    def analyse(self, docs: Sequence[Doc], one_document: bool = False) -> Analysis:
        key = self.mentions
        if key is not None and key != "ents" and not all(key in doc.spans for doc in docs):
            raise ValueError(
                f"{self.name} is set to cluster doc.spans[{key!r}], which this Doc does not have. "
                "Set it first, to [] if the Doc has no mentions."
            )
        return Analysis.of_docs(
            docs, self.weights, mentions=key, known=self.known, one_document=one_document
        )

    def rank(
        self, analysis: Analysis, docs: Sequence[Doc] = (), observe: Callable | None = None
    ) -> Ranking:
        """A filter prefers the scores of an earlier ``anaphoricity`` component on ``docs``."""
        model = self.ranker
        if model.filters or self.anaphoricity == "filter":
            scores = (
                np.full(len(analysis.mentions), np.nan)
                if model.filters
                else _scores_on(analysis, docs)
            )
            if np.isnan(scores).any():
                scores = np.where(
                    np.isnan(scores), analysis.anaphoricity(model.kernel or DEFAULT_KERNEL), scores
                )
            return Ranking(
                analysis,
                scores,
                decode(
                    model,
                    analysis,
                    resolvable=scores >= 0.5,
                    threshold=self.threshold,
                    observe=observe,
                ),
            )
        evidence = analysis.anaphoricity(model.kernel) if model.kernel else None
        return Ranking(
            analysis,
            evidence,
            decode(
                model, analysis, anaphoricity=evidence, threshold=self.threshold, observe=observe
            ),
        )

    def predict(self, docs: Sequence[Doc]) -> Ranking:
        return self.rank(self.analyse(docs), docs)

    def set_annotations(self, docs: Sequence[Doc], predicted: Ranking) -> None:
        decisions = predicted.decisions
        for doc, at in zip(docs, locate(predicted.analysis, len(docs)), strict=True):
            tokens, antecedents = at.tokens.tolist(), decisions.antecedents[at.rows]
            storage.write_clusters(
                doc,
                [
                    [Span(doc, *tokens[i]) for i in cluster]
                    for cluster in predicted.clusters(at.rows, self.singletons)
                ],
            )
            table = {
                "chars": at.chars,
                "score": decisions.score[at.rows].astype("<f4"),
                "antecedents": (antecedents - at.rows.start * (antecedents >= 0)).astype("<i4"),
                "probabilities": decisions.probabilities[at.rows].astype("<f4"),
            }
            if predicted.anaphoricity is not None:
                table["anaphoricity"] = predicted.anaphoricity[at.rows].astype("<f4")
            storage.put_table(doc, storage.SCORES, [], table)
            views.forget(doc)

    def clear(self, doc: Doc) -> None:
        storage.write_clusters(doc, [])

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        return self.scorer(examples) if self.scorer else {}


def _scores_on(analysis: Analysis, docs: Sequence[Doc]) -> Array:
    scores = np.full(len(analysis.mentions), np.nan)
    for doc, at in zip(docs, locate(analysis, len(docs)), strict=True):
        if table := storage.read_table(doc, storage.MENTIONS):
            stored = dict(
                zip(map(tuple, table["chars"].tolist()), table["anaphoricity"], strict=True)
            )
            scores[at.rows] = [stored.get(tuple(chars), np.nan) for chars in at.chars.tolist()]
    return scores


def ranker_of(nlp: Language) -> CorefRanker:
    for _, component in nlp.pipeline:
        if isinstance(component, CorefRanker):
            return component
    raise ValueError("The pipeline has no coref_ranker. Add it with nlp.add_pipe('coref_ranker').")
