"""The columns of a ``Prediction`` that say what the whole document showed about each name."""

from collections.abc import Mapping
from enum import IntFlag

from spacy.tokens import Span

from ..core.arrays import Array
from ..english.names import Named, read_name

NAMING = "naming"  # the bits of ``Naming``
TYPES = "types"  # a byte for the probability of each of ``ENTITY_TYPES``
CERTAINTY = 255  # a probability of 1 in those bytes
# The Docs of earlier releases lack these two.
NAME = "name"  # the name's start and end, in characters from the mention's start; equal for none
BEARER = "bearer"  # a hash that the mentions of one entity's names share; 0 for none


class Naming(IntFlag):
    """The bits of a mention's byte. They are stored on Docs, so none may change."""

    PERSON = 1  # it is clearly a person's name
    MALE = 2
    FEMALE = 4
    TERM = 8  # the text defines it, or it is a speaker's label and no proper name
    REPEAT = 16  # it lies inside a mention of the same entity, so it is no entity of its own
    # Earlier releases stored 32 for a name that was likely no person's.
    LOOSE = 64  # it is hardly a mention, as in "the Lisbon office", so no link of it was forced
    SPEAKER = 128  # it is the name of one of a transcript's speakers


def stored_name(mention: Span, columns: Mapping[str, Array], row: int | None) -> Named | None:
    """Return the name that the ranker found in a mention. Where none is stored, read it anew."""
    if row is None or NAME not in columns:
        return read_name(mention)
    start, end = columns[NAME][row].tolist()
    first, last = (
        mention.start_char + max(start, 0),
        min(mention.start_char + end, mention.end_char),
    )
    span = mention.doc.char_span(first, last, alignment_mode="expand") if first < last else None
    if span is None:
        return None
    is_term = bool(columns[NAMING].item(row) & Naming.TERM.value)
    return Named(span, columns[TYPES][row] / CERTAINTY, is_term)
