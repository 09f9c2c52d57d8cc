"""Bring tagged names to one convention for titles, suffixes and punctuation.

The corpora that the tagger learns from differ in these, and so do its decisions.
"""

from collections.abc import Iterable, Iterator

from ..syntax.forms import DIGITS, LOWER, UPPER
from ..syntax.labels import ENTITY, NOUN, TAG
from ..syntax.words import Words
from .entity_types import ORGANIZATION, PERSON, TIME
from .legal import ABBREVIATED_FORMS, LEGAL_FORMS, NEVER_IN_NAME, is_legal_form
from .name_parts import folded
from .name_span import CERTAIN, Name
from .name_words import ABBREVIATED_GENERATIONS, LINKS, ORGANIZATION_WORDS
from .titles import CLIPPED_TITLES, TITLE_OF, Style, is_courtesy
from .wordlists import FILLERS, GREETINGS

_SUFFIXES = LEGAL_FORMS | ABBREVIATED_GENERATIONS
_NO_NAME_ALONE = _SUFFIXES | FILLERS | LINKS | {"i"}
_PEOPLES = ENTITY.among("NORP LANGUAGE")
_OF_PEOPLES = TAG.among("JJ NNS NNPS")
_ASIDE_MARKS = {'"': '"', "'": "'", "(": ")"}
_MARKS = frozenset("\"'()")
_MAY_BE_PERSON = 0.2  # the probability from which a title such as Captain settles it
_MAX_ASIDE, _MAX_SHOUTED = 2, 7  # words


class NameEdges:
    """Gives the tagged ranges their titles and suffixes, and drops what names nothing."""

    def __init__(self, words: Words) -> None:
        self.words = words

    def tidied(self, names: Iterable[Name]) -> Iterator[Name]:
        """Yield the clean names."""
        last = None
        for name in names:
            if last and name.end <= last.end:
                continue
            if last and self._continues(last, name):
                last = self._with_suffix(self._with_aside(last._replace(end=name.end)))
                continue
            low = last.end if last else 0
            name = self._trimmed(name._replace(start=max(name.start, low)))
            name = self._with_capitals(name, low)
            if self._names_something(name):
                if last:
                    yield last
                last = self._with_suffix(self._with_aside(self._with_title(name, low)))
        if last:
            yield last

    def _lower(self, word: int) -> str:
        return self.words.spelling(word).lower

    def _next_to(self, word: int, step: int) -> str:
        """Return a word near this one, or "" if that is outside its paragraph."""
        paragraph, other = self.words.paragraph, word + step
        is_inside = 0 <= other < len(paragraph) and paragraph.item(other) == paragraph.item(word)
        return self._lower(other) if is_inside else ""

    def _trimmed(self, name: Name) -> Name:
        start, end, title = name.start, name.end, TITLE_OF.get(self._lower(name.start))
        is_person = name.is_person or end - start == 2 and title is not None and is_courtesy(title)
        while start < end - 1 and (
            self._is_filling(start)
            or is_person
            and (self._lower(start) in GREETINGS or self._lower(start) in TITLE_OF)
            and folded(self._lower(start + 1)) not in _SUFFIXES
        ):
            start += 1
        while start < end - 1 and (
            self._is_filling(end - 1) and not self._closes(start, end - 1)
            or is_person and self._follows_person(start, end - 1)
        ):  # fmt: skip
            end -= 1
        return name._replace(start=start, end=end)

    def _follows_person(self, start: int, word: int) -> bool:
        """Recognise a possessive ending, a verb or a score, but not the end of "On-yee"."""
        shape = self.words.shape.item(word)
        is_plain = shape == LOWER or shape == DIGITS and word - start > 1
        return is_plain and self._lower(word - 1) != "-"

    def _is_hyphen(self, word: int) -> bool:
        """Return whether a word is a hyphen with no space on either side."""
        words = self.words
        if self._next_to(word - 1, 1) != "-" or not self._next_to(word, 1):
            return False
        return words.start_char.item(word + 1) - words.end_char.item(word - 1) == 1

    def _with_capitals(self, name: Name, low: int) -> Name:
        """Read HARBOR SURETY AND INDEMNITY COMPANY whole. Capitals hide where a name ends."""
        start, last = name.start, name.start
        while self._is_shouted(last) and not self._ends_firm(last) and self._next_to(last, 1):
            last += 1
            if last - start > _MAX_SHOUTED:
                return name
        if last == start or not self._is_shouted(last) or not self._ends_firm(last):
            return name
        while start > max(low, last - _MAX_SHOUTED) and not self.words.newlines.item(start):
            if not self._is_shouted(start - 1) or self._lower(start - 1) in LINKS:
                break
            start -= 1
        return Name(start, max(last + 1, name.end), name.score, CERTAIN[ORGANIZATION])

    def _is_shouted(self, word: int) -> bool:
        text, lower = self.words.spelling(word)[:2]
        return (
            text == "&" or text.isupper() and (lower in ("and", "of") or lower not in NEVER_IN_NAME)
        )

    def _ends_firm(self, word: int) -> bool:
        return self._is_legal_form(word) or self._lower(word) in ORGANIZATION_WORDS

    def _is_filling(self, word: int) -> bool:
        form = self.words.spelling(word)
        is_function_word = form.shape == LOWER and self.words.tag.item(word) == TAG["TO"]
        return (
            is_function_word
            or form.lower == "the"
            or form.text in LINKS
            or not any(map(str.isalnum, form.text))
        )

    def _closes(self, start: int, word: int) -> bool:
        return self._lower(word) == ")" and any(self._lower(w) == "(" for w in range(start, word))

    def _names_something(self, name: Name) -> bool:
        """Dates and peoples ("Italian", "Democrats") have capitals, and are no names."""
        words, last = self.words, name.end - 1
        if name.types.argmax() == TIME:
            return False
        if _PEOPLES[words.entity.item(last)] and _OF_PEOPLES[words.tag.item(last)]:
            return False
        if name.end - name.start > 1:
            return True
        is_title = self._lower(last) in TITLE_OF and self._next_to(last, -1) not in TITLE_OF
        if is_title and (is_courtesy(TITLE_OF[self._lower(last)]) or self._is_lone_title(name)):
            return False
        word = folded(self._lower(last))
        is_acronym = words.shape.item(last) == UPPER and word not in LEGAL_FORMS | LINKS
        return any(map(str.isalpha, word)) and (is_acronym or word not in _NO_NAME_ALONE)

    def _is_lone_title(self, name: Name) -> bool:
        """Tell "the General" and "Mother" from the surnames King and Bishop."""
        is_kin = TITLE_OF[self._lower(name.start)].style in (Style.KIN, Style.OFFICE)
        return is_kin or self._next_to(name.start, -1) == "the"

    def _with_title(self, name: Name, low: int) -> Name:
        is_clipped = self._next_to(name.start, -1) == "."
        spelling, at = self._next_to(name.start, -1 - is_clipped), name.start - 1 - is_clipped
        title = TITLE_OF.get(spelling)
        if not title or at < low or self.words.shape.item(at) == LOWER:
            return name
        if is_clipped and spelling not in CLIPPED_TITLES:
            return name
        if is_courtesy(title):
            return name._replace(start=at, types=CERTAIN[PERSON])
        if name.types.item(PERSON) < _MAY_BE_PERSON:
            return name
        return name._replace(start=at, types=(name.types + CERTAIN[PERSON]) / 2)

    def _with_aside(self, name: Name) -> Name:
        """Take in the surname of a name that was cut off after its nickname."""
        is_cut = name.is_person and self._next_to(name.end - 1, 1) in _MARKS
        return name._replace(end=name.end + 2) if is_cut and self._has_aside(*name[:2]) else name

    def _with_suffix(self, name: Name) -> Name:
        """Take in ", Jr." and "Co., Ltd."."""
        while True:
            step = 1 + (self._next_to(name.end - 1, 1) == ",")
            suffix, at = folded(self._next_to(name.end - 1, step)), name.end - 1 + step
            if not suffix or not (self._is_legal_form(at) or suffix in ABBREVIATED_GENERATIONS):
                break
            name = name._replace(end=name.end + step)
        last = name.end - 1
        is_firm = self._is_legal_form(last) or name.is_person and self._ends_firm(last)
        if is_firm and last > name.start:
            name = name._replace(types=CERTAIN[ORGANIZATION])
        has_stop = self._lower(last) in _SUFFIXES and self._next_to(last, 1) == "."
        goes_on = has_stop and self._next_to(last, 2) in (",", "(", ")", "'s")
        return name._replace(end=name.end + goes_on)

    def _is_legal_form(self, word: int) -> bool:
        """Tell a company's from the last word of "Denver, CO" and of "Leamington Spa"."""
        text, lower = self.words.spelling(word)[:2]
        if len(text) == 2 and self._next_to(word, -1) == ",":
            return text == "LP"
        is_word = (
            text.istitle() and text.isalpha() and len(text) < 4 and lower not in ABBREVIATED_FORMS
        )
        return is_legal_form(text) and not is_word

    def _continues(self, first: Name, second: Name) -> bool:
        """Return whether two ranges are one name that a stop, a hyphen or a nickname interrupts."""
        between = [self._lower(word) for word in range(first.end, second.start)[: _MAX_ASIDE + 3]]
        if not first.is_person or not self._next_to(first.start, second.start - first.start):
            return False
        if between in ([], ["."]):  # after a middle initial
            return len(self._lower(first.end - 1).rstrip(".")) == 1 < first.end - first.start
        if between == ["-"]:
            is_double = first.end - first.start > 1 and second.end - second.start == 1
            return is_double and self._is_hyphen(first.end)
        if not _MARKS.isdisjoint(between):
            is_marked = between[-1] in _MARKS and (len(between) == 1 or between[0] in _MARKS)
            return is_marked and self._has_aside(first.start, second.end)
        return False

    def _has_aside(self, start: int, end: int) -> bool:
        """Recognise Wilfried "Willi" Schneider, and as much of it as ends with the nickname."""
        near = range(start, end + 1)
        marks = [word for word in near if self._next_to(start, word - start) in _MARKS]
        if len(marks) != 2 or not 1 < marks[1] - marks[0] <= _MAX_ASIDE + 1:
            return False
        opening, closing = marks
        beside = (self._next_to(opening, -1), self._next_to(closing, 1))
        return (
            _ASIDE_MARKS.get(self._lower(opening)) == self._lower(closing)
            and all(word[:1].isalpha() for word in beside)
            and all(map(self._is_capital, range(opening + 1, closing)))
            and self._is_capital(closing + 1)
            and end <= closing + 1 + _MAX_ASIDE
            and self.words.end_char[opening] == self.words.start_char[opening + 1]
        )

    def _is_capital(self, word: int) -> bool:
        return self.words.spelling(word).text[0].isupper() and bool(NOUN[self.words.tag.item(word)])
