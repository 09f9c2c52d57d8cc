"""Mentions as opening and closing brackets on words: the notation of both CoNLL formats."""

from collections import defaultdict
from typing import NamedTuple

from ..core.errors import CorpusError
from ..core.spans import Offsets
from .document import BrokenMentions, Document


class BracketReader:
    def __init__(self, source: str, broken: BrokenMentions) -> None:
        self.source, self.broken = source, broken
        self._open: dict[str, list[tuple[int, int, str]]] = defaultdict(list)
        self._mentions: dict[tuple[int, int], tuple[str, str]] = {}

    def open(self, cluster: str, word: int, line: int, entity_type: str = "") -> None:
        self._open[cluster].append((word, line, entity_type))

    def close(self, cluster: str, word: int, line: int) -> None:
        if not self._open[cluster]:
            self.broken.report(self.source, line, f"cluster {cluster} closes but never opened")
            return
        first, _, entity_type = self._open[cluster].pop()
        other, _ = self._mentions.setdefault((first, word), (cluster, entity_type))
        if other != cluster:
            self.broken.report(
                self.source, line, f"one span is a mention of both cluster {other} and {cluster}"
            )

    def finish(self, document: Document) -> None:
        """Give the document its clusters."""
        for cluster, pending in self._open.items():
            for _, line, _ in pending:
                self.broken.report(self.source, line, f"cluster {cluster} opens but never closes")
        clusters: dict[str, list[Offsets]] = defaultdict(list)
        for (first, last), (cluster, entity_type) in sorted(self._mentions.items()):
            offsets = document.words[first][0], document.words[last][1]
            clusters[cluster].append(offsets)
            if entity_type:
                document.types[offsets] = entity_type
        document.clusters = list(clusters.values())


class Bracket(NamedTuple):
    cluster: int
    first: int  # words
    last: int


def brackets_by_word(document: Document) -> dict[int, list[Bracket]]:
    """The mentions that end or start on each word, in an order that reads back the same."""
    first = {start: i for i, (start, _) in enumerate(document.words)}
    last = {end: i for i, (_, end) in enumerate(document.words)}
    closing, opening = defaultdict(list), defaultdict(list)
    for cluster, mentions in enumerate(document.clusters):
        ends: list[int] = []
        for start, end in sorted(mentions, key=lambda m: (m[0], -m[1])):
            ends = [other for other in ends if other > start]
            if ends and ends[-1] < end:
                raise CorpusError(
                    f"{document.id}: the mention at characters {start}-{end} crosses another of "
                    "its cluster, which CoNLL brackets cannot express. Use JSON Lines."
                )
            ends.append(end)
            bracket = Bracket(cluster, first[start], last[end])
            opening[bracket.first].append(bracket)
            if bracket.last > bracket.first:
                closing[bracket.last].append(bracket)
    return {
        word: sorted(closing[word], key=lambda b: -b.first)
        + sorted(opening[word], key=lambda b: -b.last)
        for word in {*opening, *closing}
    }
