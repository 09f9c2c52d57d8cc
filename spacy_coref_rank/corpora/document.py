"""The document that every reader returns and every writer takes."""

import unicodedata
from dataclasses import dataclass, field
from typing import Any, Literal

from ..core.errors import CorpusError
from ..core.spans import Offsets, Phrase, Turn

# How completely a corpus is annotated. With "full", an unmarked noun phrase corefers with nothing.
# With "partial" (LitBank), it may corefer with anything. With "pairs" (GAP), only the pronoun in
# ``extra`` is judged, and only against the other marked spans.
Coverage = Literal["full", "partial", "pairs"]


@dataclass(frozen=True)
class Original:
    """A document's lines in a CoNLL file, so that writing that format again loses nothing."""

    format: Literal["conll", "conllu"]
    source: str
    lines: list[str]
    word_lines: list[int]  # each word's place in ``lines``
    clusters: list[list[Offsets]] | None  # what the lines mark; None: they must be marked anew


@dataclass
class Document:
    """A text with its annotations. All offsets count the text's characters."""

    id: str
    text: str
    clusters: list[list[Offsets]] = field(default_factory=list)
    speakers: list[Turn] = field(default_factory=list)
    words: list[Offsets] = field(default_factory=list)  # empty where the format has no tokens
    sentences: list[int] = field(default_factory=list)  # each one's first word
    columns: dict[str, list[Any]] = field(default_factory=dict)  # per word: tags, heads, ...
    phrases: list[Phrase] = field(default_factory=list)  # in pre-order
    types: dict[Offsets, str] = field(default_factory=dict)  # entity types of mentions
    entities: list[list[Offsets]] = field(default_factory=list)  # a second, exhaustive layer
    coverage: Coverage = "full"
    part: int | None = None  # CoNLL-2012's part number
    extra: dict[str, Any] = field(default_factory=dict)
    mention_heads: dict[Offsets, Offsets] = field(default_factory=dict)  # where a file marks them
    original: Original | None = field(default=None, compare=False, repr=False)

    def sentence_ranges(self) -> list[range]:
        """Return each sentence's words."""
        ends = [*self.sentences[1:], len(self.words)]
        return [range(start, end) for start, end in zip(self.sentences, ends, strict=False)]

    def word_speakers(self) -> list[str | None]:
        """Return who says each word."""
        names: list[str | None] = [None] * len(self.words)
        turns, at = sorted(self.speakers), 0
        for i, (start, _) in enumerate(self.words):
            while at < len(turns) and turns[at].end <= start:
                at += 1
            if at < len(turns) and turns[at].start <= start:
                names[i] = turns[at].speaker
        return names


def cuts_word(text: str, at: int) -> bool:
    """Return whether an offset lies between two letters or digits, or before an accent."""
    if not 0 < at < len(text):
        return False
    return text[at - 1 : at + 1].isalnum() or unicodedata.combining(text[at]) > 0


def turns_of(words: list[Offsets], speakers: list[str | None]) -> list[Turn]:
    """Join the runs of words that have one speaker."""
    turns: list[Turn] = []
    for i, ((start, end), speaker) in enumerate(zip(words, speakers, strict=True)):
        if speaker is not None and i and speaker == speakers[i - 1]:
            turns[-1] = turns[-1]._replace(end=end)
        elif speaker is not None:
            turns.append(Turn(start, end, speaker))
    return turns


@dataclass
class BrokenMentions:
    """The policy for a mention that cannot be read: raise, or skip it and keep the reason.

    ``notes`` lists, for each rule by which a reader simplified a valid file, where it applied.
    """

    skip: bool = False
    skipped: list[CorpusError] = field(default_factory=list)
    notes: dict[str, list[str]] = field(default_factory=dict)

    def note(self, source: str, line: int, rule: str) -> None:
        """Record that a rule applied."""
        self.notes.setdefault(rule, []).append(f"{source}:{line}")

    def report(self, source: str, line: int, cause: str) -> None:
        """Raise the error, or keep it."""
        if not self.skip:
            raise CorpusError.at(source, line, f"{cause}. Mend it, or pass --skip-broken.")
        self.skipped.append(CorpusError.at(source, line, cause))
