"""Train the model of turn-taking on quotations whose speakers are known."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import optimize, sparse

from ..core.arrays import Array, indices
from ..dialogue.quotations.evidence import Evidence, Table
from ..dialogue.quotations.lattice import MOVES, NEW_SPEAKER, ROLES, Lattice
from ..dialogue.quotations.turn_taking import TurnTaking, weights_of
from .quotation_labels import Example

MAX_ITERATIONS = 30
# The means of the priors, for the speaker and the addressee.
EXPECTED = {
    "cluster of the tag's pronoun": (1.0, 0.0),
    "cluster of the tag's noun": (2.0, 0.0),
    "cluster of the tag's name": (5.0, 0.0),
    "cluster of the tag's other subject": (4.0, 0.0),
    "other gender than the tag's pronoun": (-4.0, 0.0),
    "other gender than the tag's noun": (-4.0, 0.0),
    "narrator, for the tag's pronoun": (-4.0, 0.0),
    "narrator, for the tag's noun": (-4.0, 0.0),
    "no regular speaker, for the tag's noun": (-2.5, 0.0),
    "owner of the tag's noun": (-4.0, 0.0),
    "cluster of the tag's object": (-2.0, 3.0),
    "other gender than the tag's object": (0.0, -2.0),
    "acts before, in its paragraph, untagged": (1.5, 0.0),
    "acts after, in its paragraph, untagged": (1.5, 0.0),
    "other gender than the beat's subject": (-1.0, 0.0),
    "called here": (-2.0, 3.0),
    "another gender is called here": (0.0, -2.0),
    "has the tag's noun elsewhere": (1.0, 0.0),
    "named here": (-1.5, -1.5),
    "spoken of here": (-0.5, -0.5),
    "faced in its paragraph": (0.0, 1.0),
    "one of only two, with a you": (0.0, 2.0),
    "nobody": (-2.0, -1.0),
    "nobody, among statements": (-2.0, 2.0),
}
# The same for a move. Most addressees have no label, so training must be told what one is.
EXPECTED_MOVES = {
    ("after nothing", "answers"): 2.0,
    ("after nothing", "answers to another"): 1.0,
    ("after nothing", "goes on"): -1.0,
    ("after same paragraph", "goes on"): 2.0,
    ("after same paragraph", "turns to another"): 1.0,
    ("tagged, after same paragraph", "goes on"): -1.0,
    ("answers", "answers"): 1.0,
    ("continues", "goes on"): 1.0,
    ("among statements", "goes on"): 2.0,
    ("among statements", "answers"): -2.0,
}
# A feature has a parameter for each role, one for both roles alike, and one for both entries alike.
_BASIS = np.vstack([np.eye(len(ROLES), dtype=np.float32), [[1, 1, 0, 0], [0, 0, 1, 1]]])
_CURVATURE = 0.015  # of the loss, for each use of a feature; a rough figure, which only sets steps


class Spreads(NamedTuple):
    """The standard deviations of the Gaussian priors. The first two have one for each parameter."""

    presence: tuple[float, ...] = (0.05, 0.05, 0.08, 0.08, 0.05, 0.25)
    cues: tuple[float, ...] = (0.35, 0.2, 0.1, 0.1, 0.2, 0.2)
    moves: float = 0.5


def train_turn_taking(examples: Sequence[Example], spreads: Spreads | None = None) -> TurnTaking:
    """Return the model under which the right speakers and addressees are likeliest."""
    if not examples:
        raise ValueError("The corpora have no quotation to learn from.")
    loss = _Loss(_labelled_scenes(examples), spreads or Spreads())
    start, options = np.zeros(len(loss.steps), np.float64), {"maxiter": MAX_ITERATIONS}
    found = optimize.minimize(loss, start, jac=True, method="L-BFGS-B", options=options)
    roles, moves = loss.weights(found.x)
    return TurnTaking(
        dict(zip(loss.names, roles, strict=True)),
        dict(zip(loss.evidence.turns.names, moves[:-1], strict=True)),
    )


def _labelled_scenes(examples: Sequence[Example]) -> Example:
    """Join the scenes that have a label. The very first is always kept, so that there is one."""
    parts: list[list[Array]] = []
    for example in examples:
        evidence, scene = example.evidence, np.cumsum(example.evidence.starts_scene)
        kept = np.isin(scene, scene[example.is_labelled.any(1)])
        kept |= (scene == 1) & (not parts)
        tables = [table.values.swapaxes(0, 1) for table in evidence[:3]]
        parts.append([rows[kept] for rows in (*tables, *evidence[3:], *example[1:])])
    *columns, credit, masked = (np.concatenate(column) for column in zip(*parts, strict=True))
    presence, cues, turns = (
        Table(table.names, values.swapaxes(0, 1))
        for table, values in zip(examples[0].evidence[:3], columns, strict=False)
    )
    return Example(Evidence(presence, cues, turns, *columns[3:]), credit, masked)


class _Loss:
    """The negative log-posterior of the parameters, and its gradient.

    Turns whose tags were masked change speakers in other ways than untagged turns do. A last
    feature of turns takes up that difference, and is left out of the model.
    """

    def __init__(self, example: Example, spreads: Spreads) -> None:
        self.evidence, self.credit, masked = example
        presence, cues, turns = self.evidence[:3]
        self.names = presence.names + cues.names
        by_feature = np.concatenate([presence.values, cues.values]).reshape(len(self.names), -1)
        self.of_candidate = sparse.csr_matrix(by_feature.T)
        self.of_turn = np.vstack([turns.values, masked.astype(np.float32)])
        self.lattice = Lattice(self.evidence.carried, self.evidence.starts_scene)
        is_presence = indices(len(self.names))[:, None] < len(presence.names)
        self.role_spread = np.where(is_presence, spreads.presence, spreads.cues)
        self.move_spread = np.full((len(self.of_turn), len(MOVES)), spreads.moves, np.float64)
        self.expected = (
            np.array([[*EXPECTED.get(name, (0, 0)), 0, 0] for name in self.names], np.float64),
            np.array(
                [[EXPECTED_MOVES.get((n, move), 0) for move in MOVES] for n in [*turns.names, ""]],
                np.float64,
            ),
        )
        # Frequent features take smaller steps, which spares L-BFGS most of its iterations.
        uses = np.append(
            np.square(by_feature).sum(1)[:, None] * self.role_spread**2,
            np.square(self.of_turn).sum(1)[:, None] * self.move_spread**2,
        )
        self.steps = (1 + _CURVATURE * uses) ** -0.5

    def weights(self, parameters: Array) -> tuple[Array, Array]:
        """Return the weights for roles and for moves."""
        roles, moves = np.split(parameters * self.steps, [self.role_spread.size])
        roles = (roles.reshape(self.role_spread.shape) * self.role_spread) @ _BASIS
        moves = moves.reshape(self.move_spread.shape) * self.move_spread
        return (
            (roles + self.expected[0]).astype(np.float32),
            (moves + self.expected[1]).astype(np.float32),
        )

    def __call__(self, parameters: Array) -> tuple[float, Array]:
        exists, allowed = self.evidence.exists, self.evidence.allowed
        roles, moves = self.weights(parameters)
        scores = (self.of_candidate @ roles).reshape(*exists.shape, -1), self.of_turn.T @ moves
        roles, moves = weights_of(*scores, exists, allowed)
        free = self.lattice.posterior(roles, moves)
        roles[:, :, :NEW_SPEAKER] *= self.credit
        known = self.lattice.posterior(roles, moves)
        by_role, by_move = free.roles - known.roles, free.moves - known.moves
        entries = by_role[:, :, NEW_SPEAKER:]  # their weights come from a softmax
        entries -= entries.sum(1, keepdims=True) * roles[:, :, NEW_SPEAKER:]
        by_role = (self.of_candidate.T @ by_role.reshape(-1, len(ROLES))) @ _BASIS.T
        gradient = np.append(by_role * self.role_spread, self.of_turn @ by_move * self.move_spread)
        deviations = parameters * self.steps  # from the priors' means, in units of their spreads
        total = free.log_total - known.log_total + deviations @ deviations / 2
        return total, (gradient + deviations) * self.steps
