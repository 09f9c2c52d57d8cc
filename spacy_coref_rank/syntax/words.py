"""A batch of Docs read once into arrays. Whitespace tokens are left out."""

from collections.abc import Container, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from spacy import attrs
from spacy.tokens import Doc

from ..core.arrays import Bools, Ints, Records, indices, offsets_of, run_starts, string_id
from ..core.text import PLAIN_QUOTES
from .dependencies import Dependencies
from .labels import DEP, ENTITY, TAG
from .records import word_records

LOWER, TITLE, UPPER, DIGITS, MIXED, SYMBOL = range(1, 7)  # the shapes; stored weights know them
_BLANK_LINE = 2  # line breaks. A piece starts as if after one.
_INSIDE_ENTITY = 1  # spaCy's ENT_IOB
_ATTRIBUTES: list[int | str] = [
    attrs.IDS[name]
    for name in "ORTH IS_SPACE HEAD SENT_START TAG DEP ENT_TYPE ENT_IOB IDX LENGTH".split()
]


class Form(NamedTuple):
    """What follows from a word's spelling alone."""

    text: str
    lower: str
    lower_id: int
    suffix_id: int
    shape: int


_RECENT_FORMS: dict[int, Form] = {}  # by spaCy's hash, which is the same in every Vocab
_MAX_RECENT_FORMS = 1 << 15


def form_of(text: str) -> Form:
    """Describe a spelling. Typographic quotation marks count as plain ones."""
    lower = text.translate(PLAIN_QUOTES).lower()
    if not text.isalpha() and any(map(str.isdigit, text)):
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
    form: Ints  # index into forms
    tag: Ints  # codes of TAG, DEP and ENTITY
    dep: Ints
    head: Ints  # -1 for a root; no arc crosses a sentence or paragraph break
    entity: Ints
    continues_entity: Bools
    token: Ints  # index in its Doc
    start_char: Ints  # offset in its Doc
    end_char: Ints
    newlines: Ints  # line breaks before the word
    sentence: Ints  # ascending through the batch, as are the three below
    paragraph: Ints
    document: Ints
    piece: Ints

    @classmethod
    def from_docs(cls, docs: Iterable[Doc], *, one_document: bool = False) -> "Words":
        """Read parsed Docs. With ``one_document`` they are the pieces of one text."""
        forms, tokens = _read(docs)
        piece, token, form, is_space, head, sentence, *_ = tokens
        starts_piece = token == 0
        newlines = np.zeros(len(token), np.int64)
        newlines[starts_piece] = _BLANK_LINE
        # Both rows are rewritten in place, from what spaCy stores to indices through the batch.
        head += indices(len(head))
        sentence[:] = offsets_of((sentence == 1) | starts_piece)[1:]
        if is_space.any():
            newlines += np.array([_line_breaks(each.text) for each in forms], np.int64)[form]
            kept = np.flatnonzero(is_space == 0)
            newlines = np.diff(newlines.cumsum()[kept], prepend=0)
            head[:] = _among_words(head, is_space != 0)
            tokens = tokens.take(kept, axis=1)
        piece, token, form, _, head, sentence, tag, dep, entity, iob, start_char, length = tokens
        after_blank_line = newlines >= _BLANK_LINE
        paragraph = offsets_of(after_blank_line)[1:]
        segment = sentence + paragraph  # changes where either does
        is_root = (head == indices(len(head))) | (head < 0) | (segment[head] != segment)
        return cls(
            forms=forms,
            form=form,
            tag=TAG.from_spacy(tag.view(np.uint64)),
            dep=np.where(is_root, DEP["ROOT"], DEP.from_spacy(dep.view(np.uint64))),
            head=np.where(is_root, -1, head),
            entity=ENTITY.from_spacy(entity.view(np.uint64)),
            continues_entity=(iob == _INSIDE_ENTITY) & ~after_blank_line,
            token=token,
            start_char=start_char,
            end_char=start_char + length,
            newlines=newlines,
            sentence=sentence,
            paragraph=paragraph,
            document=np.zeros(len(piece), np.int64) if one_document else piece,
            piece=piece,
        )

    def __len__(self) -> int:
        return len(self.form)

    def of_piece(self, piece: int) -> slice:
        """Return the words of one Doc."""
        return slice(*self.piece.searchsorted([piece, piece + 1]).tolist())

    def spelling(self, word: int) -> Form:
        """Return how a word is written."""
        return self.forms[self.form[word]]

    def has_form(self, lowers: Container[str]) -> Bools:
        """Return whether each word, in lower case, is one of these."""
        return np.array([form.lower in lowers for form in self.forms], bool)[self.form]

    @cached_property
    def _spelled(self) -> Ints:
        rows = [(form.lower_id, form.suffix_id, form.shape) for form in self.forms]
        return np.array(rows, np.int64).reshape(-1, 3).T.take(self.form, axis=1)

    @cached_property
    def lower(self) -> Ints:
        """A hash of each word in lower case."""
        return self._spelled[0]

    @cached_property
    def suffix(self) -> Ints:
        """A hash of each word's last three letters."""
        return self._spelled[1]

    @cached_property
    def shape(self) -> Ints:
        """``LOWER``, ``TITLE``, ``UPPER``, ``DIGITS``, ``MIXED`` or ``SYMBOL`` for each word."""
        return self._spelled[2]

    @cached_property
    def segment(self) -> Ints:
        """Sentences, split further at blank lines: the parser often runs a heading on."""
        return offsets_of(run_starts(self.sentence + self.paragraph))[1:] - 1

    @cached_property
    def segment_offsets(self) -> Ints:
        """Each segment's first word, and then the number of words."""
        return offsets_of(np.bincount(self.segment))

    @cached_property
    def dependencies(self) -> Dependencies:
        """The dependency trees, made projective."""
        return Dependencies(self.head, self.dep, self.segment)

    @cached_property
    def records(self) -> Records:
        """Each word with its neighbours and relatives, for compiled loops; see ``records.WORD``."""
        return word_records(self)

    def forget_records(self) -> None:
        """Free ``records``, the largest table of a book. They are built again on demand."""
        vars(self).pop("records", None)

    @cached_property
    def derived(self) -> dict[object, Any]:
        """Where a later stage keeps what it has looked up for these words, under its own key."""
        return {}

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


def _read(docs: Iterable[Doc]) -> tuple[list[Form], Ints]:
    """The distinct spellings, and a column per token: its Doc, its index there, and its
    ``_ATTRIBUTES`` with the spelling as an index into that list."""
    forms: list[Form] = []
    form_of_orth: dict[int, int] = {}
    tables = []
    for piece, doc in enumerate(docs):
        values = doc.to_array(_ATTRIBUTES).T
        orths = values[0].tolist()
        for orth in orths:
            if orth not in form_of_orth:
                form_of_orth[orth] = len(forms)
                forms.append(_RECENT_FORMS.get(orth) or _new_form(orth, doc))
        table = np.empty((2 + len(values), len(doc)), np.int64)
        table[0], table[1], table[2:] = piece, indices(len(doc)), values.view(np.int64)
        table[2] = [form_of_orth[orth] for orth in orths]
        tables.append(table)
    return forms, np.concatenate(tables, axis=1)


def _new_form(orth: int, doc: Doc) -> Form:
    if len(_RECENT_FORMS) >= _MAX_RECENT_FORMS:
        _RECENT_FORMS.clear()
    form = _RECENT_FORMS[orth] = form_of(doc.vocab.strings[orth])
    return form


def _line_breaks(text: str) -> int:
    return len((text + ".").splitlines()) - 1 if text.isspace() else 0


def _among_words(head: Ints, is_space: Bools) -> Ints:
    """Each token's head as an index among the words, or -1 where it is whitespace.

    The dependents of a whitespace token hang on that token's own head.
    """
    for _ in range(4):
        on_space = is_space[head]
        if not on_space.any():
            break
        head = np.where(on_space, head[head], head)
    return np.where(is_space[head], -1, offsets_of(~is_space)[head])
