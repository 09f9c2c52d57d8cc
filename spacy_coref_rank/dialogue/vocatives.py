"""Vocatives: the names and nouns by which a speaker calls the listener."""

import numpy as np

from ..core.arrays import Array
from ..mentions import schema as s
from ..syntax.forms import SYMBOL
from ..syntax.labels import DEP, ENTITY, PUNCTUATION, TAG
from ..syntax.words import Words
from ._loops import possible_vocatives

MAX_EPITHETS = 3

_LOOSE = DEP.among("npadvmod intj dep ROOT appos nsubj attr dobj conj ccomp advmod")
_DESCRIBED = TAG.among("NNP NN NNS")
_EPITHETS = frozenset("my dear dearest good poor old little sweet oh o".split())
_RELATIONS = frozenset(
    "friend brother sister son daughter wife husband father mother cousin uncle aunt nephew niece "
    "colleague partner companion".split()
)


def find_vocatives(mentions: Array, words: Words) -> Array:
    """Return the mentions that stand apart from a sentence which is spoken to somebody."""
    possible = possible_vocatives(mentions, words.records)
    return np.array([row for row in possible if _is_vocative(mentions[row], words)], np.int64)


def _is_vocative(mention: np.void, words: Words) -> bool:
    first, end, head = int(mention["start"]), int(mention["end"]), int(mention["head"])
    if not _is_boundary(words, end, head):
        return False
    if mention["kind"] == s.POSSESSED and words.spelling(first).lower != "my":
        return False
    for _ in range(MAX_EPITHETS):
        if first and words.spelling(first - 1).lower in _EPITHETS:
            first -= 1
    is_loose = words.dep[head] == DEP["npadvmod"] or words.tag[first - 1] == TAG["UH"]
    if not (is_loose or _is_boundary(words, first - 1, head)):
        return False
    if mention["quote"] and mention["kind"] == s.NAME and mention["semclass"] == s.PERSON:
        # In speech the parser takes *a fine day, Tom* for an apposition, so it has less to say.
        return not _is_beside_a_person(words, first, head)
    is_attached = words.dep[head] in (DEP["appos"], DEP["conj"])
    is_described = is_attached and _DESCRIBED[words.tag[mention["governor"]]]
    return bool(_LOOSE[words.dep[head]] and not is_described)


def _is_boundary(words: Words, word: int, head: int) -> bool:
    """Whether a word is punctuation, or outside the sentence of ``head``."""
    if not 0 <= word < len(words) or words.segment[word] != words.segment[head]:
        return True
    form = words.spelling(word)
    return bool(PUNCTUATION[words.tag[word]]) or form.shape == SYMBOL and form.lower[0] in '"-!?'


def _is_beside_a_person(words: Words, first: int, head: int) -> bool:
    """Whether a name is one of a list, or follows a description as in *my friend, Mr. Dale*."""
    if words.spelling(first - 1).lower != ",":
        return False
    is_attached = words.dep[head] in (DEP["appos"], DEP["conj"])
    return is_attached and (
        words.entity[first - 2] == ENTITY["PERSON"] or words.spelling(first - 2).lower in _RELATIONS
    )
