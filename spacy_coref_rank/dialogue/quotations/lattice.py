"""Inference over the states of an exchange, each of which is a speaker and an addressee.

From one utterance to the next, each of the two roles is filled by the last speaker, by the last
addressee or by a newcomer. That gives the seven ``MOVES``, and a step costs only the square of the
number of candidates. A tag or a vocative anywhere in a scene bears on all of its turns.
"""

from typing import NamedTuple

import numpy as np

from ...core.arrays import Array, indices

MOVES = (
    "goes on",  # the same speaker, to the same addressee
    "turns to another",  # the same speaker, to a newcomer
    "answers",  # the two change roles
    "answers to another",  # the addressee speaks, to a newcomer
    "a third answers",  # a newcomer speaks, to the last speaker
    "a third seconds",  # a newcomer speaks, to the last addressee
    "a new pair",
)
GOES_ON, TURNS, ANSWERS, ANSWERS_TO_ANOTHER, THIRD_ANSWERS, THIRD_SECONDS, NEW_PAIR = range(7)
# A candidate has a score in each role, and another that counts only on coming into that role. Being
# in the scene is evidence of the second kind: it should count once, and not again at every turn.
ROLES = ("speaker", "addressee", "new speaker", "new addressee")
SPEAKER, ADDRESSEE, NEW_SPEAKER, NEW_ADDRESSEE = range(4)
_LEAST = 1e-12  # keeps every allowed state within reach of float32


class Posterior(NamedTuple):
    """The probabilities of some utterances' roles and moves, given all the evidence."""

    roles: Array  # [utterance, candidate, role]
    moves: Array  # [utterance, move]
    log_total: float  # of the weights of all the allowed sequences


class Lattice:
    """Utterances in scenes. Candidate 0 of each is whoever is not among its other candidates."""

    def __init__(self, carried: Array, starts_scene: Array) -> None:
        """``carried[utterance]`` has the place here of each candidate of the utterance before."""
        self.carried, self.starts_scene = carried, starts_scene
        number = indices(len(carried))
        turn = number - np.maximum.accumulate(np.where(starts_scene, number, 0))
        order = np.argsort(turn, kind="stable")
        # The first utterances of all scenes are computed together, then the second ones, and so on.
        self._rounds = np.split(order, np.cumsum(np.bincount(turn))[:-1])

    def posterior(self, roles: Array, moves: Array) -> Posterior:
        """Run the forward-backward algorithm on weights that are shaped as ``Posterior``'s fields.

        The weights are not logarithms, and a candidate that cannot take a role has 0 for it.
        """
        n, width = self.carried.shape
        moves = np.where(self.starts_scene[:, None], _one_hot(NEW_PAIR, len(MOVES)), moves)
        moves = (moves + np.float32(_LEAST) * _one_hot(NEW_PAIR, len(MOVES))).astype(np.float32)
        roles = roles.astype(np.float32)
        two_people = 1 - np.eye(width, dtype=np.float32)
        two_people[0, 0] = 1
        fit = roles[:, :, SPEAKER, None] * roles[:, None, :, ADDRESSEE] * two_people
        new = roles[:, :, NEW_SPEAKER], roles[:, :, NEW_ADDRESSEE]
        before, state, total = self._forward(fit, moves, *new)
        fit /= total[:, None, None]
        onward = self._backward(fit, moves, *new)
        state *= onward
        onward *= fit
        last = before.sum(2), before.sum(1)
        # What a candidate would be worth in one role, if a newcomer took the other.
        as_speaker = np.einsum("usa,ua->us", onward, new[1])
        as_addressee = np.einsum("usa,us->ua", onward, new[0])
        made = np.empty((n, len(MOVES)), np.float32)
        made[:, GOES_ON] = np.einsum("usa,usa->u", onward, before)
        made[:, ANSWERS] = np.einsum("usa,uas->u", onward, before)
        for move, who, worth in (
            (TURNS, last[0], as_speaker),
            (ANSWERS_TO_ANOTHER, last[1], as_speaker),
            (NEW_PAIR, new[0], as_speaker),
            (THIRD_ANSWERS, last[0], as_addressee),
            (THIRD_SECONDS, last[1], as_addressee),
        ):
            made[:, move] = (who * worth).sum(1)
        to_new, from_new = _partners(moves, *last, new[0])
        entering = np.einsum("usa,ua->us", onward, from_new) + moves[:, [NEW_PAIR]] * as_speaker
        addressed = np.einsum("usa,us->ua", onward, to_new)
        taken = state.sum(2), state.sum(1), new[0] * entering, new[1] * addressed
        return Posterior(np.stack(taken, 2), moves * made, float(np.log(total).sum(dtype=float)))

    def _forward(
        self, fit: Array, moves: Array, new_speaker: Array, new_addressee: Array
    ) -> tuple[Array, Array, Array]:
        """Return the last state in each utterance's candidates, its own, and that one's scale."""
        before, state = np.zeros_like(fit), np.empty_like(fit)
        total, places = np.empty(len(fit), np.float32), np.eye(fit.shape[1], dtype=np.float32)
        before[self.starts_scene, 0, 0] = 1
        for turn, rows in enumerate(self._rounds):
            if turn:
                carry = places[self.carried[rows]]
                before[rows] = carry.swapaxes(1, 2) @ state[rows - 1] @ carry
            last, move, entering = before[rows], moves[rows], new_speaker[rows]
            to_new, from_new = _partners(move, last.sum(2), last.sum(1), entering)
            flow = move[:, GOES_ON, None, None] * last
            flow += move[:, ANSWERS, None, None] * last.swapaxes(1, 2)
            flow += to_new[:, :, None] * new_addressee[rows, None, :]
            flow += entering[:, :, None] * from_new[:, None, :]
            flow *= fit[rows]
            total[rows] = scale = flow.sum((1, 2))
            state[rows] = flow / scale[:, None, None]
        return before, state, total

    def _backward(
        self, fit: Array, moves: Array, new_speaker: Array, new_addressee: Array
    ) -> Array:
        """Return the weight of all that follows each state, on the scale of the forward pass."""
        onward = np.ones_like(fit)
        for rows in self._rounds[:0:-1]:
            here, move = onward[rows] * fit[rows], moves[rows, :, None, None]
            speaks = here @ new_addressee[rows, :, None]
            is_addressed = here.swapaxes(1, 2) @ new_speaker[rows, :, None]
            worth = move[:, GOES_ON] * here + move[:, ANSWERS] * here.swapaxes(1, 2)
            worth += move[:, TURNS] * speaks + move[:, THIRD_ANSWERS] * is_addressed
            worth += (
                move[:, ANSWERS_TO_ANOTHER] * speaks + move[:, THIRD_SECONDS] * is_addressed
            ).swapaxes(1, 2)
            worth += move[:, NEW_PAIR] * (new_speaker[rows, None, :] @ speaks)
            carried, scene = self.carried[rows], indices(len(rows))[:, None, None]
            onward[rows - 1] = worth[scene, carried[:, :, None], carried[:, None, :]]
        return onward


def _partners(move: Array, speaker: Array, addressee: Array, new: Array) -> tuple[Array, Array]:
    """Weigh who speaks to a new addressee, and whom of the last two a new speaker addresses."""
    weight = move[:, :, None]
    to_new = weight[:, TURNS] * speaker + weight[:, ANSWERS_TO_ANOTHER] * addressee
    from_new = weight[:, THIRD_ANSWERS] * speaker + weight[:, THIRD_SECONDS] * addressee
    return to_new + weight[:, NEW_PAIR] * new, from_new


def _one_hot(place: int, n: int) -> Array:
    return (indices(n) == place).astype(np.float32)
