"""The passages that are not English, where *he* and *her* are other words and must stay.

A Doc is cut into passages at its punctuation. A hidden Markov model with two states, English and
other, labels them by the odds of their words, so that a short passage goes with its neighbours.
"""

import warnings
from collections.abc import Sequence
from typing import Any, NamedTuple
from weakref import WeakSet

import numpy as np
from spacy.strings import get_string_id
from spacy.tokens import Doc

from ..core.arrays import Array
from .word_odds import LOG_PRIOR, log_odds

# In log odds: a change of language at a sentence's end, and at a quotation mark or bracket.
_CHANGE, _CHANGE_AT_MARK = 3.0, 0.5
_START = 0.5  # of starting in another language
_ENDS, _QUOTES, _BRACKETS = (
    np.array([get_string_id(mark) for mark in marks], np.uint64)
    for marks in ((*".!?¡¿:;…。！？", "..."), '"“”„«»', "()[]‘'")
)
_COLUMNS: Any = ["ORTH", "IS_SPACE", "IS_ALPHA", "LENGTH"]
_LEAST_LETTERS = 8  # of which a note is worth giving

_noted: WeakSet[Doc] = WeakSet()


class NotEnglishWarning(UserWarning):
    """Most of a document is in another language, and so was not resolved."""


class _Passages(NamedTuple):
    """For each token of a Doc."""

    is_foreign: Array
    is_quoted: Array  # or in round brackets
    letters: Array


def foreign_tokens(docs: Sequence[Doc]) -> dict[Doc, Array]:
    """Return for each Doc of one document which of its tokens lie in a foreign passage.

    A document is foreign if most of it is, outside quotations. What it quotes is then left too, and
    a ``NotEnglishWarning`` says so, once.
    """
    found = [_passages(doc) for doc in docs]
    own = [passages.letters * ~passages.is_quoted for passages in found]
    if not any(letters.any() for letters in own):
        own = [passages.letters for passages in found]
    foreign = sum(letters[p.is_foreign].sum() for letters, p in zip(own, found, strict=True))
    if 2 * foreign <= sum(letters.sum() for letters in own):
        return {doc: passages.is_foreign for doc, passages in zip(docs, found, strict=True)}
    if foreign >= _LEAST_LETTERS and docs[0] not in _noted:
        _noted.add(docs[0])
        # ``warn`` would show one note for all documents, since they have the same wording.
        note = "Most of this text is not English. What is in another language is left unchanged."
        warnings.warn_explicit(note, NotEnglishWarning, __file__, 0, __name__)
    return {doc: p.is_foreign | p.is_quoted for doc, p in zip(docs, found, strict=True)}


def _passages(doc: Doc) -> _Passages:
    if not len(doc):
        return _Passages(*np.zeros((3, 0), bool))
    text, is_space, is_alpha, length = doc.to_array(_COLUMNS).T
    is_quote = np.isin(text, _QUOTES)
    is_mark = is_quote | np.isin(text, _BRACKETS)
    is_break = is_mark | np.isin(text, _ENDS) | (is_space > 0)
    opens = np.append(True, is_break[:-1] & ~is_break[1:])
    starts = np.flatnonzero(opens)
    by_language = np.add.reduceat(log_odds(doc, opens), starts)
    odds = np.logaddexp.reduce(by_language + LOG_PRIOR, axis=1)
    costs = np.where(np.logical_or.reduceat(is_mark, starts), _CHANGE_AT_MARK, _CHANGE)
    is_foreign = _likeliest(odds.tolist(), costs.tolist())[opens.cumsum() - 1]
    depth = (text == _BRACKETS[0]).cumsum() - (text == _BRACKETS[1]).cumsum()
    return _Passages(is_foreign, (is_quote.cumsum() % 2 > 0) | (depth > 0), length * is_alpha)


def _likeliest(odds: list[float], costs: list[float]) -> Array:
    """Return which passages are foreign, by Viterbi. ``costs`` are of a change after each."""
    leads, carried = [], -_START  # by how much the best path to "other" beats that to English
    for own, cost in zip(odds, costs, strict=True):
        leads.append(carried + own)
        carried = min(max(leads[-1], -cost), cost)
    is_foreign, state = np.zeros(len(odds), bool), leads[-1] > 0
    for i in reversed(range(len(odds))):
        is_foreign[i] = state = leads[i] > 0 if abs(leads[i]) > costs[i] else state
    return is_foreign
