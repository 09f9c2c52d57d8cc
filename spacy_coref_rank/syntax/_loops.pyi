import numpy as np

from ..core.arrays import Bools, Floats, Ints, Records
from .dependencies import Dependencies
from .forest import Forest

TOKEN: np.dtype[np.void]
ROW: np.dtype[np.void]
WORD: np.dtype[np.void]
CANDIDATE: np.dtype[np.void]
MAX_EDGES: int
MAX_DEPTH: int
MAX_DEPENDENTS: int

def list_words(
    token_table: Records,
    piece_offsets: Ints,
    token_forms: Ints,
    spellings: Records,
    one_document: bool,
) -> Records: ...
def project(heads: Ints, segments: Ints) -> Ints: ...
def promote_predicates(records: Records) -> tuple[Ints, Ints] | None: ...
def word_records(word_columns: Ints, dependency_links: Ints) -> Records: ...
def grow_forest(
    phrase_labels: Ints,
    phrase_starts: Ints,
    phrase_ends: Ints,
    label_ids: Ints,
    tags: Ints,
    lowers: Ints,
) -> tuple[Ints, Ints]: ...
def drop_crossing(starts: Ints, ends: Ints, scores: Floats) -> Ints: ...
def list_candidates(records: Records, start: int, most: int) -> tuple[Records, int]: ...
def add_likely_phrases(
    candidates: Records, label_scores: Floats, count: int, span_table: Ints, span_scores: Floats
) -> int: ...
def list_phrases(
    span_starts: Ints,
    span_ends: Ints,
    span_chains: Ints,
    records: Records,
    sentences: Ints,
    chains: Ints,
) -> Ints: ...
def linked_seeds(
    heads: Ints,
    tree: Dependencies,
    forest: Forest,
    chain: int,
    with_dependents: int,
    relations: Bools,
) -> Ints: ...
def collect_paths(
    forest: Forest, sorted_seeds: Ints, focus_nodes: Ints, top_nodes: Ints | None, room: int
) -> tuple[Ints, Ints, Ints, Ints] | None: ...
