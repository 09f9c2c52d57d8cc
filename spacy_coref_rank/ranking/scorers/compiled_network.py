"""The networks' forward pass as scalar loops, for the compiled decoder. See ``network``.

The networks lie side by side in each layer, so that one pass runs them all and sums their scores.
"""

from typing import NamedTuple

import numpy as np

from ...core.arrays import Array
from ...core.jit import step
from ...learning.layers import add_embeddings
from .network import AS_ANCHOR, AS_KEY, AS_MENTION, AS_NEAREST, AS_QUERY, N_BLOCKS, NEW


class Layers(NamedTuple):
    """The weights after the mentions' hidden layer, as float32. A matrix has its bias last."""

    encoder: Array  # [network, hidden unit of a mention + 1, block * width + side output]
    features: Array  # [feature, network * width]
    dense: Array  # [1, dense input + 1, network * width]; it has no rows without an encoder
    hidden: Array  # [network, width + 1, hidden unit]
    output: Array  # [network, hidden unit]
    scale: float  # from the sum of the networks' scores to the model's
    link_bias: float


class Activations(NamedTuple):
    """A batch's values in the layers, as float32.

    A mention's encoding is large, so only the latest are kept, each in the slot of its number
    modulo their count. An older one is computed again when it is needed.
    """

    mentions: Array  # [mention, network * hidden unit], rectified
    encodings: Array  # [slot, network * (block * width + side output)]
    slots: Array  # the mention in each slot, or -1
    own: Array  # the encoding of the mention that is being scored
    dense: Array  # [option, dense input]
    first: Array  # [option, network * width], rectified
    hidden: Array  # [network * hidden unit], of one option


@step
def _affine(inputs: Array, weights: Array, outputs: Array) -> None:
    """Apply each network's matrix to its share of the inputs, four inputs at a time."""
    n_in, n_out = weights.shape[1] - 1, weights.shape[2]
    for net in range(len(weights)):
        x, matrix, out = inputs[net * n_in :], weights[net], outputs[net * n_out :]
        for unit in range(n_out):
            out[unit] = matrix[n_in, unit]
        for i in range(0, n_in - 3, 4):
            a, b, c, d = x[i], x[i + 1], x[i + 2], x[i + 3]
            wa, wb, wc, wd = matrix[i], matrix[i + 1], matrix[i + 2], matrix[i + 3]
            for unit in range(n_out):
                out[unit] += a * wa[unit] + b * wb[unit] + c * wc[unit] + d * wd[unit]
        for i in range(n_in - n_in % 4, n_in):
            for unit in range(n_out):
                out[unit] += x[i] * matrix[i, unit]


@step
def score_options(
    k: int,
    layers: Layers,
    values: Activations,
    options: Array,
    n: int,
    ids: Array,
    offsets: Array,
    scores: Array,
) -> None:
    """Score the allowed options of mention k."""
    n_networks, width, n_hidden = (
        len(layers.hidden),
        layers.hidden.shape[1] - 1,
        layers.hidden.shape[2],
    )
    n_encoded, own, zero = layers.encoder.shape[2], values.own, np.float32(0)
    for o in range(n):
        first = values.first[o]
        if layers.dense.shape[1]:
            _affine(values.dense[o], layers.dense, first)
        else:
            for unit in range(len(first)):
                first[unit] = zero
    add_embeddings(ids, offsets, n, layers.features, values.first)
    for o in range(n):
        if o and not options[o].allowed:
            continue
        first = values.first[o]
        # NULL comes first, and fetches the mention's own encoding for all options.
        for turn in range(2 if o else 1):
            j = k if o == 0 else options[o].anchor if turn else options[o].nearest
            slot = j % len(values.slots)
            encoding = values.encodings[slot]
            if values.slots[slot] != j:
                _affine(values.mentions[j], layers.encoder, encoding)
                values.slots[slot] = j
            for unit in range(0 if o else len(own)):
                own[unit] = encoding[unit]
            for net in range(n_networks if o else 0):
                at, into = net * n_encoded, first[net * width :]
                member = encoding[at + (AS_ANCHOR if turn else AS_NEAREST) * width :]
                query, key = own[at + AS_QUERY * width :], encoding[at + AS_KEY * width :]
                meets = np.float32(turn == 0)  # only the nearest member's key meets the query
                for unit in range(width):
                    into[unit] += member[unit] + meets * query[unit] * key[unit]
        for net in range(n_networks):
            into, mention = first[net * width :], own[net * n_encoded + AS_MENTION * width :]
            for unit in range(width):
                into[unit] = max(into[unit] + mention[unit], zero)
        _affine(first, layers.hidden, values.hidden)
        total = zero
        for net in range(n_networks):
            hidden, weights = values.hidden[net * n_hidden :], layers.output[net]
            for unit in range(n_hidden):
                total += max(hidden[unit], zero) * weights[unit]
            if o == 0:
                total += own[net * n_encoded + N_BLOCKS * width + NEW] - np.float32(
                    layers.link_bias
                )
        scores[o] = total * layers.scale
