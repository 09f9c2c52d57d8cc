"""A document's replacements by name, each with a nearer description to fall back on.

In "Corvane grew. The airline said it would hire", *it* is surely the airline, even where the
airline is only perhaps Corvane.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..annotations.prediction import Prediction
from ..entities.groups import Group, find_groups
from .referents import Referents
from .replacements import Plan, Replacer


class Description(NamedTuple):
    """A mention that does not bear its cluster's name."""

    row: int
    place: int  # among the cluster's mentions


def descriptions_before(referents: Referents) -> dict[int, Description]:
    """Return, by row, the description that a third-person pronoun follows in its cluster."""
    found = {}
    for referent in referents.all:
        latest = None
        for place, row in enumerate(referent.rows if len(referent.rows) > 2 else ()):
            pronoun = referents.pronouns[row]
            if pronoun is None or pronoun.person != 3:
                describes = referents.is_nominal[row] and not referents.bears_name(row)
                latest = Description(row, place) if describes else None
            elif latest:
                found[row] = latest
    return found


def cut_at(prediction: Prediction, descriptions: dict[int, Description]) -> Prediction:
    """Return the prediction with each description and its pronouns as a cluster of their own."""
    cluster = prediction.cluster.copy()
    for row, description in descriptions.items():
        cluster[row] = cluster[description.row] = len(cluster) + description.row
    return replace(prediction, cluster=cluster)


def make_plan(
    prediction: Prediction,
    starts: Sequence[int],
    persons: Collection[int],
    nominals: bool,
    groups: Sequence[Group] | None = None,
) -> Plan:
    """Return the plan, in the characters of a text in which each Doc has the given start."""
    groups = find_groups(prediction) if groups is None else groups
    replacer = Replacer(prediction, persons, nominals, groups)
    plan, descriptions = replacer.plan(starts), descriptions_before(replacer.referents)
    doubtful = [r.row for r in plan.replacements if r.row in descriptions and r.score < 1]
    if not doubtful:
        return plan
    # A book's Spans take much memory, so the first replacer goes before the second is made.
    foreign = replacer.referents.foreign
    del replacer
    rows = sorted({*doubtful, *(descriptions[row].row for row in doubtful)})
    cut = cut_at(prediction, descriptions)
    near = Replacer(cut, persons, False, groups, foreign).plan(starts, rows)
    fallbacks = {r.row: r._replace(main=descriptions[r.row].place) for r in near.replacements}
    return plan._replace(
        replacements=[r._replace(fallback=fallbacks.get(r.row)) for r in plan.replacements],
        namings=sorted(plan.namings + near.namings),
    )
