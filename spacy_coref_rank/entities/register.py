"""One list of entities over many documents. It keeps names and counts, and no text or offsets."""

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from ..english.legal import LEGAL_FORMS, SHORT_LEGAL_FORM
from ..english.titles import TITLE_OF, Style
from .entity import Entity

MAX_ALIASES = 50  # kept for each entity, and as many descriptions
MAX_DESCRIPTIONS = 5  # in a row
# Types whose one-word names, such as "Lisbon" and "Microsoft", mean one thing in any document.
_UNIQUE_BY_ONE_WORD = ("place", "organization")


class Row(NamedTuple):
    """An entity over all the documents."""

    name: str
    type: str
    pronoun: str | None
    aliases: list[str]
    mentions: int
    documents: int
    entity: int  # its id: the entities are numbered from 0 by their first mention
    descriptions: list[str]
    known_id: str | None
    named: bool


@dataclass
class _Tally:
    number: int
    names: Counter[str] = field(default_factory=Counter)  # by the mentions under each
    aliases: Counter[str] = field(default_factory=Counter)  # by documents
    descriptions: Counter[str] = field(default_factory=Counter)  # by documents
    types: Counter[str] = field(default_factory=Counter)
    pronouns: Counter[str] = field(default_factory=Counter)
    documents: int = 0
    last_document: int = -1
    known_id: str | None = None
    is_named: bool = False

    def add(self, entity: Entity, document: int) -> None:
        mentions = len(entity.offsets)
        self.names[entity.name] += mentions
        self.types[entity.type] += mentions
        if entity.pronoun:
            self.pronouns[entity.pronoun] += mentions
        _count(self.aliases, entity.aliases)
        _count(self.descriptions, entity.descriptions)
        self.known_id, self.is_named = entity.known_id, entity.is_named
        if document != self.last_document:
            self.documents, self.last_document = self.documents + 1, document

    def row(self) -> Row:
        name = max(self.names, key=lambda name: (len(_words(name)), self.names[name]))
        others = [other for other, _ in (self.aliases + Counter(list(self.names))).most_common()]
        descriptions = [each for each, _ in self.descriptions.most_common(MAX_DESCRIPTIONS + 1)]
        descriptions = [each for each in descriptions if _words(each) != _words(name)]
        return Row(
            name=name,
            type=self.types.most_common(1)[0][0],
            pronoun=self.pronouns.most_common(1)[0][0] if self.pronouns else None,
            aliases=[other for other in others if _words(other) != _words(name)],
            mentions=self.names.total(),
            documents=self.documents,
            entity=self.number,
            descriptions=descriptions[:MAX_DESCRIPTIONS],
            known_id=self.known_id,
            named=self.is_named,
        )


def _count(counts: Counter[str], phrases: Iterable[str]) -> None:
    for phrase in phrases:
        if phrase in counts or len(counts) < MAX_ALIASES:
            counts[phrase] += 1


class Register:
    """Merges the entities of documents by their names, where a name can mean only one of them.

    A person needs a given name and a surname. A bare surname, a description such as "the company"
    and a defined term such as "the Supplier" each stay with their own document. The entities of
    one known entry are always merged, and with no others.
    """

    def __init__(self) -> None:
        self._tallies: list[_Tally] = []
        self._by_name: dict[Hashable, list[tuple[str, _Tally]]] = {}  # with each one's legal form
        self._documents = 0

    def add(self, entities: Iterable[Entity]) -> list[int]:
        """Count the entities of one more document, and return the id of each."""
        ids = []
        for entity in entities:
            tally = self._tally_of(entity)
            tally.add(entity, self._documents)
            ids.append(tally.number)
        self._documents += 1
        return ids

    def rows(self) -> list[Row]:
        """Return a row for each entity, the most mentioned first."""
        return sorted((tally.row() for tally in self._tallies), key=lambda row: -row.mentions)

    def _tally_of(self, entity: Entity) -> _Tally:
        key, form = _key(entity)
        namesakes = self._by_name.setdefault(key, []) if key else []
        fitting = [
            (own, tally)
            for own, tally in namesakes
            if (entity.known_key or not _genders_clash(entity, tally))
            and (own == form or "" in (own, form))
        ]
        if len(fitting) > 1:  # "Norvale", beside "Norvale Ltd" and "Norvale Inc"
            fitting = [(own, tally) for own, tally in fitting if own == form]
        if fitting:
            own, tally = fitting[0]
            namesakes[[other is tally for _, other in namesakes].index(True)] = own or form, tally
            return tally
        self._tallies.append(_Tally(len(self._tallies)))
        namesakes.append((form, self._tallies[-1]))
        return self._tallies[-1]


def _genders_clash(entity: Entity, tally: _Tally) -> bool:
    other = {"he": "she", "she": "he"}.get(entity.pronoun or "")
    return other in tally.pronouns


def _words(name: str) -> list[str]:
    words = name.casefold().replace(".", "").replace(",", " ").replace("’", "'").split()
    return words[1:] if words[:1] == ["the"] and len(words) > 1 else words


def _key(entity: Entity) -> tuple[Hashable, str]:
    """Return the key by which an entity is merged (None if it is not), and its legal form."""
    words, form = _words(entity.name), ""
    if entity.known_key:
        return entity.known_key, form
    if not entity.is_named or not words:
        return None, form
    if entity.type == "person":
        title = TITLE_OF.get(words[0])
        own = words[1:] if title else words
        is_wife = title is not None and title.style == Style.MARRIED
        return (("person", is_wife, *own) if len(own) > 1 else None), form
    if len(words) > 1 and (words[-1] in LEGAL_FORMS or words[-1] in SHORT_LEGAL_FORM):
        form = SHORT_LEGAL_FORM.get(words[-1], words[-1])
        words = words[:-1]
    if len(words) == 1 and not form:
        is_description = entity.name.lower().startswith("the ") and not entity.name[4:].isupper()
        if entity.type not in _UNIQUE_BY_ONE_WORD or is_description and entity.type != "place":
            return None, form
    return ("thing", *words), form
