"""Context lines: whom and what a stretch of a source refers to without naming.

A line reads ``Context: Hilda Marsh (she); Corvane Air (the airline).``
"""

import html
import re
from bisect import bisect_left
from collections.abc import Collection, Sequence
from functools import cached_property
from itertools import starmap
from operator import itemgetter
from typing import NamedTuple

from spacy.tokens import Span

from ..annotations.prediction import Prediction
from ..core.spans import Offsets
from ..english.main_mention import trimmed
from ..english.names import spelled
from ..entities import Cast, Entity
from ..readers.mapped import MappedText
from .candidates import Profile, content_words
from .confidence import Features, default_min_score
from .generic_you import is_generic
from .meanings import DESCRIPTION, NAME, PRONOUN, Meaning, Meanings
from .pronoun_uses import can_be_a_noun
from .referents import Referents, overlap
from .resolver import check_settings

BUDGET = 200  # characters in a line
MIN_SCORE = 0.5
MAX_WORDINGS = 2  # that a line quotes for one entity
SPEAKING = "speaking"  # is quoted for a speaker who says only "we"
_OPENING, _SEPARATOR, _CLOSING = "Context: ", "; ", "."
_ARTICLE = re.compile(r"^(?:The|An?|This|These) ")
_LOWER_CASE_WORD = re.compile(r"(?<!\S)[a-z]+\b")
_URGENCY = (PRONOUN, DESCRIPTION, NAME)  # a reader learns least from the first


class Reference(NamedTuple):
    """An entity that a stretch refers to and does not name.

    Attributes:
        entity: Who or what is meant.
        wordings: The pronouns and phrases that refer to it, less those that are part of its name.
            An alias that the text uses more than the name comes first.
        kind: The least informative kind of its mentions: pronoun, description or name.
        score: The probability of the likeliest of its mentions.
    """

    entity: Entity
    wordings: list[str]
    kind: str
    score: float


class _Use(NamedTuple):
    row: int
    kind: str
    meaning: Meaning


class Contexts:
    """Finds the references of any ranges of one source, at a cost in proportion to the ranges."""

    def __init__(
        self,
        mapped: MappedText,
        prediction: Prediction | None,
        cast: Cast,
        starts: Sequence[int],
        weights: Features | None = None,
    ) -> None:
        """``starts`` says where each of the prediction's Docs lies in the prose."""
        self._mapped, self._prediction, self._cast = mapped, prediction, cast
        self._starts, self._weights = starts, weights

    @cached_property
    def _meanings(self) -> Meanings:
        assert self._prediction is not None
        return Meanings(Referents(self._prediction), self._cast, self._weights)

    @cached_property
    def _places(self) -> list[Offsets]:
        """The range of each mention in the prose."""
        if self._prediction is None:
            return []
        rows = zip(self._prediction.doc.tolist(), self._prediction.chars.tolist(), strict=True)
        return [(self._starts[doc] + start, self._starts[doc] + end) for doc, (start, end) in rows]

    def references(
        self,
        ranges: Sequence[Offsets],
        *,
        persons: Collection[int] = (1, 2, 3),
        nominals: bool = True,
        min_score: float | None = None,
    ) -> list[Reference]:
        """Return the entities that the ranges refer to and do not name, by their first mention.

        ``persons`` lists the pronouns that count. Descriptions and short names count if
        ``nominals`` is true. A mention counts if it has at least the probability ``min_score``.
        """
        check_settings(persons, min_score)
        if not (rows := self._rows_in(ranges)):
            return []
        least = MIN_SCORE if min_score is None else min_score
        uses: dict[Profile, list[_Use]] = {}
        for row in rows:
            pronoun = self._meanings.referents.pronouns[row]
            is_wanted = pronoun.person in persons if pronoun else nominals
            if is_wanted and (use := self._use(row, least)):
                uses.setdefault(use.meaning.profile, []).append(use)
        named, text = self._named_by(rows), self._visible_text(ranges)
        return [
            self._reference(profile, own)
            for profile, own in uses.items()
            if profile not in named and not profile.is_named_in(text)
            if not profile.entity.members or not self._names_members(profile, named)
        ]

    def names(self, ranges: Sequence[Offsets]) -> list[str]:
        """Return the proper names of the entities that the ranges name or probably refer to."""
        entities: list[Entity] = []
        last_name: Span | None = None
        for row in self._rows_in(ranges):
            referents, own = self._meanings.referents, self._meanings.candidates.of_row.get(row)
            name = referents.prediction.name(row)
            if name and last_name and overlap(name, last_name) and len(name) < len(last_name):
                continue  # "Lawyers" in "the Lawyers Trust Fund"
            last_name = name or last_name
            if use := self._use(row, MIN_SCORE):
                entity = use.meaning.profile.entity
                entities += entity.members or [entity]
            elif own and own.is_named_by(content_words(referents.spans[row].text)):
                entities += [] if self._is_common_word(own) else [own.entity]
        return list(dict.fromkeys(entity.name for entity in entities if entity.is_named))

    def _is_common_word(self, profile: Profile) -> bool:
        """Return whether a name is a word of the text that has a capital only to open sentences."""
        if profile.entity.name.lower() not in self._lower_case_words:
            return False
        spans = self._meanings.referents.spans
        is_known = profile.entity.known_key is not None
        return not is_known and all(spans[row][0].is_sent_start for row in profile.noun_rows)

    @cached_property
    def _lower_case_words(self) -> set[str]:
        return set(_LOWER_CASE_WORD.findall(self._mapped.prose))

    def _rows_in(self, ranges: Sequence[Offsets]) -> list[int]:
        """Return the mentions in the ranges, less the speakers' labels that the source lacks."""
        rows, places = [], self._places
        for start, end in starmap(self._mapped.to_prose, ranges):
            first, last = (bisect_left(places, at, key=itemgetter(0)) for at in (start, end))
            for row in range(first, last):
                left, right = self._mapped.to_source(*places[row])
                if places[row][1] <= end and left < right:
                    rows.append(row)
        return rows

    def _visible_text(self, ranges: Sequence[Offsets]) -> str:
        """Return the prose of the ranges, less the speakers' labels that the source lacks."""
        mapped, texts = self._mapped, []
        for start, end in starmap(mapped.to_prose, ranges):
            in_source = (mapped.starts[start:end] < mapped.ends[start:end]).tolist()
            characters = zip(mapped.prose[start:end], in_source, strict=True)
            texts.append("".join(c if is_own else " " for c, is_own in characters))
        return " ".join(texts)

    def _named_by(self, rows: Sequence[int]) -> set[Profile]:
        """Return the entities that one of these mentions names well enough."""
        referents, of_row = self._meanings.referents, self._meanings.candidates.of_row
        return {
            of_row[row]
            for row in rows
            if row in of_row and referents.is_nominal[row]
            if of_row[row].is_named_by(content_words(referents.spans[row].text))
        }

    def _names_members(self, group: Profile, named: Collection[Profile]) -> bool:
        return {member.i for member in group.entity.members} <= {p.entity.i for p in named}

    def _use(self, row: int, least: float) -> _Use | None:
        """Return what a mention means. Of the likely entities, one with a proper name is taken."""
        meanings, pronoun = self._meanings, self._meanings.referents.pronouns[row]
        if pronoun and pronoun.person != 3:
            kind, options = PRONOUN, self._participant(row)
        else:
            kind, options = meanings.kind(row) or NAME, meanings.of(row)
        likely = [option for option in options if option.score >= least]
        best = max(likely, key=lambda m: (m.profile.is_identified, m.score), default=None)
        return _Use(row, kind, best) if best else None

    def _participant(self, row: int) -> list[Meaning]:
        """Return whom *I*, *we* or *you* means. Only a named entity can be of use to a reader."""
        referents, own = self._meanings.referents, self._meanings.candidates.of_row.get(row)
        token, pronoun = referents.spans[row][0], referents.pronouns[row]
        assert pronoun is not None
        if referents.is_foreign(referents.spans[row]) or not can_be_a_noun(token, pronoun):
            return []
        if pronoun.base == "you" and referents.speakers[row] and is_generic(token):
            return []
        name = referents.given_name(row)
        if pronoun.base == "we" and row not in referents.quotations:
            name = referents.speakers[row]
        if name in self._speakers:
            return [Meaning(self._speakers[name], 1.0)]
        if own is None or not own.entity.is_named:
            return []
        # These probabilities are not calibrated, so they must pass the stricter test of an edit.
        score = self._meanings.evidence.score(row)
        is_likely = score >= default_min_score(referents.prediction.calibration)
        return [Meaning(own, score)] if is_likely else []

    @cached_property
    def _speakers(self) -> dict[str | None, Profile]:
        """The entity of each given speaker."""
        referents, of_row = self._meanings.referents, self._meanings.candidates.of_row
        speakers: dict[str | None, Profile] = {}
        for row in sorted(referents.labels):
            if row in of_row and referents.speakers[row]:
                speakers.setdefault(referents.speakers[row], of_row[row])
        return speakers

    def _reference(self, profile: Profile, uses: Sequence[_Use]) -> Reference:
        wordings = dict.fromkeys(self._wording(use, profile) for use in uses)
        if "I" in wordings:
            wordings.pop(SPEAKING, None)
        quoted = [wording for wording in wordings if wording]
        if profile.usual_name and all(profile.usual_name not in wording for wording in quoted):
            quoted.insert(0, profile.usual_name)
        return Reference(
            profile.entity,
            quoted,
            min((use.kind for use in uses), key=_URGENCY.index),
            max(use.meaning.score for use in uses),
        )

    def _wording(self, use: _Use, profile: Profile) -> str:
        """Return the words that a line quotes for a mention, or "" if the name shows them."""
        referents = self._meanings.referents
        span, pronoun = referents.spans[use.row], referents.pronouns[use.row]
        if pronoun:
            is_speaker = self._speakers.get(referents.speakers[use.row]) is profile
            return SPEAKING if pronoun.base == "we" and is_speaker else pronoun.base
        name = referents.prediction.name(use.row) if use.kind == NAME else None
        if name and name.start == span.start + 1 and span[0].lower_ == "the":
            name = span.doc[span.start : name.end]
        wording = spelled(name or trimmed(span))
        if use.kind == NAME and set(content_words(wording)) <= set(profile.name):
            return ""
        has_determiner = span[0].tag_ in ("DT", "PRP$") and wording.startswith(span[0].text)
        return span[0].lower_ + wording[len(span[0]) :] if has_determiner else wording


def check_budget(budget: int) -> None:
    """Raise a ``ValueError`` unless the budget is a number of characters."""
    if isinstance(budget, bool) or not isinstance(budget, int) or budget < 0:
        raise ValueError(f"budget is {budget!r}; it is the most characters that a line may have.")


def context_line(references: Sequence[Reference], budget: int = BUDGET) -> str:
    """Return a line of at most ``budget`` characters, or "" if there is nothing to say.

    Where not all references fit, pronouns go before descriptions, and those before short names.
    """
    check_budget(budget)

    def urgency(at: int) -> tuple[int, bool, float]:
        reference = references[at]
        return _URGENCY.index(reference.kind), not reference.entity.is_named, -reference.score

    room = budget - len(_OPENING) - len(_CLOSING) + len(_SEPARATOR)
    entries: dict[int, str] = {}
    for at in sorted(range(len(references)), key=urgency):
        entity, quoted = references[at].entity, references[at].wordings[:MAX_WORDINGS]
        name = entity.name if entity.is_named else _ARTICLE.sub(lambda m: m[0].lower(), entity.name)
        for entry in (f"{name} ({', '.join(quoted)})" if quoted else name, name):
            entry = " ".join(entry.split())
            if len(entry) + len(_SEPARATOR) <= room and entry not in entries.values():
                entries[at], room = entry, room - len(entry) - len(_SEPARATOR)
                break
    if not entries:
        return ""
    line = _OPENING + _SEPARATOR.join(entries[at] for at in sorted(entries))
    return line if line.endswith(_CLOSING) else line + _CLOSING


def with_line(line: str, chunk: str, is_html: bool = False) -> str:
    """Return a chunk below its context line, if it has one. Before HTML the line is escaped."""
    return f"{html.escape(line, quote=False) if is_html else line}\n{chunk}" if line else chunk
