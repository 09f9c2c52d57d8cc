"""The networks' forward pass as scalar loops, for the compiled decoder. See ``network``.

The first network scores every option. The others score only its contenders, which are two or three
of some twenty, so that three networks cost little more than one.
"""

from typing import NamedTuple

import numpy as np

from ...core.arrays import Array
from ...core.jit import compiled, step
from ...learning.sums import add_bag, affine, fetch_bag, rectify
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
    active: Array  # room for ``affine``


@compiled
def embed_mentions(
    features: Array, dense: Array, embeddings: Array, matrix: Array, active: Array, hidden: Array
) -> None:
    """Write the rectified first layer of each mention, given its features and its dense input."""
    for k in range(len(hidden)):
        fetch_bag(features[k], embeddings)
        affine(dense[k], matrix, hidden[k], active)
        add_bag(features[k], embeddings, hidden[k])
        rectify(hidden[k])


@compiled
def rate_types(hidden: Array, matrix: Array, active: Array, scores: Array, levels: Array) -> None:
    """Write each mention's probability of each entity type, on a scale from 0 to 255."""
    for k in range(len(hidden)):
        affine(hidden[k], matrix, scores, active)
        for column in range(levels.shape[1]):
            levels[k, column] = 255 / (1 + np.exp(-scores[column]))


@step
def _slot(
    j: int, hidden: Array, encoder: Array, slots: Array, encodings: Array, active: Array
) -> int:
    """Return the slot that holds one network's encoding of mention j, until the next call."""
    slot = j % len(slots)
    if slots[slot] != j:
        affine(hidden, encoder, encodings[slot], active)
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
    leader, lead, active = 0, zero, values.active
    for net in range(len(layers.hidden)):
        encoder, slots, cache = layers.encoder[net], values.slots[net], values.encodings[net]
        own, weights = values.own[net], layers.output[net]
        for o in range(n):
            if contends[o]:
                fetch_bag(ids[offsets[o] : offsets[o + 1]], layers.features[net])
        encoding = cache[_slot(k, values.mentions[k, net], encoder, slots, cache, active)]
        for unit in range(len(own)):
            own[unit] = encoding[unit]
        for o in range(n):
            if not contends[o]:
                continue
            first, total = values.first[net, o], zero
            if layers.dense.shape[1]:
                affine(values.dense[o], layers.dense[net], first, active)
            else:
                for unit in range(width):
                    first[unit] = zero
            add_bag(ids[offsets[o] : offsets[o + 1]], layers.features[net], first)
            _add(own[AS_MENTION * width :], first)
            if o:
                j = options[o].nearest
                encoding = cache[_slot(j, values.mentions[j, net], encoder, slots, cache, active)]
                _add(encoding[AS_NEAREST * width :], first)
                query, key = own[AS_QUERY * width :], encoding[AS_KEY * width :]
                for unit in range(width):
                    first[unit] += query[unit] * key[unit]
                j = options[o].anchor
                encoding = cache[_slot(j, values.mentions[j, net], encoder, slots, cache, active)]
                _add(encoding[AS_ANCHOR * width :], first)
            else:
                total = own[N_BLOCKS * width + NEW] - np.float32(layers.link_bias)
            rectify(first)
            affine(first, layers.hidden[net], values.hidden, active)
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
