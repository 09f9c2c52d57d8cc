"""Long sources of any format: parsed piece by piece, and then ranked as one document."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc, Span

from ..annotations.prediction import Prediction
from ..annotations.views import Cluster
from ..core.progress import word_progress
from ..core.spans import Offsets, Turn
from ..entities import Cast, Entity, find_entities
from ..entities.quotes import Quote, find_quotes
from ..output.context import BUDGET, Contexts, context_line
from ..output.edits import Edit, Resolution, apply_edits
from ..output.html import Mark
from ..output.meanings import context_weights
from ..output.resolver import Resolver, check_settings
from ..readers.formats import read_source
from ..readers.mapped import MappedText
from ..readers.parts import Part, Parts, join_parts, read_parts
from ..readers.plain import read_plain
from . import as_saved, extensions
from .as_saved import PIECE, Piece
from .coref_ranker import ranker_of
from .known_setting import Known, KnownSetting, known_for_call, warn_of_unmatched

Source = str | Sequence[Part] | Mapping[str, Any]


class LongResult(NamedTuple):
    """A text's clusters, as character offsets, and its resolved text."""

    clusters: list[list[Offsets]]
    resolved: str


class SourceCluster(Cluster):
    """A Reading's cluster. Its Spans lie in Docs of tidy prose; its offsets index the source."""

    def __init__(self, cluster: Cluster, locate: Callable[[Span], Offsets]) -> None:
        super().__init__(cluster.i, cluster.mentions, cluster.names)
        self._locate = locate

    @property
    def offsets(self) -> list[Offsets]:
        """The mentions' ranges in the source, which lacks the label of a speaker given apart."""
        return [(start, end) for start, end in map(self._locate, self.mentions) if start < end]

    @property
    def main_offsets(self) -> Offsets:
        """The main mention's range, or the first mention's if the source lacks the main one."""
        start, end = self._locate(self.main)
        return (start, end) if start < end else self.offsets[0]


class Reading:
    """What was found in a source. Every offset indexes ``text``, which is the source unchanged.

    A source in parts is joined, and ``parts`` has the range of each. A string is one part.
    """

    def __init__(
        self,
        mapped: MappedText,
        starts: dict[Doc, int],
        prediction: Prediction | None,
        singletons: bool = False,
        parts: Parts | None = None,
        context_weights: dict[str, float] | None = None,
    ) -> None:
        """``starts`` says where each Doc lies in the prose. Empty prose has no prediction."""
        self.text, self.mapped, self.starts = mapped.source, mapped, starts
        self.prediction, self._singletons = prediction, singletons
        self._docs, self._doc_starts = list(starts), list(starts.values())
        self._parts = parts or Parts(self.text, [(0, len(self.text))], [self.text])
        self.parts = list(self._parts.ranges)
        self._context_weights = context_weights

    def __reduce__(self) -> tuple[Any, ...]:
        """What was computed on use holds Spans, which do not pickle; it is computed again."""
        found = self.mapped, self.starts, self.prediction
        return _unpickled, (*found, self._singletons, self._parts, self._context_weights)

    @cached_property
    def clusters(self) -> list[SourceCluster]:
        """The clusters of the source's mentions, in text order."""
        fewest = 1 if self._singletons else 2
        return [cluster for cluster in self._all_clusters if len(cluster.offsets) >= fewest]

    @property
    def entities(self) -> list[Entity]:
        """The entities, by first mention."""
        return self._cast.entities

    @cached_property
    def quotes(self) -> list[Quote]:
        """The quotations, in text order."""
        if not self.prediction:
            return []
        return find_quotes(self.prediction, self._cast, self._to_source)

    def resolve(
        self,
        *,
        persons: Collection[int] = (3,),
        nominals: bool = False,
        min_score: float | None = None,
    ) -> Resolution:
        """Return the whole source with its pronouns replaced. The settings are ``resolve``'s."""
        check_settings(persons, min_score)
        return self._resolved(
            0, len(self.text), persons=persons, nominals=nominals, min_score=min_score
        )

    def resolve_parts(
        self,
        *,
        persons: Collection[int] = (3,),
        nominals: bool = False,
        min_score: float | None = None,
    ) -> list[Any]:
        """Return the parts as they were given, each with its text resolved as in ``resolve``."""
        edits = self.resolve(persons=persons, nominals=nominals, min_score=min_score).edits
        return self._parts.edited(edit[:3] for edit in edits)

    def locate(self, offset: int) -> tuple[int, int]:
        """Return the index of the part that an offset lies in, and the offset within that part.

        What lies between two parts counts as the end of the first.
        """
        self._check_range(offset, offset)
        if not self.parts:
            raise ValueError("The source has no parts.")
        index = max(bisect_right(self.parts, offset, key=lambda part: part[0]) - 1, 0)
        start, end = self.parts[index]
        return index, min(max(offset, start), end) - start

    def chunk(
        self,
        start: int,
        end: int,
        *,
        persons: Collection[int] = (3,),
        nominals: bool = False,
        min_score: float | None = None,
    ) -> Resolution:
        """Return ``text[start:end]``, made to stand alone. The settings are ``resolve``'s.

        An entity is named only where the chunk has not named it yet. The edits' offsets index the
        whole source.
        """
        self._check_range(start, end)
        check_settings(persons, min_score)
        return self._resolved(
            start, end, once=True, persons=persons, nominals=nominals, min_score=min_score
        )

    @cached_property
    def contexts(self) -> Contexts:
        """What any ranges of the source refer to without naming it."""
        return Contexts(
            self.mapped, self.prediction, self._cast, self._doc_starts, self._context_weights
        )

    def context(
        self,
        start: int,
        end: int,
        *,
        persons: Collection[int] = (1, 2, 3),
        nominals: bool = True,
        min_score: float | None = None,
    ) -> list[Entity]:
        """Return the entities that ``text[start:end]`` refers to and does not name, in order."""
        self._check_range(start, end)
        references = self.contexts.references(
            [(start, end)], persons=persons, nominals=nominals, min_score=min_score
        )
        return [reference.entity for reference in references]

    def context_line(
        self,
        start: int,
        end: int,
        *,
        budget: int = BUDGET,
        persons: Collection[int] = (1, 2, 3),
        nominals: bool = True,
        min_score: float | None = None,
    ) -> str:
        """Return a line of at most ``budget`` characters that names those entities, if any."""
        self._check_range(start, end)
        references = self.contexts.references(
            [(start, end)], persons=persons, nominals=nominals, min_score=min_score
        )
        return context_line(references, budget)

    def entities_in(self, start: int, end: int) -> list[Entity]:
        """Return the entities that have a mention in ``text[start:end]``, in that order."""
        self._check_range(start, end)
        mentions = self._entity_mentions
        within = mentions[bisect_left(mentions, (start,)) : bisect_left(mentions, (end,))]
        found = dict.fromkeys(number for _, stop, number in within if stop <= end)
        return [self.entities[number] for number in found]

    def offsets(self, span: Span) -> Offsets:
        """Return the source range of a Span of one of the Docs."""
        start = self.starts[span.doc]
        return self.mapped.to_source(start + span.start_char, start + span.end_char)

    def cluster_offsets(self) -> list[list[Offsets]]:
        """Return each cluster's mentions, as ranges of the source."""
        return [cluster.offsets for cluster in self.clusters]

    def score(self, mention: Span) -> float | None:
        """Return the probability of the option that was chosen for a mention."""
        return self._scores.get((mention.doc, mention.start, mention.end))

    def marks(self) -> list[Mark]:
        """Return every mention of every cluster, for the writers that need no tokens."""
        return [
            Mark(start, end, number, cluster.main.text, self.score(mention))
            for number, cluster in enumerate(self.clusters)
            for mention in cluster
            for start, end in [self.offsets(mention)]
            if start < end
        ]

    def __repr__(self) -> str:
        return f"<Reading of {len(self.text)} characters>"

    @cached_property
    def _all_clusters(self) -> list[SourceCluster]:
        """The clusters, with those that only an added label makes one, as for a lone *I*."""
        clusters = self._resolver.clusters if self._resolver else []
        return [SourceCluster(cluster, self.offsets) for cluster in clusters]

    @cached_property
    def _scores(self) -> dict[tuple[Doc, int, int], float]:
        if not (prediction := self.prediction):
            return {}
        columns = prediction.doc.tolist(), prediction.tokens.tolist(), prediction.score.tolist()
        return {
            (self._docs[doc], start, end): score
            for doc, (start, end), score in zip(*columns, strict=True)
        }

    @cached_property
    def _cast(self) -> Cast:
        if not (prediction := self.prediction):
            return Cast([], [], {})
        return find_entities(prediction, self._to_source)

    @cached_property
    def _entity_mentions(self) -> list[tuple[int, int, int]]:
        return sorted(
            (start, end, number)
            for number, entity in enumerate(self.entities)
            for start, end in entity.offsets
        )

    def _to_source(self, doc: int, start: int, end: int) -> Offsets:
        return self.mapped.to_source(self._doc_starts[doc] + start, self._doc_starts[doc] + end)

    def _check_range(self, start: int, end: int) -> None:
        if not 0 <= start <= end <= len(self.text):
            raise ValueError(
                f"{start}:{end} is no range of this text, which has {len(self.text)} characters."
            )

    @cached_property
    def _resolver(self) -> Resolver | None:
        if not self.prediction:
            return None
        return Resolver(self.prediction, self._doc_starts, self._singletons)

    def _resolved(self, start: int, end: int, **settings: Any) -> Resolution:
        edits = self._edits(*self.mapped.to_prose(start, end), **settings)
        if again := [edit for edit in self._repeated(edits) if edit.end_char <= end]:
            edits = sorted([*edits, *again], key=lambda edit: edit.start_char)
        changes = ((e.start_char - start, e.end_char - start, e.replacement) for e in edits)
        return Resolution(apply_edits(self.text[start:end], changes), edits)

    def _repeated(self, edits: list[Edit]) -> Iterator[Edit]:
        """Yield the same edits wherever the source shows their words again."""
        for edit in edits:
            for start, end in self.mapped.repeats(edit.start_char, edit.end_char):
                yield edit._replace(start_char=start, end_char=end)

    def _edits(self, start: int, end: int, **settings: Any) -> list[Edit]:
        """Return the source's edits for a range of the prose.

        Whether a replacement can be written in the markup is known only once it is chosen. Where
        one cannot, the choice is made again without it, so that its verbs stay too.
        """
        refused: set[Offsets] = set()

        def editable(start: int, end: int) -> bool:
            return (start, end) not in refused and self.mapped.is_editable(start, end)

        while self._resolver:
            chosen = self._resolver.edits(start, end, editable=editable, **settings)
            edits = [self._in_source(edit) for edit in chosen]
            if all(edits):
                return list(filter(None, edits))
            refused.update(old[:2] for old, new in zip(chosen, edits, strict=True) if not new)
        return []

    def _in_source(self, edit: Edit) -> Edit | None:
        start, end = self.mapped.to_source(edit.start_char, edit.end_char)
        cluster = SourceCluster(edit.cluster, self.offsets)
        cluster.main = edit.cluster.main
        written = self.mapped.escape(edit.replacement, start, end)
        if written is None:
            return None
        return edit._replace(start_char=start, end_char=end, replacement=written, cluster=cluster)


def _unpickled(*arguments: Any) -> Reading:
    extensions.register()  # this may be a new process
    return Reading(*arguments)


def read(
    nlp: Language,
    source: Source,
    format: str = "text",
    known: KnownSetting | None = None,
) -> Reading:
    """Find the clusters, entities and quotations of a source of up to 20 million characters.

    The source is a string; a list of pages or segments, each a string or a dict with a ``text``
    and perhaps a ``speaker``; or a speech recogniser's result, which has ``segments``.
    ``format`` is "text", "markdown", "rst", "html", "vtt" or "srt". ``known`` is a list of
    entries, or the path of their file. They hold for this call, beside those of the component.
    """
    reading, entries = _read(nlp, source, format, known)
    if entries:
        warn_of_unmatched(entries)
    return reading


def read_one_of_many(
    nlp: Language, source: Source, format: str = "text", known: KnownSetting | None = None
) -> Reading:
    """Read as ``read`` does, but give no warning for the entries that this one source lacks."""
    return _read(nlp, source, format, known)[0]


def _read(
    nlp: Language, source: Source, format: str, known: KnownSetting | None
) -> tuple[Reading, Known | None]:
    if not isinstance(source, str | list | tuple | Mapping):
        raise TypeError(f"read takes a string or a list of parts, not {type(source).__name__}.")
    entries = None if known is None else known_for_call(known).beside(ranker_of(nlp).read_known())
    if isinstance(source, str):
        parts, text = None, read_source(source, format)
    else:
        parts = join_parts(source)
        text = read_parts(parts, format)
    return _read_pieces(nlp, text, as_saved.pieces_of(text), parts, entries), entries


def resolve_long(nlp: Language, text: str) -> LongResult:
    """Return the clusters and the resolved text of a long plain text."""
    if not isinstance(text, str):
        raise TypeError(f"resolve_long takes a string, not {type(text).__name__}.")
    reading = read(nlp, text)
    return LongResult(reading.cluster_offsets(), reading.resolve().text)


def read_mapped(nlp: Language, text: MappedText, size: int = PIECE) -> Reading:
    """Read what a reader returned, in pieces of up to ``size`` visible characters."""
    return _read_pieces(nlp, text, as_saved.pieces_of(text, size))


def read_many(
    nlp: Language,
    sources: Sequence[str | Parts],
    speakers: Sequence[Sequence[Turn]] | None = None,
    formats: Sequence[str] | None = None,
    name_speakers: bool = False,
) -> list[Reading]:
    """Read several sources. The short ones go through the pipeline together.

    ``speakers`` are the known turns of each plain source. With ``name_speakers`` the prose of a
    plain source names each turn's speaker, as ``read``'s does, so that *I* and *you* can be
    replaced. Without, its Docs have the words of the source and no others.
    """
    texts = [
        _mapped(source, turns, format, name_speakers)
        for source, turns, format in zip(
            sources,
            speakers or [()] * len(sources),
            formats or ["text"] * len(sources),
            strict=True,
        )
    ]
    ranker = ranker_of(nlp)
    singletons, weights = ranker.singletons, context_weights(ranker.weights)
    all_pieces = [as_saved.pieces_of(text) for text in texts]
    parsed = as_saved.parse(nlp, [pieces[0] for pieces in all_pieces if len(pieces) == 1])
    others = set(nlp.pipe_names) - set(as_saved.own_components(nlp))
    docs = iter(list(nlp.pipe(list(parsed), disable=others)))
    readings = []
    for source, text, pieces in zip(sources, texts, all_pieces, strict=True):
        parts = source if isinstance(source, Parts) else None
        if len(pieces) == 1:
            doc = next(docs)
            prediction = Prediction.of_doc(doc)
            readings.append(Reading(text, {doc: 0}, prediction, singletons, parts, weights))
        else:
            readings.append(_read_pieces(nlp, text, pieces, parts))
    return readings


def _mapped(
    source: str | Parts, turns: Sequence[Turn], format: str, name_speakers: bool
) -> MappedText:
    if isinstance(source, Parts):
        return read_parts(source, format, name_speakers)
    if format == "text":
        return read_plain(source, turns, name_speakers)
    return read_source(source, format)


def _read_pieces(
    nlp: Language,
    text: MappedText,
    pieces: Sequence[Piece],
    parts: Parts | None = None,
    known: Known | None = None,
) -> Reading:
    ranker, own = ranker_of(nlp), as_saved.own_components(nlp)
    earlier = [nlp.get_pipe(name) for name in own[: own.index(ranker.name)]]
    starts = {}
    sizes = [len(piece.text.split()) for piece in pieces]
    docs = as_saved.parse(nlp, pieces, batch_size=1)
    with word_progress("Parsing", sum(sizes)) as progress:
        for piece, size, doc in zip(pieces, sizes, docs, strict=True):
            for component in earlier:
                doc = component(doc)
            ranker.check(doc)
            starts[doc] = piece.start
            progress.update(size)
    prediction = ranker.predict(list(starts), one_document=True, known=known) if starts else None
    return Reading(
        text, starts, prediction, ranker.singletons, parts, context_weights(ranker.weights)
    )
