"""Setting how far the tuned heads are trusted, by a search on the development sets."""

import hashlib
import io
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
import spacy

from ...annotations.prediction import Prediction
from ...core.arrays import Array
from ...core.files import write_file
from ...core.spans import Offsets
from ...core.weights import Weights
from ...corpora.docs import from_doc
from ...corpora.document import Document
from ...encoder.heads import Links, TunedEncoder
from ...encoder.public import wants_int8
from ...encoder.word_vectors import WordVectors
from ...ranking.analysis import Analysis
from ...ranking.heads import Encoded, Mixing
from ...ranking.rank import Settings, rank
from ...ranking.scorers.loading import load_ranker
from ...scoring import metrics
from ...syntax.words import Words
from ..gold import Sample, are_right
from ..parsed_corpus import ParsedCorpus
from .recipe import Recipe, Source

# The size of a step in each setting, in the order in which they are tried.
_LINK_STEPS = {
    "weight": 0.1,
    "bias": 0.5,
    "third_person_shift": 1.0,
    "participant_shift": 1.0,
    "name_shift": 1.0,
    "indefinite_shift": 1.0,
    "floor": 2.0,
}
_SCHEME_STEPS = {"tne_share": 0.25, "gum_share": 0.25}
_SPAN_STEPS = {"margin": 0.75, "any_share": 0.25, "add_from": 1.0, "add_verb_from": 1.0}
STEPS = _LINK_STEPS | _SCHEME_STEPS | _SPAN_STEPS
_LIMITS = {
    "weight": (0.1, 0.8),
    "margin": (0, 9),
    "tne_share": (0, 1),
    "gum_share": (0, 1),
    "any_share": (0, 1),
}
_LEAST_GAIN = 0.08  # points; a smaller one is taken for noise
_ROUNDS = 2
_LEAST_SCORE = 1e-3
_TEMPERATURES = (1.0, 1.15, 1.3, 1.45, 1.6, 1.8)

Cluster = list[tuple[Offsets, int]]  # each mention's characters, and where its head starts


def _counts(gold: Document, clusters: Sequence[Cluster]) -> Array:
    """A full corpus is scored by exact spans; another over its marked spans alone, by heads."""
    if gold.coverage == "full":
        return metrics.counts(gold.clusters, [[span for span, _ in c] for c in clusters])
    free, found = {span for cluster in gold.clusters for span in cluster}, []
    for cluster in clusters:
        found.append({span for _, head in cluster for span in free if span[0] <= head < span[1]})
        free -= found[-1]
    if gold.coverage == "pairs":  # only the pronoun's links are judged
        found = [spans for spans in found if tuple(gold.extra["pronoun"]) in spans]
    return metrics.counts(gold.clusters, found)


class DevSet:
    """A corpus that the encoder has read, and that can be scored with any mixing."""

    def __init__(self, source: Source, recipe: Recipe, weights: Weights, folder: Path) -> None:
        corpus = ParsedCorpus([source.path], [recipe.base], cache=recipe.parse_cache)
        examples = list(corpus(spacy.blank("en")))[: source.documents]
        self.weight, self._weights = source.weight, weights
        self._docs = [example.predicted for example in examples]
        self._gold = [from_doc(example.reference) for example in examples]
        words, encoder = Words.from_docs(self._docs), weights.load("heads", TunedEncoder)
        self._encoded = Encoded(encoder, Mixing(), words, self._vectors(encoder, words, folder))
        # Each is given a mixing with only the settings that it depends on, and so is seldom rerun.
        self._analysis, self._links = lru_cache(3)(self._analyse), lru_cache(3)(self._link)

    def _vectors(self, encoder: TunedEncoder, words: Words, folder: Path) -> WordVectors:
        """The encoder's output, which is kept so that a new ranker is mixed in quickly."""
        texts = repr([wants_int8(), *(doc.text for doc in self._docs)]).encode()
        digest = hashlib.sha256(self._weights.data("heads") + texts + words.start_char.tobytes())
        file = folder / "dev" / f"{digest.hexdigest()[:24]}.npz"
        if not file.exists():
            buffer = io.BytesIO()
            np.savez(buffer, **encoder.read(words)._asdict())
            write_file(file, buffer.getvalue())
        with np.load(file) as arrays:
            return WordVectors(**arrays)

    def _analyse(self, mixing: Mixing) -> Analysis:
        analysis = Analysis(self._encoded.words, self._weights)
        analysis.encoded = replace(self._encoded, mixing=mixing)
        analysis.anaphoricity = cache(analysis.anaphoricity)  # type: ignore[method-assign]
        return analysis

    def _link(self, mixing: Mixing) -> Links:
        mentions = self._analysis(_only(mixing, _SPAN_STEPS)).mentions
        return replace(self._encoded, mixing=mixing).links(mentions)

    def _predict(self, mixing: Mixing) -> tuple[Analysis, Prediction]:
        analysis = self._analysis(_only(mixing, _SPAN_STEPS))
        links = self._links(_only(mixing, _SPAN_STEPS | _SCHEME_STEPS))
        analysis.pair_scores = mixing.pair_scores(links, analysis.mentions["kind"])
        ranker = self._weights.load("ranker", load_ranker)
        return analysis, rank(ranker, analysis, self._docs, Settings())

    def log_loss(self, mixing: Mixing) -> float:
        """How badly the scores of the decoder's choices foretell whether they are right."""
        analysis, prediction = self._predict(mixing)
        losses = []
        for number, (doc, gold) in enumerate(zip(self._docs, self._gold, strict=True)):
            rows = np.flatnonzero(prediction.doc == number)
            mentions = analysis.mentions[rows]
            for field in ("start", "end", "head"):
                mentions[field] -= analysis.words.of_piece(number).start
            right = are_right(prediction.cluster[rows], Sample(doc, gold).clusters_of(mentions))
            score = prediction.score[rows].clip(_LEAST_SCORE, 1 - _LEAST_SCORE)
            losses.append(-np.log(np.where(right, score, 1 - score)))
        return float(np.concatenate(losses).mean())

    def score(self, mixing: Mixing) -> float:
        """CoNLL F1 in points; for a corpus of pairs, the F1 of the pronouns' links."""
        analysis, prediction = self._predict(mixing)
        heads = analysis.words.start_char[analysis.mentions["head"]].tolist()
        mentions = list(zip(map(tuple, prediction.chars.tolist()), heads, strict=True))
        by_doc: list[list[Cluster]] = [[] for _ in self._docs]
        for rows in prediction.groups():
            by_doc[prediction.doc[rows[0]]].append([mentions[row] for row in rows])
        scores = metrics.summarise(np.sum(list(map(_counts, self._gold, by_doc)), axis=0))
        return 100 * scores["coref_muc_f" if self._gold[0].coverage == "pairs" else "coref_conll_f"]


def _only(mixing: Mixing, names: Mapping[str, float]) -> Mixing:
    return Mixing(**{name: getattr(mixing, name) for name in names})


def search(dev: Mapping[str, DevSet], start: Mixing, steps: Mapping[str, float] = STEPS) -> Mixing:
    """Move one setting at a time, for as long as the weighted sum of the scores rises."""

    @cache
    def scores(mixing: Mixing) -> dict[str, float]:
        return {name: dev_set.score(mixing) for name, dev_set in dev.items()}

    def total(mixing: Mixing) -> float:
        return sum(dev[name].weight * score for name, score in scores(mixing).items())

    def moved(mixing: Mixing, name: str, step: float) -> Mixing:
        lowest, highest = _LIMITS.get(name, (-np.inf, np.inf))
        value = round(min(max(getattr(mixing, name) + step, lowest), highest), 2)
        return replace(mixing, **{name: float(value)})

    best = start
    for name, size in [*steps.items()] * _ROUNDS:
        before = best
        for step in (size, -size):
            while total(tried := moved(best, name, step)) > total(best) + _LEAST_GAIN:
                best = tried
            if best != before:
                break
        figures = ", ".join(f"{corpus} {score:.1f}" for corpus, score in scores(best).items())
        print(f"{name} = {getattr(best, name)}: {figures}", file=sys.stderr)
    return best


def with_temperature(dev: DevSet, mixing: Mixing) -> Mixing:
    """Return the mixing with the temperature that best calibrates it on a fully labelled set."""
    best = min((replace(mixing, temperature=t) for t in _TEMPERATURES), key=dev.log_loss)
    print(f"temperature = {best.temperature}", file=sys.stderr)
    return best
