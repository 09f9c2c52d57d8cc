"""The terms that a text defines, and where it uses them."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..english.wordlists import INDEFINITE_DETERMINERS, QUANTIFIERS
from ..syntax.labels import DEP, NOUN
from ..syntax.words import Words
from .prose import Range

_GENERIC = INDEFINITE_DETERMINERS | QUANTIFIERS


class Definition(NamedTuple):
    """A term, and the phrase for which it stands from there on. Both are ranges of words."""

    term: Range
    meaning: Range | None  # None where the text explains the term and names nothing
    is_acronym: bool = False
    has_cue: bool = True  # false for bare brackets, which may as well hold a title or translation
    names_party: bool = False  # whether ``meaning`` is exactly a name, with any legal form


class TermUse(NamedTuple):
    """The words of a term, and the index of the definition that holds there."""

    start: int
    end: int
    definition: int
    is_modifier: bool  # as in "Supplier personnel"
    spells_out: bool  # the words repeat the party's name or the long form, and not the term


def wording(words: Words, start: int, end: int) -> tuple[int, tuple[str, ...]]:
    """Return the document of a range of words, and those words in lower case."""
    return int(words.document[start]), tuple(words.spelling(w).lower for w in range(start, end))


def term_uses(words: Words, definitions: list[Definition]) -> Iterator[TermUse]:
    """Yield each use in text order. A term that is defined again has its latest meaning."""
    defined: dict[tuple[int, tuple[str, ...]], list[int]] = defaultdict(list)
    for index, (term, meaning, is_acronym, _, names_party) in enumerate(definitions):
        document, lowers = wording(words, *term)
        defined[document, lowers].append(index)
        for form in ("us", "our", "ours", "ourselves") if lowers == ("we",) else ():
            defined[document, (form,)].append(index)
        if meaning and (is_acronym or names_party) and meaning[1] - meaning[0] > 1:
            defined[wording(words, *meaning)].append(index)
    lengths, done = sorted({len(lowers) for _, lowers in defined}, reverse=True), 0
    may_start = words.has_form({lowers[0] for _, lowers in defined})
    for name in (each.meaning for each in definitions if each.meaning and each.names_party):
        may_start[name[0] : name[1]] = False  # "ORLO COMPANY, INC." has no use of "Company"
    for start in np.flatnonzero(may_start).tolist():
        for end in (start + n for n in lengths if start >= done and start + n <= len(words)):
            known = defined.get(wording(words, start, end), [])
            while len(known) > 1 and definitions[known[1]].term[0] <= start:
                del known[0]
            if known and (use := _use(words, start, end, definitions[known[0]], known[0])):
                yield use
                done = end


def _use(words: Words, start: int, end: int, definition: Definition, index: int) -> TermUse | None:
    """Return the use, unless its words lack the term's capitals or are part of another name."""
    term, meaning = definition.term, definition.meaning or (0, 0)
    text, defined = words.spelling(end - 1).text, words.spelling(term[1] - 1).text
    if defined.lower() == "we" and end - start == 1:
        return TermUse(start, end, index, False, False) if text != "US" else None
    spells_out = wording(words, start, end) != wording(words, *term)
    noun_follows = end < len(words) and not words.newlines[end] and bool(NOUN[words.tag[end]])
    before = words.spelling(start - 1).text if words.records["previous"][start] >= 0 else ""
    is_piece = before.lower() in _GENERIC or before.istitle() and NOUN[words.tag[start - 1]]
    is_piece |= noun_follows and words.spelling(end).text.istitle()
    is_plain = not spells_out and text != defined and (definition.is_acronym or text.islower())
    if start != term[0] and (is_piece or is_plain or meaning[0] <= start < meaning[1]):
        return None
    is_modifier = noun_follows and bool(words.dep[end - 1] == DEP["compound"])
    return TermUse(start, end, index, is_modifier, spells_out)
