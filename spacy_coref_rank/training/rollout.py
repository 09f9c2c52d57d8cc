"""One pass of the decoder over a training document, kept as the network's training examples."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..core.arrays import Array, offsets_of
from ..ranking.analysis import Analysis
from ..ranking.network import ENTITY_TYPES, GIVEN, IN_CHAIN, N_SIDE, TYPES
from ..ranking.network_scorer import MentionInputs, NetworkModel, NetworkScorer
from ..ranking.options import Options
from .gold import UNJUDGED, Sample, has_antecedent


class Rollout(NamedTuple):
    """The allowed options of each taught mention. Query ``q`` has ``queries[q]:queries[q + 1]``."""

    queries: Array
    ids: Array
    offsets: Array
    mention: Array
    nearest: Array
    anchor: Array
    right: Array
    pair_dense: Array | None


@dataclass
class Lesson:
    """One version of a document, with all that does not change between epochs."""

    sample: Sample
    analysis: Analysis
    anaphoricity: Array | None
    inputs: MentionInputs

    def __post_init__(self) -> None:
        mentions, gold = self.analysis.mentions, self.sample.gold
        self.clusters = self.sample.clusters_of(mentions)
        self.taught = self.clusters != UNJUDGED
        if gold.coverage == "pairs":
            # The pronoun, and the marked names after it in its sentence, which may take it up.
            after = self.analysis.words.start_char[mentions["head"]] >= gold.extra["pronoun"][0]
            self.taught &= after & (mentions["segment"] == mentions["segment"][after.argmax()])
        self.side_targets = self._side_targets()

    def _side_targets(self) -> Array:
        """-1 where the corpus is silent."""
        sample, mentions = self.sample, self.analysis.mentions
        targets = np.full((len(mentions), N_SIDE), -1, np.float32)
        if sample.gold.coverage == "full":
            targets[:, IN_CHAIN] = self.clusters >= 0
        if sample.gold.entities:
            layer = sample.entities
            match = sample.match(layer, mentions)
            targets[:, GIVEN] = has_antecedent(np.append(layer.cluster, -1)[match])
            types = np.array(
                [*(sample.gold.types.get(offsets, "") for offsets in layer.offsets), ""]
            )
            targets[:, TYPES:] = types[match, None] == np.array(ENTITY_TYPES)
        return targets

    def _right_options(self, k: int, options: Options) -> Array:
        """The clusters in which the mention's entity has the largest share, or else NULL."""
        n, own = options.n, self.clusters[k]
        right = np.zeros(n, bool)
        if n > 1:
            members, first = (
                self.clusters[options.members[: options.n_pairs]],
                options.table["first_pair"][1:n],
            )
            if self.sample.gold.coverage == "pairs" and own not in self.clusters[:k]:
                # Unless its name follows, anything but the mentions that it is not may be right.
                is_cataphor = (
                    options.mentions["pronoun_type"][k] > 0 and own in self.clusters[k + 1 :]
                )
                return np.append(
                    True, (np.add.reduceat(members >= 0, first) == 0) & (not is_cataphor)
                )
            if own >= 0:
                hits = np.add.reduceat(members == own, first) * options.allowed[1:n]
                share = hits / np.maximum(np.add.reduceat(members != UNJUDGED, first), 1)
                right[1:] = (hits > 0) & (share >= min(share.max(), 0.5))
        right[0] = not right.any() and self.sample.gold.coverage != "pairs"
        return right

    def rollout(
        self, model: NetworkModel, follow_model: bool, use_anaphoricity: bool
    ) -> Rollout | None:
        """The clusters grow by the gold links, or by the model's own and so with its mistakes."""
        options = Options(
            self.analysis, model.scope, model.paths, self.anaphoricity if use_anaphoricity else None
        )
        scorer, context = NetworkScorer(model, self.inputs), self.inputs.context
        ids, sizes, tables, rights, mentions, pair_dense = [], [], [], [], [], []
        for k in range(np.flatnonzero(self.taught).max(initial=-1) + 1):
            if not (follow_model or self.taught[k]):
                options.join(k, 0)
                continue
            n, choice = options.describe(k), 0
            allowed = options.allowed[:n] > 0
            if self.taught[k]:
                right = self._right_options(k, options) & allowed
                choice = int(right.argmax())
                if right.any() and allowed[0]:
                    size = np.diff(options.offsets[: n + 1])
                    ids.append(options.ids[: options.offsets[n]][np.repeat(allowed, size)])
                    sizes.append(size[allowed])
                    tables.append(options.table[:n][allowed])
                    rights.append(right[allowed])
                    mentions.append(k)
                    if context:
                        pair_dense.append(
                            context.of_options(k, options)[allowed].astype(np.float16)
                        )
            if follow_model:
                choice = int(np.where(allowed, scorer(k, options), -np.inf).argmax())
            options.join(k, choice)
        if not mentions:
            return None
        counts = [len(table) for table in tables]
        table = np.frombuffer(b"".join(table.tobytes() for table in tables), options.table.dtype)
        queries, nearest, anchor = (
            offsets_of(counts),
            table["nearest"].copy(),
            table["anchor"].copy(),
        )
        nearest[queries[:-1]] = anchor[queries[:-1]] = -1
        return Rollout(
            queries,
            np.concatenate(ids),
            offsets_of(np.concatenate(sizes)),
            np.repeat(mentions, counts),
            nearest,
            anchor,
            np.concatenate(rights),
            np.concatenate(pair_dense) if context else None,
        )
