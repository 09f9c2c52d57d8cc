"""The name by which a speaker calls the listener near a *you*."""

from spacy.tokens import Token

from ..english.edit_words import BEFORE_VOCATIVES
from .casing import neighbours

_MAX_BACK, _MAX_AHEAD, _MAX_NAME = 60, 25, 4  # tokens
_PAUSES = frozenset(", . ! ? ; - -- – —".split())
_OPENERS = _PAUSES | BEFORE_VOCATIVES | frozenset(':"“@')
_TURNS = frozenset('"“”:')  # after any of these, someone else may be speaking
_NOT_PEOPLE = ("DATE", "TIME", "CARDINAL")


def vocative_of(you: Token) -> Token | None:
    """Return the last word of the name that was called most recently, or else ends the clause."""
    doc = you.doc
    for word in doc[you.i + 1 : you.i + _MAX_AHEAD]:
        if word.is_sent_start or word.tag_ == "CC" or _ends_turn(word):
            break
        if _is_called(word) and doc[word.i + 1].text in ".!?":
            return word
    in_sentence = not you.is_sent_start
    for word in reversed(list(doc[max(you.i - _MAX_BACK, 0) : you.i])):
        if _ends_turn(word):
            return None
        is_listed = word.dep_ in ("conj", "appos") and word.head.tag_.startswith("NN")
        is_next = in_sentence and you.i - word.i <= 3
        if _is_called(word, is_next) and (is_next or not is_listed):
            return word
        in_sentence = in_sentence and not word.is_sent_start
    return None


def _ends_turn(word: Token) -> bool:
    return word.text in _TURNS or word.text.count("\n") > 1


def _is_called(word: Token, is_next: bool = False) -> bool:
    """Return whether it ends a name that stands apart.

    Next to the *you*, any noun may be a name.
    """
    is_name = word.tag_ == "NNP" or is_next and word.tag_ == "NN"
    after = next(neighbours(word, 1, 1), None)
    if not is_name or after is None or (word.ent_type_ in _NOT_PEOPLE and not is_next):
        return False
    if after.text not in _PAUSES and after.lower_ != "you":
        return False
    for before in neighbours(word, -1, _MAX_NAME):
        if before.lower_ in _OPENERS or before.tag_ == "UH":
            return True
        if before.tag_ != "NNP":
            return False
    return word.i < _MAX_NAME
