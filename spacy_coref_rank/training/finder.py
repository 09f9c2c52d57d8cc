"""Train the mention finder on the coreference chains, and on all mentions where they are marked."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..core.arrays import (
    Array,
    Records,
    chunks,
    group_softmax,
    offsets_of,
    ranges,
    run_starts,
    sigmoid,
)
from ..core.weights import Weights
from ..learning.classifier import FeatureClassifier
from ..learning.features import Templates, Vocabulary
from ..learning.layers import Bags
from ..mentions._loops import COREFERS, EDGE, REFERS
from ..mentions.edges import COORDINATION, LEFT, candidate_edges
from ..mentions.finder import TEMPLATES
from .gold import Layer, Sample
from .loop import optimize, scaled_count
from .settings import NEW_FINDER_WIDTH, FinderSettings


def _gold_edges(layer: Layer, n_words: int) -> Array:
    """Return the first and last word of the longest gold mention for each head key, or -1."""
    table = np.full((2 * n_words, 2), -1, np.int64)
    for i in np.argsort(layer.end - layer.start, kind="stable"):
        table[layer.key[i]] = layer.start[i], layer.end[i] - 1
    return table


def _targets(sample: Sample, edges: Records) -> Array:
    """Return a target for each edge and output, which is -1 where the corpus has no label."""
    words, gold = sample.words, sample.gold
    chain, entity = (_gold_edges(layer, len(words)) for layer in (sample.chains, sample.entities))
    full = gold.coverage == "full"
    # The other schemes keep an apposition apart, where the chains' scheme takes it in.
    apposed = np.repeat(words.dependencies.child("appos") >= 0, 2)[:, None]
    extent = np.where(chain >= 0, chain, np.where(apposed, -1, entity))
    if not full:
        extent = np.where(apposed, -1, extent)
    key = 2 * edges["head"] + (edges["slot"] == COORDINATION)
    first = np.where(extent[key, 0] >= 0, extent[key, 0], extent[key | 1, 0])
    edge = np.where(edges["slot"] == LEFT, first, extent[key, 1])
    marked = (chain[key, 0] >= 0) | (entity[key, 0] >= 0)
    exhaustive = bool(gold.entities) or full and any(len(c) == 1 for c in gold.clusters)
    targets = np.full((len(key), 3), -1, np.int8)
    targets[:, EDGE] = edges["edge"] == edge
    targets[:, REFERS] = marked if exhaustive else np.where(marked, 1, -1)
    targets[:, COREFERS] = chain[key, 0] >= 0 if full else -1
    targets[edges["slot"] == LEFT, REFERS:] = -1
    return targets


class FinderTrainer(FinderSettings):
    """Trains or continues the mention finder."""

    def __call__(self, samples: Sequence[Sample], weights: Weights) -> None:
        continued = (
            FeatureClassifier.from_part(weights.part("mentions"), self.dropout)
            if ("mentions" in weights)
            else None
        )
        if continued and self.width not in (None, weights.part("mentions").meta["width"]):
            raise ValueError(
                f"width is {self.width}, but the mention finder that is being continued has "
                "another. Leave the setting out, or train a new finder."
            )
        templates = continued.templates if continued else Templates(TEMPLATES)
        keys, all_targets, sizes = [], [], []
        for sample in samples:
            for atoms in candidate_edges(sample.words) if sample.gold.coverage != "pairs" else ():
                edges = atoms.rows
                targets = _targets(sample, edges)
                bounds = np.append(
                    np.flatnonzero(run_starts(edges["head"] * 3 + edges["slot"])), len(targets)
                )
                size = np.diff(bounds)
                has_edge = np.maximum.reduceat(targets[:, EDGE], bounds[:-1]) > 0
                targets[np.repeat(~has_edge, size), EDGE] = -1
                supervised = (has_edge & (size > 1)) | (targets[bounds[:-1], REFERS:] >= 0).any(1)
                keys.append(templates.keys(atoms)[np.repeat(supervised, size)])
                all_targets.append(targets[np.repeat(supervised, size)])
                sizes.append(size[supervised])
        min_count = scaled_count(self.min_count, sum(map(len, keys)))
        classifier = (
            continued
            or FeatureClassifier(
                TEMPLATES,
                Vocabulary.count(keys, min_count),
                self.width or NEW_FINDER_WIDTH,
                3,
                self.dropout,
            ).randomised()
        )
        rows = np.concatenate([classifier.vocabulary.rows(batch) for batch in keys])
        targets, offsets = np.concatenate(all_targets), offsets_of(np.concatenate(sizes))

        def epoch(_: int) -> Iterator[float]:
            order = np.random.permutation(len(offsets) - 1)
            for chunk in chunks(len(order), self.batch_size):
                group, batch = ranges(offsets[order[chunk]], offsets[order[chunk] + 1])
                scores, backprop = classifier.model.begin_update(Bags.of_rows(rows[batch]))
                size = np.bincount(group)
                probability = sigmoid(scores)
                probability[:, EDGE] = group_softmax(scores[:, EDGE], offsets_of(size))
                gradient = (probability - targets[batch]) * (targets[batch] >= 0)
                # Whether a head is a mention is read at its likeliest right edge.
                gradient[:, REFERS:] *= probability[:, EDGE, None]
                backprop(gradient.astype(np.float32) / len(size))
                yield float((gradient**2).sum() / len(size))

        optimize(
            classifier.model,
            epoch,
            epochs=self.epochs,
            learn_rate=self.learn_rate,
            average=0.35,
            title="Mention finder",
        )
        weights.put("mentions", classifier.to_part(min_corefers=self.min_corefers))
