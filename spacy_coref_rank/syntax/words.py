"""A batch of Docs read once into arrays. Whitespace tokens are left out."""

from collections.abc import Container, Iterable, Set
from operator import attrgetter, itemgetter
from typing import Any

import numpy as np
from spacy.tokens import Doc

from ..core.arrays import Bools, Ints, Records, offsets_of
from ..core.lazy import lazy
from ._loops import word_records
from .columns import COLUMNS, read_columns
from .dependencies import Dependencies
from .forms import Form, spellings
from .labels import ENTITY

_EACH_COLUMN = itemgetter(*range(len(COLUMNS)))
_LOWER, _SYMBOLS = attrgetter("lower"), attrgetter("symbols")
_PERSON = ENTITY["PERSON"]


class Words:
    """Arrays with one entry per word.

    A *piece* is one Doc. A *document* is one piece, or all the pieces of a long text.
    """

    forms: list[Form]  # distinct spellings
    form: Ints  # index into forms
    lower: Ints  # a hash of the word in lower case
    suffix: Ints  # a hash of its last three letters
    shape: Ints  # see ``forms``
    tag: Ints  # codes of TAG, DEP and ENTITY
    dep: Ints
    entity: Ints
    head: Ints  # -1 for a root; no arc crosses a sentence or paragraph break
    continues_entity: Bools
    token: Ints  # index in its Doc
    start_char: Ints  # offset in its Doc
    end_char: Ints
    newlines: Ints  # line breaks before the word
    sentence: Ints  # ascending through the batch, as are the four below
    segment: Ints  # sentences, split further at blank lines: the parser often runs a heading on
    paragraph: Ints
    document: Ints
    piece: Ints

    def __init__(self, forms: list[Form], columns: Ints) -> None:
        """Take the distinct spellings, and a matrix with a row for each of ``COLUMNS``."""
        self.forms, self.columns = forms, columns
        (
            self.lower, self.suffix, self.shape, self.tag, self.dep, self.entity, continues,
            self.segment, self.paragraph, self.document, self.form, self.head, self.token,
            self.start_char, self.end_char, self.newlines, self.sentence, self.piece,
        ) = _EACH_COLUMN(columns)  # fmt: skip
        self.continues_entity = continues.astype(bool)
        self.dependencies = Dependencies(self.head, self.dep, self.segment)
        # These summaries let a stage tell quickly that it has nothing to do.
        self.lowers = set(map(_LOWER, forms))
        self.symbols = "".join(map(_SYMBOLS, forms))
        self.n_in_people = self.entity.tolist().count(_PERSON)  # words of recognised people's names
        # A later stage caches its results for these words here, under a key of its own.
        self.derived: dict[object, Any] = {}

    @classmethod
    def from_docs(cls, docs: Iterable[Doc], *, one_document: bool = False) -> "Words":
        """Read parsed Docs. With ``one_document`` they are the pieces of one text."""
        return cls(*read_columns(docs, one_document))

    def respelled(self, forms: list[Form], form: Ints) -> "Words":
        """Return a copy with other spellings, and the same syntax."""
        columns, spelled = self.columns.copy(), spellings(forms)[form]
        columns[COLUMNS.index("form")] = form
        for name in ("lower", "suffix", "shape"):
            columns[COLUMNS.index(name)] = spelled[name]
        return Words(forms, columns)

    def __len__(self) -> int:
        return len(self.form)

    def of_piece(self, piece: int) -> slice:
        """Return the words of one Doc."""
        return slice(*self.piece.searchsorted([piece, piece + 1]).tolist())

    def spelling(self, word: int) -> Form:
        """Return how a word is written."""
        return self.forms[self.form.item(word)]

    def has_form(self, lowers: Container[str]) -> Bools:
        """Return whether each word, in lower case, is one of these."""
        return np.array([form.lower in lowers for form in self.forms], bool)[self.form]

    def has_any(self, lowers: Set[str]) -> bool:
        """Return whether some word, in lower case, is one of these."""
        return not self.lowers.isdisjoint(lowers)

    @lazy
    def segment_offsets(self) -> Ints:
        """Return each segment's first word, followed by the number of words."""
        return offsets_of(np.bincount(self.segment))

    @lazy
    def records(self) -> Records:
        """Return a record of each word's neighbours and relatives; see ``_loops.pxd``."""
        return word_records(self.columns, self.dependencies.links)

    def forget_records(self) -> None:
        """Free ``records``, the largest table of a book. They are built again on demand."""
        vars(self).pop("records", None)

    def beside(self, word: Ints, step: int) -> Ints:
        """Return the word ``step`` places on from each word, or -1 outside its segment."""
        neighbour = self.records["next" if step > 0 else "previous"]
        for _ in range(abs(step)):
            word = neighbour[word]
        return word

    def at_chars(self, start_char: Ints, end_char: Ints, piece: int = 0) -> tuple[Ints, Ints]:
        """Return the words that overlap each character range, as start and exclusive end."""
        within = self.of_piece(piece)
        return (
            within.start + self.end_char[within].searchsorted(start_char, side="right"),
            within.start + self.start_char[within].searchsorted(end_char),
        )
