"""The thinc network that scores options, as it is trained.

Each mention is encoded once. An option's first layer adds the embeddings of its features to the
encodings of the mention, of the cluster's nearest member and of its *anchor* (the member that
matches best, or else names it), plus the product of the mention's and the nearest member's.
"""

from typing import Any, NamedTuple

import numpy as np
from thinc.api import Model, chain

from ...core.arrays import Array
from ...english.entity_types import ENTITY_TYPES
from ...learning._loops import spread_gradient
from ...learning.layers import Backprop, Bags, BagSum, Dense, Rectify, on_cpu

# The blocks of a mention's encoding, each as wide as the first layer.
N_BLOCKS = 5
AS_NEAREST, AS_ANCHOR, AS_KEY, AS_MENTION, AS_QUERY = range(N_BLOCKS)
# The outputs after the blocks: a term of NULL's score, then the side targets.
NEW, IN_CHAIN, GIVEN, TYPES = range(4)
N_SIDE = TYPES + len(ENTITY_TYPES)


class Shape(NamedTuple):
    """The sizes of a network's inputs and layers."""

    n_mention_features: int
    n_option_features: int
    n_dense: int  # per mention
    n_pair_dense: int  # per option
    mention_width: int
    width: int
    hidden: int


class Batch(NamedTuple):
    """The inputs of one training step: some mentions, and the options that refer to them."""

    mention_features: Bags
    dense: Array
    option_features: Bags
    pair_dense: Array | None
    # Per option, rows of the mentions. NULL has -1 for the last two.
    mention: Array
    nearest: Array
    anchor: Array


def Network(shape: Shape, dropout: float = 0.0, mention_dropout: float = 0.0) -> Model:
    """Build a network from a ``Batch`` to each option's score and each mention's side outputs.

    The side outputs are auxiliary predictions, such as the mention's entity type.
    """
    layers = {
        "mention_features": BagSum(
            shape.n_mention_features, shape.mention_width, dropout=mention_dropout
        ),
        "dense": Dense(shape.n_dense, shape.mention_width),
        "encoder": chain(
            Rectify(mention_dropout), Dense(shape.mention_width, N_BLOCKS * shape.width + N_SIDE)
        ),
        "option_features": BagSum(shape.n_option_features, shape.width, dropout=dropout / 2),
        "output": chain(
            Rectify(dropout), Dense(shape.width, shape.hidden), Rectify(), Dense(shape.hidden, 1)
        ),
    }
    if shape.n_pair_dense:
        layers["pair_dense"] = Dense(shape.n_pair_dense, shape.width)
    return on_cpu(
        Model(
            "coref_options",
            _forward,
            layers=list(layers.values()),
            refs=dict(layers),
            attrs={"width": shape.width},
        )
    )


def _encode_mentions(
    model: Model, features: Bags, dense: Array, is_train: bool = False
) -> tuple[Array, Backprop]:
    sparse_sum, d_sparse = model.get_ref("mention_features")(features, is_train)
    dense_sum, d_dense = model.get_ref("dense")(dense, is_train)
    encoded, d_encoder = model.get_ref("encoder")(sparse_sum + dense_sum, is_train)

    def backprop(d_encoded: Array) -> None:
        d_sum = d_encoder(d_encoded)
        d_sparse(d_sum)
        d_dense(d_sum)

    return encoded, backprop


def _forward(model: Model, batch: Batch, is_train: bool) -> tuple[tuple[Array, Array], Backprop]:
    width, n = model.attrs["width"], len(batch.dense)
    encoded, d_encode = _encode_mentions(model, batch.mention_features, batch.dense, is_train)
    blocks = np.zeros((N_BLOCKS, n + 1, width), np.float32)  # row -1 is NULL's missing member
    blocks[:, :n] = encoded[:, : N_BLOCKS * width].reshape(n, N_BLOCKS, width).transpose(1, 0, 2)
    side, is_null = encoded[:, N_BLOCKS * width :], batch.nearest < 0
    first, d_features = model.get_ref("option_features")(batch.option_features, is_train)
    query, key = blocks[AS_QUERY][batch.mention], blocks[AS_KEY][batch.nearest]
    first += query * key
    for block, rows in (
        (AS_MENTION, batch.mention),
        (AS_NEAREST, batch.nearest),
        (AS_ANCHOR, batch.anchor),
    ):
        first += blocks[block][rows]
    d_pairs: Any = None
    if batch.pair_dense is not None:
        pair_sum, d_pairs = model.get_ref("pair_dense")(batch.pair_dense, is_train)
        first += pair_sum
    scores, d_output = model.get_ref("output")(first, is_train)
    scores = scores[:, 0] + is_null * side[batch.mention, NEW]

    def backprop(gradients: tuple[Array, Array]) -> None:
        d_scores, d_side = gradients
        d_first = d_output(d_scores[:, None])
        d_features(d_first)
        if d_pairs:
            d_pairs(d_first)
        d_blocks, each = (
            np.zeros((N_BLOCKS, n, width), np.float32),
            np.arange(len(d_first) + 1, dtype=np.int64),
        )
        for block, rows, gradient in (
            (AS_MENTION, batch.mention, d_first),
            (AS_NEAREST, batch.nearest, d_first),
            (AS_ANCHOR, batch.anchor, d_first),
            (AS_QUERY, batch.mention, d_first * key),
            (AS_KEY, batch.nearest, d_first * query),
        ):
            spread_gradient(rows.astype(np.int32), each, gradient, d_blocks[block])
        d_side[batch.mention[is_null], NEW] += d_scores[is_null]
        d_encode(np.hstack([d_blocks.transpose(1, 0, 2).reshape(n, -1), d_side]))

    return (scores, side), backprop
