"""Which of a document's names are one person's.

Full names come first, then given names and nicknames, then a title with one word, and last a bare
surname: each step can use what the earlier ones found. A name that fits several people is settled
at each use, by who has been spoken of lately.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain

from ..english.titles import TITLE_OF, Style
from ..english.word_facts import VERY_COMMON_GIVEN_NAME, Dictionary
from .person import (
    HABIT,
    LIKELY,
    Person,
    abbreviates,
    are_apart,
    genders_clash,
    is_short_for,
    shared_scenes,
    shown_gender,
    stands_beside,
    stems,
    titles_clash,
)
from .uses import Name, Use

MAX_NAMESAKES = 24  # people compared with a name, so that a long roster costs linear time
MISS = TITLE_OF["miss"]
_SAME_SCENES = 0.3  # the share of uses that two names of one person have near each other
_CLEARLY_A_THING = -0.9  # below this, one word is not even short for a person's name
_RARE = 0.15  # a namesake with this share of the best one's claim is no candidate
_MINOR = 0.05  # nor is one so much rarer than the name: a heroine shares hers with no passer-by
_ANY_SCENE, _YOUNGER = 0.5, 0.1  # the least claim, and the factor for a younger sister
_HALF_LIFE = 4  # sentences in which the salience of a person halves
_SUBJECT, _OTHER = 3.0, 1.0  # the salience that a use gives
_BACKGROUND = 0.05  # that of someone who has not been named lately


class People:
    """The people of one document. ``of_row`` has the person of each use of their names."""

    def __init__(self, names: list[Name], dictionary: Dictionary) -> None:
        self._dictionary = dictionary
        self.everyone: list[Person] = []
        self._by_given: dict[str, list[Person]] = defaultdict(list)
        self._by_surname: dict[str, list[Person]] = defaultdict(list)
        self._shared: dict[Name, dict[Person, float]] = {}  # each candidate's claim to a name
        self._drop_stray_words(names)
        by_use = sorted(names, key=lambda name: -len(name.uses))
        full = [name for name in by_use if len(name.own) > 1 and name.personal > 0]
        for name in sorted(full, key=lambda name: -len(name.own)):
            self._add_full_name(name)
        self._words = {word for name in names if name.personal > 0 for word in name.own}
        single = [
            name
            for name in by_use
            if len(name.own) == 1 and (name.personal > _CLEARLY_A_THING or self._is_pet_name(name))
        ]
        titled = [name for name in single if name.title and name.personal > 0]
        self._misses = {n.own[0] for n in titled if n.title == MISS and len(n.uses) >= HABIT}
        after_title = {name.own[0] for name in titled}
        surnames = []
        for name in (name for name in single if not name.title):
            if self._is_given_name(name.own[0], after_title):
                self._add_given_name(name)
            else:
                surnames.append(name)
        for name in sorted(titled, key=self._precedence):
            self._add_titled(name)
        for name in surnames:
            self._add_surname(name)
        self._join_nicknames()
        self.of_row = {use.row: person for person in self.everyone for use in person.uses}
        self.names = {name for person in self.everyone for name in person.names} | {*self._shared}
        if self._shared:
            self._settle_each_use()

    def _drop_stray_words(self, names: list[Name]) -> None:
        """Read "Stupid Harriet" as "Harriet", if the text often has that name alone."""
        alone = {n.words: n for n in names if len(n.uses) >= HABIT and n.personal > 0}
        for name in names:
            first = self._dictionary(name.own[0])
            if first.is_given_name or len(name.own) == 1:
                continue
            is_stray = first.is_word and not first.name_frequency and len(name.own[0]) > 1
            if is_stray and len(name.uses) < HABIT and name.own[1:] in alone:
                name.own, name.personal = name.own[1:], alone[name.own[1:]].personal
            elif first.is_place and len(name.own) > 2 and name.personal > 0:
                name.own = name.own[1:]  # Ambassador to Russia Jon Huntsman

    def _is_given_name(self, word: str, after_title: set[str]) -> bool:
        as_given, as_surname = (
            sum(len(person.uses) for person in self._namesakes(word, index))
            for index in (self._by_given, self._by_surname)
        )
        if as_surname and not self._dictionary(word).is_given_name:
            return False  # "Hockney" is David Hockney, however many "Hockney Prints" there are
        return as_given > as_surname or not as_surname and word not in after_title

    def _precedence(self, name: Name) -> tuple[bool, bool]:
        """Given names go first. Then Miss, for one who goes by hers is more often the daughter."""
        return name.own[0] not in self._by_given, not _has_style([name], Style.UNMARRIED)

    def _new(self, name: Name) -> Person:
        person = Person()
        person.add(name)
        self.everyone.append(person)
        return person

    def _call(self, person: Person, given: str) -> None:
        """Note a given name or nickname of a person."""
        if given not in person.given:
            person.given.add(given)
            self._by_given[given].append(person)
            person.listed = person.listed or self._dictionary(given).female

    def _share(self, name: Name, claims: dict[Person, float]) -> Person | None:
        """Give a name to the candidates with a fair claim; return its owner if it has just one."""
        best = max(claims, key=claims.__getitem__)
        claims = {
            person: claim
            for person, claim in claims.items()
            if person is best
            or claim >= _RARE * claims[best]
            and len(person.uses) >= _MINOR * len(name.uses)
        }
        if len(claims) > 1:
            self._shared[name] = claims
            return None
        (owner,) = claims
        owner.add(name)
        return owner

    def _namesakes(self, word: str, *indexes: dict[str, list[Person]]) -> list[Person]:
        found = (person for index in indexes for person in index.get(word, ())[:MAX_NAMESAKES])
        return list(dict.fromkeys(found))

    def _add_full_name(self, name: Name) -> None:
        given, surname = name.own[0], name.own[-1]
        is_wife = _is_married(name) and self._dictionary(given).female <= -LIKELY
        fitting = [
            person
            for person in dict.fromkeys(
                self._namesakes(surname, self._by_surname) + self._namesakes(given, self._by_given)
            )
            if person.is_wife == is_wife and self._fits_full_name(name, person)
        ]
        exact = [p for p in fitting if (p.fullest, p.generation) == (name.own, name.generation)]
        if fitting:
            person = self._share(name, {p: len(p.uses) for p in exact or fitting})
        else:
            person = self._new(name)
            person.is_wife = is_wife
        if person is None:
            return
        if person not in self._by_surname[surname][-MAX_NAMESAKES:]:
            self._by_surname[surname].append(person)
        if len(given) > 1 and not is_wife:
            self._call(person, given)

    def _fits_full_name(self, name: Name, person: Person) -> bool:
        own, other = name.own, person.fullest
        if name.generation and person.generation and name.generation != person.generation:
            return False
        if genders_clash(shown_gender(name), person.shown):
            return False
        styles = {title.style for title in (name.title, *person.titles) if title}
        if styles >= {Style.MARRIED, Style.UNMARRIED}:
            return False
        if own == other and name.generation == person.generation:
            return True
        # Who goes by a middle name is introduced in full. A later, fuller name is a relative's.
        drops_given_name = own[0] in other[1:-1] and self._dictionary(other[0]).is_given_name
        if drops_given_name and name.uses[0] < person.uses[0]:
            return False
        related = abbreviates(own, other) or (
            abbreviates(own[1:], other[1:]) and self._are_variants(own[0], other[0])
        )
        return related and not are_apart(name.uses, person.uses)

    def _are_variants(self, first: str, second: str) -> bool:
        look_up = self._dictionary
        return not genders_clash(look_up(first).female, look_up(second).female) and (
            is_short_for(first, second, look_up)
            or is_short_for(second, first, look_up)
            or min(len(first), len(second)) > 2
            and (first.startswith(second) or second.startswith(first))
        )

    def _add_given_name(self, name: Name) -> None:
        word = name.own[0]
        fitting = [p for p in self._namesakes(word, self._by_given) if _may_be(name, p)]
        # Who is always "Lady Catherine" is not plain "Catherine".
        fitting = [person for person in fitting if not _is_always_titled(person)] or fitting
        if fitting:
            self._share(name, {person: len(person.uses) for person in fitting})
        elif name.personal > 0 or self._is_pet_name(name):
            self._call(self._new(name), word)

    def _is_pet_name(self, name: Name) -> bool:
        word = name.own[0]
        is_new = not self._dictionary(word).is_word and not self._dictionary(word).is_place
        return is_new and len(name.uses) >= HABIT and not self._words.isdisjoint(stems(word))

    def _join_nicknames(self) -> None:
        """Join each person who has one name to the best known person for whose name it is short."""
        claimants = {person for claims in self._shared.values() for person in claims}
        joined: set[Person] = set()
        for person in sorted(self.everyone, key=lambda person: len(person.uses)):
            is_surname = bool(person.titles.keys() - {MISS}) and not person.given
            if len(person.fullest) > 1 or is_surname or person in claimants:
                continue
            owners = {other for other in self._nicknamed(person) if other not in joined}
            if owners:
                owner = max(owners, key=lambda other: (len(other.uses), other.uses[0]))
                self._call(owner, person.fullest[0])
                for name in person.names:
                    owner.add(name)
                joined.add(person)
        self.everyone = [person for person in self.everyone if person not in joined]

    def _nicknamed(self, person: Person) -> Iterator[Person]:
        """The others for whose name this person's is short, and who keep the same company."""
        (word,), uses = person.fullest, person.uses
        facts = self._dictionary(word)
        # Jack and Harry are as often names in their own right.
        is_habit = len(uses) >= HABIT or facts.name_frequency < VERY_COMMON_GIVEN_NAME
        found = [self._namesakes(formal, self._by_given) for formal in facts.short_for]
        found += [
            self._namesakes(other, self._by_given, self._by_surname)
            for other in (*stems(word), word + word[-1] + "y", word + word[-1] + "ie")
            if is_short_for(word, other, self._dictionary)
        ]
        for other in chain.from_iterable(found):
            if (
                other is not person
                and (is_habit or len(other.fullest) > 1)
                and not genders_clash(person.female, other.female)
                and not are_apart(uses, other.uses)
                and shared_scenes(uses, other.uses) >= _SAME_SCENES
            ):
                yield other

    def _add_titled(self, name: Name) -> None:
        assert name.title
        word = name.own[0]
        namesakes = self._namesakes(word, self._by_surname, self._by_given)
        fitting = [person for person in namesakes if self._fits_title(name, person)]
        if _is_married(name):
            fitting = [p for p in fitting if not _has_style(p.names, Style.UNMARRIED)] or fitting
        if name.title != MISS:
            fitting = [person for person in fitting if name.title in person.titles] or fitting
        if fitting:
            self._share(name, {person: _claim(name, person) for person in fitting})
            for person in self._shared.get(name, ()):
                person.titles[name.title] += len(name.uses) // len(fitting)
        else:
            self._by_surname[word].append(self._new(name))

    def _fits_title(self, name: Name, person: Person) -> bool:
        word = name.own[0]
        if not _may_be(name, person):
            return False
        if word in person.given:
            return len(name.uses) >= HABIT or not are_apart(name.uses, person.uses)
        # In a family with a Miss, the women who go by their given names are the daughters.
        is_daughter = word in self._misses and person.goes_by_given_name
        if _is_married(name) and is_daughter and name.title not in person.titles:
            return False
        return (
            not titles_clash(name, person)
            and not are_apart(name.uses, person.uses)
            and _is_introduced(name, person)
        )

    def _add_surname(self, name: Name) -> None:
        word = name.own[0]
        fitting = [
            person
            for person in self._namesakes(word, self._by_surname, self._by_given)
            if _may_be(name, person)
        ]
        # Where women are called Mrs and Miss, a bare surname is a man's.
        untitled = [p for p in fitting if word in p.given or not _is_mrs_or_miss(p)]
        if name.female < LIKELY:
            fitting = untitled or fitting
        if len(name.uses) >= HABIT:
            fitting = [p for p in fitting if not are_apart(name.uses, p.uses)] or untitled
        if fitting:
            self._share(name, {person: _claim(name, person) for person in fitting})
        elif name.personal > 0:
            self._new(name)

    def _settle_each_use(self) -> None:
        """Give each use of a shared name to the claimant who is the most salient there."""
        claimants = {person for claims in self._shared.values() for person in claims}
        events: list[tuple[Use, Person | Name]] = [(u, p) for p in claimants for u in p.uses]
        events += [(use, name) for name in self._shared for use in name.uses]
        latest: dict[Person, tuple[float, int]] = {}  # the salience, and the sentence that had it

        def salience(person: Person, segment: int) -> float:
            value, then = latest.get(person, (0.0, segment))
            return value * 0.5 ** ((segment - then) / _HALF_LIFE)

        for use, owner in sorted(events, key=lambda event: event[0]):
            if isinstance(owner, Name):
                ranks = {
                    person: (
                        not stands_beside(use, person.uses),
                        claim * (_BACKGROUND + salience(person, use.segment)),
                    )
                    for person, claim in self._shared[owner].items()
                }
                owner = self.of_row[use.row] = max(ranks, key=ranks.__getitem__)
            gain = _SUBJECT if use.is_subject else _OTHER
            latest[owner] = salience(owner, use.segment) + gain, use.segment


def _has_style(names: Iterable[Name], *styles: Style) -> bool:
    return any(name.title and name.title.style in styles for name in names)


def _is_married(name: Name) -> bool:
    return _has_style([name], Style.MARRIED) or bool(name.title and name.title.word == "lady")


def _is_mrs_or_miss(person: Person) -> bool:
    return _has_style(person.names, Style.MARRIED, Style.UNMARRIED)


def _is_always_titled(person: Person) -> bool:
    return all(_has_style([name], Style.NOBLE, Style.OFFICE) for name in person.names)


def _may_be(name: Name, person: Person) -> bool:
    generations = {name.generation, person.generation} - {""}
    pronouns = {title.pronoun for title in (name.title, *person.titles) if title} - {None}
    return (
        len(generations) < 2
        and len(pronouns) < 2
        and not genders_clash(shown_gender(name), person.female)
    )


def _is_introduced(name: Name, person: Person) -> bool:
    """Whether the text gives a reason to take "Mr. Tilney" for this bearer of the surname."""
    assert name.title
    if name.title in person.titles:
        return True
    if name.title.style == Style.OFFICE or len(person.fullest) == 1:
        return True
    is_known = person.uses[0] < name.uses[0]
    if not person.goes_by_given_name:  # a report gives the full name, then title and surname
        return is_known or len(name.uses) >= HABIT
    return not name.is_elder and (len(name.uses) >= HABIT or is_known and not _is_married(name))


def _claim(name: Name, person: Person) -> float:
    """How much a person goes by a surname, and is spoken of where it is used.

    "Miss Bennet" is the eldest sister, and "Miss Lydia" is so called because she is not.
    """
    claim = person.uses_of(name.own[0]) * (_ANY_SCENE + shared_scenes(name.uses, person.uses))
    is_younger = name.title == MISS and any(
        other.title == MISS and other.own[0] in person.given for other in person.names
    )
    return claim * (_YOUNGER if is_younger else 1.0)
