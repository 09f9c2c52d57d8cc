"""A name as a range of words, and which name a mention bears."""

from typing import NamedTuple

import numpy as np

from ..core.arrays import Array, filled
from ..core.lazy import lazy
from ..syntax.labels import NOUN, PLURAL, TAG
from ..syntax.words import Words
from .entity_types import ENTITY_TYPES, PERSON
from .name_parts import NameParts, take_apart
from .titles import TITLE_OF, Style

CERTAIN = np.eye(len(ENTITY_TYPES), dtype=np.float32)  # by type, the probabilities of a sure one


class Name(NamedTuple):
    """A name in the text, as a range of words. A person's includes the title before it."""

    start: int
    end: int
    score: float  # the probability that it is a name
    types: Array  # the probability of each of ``ENTITY_TYPES``

    @property
    def is_person(self) -> bool:
        return self.types.item(PERSON) > 0.5

    def parts(self, words: Words) -> NameParts:
        """Take the name apart."""
        spellings = (words.spelling(word).text for word in range(self.start, self.end))
        return take_apart(spellings, self.is_person)

    def own_start(self, words: Words) -> int:
        """Return where it starts after its title."""
        is_titled = self.end - self.start > 1 and words.spelling(self.start).lower in TITLE_OF
        if not is_titled or not self.is_person or not self.parts(words).title:
            return self.start
        return self.start + 1 + (words.spelling(self.start + 1).text == ".")

    def shown_start(self, words: Words) -> int:
        """Return where it starts, less a title that it can do without.

        "Mr. Darcy" and "Mrs. John Reed" keep theirs. "President Byrne" and "Dr. Ada Byrne" do not.
        """
        start = self.own_start(words)
        if start == self.start:
            return start
        style = TITLE_OF[words.spelling(self.start).lower].style
        is_short = len(self.parts(words).words) == 1 and style != Style.OFFICE
        return self.start if is_short or style in (Style.MARRIED, Style.NOBLE) else start


class NameIndex:
    """Finds the name that a mention bears."""

    def __init__(self, words: Words, names: list[Name]) -> None:
        self.words, self.names = words, names

    @lazy
    def start(self) -> Array:
        return np.array([name.start for name in self.names], np.int64)

    @lazy
    def end(self) -> Array:
        return np.array([name.end for name in self.names], np.int64)

    @lazy
    def at(self) -> Array:
        """The number of the name that each word is in, or -1. The last entry is for no word."""
        at = filled(len(self.words) + 1, -1, np.int64)
        for number, name in enumerate(self.names):
            at[name.start : name.end] = number
        return at

    def of_mention(self, start: int, end: int, head: int) -> int:
        """Return the number of the name that a mention is or has in apposition, or -1.

        A coordination has none, and nor has a piece of a name or a phrase such as "a Ford".
        """
        words, number = self.words, self.at.item(head)
        if number < 0:
            number = self._beside(start, end, head)
        elif words.spelling(start).lower in ("a", "an") and start < self.names[number].start:
            return -1
        if number < 0:
            return -1
        name = self.names[number]
        if end < name.end or start > name.start and start > name.own_start(words):
            return -1
        is_listed = words.records["conj"].item(head) in range(name.end, end) or (
            words.records["conj"].item(name.end - 1) in range(name.end, end)
        )
        return -1 if is_listed and TAG["CC"] in words.tag[name.end : end] else number

    def _beside(self, start: int, end: int, head: int) -> int:
        """Find the name in "her brother Tom" and in "Ambassador to Russia Jon Huntsman"."""
        words = self.words
        if PLURAL[words.tag.item(head)] or words.records["conj"].item(head) in range(head, end):
            return -1
        apposed = words.records["appos"].item(head)
        if head < apposed < end and (number := self.at.item(apposed)) >= 0:
            # What stands in brackets is more often a remark.
            left = words.dependencies.left.item(apposed)
            is_remark = any(words.spelling(word).text in "([" for word in (left - 1, left))
            return -1 if is_remark else number
        number = self.at.item(end - 1)
        if number < 0 or words.spelling(head).lower not in TITLE_OF:
            return -1
        name = self.names[number]
        follows_role = name.start > head and NOUN[words.tag.item(name.start - 1)]
        return number if name.is_person and follows_role else -1
