"""The networks' forward pass as scalar loops, for the compiled decoder. See ``network``.

The first network scores every option. The others score only its contenders, which are two or three
of some twenty, so that three networks cost little more than one.
"""

from typing import NamedTuple

import numpy as np

from ...core.arrays import Array
from ...core.jit import step
from ...learning.layers import add_embeddings
from .network import AS_ANCHOR, AS_KEY, AS_MENTION, AS_NEAREST, AS_QUERY, N_BLOCKS, NEW

MARGIN = 5.0  # a contender lies within this of the first network's best score


class Layers(NamedTuple):
    """The weights after the mentions' hidden layer, as float32. A matrix has its bias last."""

    encoder: Array  # [network, hidden unit of a mention + 1, block * width + side output]
    features: Array  # [network, feature, width]
    dense: Array  # [network, dense input + 1, width]; it has no rows without an encoder
    hidden: Array  # [network, width + 1, hidden unit]
    output: Array  # [network, hidden unit]
    temperature: float
    link_bias: float
    margin: float


class Activations(NamedTuple):
    """A batch's values in the layers, as float32.

    A mention's encoding is large, so only the latest are kept, each in the slot of its number
    modulo their count. An older one is computed again when it is needed.
    """

    mentions: Array  # [mention, network, hidden unit], rectified
    encodings: Array  # [network, slot, block * width + side output]
    slots: Array  # [network, slot]: the mention in it, or -1
    own: Array  # [network, ...]: the encoding of the mention that is being scored
    dense: Array  # [option, dense input]
    first: Array  # [network, option, width], rectified
    hidden: Array  # [hidden unit], of one option
    contends: Array  # bool [option]


@step
def _affine(inputs: Array, matrix: Array, outputs: Array) -> None:
    """Apply a matrix, four inputs at a time."""
    n_in = len(inputs)
    for unit in range(len(outputs)):
        outputs[unit] = matrix[n_in, unit]
    for i in range(0, n_in - 3, 4):
        a, b, c, d = inputs[i], inputs[i + 1], inputs[i + 2], inputs[i + 3]
        wa, wb, wc, wd = matrix[i], matrix[i + 1], matrix[i + 2], matrix[i + 3]
        for unit in range(len(outputs)):
            outputs[unit] += a * wa[unit] + b * wb[unit] + c * wc[unit] + d * wd[unit]
    for i in range(n_in - n_in % 4, n_in):
        for unit in range(len(outputs)):
            outputs[unit] += inputs[i] * matrix[i, unit]


@step
def _slot(j: int, hidden: Array, encoder: Array, slots: Array, encodings: Array) -> int:
    """Return the slot that holds one network's encoding of mention j, until the next call."""
    slot = j % len(slots)
    if slots[slot] != j:
        _affine(hidden, encoder, encodings[slot])
        slots[slot] = j
    return slot


@step
def _add(terms: Array, total: Array) -> None:
    for unit in range(len(total)):
        total[unit] += terms[unit]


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
    """Score the allowed options of mention k: the mean of the networks that saw each."""
    width, zero, contends = layers.features.shape[2], np.float32(0), values.contends
    for o in range(n):
        contends[o], scores[o] = (o == 0) | (options[o].allowed != 0), zero
    leader, lead = 0, zero
    for net in range(len(layers.hidden)):
        encoder, slots, cache = layers.encoder[net], values.slots[net], values.encodings[net]
        own, weights = values.own[net], layers.output[net]
        encoding = cache[_slot(k, values.mentions[k, net], encoder, slots, cache)]
        for unit in range(len(own)):
            own[unit] = encoding[unit]
        for o in range(n):
            if not contends[o]:
                continue
            first, total = values.first[net, o], zero
            if layers.dense.shape[1]:
                _affine(values.dense[o], layers.dense[net], first)
            else:
                for unit in range(width):
                    first[unit] = zero
            one = values.first[net][o : o + 1]
            add_embeddings(ids, offsets[o:], len(one), layers.features[net], one)
            _add(own[AS_MENTION * width :], first)
            if o:
                j = options[o].nearest
                encoding = cache[_slot(j, values.mentions[j, net], encoder, slots, cache)]
                _add(encoding[AS_NEAREST * width :], first)
                query, key = own[AS_QUERY * width :], encoding[AS_KEY * width :]
                for unit in range(width):
                    first[unit] += query[unit] * key[unit]
                j = options[o].anchor
                encoding = cache[_slot(j, values.mentions[j, net], encoder, slots, cache)]
                _add(encoding[AS_ANCHOR * width :], first)
            else:
                total = own[N_BLOCKS * width + NEW] - np.float32(layers.link_bias)
            for unit in range(width):
                first[unit] = max(first[unit], zero)
            _affine(first, layers.hidden[net], values.hidden)
            for unit in range(len(weights)):
                total += max(values.hidden[unit], zero) * weights[unit]
            scores[o] += total
        if net == 0:
            for o in range(n):
                if options[o].allowed and (
                    scores[o] > scores[leader] or not options[leader].allowed
                ):
                    leader = o
            lead, is_contested = scores[leader], False
            for o in range(1, n):
                contends[o] &= scores[o] >= lead - layers.margin
                is_contested |= contends[o]
            if not is_contested:  # the other networks would move all scores alike
                contends[0] = False
                break
    # An option that only the first network saw stays as far behind its leader as it was.
    behind = scores[leader] / len(layers.hidden) - lead if contends[leader] else zero
    for o in range(n):
        mean = scores[o] / len(layers.hidden) if contends[o] else scores[o] + behind
        scores[o] = mean / layers.temperature
