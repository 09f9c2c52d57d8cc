"""Mend the finder's spans: a piece of a name is no mention, and a defined term is one."""

import numpy as np

from ..core.arrays import Array, indices, mix
from ..english.titles import TITLE_OF, Style
from ..english.wordlists import FILLERS
from ..mentions.finder import Spans
from ..syntax.forest import uncrossed
from ..syntax.forms import TITLE, UPPER
from ..syntax.labels import DEP, ENTITY, NOUN, PROPER, TAG
from ..syntax.words import Words
from ._loops import MODIFIER, list_pieces
from .prose import Range

_PLACE_AND_FULL_NAME = 3  # words
_WELL_KNOWN = 3  # uses as a person's name
_ARGUMENT = DEP.among("nsubj nsubjpass dobj pobj poss")
_STANDS_ALONE = ENTITY.among("GPE LOC ORG")
_ROLE_LINKS = frozenset({"to", "of", "for"})


def without_fillers(words: Words, spans: Spans) -> Spans:
    """Drop "Mhm" and its like. In capitals or as an argument ("Oh resigned"), it may be a name."""
    if not words.has_any(FILLERS):
        return spans
    is_filler = words.has_form(FILLERS) & (words.shape != UPPER) & ~_ARGUMENT[words.dep]
    return _only(spans, ~is_filler[spans.start] | (spans.end - spans.start > 1))


def without_pieces(words: Words, spans: Spans) -> Spans:
    """Drop each span that stops inside a name, as "Space" does in "Space Shuttle Aurora".

    A name that qualifies another stays, as in "US President Bush" and "the Lisbon Metro", if the
    entity recogniser ends it there or the document also has it alone.
    """
    inner = list_pieces(words.records, words.head, spans)
    if not inner:
        return spans
    document, lower, head = words.document.item, words.lower.item, spans.head.tolist()
    alone = {(document(at), lower(at)) for at in head if not MODIFIER[words.dep.item(at)]}
    dropped = []
    for row in inner:
        following = spans.end.item(row)
        word = following - 1
        continues = words.continues_entity[following]
        is_whole = _STANDS_ALONE[words.entity[word]] and not continues
        in_person = continues and words.entity[following] == ENTITY["PERSON"]
        recurs = (document(word), lower(word)) in alone and not in_person
        if not (is_whole or recurs) or words.spelling(word).lower in TITLE_OF:
            dropped.append(row)
    return _only(spans, np.delete(indices(len(head)), dropped)) if dropped else spans


def with_whole_roles(words: Words, spans: Spans) -> Spans:
    """Make "Ambassador to Russia Jon Huntsman" one mention of him, where the parser made two."""
    if not words.has_any(_ROLE_LINKS):
        return spans
    ends_name = words.entity[spans.end - 1] == ENTITY["PERSON"]
    ends_name &= spans.end - spans.start > _PLACE_AND_FULL_NAME + 1
    whole: dict[int, int] = {}  # by the end of a name, the shortest span that has its role
    for row in np.flatnonzero(ends_name).tolist():
        if _ends_in_role_and_name(words, spans.start[row], spans.end[row], spans.head[row]):
            whole[int(spans.end[row])] = row
    if not whole:
        return spans
    rows, head = np.array(list(whole.values()), np.int64), spans.head.copy()
    head[rows] = spans.end[rows] - 1
    outer = np.full(len(words) + 1, len(head), np.int64)
    outer[spans.end[rows]] = rows
    kept = np.arange(len(head), dtype=np.int64) <= outer[spans.end]
    return _only(spans._replace(head=head), kept)


def _ends_in_role_and_name(words: Words, start: int, end: int, head: int) -> bool:
    first = end
    while first > start and PROPER[words.tag[first - 1]]:
        first -= 1
    link = first - 1 - (words.spelling(first - 1).lower == "the")
    if link <= start or end - first < _PLACE_AND_FULL_NAME or head < link - 1:
        return False
    title = TITLE_OF.get(words.spelling(link - 1).lower)
    is_titled = any(words.spelling(word).lower in TITLE_OF for word in range(first, end))
    is_role = title is not None and title.style == Style.OFFICE
    return is_role and not is_titled and words.spelling(link).lower in _ROLE_LINKS


def with_mistagged_names(words: Words, spans: Spans) -> Spans:
    """Add the uses of a person's name that the tagger took for another word, such as "Small"."""
    if words.n_in_people < _WELL_KNOWN:
        return spans
    is_proper = PROPER[words.tag]
    people = np.flatnonzero(is_proper & (words.entity == ENTITY["PERSON"]))
    if len(people) - len(set(words.form[people].tolist())) < _WELL_KNOWN - 1:
        return spans  # no name is repeated often enough
    key = mix(words.form, words.document)
    known, counts = np.unique(key[people], return_counts=True)
    is_missed = (words.shape == TITLE) & ~is_proper
    is_missed[spans.head] = False
    word = np.flatnonzero(is_missed)
    word = word[np.isin(key[word], known[counts >= _WELL_KNOWN])]
    if not len(word):
        return spans
    tag = np.append(words.tag, TAG["."])  # for the ends of a sentence
    before, after = tag[words.beside(word, -1)], tag[words.beside(word, 1)]
    # The first word of a sentence has a capital anyway: "Will you come?"
    is_plain = (before != TAG["."]) & (before != TAG["``"]) | (after == TAG[","])
    word = word[is_plain & ~PROPER[before] & ~NOUN[after]]
    return with_added(spans, Spans(word, word + 1, word, np.ones(len(word), bool)))


def with_added(spans: Spans, added: Spans) -> Spans:
    """Add spans, in place of those that cross them or have the same head."""
    kept = _only(spans, ~np.isin(spans.head, added.head))
    columns: list[Array] = [np.concatenate(pair) for pair in zip(added, kept, strict=True)]
    both = Spans(*columns)
    is_added = np.arange(len(both.start), dtype=np.int64) < len(added.start)
    return _only(both, uncrossed(both.start, both.end, is_added.astype(np.float64)))


def _only(spans: Spans, rows: Array) -> Spans:
    return Spans(spans.start[rows], spans.end[rows], spans.head[rows], spans.refers[rows])


def rows_of(spans: Spans, ranges: list[Range]) -> list[int]:
    """Return for each range of words the shortest span that covers it and has its head there.

    It is -1 where there is none.
    """
    by_head: Array = np.argsort(spans.head, kind="stable")
    edges = spans.head[by_head].searchsorted(np.array(ranges, np.int64).reshape(-1, 2))
    start, end, order = spans.start.tolist(), spans.end.tolist(), by_head.tolist()
    return [
        max(
            (row for row in order[low:high] if start[row] <= first and end[row] >= stop), default=-1
        )
        for (first, stop), (low, high) in zip(ranges, edges.tolist(), strict=True)
    ]
