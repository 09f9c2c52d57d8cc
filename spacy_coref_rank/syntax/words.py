"""A batch of Docs read once into arrays. Whitespace tokens are left out."""

from collections.abc import Container, Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc

from ..core.arrays import Array, offsets_of, run_starts, string_id
from ..core.text import PLAIN_QUOTES
from .dependencies import Dependencies
from .labels import DEP, ENTITY, TAG

LOWER, TITLE, UPPER, DIGITS, MIXED, SYMBOL = range(1, 7)
_COLUMNS: list[int | str] = [
    "ORTH",
    "TAG",
    "DEP",
    "ENT_TYPE",
    "HEAD",
    "ENT_IOB",
    "SENT_START",
    "IDX",
    "LENGTH",
    "IS_SPACE",
]


class Form(NamedTuple):
    """What follows from a word's spelling alone."""

    text: str
    lower: str
    lower_id: int
    suffix_id: int
    shape: int


@lru_cache(maxsize=1 << 15)
def form_of(text: str) -> Form:
    lower = text.translate(PLAIN_QUOTES).lower()
    if any(char.isdigit() for char in text):
        shape = DIGITS
    elif text.islower():
        shape = LOWER
    elif text.isupper() and len(text) > 1:
        shape = UPPER
    elif text[0].isupper():
        shape = TITLE
    else:
        shape = MIXED if text[0].isalpha() else SYMBOL
    return Form(text, lower, string_id(lower), string_id(lower[-3:]), shape)


@dataclass
class Words:
    """One entry per word. A *piece* is a Doc; a *document* is one piece, or a book's many."""

    forms: list[Form]  # distinct spellings
    form: Array  # index into forms
    tag: Array
    dep: Array
    head: Array  # -1 for a root; no arc crosses a sentence or paragraph break
    entity: Array
    continues_entity: Array
    token: Array  # index in its Doc
    start_char: Array  # offset in its Doc
    end_char: Array
    newlines: Array  # line breaks before the word
    sentence: Array  # ascending through the batch, as are the three below
    paragraph: Array
    document: Array
    piece: Array

    @classmethod
    def from_docs(cls, docs: Iterable[Doc], *, one_document: bool = False) -> "Words":
        spellings: dict[str, int] = {}
        pieces = [_read(doc, spellings) for doc in docs]
        sizes = [len(piece) for piece in pieces]
        rows = np.concatenate(pieces)
        piece = np.repeat(np.arange(len(sizes)), sizes)
        piece_start = offsets_of(sizes)[piece]
        (
            form,
            tag,
            dep,
            entity,
            head,
            iob,
            sentence_start,
            start_char,
            length,
            is_space,
            breaks,
        ) = rows.T
        everything = np.arange(len(rows))
        first = everything == piece_start
        sentence = np.cumsum((sentence_start == 1) | first)
        kept = np.flatnonzero(is_space == 0)
        newlines = np.diff(np.cumsum(breaks + 2 * first)[kept], prepend=0)
        paragraph = np.cumsum(newlines > 1)
        sentence = sentence[kept]
        head = _skip_whitespace(everything + head, is_space > 0)[kept]
        head = np.where(head == kept, -1, _positions(kept, len(rows))[head])
        cut = (sentence[head] != sentence) | (paragraph[head] != paragraph) | (head < 0)
        return cls(
            forms=[form_of(text) for text in spellings],
            form=form[kept],
            tag=TAG.encode(tag[kept].view(np.uint64)),
            dep=np.where(cut, DEP["ROOT"], DEP.encode(dep[kept].view(np.uint64))),
            head=np.where(cut, -1, head),
            entity=ENTITY.encode(entity[kept].view(np.uint64)),
            continues_entity=(iob[kept] == 1) & (newlines < 2),
            token=kept - piece_start[kept],
            start_char=start_char[kept],
            end_char=(start_char + length)[kept],
            newlines=newlines,
            sentence=sentence,
            paragraph=paragraph,
            document=np.zeros(len(kept), np.int64) if one_document else piece[kept],
            piece=piece[kept],
        )

    def __len__(self) -> int:
        return len(self.form)

    def of_piece(self, piece: int) -> slice:
        return slice(*self.piece.searchsorted([piece, piece + 1]).tolist())

    def spelling(self, word: int) -> Form:
        return self.forms[self.form[word]]

    def has_form(self, lowers: Container[str]) -> Array:
        return np.array([form.lower in lowers for form in self.forms], bool)[self.form]

    @cached_property
    def _form_columns(self) -> Array:
        return np.array([form[2:] for form in self.forms], np.int64).reshape(-1, 3)

    @cached_property
    def lower(self) -> Array:
        return self._form_columns[self.form, 0]

    @cached_property
    def suffix(self) -> Array:
        return self._form_columns[self.form, 1]

    @cached_property
    def shape(self) -> Array:
        return self._form_columns[self.form, 2]

    @cached_property
    def segment(self) -> Array:
        """Sentences, split further at blank lines: the parser often runs a heading on."""
        return np.cumsum(run_starts(self.sentence) | run_starts(self.paragraph)) - 1

    @cached_property
    def segment_offsets(self) -> Array:
        return offsets_of(np.bincount(self.segment))

    @cached_property
    def dependencies(self) -> Dependencies:
        return Dependencies(self.head, self.dep, self.segment)

    def beside(self, word: Array, step: int) -> Array:
        """The word ``step`` places on, or -1 outside the segment."""
        other = word + step
        inside = (other >= 0) & (other < len(self))
        return np.where(
            inside & (self.segment.take(other, mode="clip") == self.segment[word]), other, -1
        )

    @cached_property
    def context(self) -> Array:
        """Each word's lower-case form, tag and relation; row -1 stands for no word."""
        table = np.full((len(self) + 1, 3), -1)
        table[:-1, 0], table[:-1, 1], table[:-1, 2] = self.lower, self.tag, self.dep
        return table

    def atoms(self, **places: Array) -> dict[str, Array]:
        """``<place>_word``, ``<place>_tag`` and ``<place>_dep`` for each array of words."""
        atoms = {}
        for place, word in places.items():
            atoms[f"{place}_word"], atoms[f"{place}_tag"], atoms[f"{place}_dep"] = self.context[
                word
            ].T
        return atoms

    def at_chars(self, start_char: Array, end_char: Array, piece: int = 0) -> tuple[Array, Array]:
        """The words that overlap each character range, as start and exclusive end."""
        within = self.of_piece(piece)
        return (
            within.start + self.end_char[within].searchsorted(start_char, side="right"),
            within.start + self.start_char[within].searchsorted(end_char),
        )


def _read(doc: Doc, spellings: dict[str, int]) -> Array:
    """``_COLUMNS`` and a count of line breaks, with ORTH as an index into ``spellings``."""
    rows = np.empty((len(doc), len(_COLUMNS) + 1), np.int64)
    rows[:, :-1] = doc.to_array(_COLUMNS).view(np.int64)
    orths, inverse = np.unique(rows[:, 0].view(np.uint64), return_inverse=True)
    texts = [doc.vocab.strings[orth] for orth in orths.tolist()]
    rows[:, 0] = np.array([spellings.setdefault(text, len(spellings)) for text in texts])[inverse]
    rows[:, -1] = np.array([_line_breaks(text) for text in texts])[inverse]
    return rows


def _line_breaks(text: str) -> int:
    return len((text + ".").splitlines()) - 1 if text.isspace() else 0


def _positions(kept: Array, n: int) -> Array:
    positions = np.full(n, -1)
    positions[kept] = np.arange(len(kept))
    return positions


def _skip_whitespace(head: Array, is_space: Array) -> Array:
    """Hang the dependents of a whitespace token on its own head."""
    for _ in range(4):
        on_space = is_space[head]
        if not on_space.any():
            break
        head = np.where(on_space, head[head], head)
    return head
