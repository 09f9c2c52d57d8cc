"""Where a text uses the names of the user's known entries.

An alias counts only where it is the whole name: "Thorne" in "Dr. Thorne", but not in "Thorne
Street" or "Edgar Thorne".
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from ..core.known import NO_ENTITY, Entry
from ..english.known_words import BEFORE_MONTHS, MONTHS
from ..english.legal import LEGAL_FORMS, POST_NOMINALS
from ..english.name_span import NameIndex
from ..english.name_words import LINKS
from ..english.titles import TITLE_OF, Style, Title
from ..english.wordlists import NAME_PARTICLES
from ..syntax.labels import TAG
from ..syntax.words import Words
from .phrases import PhraseIndex, squeezed

_AFTER_COMMA = LEGAL_FORMS | POST_NOMINALS
_ARTICLES = ("the ", "The ", "THE ")
_STARTS_ORDER_OR_QUESTION = TAG.among("MD VB VBP")
_FOLLOWS_SUCH_A_VERB = TAG.among("PRP PRP$ DT EX NNP RP")
_OPENING_QUOTE = TAG["``"]
_NO_NAME = Entry(type=NO_ENTITY)


class Match(NamedTuple):
    """A range of words, and the entries that it may mean."""

    start: int
    end: int
    entries: tuple[Entry, ...]


def index_of(entries: Iterable[Entry]) -> PhraseIndex[Entry]:
    """Return the index of the entries' names and aliases."""
    return PhraseIndex(
        (spelling, entry)
        for entry in entries
        for phrase in entry.phrases
        for spelling in _spellings(phrase)
    )


def _spellings(phrase: str) -> list[str]:
    """Return a phrase with and without the comma before a legal form, and an optional article."""
    if " " not in phrase:
        return [phrase]
    if phrase.startswith(_ARTICLES):
        rest = phrase.partition(" ")[2]
        # "The Harbour Board" is also "Harbour Board", but "The Times" is not "Times".
        phrase = rest if " " in rest and rest[0].isupper() else f"the {rest}"
    rest, _, last = phrase.rpartition(" ")
    if rest and last.lower().replace(".", "") in _AFTER_COMMA:
        return [f"{rest.rstrip(',')}{comma} {last}" for comma in ("", ",")]
    return [phrase]


def whole_names(words: Words, names: NameIndex, found: Iterable[Match]) -> Iterator[Match]:
    """Yield the ranges that are names of their entries, each grown to the whole name.

    ``names`` are the model's, so any name in its table of entities can be matched. Of the phrases
    that grow to one name the longest decides: "Mr. Morland" is the entry that has this alias,
    though another has "Morland".
    """
    grown: dict[tuple[int, int], dict[int, list[Entry]]] = {}
    for start, end, listed in found:
        entries = list(listed)
        if end == start + 1 and _is_ordinary_word(words, start):
            # The word is struck out here, or the model would link it by its spelling.
            entries = [entry for entry in entries if entry.type in (NO_ENTITY, "time")] or [
                _NO_NAME
            ]
        first, last = _extent(words, names, start, end)
        if (first, last) != (start, end):
            before, after = _lowers(words, first, start), _lowers(words, end, last)
            is_short = len(_lowers(words, start, end)) == 1
            entries = [entry for entry in entries if _fits(entry, before, after, is_short)]
        if entries:
            grown.setdefault((first, last), {}).setdefault(end - start, []).extend(entries)
    for (first, last), by_length in grown.items():
        entries = by_length[max(by_length)]
        # A phrase that is struck out in one entry and named in another is a name.
        entries = [entry for entry in entries if entry.type != NO_ENTITY] or entries[:1]
        yield Match(first, last, tuple(dict.fromkeys(entries)))


def _is_ordinary_word(words: Words, word: int) -> bool:
    """Return whether a word has its capital for another reason: "Will you come in May?"."""
    is_first = word == 0 or words.segment[word - 1] != words.segment[word]
    is_last = word + 1 == len(words) or words.segment[word + 1] != words.segment[word]
    if words.spelling(word).lower in MONTHS:
        before = "" if is_first else words.spelling(word - 1).lower
        after = "" if is_last else words.spelling(word + 1).lower
        if before in BEFORE_MONTHS or before[:1].isdigit() or after[:1].isdigit():
            return True
    if is_last or not _STARTS_ORDER_OR_QUESTION[words.tag[word]]:
        return False
    starts_clause = is_first or words.tag[word - 1] == _OPENING_QUOTE
    return starts_clause and bool(_FOLLOWS_SUCH_A_VERB[words.tag[word + 1]])


def _extent(words: Words, names: NameIndex, start: int, end: int) -> tuple[int, int]:
    """Return the range of the whole name, with its title, that some words are a part of."""
    while start and _goes_on(words, names, start, start - 1):
        start -= 1
    while end < len(words) and _goes_on(words, names, end - 1, end):
        end += 1
    if start and words.segment[start - 1] == words.segment[start]:
        before, word = words.spelling(start - 1), words.spelling(start)
        is_title = before.text[0].isupper() and before.lower in TITLE_OF
        start -= is_title and word.text[0].isupper() and word.lower not in TITLE_OF
    return start, end


def _goes_on(words: Words, names: NameIndex, word: int, other: int) -> bool:
    """Return whether the model has two neighbours in one name, and they may well be one."""
    number = names.at.item(word)
    if number < 0 or names.at[other] != number or words.segment[other] != words.segment[word]:
        return False
    lower = words.spelling(other).lower
    if lower == "," and word < other < len(words) - 1:
        return words.spelling(other + 1).lower.replace(".", "") in _AFTER_COMMA
    if lower.isalpha() and words.spelling(other).text.islower():
        return lower in NAME_PARTICLES or lower in LINKS and not names.names[number].is_person
    return lower not in (",", ";")


def _lowers(words: Words, start: int, end: int) -> list[str]:
    lowers = (squeezed(words.spelling(word).lower) for word in range(start, end))
    return [lower for lower in lowers if lower[:1].isalnum()]


@lru_cache(maxsize=1 << 10)
def _own_words(entry: Entry) -> frozenset[str]:
    return frozenset(re.findall(r"\w[\w'’]*", " ".join(entry.phrases).lower().replace(".", "")))


def may_be_name_of(entry: Entry, words: Words, start: int, end: int, is_checked: bool) -> bool:
    """Return whether a name that matches none of an entry's may still be its entity's.

    The model takes "Edgar Thorne" and "Thorne" for one person unless it has seen that the entry's
    full name is another. ``is_checked`` says that it has.
    """
    lowers = _lowers(words, start, end)
    title = TITLE_OF.get(lowers[0]) if len(lowers) > 1 else None
    if title and not _fits_title(entry, title):
        return False
    has_full_name = any(is_full_name(phrase.split()) for phrase in entry.phrases)
    is_other = is_full_name(lowers) and not _own_words(entry).issuperset(lowers[bool(title) :])
    return is_checked or not (has_full_name and is_other)


def is_full_name(name: Sequence[str]) -> bool:
    """Return whether a name has two words or more, apart from titles and articles."""
    return sum(word.lower() not in TITLE_OF and word.lower() != "the" for word in name) > 1


def _fits(entry: Entry, before: list[str], after: list[str], is_short: bool) -> bool:
    """Return whether an entry's alias still means it with these further words in the name."""
    own = _own_words(entry)
    if before and (title := TITLE_OF.get(before[0])):
        if not _fits_title(entry, title, is_short and len(before) == 1 and not after):
            return False
        before = before[1:]
    if after and after[-1] in LEGAL_FORMS and entry.type in (None, "organization"):
        after = after[:-1] if own.isdisjoint(LEGAL_FORMS) else after
    return all(word in own or len(word) == 1 for word in before) and own.issuperset(after)


def _fits_title(entry: Entry, title: Title, is_short: bool = False) -> bool:
    """Return whether an entry's entity can bear a title.

    Before a single name, a title tells relatives apart: "Captain Tilney" is not "Mr. Tilney".
    """
    titles = {TITLE_OF[word] for word in _own_words(entry) if word in TITLE_OF}
    if title in titles:
        return True
    if entry.type not in (None, "person", "animal"):
        return False
    pronoun = entry.pronoun or next((own.pronoun for own in titles if own.pronoun), None)
    if title.pronoun and pronoun in ("he", "she") and title.pronoun != pronoun:
        return False
    if title.style == Style.MARRIED and pronoun != "she":  # a wife may bear her husband's name
        return False
    return not (is_short and titles)
