"""Where a text uses the terms that it defines."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..syntax.labels import DEP, NOUN
from ..syntax.words import Words
from .definitions import Definition

_GENERIC = frozenset("a an any each every another other no either such some".split())


class TermUse(NamedTuple):
    """The words of a term, and the index of the definition that holds there."""

    start: int
    end: int
    definition: int
    is_modifier: bool  # as in "Supplier personnel"


def term_uses(words: Words, definitions: list[Definition]) -> Iterator[TermUse]:
    """Yield each use in text order. A term that is defined again has its latest meaning."""
    # By document and first word: each term's words, and its definitions in text order.
    terms: dict[tuple[int, str], dict[tuple[str, ...], list[int]]] = defaultdict(dict)
    for index, definition in enumerate(definitions):
        spelled = _lowers(words, *definition.term)
        key = int(words.document[definition.term[0]]), spelled[0]
        terms[key].setdefault(spelled, []).append(index)
    lengths = sorted({end - start for (start, end), *_ in definitions}, reverse=True)
    done = 0
    for start in np.flatnonzero(words.has_form({first for _, first in terms})).tolist():
        known = terms.get((int(words.document[start]), words.spelling(start).lower))
        if start < done or not known:
            continue
        for end in (start + length for length in lengths):
            indices = known.get(_lowers(words, start, end)) if end <= len(words) else None
            if not indices:
                continue
            while len(indices) > 1 and definitions[indices[1]].term[0] <= start:
                del indices[0]
            definition = definitions[indices[0]]
            if start == definition.term[0] or _is_use(words, start, end, definition):
                is_modifier = words.dep[end - 1] == DEP["compound"] and _noun_follows(words, end)
                yield TermUse(start, end, indices[0], bool(is_modifier))
                done = end
                break


def _lowers(words: Words, start: int, end: int) -> tuple[str, ...]:
    return tuple(words.spelling(word).lower for word in range(start, end))


def _noun_follows(words: Words, end: int) -> bool:
    return end < len(words) and not words.newlines[end] and bool(NOUN[words.tag[end]])


def _is_use(words: Words, start: int, end: int, definition: Definition) -> bool:
    """Whether the words have the term's capitals, and are no part of another name."""
    text, defined = words.spelling(end - 1).text, words.spelling(definition.term[1] - 1).text
    if text != defined and (definition.is_acronym or text.islower()):
        return False
    if definition.meaning and definition.meaning[0] <= start < definition.meaning[1]:
        return False
    has_before = start > 0 and words.segment[start - 1] == words.segment[start]
    if has_before and words.spelling(start - 1).lower in _GENERIC:
        return False
    if has_before and words.spelling(start - 1).text.istitle() and NOUN[words.tag[start - 1]]:
        return False
    return not (_noun_follows(words, end) and words.spelling(end).text.istitle())
