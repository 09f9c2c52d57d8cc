import numpy as np

from ..core.arrays import Array, Bools, Floats, Ints, Records
from .context import Context
from .decoder import Decisions
from .options import Tables
from .pair_scores import PairScores
from .scorers.compiled_network import Activations, Layers

ALL: int
NO_CLUSTER: int
UNJUDGED: int
N_SIMILARITIES: int
PLACES: tuple[str, ...]
STATE: np.dtype[np.void]
OPTION: np.dtype[np.void]
DESCRIPTION: np.dtype[np.void]
ENTRY: np.dtype[np.void]

class Walk:
    buffers: tuple[Array, ...]
    k: int
    def __init__(self, tables: Tables, decisions: Decisions, follow: Ints | None) -> None: ...
    def score_with(
        self, layers: Layers, values: Activations, context: Context | None, pairs: PairScores | None
    ) -> None: ...
    def run(self, n_mentions: int) -> None: ...
    def run_logged(
        self, n_mentions: int, gold: Ints, wanted: Bools
    ) -> tuple[Records, Ints, Floats]: ...
    def describe(self) -> bool: ...
    def decide(self) -> None: ...

def index_links(table: Records, lowers: Ints) -> Ints: ...
def describe_mentions(
    table: Records, records: Records, name_frequencies: Ints, word_vectors: Ints
) -> tuple[Records, Ints]: ...
def find_governors(
    table: Records, relations: Ints, parents: Ints, word_vectors: Ints
) -> tuple[Ints, Ints]: ...
def expect_nouns(
    kinds: Ints, places: Ints, governor_rows: Ints, word_vectors: Floats, linear_maps: Floats
) -> Floats: ...
def cluster_score(k: int, cluster: int, pair_scores: PairScores, states: Records) -> float: ...
def embed_mentions(
    feature_rows: Ints,
    dense_inputs: Floats,
    embeddings: Floats,
    dense_layer: Floats,
    hidden_layer: Floats,
) -> None: ...
def rate_types(hidden_layer: Floats, type_layer: Floats, n_types: int) -> Array: ...
