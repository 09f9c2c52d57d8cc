"""The ``coref_ranker`` component."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..annotations import storage
from ..annotations.prediction import Prediction
from ..core.errors import CorpusError
from ..core.weights import Part
from ..encoder.public import require_extra, uses_public_encoder
from ..mentions.known import KnownPhrases
from ..output.confidence import calibration_of
from ..ranking.analysis import Analysis
from ..ranking.decoder import RankingModel
from ..ranking.known_entities import KnownEntities
from ..ranking.rank import Settings, rank, ranker_parts
from ..ranking.scorers.loading import load_ranker
from ..readers.lexicon import read_entries
from ..syntax.words import Words
from .component import Component, choose
from .known_setting import Known, known_rows
from .rulers import ruled_matches, rulers_before
from .settings import lexicon_of


class CorefRanker(Component):
    """Finds the mentions of a Doc and clusters them."""

    def __init__(
        self,
        nlp: Language,
        name: str,
        pretrained: str | None,
        *,
        threshold: float,
        filter_threshold: float | None,
        lexicon: dict[str, str] | list | str | None,
        known: list | str | None,
        singletons: bool,
        anaphoricity: str,
        mentions: str | None,
        encoder: str | None,
        scorer: Callable | None,
    ) -> None:
        super().__init__(nlp, name, pretrained)
        for setting, value in (("threshold", threshold), ("filter_threshold", filter_threshold)):
            if value is not None and not 0 <= value <= 1:
                raise ValueError(f"{setting} is {value}; it is a probability, from 0 to 1.")
        self.filter_threshold = filter_threshold
        self.threshold, self.singletons, self.mentions = threshold, singletons, mentions
        self.anaphoricity = choose("anaphoricity", anaphoricity, ("joint", "filter"))
        self.encoder, self.scorer = encoder, scorer
        if pretrained == "accurate":
            require_extra()
        self._declare_extras()
        self._lexicon = lexicon_of(lexicon)
        # A missing file is an error on first use: a saved pipeline brings its entries along.
        self._phrases: KnownPhrases | None = None
        if not isinstance(lexicon, str) or Path(lexicon).exists():
            self._phrases = self.lexicon
        self._known_setting = known
        self._known: Known | None = None
        self._rulers: list[Any] = []  # for a copy in another process, which has no pipeline
        with suppress(CorpusError):
            self.read_known()

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), "_rulers": self.rulers}

    @property
    def lexicon(self) -> KnownPhrases:
        """The phrases of the ``lexicon`` setting."""
        if self._phrases is None:
            source = self._lexicon
            self._phrases = KnownPhrases(
                read_entries(Path(source)) if isinstance(source, str) else source or {}
            )
        return self._phrases

    def read_known(self) -> Known:
        """Return the entries of the ``known`` setting. Their file is read once."""
        if self._known is None:
            self._known = Known(known_rows(self._known_setting))
        return self._known

    @property
    def rulers(self) -> list[Any]:
        """The user's rulers that run before this component."""
        nlp = self._nlp()
        return self._rulers if nlp is None else rulers_before(nlp, self.name)

    @property
    def ranker(self) -> RankingModel:
        return self.weights.load("ranker", self._load_ranker)

    def _load_ranker(self, part: Part) -> RankingModel:
        return load_ranker(part, encoder=self.encoder)

    def parts(self) -> list[str]:
        return ranker_parts(self.weights)

    def extras(self) -> list[str]:
        return ["accurate"] if uses_public_encoder(self.weights) else []

    def state(self) -> dict[str, Any]:
        state: dict[str, Any] = {"lexicon": self.lexicon.entries, "configured": self._lexicon}
        if rows := self.read_known().rows:
            state["known"] = rows
        if isinstance(self._known_setting, str):
            state["known_file"] = self._known_setting
        return state

    def restore(self, state: dict[str, Any]) -> None:
        if self._lexicon is None or self._lexicon == state["configured"]:  # else overridden on load
            self._phrases = KnownPhrases(state["lexicon"])
        if self._known_setting in (None, state.get("known_file")):
            self._known = Known(state.get("known", []))

    def default_trainers(self) -> list[Any]:
        from ..training.finder import FinderTrainer
        from ..training.network import NetworkTrainer

        return [FinderTrainer(), NetworkTrainer()]

    def analyse(
        self, docs: Sequence[Doc], one_document: bool = False, known: Known | None = None
    ) -> Analysis:
        """Return the analysis of some Docs. ``known`` replaces the component's entries."""
        key, entries = self.mentions, known or self.read_known()

        def known_entities(words: Words) -> KnownEntities | None:
            return entries.entities_in(words, ruled_matches(words, docs, self.rulers))

        if key is not None and key != "ents" and not all(key in doc.spans for doc in docs):
            raise ValueError(
                f"{self.name} is set to cluster doc.spans[{key!r}], which this Doc does not have. "
                "Set it first, to [] if the Doc has no mentions."
            )
        return Analysis.of_docs(
            docs,
            self.weights,
            mentions=key,
            known=self.lexicon,
            entities=known_entities,
            one_document=one_document,
            events=self.ranker.scope.events,
            tuned=True,
            encoder=self.encoder,
        )

    def rank(
        self, analysis: Analysis, docs: Sequence[Doc], observe: Callable | None = None
    ) -> Prediction:
        """Cluster the mentions of an analysis of ``docs``, with this component's settings."""
        settings = Settings(self.threshold, self.anaphoricity == "filter", self.filter_threshold)
        prediction = rank(self.ranker, analysis, docs, settings, observe)
        prediction.calibration = calibration_of(self.weights)
        return prediction

    def predict(
        self, docs: Sequence[Doc], one_document: bool = False, known: Known | None = None
    ) -> Prediction:
        """With ``one_document``, the Docs are the pieces of one text, and clusters span them."""
        analysis = self.analyse(docs, one_document, known)
        analysis.forget_word_vectors()
        return self.rank(analysis, docs)

    def set_annotations(self, docs: Sequence[Doc], predicted: Prediction) -> None:
        own = predicted if predicted.docs is docs else replace(predicted, docs=docs)
        own.write(self.singletons)

    def clear(self, doc: Doc) -> None:
        storage.write_clusters(doc, [])

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        return self.scorer(examples) if self.scorer else {}


def ranker_of(nlp: Language) -> CorefRanker:
    """Return a pipeline's first active ``coref_ranker``."""
    for _, component in nlp.pipeline:
        if isinstance(component, CorefRanker):
            return component
    raise ValueError("The pipeline has no coref_ranker. Add it with nlp.add_pipe('coref_ranker').")
