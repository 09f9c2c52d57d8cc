"""Read the part ``quotations`` as weights formats 1 and 2 stored it.

That model had one weight for each feature of a speaker, and four moves. Its features are still
computed under the same names. What it did by rule becomes a large weight.
"""

import numpy as np

from ...core.arrays import Array
from ...core.errors import require_fit
from ...core.weights import Part

_RULE = 8.0
_OF_SPEAKER = {
    "cluster of the tag's name": _RULE,
    "cluster of the tag's other subject": _RULE,
    "other gender than the tag's pronoun": -_RULE,
    "other gender than the tag's noun": -_RULE,
    "narrator, for the tag's pronoun": -_RULE,
    "narrator, for the tag's noun": -_RULE,
    "no regular speaker, for the tag's noun": -_RULE,
    "owner of the tag's noun": -_RULE,
}
_OF_ADDRESSEE = {"called here": _RULE, "cluster of the tag's object": _RULE}
# For each of ``MOVES``, the stored one that has its speaker: goes on, answers, or a third joins.
# The move by which a second person joined is now an answer to an addressee who was not yet known.
_STORED_MOVES, _STORED_MOVE = 4, [0, 0, 1, 1, 3, 3, 3]
_NEEDS_A_VOCATIVE = np.array([0, 1, 0, 1, 0, 1, 1], np.float32)  # nothing else chose an addressee


def migrated(part: Part) -> tuple[dict[str, Array], dict[str, Array]]:
    """Return the weights for roles and those for moves, as ``TurnTaking`` takes them."""
    features, links = part.meta["features"], part.meta["links"]
    require_fit(
        part.arrays["features"].shape == (len(features),)
        and part.arrays["links"].shape == (len(links), _STORED_MOVES),
        f"a weight for each feature and {_STORED_MOVES} for each link",
    )
    names = [name.lstrip("+-") for name in features]
    of_speaker = {**dict(zip(names, part.arrays["features"].tolist(), strict=True)), **_OF_SPEAKER}
    roles = {
        name: np.array([of_speaker.get(name, 0), _OF_ADDRESSEE.get(name, 0), 0, 0], np.float32)
        for name in {**of_speaker, **_OF_ADDRESSEE}
    }
    moves = dict(zip(links, part.arrays["links"][:, _STORED_MOVE].astype(np.float32), strict=True))
    moves["any"] = -_RULE / 2 * _NEEDS_A_VOCATIVE
    return roles, moves
