"""What each mention of a ``Prediction`` stands for, and who says it."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from spacy.tokens import Doc, Span, Token

from ..annotations import storage
from ..annotations.known import entry_at, known_name
from ..annotations.prediction import Prediction
from ..core.arrays import Array
from ..english.main_mention import is_nominal, main_mention
from ..english.names import Named
from ..english.pronouns import Pronoun, as_pronoun
from ..entities.groups import Group, find_groups
from .languages import foreign_tokens
from .noun_phrases import bare
from .vocatives import vocative_of

_VOICE_MARKS = frozenset('"“”‘«»:')  # after any of these, someone else may be speaking


@dataclass(eq=False)
class Referent:
    """A cluster, or a mention that is in none."""

    rows: list[int]
    mentions: list[Span]
    names: list[Named | None]  # the one in each mention
    known_name: str | None = None  # the name that the user has given it

    @cached_property
    def main(self) -> Span:
        """The mention, or part of one, that is inserted for the others."""
        return main_mention(self.mentions, self.names)

    @cached_property
    def key(self) -> str:
        """The bare wording of the main mention, which clusters of one name share."""
        return bare(self.known_name or self.main.text)

    @cached_property
    def is_named(self) -> bool:
        """Whether the main mention is a name, rather than a description."""
        return self.known_name is not None or any(self.names)

    @cached_property
    def words(self) -> set[str]:
        """The words of the main mention, in lower case."""
        return {token.lower_ for token in self.main}


class Referents:
    """A prediction's mentions as Spans, with their referents, speakers and quotations."""

    def __init__(
        self,
        prediction: Prediction,
        groups: Sequence[Group] | None = None,
        foreign: dict[Doc, Array] | None = None,
    ) -> None:
        """The ``groups`` and each Doc's ``foreign`` tokens are found, unless they are given."""
        self.foreign = foreign or foreign_tokens(prediction.docs)
        groups = find_groups(prediction) if groups is None else groups
        self.prediction = prediction
        self.groups = {row: group for group in groups for row in group.rows}
        self.docs: list[int] = prediction.doc.tolist()
        places = [(doc, *at) for doc, at in zip(self.docs, prediction.tokens.tolist(), strict=True)]
        self.spans = [Span(prediction.docs[doc], start, end) for doc, start, end in places]
        self.pronouns: list[Pronoun | None] = [as_pronoun(span) for span in self.spans]
        self.names = [prediction.named(row) for row in range(len(self.spans))]
        self.is_nominal = [is_nominal(span) for span in self.spans]
        self._row_of_root = {(span.doc, span.root.i): row for row, span in enumerate(self.spans)}
        members = defaultdict(list)
        for row, cluster in enumerate(prediction.cluster.tolist()):
            members[cluster].append(row)
        self.all = [
            Referent(
                rows,
                [self.spans[row] for row in rows],
                [self.names[row] for row in rows],
                known_name(prediction, rows),
            )
            for rows in members.values()
        ]
        self.of_row = {row: referent for referent in self.all for row in referent.rows}

    def row_of(self, token: Token) -> int | None:
        """Return the smallest mention whose head is the token."""
        return self._row_of_root.get((token.doc, token.i))

    def is_foreign(self, span: Span) -> bool:
        """Return whether a span's head lies in a passage that is not English."""
        return bool(self.foreign[span.doc][span.root.i])

    def main_row(self, referent: Referent) -> int:
        """Return the mention that the referent's main mention is, or is a part of."""
        pairs = zip(referent.rows, referent.mentions, strict=True)
        return next((row for row, span in pairs if overlap(span, referent.main)), referent.rows[0])

    def bears_name(self, row: int) -> bool:
        """Return whether a mention says who is meant as the main one does.

        ``Marsh`` does so for ``Helen Marsh`` and ``the lamp`` for ``a lamp``, but not ``the poet``.
        """
        return self._bears_name[row]

    @cached_property
    def _bears_name(self) -> list[bool]:
        def bears_name(span: Span, name: Named | None, referent: Referent) -> bool:
            if overlap(span, referent.main) or bare(span.text) == referent.key:
                return True
            # A person can go by any part of a name, but Hong Kong is not Hong Kong Airport.
            head, main_head = span.root, referent.main.root
            is_part = main_head.ent_type_ == "PERSON" and head.lower_ in referent.words
            has_name = is_part or head.lower_ == main_head.lower_
            return has_name and name is not None

        return [
            self.is_nominal[row]
            and bears_name(span, self.names[row], self.of_row[row])
            or (entry := entry_at(self.prediction, row)) is not None
            and entry.links
            for row, span in enumerate(self.spans)
        ]

    def follows_verb(self, row: int) -> bool:
        """Return whether the last mention of its referent, other than pronouns, was a verb."""
        return row in self._after_verbs

    @cached_property
    def _after_verbs(self) -> set[int]:
        rows = set()
        for referent in self.all:
            after_verb = False
            for row, span in zip(referent.rows, referent.mentions, strict=True):
                if self.is_nominal[row]:
                    after_verb = False
                elif span.root.tag_.startswith("VB") and not self.pronouns[row]:
                    after_verb = True
                elif after_verb:
                    rows.add(row)
        return rows

    @cached_property
    def labels(self) -> dict[int, Span]:
        """The speaker's label, as in ``Speaker 1: Hello``, that each mention in one lies in."""
        by_token = {
            (doc, token.i): label
            for doc in self.prediction.docs
            for label in storage.read_group(doc, storage.SPEAKER_LABELS)
            for token in label
        }
        return {row: by_token[root] for root, row in self._row_of_root.items() if root in by_token}

    @cached_property
    def speakers(self) -> list[str | None]:
        """The given speaker of each mention. Of nested turns, the shortest counts."""
        speakers: list[str | None] = [None] * len(self.spans)
        for number, doc in enumerate(self.prediction.docs):
            for start, end, name in storage.read_speakers(doc):
                rows = self._rows_in(number, start, end)
                speakers[rows.start : rows.stop] = [name] * len(rows)
        return speakers

    @cached_property
    def quotations(self) -> dict[int, int]:
        """The quotation that each quoted mention lies in, as a row of ``prediction.quotes``."""
        quotes = self.prediction.quotes
        places = (
            zip(quotes["doc"].tolist(), quotes["chars"].tolist(), strict=True) if quotes else ()
        )
        return {
            row: quotation
            for quotation, (doc, (start, end)) in enumerate(places)
            for row in self._rows_in(doc, start, end)
        }

    @cached_property
    def _starts(self) -> list[tuple[int, int]]:
        return [(doc, span.start_char) for doc, span in zip(self.docs, self.spans, strict=True)]

    def _rows_in(self, doc: int, start: int, end: int) -> range:
        return range(bisect_left(self._starts, (doc, start)), bisect_left(self._starts, (doc, end)))

    def have_one_speaker(self, row: int, other: int) -> bool:
        """Return whether *I* is sure to mean the same at two mentions."""
        return self._voice(row) == self._voice(other)

    def speak_to_each_other(self, row: int, other: int) -> bool:
        """Return whether two mentions are said by the two speakers of a dialogue, one by each."""
        if len(self._voices) != 2 or row in self.quotations or other in self.quotations:
            return False
        return set(self.prediction.columns["voice"][[row, other]].tolist()) == self._voices

    @cached_property
    def _voices(self) -> set[int]:
        """The known speakers, by the ranker's numbers, in which 0 is nobody."""
        return {int(voice) for voice in self.prediction.columns.get("voice", ()) if voice}

    def _voice(self, row: int) -> tuple[object, ...]:
        """Return a value that is equal for two mentions of one speaker.

        Without the ranker's voices, any quotation mark or colon may start another's words.
        """
        if "voice" not in self.prediction.columns:
            span = self.spans[row]
            return self.speakers[row], span.doc, bisect_right(self._marks[span.doc], span.start)
        quotation = self.quotations.get(row)
        speaker = -1 if quotation is None else int(self.prediction.quotes["speaker"][quotation])
        quoted = self.of_row.get(speaker, quotation)
        return self.speakers[row], self.prediction.columns["voice"][row], quoted

    @cached_property
    def _marks(self) -> dict[Doc, list[int]]:
        return {
            doc: [token.i for token in doc if token.text in _VOICE_MARKS]
            for doc in self.prediction.docs
        }

    def given_name(self, row: int) -> str | None:
        """Return the given speaker whom an *I* or *you* outside quotations means, if any."""
        pronoun, speaker = self.pronouns[row], self.speakers[row]
        if pronoun is None or speaker is None or row in self.quotations:
            return None
        if pronoun.base != "you":
            return speaker if pronoun.base == "I" else None
        others = self._speakers_of.get(self.of_row[row], set()) - {speaker}
        if not others and len(self._all_speakers) == 2:
            others = self._all_speakers - {speaker}
        return others.pop() if len(others) == 1 else None

    def calls_another(self, row: int, name: str) -> bool:
        """Return whether the speaker of a *you* has just called someone of another name."""
        called = vocative_of(self.spans[row][0])
        if called is None or called.lower_ in re.findall(r"[\w.'’-]+", name.lower()):
            return False
        other, referent, given = self.row_of(called), self.of_row[row], self.given_name(row)
        if other is None or self.of_row[other] is not referent:
            return True
        if given:
            return given not in self._speakers_of.get(referent, ())
        return called.ent_type_ == "PERSON" and not self.bears_name(other)

    @cached_property
    def _all_speakers(self) -> set[str]:
        return {name for doc in self.prediction.docs for _, _, name in storage.read_speakers(doc)}

    @cached_property
    def _speakers_of(self) -> dict[Referent, set[str]]:
        """The given speakers who say *I* of each referent."""
        speakers = defaultdict(set)
        for row, pronoun in enumerate(self.pronouns):
            if pronoun and pronoun.base == "I" and (name := self.given_name(row)):
                speakers[self.of_row[row]].add(name)
        return speakers


def overlap(first: Span, second: Span) -> bool:
    """Return whether two spans share a token."""
    return first.doc is second.doc and first.start < second.end and second.start < first.end
