"""A tuned model as the weights part ``heads``."""

import numpy as np

from ...core.arrays import Array
from ...core.weights import Part
from ...encoder.checkpoint import Checkpoint
from ...encoder.graph import encoder_graph
from ...encoder.head_layers import GRAPH, TOKENIZER
from .heads import Heads
from .layers import TunedLayers
from .recipe import SCHEMES, Shape


def _halved(arrays: dict[str, Array]) -> dict[str, Array]:
    return {name: array.astype(np.float16) for name, array in arrays.items()}


def to_part(shape: Shape, layers: TunedLayers, heads: Heads, int8: bool = True) -> Part:
    """Return the heads, with either the adapters or the whole encoder, ready to run."""
    checkpoint, arrays = Checkpoint(shape.encoder), _halved(heads.arrays())
    meta = {
        "encoder": shape.encoder,
        "windowing": shape.windowing._asdict(),
        "antecedents": shape.antecedents,
        "schemes": SCHEMES,
    }
    if layers.marks is None:
        meta |= {
            "checksum": checkpoint.checksum(shape.depth),
            "tuned_layers": [*shape.tuned_layers],
        }
        return Part(meta, arrays | _halved(layers.adapters()))
    graph = encoder_graph(
        checkpoint,
        layers.whole_layers(),
        [shape.depth],
        shape.attention_layers,
        int8,
        layers.marks.detach().numpy(),
    )
    files = {GRAPH: graph, TOKENIZER: checkpoint.tokenizer.to_str().encode()}
    return Part(
        meta, arrays | {name: np.frombuffer(file, np.uint8) for name, file in files.items()}
    )
