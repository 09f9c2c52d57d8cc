"""Names that a text defines: acronyms, a contract's terms, and "also known as".

Acronyms are matched to their long forms as by Schwartz and Hearst (2003).
"""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..english.wordlists import LEGAL_FORMS
from ..syntax.labels import DEP, ENTITY, NOUN, TAG
from ..syntax.words import Words

Range = tuple[int, int]  # words, with an exclusive end

MAX_BRACKET, MAX_TERM, MAX_ACRONYM = 24, 6, 10  # words, words and characters
MAX_PARTY = 80  # words from a party's name to the term for it

_OPENING, _CLOSING = ('"', "'", "``", "«"), ('"', "'", "''", "»")
_NAMING = frozenset(
    "known hereinafter hereafter aka a.k.a. a.k.a d/b/a dba nicknamed trading doing".split()
)
_MEANING = frozenset("means mean refers".split())
_TRIGGERS = _NAMING | _MEANING | {"("}
# The patterns are over words in lower case, each followed by a space.
_CUE = re.compile(
    r"(?:(?:who|which) (?:is|was|are|were) )?"
    r"(?:(?:also|better|formerly|otherwise|commonly|popularly|then|now|later|best|more|widely"
    r"|collectively|together|jointly) (?:, )?)*"
    r"(?:known (?:simply |professionally |locally )?as |a\.?k\.?a\.? |d/b/a |dba |nicknamed "
    r"|trading as |doing business as "
    r"|here(?:in)?after (?:, )?(?:(?:collectively|together|jointly|also) )?"
    r"(?:referred to as |called |known as |termed )?(?:[,:] )?)"
)
_BRACKET_CUE = re.compile(
    r"(?:(?:collectively|together|jointly|or|herein|called|referred to (?:[a-z]+ ){0,3}as)"
    r" (?:, )?)*"
)
_COLLECTIVE = frozenset({"collectively", "together", "jointly"})
_DESCRIBES_PARTY = re.compile(
    r"(?:, )?(?:an? |of |whose |with |having |incorporated |registered |residing |located |\( )"
)
_STARTS_PARTY = frozenset("between among by and with ; : ) .".split())
_CONTINUING = frozenset("of at in for located situated described listed".split())
_ARTICLES = ("the", "this")
_PRONOUNS = frozenset("we us our you your i me it they".split())
_PARTY_LABELS = ENTITY.among("PERSON ORG")
_IN_PHRASE = NOUN | TAG.among("JJ CD HYPH VBG VBN FW")


class Definition(NamedTuple):
    """A term, and the phrase for which it stands from there on."""

    term: Range
    meaning: Range | None  # None where the text explains the term, and names nothing
    is_acronym: bool = False
    has_cue: bool = True  # false for bare brackets, which may as well hold a title or translation


def find_definitions(words: Words) -> list[Definition]:
    """Return the definitions in a batch, in text order."""
    if find_definitions not in words.derived:
        words.derived[find_definitions] = _search(words) if words.has_any(_TRIGGERS) else []
    return words.derived[find_definitions]


def _search(words: Words) -> list[Definition]:
    found: dict[Range, Definition] = {}
    for word in np.flatnonzero(words.has_form(_TRIGGERS)).tolist():
        for definition in _Site(words, word).definitions():
            found.setdefault(definition.term, definition)
    definitions = sorted(found.values(), key=lambda definition: definition.term)
    uncued = [each.term for each in definitions if not each.has_cue]
    repeated = _repeated_terms(words, uncued) if uncued else set()
    return [each for each in definitions if each.has_cue or each.term in repeated]


def _repeated_terms(words: Words, terms: list[Range]) -> set[Range]:
    """The terms whose words occur a second time in their document."""

    def wording(start: int, length: int) -> tuple[int, ...]:
        return int(words.document[start]), *words.lower[start : start + length].tolist()

    starts = np.flatnonzero(np.isin(words.lower, [words.lower[start] for start, _ in terms]))
    counts = Counter(
        wording(start, length)
        for length in {end - start for start, end in terms}
        for start in starts[starts + length <= len(words)].tolist()
    )
    return {(start, end) for start, end in terms if counts[wording(start, end - start)] > 1}


def long_form_start(acronym: str, before: list[str]) -> int | None:
    """Return the index of the word at which the acronym's long form starts, or None.

    Each letter must occur in order, and the first must begin a word.
    """
    letters = [char for char in acronym.lower() if char.isalnum()]
    limit = min(len(letters) + 5, 2 * len(letters) + 1)
    lowest = max(len(before) - limit, 0)
    # Initials alone come first: matching from the right can find the first letter too soon.
    starts = [i for i in range(lowest, len(before)) if before[i][0].isupper()]
    if [before[i][0].lower() for i in starts[-len(letters) :]] == letters:
        return starts[-len(letters)]
    for index in range(len(before) - 1, lowest - 1, -1):
        word = before[index].lower()
        for at in range(len(word) - 1, -1, -1):
            if word[at] == letters[-1] and (len(letters) > 1 or at == 0):
                letters.pop()
                if not letters:
                    return index
    return None


def _looks_like_acronym(text: str) -> bool:
    capitals = sum(char.isupper() for char in text)
    has_digit = any(char.isdigit() for char in text)
    return (
        len(text) <= MAX_ACRONYM
        and text[0].isalnum()
        and (capitals > 1 or capitals == 1 and has_digit)
    )


class _Site:
    """The surroundings of one word that may signal a definition, within its paragraph."""

    def __init__(self, words: Words, at: int) -> None:
        self.words, self.at = words, at
        first, last = words.paragraph.searchsorted([words.paragraph[at], words.paragraph[at] + 1])
        self.low, self.high = max(int(first), at - MAX_PARTY), min(int(last), at + MAX_BRACKET)

    def _text(self, word: int) -> str:
        return self.words.spelling(word).text if self.low <= word < self.high else ""

    def _lower(self, word: int) -> str:
        return self.words.spelling(word).lower if self.low <= word < self.high else ""

    def _is_capital(self, word: int) -> bool:
        return self._text(word)[:1].isupper()

    def _after(self, pattern: re.Pattern[str], start: int) -> int | None:
        """The word after a match that starts at ``start``, or None."""
        stop = min(start + MAX_BRACKET // 2, self.high)
        match = pattern.match("".join(self._lower(word) + " " for word in range(start, stop)))
        return start + match[0].count(" ") if match else None

    def definitions(self) -> Iterator[Definition]:
        trigger = self._lower(self.at)
        if trigger == "(":
            yield from self._bracketed()
        elif trigger in _MEANING:
            yield from self._explained()
        else:
            yield from self._renamed()

    def _bracketed(self) -> Iterator[Definition]:
        """``Norvale Ltd (the "Supplier")``, ``blue marker protein (BMP)`` and the reverse."""
        opening = self.at
        closing = next((w for w in range(opening, self.high) if self._lower(w) == ")"), None)
        if closing is None or opening == self.low or closing == opening + 1:
            return
        start = self._after(_BRACKET_CUE, opening + 1) or opening + 1
        term = self._term(start)
        if acronym := self._acronym(term or self._joined(opening + 1), closing):
            yield acronym
        elif term and (self._is_quoted(term) or self._lower(start) == "the" and term[1] == closing):
            found = list(self._with_alternatives(term, self._meaning(opening, term)))
            is_worded = self._text(start) == "the" and self._is_quoted(term)
            has_cue = is_worded or start > opening + 1 or len(found) > 1
            yield from (definition._replace(has_cue=has_cue) for definition in found)
        elif _looks_like_acronym(short := self._text(opening - 1)):
            inside = [self._text(word) for word in range(opening + 1, closing)]
            if len(inside) > 1 and long_form_start(short, inside) == (inside[0] == "the"):
                yield Definition((opening - 1, opening), (opening + 1, closing), is_acronym=True)

    def _joined(self, start: int) -> Range:
        """The words that are written as one, such as ``IL-2``."""
        words, end = self.words, start + 1
        while self._lower(end) in ("-", "&", "/") and self._text(end + 1)[:1].isalnum():
            if words.end_char[end] != words.start_char[end + 1]:
                break
            end += 2
        return start, end

    def _acronym(self, term: Range, closing: int) -> Definition | None:
        short = "".join(self._text(word) for word in range(*term))
        after = term[1] + self._is_quoted(term)
        if not _looks_like_acronym(short) or after < closing and self._lower(after) not in ",;":
            return None
        end = self.at - (self._lower(self.at - 1) in ("'s", *_CLOSING))
        first = end
        while first > max(self.low, end - 3 * MAX_ACRONYM) and self._lower(first - 1) not in "();:":
            first -= 1
        places = [word for word in range(first, end) if self._text(word)[0].isalnum()]
        before = [self._text(word) for word in places]
        index = long_form_start(short, before)
        if index is None or short in before[index:]:
            return None
        return Definition(term, (places[index], end), is_acronym=True)

    def _renamed(self) -> Iterator[Definition]:
        """``Samuel Clemens, also known as Mark Twain``, with or without brackets."""
        for start in range(max(self.at - 4, self.low + 1), self.at + 1):
            after = self._after(_CUE, start)
            if after is not None and after > self.at:
                break
        else:
            return
        set_off = self._lower(start - 1) in (",", "(", "-", "--", "—", "–")
        is_predicate = self._lower(start - 1) in ("is", "was", "are", "were")
        term = self._term(after)
        if not term or self._lower(term[1]) == "'s":  # known as England's oldest city
            return
        if not (set_off or is_predicate or self.words.tag[start - 1] == TAG["NNP"]):
            return
        if is_predicate:
            subject = int(self.words.records["subject"][self.at])
            meaning = self._phrase_ending(subject + 1) if subject >= self.low else None
        else:
            end = start - set_off
            follows_age = self._lower(end - 2) == "," and self._lower(end - 1).isdigit()
            follows_age &= bool(self.words.entity[end - 3] == ENTITY["PERSON"])
            meaning = self._meaning(end - 2 if follows_age else end, term)
        if meaning:
            yield from self._with_alternatives(term, meaning)

    def _explained(self) -> Iterator[Definition]:
        """``"Company" means Norvale Ltd``. Only a name that ends the clause is the same thing."""
        closing = self.at - 1 - (self._lower(self.at - 1) in ("shall", "will"))
        if self._lower(closing) not in _CLOSING:
            return
        openings = range(closing - 2, closing - MAX_TERM - 2, -1)
        opening = next((word for word in openings if self._lower(word) in _OPENING), None)
        if opening is None or not (term := self._term(opening)) or not self._is_capital(term[0]):
            return
        start = self.at + 1 + (self._lower(self.at + 1) == "to")
        name = self._name_from(start + (self._lower(start) == "the"))
        is_whole = name and self._lower(name[1]) in ("", ".", ",", ";", "(")
        yield Definition(term, name if is_whole else None)

    def _with_alternatives(self, term: Range, meaning: Range | None) -> Iterator[Definition]:
        """``("Norvale" or the "Supplier")`` defines two terms."""
        following: Range | None = term
        while following:
            yield Definition(following, meaning)
            after = following[1] + self._is_quoted(following)
            skipped = after + (self._lower(after) == ",")
            skipped += self._lower(skipped) == "or"
            following = self._term(skipped) if skipped > after else None
            if following and not self._is_quoted(following):
                return

    def _is_quoted(self, term: Range) -> bool:
        before = term[0] - 1 - (self._lower(term[0] - 1) in _ARTICLES)
        return self._lower(term[1]) in _CLOSING and (
            self._lower(before) in _OPENING or self._lower(term[0] - 1) in _OPENING
        )

    def _term(self, start: int) -> Range | None:
        """The quoted or capitalised words at ``start``, less an article."""
        start += self._lower(start) in _ARTICLES
        if self._lower(start) not in _OPENING:
            return self._name_from(start)
        start += 1 + (self._lower(start + 1) in _ARTICLES)
        ends = range(start + 1, start + MAX_TERM + 1)
        end = next((word for word in ends if self._lower(word) in _CLOSING), None)
        if end is None or self._lower(start) in _PRONOUNS or not self._text(start)[0].isalnum():
            return None
        return start, end - (self._lower(end - 1) in (",", "."))

    def _name_from(self, start: int) -> Range | None:
        """The capitalised words from ``start`` on, with the small words between them."""
        end = start
        while self._is_capital(end) or end > start and self._lower(end) in LEGAL_FORMS:
            end += 1
            between, following = self._lower(end), self._lower(end + 1).replace(".", "")
            joins = between in ("&", "-") and self._is_capital(end + 1)
            if joins or between == "," and following in LEGAL_FORMS:
                end += 1
        return (start, end) if end > start and self._lower(start) not in _PRONOUNS else None

    def _meaning(self, end: int, term: Range) -> Range | None:
        """The phrase before ``end`` that a term stands for."""
        if any(self._lower(word) in _COLLECTIVE for word in range(end, term[0])):
            return None
        nearest = self._phrase_ending(end - (self._lower(end - 1) == ","))
        phrases = list(self._outwards(nearest)) if nearest else []
        for phrase in phrases:  # the lease of the shop (the "Lease")
            if self._lower(phrase[1] - 1) == self._lower(term[1] - 1):
                return phrase
        if party := self._party(end):
            return party
        if nearest and (self._is_party(nearest) or self.words.tag[nearest[1] - 1] == TAG["CD"]):
            return nearest
        return phrases[-1] if phrases else None

    def _is_party(self, name: Range) -> bool:
        last = name[1] - 1
        is_company = self._lower(last).replace(".", "") in LEGAL_FORMS
        return is_company or bool(_PARTY_LABELS[self.words.entity[last]])

    def _party(self, end: int) -> Range | None:
        """In ``Norvale Ltd, a company with its office in Leeds (the "Supplier")``, the name."""
        first = end
        while first > self.low and not self._ends_item(first - 1):
            first -= 1
        starts_after = [w for w in range(first, end) if self._lower(w) in ("between", "among")]
        for start in range(starts_after[-1] if starts_after else first, end):
            may_start = start == first or self._lower(start - 1) in _STARTS_PARTY
            name = self._name_from(start + (self._lower(start) == "the")) if may_start else None
            if not name or name[1] >= end or self._lower(name[0]) in ("this", "between", "and"):
                continue
            after = self._after(_DESCRIBES_PARTY, name[1])
            if (
                after is not None
                and after <= end
                and (self._is_party(name) or name[1] - name[0] > 1)
                and not any(self._is_main_verb(word) for word in range(name[1], end))
            ):
                return name
        return None

    def _is_main_verb(self, word: int) -> bool:
        return self._lower(word) in ("shall", "will", "agrees", "hereby") or (
            self.words.dep[word] == DEP["ROOT"]
            and self.words.tag[word] in (TAG["VBZ"], TAG["VBD"])
            and self._lower(word) not in ("is", "was", "incorporated", "registered")
        )

    def _ends_item(self, word: int) -> bool:
        """Whether an earlier definition, item of a list or sentence ends here."""
        lower = self._lower(word)
        if lower == ")":
            return self._lower(word - 1) in _CLOSING or self._lower(word - 2) == "("
        return lower == ";" or lower == "." and self._lower(word - 1) not in (*LEGAL_FORMS, "no")

    def _phrase_ending(self, end: int) -> Range | None:
        """The noun and its modifiers that end at ``end``, before any brackets that end there."""
        if self._lower(end - 1) == ")":
            end = next((w for w in range(end - 1, self.low, -1) if self._lower(w) == "("), self.low)
        end -= self._lower(end - 1) in _CLOSING
        if end <= self.low or not (
            self._is_capital(end - 1) or _IN_PHRASE[self.words.tag[end - 1]]
        ):
            return None
        start, is_name = end - 1, self._is_capital(end - 1) or self._lower(end - 1) in LEGAL_FORMS
        while start > self.low:
            before = self._lower(start - 1)
            joins = before == "&" or before == "," and self._lower(start).rstrip(".") in LEGAL_FORMS
            joins |= bool(self.words.continues_entity[start]) and self._is_date(start)
            modifies = _IN_PHRASE[self.words.tag[start - 1]]
            if not (joins or modifies and not (is_name and self._text(start - 1).islower())):
                break
            start -= 1
        return start, end

    def _is_date(self, word: int) -> bool:
        return bool(self.words.entity[word] == ENTITY["DATE"])

    def _outwards(self, phrase: Range) -> Iterator[Range]:
        """A phrase, and each earlier one that it continues after a preposition."""
        current: Range | None = phrase
        while current:
            yield current
            link = current[0] - 1 - (self._lower(current[0] - 1) in ("the", "a", "an", "this"))
            link -= self._lower(link - 1) in ("located", "situated", "described", "listed")
            continues = self._lower(link) == "," or self._lower(link) in _CONTINUING
            is_noun = link > self.low and NOUN[self.words.tag[link - 1]]
            current = self._phrase_ending(link) if continues and is_noun else None
