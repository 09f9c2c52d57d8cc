"""A conditional random field over the utterances of a document.

Its state is a pair: who speaks, and to whom. That is whoever is called by name, or else the last
other person to speak. Each utterance is then one of four moves, and a tag anywhere in an exchange
settles the turns before and after it.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...core.arrays import Array
from ...core.weights import Part

PART = "quotations"
NOBODY = -1  # the first candidate of each utterance: someone who is not among the others
MOVES = ("goes on", "answers", "a second joins", "a third joins")
GOES_ON, ANSWERS, SECOND_JOINS, THIRD_JOINS = range(len(MOVES))


class Choice(NamedTuple):
    """What the model sees of one utterance."""

    candidates: list[int]  # clusters, after NOBODY
    features: list[list[str]]  # [candidate]
    allowed: Array  # [candidate]: whether the utterance's tag, if it has one, fits
    link: list[str]  # the features of the step from the utterance before, which weigh the moves
    called: int  # the candidate whom the utterance calls by name, or NOBODY


class Step(NamedTuple):
    """Where each state of the utterance before leads, for each candidate of this one."""

    move: Array  # [state, candidate]
    state: Array  # [state, candidate]: speaker * number of candidates + the other


class Posterior(NamedTuple):
    """The probabilities that the model gives a document's utterances."""

    speakers: list[Array]  # [utterance][candidate]
    moves: list[Array]  # [utterance][move]
    log_total: float  # of the weights of all the allowed sequences


def steps_of(choices: Sequence[Choice]) -> list[Step]:
    """Return the lattice of a document. Whoever is no longer a candidate becomes ``NOBODY``."""
    steps, before = [], [NOBODY]
    for choice in choices:
        place = {cluster: at for at, cluster in enumerate(choice.candidates)}
        kept = np.array([place.get(cluster, 0) for cluster in before], np.int16)
        speaker, other = np.repeat(kept, len(kept))[:, None], np.tile(kept, len(kept))[:, None]
        new = np.arange(len(place), dtype=np.int16)
        goes_on = (new == speaker) & (new > 0)
        move = np.where(other == 0, SECOND_JOINS, np.where(new == other, ANSWERS, THIRD_JOINS))
        move = np.where(goes_on, GOES_ON, move).astype(np.int8)
        listener = np.where(goes_on, other, speaker)
        if called := place.get(choice.called, 0):
            listener = np.where(new == called, listener, np.int16(called))
        steps.append(Step(move, new * len(place) + listener))
        before = choice.candidates
    return steps


def posterior(steps: Sequence[Step], scores: Sequence[Array], moves: Sequence[Array]) -> Posterior:
    """Run the forward-backward algorithm on each utterance's scores for candidates and moves."""
    factors = [(np.exp(own), np.exp(move)) for own, move in zip(scores, moves, strict=True)]
    forward, log_total = [np.ones(1, np.float64)], 0.0
    for step, (own, move) in zip(steps, factors, strict=True):
        flow = forward[-1][:, None] * move[step.move] * own
        reached = np.bincount(step.state.ravel(), flow.ravel(), len(own) ** 2)
        total = reached.sum()
        forward.append(reached / total)
        log_total += np.log(total)
    backward = np.ones_like(forward.pop())
    speakers, made = [], []
    for step, (own, move) in zip(reversed(steps), reversed(factors), strict=True):
        onward = move[step.move] * own * backward[step.state]
        flow = forward.pop()[:, None] * onward
        flow /= flow.sum()
        speakers.append(flow.sum(axis=0))
        made.append(np.bincount(step.move.ravel(), flow.ravel(), len(MOVES)))
        backward = onward.sum(axis=1)
        backward /= backward.max()
    return Posterior(speakers[::-1], made[::-1], log_total)


class TurnTaking:
    """The weights: one for each feature of a candidate, and one a move for each of a link."""

    def __init__(self, features: dict[str, float], links: dict[str, Array]) -> None:
        self.features, self.links = features, links

    @classmethod
    def from_part(cls, part: Part) -> "TurnTaking":
        """Read the weights that ``to_part`` stored."""
        return cls(
            dict(zip(part.meta["features"], part.arrays["features"].tolist(), strict=True)),
            dict(zip(part.meta["links"], part.arrays["links"].astype(np.float64), strict=True)),
        )

    def to_part(self) -> Part:
        """Return the weights as plain arrays, with their names."""
        return Part(
            {"features": list(self.features), "links": list(self.links)},
            {
                "features": np.array(list(self.features.values()), np.float32),
                "links": np.array(list(self.links.values()), np.float32).reshape(-1, len(MOVES)),
            },
        )

    def __call__(self, choices: Sequence[Choice]) -> list[Array]:
        """Return the probability of each utterance's candidates."""
        weight, no_link = self.features.get, np.zeros(len(MOVES), np.float64)
        scores = [
            np.where(
                choice.allowed,
                [sum([weight(name, 0.0) for name in names]) for names in choice.features],
                -np.inf,
            )
            for choice in choices
        ]
        moves = [sum((self.links.get(name, no_link) for name in c.link), no_link) for c in choices]
        return posterior(steps_of(choices), scores, moves).speakers
