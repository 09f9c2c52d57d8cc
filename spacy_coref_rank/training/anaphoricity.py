"""Train the tree-kernel SVM, and calibrate it on scores from held-out documents."""

from collections.abc import Sequence

import numpy as np
from tqdm import tqdm

from ..core.arrays import Array, offsets_of, string_id
from ..core.weights import Weights
from ..kernels.subset_tree import gram_matrix, weighted_dag
from ..kernels.svm import TreeSvm
from ..ranking.analysis import Analysis, anaphoricity_part
from ..syntax.fragments import Fragments
from .gold import UNJUDGED, Sample, has_antecedent
from .settings import AnaphoricitySettings


def fold_of(sample: Sample, folds: int) -> int:
    """Choose a fold by the document's name, so that its parses and excerpts share one."""
    return string_id(sample.gold.id) % folds


def labelled(sample: Sample, analysis: Analysis) -> tuple[Array, Array]:
    """Return the mentions whose anaphoricity the corpus annotates, and which are anaphoric."""
    clusters = sample.clusters_of(analysis.mentions)
    settled = (clusters != UNJUDGED) & (analysis.mentions["is_event"] == 0)
    judged = np.flatnonzero(settled & (sample.gold.coverage != "pairs"))
    return judged, has_antecedent(clusters)[judged]


class AnaphoricityTrainer(AnaphoricitySettings):
    """Trains and calibrates an anaphoricity classifier."""

    def __call__(self, samples: Sequence[Sample], weights: Weights) -> None:
        """Train on one parse of each document, with the bundled finder if the model has none."""
        weights.fill(Weights.open("fast"), ("mentions",))
        samples = list({sample.gold.text: sample for sample in reversed(samples)}.values())
        self.fit(samples, [sample.analysis(weights) for sample in samples], weights)

    def fit(
        self, samples: Sequence[Sample], analyses: Sequence[Analysis], weights: Weights
    ) -> list[TreeSvm]:
        """Store the classifier, and return for each fold one that has not seen it."""
        from sklearn.linear_model import LogisticRegression

        judged, labels = zip(*map(labelled, samples, analyses), strict=True)
        offsets = offsets_of([len(rows) for rows in judged])
        chosen = np.sort(np.random.permutation(offsets[-1])[: self.max_mentions])
        label = np.concatenate(labels)[chosen]
        if len(set(label)) < 2:
            raise ValueError("Anaphoricity needs a corpus with both anaphoric and other mentions.")
        owner = offsets.searchsorted(chosen, side="right") - 1
        rows = {i: judged[i][chosen[owner == i] - offsets[i]] for i in np.unique(owner)}
        trees = {
            name: Fragments.join([analyses[i].trees(name, rows[i]) for i in rows])
            for name in self.kernel.split("+")
        }
        gram = np.zeros((len(chosen), len(chosen)), np.float32)
        for fragments in tqdm(trees.values(), desc="Tree kernels", unit="matrix"):
            gram_matrix(fragments, self.decay, gram)
        svm = self.solve(gram, trees, label, np.arange(len(label), dtype=np.int64))[0]
        fold = np.array([fold_of(sample, self.folds) for sample in samples], np.int64)[owner]
        held_out, margins = [svm] * self.folds, np.full(len(label), np.nan, np.float64)
        for number in tqdm(
            range(self.folds if self.folds > 1 else 0), desc="Calibration", unit="fold"
        ):
            if len(set(label[fold != number])) == 2:
                held_out[number], scores = self.solve(
                    gram, trees, label, np.flatnonzero(fold != number)
                )
                margins[fold == number] = scores[fold == number]
        scored = ~np.isnan(margins)
        if len(set(label[scored])) == 2:
            line = LogisticRegression(C=100).fit(margins[scored, None], label[scored])
            for each in [svm, *held_out]:
                each.slope, each.shift = float(line.coef_[0, 0]), float(line.intercept_[0])
        weights.put(anaphoricity_part(self.kernel), svm.to_part())
        return held_out

    def solve(
        self, gram: Array, trees: dict[str, Fragments], label: Array, rows: Array
    ) -> tuple[TreeSvm, Array]:
        """Return the SVM that is trained on ``rows``, and its margin for every row."""
        from sklearn.svm import SVC

        svc = SVC(C=self.cost, kernel="precomputed", cache_size=1000)
        svc.fit(gram if len(rows) == len(gram) else gram[np.ix_(rows, rows)], label[rows])
        support, dual, bias = rows[svc.support_], svc.dual_coef_[0], float(svc.intercept_[0])
        dags = {
            name: weighted_dag(fragments.take(support), dual, self.decay)
            for name, fragments in trees.items()
        }
        return TreeSvm(dags, bias), dual.astype(np.float32) @ gram[support] + bias
