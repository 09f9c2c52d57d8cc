from ..core.arrays import Array, Bools, Floats, Ints
from ..syntax.fragments import Fragments
from .ranking_svm import Queries

class Nodes:
    offsets: Ints
    table: Ints
    subtree: Ints
    def __init__(self, trees: Fragments) -> None: ...
    def norms(self, decay: float) -> Floats: ...

class DagIndex:
    def __init__(
        self,
        keys: Ints,
        bounds: Ints,
        runs: Ints,
        children: Ints,
        parents: Ints,
        weights: Floats,
        production_weights: Array,
        decay: float,
    ) -> None: ...
    def compare(
        self, nodes: Nodes, tree_sums: Floats, subtree_totals: Floats | None = None
    ) -> None: ...

class Solver:
    norms: Floats
    weights: Floats
    none_weights: Floats
    none_shift: float
    trees: Floats
    duals: Floats
    shrunk: Bools
    def __init__(
        self, queries: Queries, n_features: int, n_groups: int, gram: Floats, alpha: float
    ) -> None: ...
    def compute_norms(self, used_queries: Ints) -> None: ...
    def sweep(self, query_order: Ints, cost: float, start_duals: Floats | None = None) -> float: ...
