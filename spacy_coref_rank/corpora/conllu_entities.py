"""CorefUD's ``Entity`` attribute, with its heads, its mentions in parts and its empty nodes."""

import re
from collections import defaultdict
from collections.abc import Iterator

from .alignment import tree_head
from .brackets import BRACKET, BracketReader, Mark, Marked, set_clusters
from .document import BrokenMentions, Document

_BRACKET = re.compile(BRACKET)
_PART = re.compile(r"(?P<cluster>.*)\[(?P<number>\d+)/(?P<count>\d+)\]")

Parts = list[tuple[Mark, Mark]]  # a mention: each continuous part's opening and closing mark


def _cluster(mark: Mark) -> str:
    return part["cluster"] if (part := _PART.fullmatch(mark.cluster)) else mark.cluster


class EntityReader:
    """A reader of a document's nodes in order. A node is a word, or an empty node."""

    def __init__(self, source: str, broken: BrokenMentions) -> None:
        self.source, self.broken = source, broken
        self._brackets = BracketReader(source, broken)
        self._words: list[int | None] = []  # of each node
        self._marks: list[list[Mark]] = []  # of each node

    def add(self, value: str, word: int | None, line: int) -> None:
        """Take the attribute's value on the next node."""
        if rest := _BRACKET.sub("", value):
            self.broken.report(self.source, line, f"{rest!r} in Entity={value} is no bracket")
        marks = []
        for match in _BRACKET.finditer(value):
            cluster = (match["opened"] or match["closed"]).split("-")[0]
            marks.append(Mark(cluster, len(self._words), line, match[0]))
            if match["opened"]:
                self._brackets.open(marks[-1])
            if match["closes"] or match["closed"]:
                self._brackets.close(marks[-1])
        self._words.append(word)
        self._marks.append(marks)

    def finish(self, document: Document, fields: list[str]) -> list[str]:
        """Give the document its clusters, and return each node's value less the broken brackets.

        ``fields`` names the values of an opening bracket.
        """
        mentions = sorted(self._mentions(), key=len)  # a whole mention outranks a part on its span
        marked = (self._marked(parts, document, fields) for parts in mentions)
        set_clusters(document, filter(None, marked), self.source, self.broken)
        sound = {mark for parts in mentions for pair in parts for mark in pair}
        return ["".join(mark.text for mark in marks if mark in sound) for marks in self._marks]

    def _mentions(self) -> Iterator[Parts]:
        """Yield each mention's parts. A discontinuous one is written ``e1[1/2]``, ``e1[2/2]``."""
        unfinished: dict[tuple[str, int], list[Parts]] = defaultdict(list)
        for pair in self._brackets.pairs():
            part = _PART.fullmatch(pair[0].cluster)
            if part is None:
                yield [pair]
                continue
            number, count = int(part["number"]), int(part["count"])
            waiting = unfinished[part["cluster"], count]
            parts = next((p for p in reversed(waiting) if len(p) == number - 1), None)
            if parts is None:
                waiting.append(parts := [])
            parts.append(pair)
            if len(parts) == number == count:
                waiting.remove(parts)
                yield parts
        for waiting in unfinished.values():
            for (opening, _), *_ in waiting:
                cause = f"the discontinuous mention {opening.cluster} lacks a part"
                self.broken.report(self.source, opening.line, cause)

    def _marked(self, parts: Parts, document: Document, fields: list[str]) -> Marked | None:
        opening = parts[0][0]
        nodes = [self._words[first.row : last.row + 1] for first, last in parts]
        runs = [run for part in nodes if (run := [word for word in part if word is not None])]
        if not runs:
            self.broken.note(self.source, opening.line, "a zero mention is left out")
            return None
        values = dict(zip(fields, opening.text.strip("()").split("-"), strict=False))
        numbered = {str(i): word for i, word in enumerate(sum(nodes, []), 1)}
        head, run = numbered.get(values.get("head", "")), runs[0]
        if len(runs) > 1:
            head = tree_head(document, sum(runs, [])) if head is None else head
            run = next((other for other in runs if head in other), run)
            rule = "a discontinuous mention is read as the part with its head"
            self.broken.note(self.source, opening.line, rule)
        entity_type = values.get("etype", "")
        return Marked(_cluster(opening), run[0], run[-1], opening.line, entity_type, head)
