"""Texts of any length: parsed piece by piece, and then ranked as one document."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc, Span

from ..annotations import storage, views
from ..annotations.views import Cluster
from ..core.spans import Offsets, Turn
from ..output.html import Mark
from ..output.resolution import Resolver, apply_edits
from . import as_saved
from .component import has_words
from .coref_ranker import ranker_of

PIECE = 10_000  # characters other than whitespace, so that spacing moves no cut
# Where to cut, best first: a paragraph break, a sentence end, any space.
_CUTS = [
    re.compile(pattern)
    for pattern in (
        r"(?:\r\n|\n|\r(?!\n))[^\S\r\n]*[\r\n]\s*(?=\S)",
        r"[.!?][\"'”’)]*\s+(?=\S)",
        r"\s+(?=\S)",
    )
]


class LongResult(NamedTuple):
    clusters: list[list[Offsets]]
    resolved: str


@dataclass
class Reading:
    """A text's Docs, where each starts, and the clusters across them."""

    text: str
    starts: dict[Doc, int]
    clusters: list[Cluster]
    score: Callable[[Span], float | None]

    def offsets(self, span: Span) -> Offsets:
        return self.starts[span.doc] + span.start_char, self.starts[span.doc] + span.end_char

    def cluster_offsets(self) -> list[list[Offsets]]:
        return [[self.offsets(mention) for mention in cluster] for cluster in self.clusters]

    def marks(self) -> list[Mark]:
        return [
            Mark(*self.offsets(mention), cluster.i, cluster.main.text, self.score(mention))
            for cluster in self.clusters
            for mention in cluster
        ]

    def resolved(
        self, persons: Collection[int] = (3,), nominals: bool = False, min_score: float = 0.0
    ) -> str:
        resolver = Resolver(self.clusters, self.score, persons, nominals, min_score)
        return apply_edits(
            self.text,
            (
                (start + edit.start_char, start + edit.end_char, edit.replacement)
                for doc, start in self.starts.items()
                for edit in resolver.edits(doc[:])
            ),
        )


def piece_starts(text: str, size: int) -> Iterator[int]:
    start, window = 0, re.compile(rf"(?:\s*\S){{{size}}}")
    visible_end = len(text.rstrip())
    yield 0
    while (match := window.match(text, start, visible_end)) and match.end() < visible_end:
        first = match.end() - len(match[0].lstrip())
        cuts = (
            max((cut.end() for cut in pattern.finditer(text, first, match.end())), default=0)
            for pattern in _CUTS
        )
        start = next((cut for cut in cuts if cut), match.end())
        yield start


def _give_speakers(doc: Doc, start: int, length: int, speakers: Sequence[Turn]) -> None:
    for turn in speakers:
        if turn.start < start + length and turn.end > start:
            storage.write_speaker(
                doc, max(turn.start - start, 0), min(turn.end - start, length), turn.speaker
            )


def read_long(
    nlp: Language, text: str, speakers: Sequence[Turn] = (), size: int = PIECE
) -> Reading:
    ranker, starts = ranker_of(nlp), list(piece_starts(text, size))
    pieces = [text[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True)]
    own = as_saved.own_components(nlp)
    earlier = [nlp.get_pipe(name) for name in own[: own.index(ranker.name)]]
    docs = {}
    for doc, start, piece in zip(
        as_saved.parse(nlp, pieces, batch_size=1), starts, pieces, strict=True
    ):
        if has_words(doc):
            _give_speakers(doc, start, len(piece), speakers)
            for component in earlier:
                doc = component(doc)
            ranker.check(doc)
            docs[doc] = start
    if not docs:
        return Reading(text, {}, [], views.score)
    prediction = ranker.predict(list(docs), one_document=True)
    clusters, scores = [], {}
    for number, rows in enumerate(prediction.groups(ranker.singletons)):
        clusters.append(Cluster(number, [prediction.span(row) for row in rows]))
        for span, score in zip(clusters[-1], prediction.score[rows].tolist(), strict=True):
            scores[span.doc, span.start, span.end] = score
    return Reading(text, docs, clusters, lambda span: scores.get((span.doc, span.start, span.end)))


def read_many(
    nlp: Language, texts: Sequence[str], speakers: Sequence[Sequence[Turn]]
) -> list[Reading]:
    """Short texts go through the pipeline together, and long ones piece by piece."""
    short = [
        i
        for i, text in enumerate(texts)
        if len(text) <= PIECE or len(list(piece_starts(text, PIECE))) == 1
    ]
    docs = list(as_saved.parse(nlp, [texts[i] for i in short]))
    for i, doc in zip(short, docs, strict=True):
        _give_speakers(doc, 0, len(texts[i]), speakers[i])
    others = set(nlp.pipe_names) - set(as_saved.own_components(nlp))
    readings = {
        i: Reading(texts[i], {doc: 0}, views.clusters(doc), views.score)
        for i, doc in zip(short, nlp.pipe(docs, disable=others), strict=True)
    }
    return [readings.get(i) or read_long(nlp, text, speakers[i]) for i, text in enumerate(texts)]


def resolve_long(nlp: Language, text: str) -> LongResult:
    """Clusters, as character offsets into ``text``, and resolved text for a text of any length."""
    if not isinstance(text, str):
        raise TypeError(f"resolve_long takes a string, not {type(text).__name__}.")
    reading = read_long(nlp, text)
    return LongResult(reading.cluster_offsets(), reading.resolved())
