"""The attributes of a word that follow from its spelling alone."""

import struct
from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from ..core.arrays import Records, record_type, string_id
from ..core.text import PLAIN_QUOTES

LOWER, TITLE, UPPER, DIGITS, MIXED, SYMBOL = range(1, 7)  # the shapes; stored weights know them
# The first two are hashes: of the word in lower case, and of its last three letters.
SPELLING = record_type("lower", "suffix", "shape", "line_breaks")
_PACKED_SPELLING = struct.Struct("=4q")
_PACKED = attrgetter("packed")


class Form(NamedTuple):
    """A word type: one distinct spelling, with its attributes."""

    text: str
    lower: str
    shape: int
    symbols: str  # the text, unless it is only letters
    packed: bytes  # a ``SPELLING``


def form_of(text: str) -> Form:
    """Describe a spelling. Typographic quotation marks count as plain ones."""
    lower = (text if text.isascii() else text.translate(PLAIN_QUOTES)).lower()
    symbols = "" if text.isalpha() else text
    if symbols and any(map(str.isdigit, text)):
        shape = DIGITS
    elif text.islower():
        shape = LOWER
    elif text.isupper() and len(text) > 1:
        shape = UPPER
    elif text[0].isupper():
        shape = TITLE
    else:
        shape = MIXED if text[0].isalpha() else SYMBOL
    line_breaks = len((text + ".").splitlines()) - 1 if text.isspace() else 0
    packed = _PACKED_SPELLING.pack(string_id(lower), string_id(lower[-3:]), shape, line_breaks)
    return Form(text, lower, shape, symbols, packed)


def spellings(forms: Sequence[Form]) -> Records:
    """Return the ``SPELLING`` of each form."""
    return np.ndarray(len(forms), SPELLING, b"".join(map(_PACKED, forms)))
