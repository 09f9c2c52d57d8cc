"""Each use of a name, read with the evidence of whether it is a person's."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from ..core.arrays import Array, as_matrix
from ..english.titles import TITLE_OF, Title, is_courtesy
from ..english.word_facts import Dictionary
from ..english.wordlists import (
    GENERATIONS,
    GREETINGS,
    LEGAL_FORMS,
    NAME_PARTICLES,
    NAME_SUFFIXES,
    ORGANIZATION_WORDS,
)
from ..mentions import schema as s
from ..syntax.forms import TITLE
from ..syntax.labels import DEP, ENTITY, PROPER, TAG
from ..syntax.words import Words

MAX_NAME = 12  # words on either side of the head

_LINKS = frozenset("of for on and & the in de".split())  # inside the name of a thing
_GENERATIONS = GENERATIONS | {"i", "v", "junior", "senior"}
_AFTER_COMMA = LEGAL_FORMS | {"jr", "sr"}
_NO_ENTITY = ENTITY.among("NORP LANGUAGE DATE TIME PERCENT MONEY QUANTITY ORDINAL CARDINAL")
_PLACE = ENTITY.among("GPE LOC")
_THING = ENTITY.among("FAC ORG GPE LOC PRODUCT EVENT WORK_OF_ART LAW")
_NOT_IN_NAME = TAG.among("DT PRP PRP$ POS CC MD WRB WP WDT VBD VBZ IN RB UH")
_AFTER_NAME = frozenset({"s", "s.", "plc"})
_ENDEARMENTS = frozenset("dear dearest darling poor".split())
_QUOTATION_MARKS = frozenset(['"', "``", "''", "«", "»"])

# What one use says for a person's name; a negative number speaks for a thing's.
_COURTESY, _TITLE, _RECOGNISED, _ACTS, _ARTICLE, _LOCATED = 4.0, 1.0, 1.0, 0.5, -1.5, -1.5
_SAYS_ENTITY = (_RECOGNISED * ENTITY.among("PERSON") - _RECOGNISED * _THING).tolist()
# What the words themselves say.
_GIVEN_NAME, _COMMON_NOUN, _KNOWN_PLACE, _SHARED_SURNAME, _COMPANY = 1.0, -1.0, -1.0, 1.5, -5.0
_ENDEARED = 1.0
_STARTS_WITH_NOUN = -3.5  # as Hurricane Katrina does; it fades, for so do some nicknames

_PLACE_AND_ROLE = itemgetter(
    *map(list(s.MENTION.names or ()).index, "start end segment verb document_start role".split())
)


class Use(NamedTuple):
    """One mention that has a name."""

    row: int
    start: int  # the name's words, with its titles
    end: int
    segment: int
    verb: int
    stretch: int  # of text between quotation marks
    is_subject: bool


@dataclass(eq=False)
class Name:
    """One way of writing a name in one document, with all its uses."""

    words: tuple[str, ...]  # all of them, in lower case and without full stops
    own: tuple[str, ...]  # as a person's name: less the titles, roles and generation
    title: Title | None
    generation: str
    capitals: bool  # whether it is written like an acronym
    uses: list[Use] = field(default_factory=list)
    personal: float = 0.0  # above 0, it is more likely a person's than a thing's
    places: int = 0  # the uses that the entity recogniser takes for a place
    is_elder: bool = False  # it is told from a namesake as in "old Mr. Emerson"
    female: float = 0.0  # the evidence of the pronouns that follow it; below 0, for male

    @property
    def is_organization(self) -> bool:
        return len(self.words) > 1 and self.words[-1] in ORGANIZATION_WORDS

    @property
    def initials(self) -> str:
        return "".join(word[0] for word in self.own if word not in _LINKS)


def quotation_stretches(words: Words) -> Array:
    """Number the words so that two share a number if no quotation mark is between them."""
    if not words.has_any(_QUOTATION_MARKS):
        return np.zeros(len(words), np.int64)
    return words.has_form(_QUOTATION_MARKS).cumsum(dtype=np.int64)


def _anchors(mentions: Array, words: Words) -> list[tuple[int, int]]:
    """Return the row of each mention that has a name, and a word of that name.

    Beside those that the table marks, these are phrases whose head is spelled like a name of the
    document: the tagger takes "Small" for an adjective, and "Tom s" has lost its apostrophe.
    """
    fields = "kind", "start", "head", "name", "name_end", "personal_name", "document_start"
    kind, start, head, name, name_end, is_person, document = (mentions[f].tolist() for f in fields)
    anchors = {
        row: head[row] if kind[row] == s.NAME else name_end[row] - 1
        for row in range(len(name))
        if name[row]
    }
    # A document with one name has nothing to settle, whatever else is in its batch.
    n_names = Counter(document[row] for row in anchors)
    people = {
        (document[row], words.lower.item(at)) for row, at in anchors.items() if is_person[row]
    }
    for row in range(len(name)):
        if kind[row] == s.BARE_SINGULAR and not name[row]:
            word = head[row] - (words.spelling(head[row]).lower in _AFTER_NAME)
            if word >= start[row] and words.shape.item(word) == TITLE:
                is_cut = word < head[row] and PROPER[words.tag[word]]
                if is_cut or (document[row], words.lower.item(word)) in people:
                    anchors[row] = word
    return [(row, anchors[row]) for row in sorted(anchors) if n_names[document[row]] > 1]


def read_names(
    mentions: Array, words: Words, dictionary: Dictionary, stretch: Array
) -> list[list[Name]]:
    """Return the names of each document that has one."""
    reader, table = _Reader(words), as_matrix(mentions)
    documents: dict[int, dict[tuple[str, ...], Name]] = defaultdict(dict)
    for row, head in _anchors(mentions, words):
        low, high, segment, verb, document, role = _PLACE_AND_ROLE(table[row].tolist())
        label = words.entity.item(head)
        start, end = reader.extent(low, high, head, label == ENTITY["PERSON"])
        spelled = reader.spelled(start, end)
        names = documents[document]
        if not spelled or not spelled[0][0].isalnum():
            continue
        if _NO_ENTITY[label] and spelled not in names and spelled[0] not in TITLE_OF:
            continue
        if spelled not in names:
            names[spelled] = reader.parse(spelled, words.spelling(head).text.isupper())
        name = names[spelled]
        name.uses.append(Use(row, start, end, segment, verb, stretch.item(head), role == s.SUBJECT))
        acts = _ACTS if role in (s.SUBJECT, s.POSSESSOR) else 0.0
        name.personal += _SAYS_ENTITY[label] + acts + reader.context(start)
        name.is_elder |= name.title is not None and reader.follows_elder(start)
        name.places += bool(_PLACE[label])
    found = [[n for n in names.values() if n.own] for names in documents.values()]
    for names_of_document in found:
        _weigh(names_of_document, dictionary)
    return found


def _weigh(names: list[Name], dictionary: Dictionary) -> None:
    """Turn the sum over a name's uses into a mean, and add what its words and namesakes say."""
    for name in names:
        first, last = dictionary(name.own[0]), dictionary(name.own[-1])
        is_given = first.is_given_name or bool(first.short_for) and not first.is_word
        name.personal = name.personal / len(name.uses) + _GIVEN_NAME * is_given
        if name.title:
            name.personal += _COURTESY if is_courtesy(name.title) else _TITLE
        elif dictionary(" ".join(name.own)).is_place:
            name.personal += _KNOWN_PLACE
        if len(name.own) > 1 and last.is_plain_noun:
            name.personal += _COMMON_NOUN
        if len(name.own) > 1 and first.is_plain_noun and not first.name_frequency:
            is_role = first.noun_class == "person"
            name.personal += 0.0 if is_role else _STARTS_WITH_NOUN / len(name.uses)
        if name.is_organization or not _LINKS.isdisjoint(set(name.own) - NAME_PARTICLES):
            name.personal += _COMPANY
    titled = {name.own[-1] for name in names if name.title and name.personal > 0}
    alone = {name.own[0] for name in names if len(name.own) == 1 and name.personal > _RECOGNISED}
    initials = {name.initials for name in names if len(name.own) > 1}
    for name in names:
        if name.capitals and name.own[0] in initials and not dictionary(name.own[0]).is_given_name:
            name.personal = _COMPANY
        elif name.title and name.own[-1].endswith("s") and name.own[-1][:-1] in titled:
            name.personal = _COMPANY  # the Miss Bennets
        elif len(name.own) in (2, 3) and not name.title:
            last_is_noun = dictionary(name.own[-1]).is_plain_noun
            if name.own[-1] in titled or not last_is_noun and alone & {name.own[0], name.own[-1]}:
                name.personal += _SHARED_SURNAME


class _Reader:
    """Reads names word by word, from lists, which Python indexes faster than arrays."""

    def __init__(self, words: Words) -> None:
        self.words = words
        self.forms, self.form = words.forms, words.form.tolist()
        self.barred = _NOT_IN_NAME[words.tag].tolist()

    def _lower(self, word: int) -> str:
        return self.forms[self.form[word]].lower

    def _before(self, word: int) -> str:
        """The word before this one in its paragraph, in lower case."""
        return "" if self.words.newlines[word] > 1 else self._lower(word - 1)

    def _is_capital(self, word: int) -> bool:
        text = self.forms[self.form[word]].text
        return text[0].isalpha() and not (text.islower() or "--" in text or self.barred[word])

    def _joins(self, word: int) -> bool:
        """Whether a word without a capital belongs to the name on both sides of it."""
        lower = self._lower(word)
        if lower == "-":
            return bool(self.words.end_char[word] == self.words.start_char[word + 1])
        if lower == ".":
            return self._lower(word - 1) in TITLE_OF or len(self._lower(word - 1)) == 1
        return lower in NAME_PARTICLES

    def extent(self, low: int, high: int, head: int, is_person: bool) -> tuple[int, int]:
        """The run of capitalised words around a head, within a mention's ``low`` and ``high``."""
        start, end = head, head + 1
        if (title := TITLE_OF.get(self._before(low))) and is_courtesy(title):
            low -= self._is_capital(low - 1)
        low, high = max(low, head - MAX_NAME), min(high, head + MAX_NAME)
        while start > low:
            if self._is_capital(start - 1):
                start -= 1
            elif start - 1 > low and self._is_capital(start - 2) and self._joins(start - 1):
                start -= 2
            else:
                break
        titled = self._lower(start) in TITLE_OF and start < head
        word = end
        while word < high:
            lower = self._lower(word)
            numbered = word == end and lower[0].isdigit()
            if self._is_capital(word) or numbered or lower in ("i", "plc") and word == end:
                end = word + 1
            elif lower == "," and word + 1 < high:
                if self._lower(word + 1).replace(".", "") not in _AFTER_COMMA:
                    break
            elif word + 1 == high or not (
                self._joins(word) or lower in _LINKS and not (is_person or titled)
            ):
                break
            word += 1
        if start > low and self._lower(start - 1).isdigit() and not is_person:
            start -= 1  # the 2012 Olympics
        return start, end

    def spelled(self, start: int, end: int) -> tuple[str, ...]:
        lowers = [self._lower(word).replace(".", "") for word in range(start, end)]
        lowers = [lower for lower in lowers if lower not in ("", ",", "-")]
        # Old and Little also begin the names of places, which only lose a word by this.
        while len(lowers) > 1 and lowers[0] in GREETINGS:
            del lowers[0]
        return tuple(lowers)

    def follows_elder(self, start: int) -> bool:
        return not {"old", "elder"}.isdisjoint((self._before(start), self._lower(start)))

    def context(self, start: int) -> float:
        """What the word before a name says about it."""
        before = self._before(start)
        if not _ENDEARMENTS.isdisjoint((before, self._lower(start))):
            return _ENDEARED
        if before == "the":
            return _ARTICLE
        is_located = before in ("in", "into", "near") and self.words.dep[start - 1] == DEP["prep"]
        return _LOCATED if is_located else 0.0

    def parse(self, spelled: tuple[str, ...], capitals: bool) -> Name:
        """Read the words as a person's name, whether or not they are one."""
        own, title, generation = list(spelled), None, ""
        while len(own) > 1 and own[-1] in NAME_SUFFIXES - LEGAL_FORMS:
            own.pop()
        if len(own) > 1 and own[-1] in _GENERATIONS:
            generation = own.pop()
        last_role = max((i for i, word in enumerate(own[:-1]) if word in TITLE_OF), default=-1)
        if last_role >= 0:
            title, own = TITLE_OF[own[last_role]], own[last_role + 1 :]
        elif len(own) == 1 and own[0] in TITLE_OF and is_courtesy(TITLE_OF[own[0]]):
            own = []
        return Name(spelled, tuple(own), title, generation, capitals and len(spelled) == 1)
