"""The entities that a pronoun, a description or a short name could mean.

The ranker compares a mention with nearby clusters, and leaves "the bank" unlinked where the bank
was named pages ago. Here the entities are indexed by their nouns and types, so that a mention
finds its few candidates at any distance.
"""

import math
import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from functools import cached_property, lru_cache

from spacy.tokens import Span

from ..core.arrays import Array
from ..english import nouns
from ..english.edit_words import FUNCTION_WORDS
from ..english.entity_types import PUBLIC_TYPES
from ..english.legal import is_legal_form
from ..english.main_mention import trimmed
from ..english.pronouns import is_pronoun_word
from ..english.titles import TITLE_OF
from ..entities import Cast, Entity
from .noun_phrases import bare, is_plural
from .referents import Referent, Referents

MAX_RECENT = 3  # entities that are taken from each index
MAX_BACK = 40  # entries of an index that are searched for them
MAX_NOUNS = 12  # of an entity, the most used, that are compared with a description's noun
OPENING = 3  # the mentions that a title or a first sentence starts with
_WORD = re.compile(r"[^\W_]+")
_POSSESSIVE = re.compile(r"['’]s\b")
_AFTER_HEAD = re.compile(r",| (?:of|in|on|at|for|from|by|with|to|that|who|which|\w{3,}ed) ")


def content_words(text: str) -> list[str]:
    """Return a text's words in lower case, less determiners, possessives, "of" and "and"."""
    words = _WORD.findall(_POSSESSIVE.sub("", text).replace(".", "").casefold())
    return [word for word in words if word not in FUNCTION_WORDS]


@lru_cache(maxsize=2)
def _spaced_words(text: str) -> str:
    return f" {' '.join(content_words(text))} "


def noun_of(mention: Span) -> str:
    """Return the head of a mention in lower case, and in the singular if it is a common noun."""
    root = mention.root
    return (root.lemma_.lower() if root.tag_ == "NNS" else "") or root.lower_


def _head_of(phrase: str) -> str:
    """Return the last word of a noun phrase that stands before its first preposition or clause."""
    words = content_words(_AFTER_HEAD.split(phrase, maxsplit=1)[0])
    return next((word for word in reversed(words) if not word.isdigit()), "")


class Profile:
    """What a document says of one entity."""

    def __init__(self, entity: Entity, rows: list[int], referents: Referents) -> None:
        self.entity, self.rows, self._referents = entity, sorted(rows), referents
        self.name = content_words(entity.name)
        self.name_head = _head_of(entity.name)
        self.noun_rows = [row for row in self.rows if referents.is_nominal[row]]
        mentions = [referents.spans[row] for row in self.noun_rows]
        self.nouns = Counter(noun_of(span) for span in mentions if span.root.tag_ in ("NN", "NNS"))
        # The nouns of its appositions and predicates, which are descriptions but no mentions.
        definite = (span for span in mentions if span[0].lower_ not in ("a", "an"))
        wordings = {bare(trimmed(span).text) for span in definite}
        self.predicates = {
            _head_of(phrase) for phrase in entity.descriptions if bare(phrase) not in wordings
        }
        # A title such as "2022 West Java earthquake" identifies its subject as a name does.
        self.opens_document = self.rows[0] < OPENING
        self._has_name = any(word[0].isupper() for word in entity.name.split()[1:])
        self.is_identified = entity.is_named or self.opens_document and self._has_name

    def last_before(self, row: int) -> int:
        """Return its last mention before a row, or -1."""
        before = bisect_left(self.rows, row)
        return self.rows[before - 1] if before else -1

    @cached_property
    def naming_row(self) -> int:
        """The first mention that has the most of the name's words."""
        name, spans = set(self.name), self._referents.spans
        return max(self.rows, key=lambda row: len(name & set(content_words(spans[row].text))))

    @cached_property
    def referent(self) -> Referent:
        """The cluster that bears the name. An entity may consist of several."""
        return self._referents.of_row[self.naming_row]

    @cached_property
    def words(self) -> set[str]:
        """The words of its names and descriptions."""
        entity = self.entity
        return set(content_words(" ".join([entity.name, *entity.aliases, *entity.descriptions])))

    @cached_property
    def usual_name(self) -> str | None:
        """The alias that the text prefers to the name, if it is no part of it: a stage name."""
        names, spans = [self.entity.name, *self.entity.aliases[:1]], self._referents.spans
        uses = Counter(tuple(content_words(spans[row].text)) for row in self.noun_rows)
        usual = max(names, key=lambda name: uses[tuple(content_words(name))])
        return usual if set(content_words(usual)).isdisjoint(self.name) else None

    @cached_property
    def is_plural(self) -> bool:
        """Whether its name takes a plural verb."""
        return bool(self.entity.members) or is_plural(self.referent.main)

    @cached_property
    def stated_nouns(self) -> list[str]:
        """The nouns by which its name and its predicates say what kind of thing it is."""
        if self.entity.is_named and self.entity.type == "person":  # "Captain", but not "Baker"
            in_name = [word for word in self.name[:-1] if not nouns.is_given_name(word)]
        elif self.entity.is_named and not nouns.is_common(self.name_head):
            in_name = self.name  # "Storm" in "Storm Eunice"
        else:
            in_name = [self.name_head]  # a State Legislature is no state
        return list(dict.fromkeys([*in_name, *sorted(self.predicates)]))[:MAX_NOUNS]

    @cached_property
    def name_classes(self) -> set[int]:
        """The WordNet synsets that its name is an instance of: "island" for "Crete"."""
        is_listed = self.entity.is_named and self.entity.type != "person"
        return nouns.classes(" ".join(self.name), is_name=True) if is_listed else set()

    @cached_property
    def classes(self) -> set[int]:
        """The WordNet synsets that its stated nouns fall under."""
        return set().union(*map(nouns.classes, self.stated_nouns))

    @cached_property
    def vectors(self) -> Array:
        """The word vectors of its stated nouns, and of those that its mentions use most."""
        used = [noun for noun, _ in self.nouns.most_common(MAX_NOUNS)]
        return nouns.vectors(self.stated_nouns + used)

    def is_a(self, noun: str) -> bool:
        """Return whether its name or a predicate says that it is of this kind."""
        is_instance = not nouns.senses(noun).isdisjoint(self.name_classes)
        return is_instance or noun in self.stated_nouns

    def is_named_in(self, text: str) -> bool:
        """Return whether a text has its name. A proper name of one word must have its capital."""
        if self.entity.is_named and len(self.name) == 1:
            text = " ".join(word for word in text.split() if not word.islower())
        return f" {' '.join(self.name)} " in _spaced_words(text)

    def is_named_by(self, words: Iterable[str]) -> bool:
        """Return whether a mention of it with these words tells a reader what its name does.

        Two words of a person's name are enough. A description must gain a name or two words.
        """
        entity, own, name = self.entity, set(words), self.name
        while entity.type == "person" and len(name) > 1 and name[0] in TITLE_OF:
            name = name[1:]
        missing = [word for word in name if word not in own]
        if not missing or not own:
            return not missing
        if not entity.is_named:
            return len(missing) == 1 and self.name_head in own and not self._has_name
        shared = [word for word in name if word in own]
        if entity.type == "person":
            return len(shared) > 1
        return len(shared) > 1 and missing == name[-1:] and is_legal_form(missing[0])


class Candidates:
    """The entities that a context line can name, by their mentions, nouns and types."""

    def __init__(self, referents: Referents, cast: Cast) -> None:
        self._referents = referents
        profiles = {
            entity.i: Profile(entity, rows, referents)
            for entity, rows in zip(cast.entities, cast.rows, strict=True)
            if entity.type != "time" and (entity.is_named or not is_pronoun_word(entity.name))
        }
        self.of_row = {
            row: profiles[entity.i] for row, entity in cast.of_row.items() if entity.i in profiles
        }
        self._most_mentions = max((len(p.rows) for p in profiles.values()), default=1)
        self._rows: dict[Hashable, list[int]] = defaultdict(list)
        self._most_mentioned: dict[Hashable, Profile] = {}
        for profile in profiles.values():
            for key in _keys(profile):
                self._rows[key] += profile.rows
                if len(profile.rows) > len(self._most_mentioned.setdefault(key, profile).rows):
                    self._most_mentioned[key] = profile
        for rows in self._rows.values():
            rows.sort()

    def with_noun(self, noun: str, row: int) -> list[Profile]:
        """Return entities that have this word in their name, or are called by it, latest first."""
        return self._near(("noun", noun), row)

    def of_kind(self, noun: str, row: int) -> list[Profile]:
        """Return named entities that are said or known to be of a noun's kind, latest first."""
        keys = [("kind", noun), *(("class", sense) for sense in sorted(nouns.senses(noun)))]
        return [profile for key in keys for profile in self._near(key, row)]

    def of_type(self, row: int) -> list[Profile]:
        """Return named entities of the type that the ranker gives a mention, latest first."""
        types = self._referents.prediction.columns.get("types")
        if types is None:
            return []
        return self._near(("type", PUBLIC_TYPES[int(types[row].argmax())]), row)

    def prominence(self, profile: Profile) -> float:
        """Return how often an entity is mentioned, from 0 to 1 for the one mentioned most."""
        return math.sqrt(len(profile.rows) / self._most_mentions)

    def subject(self) -> Profile | None:
        """Return the named entity that the document mentions most."""
        return self._most_mentioned.get("named")

    def _near(self, key: Hashable, row: int) -> list[Profile]:
        """Return the entities that were mentioned last before a row, and the most mentioned one."""
        if key not in self._rows:
            return []
        rows = self._rows[key]
        end = bisect_left(rows, row)
        recent = dict.fromkeys(self.of_row[r] for r in reversed(rows[max(end - MAX_BACK, 0) : end]))
        return list(dict.fromkeys([*list(recent)[:MAX_RECENT], self._most_mentioned[key]]))


def _keys(profile: Profile) -> Iterator[Hashable]:
    entity = profile.entity
    used = (noun for noun, _ in profile.nouns.most_common(MAX_NOUNS))
    words = {*used, *profile.stated_nouns, *(profile.name if entity.is_named else ())}
    yield from (("noun", word) for word in words)
    if entity.is_named:
        yield from ("named", ("type", entity.type))
    if profile.is_identified:
        yield from (("kind", noun) for noun in profile.stated_nouns)
        yield from (("class", sense) for sense in profile.name_classes)
