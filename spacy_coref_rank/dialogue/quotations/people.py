"""What the clusters say about who could speak or be spoken to."""

import numpy as np

from ...core.arrays import Array
from ...english.word_tables import FEMALE, MALE, UNKNOWN
from ...mentions import schema as s

NOBODY = -1  # as a cluster; every table of ``People`` has a last entry for it
NAME_VOTES = (
    3  # for its cluster's gender. A pronoun has one, since it may have been linked wrongly.
)


class People:
    """Facts about each cluster of a batch.

    A quotation's *I* and *you* count for nothing here, since they are yet to be settled.
    """

    def __init__(self, mentions: Array, cluster: Array, writers: list[int]) -> None:
        """``writers`` are the names in bylines, which put nobody into a scene."""
        kind, is_narrated = mentions["kind"], mentions["quote"] == 0
        n_clusters = 2 * len(mentions) + 1

        def count(chosen: Array) -> Array:
            return np.bincount(cluster[chosen], minlength=n_clusters)

        is_narrator = (kind == s.I_) & is_narrated
        is_third, is_name = (kind >= s.HE) | is_narrator, mentions["name"] != 0
        is_one_person = (mentions["semclass"] == s.PERSON) & (mentions["number"] != s.PLURAL)
        male, female = (
            count(is_so) + (NAME_VOTES - 1) * count(is_so & is_name)
            for is_so in (mentions["gender"] == MALE, mentions["gender"] == FEMALE)
        )
        self.cluster = np.append(cluster, NOBODY)  # [mention], and NOBODY for the row -1
        self.is_one_person = is_one_person  # [mention]
        self.is_naming = is_name | is_narrator  # [mention]
        self.is_person = 3 * count(is_third & is_one_person) > count(is_third)
        self.is_narrated_person = is_third & is_narrated & self.is_person[cluster]  # [mention]
        self.is_narrated_person[writers] = False
        self.gender = np.select([male > 2 * female, female > 2 * male], [MALE, FEMALE], UNKNOWN)
        self.is_narrator = count(is_narrator) > 0
        self.is_named = count(self.is_naming) > 0
        self.times_narrated = count(is_third & is_narrated)
        self.has_pronoun = count(s.IS_GENDERED[kind]) > 0
        # The kind of its first description: *a man* is a newcomer, and *her brother* may be known.
        described = np.flatnonzero(s.IS_DESCRIPTION[kind])[::-1]
        self.introduced_as = np.full(n_clusters, -1, np.int64)
        self.introduced_as[cluster[described]] = kind[described]
