"""Fill the mention table from the words, their syntax and the word tables."""

from collections.abc import Sequence

from ..core.arrays import Ints, Records
from ..english.word_tables import WordTables
from ..syntax.forest import Forest
from ..syntax.words import Words
from ._loops import add_hypernyms, describe_spans
from .finder import Spans
from .known import apply_known
from .names import add_names, proper_nouns


def describe(
    words: Words,
    forest: Forest,
    spans: Spans,
    word_tables: WordTables,
    known: Sequence[tuple[int, int, str]] = (),
) -> tuple[Records, Ints]:
    """Return the mention table of these spans; see ``schema.MENTION``.

    Also return the mention that each word heads (the shorter, of two), or -1. Index -1 is none.
    """
    rows, proper = word_tables.lookup(words), proper_nouns(words, word_tables)
    mentions, at_head, name_head = describe_spans(
        spans, words.records, forest, proper, word_tables, rows
    )
    add_names(mentions, words, word_tables, proper, name_head)
    add_hypernyms(mentions, word_tables.hypernym)
    apply_known(mentions, list(known))
    return mentions, at_head
