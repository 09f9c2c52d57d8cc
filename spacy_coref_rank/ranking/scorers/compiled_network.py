"""The arrays for the ensemble's forward pass in the compiled decoder; see network.py.

The ensemble is a cascade. The first network scores every option, and the others score only the
*contenders*, which are close to its best. These are two or three of some twenty, so three networks
cost little more than one.
"""

from typing import NamedTuple

from ...core.arrays import Array

MARGIN = 5.0  # a contender lies within this of the first network's best score


class Layers(NamedTuple):
    """The weights after the mentions' hidden layer, as float32. A matrix has its bias last."""

    encoder: Array  # [network, hidden unit of a mention + 1, block * width + side output]
    features: Array  # [network, feature, width]
    dense: Array  # [network, dense input + 1, width]; no rows without an encoder
    hidden: Array  # [network, width + 1, hidden unit]
    output: Array  # [network, hidden unit]
    temperature: float
    link_bias: float
    margin: float


class Activations(NamedTuple):
    """The activations of the layers for one batch, as float32."""

    mentions: Array  # [mention, network * hidden unit], rectified
    own: Array  # [network, block * width + 1]: the encoding of the mention that is being scored
    dense: Array  # [option, dense input]
    first: Array  # [network, option, width], rectified
    contends: Array  # bool [option]
    n_slots: int  # how many of the latest mentions' encodings are kept
