"""Kong and Zhou's experiment: a resolver behind each anaphoricity filter, cross-validated.

Each filter is tried at the SVM's own threshold, and at the one that does best on training documents
that its SVM has not seen. A fold's test documents take no part in that choice.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from spacy.util import fix_random_seed, load_config, registry
from tqdm import tqdm

from spacy_coref_rank.annotations.prediction import NEW
from spacy_coref_rank.core.arrays import Array
from spacy_coref_rank.core.weights import Weights
from spacy_coref_rank.kernels.subset_tree import gram_matrix
from spacy_coref_rank.kernels.svm import TreeSvm
from spacy_coref_rank.ranking.decoder import RankingModel, decode
from spacy_coref_rank.ranking.options import Tables
from spacy_coref_rank.ranking.scorers.loading import load_ranker
from spacy_coref_rank.scoring.metrics import precision_recall_f
from spacy_coref_rank.syntax.fragments import Fragments
from spacy_coref_rank.training.anaphoricity import AnaphoricityTrainer, labelled
from spacy_coref_rank.training.gold import Sample

from .sources import SPOKEN, genre

FILTERS = ("drt", "det", "drt+det", "dcpt", "drt+dcpt")
DOMAINS = NEWS, OTHER_WRITTEN, SPEECH = ("news and biography", "other written", "spoken")
_TREES = ("drt", "det", "dcpt")
_TUNING_STEP = 4  # every fourth training document chooses the thresholds
_SHARES_REFUSED = np.linspace(0, 0.5, 21)  # of the anaphors: the operating points to choose from
_NO_KEY = -1


def domain(name: str) -> str:
    """Return the domain of a GUM document."""
    if genre(name) in ("news", "bio"):
        return NEWS
    return SPEECH if genre(name) in SPOKEN else OTHER_WRITTEN


def tuned(kernel: str) -> str:
    """Return the name of a filter's results at its chosen threshold."""
    return f"{kernel} tuned"


class Trial:
    """A document whose links can be scored behind many filters, from one decoding."""

    def __init__(self, sample: Sample, weights: Weights) -> None:
        self.sample, self.analysis = sample, sample.analysis(weights)
        _, self.anaphoric = labelled(sample, self.analysis)
        words, mentions = self.analysis.words, self.analysis.mentions
        key_of = {span: i for i, cluster in enumerate(sample.gold.clusters) for span in cluster}
        starts, ends = words.start_char[mentions["start"]], words.end_char[mentions["end"] - 1]
        spans = zip(starts.tolist(), ends.tolist(), strict=True)
        self.keys = np.array([key_of.get(span, _NO_KEY) for span in spans], np.int64)
        self.gold_links = len(key_of) - len(sample.gold.clusters)
        self.antecedents = np.full(len(mentions), NEW, np.int64)

    def resolve(self, resolver: RankingModel) -> None:
        """Find each mention's antecedent. This resolver compares pairs, so no filter changes it."""
        tables = Tables.of(self.analysis, resolver.scope, resolver.paths)
        self.antecedents = decode(tables, resolver.scorer(self.analysis)).antecedents[:, 0]

    def margins(self, svm: TreeSvm) -> Array:
        """Return the classifier's margin for each mention."""
        return svm.margins(self.analysis.trees, len(self.keys))

    def muc(self, passed: Array) -> list[int]:
        """Return MUC's counts for the links of the mentions that pass the filter."""
        linked = passed & (self.antecedents >= 0)
        first = np.where(linked, self.antecedents, np.arange(len(linked), dtype=np.int64))
        while (first[first] != first).any():
            first = first[first]
        marked = self.keys != _NO_KEY
        shared = list(zip(first[marked].tolist(), self.keys[marked].tolist(), strict=True))
        right = len(shared) - len(set(shared))
        return [right, self.gold_links, right, int(linked.sum())]

    def result(self, passed: Array) -> dict[str, list[int]]:
        """Return the counts that the tables need. ``confusion`` is by truth, then by decision."""
        confusion = [
            int(((self.anaphoric == truth) & (passed == decision)).sum())
            for truth in (False, True)
            for decision in (False, True)
        ]
        return {"muc": self.muc(passed), "confusion": confusion}


def best_threshold(trials: Sequence[Trial], margins: Sequence[Array]) -> float:
    """Return the margin at which filtering gives these documents their best MUC F."""
    pairs = list(zip(trials, margins, strict=True))

    def f_score(threshold: float) -> float:
        total = np.sum([trial.muc(margin >= threshold) for trial, margin in pairs], axis=0)
        _, _, f = precision_recall_f(total)
        return float(f)

    of_anaphors = np.concatenate([margin[trial.anaphoric] for trial, margin in pairs])
    return max(np.quantile(of_anaphors, _SHARES_REFUSED).tolist(), key=f_score)


class _Pool(NamedTuple):
    """A sample of a domain's mentions, whose kernels all folds and filters share."""

    document: Array  # [mention]
    anaphoric: Array  # [mention]
    trees: dict[str, Fragments]
    grams: dict[str, Array]  # [mention, mention]

    @classmethod
    def of(cls, trials: Sequence[Trial], size: int, decay: float) -> "_Pool":
        """Sample ``size`` mentions, and compute their Gram matrix for each kind of tree."""
        rows = [(i, row) for i, trial in enumerate(trials) for row in range(len(trial.keys))]
        chosen = np.sort(np.random.permutation(len(rows))[:size])
        document, row = np.array(rows, np.int64)[chosen].T
        trees = {
            name: Fragments.join(
                [trials[i].analysis.trees(name, row[document == i]) for i in np.unique(document)]
            )
            for name in _TREES
        }
        grams = {name: gram_matrix(trees[name], decay) for name in tqdm(_TREES, "Tree kernels")}
        anaphoric = np.concatenate([trial.anaphoric for trial in trials])[chosen]
        return cls(document, anaphoric, trees, grams)

    def fit(self, trainer: AnaphoricityTrainer, documents: Sequence[int]) -> TreeSvm:
        """Return the SVM that is trained on the sampled mentions of these documents."""
        rows = np.flatnonzero(np.isin(self.document, documents))
        names = trainer.kernel.split("+")
        gram: Any = sum(self.grams[name][np.ix_(rows, rows)] for name in names)
        trees = {name: self.trees[name].take(rows) for name in names}
        every = np.arange(len(rows), dtype=np.int64)
        svm, _ = trainer.solve(gram, trees, self.anaphoric[rows], every)
        return svm


def _trainer(configs: Path, system: str, name: str) -> Any:
    config = load_config(configs / f"kong_zhou_{system.replace('+', '_')}.cfg", interpolate=True)
    block = config["initialize"]["components"]["coref_ranker"]["trainers"][name]
    return registry.resolve({name: block})[name].__self__


def cross_validate(configs: Path, samples: Iterable[Sample], folds: int) -> dict[str, Any]:
    """Return each system's counts for each document. The systems of a fold share their resolver."""
    fix_random_seed(0)
    weights = Weights()
    weights.fill(Weights.open("fast"), ("lexicon", "parser", "mentions"))
    trials = [Trial(sample, weights) for sample in sorted(samples, key=lambda s: s.gold.id)]
    trainers = [_trainer(configs, kernel, "a_filter") for kernel in FILTERS]
    if len({(trainer.decay, trainer.max_mentions) for trainer in trainers}) > 1:
        raise ValueError(f"{configs}: the filters must have the same decay and max_mentions.")
    pool = _Pool.of(trials, trainers[0].max_mentions * folds // (folds - 1), trainers[0].decay)
    results: dict[str, dict[str, Any]] = defaultdict(dict)
    for fold in tqdm(range(folds), "Cross-validation", unit="fold"):
        training = [i for i in range(len(trials)) if i % folds != fold]
        tuning, test = [trials[i] for i in training[::_TUNING_STEP]], trials[fold::folds]
        _trainer(configs, "none", "b_resolver")([trials[i].sample for i in training], weights)
        resolver = load_ranker(weights.part("ranker"))
        for trial in [*tuning, *test]:
            trial.resolve(resolver)
        fitting = [i for i in training if trials[i] not in tuning]
        svms = {trainer.kernel: pool.fit(trainer, fitting) for trainer in trainers}
        for system, trial, passed in _decisions(svms, tuning, test):
            results[system][trial.sample.gold.id] = trial.result(passed)
    return results


def _decisions(
    svms: dict[str, TreeSvm], tuning: Sequence[Trial], test: Sequence[Trial]
) -> Iterator[tuple[str, Trial, Array]]:
    """Yield which mentions of each test document each system lets through."""
    for trial in test:
        yield "none", trial, np.ones_like(trial.anaphoric)
        yield "golden", trial, trial.anaphoric
    for kernel, svm in svms.items():
        threshold = best_threshold(tuning, [trial.margins(svm) for trial in tuning])
        for trial in test:
            margins = trial.margins(svm)
            yield kernel, trial, margins >= 0
            yield tuned(kernel), trial, margins >= threshold
