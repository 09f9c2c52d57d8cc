"""Vocatives: the names and nouns by which a speaker calls the listener."""

import numpy as np

from ..core.arrays import Array, mix, ranges
from ..english.speech_words import EPITHETS, FILLER_VERBS, RELATIONS
from ..mentions import schema as s
from ..syntax.forms import SYMBOL
from ..syntax.labels import DEP, ENTITY, PUNCTUATION, TAG
from ..syntax.words import Words
from ._loops import possible_vocatives

MAX_EPITHETS = 3
MAX_TO_YOU = 5  # words after a name, as in *Priya, what time do you*

_LOOSE = DEP.among("npadvmod intj dep ROOT appos nsubj attr dobj conj ccomp advmod")
_DESCRIBED = TAG.among("NNP NN NNS")
_PLACE_OR_PEOPLE = ENTITY.among("GPE LOC NORP")  # also the labels that many a given name gets


def find_vocatives(mentions: Array, words: Words) -> Array:
    """Return the mentions that stand apart from a sentence which is spoken to somebody."""
    possible = possible_vocatives(mentions, words.records)
    rows = np.array([row for row in possible if _is_vocative(mentions[row], words)], np.int64)
    if not len(rows):
        return rows
    head = mentions["head"][rows]
    is_doubtful = _PLACE_OR_PEOPLE[words.entity[head]] & (mentions["semclass"][rows] != s.PERSON)
    if is_doubtful.any():
        is_doubtful &= ~_names_a_person(mentions, words, head)
        is_doubtful[is_doubtful] = [
            not _leads_to_you(mentions[r], words) for r in rows[is_doubtful]
        ]
    return rows[~is_doubtful]


def _names_a_person(mentions: Array, words: Words, word: Array) -> Array:
    """Return whether each word is part of a person's name, or of a speaker's, in its document."""
    names = mentions[(mentions["semclass"] == s.PERSON) & (mentions["kind"] == s.NAME)]
    parts = ranges(names["start"], names["head"] + 1)[1]
    own, theirs = (mix(words.document[at], words.lower[at]) for at in (word, parts))
    return np.isin(own, theirs)


def _leads_to_you(mention: np.void, words: Words) -> bool:
    """Return whether a name opens a sentence such as *Priya, could you* or *Priya, you said*."""
    start, end = int(mention["start"]), int(mention["end"])
    following = [words.spelling(at).lower for at in range(end, min(end + MAX_TO_YOU, len(words)))]
    if "you" not in following or following[0] != ",":
        return False
    you = end + following.index("you")
    is_filler = you + 1 < len(words) and words.spelling(you + 1).lower in FILLER_VERBS
    is_listed = words.dep[mention["head"]] in (DEP["appos"], DEP["conj"], DEP["pobj"])
    return not (is_filler and you == end + 1) and (start == 0 or not is_listed)


def _is_vocative(mention: np.void, words: Words) -> bool:
    first, end, head = int(mention["start"]), int(mention["end"]), int(mention["head"])
    if not _is_boundary(words, end, head):
        return False
    if mention["kind"] == s.POSSESSED and words.spelling(first).lower != "my":
        return False
    for _ in range(MAX_EPITHETS):
        if first and words.spelling(first - 1).lower in EPITHETS:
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
        words.entity[first - 2] == ENTITY["PERSON"] or words.spelling(first - 2).lower in RELATIONS
    )
