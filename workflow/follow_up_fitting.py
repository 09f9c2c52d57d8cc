"""Fitting the model of follow-up questions: first the choice, and then whether a word refers."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_matrix

from spacy_coref_rank.chat.model import (
    SOMETHING_ELSE,
    FollowUpModel,
    of_candidates,
    shares_anaphoricity,
    with_family,
)
from spacy_coref_rank.chat.salience import Features
from spacy_coref_rank.core.arrays import Array, offsets_of

from .follow_up_labels import Label

# The variances of the weights' Gaussian priors: of a weight that all anaphors share, of one
# family's departure from it, and of a weight for one word.
CHOICE_VARIANCES = (0.3, 0.07, 0.1)
REFERS_VARIANCES = (1.0, 0.5, 0.5)
# The priors' means are 0, but for what is known beforehand and too rare in the data to be learned.
MEANS = {
    # Agreement.
    "suits": 1.0,
    "other gender": -11.0,
    "he or she for a person": 2.0,
    "he or she for a thing": -10.0,
    "it for a person": -3.0,
    "singular for a plural": -1.5,
    "they for a singular noun": -1.0,
    "they for one person": -3.0,
    "object for an organization": -1.5,
    "there for a place": 1.5,
    "called by that noun": 1.5,
    "at that place in a list": 3.0,
    # Salience.
    "only a modifier": -1.0,
    "named in the question": -1.0,
    "time or amount": -1.5,
    "latest topic that suits": 0.5,
    "latest plain topic that suits": 0.5,
    "later rivals": -0.5,
    "a name as the answer to who is": 1.5,
    "introduced by name": 1.5,
    "related": 0.5,
    # Whether a word refers back.
    "formula": -6.0,
    "set phrase": -2.5,
    "weather": -2.0,
    "ambient, with a place": -3.0,
    "they in a new place": -2.0,
    "in the speaker's remark without a noun": -1.5,
    "before a full infinitive": -1.5,
    "noun in an earlier clause": -1.0,
    "new subject in an earlier clause": -3.0,
    "new indefinite in an earlier clause": -3.0,
    "owned by the subject": -4.0,
    "remark without content": -1.0,
    "[topic] change of subject": -2.0,
    "[topic] only aspects": 1.0,
    "[topic] new subject": -0.5,
}
LEAST_USES = 2  # of a feature that gets a weight
CORPUS_WEIGHTS = {"cast": 1.0, "own": 1.0, "gecor": 0.3, "gum": 0.2}


class Lesson(NamedTuple):
    """One labelled decision."""

    corpus: str
    fold: int
    kind: str
    anaphoricity: Features
    options: list[Features]
    label: Label


class _Table(NamedTuple):
    """Groups of rows, of which some are right. A softmax over each group is fitted."""

    names: list[str]
    rows: csr_matrix
    offsets: Array
    is_right: Array

    @classmethod
    def of(cls, groups: Sequence[list[dict[str, float]]], right: Iterable[list[int]]) -> "_Table":
        uses = Counter(name for group in groups for name in set().union(*group))
        names = sorted(name for name in uses if uses[name] >= LEAST_USES or name in MEANS)
        column = {name: i for i, name in enumerate(names)}
        rows = [{column[n]: v for n, v in row.items() if n in column} for g in groups for row in g]
        values = np.array([value for row in rows for value in row.values()], np.float64)
        columns = np.array([i for row in rows for i in row], np.int64)
        starts = offsets_of([len(row) for row in rows])
        offsets, is_right = offsets_of([len(g) for g in groups]), np.zeros(len(rows), bool)
        for first, own in zip(offsets, right, strict=False):
            is_right[[first + i for i in own]] = True
        return cls(
            names, csr_matrix((values, columns, starts), (len(rows), len(names))), offsets, is_right
        )

    def fitted(self, importance: Array, variances: tuple[float, float, float]) -> Array:
        """Maximise the right rows' total probability. ``importance`` weighs each group."""
        shared, of_family, of_word = variances
        by_name = [
            of_word if "=" in n else of_family if n.startswith("[") else shared for n in self.names
        ]
        scale = np.sqrt(np.array(by_name, np.float64))
        mean = np.array([MEANS.get(name, 0.0) for name in self.names], np.float64)
        starts, sizes = self.offsets[:-1], np.diff(self.offsets)

        def loss(x: Array) -> tuple[float, Array]:
            scores = self.rows @ (mean + x * scale)
            odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts), sizes)) + 1e-30
            total, right = (np.add.reduceat(o, starts) for o in (odds, odds * self.is_right))
            slope = odds * (
                np.repeat(importance / total, sizes)
                - self.is_right * np.repeat(importance / right, sizes)
            )
            return importance @ np.log(total / right) + x @ x / 2, (slope @ self.rows) * scale + x

        start = np.zeros(len(self.names), np.float64)
        return (
            mean
            + minimize(loss, start, jac=True, method="L-BFGS-B", options={"ftol": 1e-6}).x * scale
        )

    def by_name(self, weights: Array) -> Features:
        return {name: w for name, w in zip(self.names, weights.tolist(), strict=True) if w}


class Trainer:
    """Fits models on all lessons, or on all but one fold."""

    def __init__(self, lessons: Sequence[Lesson]) -> None:
        self._lessons = lessons
        groups = [
            [dict(with_family(option, lesson.kind)) for option in [*lesson.options, SOMETHING_ELSE]]
            for lesson in lessons
        ]
        # A word that does not refer has no right option. It gets any, and no importance.
        self._choices = _Table.of(groups, (lesson.label.right or [0] for lesson in lessons))
        self._refers = np.array([lesson.label.refers for lesson in lessons], bool)

    def fit(
        self, min_score: float, min_topic_score: float, without: int | None = None
    ) -> FollowUpModel:
        """Return the model, which has not seen the fold ``without``."""
        weights = [CORPUS_WEIGHTS[x.corpus] * (x.fold != without) for x in self._lessons]
        importance = np.array(weights, np.float64)
        choice = self._choices.fitted(importance * self._refers, CHOICE_VARIANCES)
        scores = np.split(self._choices.rows @ choice, self._choices.offsets[1:-1])
        groups = []
        for lesson, own in zip(self._lessons, scores, strict=True):
            evidence = lesson.anaphoricity | of_candidates(own)
            if lesson.corpus in ("gecor", "gum"):  # their labellers replace remarks' pronouns too
                evidence[f"corpus {lesson.corpus}"] = 3
            groups.append(
                [{}, dict(with_family(evidence, lesson.kind, shares_anaphoricity(lesson.kind)))]
            )
        table = _Table.of(groups, ([int(refers)] for refers in self._refers))
        refers = table.by_name(table.fitted(importance, REFERS_VARIANCES))
        return FollowUpModel(self._choices.by_name(choice), refers, min_score, min_topic_score)
