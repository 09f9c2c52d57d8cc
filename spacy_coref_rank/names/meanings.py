"""Which phrase a defined term stands for: each candidate gets a score, and the best one wins.

The weights were set by hand. A term whose candidates all score below zero is an entity of its own.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..english import legal
from ..syntax.forms import LOWER
from ..syntax.labels import DEP, ENTITY, NOUN, TAG
from .acronyms import long_form
from .party_names import possible_names
from .prose import Prose, Range, any_of

MAX_REACH = 600  # characters from a party's name to the term for it
_MAX_MODIFIER = 5  # words after a noun, beyond which the parser's attachment is not trusted

_NEVER_VAGUE = legal.PARTY_ROLES | {"date", "we"}  # no other noun is taken for these terms
_IS_ACTOR, _IS_SETTING = ENTITY.among("PERSON ORG"), ENTITY.among("GPE LOC DATE NORP")
_IS_FINITE, _MODIFIES = TAG.among("VBZ VBD VBP MD"), NOUN | TAG.among("JJ CD HYPH FW")
_IS_COMMON, _IN_MODIFIER = TAG.among("NN NNS"), DEP.among("pobj prep appos nummod compound")
_ASIDES, _ADDRESS = r"(?: ?\([^()]*\)){0,2}", any_of(legal.ADDRESS_WORDS)
_DESCRIPTION = rf"{any_of(legal.DESCRIBING_WORDS)}|(?i:of [^,()]+,|(?:of )?(?:\d|{_ADDRESS}))"
# Each pattern is searched for in one of three strings; a match adds its weight to a name's score.
_BEFORE_NAME = {
    # The name starts a sentence or an item in a list of parties.
    r"(?i:(?:between|among(?:st)?|\bby|whereas|[,;)\n]\W*and|[:;.)\n\f])\W*(?:the )?)$": 2.0,
    r"\b[a-z\d]+ (?:and|the) $|(?i:between|among|\)\W*and|\s\(\w\))\W*(?i:the )?$": 1.0,
    r"(?i:\ban? )$": -5.0,  # "a Delaware corporation"
    r"(?i:\b(?:at|in|of|as|dba|[dfa]/[bk]/a/?) (?:the )?)$": -2.0,
    r"[A-Z][a-z]+, $": -1.0,  # "Dover, Kent"
    r"(?i:represented by) $": -5.0,
    rf"(?:{_ADDRESS}|\d)[.,]?(?:(?:\s[A-Z]\w+){{1,3}},)*\s$": -3.0,  # the name ends an address
}
_IN_NAME = {
    rf"{_ADDRESS}|^[A-Z][A-Z]$|\d\w? \d[A-Z]": -1.5,  # a street, a state's code or a postcode
    r"(?i: and(?: \S+){3})": -2.5,  # what follows "and" is long enough to be a name itself
    r"^A [^&]": -5.0,  # "A DELAWARE CORPORATION"
    rf"^{any_of(legal.PARTY_ROLES)}$|{any_of(legal.DEFINED_THINGS)}$": -3.0,  # it is a term itself
}
_NAME_TO_TERM = {
    rf"^[.,]?{_ASIDES}[\s,;:.–—-]*$|^, \d\d?,? ?$": 5.0,  # nothing but an aside or an age
    rf"^\.?{_ASIDES}(?:, [A-Z]\w+)?[\s,;(]+(?:{_DESCRIPTION})": 2.5,
    r"^(?i: (?:of|for|and|-)|,) (?:the )?[A-Z][a-z]": -1.0,  # the name may go on
    r"^[^(]*\)": -4.0,  # the name is inside brackets that have closed
    r'"[,.)]|\([A-Z][a-z]+\)[.,;]': -2.5,  # the name has a term already
    r'"\)?[\s,;.-]*(?:(?i:and)\W+(?:the )?|[A-Z]\w+ )[A-Z]|\s\(\d\) ': -4.0,  # another follows
    r"(?:\band|;) ?(?:___|\[|, an? )": -6.0,  # a blank for another party follows
    r"[a-z]{4}\.\s[A-Z]|\b(?:shall|will|agrees|hereby|between|among)\b": -4.0,
}
_TABLES = _BEFORE_NAME, _IN_NAME, _NAME_TO_TERM
_WEIGHTS = [{re.compile(pattern): weight for pattern, weight in t.items()} for t in _TABLES]
_NEXT_PARTY = re.compile(r'[^\f]{0,500}?[,;)"\n]\W*(?i:and)\b')


class Meaning(NamedTuple):
    """A candidate for what a term stands for."""

    score: float
    words: Range
    is_name: bool = False
    is_company: bool = False
    fits_term: bool = False  # the term repeats its words or initials, or is a party's role


def best_meaning(prose: Prose, term: str, end: int, *, is_collective: bool) -> Meaning | None:
    """Return the meaning of a term whose definition starts at the character ``end``."""
    start = max(end - MAX_REACH, prose.text.rfind("\f", max(end - MAX_REACH, 0), end) + 1)
    found = [_as_name(prose, term, name, end) for name in possible_names(prose.text, start, end)]
    if is_collective:  # only "Orlo Ltd and its affiliates" is one party
        is_one = any(w in prose.text[max(end - 80, start) : end + 60] for w in legal.RELATED)
        found = [each for each in found if is_one and each.fits_term]
    elif start < end:
        found += _phrases(prose, term, start, end)
    return max((each for each in found if each.score > 0), default=None)


def _as_name(prose: Prose, term: str, place: Range, end: int) -> Meaning:
    text, words, (first, stop) = prose.text, prose.words, prose.words_at(*place)
    before, name = text[max(place[0] - 40, 0) : place[0]], text[place[0] : place[1]]
    gap, head = text[place[1] : end], term.split()[-1].lower()
    score = -4.5 + 0.001 * len(name) - 0.002 * len(gap) - 0.3 * gap.count("\n")
    for part, weights in zip((before, name, gap), _WEIGHTS, strict=True):
        score += sum(weight for pattern, weight in weights.items() if pattern.search(part))
    is_company, likeness = legal.has_legal_form(name), _likeness(term, name)
    is_role, label = head in legal.PARTY_ROLES or head == "we", words.entity[stop - 1]
    score += 2.0 * is_company + 3.0 * likeness + 1.5 * is_role
    score += 0.5 * _IS_ACTOR[label] - 1.5 * (_IS_SETTING[label] and not is_company)
    score -= 8.0 * (head.removesuffix("s") in legal.DEFINED_THINGS and likeness < 1 + is_company)
    score -= 3.0 * (likeness < 1 and len(gap) > 1 and bool(re.search("[^siu]s$", term)))  # plural
    for word in range(first + 1, stop - 1):  # "Ann Reed and Orlo Ltd" and "Ann Reed of Hull"
        if words.spelling(word).lower in ("and", "of") and not words.continues_entity[word]:
            score -= 3.0 * (ENTITY["PERSON"] in (words.entity[word - 1], words.entity[word + 1]))
    has_and = " and " in name.lower() and "between" in before[-12:].lower()
    score -= 3.0 * (has_and and not _NEXT_PARTY.match(text, place[1]))  # it joins two parties
    between = slice(stop, prose.words_at(end, end)[0])
    is_verb = _IS_FINITE[words.tag[between]] & (words.shape[between] == LOWER)
    score -= (is_verb & (words.dep[between] == DEP["ROOT"])).any() * (1.5 if is_company else 3.0)
    return Meaning(float(score), (first, stop), True, is_company, is_role or likeness > 0)


def _likeness(term: str, name: str) -> float:
    """Return 1 if the term is made of the name's words or initials, and 0.5 if it is partly so."""
    ours, theirs = (re.findall(r"[^\W_]+", text.lower()) or [""] for text in (term, name))
    if set(ours) <= set(theirs) or "".join(theirs).startswith("".join(ours)):
        return 0.5 if legal.PARTY_ROLES.issuperset(ours) else 1.0
    capitals = filter(str.isupper, name.title() if name.isupper() else name)
    is_initials = term.isupper() and all(char in capitals for char in term if char.isalpha())
    return 1.0 if is_initials else 0.5 * (ours[0] == theirs[0])


def _phrases(prose: Prose, term: str, start: int, end: int) -> Iterator[Meaning]:
    """Yield the term's long form, each noun that is its last word, and the phrase before it."""
    words, (low, stop), head = prose.words, prose.words_at(start, end), term.split()[-1].lower()
    if place := long_form(term, prose.text, end - 1):
        yield Meaning(2.0, prose.words_at(*place), fits_term=True)
    low = max(low, int(words.segment.searchsorted(words.segment[stop - 1])))
    last = word = outer = max(stop - 1 - (words.spelling(stop - 1).lower in ",\"'-–—"), low)
    while _IN_MODIFIER[words.dep[word]] and low <= words.head[word] < word:
        word = int(words.head[word])
        outer = word if NOUN[words.tag[word]] else outer
    for noun in range(low, last + 1):
        is_alike = words.spelling(noun).lower == head and NOUN[words.tag[noun]]
        is_date = head == "date" and noun == last and words.entity[noun] == ENTITY["DATE"]
        is_near = noun == outer > last - _MAX_MODIFIER and head not in _NEVER_VAGUE
        if is_alike or is_date or is_near and not term.islower() and _IS_COMMON[words.tag[noun]]:
            at = noun
            while at > low and (_MODIFIES[words.tag[at - 1]] or words.continues_entity[at]):
                at -= 1
            score = 0.3 + 1.2 * (is_alike or is_date) - 0.01 * (last - noun)
            yield Meaning(score, (at, noun + 1), fits_term=bool(is_alike))
