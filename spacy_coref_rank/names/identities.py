"""Which mentions name the same entity, settled over the whole document before ranking."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..annotations.naming import Naming
from ..core.arrays import Array, mix, string_id
from ..core.weights import Weights
from ..english.entity_types import ORGANIZATION, PERSON
from ..english.name_span import CERTAIN
from ..english.name_words import COMPASS_WORDS
from ..english.word_facts import dictionary_of
from ..english.word_tables import FEMALE, MALE, WordTables
from ..mentions import schema as s
from ..mentions.finder import Spans
from ..syntax.words import Words
from .attributes import describe, is_clearly_a_person
from .company import latest_before
from .couples import mark_they_of_two
from .definitions import find_definitions
from .finding import FoundNames
from .genders import add_pronoun_evidence
from .identity import SURE, Identity
from .introductions import introduced_speakers
from .linking import PART, Judge, LinkClassifier, Linker
from .prose import Range
from .spans import with_whole_names, without_fillers
from .term_mentions import with_terms
from .terms import settle_terms, undefined_terms
from .uses import Spelling, Use, quotation_stretches, spellings_by_document

SURE_NAME = 0.7  # the tagger's probability from which a use is tied to its identity
_SAME_SPELLING = 2.0  # what the ranker adds for an earlier use of a name that is left to it
_GENDERED = frozenset({s.HE, s.SHE})
_IDENTITY_SALT = 12  # keeps identities apart from the other hashes in the decoder's index


class Leaning(NamedTuple):
    """The log-odds that a mention names the entity of an earlier one, for the ranker to add."""

    row: int
    antecedent: int
    score: float


@dataclass
class Identities:
    """What the decoder and the passes after it need beside the mention table, by its rows."""

    # The uses of each name that is left to the ranker, and the classifier's scores for them.
    namesakes: list[list[int]] = field(default_factory=list)
    leanings: list[Leaning] = field(default_factory=list)
    flags: dict[int, Naming] = field(default_factory=lambda: defaultdict(lambda: Naming(0)))
    names: dict[int, Range] = field(default_factory=dict)  # the words of a mention's name
    types: dict[int, Array] = field(default_factory=dict)  # the probability of each, for that name
    bearers: dict[int, int] = field(default_factory=dict)  # a hash of the entity that it names

    def rows_with(self, flag: Naming) -> list[int]:
        """Return the rows that have a flag, in order."""
        return sorted(row for row, flags in self.flags.items() if flag in flags)


def with_names(words: Words, spans: Spans, found: FoundNames) -> Spans:
    """Mend the finder's spans where names and definitions say better."""
    spans = without_fillers(words, spans)
    if found.names.names:
        spans = with_whole_names(spans, found.names)
    definitions = find_definitions(words)
    return with_terms(words, spans, definitions) if definitions and len(spans.start) else spans


def settle_identities(mentions: Array, found: FoundNames, weights: Weights) -> Identities:
    """Fill ``identity`` and ``identity_is_sure``, and mend the classes and genders of names."""
    words, identities = found.names.words, Identities()
    keys: dict[int, Hashable] = {}  # by row; equal for the mentions of one entity
    if found.names.names:
        judge = weights.load_or_bundled(PART, LinkClassifier)
        for spellings, linker in link_documents(mentions, found, weights, judge):
            keys.update(linker.of_row)
            keys.update(introduced_speakers(spellings, linker.of_row, words))
            _note_uses(mentions, words, spellings, linker.of_row, identities)
    if definitions := find_definitions(words):
        _note_terms(mentions, *settle_terms(mentions, words, definitions, keys), identities)
        dictionary = dictionary_of(weights.load("lexicon", WordTables))
        for row in undefined_terms(keys, identities.names, words, definitions, dictionary):
            identities.flags[row] |= Naming.TERM
    if keys:
        _fill(mentions, words, keys, identities)
    mark_they_of_two(mentions, words)
    return identities


def link_documents(
    mentions: Array, found: FoundNames, weights: Weights, judge: Judge
) -> Iterator[tuple[list[Spelling], Linker]]:
    """Yield the spellings of each document that has a name, and their identities."""
    dictionary = dictionary_of(weights.load("lexicon", WordTables))
    stretch = quotation_stretches(found.names.words)
    documents = spellings_by_document(mentions, found.names, stretch)
    if not _GENDERED.isdisjoint(mentions["kind"].tolist()):
        add_pronoun_evidence((each for listed in documents for each in listed), mentions, stretch)
    has_lexicon = any(mentions["known"].tolist())
    for spellings in documents:
        for spelling in spellings:
            spelling.is_speaker = any(use.name.start in found.speakers for use in spelling.uses)
            spelling.is_party = any(use.name.start in found.parties for use in spelling.uses)
            if spelling.is_speaker:
                spelling.types = CERTAIN[PERSON]
            if has_lexicon:
                _follow_lexicon(spelling, mentions[spelling.first_row])
        yield spellings, Linker(spellings, judge, dictionary)


def _follow_lexicon(spelling: Spelling, first: Array) -> None:
    """The user knows best who is a person, and of which gender."""
    if first["known"] and first["kind"] == s.NAME:
        if bool(first["personal_name"]) != (spelling.personal > 0.5):
            spelling.types = CERTAIN[PERSON if first["personal_name"] else ORGANIZATION]
        spelling.female = {FEMALE: SURE, MALE: -SURE}.get(int(first["gender"]), 0.0)


def _note_uses(
    mentions: Array,
    words: Words,
    spellings: list[Spelling],
    of_row: dict[int, Identity],
    identities: Identities,
) -> None:
    """Record each use's name and type, and describe its mention."""
    uses: dict[Identity, list[tuple[Spelling, Use]]] = defaultdict(list)
    for spelling in spellings:
        for use in spelling.uses:
            uses[of_row[use.row]].append((spelling, use))
    start, refers, kind = (mentions[name] for name in ("start", "refers", "kind"))
    for identity, own in uses.items():
        is_person, types = is_clearly_a_person(identity), identity.types
        for spelling, (row, name, *_, before) in own:
            first = name.shown_start(words) if name.score else name.start  # all of "Speaker 1"
            identities.names[row] = max(first, start.item(row)), name.end
            identities.types[row] = (spelling.types + types) / 2
            flags = Naming.PERSON if is_person else Naming(0)
            if spelling.is_speaker:
                flags |= Naming.SPEAKER if name.score else Naming.SPEAKER | Naming.TERM
            elif (
                before in COMPASS_WORDS
                or not (is_person or refers[row])
                or spelling.score < SURE_NAME
            ):
                flags |= Naming.LOOSE
            identities.flags[row] = flags
            if kind[row] == s.COORDINATION:  # "Marks and Spencer" is one name
                kind[row], mentions["number"][row] = s.NAME, s.SINGULAR
        describe(mentions, (use.row for _, use in own), identity)


def _note_terms(
    mentions: Array, terms: dict[int, Range], long_forms: dict[int, Range], identities: Identities
) -> None:
    for row, place in {**long_forms, **terms}.items():
        identities.flags[row] &= ~Naming.LOOSE
        if row in terms:
            identities.flags[row] |= Naming.TERM
            mentions["is_term"][row] = 1
        # A report may define "we", which is no name for all that.
        if not s.IS_PERSONAL[mentions["kind"][row]] and (
            row in terms or row not in identities.names
        ):
            identities.names[row] = place


@lru_cache(maxsize=1 << 12)
def _identity_of(number: int) -> int:
    return int(mix(np.array([number], np.int64), _IDENTITY_SALT)[0])


def _fill(mentions: Array, words: Words, keys: dict[int, Hashable], identities: Identities) -> None:
    """Number the entities in the mention table, but for the uses that are left to the ranker."""
    rows_of: dict[Hashable, list[int]] = defaultdict(list)
    for row in sorted(keys):
        rows_of[keys[row]].append(row)
    identity, is_sure, outer = (mentions[f] for f in ("identity", "identity_is_sure", "outer"))
    flags = identities.flags
    for number, (key, rows) in enumerate(rows_of.items(), 1):
        firm, likeliest = [row for row in rows if Naming.LOOSE not in flags[row]], rows
        if isinstance(key, Identity) and key.perhaps and not mentions["is_term"][rows].any():
            other, probability = key.perhaps
            identities.leanings += _leanings(key, other, probability)
            identities.namesakes.append(firm)
            firm = []
            likeliest = rows_of[keys[other.uses[0].row]] if probability > 0.5 else rows
        identities.bearers.update(dict.fromkeys(rows, _hash_of(mentions, words, likeliest[0])))
        for row in firm:
            identity[row], is_sure[row] = _identity_of(number), 1
        for row in rows:
            # In "her brother Tom" and "the Orchard Board (OB)", the whole phrase is the mention.
            if keys.get(outer.item(row)) == key:
                flags[row] |= Naming.REPEAT
                is_sure[row] = 0


def _hash_of(mentions: Array, words: Words, row: int) -> int:
    """Hash a mention by what does not depend on the other Docs of its batch."""
    head = mentions["head"].item(row)
    place = words.start_char.item(head), row - mentions["document_start"].item(row)
    return string_id(f"{words.spelling(head).text} {place}")


def _leanings(own: Identity, other: Identity, probability: float) -> Iterator[Leaning]:
    """Score each use for the latest use of the other name, and of its own."""
    odds = math.log(probability / (1 - probability))
    pairs = [(use, other, odds) for use in own.uses] + [(other.uses[0], own, odds)]
    for use, earlier, score in pairs + [(use, own, _SAME_SPELLING) for use in own.uses]:
        if (antecedent := latest_before(use, earlier.uses)) >= 0:
            yield Leaning(use.row, antecedent, score)
