"""Train the two pair classifiers, on Soon et al.'s instances.

Each anaphor gives one positive, its nearest antecedent, and a negative per mention in between.
"""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import chain

import numpy as np

from ..core.arrays import Array, offsets_of
from ..core.weights import Part, Weights
from ..learning.features import Vocabulary
from ..ranking.analysis import Analysis
from ..ranking.features.catalogue import PATH_BASE
from ..ranking.features.papers import AS_ANAPHOR, AS_CANDIDATE, YangFeatures, attribute_keys
from ..ranking.options import Options
from ..ranking.scorers.svm import MentionPair, SingleCandidate
from .cluster_ranker import analyse_documents, decode_by_gold
from .gold import Sample
from .settings import MentionPairSettings, SingleCandidateSettings

_TOO_FEW = "A pair classifier needs a corpus with both coreferent and other pairs of mentions."


def _pairs(sample: Sample, analysis: Analysis, vocabulary: Vocabulary) -> list[tuple[Array, Array]]:
    """Return each anaphor's pairs, as rows of features, and which pairs corefer."""
    anaphor, candidate = (
        PATH_BASE + vocabulary.rows(attribute_keys(analysis.mentions, use))
        for use in (AS_ANAPHOR, AS_CANDIDATE)
    )

    def visit(k: int, options: Options, right: Array) -> tuple[Array, Array] | None:
        if not (n := int(right.argmax())):
            return None
        relations = options.ids[: options.offsets[n + 1]].reshape(n, -1)
        own, other = np.tile(anaphor[k], (n, 1)), candidate[options.nearest[1 : n + 1]]
        return np.hstack([relations, own, other]), right[1 : n + 1]

    return [pairs for pairs in decode_by_gold(sample, analysis, MentionPair.scope, visit) if pairs]


def _yang_instances(
    features: YangFeatures, k: int, options: Options, right: Array
) -> list[tuple[bytes, bool]]:
    if right[0]:
        return []
    candidates, table = features(k, options)
    labels = right[candidates]
    end = int(labels.argmax()) + 1 if labels.any() else 0
    return list(zip(map(bytes, table[:end]), labels[:end].tolist(), strict=True))


class MentionPairTrainer(MentionPairSettings):
    """Trains the mention-pair classifier."""

    def __call__(self, samples: Sequence[Sample], weights: Weights) -> None:
        from scipy.sparse import csr_matrix
        from sklearn.svm import LinearSVC

        documents, uses = analyse_documents(samples, weights), (AS_ANAPHOR, AS_CANDIDATE)
        vocabulary = Vocabulary.count(
            (attribute_keys(a.mentions, use) for _, a in documents for use in uses), 1
        )
        instances = [
            instance for document in documents for instance in _pairs(*document, vocabulary)
        ]
        rows, labels = [ids for ids, _ in instances], [right for _, right in instances]
        if len(rows) == sum(map(len, rows)):
            raise ValueError(_TOO_FEW)
        ids = np.concatenate(rows)
        matrix = csr_matrix(
            (np.ones(ids.size), ids.ravel(), offsets_of([ids.shape[1]] * len(ids))),
            (len(ids), PATH_BASE + len(vocabulary)),
        )
        svc = LinearSVC(
            loss="hinge",
            dual=True,
            C=self.cost or 1 / ids.shape[1],
            tol=0.01,
            max_iter=5000,
            random_state=0,
        ).fit(matrix, np.concatenate(labels))
        learned = svc.coef_[0].astype(np.float32)
        weights.put(
            "ranker",
            Part(
                {"scorer": "mention_pair", "kernel": None, "bias": float(svc.intercept_[0])},
                {
                    "keys": vocabulary.keys,
                    "options": learned[:PATH_BASE],
                    "own": learned[PATH_BASE:],
                },
            ),
        )


class SingleCandidateTrainer(SingleCandidateSettings):
    """Trains the single-candidate resolver."""

    def __call__(self, samples: Sequence[Sample], weights: Weights) -> None:
        from sklearn.svm import SVC

        seen: Counter[tuple[bytes, bool]] = Counter()
        for sample, analysis in analyse_documents(samples, weights):
            visit = partial(_yang_instances, YangFeatures(analysis.mentions))
            seen.update(chain(*decode_by_gold(sample, analysis, SingleCandidate.scope, visit)))
        if len({label for _, label in seen}) < 2:
            raise ValueError(_TOO_FEW)
        # Repeats of an instance are one instance with their count as its weight: the same SVM.
        table = np.array([np.frombuffer(row, np.int8) for row, _ in seen], np.int8)
        svc = SVC(C=self.cost, gamma=self.gamma).fit(
            table, [label for _, label in seen], list(seen.values())
        )
        weights.put(
            "ranker",
            Part(
                {
                    "scorer": "single_candidate",
                    "kernel": self.filter,
                    "filter_threshold": self.filter_threshold,
                    "gamma": self.gamma,
                    "bias": float(svc.intercept_[0]),
                },
                {"support": table[svc.support_], "dual": svc.dual_coef_[0]},
            ),
        )
