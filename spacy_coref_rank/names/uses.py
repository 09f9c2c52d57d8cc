"""The names that a document's mentions bear, gathered by spelling."""

from collections import defaultdict
from dataclasses import dataclass, field
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from ..core.arrays import Array, as_matrix
from ..core.lazy import lazy
from ..english.entity_types import PERSON
from ..english.name_parts import NameParts, take_apart
from ..english.name_span import Name, NameIndex
from ..english.name_words import CONTRASTING_WORDS, ELDER_WORDS, QUOTATION_MARKS
from ..english.titles import TITLE_OF
from ..mentions import schema as s
from ..syntax.labels import TAG
from ..syntax.words import Words

_FIELDS = "start end head segment verb document_start role kind".split()
_READ_FIELDS = itemgetter(*map(list(s.MENTION.names or ()).index, _FIELDS))
_MONSIEUR = "m"
_POSSESSIVES = frozenset(TAG.codes("PRP$ POS"))


class Use(NamedTuple):
    """One mention that bears a name."""

    row: int
    name: Name
    segment: int
    verb: int
    stretch: int  # of text between quotation marks
    role: int
    before: str  # the word before the name, in lower case
    is_possessed: bool  # as in "his son Adam Reed" and "Ida's son Adam Reed"


@dataclass(eq=False)
class Spelling:
    """One way of writing a name in one document, with its uses in text order."""

    parts: NameParts
    written: tuple[str, ...]  # the words of one of its uses
    uses: list[Use] = field(default_factory=list)
    female: float = 0.0  # the log-odds that the pronouns after it give; below 0, for male
    # Two speakers of a transcript are never one entity, and nor are two parties to a contract.
    is_speaker: bool = False
    is_party: bool = False
    is_contrasted: bool = False  # it is a namesake's, as in "another Anna Berg"

    @property
    def words(self) -> tuple[str, ...]:
        return self.parts.words

    @property
    def first_row(self) -> int:
        return self.uses[0].row

    @property
    def is_acronym(self) -> bool:
        return len(self.words) == 1 and sum(map(str.isupper, self.written[0])) > 1

    @property
    def is_elder(self) -> bool:
        return self.parts.title is not None and any(u.before in ELDER_WORDS for u in self.uses)

    @lazy
    def types(self) -> Array:
        """The mean over its uses of the probability of each type."""
        return np.add.reduce([use.name.types for use in self.uses]) / len(self.uses)

    @lazy
    def score(self) -> float:
        """The mean over its uses of the probability that it is a name."""
        return sum(use.name.score for use in self.uses) / len(self.uses)

    @property
    def personal(self) -> float:
        """The probability that it is a person's."""
        return self.types.item(PERSON)


def quotation_stretches(words: Words) -> Array:
    """Number the words so that two share a number if no quotation mark is between them."""
    if not words.has_any(QUOTATION_MARKS):
        return np.zeros(len(words), np.int64)
    return words.has_form(QUOTATION_MARKS).cumsum(dtype=np.int64)


def spellings_by_document(
    mentions: Array, index: NameIndex, stretch: Array
) -> list[list[Spelling]]:
    """Return the spellings of each document that has a name."""
    words, table = index.words, as_matrix(mentions)
    documents: dict[int, dict[tuple[str, ...], list[Use]]] = defaultdict(lambda: defaultdict(list))
    ended = index.end.searchsorted(mentions["start"], side="right")
    for row in (index.start.searchsorted(mentions["end"]) > ended).nonzero()[0].tolist():
        start, end, head, segment, verb, document, role, kind = _READ_FIELDS(table[row].tolist())
        if not s.IS_PERSONAL[kind] and (number := index.of_mention(start, end, head)) >= 0:
            name = index.names[number]
            written = tuple(words.spelling(word).text for word in range(name.start, name.end))
            before = _word_before(words, name.start)
            is_possessed = start < name.start and not _POSSESSIVES.isdisjoint(
                words.tag[start : name.start - 1].tolist()
            )
            use = Use(row, name, segment, verb, stretch.item(head), role, before, is_possessed)
            documents[document][written].append(use)
    return [_spellings(by_wording) for by_wording in documents.values()]


def _spellings(by_wording: dict[tuple[str, ...], list[Use]]) -> list[Spelling]:
    """Join the wordings that differ only in their case and punctuation."""
    spellings: dict[tuple[NameParts, int], Spelling] = {}
    # Of the wordings with equal letters, the one in most words says where those are.
    for written, uses in sorted(by_wording.items(), key=lambda item: -len(item[0])):
        is_person = 2 * sum(use.name.types.item(PERSON) for use in uses) > len(uses)
        parts = take_apart(written, is_person)
        letters = parts._replace(words=("".join(parts.words),))  # FlowMate is Flow-Mate
        for use in uses if parts.words else ():
            is_contrasted = is_person and use.before in CONTRASTING_WORDS
            key = letters, use.name.start if is_contrasted else -1
            if key not in spellings:
                spellings[key] = Spelling(parts, written, is_contrasted=is_contrasted)
            spellings[key].uses.append(use)
    for spelling in spellings.values():
        spelling.uses.sort(key=lambda use: use.row)
    found = sorted(spellings.values(), key=lambda spelling: spelling.first_row)
    _read_m_as_title(found)
    return found


def _word_before(words: Words, word: int) -> str:
    return "" if not word or words.newlines.item(word) > 1 else words.spelling(word - 1).lower


def _read_m_as_title(spellings: list[Spelling]) -> None:
    """Take "M. Lavalle" for Monsieur, unless a Lavalle's given name begins with that letter."""
    full = [each for each in spellings if len(each.words) > 1 and each.words[0][0] == _MONSIEUR]
    with_given_name = {each.words[-1] for each in full if each.words[0] != _MONSIEUR}
    for each in full:
        if each.words[-1] not in with_given_name and len(each.words) == 2 and each.personal > 0.5:
            each.parts = each.parts._replace(title=TITLE_OF["monsieur"], words=each.words[1:])
