"""The trained network, and its fast path: one matrix product per mention."""

from dataclasses import asdict
from typing import Any

import numpy as np

from ..analysis import Analysis
from ..arrays import Array, chunks
from ..jit import compiled
from ..learning.features import Templates, Vocabulary
from ..learning.layers import Bags, add_embeddings, export_params, import_params
from ..weights import Part
from .catalogue import PATH_BASE, feature_names
from .context import Context, contextualise
from .mention_features import MentionFeatures
from .network import AS_ANCHOR, AS_KEY, AS_MENTION, AS_NEAREST, AS_QUERY, NEW, Network, Shape, encode
from .options import Options, Scope

BLOCK = 1024  # mentions encoded at a time


class NetworkModel:
    filters = closest_first = False

    def __init__(
        self, meta: dict[str, Any], vocabulary: Vocabulary, paths: Vocabulary, **dropouts: float
    ) -> None:
        self.meta, self.vocabulary = meta, vocabulary
        self.paths: Vocabulary | None = paths
        self.scope, self.shape = Scope(**meta["scope"]), Shape(**meta["shape"])
        self.kernel: str | None = meta["kernel"]
        self.templates = Templates(meta["templates"])
        self.network = Network(self.shape, **dropouts)

    @classmethod
    def from_part(cls, part: Part, **dropouts: float) -> "NetworkModel":
        model = cls(part.meta, Vocabulary(part.arrays["keys"]), Vocabulary(part.arrays["paths"]),
                    **dropouts)
        import_params(model.network, part.arrays)
        return model

    def to_part(self) -> Part:
        assert self.paths is not None
        meta = {**self.meta, "scorer": "network", "scope": asdict(self.scope)}
        return Part(meta, {"keys": self.vocabulary.keys, "paths": self.paths.keys,
                           **export_params(self.network)})

    def inputs(self, analysis: Analysis) -> "MentionInputs":
        return MentionInputs(self, analysis)

    def scorer(self, analysis: Analysis) -> "NetworkScorer":
        return NetworkScorer(self, self.inputs(analysis))


class MentionInputs:
    """The encoder's input for each mention of a batch."""

    def __init__(self, model: NetworkModel, analysis: Analysis, context: Context | None = None) -> None:
        features, n = MentionFeatures(analysis), len(analysis.mentions)
        self.rows = np.empty((n, len(model.templates.names)), np.int32)
        for chunk in chunks(n):
            self.rows[chunk] = model.vocabulary.rows(model.templates.keys(features.atoms(chunk)))
        self._vector_rows, self._vectors = features.vector_rows(slice(None)), analysis.lexicon.vectors
        encoder = model.meta["encoder"]
        self.context = context or (contextualise(analysis, encoder) if encoder else None)

    def dense(self, rows: slice | Array) -> Array:
        vector_rows = self._vector_rows[rows]
        static = self._vectors[vector_rows].reshape(len(vector_rows), -1)
        return static if self.context is None else np.hstack([static, self.context.vectors[rows]])


class NetworkScorer:
    def __init__(self, model: NetworkModel, inputs: MentionInputs) -> None:
        self.model, self.inputs = model, inputs
        network: Any = model.network
        self._table = network.get_ref("option_features").get_param("E")
        _, hidden, _, output = network.get_ref("output").layers
        self._hidden, self._hidden_bias = hidden.get_param("W").T, hidden.get_param("b")
        scale = np.float32(1 / model.meta["temperature"])
        self._output, self._scale = output.get_param("W")[0] * scale, scale
        # What later mentions need of each one stays; the rest lasts for its block only.
        self._earlier = np.empty((len(inputs.rows), 3 * model.shape.width), np.float32)
        self._block, self._block_start = np.empty((0, 0), np.float32), -BLOCK
        self._pairs = network.get_ref("pair_dense") if inputs.context else None

    def _encode_block(self, start: int) -> None:
        rows = slice(start, start + BLOCK)
        self._block, _ = encode(self.model.network, Bags.of_rows(self.inputs.rows[rows]),
                                self.inputs.dense(rows))
        self._block_start = start
        self._earlier[rows] = self._block[:, : self._earlier.shape[1]]
        new = self._block[:, 5 * self.model.shape.width + NEW]
        self._null = ((new - self.model.meta["link_bias"]) * self._scale).tolist()

    def _first_layer(self, k: int, options: Options) -> Array:
        while k >= self._block_start + BLOCK:
            self._encode_block(self._block_start + BLOCK)
        if self.inputs.context and self._pairs:
            first = self._pairs.predict(self.inputs.context.of_options(k, options))
        else:
            first = np.zeros((options.n, self._table.shape[1]), np.float32)
        add_embeddings(options.ids, options.offsets, options.n, self._table, first)
        _add_mentions(self._block[k - self._block_start], self._earlier, options.table, first)
        return first

    def __call__(self, k: int, options: Options) -> Array:
        hidden = np.dot(self._first_layer(k, options), self._hidden)
        scores = np.empty(options.n, np.float32)
        _output(hidden, self._hidden_bias, self._output, self._null[k - self._block_start], scores)
        return scores

    def evidence(self, k: int, options: Options, option: int) -> list[tuple[str, float]]:
        """The network is linear around an input, so each term's share is its gradient product."""
        first = self._first_layer(k, options)[option]
        active = first @ self._hidden + self._hidden_bias > 0
        gradient = self._hidden @ (self._output * active) * (first > 0)
        ids, names = options.ids[options.offsets[option]:options.offsets[option + 1]], feature_names()
        shares = self._table[ids] @ gradient
        rest = float(first @ gradient - shares.sum()) + (0 if option else self._null[k - self._block_start])
        return [
            *((names[i] if i < PATH_BASE else "syntactic path", float(share))
              for i, share in zip(ids, shares, strict=True)),
            ("the mentions' own words and contexts", rest),
        ]


@compiled
def _add_mentions(own: Array, earlier: Array, options: Array, first: Array) -> None:
    """Complete the first layer and rectify it."""
    width = first.shape[1]
    mention, query = own[AS_MENTION * width:], own[AS_QUERY * width:]
    for o in range(len(first)):
        if o:
            nearest = earlier[options[o].nearest, AS_NEAREST * width:]
            key = earlier[options[o].nearest, AS_KEY * width:]
            anchor = earlier[options[o].anchor, AS_ANCHOR * width:]
            for unit in range(width):
                first[o, unit] += nearest[unit] + anchor[unit] + query[unit] * key[unit]
        for unit in range(width):
            first[o, unit] = max(first[o, unit] + mention[unit], np.float32(0))


@compiled
def _output(hidden: Array, bias: Array, weights: Array, null: float, scores: Array) -> None:
    for o in range(len(scores)):
        total = np.float32(0)
        for unit in range(len(weights)):
            total += max(hidden[o, unit] + bias[unit], np.float32(0)) * weights[unit]
        scores[o] = total
    scores[0] += null
