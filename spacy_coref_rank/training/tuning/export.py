"""A tuned model as the weights part ``heads``: only what differs from the public encoder."""

import numpy as np

from ...core.weights import Part
from ...encoder.checkpoint import Checkpoint
from .heads import SCALAR_GAIN, Heads
from .layers import UpperLayers
from .recipe import SCHEMES, Shape


def to_part(shape: Shape, layers: UpperLayers, heads: Heads) -> Part:
    """The adapters and the heads, in half precision."""
    tensors = {
        **heads.state_dict(),
        "span_width": heads.width_scores(),
        "coarse_values": SCALAR_GAIN * heads.coarse_values,
        "pair_values": SCALAR_GAIN * heads.pair_values,
    }
    arrays = {name: tensor.detach().numpy() for name, tensor in tensors.items()} | layers.adapters()
    meta = {
        "encoder": shape.encoder,
        "checksum": Checkpoint(shape.encoder).checksum(shape.depth),
        "tuned_layers": list(shape.tuned_layers),
        "windowing": shape.windowing._asdict(),
        "antecedents": shape.antecedents,
        "schemes": SCHEMES,
    }
    return Part(meta, {name: array.astype(np.float16) for name, array in arrays.items()})
