"""One pass of the decoder over a training document, kept as the network's training examples."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..core.arrays import Array, offsets_of
from ..mentions.schema import IS_PERSONAL
from ..ranking.analysis import Analysis
from ..ranking.decoder import decode
from ..ranking.features.catalogue import SCHEMES
from ..ranking.log import Recorder
from ..ranking.options import Tables
from ..ranking.pair_scores import PairScores
from ..ranking.scorers.network import ENTITY_TYPES, GIVEN, IN_CHAIN, N_SIDE, TYPES
from ..ranking.scorers.network_model import MentionInputs, NetworkModel, NetworkScorer
from .gold import UNJUDGED, Sample, has_antecedent


class Rollout(NamedTuple):
    """The allowed options of each supervised mention, which is a *query*.

    Query ``q`` has the options ``queries[q]:queries[q + 1]``.
    """

    queries: Array
    ids: Array
    offsets: Array
    mention: Array
    nearest: Array
    anchor: Array
    right: Array
    pair_dense: Array | None
    from_encoder: Array  # what the encoder adds to each option's score


@dataclass
class Variant:
    """A document or an augmented copy of it, with all that stays the same between epochs."""

    sample: Sample
    analysis: Analysis
    anaphoricity: Array | None
    inputs: MentionInputs
    pair_scores: PairScores | None = None  # the encoder's, which the ranker learns to correct

    def __post_init__(self) -> None:
        mentions, gold = self.analysis.mentions, self.sample.gold
        self.clusters = self.sample.clusters_of(mentions)
        self.supervised = (self.clusters != UNJUDGED) & (mentions["is_event"] == 0)
        scheme = gold.extra.get("scheme", "ours")
        self.scheme = SCHEMES.index(scheme if scheme in SCHEMES else "other")
        if gold.coverage == "pairs":
            # The pronoun, and the marked names after it in its sentence, which may take it up.
            after = self.analysis.words.start_char[mentions["head"]] >= gold.extra["pronoun"][0]
            self.supervised &= after & (mentions["segment"] == mentions["segment"][after.argmax()])
        self.side_targets = self._side_targets()

    def _side_targets(self) -> Array:
        """Return the auxiliary targets of each mention, with -1 where the corpus has no label."""
        sample, mentions = self.sample, self.analysis.mentions
        targets = np.full((len(mentions), N_SIDE), -1, np.float32)
        if sample.gold.coverage == "full":
            targets[:, IN_CHAIN] = self.clusters >= 0
        if sample.gold.entities and sample.gold.types:
            layer = sample.entities
            match = sample.match(layer, mentions)
            targets[:, GIVEN] = has_antecedent(np.append(layer.cluster, -1)[match])
            types = np.array(
                [*(sample.gold.types.get(offsets, "") for offsets in layer.offsets), ""], str
            )
            targets[:, TYPES:] = types[match, None] == np.array(ENTITY_TYPES, str)
        return targets

    def _right(self, entries: Array, queries: Array) -> Array:
        """Mark the clusters in which the mention's entity has the largest share, or else NULL."""
        first, sizes = queries[:-1], np.diff(queries)
        share = entries["hits"] / np.maximum(entries["judged"], 1)
        best = np.repeat(np.maximum.reduceat(share, first), sizes)
        right = (entries["hits"] > 0) & (share >= np.minimum(best, 0.5))
        if self.sample.gold.coverage != "pairs":
            right[first] = best[first] == 0
            return right
        # With no marked antecedent, and unless its name follows, a mention may be anything but the
        # marked mentions that it is not.
        k, clusters = entries["mention"], self.clusters
        is_cataphor = (
            has_antecedent(clusters[::-1])[::-1] & IS_PERSONAL[self.analysis.mentions["kind"]]
        )
        free = (entries["marked"] == 0) & ~is_cataphor[k]
        free[first] = True
        return np.where(has_antecedent(clusters)[k], right, free)

    def rollout(
        self,
        model: NetworkModel,
        follow_model: bool,
        use_anaphoricity: bool,
        tell_scheme: bool,
        max_wrong: int,
    ) -> Rollout | None:
        """Decode the document by the gold links, or by the model's own with their mistakes.

        In the second case a mention keeps NULL, its right options and the ``max_wrong`` best of the
        others, since the rest would add nothing to the gradient.
        """
        anaphoricity = self.anaphoricity if use_anaphoricity else None
        tables = Tables.of(
            self.analysis,
            model.scope,
            model.paths,
            preferences=model.preferences,
            scheme=self.scheme if tell_scheme else 0,
            anaphoricity=anaphoricity,
            training=True,
        )
        recorder, follow = (
            Recorder(self.clusters, self.supervised),
            None if follow_model else self.clusters,
        )
        decode(tables, NetworkScorer(model, self.inputs, self.pair_scores), follow, recorder)
        entries, ids, dense = recorder.result()
        if not len(entries):
            return None
        is_null = entries["nearest"] < 0
        queries, query = np.append(np.flatnonzero(is_null), len(entries)), np.cumsum(is_null) - 1
        right = self._right(entries, queries)
        kept = np.maximum.reduceat(right, queries[:-1])[query]
        if follow_model:
            order = np.lexsort((-entries["score"], right | is_null, query))
            place = np.empty(len(order), np.int64)
            place[order] = np.arange(len(order), dtype=np.int64) - queries[query]
            kept &= right | is_null | (place < max_wrong)
        if not kept.any():
            return None
        ids, entries = ids[np.repeat(kept, entries["n_ids"])], entries[kept]
        return Rollout(
            np.append(np.flatnonzero(is_null[kept]), len(entries)),
            ids,
            offsets_of(entries["n_ids"]),
            entries["mention"],
            entries["nearest"],
            entries["anchor"],
            right[kept],
            dense[kept].astype(np.float16) if self.inputs.context else None,
            entries["from_pairs"],
        )
