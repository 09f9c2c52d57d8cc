"""The trained network, and its fast path: one matrix product per mention."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any, NamedTuple

import numpy as np
from thinc.api import concatenate

from ..core.arrays import Array, chunks
from ..core.jit import compiled
from ..core.weights import Part
from ..encoder.frozen import Encoded
from ..encoder.frozen import encode as run_encoder
from ..learning.features import Templates, Vocabulary
from ..learning.layers import Bags, add_embeddings, export_params, import_params
from .analysis import Analysis
from .catalogue import PATH_BASE, feature_names
from .context import Context
from .mention_features import MentionFeatures
from .network import (
    AS_ANCHOR,
    AS_KEY,
    AS_MENTION,
    AS_NEAREST,
    AS_QUERY,
    NEW,
    Network,
    Shape,
    encode,
)
from .options import Options, Scope

BLOCK = 1024  # mentions encoded at a time


class Stacked(NamedTuple):
    """The networks side by side, so that one pass runs them all and averages their scores."""

    features: Array  # features by (networks * width)
    pairs: Array | None  # the same for the dense inputs, with the bias last
    hidden: Array  # networks by width by hidden
    hidden_bias: Array
    output: Array
    scale: float


def _stack(members: list[Any], temperature: float) -> Stacked:
    layers = [member.get_ref("output").layers for member in members]
    scale, pairs = 1 / (temperature * len(members)), None
    if members[0].has_ref("pair_dense"):
        dense = [member.get_ref("pair_dense") for member in members]
        pairs = np.hstack(
            [np.vstack([layer.get_param("W").T, layer.get_param("b")]) for layer in dense]
        )
    return Stacked(
        np.hstack([member.get_ref("option_features").get_param("E") for member in members]),
        pairs,
        np.array([layer[1].get_param("W").T for layer in layers]),
        np.array([layer[1].get_param("b") for layer in layers]),
        np.array([layer[3].get_param("W")[0] for layer in layers]) * np.float32(scale),
        scale,
    )


class NetworkModel:
    """A few networks that were trained apart; an option's score is the mean of theirs."""

    filters = closest_first = False
    encoder_name: str | None = None  # where to load the encoder from, if not by its trained name

    def __init__(
        self,
        meta: dict[str, Any],
        vocabulary: Vocabulary,
        paths: Vocabulary,
        projection: dict[str, Array],
        **dropouts: float,
    ) -> None:
        self.meta, self.vocabulary, self.projection = meta, vocabulary, projection
        self.paths: Vocabulary | None = paths
        self.scope, self.shape = Scope(**meta["scope"]), Shape(**meta["shape"])
        self.kernel: str | None = meta["kernel"]
        self.templates = Templates(meta["templates"])
        self.members = [Network(self.shape, **dropouts) for _ in range(meta["networks"])]
        self.network = concatenate(*self.members) if len(self.members) > 1 else self.members[0]
        self._stacked: Stacked | None = None

    def stacked(self, refresh: bool = False) -> Stacked:
        if self._stacked is None or refresh:
            self._stacked = _stack(self.members, self.meta["temperature"])
        return self._stacked

    @classmethod
    def from_part(cls, part: Part, **dropouts: float) -> "NetworkModel":
        arrays = part.arrays
        projection = {name: arrays[name] for name in ("mean", "axes") if part.meta["encoder"]}
        model = cls(
            part.meta,
            Vocabulary(arrays["keys"]),
            Vocabulary(arrays["paths"]),
            projection,
            **dropouts,
        )
        import_params(model.network, part.arrays)
        return model

    def to_part(self) -> Part:
        assert self.paths is not None
        meta = {**self.meta, "scorer": "network", "scope": asdict(self.scope)}
        return Part(
            meta,
            {
                "keys": self.vocabulary.keys,
                "paths": self.paths.keys,
                **self.projection,
                **export_params(self.network),
            },
        )

    def context(
        self, analysis: Analysis, encoded: Iterable[Encoded] | None = None
    ) -> Context | None:
        if not (settings := self.meta["encoder"]):
            return None
        encoded = encoded or run_encoder(
            analysis.words,
            analysis.mentions,
            self.encoder_name or settings["name"],
            settings["layers"],
            settings["channels"],
        )
        return Context(len(analysis.mentions), encoded, settings, self.projection)

    def scorer(self, analysis: Analysis) -> "NetworkScorer":
        return NetworkScorer(self, MentionInputs(self, analysis, self.context(analysis)))


class MentionInputs:
    """The encoder's input for each mention of a batch."""

    def __init__(self, model: NetworkModel, analysis: Analysis, context: Context | None) -> None:
        features, n = MentionFeatures(analysis), len(analysis.mentions)
        self.rows = np.empty((n, len(model.templates.names)), np.int32)
        for chunk in chunks(n):
            self.rows[chunk] = model.vocabulary.rows(model.templates.keys(features.atoms(chunk)))
        self._vector_rows, self._vectors = (
            features.vector_rows(slice(None)),
            analysis.word_tables.vectors,
        )
        self.context = context

    def dense(self, rows: slice | Array) -> Array:
        vector_rows = self._vector_rows[rows]
        static = self._vectors[vector_rows].reshape(len(vector_rows), -1)
        return static if self.context is None else np.hstack([static, self.context.vectors[rows]])


class NetworkScorer:
    def __init__(self, model: NetworkModel, inputs: MentionInputs) -> None:
        self.model, self.inputs, self._net = model, inputs, model.stacked()
        self._width = self._net.features.shape[1]
        # What later mentions need of each one stays; the rest lasts for its block only.
        self._earlier = np.empty((len(inputs.rows), 3 * self._width), np.float32)
        self._block, self._block_start = np.empty((0, 0), np.float32), -BLOCK

    def _encode_block(self, start: int) -> None:
        rows, width = slice(start, start + BLOCK), self.model.shape.width
        inputs = Bags.of_rows(self.inputs.rows[rows]), self.inputs.dense(rows)
        encoded = [encode(member, *inputs)[0] for member in self.model.members]
        self._block = np.hstack(
            [each[:, block * width : (block + 1) * width] for block in range(5) for each in encoded]
        )
        self._block_start, self._earlier[rows] = start, self._block[:, : 3 * self._width]
        new = np.sum(
            [each[:, 5 * width + NEW] - self.model.meta["link_bias"] for each in encoded], axis=0
        )
        self._null = (new * self._net.scale).tolist()

    def _first_layer(self, k: int, options: Options) -> Array:
        """Networks by options by width."""
        while k >= self._block_start + BLOCK:
            self._encode_block(self._block_start + BLOCK)
        net, context = self._net, self.inputs.context
        if context and net.pairs is not None:
            first = context.of_options(k, options) @ net.pairs[:-1] + net.pairs[-1]
        else:
            first = np.zeros((options.n, self._width), np.float32)
        add_embeddings(options.ids, options.offsets, options.n, net.features, first)
        _add_mentions(self._block[k - self._block_start], self._earlier, options.table, first)
        return first.reshape(options.n, len(net.hidden), -1).swapaxes(0, 1)

    def __call__(self, k: int, options: Options) -> Array:
        net, scores = self._net, np.zeros(options.n, np.float32)
        hidden = self._first_layer(k, options) @ net.hidden
        _output(hidden, net.hidden_bias, net.output, self._null[k - self._block_start], scores)
        return scores

    def evidence(self, k: int, options: Options, option: int) -> list[tuple[str, float]]:
        """The network is linear around an input, so each term's share is its gradient product."""
        net, first = self._net, self._first_layer(k, options)[:, option]
        active = np.einsum("nw,nwh->nh", first, net.hidden) + net.hidden_bias > 0
        gradient = (np.einsum("nwh,nh->nw", net.hidden, net.output * active) * (first > 0)).ravel()
        ids, names = (
            options.ids[options.offsets[option] : options.offsets[option + 1]],
            feature_names(),
        )
        shares = net.features[ids] @ gradient
        rest = float(first.ravel() @ gradient - shares.sum()) + (
            0 if option else self._null[k - self._block_start]
        )
        return [
            *(
                (names[i] if i < PATH_BASE else "syntactic path", float(share))
                for i, share in zip(ids, shares, strict=True)
            ),
            ("the words and their context", rest),
        ]


@compiled
def _add_mentions(own: Array, earlier: Array, options: Array, first: Array) -> None:
    """Complete the first layer and rectify it."""
    width = first.shape[1]
    mention, query = own[AS_MENTION * width :], own[AS_QUERY * width :]
    for o in range(len(first)):
        if o:
            nearest = earlier[options[o].nearest, AS_NEAREST * width :]
            key = earlier[options[o].nearest, AS_KEY * width :]
            anchor = earlier[options[o].anchor, AS_ANCHOR * width :]
            for unit in range(width):
                first[o, unit] += nearest[unit] + anchor[unit] + query[unit] * key[unit]
        for unit in range(width):
            first[o, unit] = max(first[o, unit] + mention[unit], np.float32(0))


@compiled
def _output(hidden: Array, bias: Array, weights: Array, null: float, scores: Array) -> None:
    for net in range(len(weights)):
        for o in range(len(scores)):
            total = np.float32(0)
            for unit in range(weights.shape[1]):
                total += (
                    max(hidden[net, o, unit] + bias[net, unit], np.float32(0)) * weights[net, unit]
                )
            scores[o] += total
    scores[0] += null
