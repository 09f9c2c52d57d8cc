"""The papers' systems at prediction time. Their probabilities are only softmaxed margins."""

from collections.abc import Callable

import numpy as np

from ...core.arrays import Array
from ...core.weights import Part
from ...kernels.subset_tree import Dag
from ...kernels.svm import TreeSvm
from ...learning.features import Vocabulary
from ...learning.layers import Bags
from ..analysis import Analysis
from ..decoder import RankingModel
from ..features.catalogue import N_PAPER_RELATIONS, PATH_BASE, RELATION_OFFSETS, feature_names
from ..features.papers import (
    AS_ANAPHOR,
    AS_CANDIDATE,
    N_ATTRIBUTES,
    YANG_FEATURES,
    YangFeatures,
    attribute_sums,
    bag_sums,
    null_keys,
)
from ..options import Options, Scope

N_BINARISED = int(RELATION_OFFSETS[N_PAPER_RELATIONS])  # a cluster has one predicate for each
NEVER = np.float32(-1e4)


class SvmModel:
    """The base of the papers' rankers, which holds their settings, arrays and scope."""

    scope, closest_first, preferences = Scope(), False, None

    def __init__(self, part: Part) -> None:
        self.meta, self.arrays = part.meta, part.arrays
        self.kernel: str | None = part.meta["kernel"]
        self.filters = self.kernel is not None
        # A model that stores no threshold filters at the SVM's own.
        self.filter_threshold = part.meta.get("filter_threshold", 0.5) if self.filters else None
        self.paths = Vocabulary(part.arrays["paths"]) if "paths" in part.arrays else None


def cluster_lengths(bags: Bags) -> Array:
    """Return the norm of each option's flat vector, counting its implicit NONE predicates."""
    paths = np.diff(np.append(0, np.cumsum(bags.ids >= PATH_BASE))[bags.offsets])
    return np.sqrt(N_BINARISED + N_ATTRIBUTES + paths)


class _LinearScorer:
    """A scorer that sums the weights of an option's features and of its two mentions."""

    def __init__(
        self, weights: Array, anaphor: Array, null: Array, candidate: Array | None
    ) -> None:
        self.weights, self.anaphor, self.null, self.candidate = (
            weights[:, None].copy(),
            anaphor,
            null,
            candidate,
        )

    def __call__(self, k: int, options: Options) -> Array:
        bags = options.bags()
        scores = bag_sums(bags, self.weights) + self.anaphor[k]
        if self.candidate is None:
            scores /= cluster_lengths(bags)
        else:
            scores += self.candidate[options.nearest]
        scores[0] = self.null[k]
        return scores

    def evidence(self, k: int, options: Options, option: int) -> list[tuple[str, float]]:
        """Return each feature of an option with its weight."""
        if not option:
            return [("the mention's attributes, words and tree", float(self.null[k]))]
        bags, names = options.bags(), feature_names()
        length = cluster_lengths(bags)[option] if self.candidate is None else 1
        return [
            (names[i] if i < PATH_BASE else "syntactic path", float(self.weights[i, 0] / length))
            for i in bags.ids[bags.offsets[option] : bags.offsets[option + 1]]
        ]


class ClusterRanker(SvmModel):
    """Rahman and Ng's joint ranker; with a ``gate``, their pipeline variant."""

    def __init__(self, part: Part) -> None:
        super().__init__(part)
        self.vocabulary = Vocabulary(part.arrays["keys"])

    def _null_scores(self, analysis: Analysis, name: str) -> Array:
        settings = self.meta[name]
        keys, offsets = null_keys(analysis, settings["unigrams"])
        scores = bag_sums(Bags(self.vocabulary.rows(keys), offsets), self.arrays[f"{name}.own"])
        scores = scores / np.sqrt(np.diff(offsets))
        if settings["alpha"]:
            dag = Dag(
                {field: self.arrays[f"{name}.{field}"] for field in Dag.FIELDS}, self.meta["decay"]
            )
            scores += TreeSvm({"substructure": dag}).margins(analysis.trees, len(scores))
        return scores

    def scorer(self, analysis: Analysis) -> _LinearScorer:
        """Return the scorer for one batch. A mention that the gate rejects must choose NULL."""
        null = self._null_scores(analysis, "ranker")
        if "gate" in self.meta:
            null[self._null_scores(analysis, "gate") > self.meta["gate"]["bias"]] = -NEVER
        anaphor = attribute_sums(
            analysis.mentions, AS_ANAPHOR, self.vocabulary, self.arrays["ranker.own"]
        )
        return _LinearScorer(
            self.arrays["options"], anaphor + self.meta["ranker"]["bias"], null, None
        )


class MentionPair(SvmModel):
    """Soon et al.'s classifier, decoded closest-first."""

    scope, closest_first = Scope(members=0), True

    def scorer(self, analysis: Analysis) -> _LinearScorer:
        """Return the scorer for one batch."""
        mentions, vocabulary = analysis.mentions, Vocabulary(self.arrays["keys"])
        anaphor, candidate = (
            attribute_sums(mentions, use, vocabulary, self.arrays["own"])
            for use in (AS_ANAPHOR, AS_CANDIDATE)
        )
        return _LinearScorer(
            self.arrays["options"], anaphor + self.meta["bias"], np.zeros(len(mentions)), candidate
        )


class SingleCandidate(SvmModel):
    """Kong and Zhou's baseline: an RBF SVM over pairs, decoded best-first."""

    scope = Scope(members=0)

    def __init__(self, part: Part) -> None:
        super().__init__(part)
        self._margins: dict[bytes, float] = {}  # few patterns occur, so each is scored once

    def margin(self, features: Array) -> float:
        """Return the SVM's margin for one pair's features."""
        key = features.tobytes()
        if key not in self._margins:
            distance = ((self.arrays["support"] - features) ** 2).sum(1)
            self._margins[key] = (
                self.arrays["dual"] @ np.exp(-self.meta["gamma"] * distance) + self.meta["bias"]
            )
        return self._margins[key]

    def scorer(self, analysis: Analysis) -> "_RbfScorer":
        """Return the scorer for one batch."""
        return _RbfScorer(self, YangFeatures(analysis.mentions))


class _RbfScorer:
    def __init__(self, model: SingleCandidate, features: YangFeatures) -> None:
        self.model, self.features = model, features

    def __call__(self, k: int, options: Options) -> Array:
        candidates, table = self.features(k, options)
        scores = np.full(options.n, NEVER, np.float32)
        scores[0], scores[candidates] = 0, [self.model.margin(row) for row in table]
        return scores

    def evidence(self, k: int, options: Options, option: int) -> list[tuple[str, float]]:
        """Return for each active feature how far the margin falls without it."""
        candidates, table = self.features(k, options)
        margin, off = self.model.margin, 1 - np.eye(len(YANG_FEATURES), dtype=np.int8)
        return [
            (f"{YANG_FEATURES[i]}: {row[i]}", float(margin(row) - margin(row * off[i])))
            for row in table[candidates == option]
            for i in np.flatnonzero(row)
        ]


SCORERS: dict[str, Callable[[Part], RankingModel]] = {
    "cluster_ranker": ClusterRanker,
    "mention_pair": MentionPair,
    "single_candidate": SingleCandidate,
}
