"""What kind of mention a span is: which pronoun, a name, or a description by its determiner."""

from typing import Any

from ..core.arrays import Bools, Ints, Records
from ..core.jit import step
from ..syntax.forms import UPPER
from ..syntax.labels import DEP, ENTITY, NOUN, PLURAL, TAG
from . import schema as s
from .function_words import NO_KIND, listed

_NUMERAL, _CLITIC = TAG.codes("CD POS")
_APPOS, _PERSON = DEP["appos"], ENTITY["PERSON"]


@step
def inside(mention: Any, word: int) -> int:
    """Return the word if the mention holds it, else -1."""
    return word if mention.start <= word < mention.end else -1


@step
def add_kinds(
    mentions: Records,
    words: Records,
    singulars: Ints,
    entries: Records,
    proper: Bools,
    name_head: Ints,
) -> None:
    """Write ``kind`` and ``determiner``, and into ``name_head`` the head of each one's name or -1.

    ``singulars`` has each word's row of ``entries``, the word tables'.
    """
    for k in range(len(mentions)):
        m = mentions[k]
        head, entry = words[m.head], entries[singulars[m.head]]
        as_pronoun, alone = listed(head).as_pronoun, listed(head).alone
        m.determiner = max(inside(m, head.det), m.start)
        by_determiner = listed(words[m.determiner]).as_determiner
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
        elif as_pronoun != NO_KIND and not looks_like_pronoun:
            m.kind = as_pronoun
        elif alone != NO_KIND and m.head == m.start:
            m.kind = alone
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
