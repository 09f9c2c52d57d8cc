"""An identity: the spellings that are settled to name one entity."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from ..core.arrays import Array
from ..english.entity_types import PERSON
from ..english.titles import WOMENS_STYLES, Title
from .uses import Spelling, Use

LIKELY, SURE = 2.4, 5.0  # log-odds of a gender
TITLED = 50.0  # what a title such as Mrs adds to them
_OF_TITLE = {"she": TITLED, "he": -TITLED, None: 0.0}


@dataclass(eq=False)
class Identity:
    """One entity's spellings. The first is the fullest, since they are added in that order."""

    spellings: list[Spelling] = field(default_factory=list)
    uses: list[Use] = field(default_factory=list)  # in text order
    titles: Counter[Title] = field(default_factory=Counter)  # the uses of each before a surname
    shown: float = 0.0  # the log-odds of being female that titles and pronouns give
    listed: float = 0.0  # those that the given name has in the word tables
    has_a_mans_name: bool = False  # a full name that starts with one as usual as Peter
    # Where the classifier is unsure of a link: the likeliest other identity, and its probability.
    perhaps: tuple["Identity", float] | None = None

    @property
    def fullest(self) -> Spelling:
        return self.spellings[0]

    @property
    def female(self) -> float:
        return self.shown + self.listed

    @property
    def types(self) -> Array:
        """The mean over its spellings of the probability of each type. Longer ones count more."""
        weights = [
            len(spelling.parts.words) + bool(spelling.parts.title) for spelling in self.spellings
        ]
        return np.dot(weights, [spelling.types for spelling in self.spellings]) / sum(weights)

    @property
    def personal(self) -> float:
        """The probability that it is a person."""
        return self.types.item(PERSON)

    @property
    def goes_by_given_name(self) -> bool:
        """Whether the text calls the person by one word that is neither titled nor the surname."""
        surname = self.fullest.words[-1:] if len(self.fullest.words) > 1 else ()
        return any(
            len(spelling.words) == 1 and spelling.words != surname and not spelling.parts.title
            for spelling in self.spellings
        )

    def uses_like(self, spelling: Spelling) -> int:
        """Return how many of its uses have the last word of a spelling.

        Where women are called Mrs and Miss, that says nothing of who goes by the bare surname.
        """
        word, title = spelling.words[-1], spelling.parts.title
        return sum(
            len(other.uses)
            for other in self.spellings
            if word in other.words
            and (title or not other.parts.title or other.parts.title.style not in WOMENS_STYLES)
        )

    def add(self, spelling: Spelling) -> None:
        """Count all the uses of a spelling as this entity's."""
        self.spellings.append(spelling)
        self.uses = sorted(self.uses + spelling.uses, key=lambda use: use.row)
        self.shown += shown_gender(spelling)
        if spelling.parts.title and spelling.words[-1] == self.fullest.words[-1]:
            self.titles[spelling.parts.title] += len(spelling.uses)


def shown_gender(spelling: Spelling) -> float:
    """Return the log-odds of being female that a spelling's title and pronouns give."""
    title = spelling.parts.title
    return spelling.female + _OF_TITLE[title.pronoun if title else None]
