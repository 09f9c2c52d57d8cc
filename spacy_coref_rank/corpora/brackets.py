"""Mentions as opening and closing brackets on words: the notation of both CoNLL formats."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from ..core.errors import CorpusError
from ..core.spans import Offsets
from .document import BrokenMentions, Document

# "(7", "(7)" or "7)". A cluster's name may be followed by its attributes.
BRACKET = r"\((?P<opened>[^()|]+)(?P<closes>\))?|(?P<closed>[^()|]+)\)"


@dataclass(eq=False)
class Mark:
    """A bracket in a file. A mention of one word has a single mark, which opens and closes it."""

    cluster: str
    row: int  # among the document's rows
    line: int
    text: str = ""


class BracketReader:
    """A reader that pairs each closing bracket with the latest open one of its cluster."""

    def __init__(self, source: str, broken: BrokenMentions) -> None:
        self.source, self.broken = source, broken
        self._open: dict[str, list[Mark]] = defaultdict(list)
        self._closing: dict[Mark, Mark | None] = {}

    def open(self, mark: Mark) -> None:
        """Start a mention."""
        self._open[mark.cluster].append(mark)
        self._closing[mark] = None

    def close(self, mark: Mark) -> None:
        """End a mention, or report that none is open."""
        if self._open[mark.cluster]:
            self._closing[self._open[mark.cluster].pop()] = mark
        else:
            cause = f"cluster {mark.cluster} closes but never opened"
            self.broken.report(self.source, mark.line, cause)

    def pairs(self) -> list[tuple[Mark, Mark]]:
        """Return each mention's two marks in the order of opening, and report the unclosed."""
        for mark, closing in self._closing.items():
            if closing is None:
                cause = f"cluster {mark.cluster} opens but never closes"
                self.broken.report(self.source, mark.line, cause)
        return [(mark, closing) for mark, closing in self._closing.items() if closing]


class Marked(NamedTuple):
    """A mention as a file marks it, in the document's words."""

    cluster: str
    first: int
    last: int
    line: int
    type: str = ""
    head: int | None = None


def set_clusters(
    document: Document, mentions: Iterable[Marked], source: str, broken: BrokenMentions
) -> None:
    """Give the document its clusters. A span that is marked twice stays in the first cluster."""
    by_span: dict[tuple[int, int], Marked] = {}
    for mention in mentions:
        if by_span.setdefault((mention.first, mention.last), mention).cluster != mention.cluster:
            broken.note(source, mention.line, "a span in two clusters is kept in the first")
    clusters: dict[str, list[Offsets]] = defaultdict(list)
    for (first, last), mention in sorted(by_span.items()):
        offsets = document.words[first][0], document.words[last][1]
        clusters[mention.cluster].append(offsets)
        if mention.type:
            document.types[offsets] = mention.type
        if mention.head is not None:
            document.mention_heads[offsets] = document.words[mention.head]
    document.clusters = list(clusters.values())


class Bracket(NamedTuple):
    """A mention to be written, in the document's words."""

    cluster: int
    first: int
    last: int


def crossing(cluster: Iterable[Offsets]) -> list[Offsets]:
    """Return the mentions that start inside an earlier one of the cluster and end after it."""
    found: list[Offsets] = []
    ends: list[int] = []
    for start, end in sorted(cluster, key=lambda mention: (mention[0], -mention[1])):
        ends = [other for other in ends if other > start]
        if ends and ends[-1] < end:
            found.append((start, end))
        else:
            ends.append(end)
    return found


def brackets_by_word(document: Document) -> dict[int, list[Bracket]]:
    """Return the mentions that end or start on each word, in an order that reads back the same."""
    first = {start: i for i, (start, _) in enumerate(document.words)}
    last = {end: i for i, (_, end) in enumerate(document.words)}
    closing, opening = defaultdict(list), defaultdict(list)
    for cluster, mentions in enumerate(document.clusters):
        for start, end in crossing(mentions):
            raise CorpusError(
                f"{document.id}: the mention at characters {start}-{end} crosses another of "
                "its cluster, which CoNLL brackets cannot express. Use JSON Lines."
            )
        for start, end in mentions:
            bracket = Bracket(cluster, first[start], last[end])
            opening[bracket.first].append(bracket)
            if bracket.last > bracket.first:
                closing[bracket.last].append(bracket)
    return {
        word: sorted(closing[word], key=lambda b: -b.first)
        + sorted(opening[word], key=lambda b: -b.last)
        for word in {*opening, *closing}
    }
