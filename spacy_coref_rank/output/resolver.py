"""The edits for any stretch of a document, at a cost in proportion to the stretch."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cached_property
from typing import TypeVar

from ..annotations.prediction import Prediction
from ..annotations.views import Cluster
from ..english.main_mention import main_mention
from ..entities.groups import Group
from .edits import Edit
from .plan import make_plan
from .replacements import Naming, Plan, Replacement

NO_CLUSTER = -1  # the ``i`` of an edit's cluster where the mention corefers with no other

Editable = Callable[[int, int], bool]
_Item = TypeVar("_Item", Replacement, Naming)


def check_settings(persons: Collection[int], min_score: float | None) -> None:
    """Raise a ``ValueError`` for settings that mean nothing."""
    if not set(persons) <= {1, 2, 3}:
        raise ValueError(f"persons is {persons!r}; it lists some of 1, 2 and 3.")
    if min_score is not None and not 0 <= min_score <= 1:
        raise ValueError(f"min_score is {min_score}; it is a probability, from 0 to 1.")


class Resolver:
    """Resolves one document, whose Docs lie at ``starts`` in its text."""

    def __init__(
        self,
        prediction: Prediction,
        starts: Sequence[int],
        singletons: bool = False,
        groups: Sequence[Group] | None = None,
    ) -> None:
        self._prediction, self._starts, self._singletons = prediction, starts, singletons
        self._named_apart = groups
        self._plans: dict[tuple[frozenset[int], bool], Plan] = {}

    @cached_property
    def _groups(self) -> list[list[int]]:
        return self._prediction.groups(self._singletons)

    @cached_property
    def clusters(self) -> list[Cluster]:
        """The clusters in text order. A cluster's mentions may lie in several Docs."""
        span, named = self._prediction.span, self._prediction.named
        return [
            Cluster(i, list(map(span, rows)), list(map(named, rows)))
            for i, rows in enumerate(self._groups)
        ]

    @cached_property
    def _cluster_of_row(self) -> dict[int, Cluster]:
        pairs = zip(self._groups, self.clusters, strict=True)
        return {row: cluster for rows, cluster in pairs for row in rows}

    def edits(
        self,
        start: int,
        end: int,
        *,
        persons: Collection[int] = (3,),
        nominals: bool = False,
        min_score: float | None = None,
        once: bool = False,
        editable: Editable | None = None,
    ) -> list[Edit]:
        """Return the edits that lie between two characters of the text, in text order.

        The first three settings are those of ``resolve``. With ``once``, a third person is named
        only where the stretch has not named them yet. A mention stays if ``editable`` refuses the
        characters of any of its changes.
        """
        check_settings(persons, min_score)
        key = frozenset(persons), nominals
        if key not in self._plans:
            self._plans[key] = make_plan(self._prediction, self._starts, *key, self._named_apart)
        replacements = choose(self._plans[key], start, end, min_score, once, editable)
        return as_edits(replacements, self._cluster)

    def _cluster(self, replacement: Replacement) -> Cluster:
        cluster = self._cluster_of_row.get(replacement.row)
        return cluster or Cluster(NO_CLUSTER, [self._prediction.span(replacement.row)])


def choose(
    plan: Plan,
    start: int,
    end: int,
    min_score: float | None,
    once: bool = False,
    editable: Editable | None = None,
) -> Iterator[Replacement]:
    """Yield the replacements to make in a stretch. Of nested mentions the outer one is replaced."""
    least = plan.default_min_score if min_score is None else min_score
    named_at: dict[str, int] = {}  # by key, where the stretch first names it
    for naming in _between(plan.namings, start, end) if once else ():
        named_at.setdefault(naming.key, naming.mention[0])
    position = start
    for replacement in _between(plan.replacements, start, end):
        if replacement.score < least and replacement.fallback:
            replacement = replacement.fallback
        first, last = replacement.mention
        is_named = replacement.is_third_person and named_at.get(replacement.names[0], end) < first
        can_change = all(
            start <= left and right <= end and (editable is None or editable(left, right))
            for left, right, _ in replacement.changes
        )
        if first >= position and replacement.score >= least and can_change and not is_named:
            position = last
            for key in replacement.names if once else ():
                named_at[key] = min(first, named_at.get(key, end))
            yield replacement


def _between(items: list[_Item], start: int, end: int) -> list[_Item]:
    first, last = (bisect_left(items, at, key=lambda item: item.mention[0]) for at in (start, end))
    return [item for item in items[first:last] if item.mention[1] <= end]


def as_edits(
    replacements: Iterator[Replacement], cluster_of: Callable[[Replacement], Cluster]
) -> list[Edit]:
    """Return the replacements' changes in text order, less a verb's that lies in another change."""
    edits = [
        Edit(*change, _as_inserted(cluster_of(replacement), replacement), replacement.score)
        for replacement in replacements
        for change in replacement.changes
    ]
    kept: list[Edit] = []
    for edit in sorted(edits, key=lambda edit: (edit.start_char, -edit.end_char)):
        if not kept or kept[-1].end_char <= edit.start_char:
            kept.append(edit)
    return kept


def _as_inserted(cluster: Cluster, replacement: Replacement) -> Cluster:
    """Return the cluster to put on an edit.

    An edit's cluster has as its main mention the one that the edit inserts.
    """
    if replacement.main is None:
        return cluster
    own = slice(replacement.main, replacement.main + 1)
    return cluster.with_main(main_mention(cluster.mentions[own], cluster.names[own]))
