"""Which names of firms, places and other things are the same, and which cannot be.

A short name that may stand for a longer one, as "Aurora" may for "Space Shuttle Aurora", is left to
the ranker.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable

from ..english.word_facts import Dictionary
from ..english.wordlists import LEGAL_FORMS
from .uses import Name

MAX_COMPARED = 24  # longer names with a word in common
_SMALL_WORDS = frozenset("of for on and & the in de".split())
# The classes of a noun that says what the name after it is: Lake Tahoe, Hurricane Katrina.
_CLASSIFIERS = frozenset("artifact object phenomenon event person animal location".split())


def content_words(name: Name) -> tuple[str, ...]:
    """Return a name's words less the small ones and a company's legal form."""
    kept = [word for word in name.words if word not in _SMALL_WORDS]
    while len(kept) > 1 and kept[-1] in LEGAL_FORMS:
        kept.pop()
    return tuple(kept or name.words)


def group_things(
    names: list[Name], bare_people: Iterable[str], dictionary: Dictionary
) -> dict[Name, Hashable]:
    """Return a key for each name whose thing is settled; names of one thing have equal keys.

    ``bare_people`` are the one-word names of people about whom nothing more is known. The entity
    recogniser may have taken a firm for one.
    """
    content = {name: content_words(name) for name in names}
    containing, by_initials, legal_forms = defaultdict(list), defaultdict(list), defaultdict(set)
    for name, words in content.items():
        for word in set(words):
            containing[word].append(name)
        if len(words) > 1:
            for initials in {_initials(words), _initials(name.words)}:
                by_initials[initials].append(name)
        if name.words[-1] in LEGAL_FORMS:
            legal_forms[words].add(_legal_form(name))
    doubtful = set(bare_people)
    keys: dict[Name, Hashable] = {}
    for name, words in content.items():
        rarest = min((containing[word] for word in words), key=len)
        longer = [other for other in rarest[:MAX_COMPARED] if set(words) < set(content[other])]
        if len(legal_forms[words]) > 1:  # Norvale Ltd and Norvale Inc are two companies
            if name.words[-1] in LEGAL_FORMS:
                keys[name] = words, _legal_form(name)
        elif name.words[-1] in LEGAL_FORMS or not (
            words[0] in doubtful
            or any(_may_be_short_for(name, other, dictionary) for other in longer)
        ):
            keys[name] = _key(name, dictionary)
    for name in names:
        if name.capitals and (long_forms := by_initials.get(name.words[0])):
            meant = {keys.get(long_form) for long_form in long_forms[:MAX_COMPARED]}
            if len(meant) == 1 and None not in meant:
                keys[name] = meant.pop()
            else:
                keys.pop(name, None)
    return keys


def _legal_form(name: Name) -> str:
    word = name.words[-1]
    return {"limited": "ltd", "incorporated": "inc", "corporation": "corp"}.get(word, word)


def _initials(words: tuple[str, ...]) -> str:
    return "".join(word[0] for word in words)


def _key(name: Name, dictionary: Dictionary) -> Hashable:
    """WordNet knows that Britain is the United Kingdom. Word order tells no two things apart."""
    facts = dictionary(" ".join(name.words))
    if facts.name_class in ("location", "group") and not facts.is_plain_noun:
        return facts.name_sense
    return frozenset(content_words(name))


def _is_place(name: Name, dictionary: Dictionary) -> bool:
    return 2 * name.places > len(name.uses) or dictionary(" ".join(name.words)).is_place


def _may_be_short_for(short: Name, long: Name, dictionary: Dictionary) -> bool:
    """A country is not its airline or ministry, nor is York New York."""
    words, longer = content_words(short), content_words(long)
    if longer[-len(words) :] == words and _SMALL_WORDS.isdisjoint(long.words):
        before = dictionary(longer[-len(words) - 1])
        if dictionary(" ".join(long.words)).is_place and _is_place(short, dictionary):
            return _key(short, dictionary) == _key(long, dictionary)
        if before.noun_class in _CLASSIFIERS:
            return True
        if before.noun_class != "none" and not dictionary(words[-1]).is_plain_noun:
            return False
    return not _is_place(short, dictionary) or _is_place(long, dictionary)
