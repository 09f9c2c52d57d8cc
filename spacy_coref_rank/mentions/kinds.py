"""What kind of mention a span is: which pronoun, a name, or a description by its determiner."""

from typing import Any

import numpy as np

from ..core.arrays import Bools, Ints, Records, record_type
from ..core.jit import compiled, step
from ..english import wordlists
from ..syntax.labels import DEP, ENTITY, NOUN, PLURAL, TAG
from ..syntax.words import UPPER, Words
from . import schema as s

NO_KIND = -1
_NUMERAL, _CLITIC = TAG.codes("CD POS")
_APPOS, _PERSON = DEP["appos"], ENTITY["PERSON"]

_AS_PRONOUN = {
    word: s.KINDS.index(pronoun)
    for pronoun, forms in wordlists.PERSONAL_PRONOUNS.items()
    for word in " ".join(forms).split()
}
_ALONE = {
    **dict.fromkeys(wordlists.INDEFINITE_PRONOUNS, s.ONE),
    **dict.fromkeys(("this", "that"), s.THIS),
    **dict.fromkeys(("these", "those"), s.THESE),
}
_AS_DETERMINER = {
    **dict.fromkeys(wordlists.INDEFINITE_DETERMINERS, s.INDEFINITE),
    **dict.fromkeys(wordlists.QUANTIFIERS, s.QUANTIFIED),
    **dict.fromkeys(wordlists.DEMONSTRATIVES, s.DEMONSTRATIVE),
    "the": s.DEFINITE,
}
# The kind of mention that a word makes in each use, and the lists that it is on.
_KINDS = {"as_pronoun": _AS_PRONOUN, "alone": _ALONE, "as_determiner": _AS_DETERMINER}
_LISTS = {
    "is_reflexive": " ".join(forms[-1] for forms in wordlists.PERSONAL_PRONOUNS.values()).split(),
    "is_floating": wordlists.FLOATING_QUANTIFIERS,
    "is_plural": wordlists.PLURAL_WORDS,
    "is_of": ["of"],
}
FUNCTION_WORD = record_type(*_KINDS, *_LISTS)
_LISTED = ["", *sorted(set().union(*_KINDS.values(), *_LISTS.values()))]  # first, any other word
_ROW = {word: row for row, word in enumerate(_LISTED)}
_TABLE = np.array(
    [
        (
            *(kinds.get(word, NO_KIND) for kinds in _KINDS.values()),
            *(word in listed for listed in _LISTS.values()),
        )
        for word in _LISTED
    ],
    FUNCTION_WORD,
)


def function_words(words: Words) -> Records:
    """Return what the closed word classes say of each word. Row -1 stands for no word."""
    of_form = [_ROW.get(form.lower, 0) for form in words.forms]
    rows = np.zeros(len(words) + 1, np.int64)
    rows[:-1] = np.array(of_form, np.int64)[words.form]
    return _TABLE.take(rows)


@step
def inside(mention: Any, word: int) -> int:
    """Return the word if the mention holds it, else -1."""
    return word if mention.start <= word < mention.end else -1


@compiled
def add_kinds(
    mentions: Records,
    words: Records,
    function: Records,
    entries: Records,
    proper: Bools,
    name_head: Ints,
) -> None:
    """Write ``kind`` and ``determiner``, and into ``name_head`` the head of each one's name or -1.

    ``function``, ``entries`` (of the word tables) and ``proper`` have a row per word.
    """
    for k in range(len(mentions)):
        m = mentions[k]
        head, listed, entry = words[m.head], function[m.head], entries[m.head]
        m.determiner = max(inside(m, head.det), m.start)
        by_determiner = function[m.determiner].as_determiner
        # "Marks and Spencer" is one name, and "US" and the "'s" of a possessor are no pronouns.
        one_name = words[head.conj].continues_entity and head.entity != _PERSON
        looks_like_pronoun = head.tag == _CLITIC or (
            NOUN[head.tag] and (head.shape == UPPER or m.end - m.start > 1)
        )
        # "the Court" and "this President" describe, in spite of their capital.
        describes = by_determiner == s.INDEFINITE or (
            by_determiner != NO_KIND
            and m.head == m.determiner + 1
            and entry.sense != entry.name_sense
            and head.shape != UPPER
            and not words[m.head + 1].continues_entity
        )
        if m.head < head.conj < m.end and not one_name:
            m.kind = s.COORDINATION
        elif listed.as_pronoun != NO_KIND and not looks_like_pronoun:
            m.kind = listed.as_pronoun
        elif listed.alone != NO_KIND and m.head == m.start:
            m.kind = listed.alone
        elif proper[m.head] and not describes:
            m.kind = s.NAME
        elif inside(m, head.poss) >= 0:
            m.kind = s.POSSESSED
        elif by_determiner != NO_KIND:
            m.kind = by_determiner
        elif words[m.start].tag == _NUMERAL or head.tag == _NUMERAL:
            m.kind = s.NUMBERED
        else:
            m.kind = s.BARE_PLURAL if PLURAL[head.tag] else s.BARE_SINGULAR

        # A description takes the name in apposition to it: "the baker, Nora Hale".
        apposed = head.appos if s.IS_DESCRIPTION[m.kind] else -1
        while apposed >= 0 and not (words[apposed].dep == _APPOS and proper[apposed]):
            apposed = words[apposed].sibling
        name_head[k] = m.head if m.kind == s.NAME else inside(m, apposed)
