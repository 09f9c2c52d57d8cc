"""What the clusters say about who could speak."""

from bisect import bisect_left

import numpy as np

from ...core.arrays import Array, offsets_of
from ...english.word_tables import FEMALE, MALE, UNKNOWN
from ...mentions import schema as s


class People:
    """Facts by cluster, and the mentions of people outside quotations in text order.

    A quotation's *I* and *you* count for nothing here, since they are yet to be settled.
    """

    def __init__(self, mentions: Array, cluster: Array, score: Array, is_quoted: Array) -> None:
        """``is_quoted`` says of each word whether it is in a quotation."""
        kind, is_narrated = mentions["kind"], mentions["quote"] == 0

        def count(chosen: Array) -> Array:
            return np.bincount(cluster[chosen], minlength=2 * len(mentions))

        is_narrator = (kind == s.I_) & is_narrated
        is_third = (kind >= s.HE) | is_narrator
        is_one_person = (mentions["semclass"] == s.PERSON) & (mentions["number"] != s.PLURAL)
        is_person = 3 * count(is_third & is_one_person) > count(is_third)
        male, female = (count(mentions["gender"] == gender) for gender in (MALE, FEMALE))
        self.cluster: list[int] = cluster.tolist()
        self.gender = np.select([male > 2 * female, female > 2 * male], [MALE, FEMALE], UNKNOWN)
        self.kind, self.role, self.head = (mentions[f].tolist() for f in ("kind", "role", "head"))
        self.words_narrated = offsets_of(~is_quoted)  # [word]: how many come before it
        self.narrated_at: list[int] = self.words_narrated[mentions["head"]].tolist()
        self.score = score  # [mention]
        self.is_one_person = is_one_person  # [mention]
        self.is_person = is_person
        self.is_narrator = count(is_narrator) > 0
        self.is_named = (count(mentions["name"] != 0) > 0) | self.is_narrator
        self.times_narrated = count(is_third & is_narrated)
        rows = np.flatnonzero(is_third & is_narrated & is_person[cluster])
        rows = rows[np.argsort(mentions["head"][rows], kind="stable")]
        self.narrated: list[int] = rows.tolist()
        self.heads: list[int] = mentions["head"][rows].tolist()

    def narrated_between(self, start: int, end: int, limit: int) -> list[int]:
        """Return the last ``limit`` narrated mentions of people from word ``start`` to ``end``."""
        high = bisect_left(self.heads, end)
        return self.narrated[max(bisect_left(self.heads, start), high - limit) : high]

    def narrated_from(self, start: int, end: int, limit: int) -> list[int]:
        """Return the first ``limit`` narrated mentions of people from word ``start`` to ``end``."""
        low = bisect_left(self.heads, start)
        return self.narrated[low : min(bisect_left(self.heads, end), low + limit)]
