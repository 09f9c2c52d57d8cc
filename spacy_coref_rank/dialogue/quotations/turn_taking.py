"""The model of turn-taking: a conditional random field over speakers and their addressees.

It is linear in named features. A feature that the weights do not name counts for nothing, so one
set of weights serves with and without an encoder, and new features leave stored weights valid.
"""

import numpy as np

from ...core.arrays import Array, softmax
from ...core.errors import require_fit
from ...core.weights import Part
from .earlier_weights import migrated
from .evidence import Evidence, Table
from .lattice import MOVES, NEW_SPEAKER, ROLES, Lattice

PART = "quotations"
_MAX_LEAD = 20.0  # of one candidate's score over another's, so that float32 holds every state


def weights_of(roles: Array, moves: Array, exists: Array, allowed: Array) -> tuple[Array, Array]:
    """Turn scores into the weights that a ``Lattice`` takes.

    The moves of an utterance share a weight of 1, and so do the candidates as newcomers.
    """
    roles = np.where(exists[:, :, None], roles, -np.inf)
    roles = np.exp(np.maximum(roles - roles.max(1, keepdims=True), -_MAX_LEAD))
    roles *= exists[:, :, None]
    roles[:, :, NEW_SPEAKER:] /= roles[:, :, NEW_SPEAKER:].sum(1, keepdims=True)
    roles[:, :, :NEW_SPEAKER] *= allowed
    return roles, softmax(moves)


class TurnTaking:
    """Weights by feature: one for each of ``ROLES``, or for a turn's feature each of ``MOVES``."""

    def __init__(self, roles: dict[str, Array], moves: dict[str, Array]) -> None:
        self.roles, self.moves = roles, moves

    @classmethod
    def from_part(cls, part: Part) -> "TurnTaking":
        """Read the weights that ``to_part`` stored, or those of an earlier format."""
        if "links" in part.meta:
            return cls(*migrated(part))
        tables = []
        for name, width in (("roles", len(ROLES)), ("moves", len(MOVES))):
            names, weights = part.meta[name], part.arrays[name].astype(np.float32)
            require_fit(weights.shape == (len(names), width), f"{width} weights for each of {name}")
            tables.append(dict(zip(names, weights, strict=True)))
        return cls(*tables)

    def to_part(self) -> Part:
        """Return the weights as plain arrays, with their names."""
        tables = {"roles": self.roles, "moves": self.moves}
        return Part(
            {name: list(table) for name, table in tables.items()},
            {name: np.array(list(table.values()), np.float32) for name, table in tables.items()},
        )

    def __call__(self, evidence: Evidence) -> Array:
        """Return each candidate's probabilities of being the speaker and the addressee."""
        roles = _scores(evidence.presence, self.roles, len(ROLES))
        roles += _scores(evidence.cues, self.roles, len(ROLES))
        moves = _scores(evidence.turns, self.moves, len(MOVES))
        weights = weights_of(roles, moves, evidence.exists, evidence.allowed)
        lattice = Lattice(evidence.carried, evidence.starts_scene)
        return lattice.posterior(*weights).roles[:, :, :NEW_SPEAKER]


def _scores(table: Table, weights: dict[str, Array], width: int) -> Array:
    unknown = np.zeros(width, np.float32)
    matrix = np.array([weights.get(name, unknown) for name in table.names], np.float32)
    return np.tensordot(table.values, matrix, (0, 0))
