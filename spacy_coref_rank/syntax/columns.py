"""From spaCy's tokens to the columns of ``Words``, in one pass."""

from collections.abc import Iterable

import numpy as np
from spacy import attrs
from spacy.tokens import Doc

from ..core.arrays import Array, Ints, Records, as_matrix, empty_table, record_type
from ..core.jit import compiled, step
from .forms import Form, form_of, spellings
from .labels import DEP, ENTITY, TAG

# The columns with which a word's record starts too; see ``records``.
RECORDED = (
    *("lower", "suffix", "shape", "tag", "dep", "entity", "continues_entity"),
    *("segment", "paragraph", "document"),
)
COLUMNS = (
    *RECORDED,
    *("form", "head", "token", "start_char", "end_char", "newlines", "sentence", "piece"),
)
_ROW = record_type(*COLUMNS)
_TOKEN = record_type(*"orth is_space head sent_start tag dep ent_type ent_iob idx length".split())
_ATTRIBUTES: list[int | str] = [attrs.IDS[name.upper()] for name in _TOKEN.names or ()]
_TAGS, _DEPS, _ENTITIES = (labels.spacy_ids.view(np.int64) for labels in (TAG, DEP, ENTITY))
_ROOT = DEP["ROOT"]
_BLANK_LINE = 2  # line breaks. A piece starts as if after one.
_INSIDE_ENTITY = 1  # spaCy's ENT_IOB
_MAX_SPACES = 16  # whitespace tokens that are passed over between a word and its head

_RECENT_FORMS: dict[int, Form] = {}  # by spaCy's hash, which is the same in every Vocab
_MAX_RECENT_FORMS = 1 << 15


def read_columns(docs: Iterable[Doc], one_document: bool) -> tuple[list[Form], Ints]:
    """Return the distinct spellings of parsed Docs, and a row for each of ``COLUMNS``."""
    forms: list[Form] = []
    form_of_orth: dict[int, int] = {}
    form, lengths, tables = [], [], []
    for doc in docs:
        table = doc.to_array(_ATTRIBUTES)
        for orth in table[:, 0].tolist():
            if orth not in form_of_orth:
                form_of_orth[orth] = len(forms)
                forms.append(_RECENT_FORMS.get(orth) or _new_form(orth, doc))
            form.append(form_of_orth[orth])
        lengths.append(len(table))
        tables.append(table.tobytes())
    words = empty_table(len(form), _ROW)
    n_words = _list_words(
        *(np.ndarray(len(form), _TOKEN, b"".join(tables)), np.array(lengths, np.int64)),
        *(np.array(form, np.int64), spellings(forms), one_document),
        *(np.empty(len(form), np.int64), words),
    )
    return forms, as_matrix(words)[:n_words].T.copy()


def _new_form(orth: int, doc: Doc) -> Form:
    if len(_RECENT_FORMS) >= _MAX_RECENT_FORMS:
        _RECENT_FORMS.clear()
    form = _RECENT_FORMS[orth] = form_of(doc.vocab.strings[orth])
    return form


@step
def _code(spacy_id: int, spacy_ids: Array) -> int:
    """A label's place among ours, or 0."""
    for code in range(len(spacy_ids)):
        if spacy_ids[code] == spacy_id:
            return code
    return 0


@compiled
def _list_words(
    tokens: Records,
    lengths: Ints,
    form: Ints,
    spelled: Records,
    one_document: bool,
    word_of: Ints,
    words: Records,
) -> int:
    """Fill ``words``, and return their number. ``word_of`` gets each token's word, or -1."""
    n_words = at = newlines = sentence = paragraph = 0
    segment = breaks = -1
    for piece in range(len(lengths)):
        for index in range(lengths[piece]):
            token, spelling, word = tokens[at], spelled[form[at]], words[n_words]
            newlines += spelling.line_breaks + (_BLANK_LINE if index == 0 else 0)
            sentence += token.sent_start == 1 or index == 0
            word_of[at] = -1 if token.is_space else n_words
            if not token.is_space:
                paragraph += newlines >= _BLANK_LINE
                segment += sentence + paragraph != breaks
                breaks = sentence + paragraph
                word.form, word.lower = form[at], spelling.lower
                word.suffix, word.shape = spelling.suffix, spelling.shape
                word.tag, word.dep = _code(token.tag, _TAGS), _code(token.dep, _DEPS)
                word.entity = _code(token.ent_type, _ENTITIES)
                word.continues_entity = token.ent_iob == _INSIDE_ENTITY and newlines < _BLANK_LINE
                word.token, word.head, word.newlines = index, at + token.head, newlines
                word.start_char, word.end_char = token.idx, token.idx + token.length
                word.sentence, word.segment, word.paragraph = sentence, segment, paragraph
                word.piece, word.document = piece, 0 if one_document else piece
                n_words, newlines = n_words + 1, 0
            at += 1
    for i in range(n_words):
        word = words[i]
        at = word.head
        for _ in range(_MAX_SPACES):  # a whitespace token's dependents hang on its own head
            if word_of[at] >= 0:
                break
            at += tokens[at].head
        word.head = word_of[at]
        if word.head < 0 or word.head == i or words[word.head].segment != word.segment:
            word.head, word.dep = -1, _ROOT
    return n_words
