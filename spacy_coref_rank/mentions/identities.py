"""Which names mean the same entity, settled over the whole document before ranking."""

from ..core.arrays import Array
from ..syntax.words import Words
from .finder import Spans
from .word_tables import WordTables


def with_names(words: Words, spans: Spans, word_tables: WordTables) -> Spans:
    """Mend the finder's spans where names and definitions say better."""
    return spans


def settle_identities(mentions: Array, words: Words, word_tables: WordTables) -> object:
    """Fill ``identity`` and ``identity_is_sure`` in the mention table."""
    return None
