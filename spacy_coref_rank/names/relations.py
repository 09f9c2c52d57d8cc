"""How the words of one name can stand to those of another name of the same entity."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import takewhile

from ..english.name_words import DIMINUTIVE_ENDINGS
from ..english.word_facts import Dictionary
from .uses import Spelling

_MIN_STEM = 3  # letters


def index_keys(spelling: Spelling, dictionary: Dictionary) -> set[Hashable]:
    """Return keys of which any two related spellings share one."""
    words = spelling.words
    keys: set[Hashable] = {*words, "".join(words), *dictionary(words[0]).short_for}
    keys.update(_stems(words[0]), _acronyms(spelling))
    return keys | {_sense(spelling, dictionary)} - {0}


def relation(short: Spelling, long: Spelling, dictionary: Dictionary) -> str:
    """Name the relation of a spelling to one that has no fewer words, or return "" for none."""
    ours, theirs = short.words, long.words
    if "".join(ours) == "".join(theirs):
        return "same words" if len(theirs) > 1 else "same word"
    if short.is_acronym and ours[0] in _acronyms(long):
        return "acronym"
    if (sense := _sense(short, dictionary)) and sense == _sense(long, dictionary):
        return "synonym"
    if len(ours) > 1:
        return _of_phrases(ours, theirs, dictionary)
    if ours[0] in theirs:
        return {theirs[0]: "first word", theirs[-1]: "last word"}.get(ours[0], "inner word")
    if _is_nickname(ours[0], theirs[0], dictionary):
        return "nickname"
    return "diminutive" if theirs[-1] in _stems(ours[0]) else ""


def _of_phrases(ours: Sequence[str], theirs: Sequence[str], dictionary: Dictionary) -> str:
    if sorted(ours) == sorted(theirs):
        return "reordered"
    if ours == theirs[-len(ours) :]:
        return "ending"
    if ours == theirs[: len(ours)]:
        return "beginning"
    if _abridges(ours, theirs):
        return "abridged" if ours[-1] == theirs[-1] else "part"
    if ours[-1] != theirs[-1]:
        return ""
    if _abridges(ours[1:], theirs[1:]):
        if _is_nickname(ours[0], theirs[0], dictionary) or _is_clipped(ours[0], theirs[0]):
            return "short first word"
        if ours[0][:_MIN_STEM] == theirs[0][:_MIN_STEM]:
            return "similar first word"
    kept = len(theirs) - len(ours) + 1  # "U.S. Army" beside "United States Army"
    is_expanded = ours[0] == "".join(word[0] for word in theirs[:kept])
    return "acronym" if is_expanded and ours[1:] == theirs[kept:] else ""


def _acronyms(spelling: Spelling) -> set[str]:
    """Return a name's initials, with and without those of its small words and legal form.

    A long name may also be known by the initials of the words before its first small one.
    """
    written = [word for word in spelling.written if word[0].isalnum()]
    every = "".join(word[0] for word in written).lower()
    capitals = "".join(letter for word in written for letter in word if letter.isupper()).lower()
    opening = "".join(word[0] for word in takewhile(str.istitle, written)).lower()
    found = {every, capitals, spelling.parts.initials} if len(written) > 1 else set()
    return found | {opening} if len(opening) >= _MIN_STEM else found


def _sense(spelling: Spelling, dictionary: Dictionary) -> int:
    """Return WordNet's sense of a place or group: it knows that Britain is the United Kingdom."""
    facts = dictionary(" ".join(spelling.words))
    return facts.name_sense if facts.name_class in ("location", "group") else 0


def _stems(word: str) -> Iterator[str]:
    """Yield the words of which this one could be a diminutive."""
    for ending in DIMINUTIVE_ENDINGS:
        if word.endswith(ending) and len(stem := word[: -len(ending)]) >= _MIN_STEM:
            yield stem
            if stem[-1] == stem[-2]:
                yield stem[:-1]


def _is_nickname(first: str, second: str, dictionary: Dictionary) -> bool:
    return any(
        formal in dictionary(short).short_for or formal in _stems(short)
        for short, formal in ((first, second), (second, first))
    )


def _is_clipped(first: str, second: str) -> bool:
    short, long = sorted((first, second), key=len)
    return len(short) >= _MIN_STEM and long.startswith(short)


def _abridges(short: Sequence[str], long: Sequence[str]) -> bool:
    """Return whether each word of one name is, in order, a word or an initial of another."""
    rest = iter(long)
    return all(any(_is_same_word(word, other) for other in rest) for word in short)


def _is_same_word(first: str, second: str) -> bool:
    return first == second or first[0] == second[0] and 1 in (len(first), len(second))
