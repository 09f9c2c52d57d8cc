"""Train the network ranker."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

import numpy as np
from thinc.api import Model
from tqdm import tqdm

from ..core.arrays import Array, group_softmax, offsets_of, sigmoid
from ..core.weights import Weights
from ..kernels.svm import TreeSvm
from ..learning.features import Templates, Vocabulary
from ..learning.layers import Bags, initialized
from ..mentions.schema import IS_PRONOUN
from ..ranking.analysis import Analysis, anaphoricity_part
from ..ranking.context import N_SIMILARITIES
from ..ranking.decoder import decode
from ..ranking.features.catalogue import feature_names
from ..ranking.features.mention import TEMPLATES, MentionFeatures
from ..ranking.log import NO_CLUSTER, UNJUDGED
from ..ranking.options import Options, Scope, Tables
from ..ranking.scorers.network import Batch, Shape
from ..ranking.scorers.network_model import MentionInputs, NetworkModel
from .anaphoricity import AnaphoricityTrainer, fold_of
from .augment import swapped, with_speakers
from .context import encoded, fit_context
from .gold import Sample
from .loop import optimize, scaled_count
from .rollout import Lesson, Rollout

UNAIDED_SHARE = 0.15  # of the documents, in which NULL goes without its score as behind a filter
PIECE = 32  # mentions
NEAR_MENTIONS, MIN_PATH_COUNT = 8, 7


class Piece(NamedTuple):
    """Consecutive taught mentions of one rollout, which go into a batch together."""

    lesson: Lesson
    rollout: Rollout
    start: int
    end: int


@dataclass
class NetworkTrainer:
    """See docs/training.md for the settings. A ranker that is already there is continued."""

    anaphoricity: dict[str, Any] | None = field(default_factory=dict)
    encoder: dict[str, Any] | None = None
    encoder_cache: str | None = None
    networks: int = 3
    epochs: int = 10
    gold_epochs: int = 1
    learn_rate: float = 0.002
    weight_decay: float = 0.0
    dropout: float = 0.2
    mention_dropout: float = 0.4
    average: float = 0.5
    width: int = 64
    hidden: int = 64
    mention_width: int = 64
    min_count: int = 40
    max_paths: int = 1500
    recent_for_pronouns: int = 32
    recent_for_others: int = 16
    members: int = 4
    max_wrong: int = 6
    batch_size: int = 256
    side_weight: float = 0.3
    partial_weight: float = 0.5
    pairs_weight: float = 2.0
    missed_link_cost: float = 0.0
    wrong_link_cost: float = 0.0
    swap: bool = True
    without: Sequence[str] = ()
    link_bias: float = 0.0
    temperature: float = 1.0

    def __call__(self, samples: Sequence[Sample], weights: Weights) -> None:
        analyses = [
            sample.analysis(weights) for sample in tqdm(samples, desc="Mentions", mininterval=2)
        ]
        kept = [i for i, analysis in enumerate(analyses) if len(analysis.mentions)]
        samples, analyses = [samples[i] for i in kept], [analyses[i] for i in kept]
        dropouts = {"dropout": self.dropout, "mention_dropout": self.mention_dropout}
        if "ranker" in weights:
            model = NetworkModel.from_part(weights.part("ranker"), **dropouts)
            svms = (
                [weights.load(anaphoricity_part(model.kernel), TreeSvm.from_part)]
                if model.kernel
                else []
            )
        else:
            model = self._new_model(samples, analyses, dropouts)
            svms = self._fit_anaphoricity(samples, analyses, weights)
        versions: dict[str, list[Lesson]] = defaultdict(list)
        for sample, analysis in tqdm(
            list(zip(samples, analyses, strict=True)), desc="Features", mininterval=2
        ):
            svm = svms[fold_of(sample, len(svms))] if svms else None
            versions[sample.gold.text] += self._lessons(sample, analysis, svm, model)
        self.fit(model, list(versions.values()))
        weights.put("ranker", model.to_part())

    def _fit_anaphoricity(
        self, samples: Sequence[Sample], analyses: Sequence[Analysis], weights: Weights
    ) -> list[TreeSvm]:
        """On one parse of each document, and only the fully annotated ones if there are any."""
        if self.anaphoricity is None:
            return []
        full = [i for i, sample in enumerate(samples) if sample.gold.coverage == "full"]
        chosen = {samples[i].gold.text: i for i in reversed(full or range(len(samples)))}.values()
        fitted = Weights()
        held_out = AnaphoricityTrainer(**self.anaphoricity).fit(
            [samples[i] for i in chosen], [analyses[i] for i in chosen], fitted
        )
        weights.fill(fitted)  # a classifier that was trained in an earlier step stays
        return held_out

    def _new_model(
        self, samples: Sequence[Sample], analyses: Sequence[Analysis], dropouts: dict[str, float]
    ) -> NetworkModel:
        scope = Scope(self.recent_for_pronouns, self.recent_for_others, self.members, extended=True)
        templates = Templates(TEMPLATES)
        vocabulary = Vocabulary.count(
            (templates.keys(MentionFeatures(a).atoms(slice(None))) for a in analyses),
            scaled_count(self.min_count, sum(len(a.mentions) for a in analyses)),
        )
        paths = Vocabulary.count(map(_near_paths, analyses), MIN_PATH_COUNT, self.max_paths)
        n_dense, n_pair_dense = 2 * analyses[0].word_tables.vectors.shape[1], 0
        encoder = None
        projection: dict[str, Array] = {}
        if self.encoder:
            encoder, projection = fit_context(samples, analyses, self.encoder, self.encoder_cache)
            n_dense += projection["axes"].shape[1]
            n_pair_dense = len(encoder["channels"]) + N_SIMILARITIES
        shape = Shape(
            len(vocabulary),
            scope.path_base + len(paths),
            n_dense,
            n_pair_dense,
            self.mention_width,
            self.width,
            self.hidden,
        )
        model = NetworkModel(
            {
                "scope": asdict(scope),
                "shape": shape._asdict(),
                "templates": TEMPLATES,
                "kernel": None
                if self.anaphoricity is None
                else AnaphoricityTrainer(**self.anaphoricity).kernel,
                "encoder": encoder,
                "networks": self.networks,
                "link_bias": self.link_bias,
                "temperature": self.temperature,
            },
            vocabulary,
            paths,
            projection,
            **dropouts,
        )
        initialized(model.network)
        return model

    def _lessons(
        self, sample: Sample, analysis: Analysis, svm: TreeSvm | None, model: NetworkModel
    ) -> list[Lesson]:
        scores = (
            svm.probabilities(svm.margins(analysis.trees, len(analysis.mentions))) if svm else None
        )
        encoder = model.meta["encoder"]
        copies = [
            (copy, model.context(copy, encoder and encoded(copy, encoder, self.encoder_cache)))
            for copy in ([analysis, swapped(analysis)] if self.swap else [analysis])
        ]
        if len({turn.speaker for turn in sample.gold.speakers}) > 1:
            copies.append((with_speakers(sample, analysis), copies[0][1]))
        return [
            Lesson(sample, copy, scores, MentionInputs(model, copy, context))
            for copy, context in copies
        ]

    def fit(self, model: NetworkModel, documents: list[list[Lesson]]) -> None:
        """An epoch takes one version of each document; each network has its own order."""
        names = feature_names()[: model.scope.path_base]
        names += ["paths"] * (model.shape.n_option_features - len(names))
        unused = [
            i for i, name in enumerate(names) if any(re.search(p, name) for p in self.without)
        ]

        def silence() -> None:
            for member in model.members:
                table: Any = member.get_ref("option_features").get_param("E")
                table[unused] = 0

        def epoch(number: int) -> Iterator[float]:
            silence()
            model.stacked(refresh=True)
            pieces: list[Piece] = []
            for lessons in documents:
                lesson = lessons[np.random.randint(len(lessons))]
                rollout = lesson.rollout(
                    model,
                    number >= self.gold_epochs,
                    np.random.rand() > UNAIDED_SHARE,
                    self.max_wrong,
                )
                if rollout:
                    n = len(rollout.queries) - 1
                    pieces += [
                        Piece(lesson, rollout, start, min(start + PIECE, n))
                        for start in range(0, n, PIECE)
                    ]
            for batches in zip(*(self._batches(pieces) for _ in model.members), strict=False):
                yield float(
                    np.mean(
                        [self._learn(*pair) for pair in zip(model.members, batches, strict=True)]
                    )
                )
                silence()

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

    def _batches(self, pieces: list[Piece]) -> Iterator[list[Piece]]:
        batch, size = [], 0
        for i in np.random.permutation(len(pieces)):
            batch.append(pieces[i])
            size += pieces[i].end - pieces[i].start
            if size >= self.batch_size:
                yield batch
                batch, size = [], 0
        if batch:
            yield batch

    def _learn(self, network: Model, pieces: list[Piece]) -> float:
        batch, right, queries, side_targets = _assemble(pieces)
        by_coverage = {"full": 1.0, "partial": self.partial_weight, "pairs": self.pairs_weight}
        weight = (
            np.repeat(
                [by_coverage[piece.lesson.sample.gold.coverage] for piece in pieces],
                [end - start for *_, start, end in pieces],
            )
            / self.batch_size
        )
        (scores, side), backprop = network.begin_update(batch)
        size, is_null = np.diff(queries), batch.nearest < 0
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


def _near_paths(analysis: Analysis) -> Array:
    """The paths from each pronoun to the few mentions before it."""
    keys = [np.zeros(0, np.int64)]
    apart = np.where(IS_PRONOUN[analysis.mentions["kind"]], NO_CLUSTER, UNJUDGED).astype(np.int64)

    def record(k: int, options: Options) -> None:
        keys.append(options.path_keys[: min(options.n_pairs, NEAR_MENTIONS)].copy())

    decode(Tables.of(analysis, Scope(NEAR_MENTIONS, 0, 0)), None, follow=apart, record=record)
    return np.concatenate(keys)


def _assemble(pieces: list[Piece]) -> tuple[Batch, Array, Array, Array]:
    """A batch, which options are right, where each query starts, and the side targets."""
    columns: dict[str, list[Array]] = defaultdict(list)
    n_mentions = 0
    for lesson, rollout, start, end in pieces:
        rows = slice(rollout.queries[start], rollout.queries[end])
        links = np.stack([rollout.mention[rows], rollout.nearest[rows], rollout.anchor[rows]])
        used, local = np.unique(links, return_inverse=True)  # the first is NULL's -1
        used = used[1:]
        columns["links"].append(
            np.where(links < 0, -1, local.reshape(links.shape) - 1 + n_mentions).T
        )
        n_mentions += len(used)
        columns["features"].append(lesson.inputs.rows[used])
        columns["dense"].append(lesson.inputs.dense(used))
        columns["side"].append(
            np.where((used >= links[0, 0])[:, None], lesson.side_targets[used], -1)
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
