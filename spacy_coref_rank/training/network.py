"""Train the network ranker."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any, NamedTuple

import numpy as np
from thinc.api import Model
from tqdm import tqdm

from ..core.arrays import Array, group_softmax, offsets_of, sigmoid
from ..core.weights import Weights
from ..kernels.svm import TreeSvm
from ..learning.features import Templates, Vocabulary
from ..learning.layers import Bags, export_params, initialized, quantised
from ..mentions.schema import IS_PRONOUN, IS_THIRD_PERSON
from ..ranking.analysis import Analysis, anaphoricity_part
from ..ranking.decoder import decode
from ..ranking.features.catalogue import SUMMARY, feature_names
from ..ranking.features.mention import TEMPLATES, MentionFeatures
from ..ranking.features.preferences import count_preferences
from ..ranking.log import NO_CLUSTER, UNJUDGED
from ..ranking.options import Options, Scope, Tables
from ..ranking.scorers.network import Batch, Shape
from ..ranking.scorers.network_model import MentionInputs, NetworkModel
from .anaphoricity import AnaphoricityTrainer, fold_of
from .augment import swapped, with_speakers
from .excerpts import excerpts
from .gold import Sample
from .loop import optimize, scaled_count
from .rollout import Rollout, Variant
from .settings import NEW_DECODING, NEW_NETWORK, NetworkSettings

# In this share of the documents NULL lacks the classifier's score, as it does behind a filter.
ANAPHORICITY_DROPOUT = 0.15
BLOCK_LENGTH = 32  # mentions
NEAR_MENTIONS, MIN_PATH_COUNT = 8, 7


class Block(NamedTuple):
    """Consecutive supervised mentions of one rollout, which go into a batch together."""

    variant: Variant
    rollout: Rollout
    start: int
    end: int
    new_weight: float  # of the loss where the right option is NULL

    @property
    def kinds(self) -> Array:
        """Return the kind of each of its mentions."""
        rows = self.rollout.mention[self.rollout.queries[self.start : self.end]]
        return self.variant.analysis.mentions["kind"][rows]

    @property
    def from_encoder(self) -> Array:
        """Return what the encoder adds to the score of each of its options."""
        queries = self.rollout.queries
        return self.rollout.from_encoder[queries[self.start] : queries[self.end]]


class NetworkTrainer(NetworkSettings):
    """Trains or continues the network ranker."""

    def __call__(self, samples: Sequence[Sample], weights: Weights) -> None:
        model, documents = self.prepare(samples, weights)
        before = model.to_part().arrays if self.keep and "ranker" in weights else {}
        self.fit(model, documents)
        part = model.to_part()
        for name in export_params(model.network) if before else ():
            old, new = (arrays[name].astype(np.float32) for arrays in (before, part.arrays))
            part.arrays[name] = quantised(self.keep * old + (1 - self.keep) * new)
        weights.put("ranker", part)

    def prepare(
        self, samples: Sequence[Sample], weights: Weights
    ) -> tuple[NetworkModel, list[list[Variant]]]:
        """Return the model to train, and the variants of each document."""
        dropouts = {"dropout": self.dropout, "mention_dropout": self.mention_dropout}
        continued = self._continued(weights, dropouts) if "ranker" in weights else None
        events = continued.scope.events if continued else self.events
        n_whole, samples = len(samples), [*samples, *excerpts(samples, self.excerpts)]
        analyses = [
            _analysed(sample, weights, events)
            for sample in tqdm(samples, desc="Mentions", mininterval=2)
        ]
        kept = [i for i, analysis in enumerate(analyses) if len(analysis.mentions)]
        whole = (
            [samples[i] for i in kept if i < n_whole],
            [analyses[i] for i in kept if i < n_whole],
        )
        model = continued or self._new_model(whole[1], dropouts)
        if not continued:
            svms = self._fit_anaphoricity(*whole, weights)
        elif model.kernel:
            svms = [weights.load(anaphoricity_part(model.kernel), TreeSvm.from_part)]
        else:
            svms = []
        by_document: dict[tuple[str, str], list[Variant]] = defaultdict(list)
        for i in tqdm(kept, desc="Features", mininterval=2):
            svm = svms[fold_of(samples[i], len(svms))] if svms else None
            labelling = samples[i].gold.text, samples[i].gold.extra.get("scheme", "")
            by_document[labelling] += self._variants(samples[i], analyses[i], svm, model)
        return model, list(by_document.values())

    def _given(self, defaults: dict[str, Any]) -> dict[str, Any]:
        return {name: value for name in defaults if (value := getattr(self, name)) is not None}

    def _continued(self, weights: Weights, dropouts: dict[str, float]) -> NetworkModel:
        """Load the ranker with the settings that can change, and refuse those that cannot."""
        part = weights.part("ranker")
        meta = part.meta
        if meta["scorer"] != "network":
            raise ValueError(f"A {meta['scorer']} model cannot be continued as a network.")
        for name, value in self._given(NEW_NETWORK).items():
            own = {**meta, **meta["shape"]}[name]
            if value != own:
                raise ValueError(
                    f"{name} is {value}, but the ranker that is being continued has {own}. Leave "
                    "the setting out, or train a new ranker."
                )
        for name, value in self._given(NEW_DECODING).items():
            (meta["scope"] if hasattr(Scope, name) else meta)[name] = value
        return NetworkModel.from_part(part, **dropouts)

    @property
    def _svm_trainer(self) -> AnaphoricityTrainer | None:
        if isinstance(self.anaphoricity, dict):
            return AnaphoricityTrainer(**self.anaphoricity)
        return AnaphoricityTrainer() if self.anaphoricity else None

    def _fit_anaphoricity(
        self, samples: Sequence[Sample], analyses: Sequence[Analysis], weights: Weights
    ) -> list[TreeSvm]:
        """Fit the SVM on one parse of each document, preferring the fully annotated ones."""
        if (trainer := self._svm_trainer) is None:
            return []
        full = [
            i
            for i, sample in enumerate(samples)
            if sample.gold.coverage == "full" and "scheme" not in sample.gold.extra
        ]
        chosen = {samples[i].gold.text: i for i in reversed(full or range(len(samples)))}.values()
        fitted = Weights()
        held_out = trainer.fit([samples[i] for i in chosen], [analyses[i] for i in chosen], fitted)
        weights.fill(fitted)  # a classifier that was trained in an earlier step stays
        return held_out

    def _new_model(self, analyses: Sequence[Analysis], dropouts: dict[str, float]) -> NetworkModel:
        defaults = {**NEW_NETWORK, **NEW_DECODING}
        chosen = {**defaults, **self._given(defaults)}
        scope = Scope(
            chosen["recent_for_pronouns"],
            chosen["recent_for_others"],
            chosen["members"],
            extended=True,
            summaries=len(SUMMARY),
            events=self.events,
            learns_dummies=True,
            unlikely_under=chosen["unlikely_under"],
        )
        templates = Templates(TEMPLATES)
        vocabulary = Vocabulary.count(
            (templates.keys(MentionFeatures(a).atoms(slice(None))) for a in analyses),
            scaled_count(self.min_count, sum(len(a.mentions) for a in analyses)),
        )
        paths = Vocabulary.count(map(_near_paths, analyses), MIN_PATH_COUNT, self.max_paths)
        n_dense = 2 * analyses[0].word_tables.vectors.shape[1]
        shape = Shape(
            len(vocabulary),
            scope.path_base + len(paths),
            n_dense,
            0,  # only a ranker that reads a frozen encoder has dense inputs for its options
            chosen["mention_width"],
            chosen["width"],
            chosen["hidden"],
        )
        model = NetworkModel(
            {
                "scope": asdict(scope),
                "shape": shape._asdict(),
                "templates": TEMPLATES,
                "kernel": self._svm_trainer.kernel if self._svm_trainer else None,
                "encoder": None,
                "networks": chosen["networks"],
                "link_bias": chosen["link_bias"],
                "temperature": chosen["temperature"],
            },
            vocabulary,
            paths,
            {},
            count_preferences(analyses),
            **dropouts,
        )
        initialized(model.network)
        return model

    def _variants(
        self, sample: Sample, analysis: Analysis, svm: TreeSvm | None, model: NetworkModel
    ) -> list[Variant]:
        scores = (
            svm.probabilities(svm.margins(analysis.trees, len(analysis.mentions))) if svm else None
        )
        swaps = self.swap and "scheme" not in sample.gold.extra
        copies = [
            (copy, model.context(copy))
            for copy in ([analysis, swapped(analysis)] if swaps else [analysis])
        ]
        if len({turn.speaker for turn in sample.gold.speakers}) > 1:
            copies.append((with_speakers(sample, analysis), copies[0][1]))
        return [
            Variant(sample, copy, scores, MentionInputs(model, copy, context), analysis.pair_scores)
            for copy, context in copies
        ]

    def fit(self, model: NetworkModel, documents: list[list[Variant]]) -> None:
        """Train the ensemble. An epoch takes one variant of each document.

        Each network sees the batches in an order of its own.
        """
        names = feature_names()[: model.scope.path_base]
        names += ["paths"] * (model.shape.n_option_features - len(names))
        unused = [
            i for i, name in enumerate(names) if any(re.search(p, name) for p in self.without)
        ]

        def zero_unused() -> None:
            for member in model.members:
                table: Any = member.get_ref("option_features").get_param("E")
                table[unused] = 0

        def epoch(number: int) -> Iterator[float]:
            zero_unused()
            model.stacked(refresh=True)
            blocks: list[Block] = []
            for variants in documents:
                variant = variants[np.random.randint(len(variants))]
                if variant.scheme and np.random.rand() > self.foreign_share:
                    continue
                follow_model = number >= self.gold_epochs
                use_anaphoricity = np.random.rand() > ANAPHORICITY_DROPOUT
                tell_scheme = np.random.rand() < self.foreign_flag
                rollout = variant.rollout(
                    model, follow_model, use_anaphoricity, tell_scheme, self.max_wrong
                )
                new_weight = self.foreign_new_weight if variant.scheme and not tell_scheme else 1.0
                if rollout:
                    n = len(rollout.queries) - 1
                    blocks += [
                        Block(variant, rollout, start, min(start + BLOCK_LENGTH, n), new_weight)
                        for start in range(0, n, BLOCK_LENGTH)
                    ]
            for batches in zip(*(self._batches(blocks) for _ in model.members), strict=False):
                yield float(np.mean(list(map(self._backpropagate, model.members, batches))))
                zero_unused()

        optimize(
            model.network,
            epoch,
            epochs=self.epochs,
            learn_rate=self.learn_rate,
            weight_decay=self.weight_decay,
            average=self.average,
            title="Ranker",
        )
        model.stacked(refresh=True)

    def _batches(self, blocks: list[Block]) -> Iterator[list[Block]]:
        batch, size = [], 0
        for i in np.random.permutation(len(blocks)):
            batch.append(blocks[i])
            size += blocks[i].end - blocks[i].start
            if size >= self.batch_size:
                yield batch
                batch, size = [], 0
        if batch:
            yield batch

    def _backpropagate(self, network: Model, blocks: list[Block]) -> float:
        batch, right, queries, side_targets = _assemble(blocks)
        by_coverage = {"full": 1.0, "partial": self.partial_weight, "pairs": self.pairs_weight}
        counts = [block.end - block.start for block in blocks]
        weight = np.repeat([by_coverage[b.variant.sample.gold.coverage] for b in blocks], counts)
        new_weight = np.repeat([block.new_weight for block in blocks], counts)
        weight = weight * np.where(right[queries[:-1]], new_weight, 1) / self.batch_size
        kinds = np.concatenate([block.kinds for block in blocks])
        weight *= np.where(IS_THIRD_PERSON[kinds], self.pronoun_weight, 1)
        (scores, side), backprop = network.begin_update(batch)
        size, is_null = np.diff(queries), batch.nearest < 0
        # With an encoder, the loss is on the mixed scores by which the decoder will choose.
        pairs = blocks[0].variant.pair_scores
        ranker_weight = pairs.ranker_weight if pairs else 1.0
        scores = ranker_weight * scores + np.concatenate([block.from_encoder for block in blocks])
        # Softmax-margin: a wrong option must lose by the cost of its kind of error.
        anaphoric = np.repeat(~right[queries[:-1]], size)
        scores = scores + ~right * anaphoric * np.where(
            is_null, self.missed_link_cost, self.wrong_link_cost
        )
        probability = group_softmax(scores, queries)
        target = group_softmax(np.where(right, scores, -np.inf), queries)
        d_scores = (probability - target) * np.repeat(weight, size)
        d_side = (
            (sigmoid(side) - side_targets)
            * (side_targets >= 0)
            * self.side_weight
            / self.batch_size
        )
        backprop((d_scores.astype(np.float32), d_side.astype(np.float32)))
        return float(-np.log(np.add.reduceat(probability * right, queries[:-1]) + 1e-9).mean())


def _analysed(sample: Sample, weights: Weights, events: bool) -> Analysis:
    """Return a document's analysis. Of an encoder's output, it keeps only what ranking needs."""
    analysis = sample.analysis(weights, events, tuned=True)
    analysis.forget_word_vectors()
    return analysis


def _near_paths(analysis: Analysis) -> Array:
    """Return the syntactic paths from each pronoun to the few mentions before it."""
    keys = [np.zeros(0, np.int64)]
    apart = np.where(IS_PRONOUN[analysis.mentions["kind"]], NO_CLUSTER, UNJUDGED).astype(np.int64)

    def record(k: int, options: Options) -> None:
        keys.append(options.path_keys[: min(options.n_pairs, NEAR_MENTIONS)].copy())

    decode(Tables.of(analysis, Scope(NEAR_MENTIONS, 0, 0)), None, follow=apart, record=record)
    return np.concatenate(keys)


def _assemble(blocks: list[Block]) -> tuple[Batch, Array, Array, Array]:
    """Return a batch, which options are right, where each query starts, and the side targets."""
    columns: dict[str, list[Array]] = defaultdict(list)
    n_mentions = 0
    for variant, rollout, start, end, _ in blocks:
        rows = slice(rollout.queries[start], rollout.queries[end])
        links = np.stack([rollout.mention[rows], rollout.nearest[rows], rollout.anchor[rows]])
        used, local = np.unique(links, return_inverse=True)  # the first is NULL's -1
        used = used[1:]
        columns["links"].append(
            np.where(links < 0, -1, local.reshape(links.shape) - 1 + n_mentions).T
        )
        n_mentions += len(used)
        columns["features"].append(variant.inputs.rows[used])
        columns["dense"].append(variant.inputs.dense(used))
        columns["side"].append(
            np.where((used >= links[0, 0])[:, None], variant.side_targets[used], -1)
        )
        columns["ids"].append(rollout.ids[rollout.offsets[rows.start] : rollout.offsets[rows.stop]])
        columns["bag_sizes"].append(np.diff(rollout.offsets[rows.start : rows.stop + 1]))
        columns["query_sizes"].append(np.diff(rollout.queries[start : end + 1]))
        columns["right"].append(rollout.right[rows])
        if rollout.pair_dense is not None:
            columns["pairs"].append(rollout.pair_dense[rows].astype(np.float32))
    joined = {name: np.concatenate(arrays) for name, arrays in columns.items()}
    batch = Batch(
        Bags.of_rows(joined["features"]),
        joined["dense"],
        Bags(joined["ids"], offsets_of(joined["bag_sizes"])),
        joined.get("pairs"),
        *joined["links"].T,
    )
    return batch, joined["right"], offsets_of(joined["query_sizes"]), joined["side"]
