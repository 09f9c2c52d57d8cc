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
from ..english.titles import TITLE_OF, Style, Title
from ..english.wordlists import GENERATIONS, GREETINGS
from ..syntax.labels import DEP, PROPER, TAG
from ..syntax.words import Words
from .phrases import PhraseIndex, squeezed

MAX_EXTRA_WORDS = 6  # that are looked at on either side of a match
_AFTER_COMMA = LEGAL_FORMS | POST_NOMINALS
_ARTICLES = ("the ", "The ", "THE ")
_STARTS_ORDER_OR_QUESTION = TAG.among("MD VB VBP")
_FOLLOWS_SUCH_A_VERB = TAG.among("PRP PRP$ DT EX NNP RP")
_COMPOUND, _OPENING_QUOTE = DEP["compound"], TAG["``"]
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


def whole_names(words: Words, found: Iterable[tuple[int, int, Sequence[Entry]]]) -> Iterator[Match]:
    """Yield the ranges that are names of their entries, each grown to the whole name.

    Of the phrases that grow to one name the longest decides: "Mr. Morland" is the entry that has
    this alias, though another has "Morland".
    """
    names: dict[tuple[int, int], dict[int, list[Entry]]] = {}
    for start, end, entries in found:
        if end == start + 1 and _is_ordinary_word(words, start):
            # The word is struck out here, or the model would link it by its spelling.
            entries = [entry for entry in entries if entry.type in (NO_ENTITY, "time")] or [
                _NO_NAME
            ]
        first, last = _extent(words, start, end)
        if (first, last) != (start, end):
            before, after = _lowers(words, first, start), _lowers(words, end, last)
            is_short = len(_lowers(words, start, end)) == 1
            entries = [entry for entry in entries if _fits(entry, before, after, is_short)]
        if entries:
            names.setdefault((first, last), {}).setdefault(end - start, []).extend(entries)
    for (first, last), by_length in names.items():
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


def _extent(words: Words, start: int, end: int) -> tuple[int, int]:
    """Return the range of the whole name that some words are a part of."""
    first, last = start, end
    if _has_capital(words, start):
        while first > start - MAX_EXTRA_WORDS and (step := _words_before(words, first, end)):
            first -= step
    if _has_capital(words, end - 1):
        while last < end + MAX_EXTRA_WORDS and (step := _words_after(words, last - 1)):
            last += step
    return first, last


def _words_before(words: Words, word: int, end: int) -> int:
    """Return by how many words a name that ends at ``end`` goes on to the left of this word."""
    other = word - 1
    if other < 0 or words.segment[other] != words.segment[word] or _title_at(words, word):
        return 0
    is_in_entity = words.continues_entity[word]
    if _links(words, other, is_in_entity):
        return 2
    if not _has_capital(words, other) or words.spelling(other).lower in GREETINGS:
        return 0
    if _title_at(words, other):
        return 1
    is_compound = words.dep[other] == _COMPOUND and word <= words.head[other] < end
    return int(
        PROPER[words.tag[other]] and (is_in_entity or is_compound and not words.entity[word])
    )


def _words_after(words: Words, word: int) -> int:
    """Return by how many words a name goes on to the right of this word."""
    other = word + 1
    if other == len(words) or words.segment[other] != words.segment[word]:
        return 0
    is_in_entity, lower = words.continues_entity[other], words.spelling(other).lower
    if _links(words, other, is_in_entity):
        return 2
    if lower == "," and other + 1 < len(words) and words.segment[other + 1] == words.segment[word]:
        ending = words.spelling(other + 1).lower.replace(".", "")
        return 2 * (_has_capital(words, other + 1) and ending in LEGAL_FORMS | {"jr", "sr"})
    if not _has_capital(words, other):
        return 0
    is_compound = words.dep[word] == _COMPOUND and words.head[word] > word
    is_next_name = words.entity[other] and not is_in_entity  # "Acme CEO Jane Doe" has two names
    if not is_in_entity and (is_next_name or _title_at(words, other)):
        return 0
    return int(lower in GENERATIONS or PROPER[words.tag[other]] and (is_in_entity or is_compound))


def _links(words: Words, word: int, is_in_entity: bool) -> bool:
    """Return whether a word joins two parts of a name: "Ashby-Cole", "Bank of America"."""
    if not 0 < word < len(words) - 1 or words.segment[word - 1] != words.segment[word + 1]:
        return False
    if not (_has_capital(words, word - 1) and _has_capital(words, word + 1)):
        return False
    lower = words.spelling(word).lower
    if lower == "-":
        return bool(words.start_char[word + 1] == words.end_char[word - 1] + 1)
    return lower in ("of", "&") and is_in_entity and bool(words.continues_entity[word])


def _has_capital(words: Words, word: int) -> bool:
    return words.spelling(word).text[0].isupper()


def _title_at(words: Words, word: int) -> Title | None:
    return TITLE_OF.get(words.spelling(word).lower)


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
