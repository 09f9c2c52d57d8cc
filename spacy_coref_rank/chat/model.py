"""The model that decides what an anaphor means: a nested logit over named features.

Given that an anaphor refers back, a softmax chooses among the candidates and "something else",
such as a clause or two things together. A logistic model says whether it refers back at all, and
sees how good the candidates are. The probability of a candidate is the product of the two.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..core.arrays import Array, sigmoid
from ..core.weights import Part
from .anaphoricity import anaphoricity
from .anaphors import CHOICE, DESCRIPTION, ONE, THERE, THESE, THIS, TOPIC, Anaphor, find_anaphors
from .candidates import Mention, find_candidates
from .compatibility import Compatibility
from .conversation import Conversation
from .salience import Features
from .wording import source_for

PART = "follow_ups"
# Each feature has a weight that all anaphors share, and one for the anaphor's family.
FAMILIES = {
    **{"he": "person", "she": "person", "it": "it", "they": "they", THIS: THIS, THESE: THIS},
    **{kind: kind for kind in (ONE, CHOICE, THERE, DESCRIPTION, TOPIC)},
}
SOMETHING_ELSE: Features = {"something else": 1}


class Decision(NamedTuple):
    """An anaphor with its evidence. ``options`` has the features of each of ``sources``."""

    anaphor: Anaphor
    anaphoricity: Features
    sources: list[Mention]
    options: list[Features]


class Judgement(NamedTuple):
    """The probabilities that an anaphor refers back, and that it means each candidate."""

    refers: float
    candidates: Array


def decisions(conversation: Conversation) -> Iterator[Decision]:
    """Yield the evidence for each anaphor of the last message."""
    candidates = find_candidates(conversation)
    compatibility = Compatibility(conversation, candidates)
    for anaphor in find_anaphors(conversation):
        sources, options = [], []
        for candidate in candidates:
            source = source_for(anaphor, candidate)
            if source and not (anaphor.kind == TOPIC and source.stems <= conversation.asked):
                sources.append(source)
                options.append(compatibility.of(anaphor, candidate, source))
        yield Decision(anaphor, anaphoricity(conversation, anaphor), sources, options)


def with_family(features: Features, kind: str, share: bool = True) -> Iterator[tuple[str, float]]:
    """Yield the weights that some features use, each with its value."""
    family = FAMILIES[kind]
    for name, value in features.items():
        if value:
            yield f"[{family}] {name}", value
            if share:
                yield name, value


def shares_anaphoricity(kind: str) -> bool:
    """Return whether a kind of anaphor is a word, and so is left alone for the same reasons."""
    return kind not in (TOPIC, DESCRIPTION)


def of_candidates(scores: Array) -> Features:
    """Return how good the candidates are, from their scores and last that of "something else"."""
    best = scores[:-1].max(initial=-np.inf)
    return {
        "best candidate's lead": float(np.clip(best - scores[-1], -3, 3)) / 2,
        "best candidate's share": float(np.exp(best - np.logaddexp.reduce(scores))),
    }


class FollowUpModel(NamedTuple):
    """The weights part ``follow_ups``."""

    choice: Features
    refers: Features
    min_score: float  # the least probability of an edit that is made by default
    min_topic_score: float

    @classmethod
    def from_part(cls, part: Part) -> "FollowUpModel":
        """Read the part that ``to_part`` made."""
        choice, refers = (
            dict(zip(part.meta[name], part.arrays[name].tolist(), strict=True))
            for name in ("choice", "refers")
        )
        return cls(choice, refers, part.meta["min_score"], part.meta["min_topic_score"])

    def to_part(self) -> Part:
        """Return the weights as a part to store."""
        tables = {"choice": self.choice, "refers": self.refers}
        meta = {"min_score": self.min_score, "min_topic_score": self.min_topic_score}
        return Part(
            {**meta, **{name: list(table) for name, table in tables.items()}},
            {name: np.array(list(table.values()), np.float32) for name, table in tables.items()},
        )

    def judge(self, decision: Decision) -> Judgement:
        """Return the probabilities of a decision's outcomes."""
        kind, options = decision.anaphor.kind, [*decision.options, SOMETHING_ELSE]
        scores = np.array([_total(self.choice, with_family(o, kind)) for o in options], np.float64)
        evidence = decision.anaphoricity | of_candidates(scores)
        odds = _total(self.refers, with_family(evidence, kind, shares_anaphoricity(kind)))
        refers = float(sigmoid(np.array(odds, np.float64)))
        return Judgement(refers, refers * np.exp(scores[:-1] - np.logaddexp.reduce(scores)))


def _total(weights: Features, values: Iterator[tuple[str, float]]) -> float:
    return sum(weights.get(name, 0.0) * value for name, value in values)
