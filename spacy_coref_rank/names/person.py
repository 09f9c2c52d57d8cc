"""A person as a set of names, and the tests of whether a further name can be theirs."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from ..english.titles import Style, Title
from ..english.word_facts import Dictionary
from .uses import Name, Use

LIKELY, SURE = 2.4, 5.0  # log-odds of a gender
_TITLED = 50.0  # what a title such as Mrs adds to them
HABIT = 3  # the uses from which the way that a name is used is evidence
NEAR = 12  # sentences between two uses in one scene
BESIDE = 10  # words between two names that are set against each other
# Authors rarely put two names of one person side by side, and often those of two companions.
_APART_SHARE = 0.05
_SLIP = 0.15  # a title that is this much rarer than another may be a slip or a joke
_DIMINUTIVES = ("y", "ie", "ey", "sy")


@dataclass(eq=False)
class Person:
    """The names that are settled to be one person's, wherever they occur."""

    names: list[Name] = field(default_factory=list)
    uses: list[Use] = field(default_factory=list)  # in text order
    fullest: tuple[str, ...] = ()
    given: set[str] = field(default_factory=set)  # with nicknames
    titles: Counter[Title] = field(default_factory=Counter)  # the uses of each before a surname
    generation: str = ""
    is_wife: bool = False  # named after her husband, as in "Mrs. John Dashwood"
    shown: float = 0.0  # the log-odds of being female that titles and pronouns give
    listed: float = 0.0  # those that the given name has in the tables

    @property
    def female(self) -> float:
        return self.shown + self.listed

    @property
    def goes_by_given_name(self) -> bool:
        return any(len(name.own) == 1 and name.own[0] in self.given for name in self.names)

    def uses_of(self, word: str) -> int:
        """Return how often a name with this word means the person."""
        return sum(len(name.uses) for name in self.names if word in name.own)

    def add(self, name: Name) -> None:
        """Count all the uses of a name as this person's."""
        self.names.append(name)
        self.uses = sorted(self.uses + name.uses)
        self.fullest = max(self.fullest, name.own, key=len)
        self.generation = self.generation or name.generation
        self.shown += shown_gender(name)
        if name.title and (len(name.own) > 1 or name.own[0] not in self.given):
            self.titles[name.title] += len(name.uses)


def shown_gender(name: Name) -> float:
    """Return the log-odds of being female that a name's title and pronouns give."""
    pronoun = name.title.pronoun if name.title else None
    return name.female + {"she": _TITLED, "he": -_TITLED, None: 0.0}[pronoun]


def genders_clash(first: float, second: float) -> bool:
    """Return whether two log-odds point firmly to different genders."""
    return first * second < 0 and min(abs(first), abs(second)) >= LIKELY


def titles_clash(name: Name, person: Person) -> bool:
    """Return whether a name's title and one of the person's tell two members of a family apart."""
    if name.title is None:
        return False
    familiar = person.goes_by_given_name
    if name.title.style == Style.RANK and familiar and person.female + name.female >= LIKELY:
        return name.title not in person.titles  # in a story, "the General" is her father
    return any(
        _clash(name.title, other, familiar) and uses >= min(HABIT, _SLIP * len(name.uses))
        for other, uses in person.titles.items()
    )


def _clash(first: Title, second: Title, familiar: bool) -> bool:
    styles = {first.style, second.style}
    if first == second or styles & {Style.KIN, Style.OFFICE} or styles == {Style.LEARNED}:
        return False
    if "ms" in (first.word, second.word):
        return False
    if len(styles) == 1 or styles == {Style.MARRIED, Style.UNMARRIED}:
        return True
    # A report calls one man Dr and Mr. A story that uses given names keeps to one title for each.
    return familiar or styles != {Style.PLAIN, Style.LEARNED}


def is_short_for(short: str, formal: str, dictionary: Dictionary) -> bool:
    """Return whether one given name is a nickname or a diminutive of another."""
    return (
        formal in dictionary(short).short_for
        or _is_diminutive(short, formal)
        or _is_diminutive(formal, short)
    )


def _is_diminutive(long: str, stem: str) -> bool:
    return len(stem) > 2 and any(
        long in (stem + ending, stem + stem[-1] + ending) for ending in _DIMINUTIVES
    )


def stems(word: str) -> Iterator[str]:
    """Yield the words of which this one could be a diminutive."""
    for ending in _DIMINUTIVES:
        if word.endswith(ending):
            yield from (word[: -len(ending)], word[: -len(ending) - 1])


def abbreviates(short: Sequence[str], long: Sequence[str]) -> bool:
    """Return whether each word of one name is, in order, a word or an initial of another."""
    rest = iter(long)
    return all(any(_same_word(word, other) for other in rest) for word in short)


def _same_word(first: str, second: str) -> bool:
    return first == second or first[0] == second[0] and 1 in (len(first), len(second))


def _neighbours(use: Use, others: Sequence[Use]) -> Sequence[Use]:
    at = bisect_left(others, use)
    return others[max(at - 1, 0) : at + 1]


def stands_beside(use: Use, others: Sequence[Use]) -> bool:
    """Return whether one voice sets this use against one of the others, in one sentence."""
    for other in _neighbours(use, others):
        gap = max(other.start - use.end, use.start - other.end)
        together = (other.segment, other.stretch) == (use.segment, use.stretch)
        if together and gap > 0 and (gap <= BESIDE or other.verb == use.verb):
            return True
    return False


def are_apart(first: Sequence[Use], second: Sequence[Use]) -> bool:
    """Return whether two names stand beside each other too often to be one person's."""
    fewer, more = sorted((first, second), key=len)
    return _share(stands_beside(use, more) for use in fewer) > _APART_SHARE


def shared_scenes(first: Sequence[Use], second: Sequence[Use]) -> float:
    """Return the share of the first name's uses that have a use of the second nearby."""
    return _share(
        any(abs(other.segment - use.segment) <= NEAR for other in _neighbours(use, second))
        for use in first
    )


def _share(outcomes: Iterable[bool]) -> float:
    listed = list(outcomes)
    return listed.count(True) / len(listed)
