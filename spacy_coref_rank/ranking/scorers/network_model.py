"""The trained networks, and their scorer for the compiled decoder."""

from dataclasses import asdict
from typing import Any, NamedTuple

import numpy as np
from thinc.api import Model, concatenate

from ...core.arrays import Array, chunks
from ...core.errors import require_fit
from ...core.weights import Part
from ...encoder.frozen import run_frozen
from ...learning.features import Templates, Vocabulary
from ...learning.layers import export_params, import_params
from ...learning.sums import BLOCK, LINE, aligned, padded, with_bias
from .._loops import PLACES, cluster_score, embed_mentions, rate_types
from ..analysis import Analysis
from ..constraints import DOUBT
from ..context import Context
from ..features.catalogue import feature_names
from ..features.mention import MentionFeatures
from ..options import Options, Scope
from ..pair_scores import PairScores, with_name_scores
from .compiled_network import MARGIN, Activations, Layers
from .network import N_BLOCKS, N_SIDE, NEW, TYPES, Network, Shape

N_SLOTS = 1024  # mentions whose encodings are kept


class Stacked(NamedTuple):
    """The ensemble's weights, stacked into the arrays that the compiled decoder reads."""

    mention_features: Array  # [feature, network * hidden unit]
    mention_dense: Array  # [dense input + 1, network * hidden unit], with the bias last
    types: Array  # [network * hidden unit + 1, entity type], for the mean of the networks
    layers: Layers


def _matrix(layer: Model) -> Array:
    return with_bias(layer.get_param("W"), layer.get_param("b"))


def _stack(members: list[Any], meta: dict[str, Any]) -> Stacked:
    def tables(name: str) -> list[Array]:
        return [member.get_ref(name).get_param("E") for member in members]

    def matrices(name: str, index: int | None = None) -> Array:
        layers = [member.get_ref(name) for member in members]
        chosen = layers if index is None else [layer.layers[index] for layer in layers]
        return aligned(np.array([_matrix(layer) for layer in chosen], np.float32))

    has_dense = members[0].has_ref("pair_dense")
    encoder = matrices("encoder", -1)
    features = aligned(np.array(tables("option_features"), np.float32))
    layers = Layers(
        padded(encoder, LINE),
        features,
        matrices("pair_dense") if has_dense else features[:, :0].copy(),
        matrices("output", 1),
        matrices("output", -1)[:, :-1, 0].copy(),  # a bias that all options share changes nothing
        float(meta["temperature"]),
        float(meta["link_bias"]),
        MARGIN,
    )
    types = encoder[:, :, TYPES - N_SIDE :] / len(members)
    return Stacked(
        aligned(np.hstack(tables("mention_features"))),
        aligned(np.hstack(list(matrices("dense")))),
        padded(np.vstack([*types[:, :-1], types[:, -1].sum(0)]), BLOCK),
        layers,
    )


class NetworkModel:
    """An ensemble of separately trained networks. An option's score is the mean of theirs."""

    filters = closest_first = False
    filter_threshold = None
    encoder_name: str | None = None  # where to load the encoder from, if not by its trained name

    def __init__(
        self,
        meta: dict[str, Any],
        vocabulary: Vocabulary,
        paths: Vocabulary,
        projection: dict[str, Array],
        preferences: Array | None,
        **dropouts: float,
    ) -> None:
        self.preferences = preferences
        self.meta, self.vocabulary, self.projection = meta, vocabulary, projection
        self.paths: Vocabulary | None = paths
        self.scope, self.shape = Scope(**meta["scope"]), Shape(**meta["shape"])
        self.kernel: str | None = meta["kernel"]
        require_fit(
            self.shape.n_mention_features == len(vocabulary)
            and self.shape.n_option_features == self.scope.path_base + len(paths),
            "a row of weights for every feature",
        )
        if preferences is not None:
            width = preferences.shape[-1]
            require_fit(preferences.shape == (len(PLACES), width, width), "a map for every place")
        self.templates = Templates(meta["templates"])
        self.members = [Network(self.shape, **dropouts) for _ in range(meta["networks"])]
        self.network = concatenate(*self.members) if len(self.members) > 1 else self.members[0]
        self._stacked: Stacked | None = None

    def stacked(self, refresh: bool = False) -> Stacked:
        """Return the stacked weights. ``refresh`` stacks them again, as training requires."""
        if self._stacked is None or refresh:
            self._stacked = _stack(self.members, self.meta)
        return self._stacked

    def freeze(self) -> None:
        """Free the networks' own embeddings, most of their size. This ends their training."""
        net = self.stacked()
        of_mentions = np.hsplit(net.mention_features, len(self.members))
        for name, tables in (
            ("mention_features", of_mentions),
            ("option_features", net.layers.features),
        ):
            for member, table in zip(self.members, tables, strict=True):
                layer: Any = member.get_ref(name)
                layer.set_param("E", table)  # a view of the stacked copy

    @classmethod
    def from_part(cls, part: Part, **dropouts: float) -> "NetworkModel":
        """Load a stored ensemble. The dropouts apply if it is trained further."""
        arrays = part.arrays
        projection = {name: arrays[name] for name in ("mean", "axes") if part.meta["encoder"]}
        model = cls(
            part.meta,
            Vocabulary(arrays["keys"]),
            Vocabulary(arrays["paths"]),
            projection,
            arrays.get("preferences"),
            **dropouts,
        )
        import_params(model.network, part.arrays)
        return model

    def to_part(self) -> Part:
        """Return the ensemble's weights and settings for storage."""
        assert self.paths is not None
        meta = {**self.meta, "scorer": "network", "scope": asdict(self.scope)}
        return Part(
            meta,
            {
                "keys": self.vocabulary.keys,
                "paths": self.paths.keys,
                **self.projection,
                **({} if self.preferences is None else {"preferences": self.preferences}),
                **export_params(self.network),
            },
        )

    def context(self, analysis: Analysis) -> Context | None:
        """Run the frozen encoder over a batch, if the model was trained on one."""
        if not (settings := self.meta["encoder"]):
            return None
        encoded = run_frozen(
            analysis.words,
            analysis.mentions,
            self.encoder_name or settings["name"],
            settings["layers"],
            settings["channels"],
        )
        return Context.of(len(analysis.mentions), encoded, settings, self.projection)

    def scorer(self, analysis: Analysis) -> "NetworkScorer":
        """Return the scorer for one batch."""
        inputs = MentionInputs(self, analysis, self.context(analysis))
        pairs = with_name_scores(analysis.pair_scores, analysis.identities, len(analysis.mentions))
        return NetworkScorer(self, inputs, pairs)


class MentionInputs:
    """The networks' input for each mention of a batch."""

    def __init__(self, model: NetworkModel, analysis: Analysis, context: Context | None) -> None:
        features = MentionFeatures(analysis)
        self.rows = model.templates.numbers(features.atoms(slice(None)), model.vocabulary)
        self._vector_rows, self._vectors = features.vector_rows, analysis.word_tables.vectors
        self.context = context

    def dense(self, rows: slice | Array) -> Array:
        """Return these mentions' word vectors, followed by any vectors of a frozen encoder."""
        vector_rows = self._vector_rows[rows]
        static = self._vectors.take(vector_rows, axis=0).reshape(len(vector_rows), -1)
        return static if self.context is None else np.hstack([static, self.context.vectors[rows]])


class NetworkScorer:
    """The networks over one batch. The decoder runs them inside its compiled loop."""

    def __init__(
        self, model: NetworkModel, inputs: MentionInputs, pairs: PairScores | None = None
    ) -> None:
        self.model, self.inputs, self.pairs, self.context = model, inputs, pairs, inputs.context
        net, n = model.stacked(), len(inputs.rows)
        self.layers, self._types = net.layers, net.types
        if pairs and pairs.from_encoder:  # they can lift an option that the networks score low
            self.layers = net.layers._replace(margin=np.inf)
        self._mentions = np.empty((n, net.mention_features.shape[1]), np.float32)
        for rows in chunks(n):
            features, dense, hidden = inputs.rows[rows], inputs.dense(rows), self._mentions[rows]
            embed_mentions(features, dense, net.mention_features, net.mention_dense, hidden)

    def start(self, n_options: int) -> Activations:
        """Allocate the activations for a batch in which no mention has more options than this."""
        n_networks, _, width = self.layers.features.shape
        self.values = Activations(
            self._mentions,
            np.empty((n_networks, N_BLOCKS * width + NEW + 1), np.float32),
            np.zeros((n_options, self.model.shape.n_pair_dense), np.float32),
            np.empty((n_networks, n_options, width), np.float32),
            np.empty(n_options, np.bool_),
            N_SLOTS,
        )
        return self.values

    def entity_types(self) -> Array:
        """Return each mention's probability of each of ``ENTITY_TYPES``, as a byte."""
        return rate_types(self._mentions, self._types, N_SIDE - TYPES)

    def evidence(self, k: int, options: Options, option: int) -> list[tuple[str, float]]:
        """Return each feature's share in an option's score, as its gradient times its input.

        The shares are exact, because a ReLU network is linear around each input.
        """
        layers, values = self.layers, self.values
        nets = slice(None if values.contends[option] else 1)
        first, hidden = values.first[nets, option], layers.hidden[nets]
        scale = (self.pairs.ranker_weight if self.pairs else 1) / (len(first) * layers.temperature)
        active = np.einsum("nw,nwh->nh", first, hidden[:, :-1]) + hidden[:, -1] > 0
        gradient = np.einsum("nwh,nh->nw", hidden[:, :-1], scale * layers.output[nets] * active)
        gradient *= first > 0
        ids = options.ids[options.offsets[option] : options.offsets[option + 1]]
        shares, names = (
            np.einsum("nfw,nw->f", layers.features[nets, ids], gradient),
            feature_names(),
        )
        rest = (first * gradient).sum() - shares.sum()
        if not option:
            as_new = values.own[nets, N_BLOCKS * first.shape[1] + NEW]
            rest += scale * (as_new - layers.link_bias).sum()
        evidence = [
            (names[i] if i < self.model.scope.path_base else "syntactic path", float(share))
            for i, share in zip(ids, shares, strict=True)
        ]
        if self.pairs and option:
            added = cluster_score(k, options.table["cluster"][option], self.pairs, options.state)
            if self.pairs.from_encoder:
                evidence.append(("the encoder's score for the pair", float(added)))
            elif added:
                evidence.append(("the score for the two names", float(added)))
        if options.table["doubted"][option]:
            evidence.append(("the antecedent is likely of the other gender", -DOUBT))
        return [*evidence, ("the words and their context", float(rest))]
