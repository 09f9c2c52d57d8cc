"""The probability that a mention leads to a name, over all paths through the ranker's candidates.

Each mention chooses one antecedent, or none. Following those choices ends at a mention that bears
a name, or at one that was new. Paths that end at the same name add up, whichever mentions and
clusters they pass through.
"""

from collections import defaultdict
from collections.abc import Hashable
from heapq import nlargest
from itertools import pairwise
from operator import itemgetter

from ..annotations.prediction import NEW, NO_CANDIDATE
from .referents import Referent, Referents

MAX_ENDS = 6  # the likeliest ends that are kept for a mention, so that the cost is linear

Link = tuple[int, float]  # an antecedent's row, or NEW, and its probability


def _links(referents: Referents) -> list[list[Link]]:
    """Return each mention's candidates.

    A mention that a speaker, a name or the user put in its cluster, and not the ranker, has the
    cluster's previous mention as its only one.
    """
    prediction = referents.prediction
    links = [
        [link for link in zip(rows, chances, strict=True) if link[0] != NO_CANDIDATE]
        or [(NEW, 1.0)]
        for rows, chances in zip(
            prediction.antecedents.tolist(), prediction.probabilities.tolist(), strict=True
        )
    ]
    for referent in referents.all:
        for earlier, row in pairwise(referent.rows):
            chosen, _ = links[row][0]
            if referents.of_row.get(chosen) is not referent:
                links[row] = [(earlier, 1.0)]
    return links


class Paths:
    """Where each mention's paths end."""

    def __init__(self, referents: Referents) -> None:
        self._referents, self._links = referents, _links(referents)
        # An end is a name's key, or the row of a mention that was new.
        self._ends: list[dict[Hashable, float]] = []
        # Where the paths of a referent's first name would have ended, had it not been an end.
        self._before_name: dict[Referent, dict[Hashable, float]] = {}
        self._before_key: dict[Hashable, dict[Hashable, float]] = {}  # of a name's first referent
        for row, candidates in enumerate(self._links):
            ends: dict[Hashable, float] = defaultdict(float)
            for antecedent, chance in candidates:
                for end, share in (
                    {row: 1.0} if antecedent == NEW else self._ends[antecedent]
                ).items():
                    ends[end] += chance * share
            ends = dict(nlargest(MAX_ENDS, ends.items(), key=itemgetter(1)))
            if referents.bears_name(row):
                referent = referents.of_row[row]
                self._before_name.setdefault(referent, ends)
                self._before_key.setdefault(referent.key, ends)
                ends = {referent.key: 1.0}
            self._ends.append(ends)

    def to_name(self, row: int, referent: Referent) -> float:
        """Return the probability that a mention means what the referent's name means.

        That is so if its path ends at the name, at another that leads on to the name, or where the
        name's own path ends: a pronoun or a description can come before the name.
        """
        before = self._before_name.get(referent, {})

        def is_the_same(end: Hashable) -> float:
            if end == referent.key:
                return 1.0
            return max(before.get(end, 0.0), self._before_key.get(end, {}).get(referent.key, 0.0))

        return sum(chance * is_the_same(end) for end, chance in self._ends[row].items())

    def to_cluster(self, row: int) -> float:
        """Return the probability of a mention's own link. A first mention has the second's."""
        of_row = self._referents.of_row
        rows = of_row[row].rows
        links = self._links[rows[1] if rows[0] == row != rows[-1] else row]
        return sum(chance for other, chance in links if of_row.get(other) is of_row[row])

    def to_best_rival(self, row: int, referent: Referent) -> float:
        """Return the probability of the likeliest other name that the mention leads to."""
        ends = self._ends[row].items()
        return max(
            (p for end, p in ends if isinstance(end, str) and end != referent.key), default=0
        )
