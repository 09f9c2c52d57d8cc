"""From spaCy's tokens to the columns of ``Words``, in one pass."""

from collections.abc import Iterable

import numpy as np
from spacy import attrs
from spacy.tokens import Doc

from ..core.arrays import Ints, as_matrix
from ._loops import ROW, TOKEN, list_words
from .forms import Form, form_of, spellings

COLUMNS: tuple[str, ...] = ROW.names or ()
_ATTRIBUTES: list[int | str] = [attrs.IDS[name.upper()] for name in TOKEN.names or ()]

_RECENT_FORMS: dict[int, Form] = {}  # by spaCy's hash, which is the same in every Vocab
_MAX_RECENT_FORMS = 1 << 15


def read_columns(docs: Iterable[Doc], one_document: bool) -> tuple[list[Form], Ints]:
    """Return the distinct spellings of parsed Docs, and a row for each of ``COLUMNS``."""
    forms: list[Form] = []
    form_of_orth: dict[int, int] = {}
    form, offsets, tables = [], [0], []
    for doc in docs:
        table = doc.to_array(_ATTRIBUTES)
        for orth in table[:, 0].tolist():
            if orth not in form_of_orth:
                form_of_orth[orth] = len(forms)
                forms.append(_RECENT_FORMS.get(orth) or _new_form(orth, doc))
            form.append(form_of_orth[orth])
        offsets.append(len(form))
        tables.append(table.tobytes())
    tokens = np.ndarray(len(form), TOKEN, b"".join(tables))
    words = list_words(
        tokens,
        np.array(offsets, np.int64),
        np.array(form, np.int64),
        spellings(forms),
        one_document,
    )
    return forms, as_matrix(words).T.copy()


def _new_form(orth: int, doc: Doc) -> Form:
    if len(_RECENT_FORMS) >= _MAX_RECENT_FORMS:
        _RECENT_FORMS.clear()
    form = _RECENT_FORMS[orth] = form_of(doc.vocab.strings[orth])
    return form
