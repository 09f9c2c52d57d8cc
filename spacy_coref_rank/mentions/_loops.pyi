import numpy as np

from ..core.arrays import Bools, Floats, Ints, Records
from ..english.word_tables import WordRows, WordTables
from ..syntax.forest import Forest
from .finder import Spans

LEFT: int
RIGHT: int
COORDINATION: int
EDGE: int
REFERS: int
COREFERS: int
N_OUTPUTS: int
PRONOUN: Bools
NEVER_HEAD: Bools
CANDIDATE: np.dtype[np.void]
NAME_ROW: np.dtype[np.void]

def list_edges(records: Records, start: int, most: int) -> tuple[Records, int]: ...
def add_likely_mentions(
    candidates: Records,
    edge_scores: Floats,
    min_corefers: float,
    count: int,
    place_table: Ints,
    referring: Bools,
    strengths: Floats,
) -> int: ...
def pointed_verbs(records: Records, spans: Spans) -> Ints: ...
def mark_events(table: Records, records: Records) -> None: ...
def describe_spans(
    spans: Spans,
    records: Records,
    forest: Forest,
    proper: Bools,
    word_tables: WordTables,
    word_rows: WordRows,
) -> tuple[Records, Ints, Ints]: ...
def add_hypernyms(table: Records, hypernym: Ints) -> None: ...
def mark_proper(
    records: Records, word_tables: WordTables, singular_rows: Ints
) -> tuple[Bools, Ints]: ...
def list_named(
    table: Records, records: Records, proper_marks: Bools, name_heads: Ints
) -> list[tuple[int, int, int, int]]: ...
def write_names(table: Records, name_table: Records, word_tables: WordTables) -> None: ...
