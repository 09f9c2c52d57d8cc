"""Train Rahman and Ng's cluster ranker and its variants."""

import sys
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import numpy as np
from tqdm import tqdm

from ..core.arrays import Array, offsets_of, ranges
from ..core.weights import Part, Weights
from ..kernels.ranking_svm import Queries, Solution, solve
from ..kernels.subset_tree import Nodes, gram_matrix, weighted_dag
from ..learning.features import Vocabulary
from ..ranking.analysis import Analysis
from ..ranking.decoder import decode
from ..ranking.features.catalogue import PATH_BASE
from ..ranking.features.papers import AS_ANAPHOR, attribute_keys, null_keys
from ..ranking.log import NO_CLUSTER
from ..ranking.options import Options, Scope, Tables
from ..ranking.rank import decode_with
from ..ranking.scorers.svm import N_BINARISED, ClusterRanker, cluster_lengths
from ..scoring.metrics import METRICS, precision_recall_f, rahman_ng_counts
from ..syntax.fragments import Fragments
from .gold import Sample, has_antecedent
from .settings import ClusterRankerSettings

T = TypeVar("T")


def decode_by_gold(
    sample: Sample,
    analysis: Analysis,
    scope: Scope,
    visit: Callable[[int, Options, Array], T],
    paths: Vocabulary | None = None,
) -> list[T]:
    """Decode by the gold links, and return what ``visit`` gives for each mention.

    ``visit`` takes the mention's index, its options, and which of them are right.
    """
    gold, results = np.maximum(sample.clusters_of(analysis.mentions), NO_CLUSTER), []

    def record(k: int, options: Options) -> None:
        right = (gold[options.nearest] == gold[k]) & (gold[k] != NO_CLUSTER)
        right[0] = not right[1:].any()
        results.append(visit(k, options, right))

    decode(Tables.of(analysis, scope, paths), None, follow=gold, record=record)
    return results


def _path_keys(k: int, options: Options, right: Array) -> Array:
    return options.path_keys[: options.n_pairs].copy()


def analyse_documents(samples: Sequence[Sample], weights: Weights) -> list[tuple[Sample, Analysis]]:
    """Return the documents that have mentions. A model without a finder takes the bundled one."""
    weights.fill(Weights.open("fast"), ("mentions",))
    pairs = [(sample, sample.analysis(weights)) for sample in samples]
    return [(sample, analysis) for sample, analysis in pairs if len(analysis.mentions)]


def _counts(sample: Sample, analysis: Analysis, cluster: Array) -> Array:
    """Return the metrics' counts for one clustering of the analysis."""
    words, mentions = analysis.words, analysis.mentions
    predicted: dict[int, list[tuple[int, int]]] = {}
    for number, *offsets in zip(
        cluster.tolist(),
        words.start_char[mentions["start"]].tolist(),
        words.end_char[mentions["end"] - 1].tolist(),
        strict=True,
    ):
        predicted.setdefault(number, []).append((offsets[0], offsets[1]))
    return rahman_ng_counts(sample.gold.clusters, predicted.values())


class ClusterRankerTrainer(ClusterRankerSettings):
    """Trains one of Rahman and Ng's rankers."""

    def __call__(self, samples: Sequence[Sample], weights: Weights) -> None:
        documents = analyse_documents(samples, weights)
        problem, everything = _Problem(self, documents), np.arange(len(documents), dtype=np.int64)
        alpha = self.alphas[0] if self.trees else 0.0
        if self.trees and len(self.alphas) > 1:
            held_out = everything[3::4]
            if not len(held_out):
                raise ValueError(
                    "Tuning alpha needs four documents or more; give one value in alphas."
                )
            train = problem.trainer(np.setdiff1d(everything, held_out), self.epochs // 2)
            scores = [
                _mean_f(ClusterRanker(train(value)), [documents[i] for i in held_out])
                for value in self.alphas
            ]
            alpha = self.alphas[int(np.argmax(scores))]
            by_alpha = dict(zip(self.alphas, scores, strict=True))
            print(f"Held-out mean of B3 and CEAF by alpha: {by_alpha}", file=sys.stderr)
        weights.put("ranker", problem.trainer(everything, self.epochs)(alpha))


def _mean_f(model: ClusterRanker, documents: list[tuple[Sample, Analysis]]) -> float:
    total = np.sum([_counts(s, a, decode_with(model, a)) for s, a in documents], axis=0)
    return round(
        float(precision_recall_f(total)[[METRICS.index("b3"), METRICS.index("ceafm")], 2].mean()), 4
    )


class _Problem:
    """The training instances of all documents. Options' features precede mentions' own."""

    def __init__(
        self, settings: ClusterRankerTrainer, documents: list[tuple[Sample, Analysis]]
    ) -> None:
        self.settings, self.documents = settings, documents
        self.paths = (
            Vocabulary.count(
                (np.concatenate(decode_by_gold(*d, Scope(), _path_keys)) for d in documents),
                settings.min_path_count,
            )
            if settings.paths
            else None
        )
        self.vocabulary = Vocabulary.count(
            (
                np.append(
                    null_keys(a, settings.unigrams)[0], attribute_keys(a.mentions, AS_ANAPHOR)
                )
                for _, a in documents
            ),
            1,
        )
        self.own_base = PATH_BASE + len(self.paths or ())
        self.first_query = offsets_of([len(a.mentions) for _, a in documents])
        self.tree, self.gram = (
            np.zeros(self.first_query[-1], np.int64),
            np.zeros((1, 1), np.float32),
        )
        if settings.trees:
            trees = Fragments.join([a.trees("substructure", slice(None)) for _, a in documents])
            _, first, self.tree = np.unique(
                Nodes(trees).subtree[trees.offsets[:-1]], return_index=True, return_inverse=True
            )
            self.distinct = trees.take(first)
            self.gram = gram_matrix(self.distinct, settings.decay)

    def _own(self, keys: Array) -> Array:
        return self.own_base + self.vocabulary.rows(keys)

    def _queries(self, instances: Callable, unigrams: bool) -> Queries:
        """Build the SVM's queries, with NULL as each mention's first option.

        For each mention, ``instances`` yields the other options' feature ids, their counts and
        their norms, and the index of the right option.
        """
        ids, sizes, lengths, right = [], [], [], []
        for sample, analysis in tqdm(self.documents, desc="Instances", mininterval=2):
            keys, offsets = null_keys(analysis, unigrams)
            null = np.split(self._own(keys), offsets[1:-1])
            for own, (other_ids, other_sizes, other_lengths, correct) in zip(
                null, instances(sample, analysis), strict=True
            ):
                ids += [own, other_ids]
                sizes.append(np.append(len(own), other_sizes))
                lengths.append(np.append(np.sqrt(len(own)), other_lengths))
                right.append(correct)
        offsets = offsets_of([len(size) for size in sizes])
        return Queries(
            offsets,
            offsets[:-1] + right,
            self.tree,
            np.concatenate(ids, dtype=np.int32),
            offsets_of(np.concatenate(sizes)),
            1 / np.concatenate(lengths),
        )

    def _clusters(self, sample: Sample, analysis: Analysis) -> list[tuple]:
        own = self._own(attribute_keys(analysis.mentions, AS_ANAPHOR))

        def instance(k: int, options: Options, right: Array) -> tuple:
            bags = options.bags()
            ids = np.insert(
                bags.ids, np.repeat(bags.offsets[2:], own.shape[1]), np.tile(own[k], options.n - 1)
            )
            return (
                ids,
                np.diff(bags.offsets)[1:] + own.shape[1],
                cluster_lengths(bags)[1:],
                right.argmax(),
            )

        return decode_by_gold(sample, analysis, Scope(), instance, self.paths)

    def _constant(self, sample: Sample, analysis: Analysis) -> Iterator[tuple]:
        """Yield one constant option for each mention. Ranking NULL against it is classification."""
        for anaphoric in has_antecedent(sample.clusters_of(analysis.mentions)):
            yield np.zeros(1, np.int32), [1], [1.0], int(anaphoric)

    def trainer(self, documents: Array, epochs: int) -> Callable[[float], Part]:
        """Return a function from alpha to a model. Each call is warm-started from the last."""
        settings, used = (
            self.settings,
            ranges(self.first_query[documents], self.first_query[documents + 1])[1],
        )
        if not hasattr(self, "ranking"):
            self.ranking = self._queries(
                self._clusters, settings.unigrams and not settings.pipeline
            )
            self.gating = (
                self._queries(self._constant, settings.unigrams) if settings.pipeline else None
            )
        solutions: dict[str, Solution] = {}

        def run(name: str, queries: Queries, n_groups: int, alpha: float) -> None:
            solutions[name] = solve(
                queries,
                used,
                self.own_base + len(self.vocabulary),
                n_groups,
                self.gram,
                alpha,
                epochs=epochs,
                cost=settings.cost,
                start=solutions[name].duals if name in solutions else None,
            )

        def train(alpha: float) -> Part:
            if self.gating:
                run("gate", self.gating, 0, alpha)
            if not self.gating or "ranker" not in solutions:
                run("ranker", self.ranking, N_BINARISED, 0.0 if self.gating else alpha)
            return self._part(solutions, alpha)

        return train

    def _part(self, solutions: dict[str, Solution], alpha: float) -> Part:
        part = Part(
            {"scorer": "cluster_ranker", "kernel": None, "decay": self.settings.decay},
            {"keys": self.vocabulary.keys, "options": solutions["ranker"].weights[: self.own_base]},
        )
        if self.paths is not None:
            part.arrays["paths"] = self.paths.keys
        for name, solution in solutions.items():
            rich = (name == "gate") == self.settings.pipeline
            support = np.flatnonzero(solution.trees)
            part.meta[name] = {
                "unigrams": self.settings.unigrams and rich,
                "alpha": alpha if len(support) else 0.0,
                "bias": float(solution.weights[0]) if name == "gate" else solution.bias,
            }
            part.arrays[f"{name}.own"] = solution.weights[self.own_base :]
            if len(support):
                dag = weighted_dag(
                    self.distinct.take(support), solution.trees[support], self.settings.decay
                )
                part.arrays.update(
                    {f"{name}.{field}": array for field, array in dag.to_arrays().items()}
                )
        return part
