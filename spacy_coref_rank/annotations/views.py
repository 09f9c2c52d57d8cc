"""Clusters and scores as the user reads them: views of the span groups, made on demand.

A look-up by span or token uses an index of its Doc, so that a loop over all of them is linear.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from copy import copy
from functools import cached_property
from typing import Any, NamedTuple, TypeVar
from weakref import WeakKeyDictionary

from spacy.tokens import Doc, Span, Token

from ..core.spans import Offsets
from ..english.main_mention import main_mention
from ..english.names import Named, read_name
from . import storage, tables
from .naming import stored_name
from .storage import Table

T = TypeVar("T")


class Cluster:
    """The mentions of one entity, in text order."""

    def __init__(
        self, i: int, mentions: list[Span], names: list[Named | None] | None = None
    ) -> None:
        self.i, self.mentions = i, mentions
        if names is not None:
            self.names = names

    @cached_property
    def names(self) -> list[Named | None]:
        """The name in each mention, or None. Where the ranker gave none, they are read anew."""
        return list(map(read_name, self.mentions))

    @cached_property
    def main(self) -> Span:
        """The fullest name, else the first noun phrase; less any clause or apposition after it."""
        return self._find_main()

    def with_main(self, main: Span) -> "Cluster":
        """Return an equal cluster that has another main mention."""
        other = copy(self)
        other.main = main
        return other

    def _find_main(self) -> Span:
        return main_mention(self.mentions, self.names)

    @property
    def offsets(self) -> list[Offsets]:
        """The characters of each mention."""
        return [_offsets(mention) for mention in self.mentions]

    def __iter__(self) -> Iterator[Span]:
        return iter(self.mentions)

    def __len__(self) -> int:
        return len(self.mentions)

    def __getitem__(self, index: int) -> Span:
        return self.mentions[index]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Cluster) and self.i == other.i and self.offsets == other.offsets

    def __hash__(self) -> int:
        return hash((self.i, len(self)))

    def __repr__(self) -> str:
        return f"{self.main}: [{', '.join(mention.text for mention in self.mentions)}]"


class _StoredCluster(Cluster):
    """A cluster of a Doc's index. It makes only the Spans that are asked for."""

    def __init__(self, doc: Doc, index: "_Index", i: int) -> None:
        self.i, self._doc, self._index = i, doc, index

    @cached_property
    def mentions(self) -> list[Span]:  # type: ignore[override]
        """Plain slices: a stored span's id would make it unequal to the user's ``doc[a:b]``."""
        return [_span(self._doc, offsets) for offsets in self._index.clusters[self.i]]

    @property
    def offsets(self) -> list[Offsets]:
        return list(self._index.clusters[self.i])

    @cached_property
    def names(self) -> list[Named | None]:
        stored = ((mention, *_row(mention, storage.SCORES)) for mention in self.mentions)
        return [stored_name(mention, table, row) for mention, row, table in stored]

    def _find_main(self) -> Span:
        find = super()._find_main
        return _span(self._doc, self._index.remembered(("main", self.i), lambda: _offsets(find())))

    def __eq__(self, other: object) -> bool:
        if isinstance(other, _StoredCluster) and other._index is self._index:
            return self.i == other.i
        return super().__eq__(other)

    __hash__ = Cluster.__hash__

    def __len__(self) -> int:
        return len(self._index.clusters[self.i])

    def __getitem__(self, index: int) -> Span:
        if isinstance(index, slice):
            return self.mentions[index]
        return _span(self._doc, self._index.clusters[self.i][index])


class Candidate(NamedTuple):
    """An option that a mention had: the latest mention of a cluster, or None for "new"."""

    antecedent: Span | None
    score: float


def _offsets(span: Span) -> Offsets:
    return span.start_char, span.end_char


def _span(doc: Doc, offsets: Offsets) -> Span:
    span = doc.char_span(*offsets, alignment_mode="expand")
    assert span is not None
    return span


class _Index:
    """What has been worked out about a Doc. It holds no Span, which would keep the Doc alive."""

    def __init__(self, doc: Doc, clusters: list[list[Offsets]]) -> None:
        self.stamp, self.clusters = _stamp(doc), clusters
        self._memory: dict[Hashable, Any] = {}

    @cached_property
    def of_mention(self) -> dict[Offsets, int]:
        return {offsets: i for i, mentions in enumerate(self.clusters) for offsets in mentions}

    def remembered(self, key: Hashable, work_out: Callable[[], T]) -> T:
        if key not in self._memory:
            self._memory[key] = work_out()
        return self._memory[key]


_indexes: WeakKeyDictionary[Doc, _Index] = WeakKeyDictionary()


def _stamp(doc: Doc) -> tuple[int, ...]:
    """Return what tells, in constant time, that a Doc was retokenised or annotated again."""
    keys = (f"{storage.CLUSTER_PREFIX}1", storage.SCORES, storage.MENTIONS)
    return len(doc), len(doc.spans), *(id(doc.spans.get(key)) for key in keys)


def forget(doc: Doc) -> None:
    """Drop all that has been worked out about a Doc, whose annotations have changed."""
    _indexes.pop(doc, None)


def refresh(doc: Doc) -> None:
    """Read the span groups again, since the user may have edited them."""
    found = [[_offsets(span) for span in spans] for spans in storage.read_clusters(doc)]
    index = _indexes.get(doc)
    if index is None or index.stamp != _stamp(doc) or index.clusters != found:
        storage.mend_groups(doc)
        _indexes[doc] = _Index(doc, found)


def _index(doc: Doc) -> _Index:
    if doc not in _indexes or _indexes[doc].stamp != _stamp(doc):
        refresh(doc)
    return _indexes[doc]


def remembered(doc: Doc, key: Hashable, work_out: Callable[[], T]) -> T:
    """Work something out once for a Doc's annotations. It must hold no Doc, Span or Token."""
    return _index(doc).remembered(key, work_out)


def clusters(doc: Doc) -> list[Cluster]:
    """Return the Doc's clusters in text order."""
    refresh(doc)
    index = _indexes[doc]
    return [_StoredCluster(doc, index, i) for i in range(len(index.clusters))]


def cluster_at(doc: Doc, offsets: Offsets) -> Cluster | None:
    """Return the cluster that has a mention of exactly these characters."""
    index = _index(doc)
    i = index.of_mention.get(offsets)
    return None if i is None else _StoredCluster(doc, index, i)


def has_coref(doc: Doc) -> bool:
    """Return whether any two mentions corefer."""
    index = _index(doc)
    return index.remembered("has_coref", lambda: any(len(c) > 1 for c in index.clusters))


def is_coref(span: Span) -> bool:
    """Return whether the span is a mention of a cluster."""
    return _offsets(span) in _index(span.doc).of_mention


def cluster_of(span: Span) -> Cluster | None:
    """Return the cluster of which the span is a mention."""
    return cluster_at(span.doc, _offsets(span))


def _clusters_by_token(doc: Doc) -> dict[int, set[int]]:
    """Return the clusters around each token, by the token's first character."""

    def work_out() -> dict[int, set[int]]:
        around = defaultdict(set)
        for offsets, i in _index(doc).of_mention.items():
            for token in _span(doc, offsets):
                around[token.idx].add(i)
        return dict(around)

    return remembered(doc, "clusters by token", work_out)


def in_coref(token: Token) -> bool:
    """Return whether the token lies in a mention of a cluster."""
    return token.idx in _clusters_by_token(token.doc)


def clusters_at(token: Token) -> list[Cluster]:
    """Return the clusters that have a mention around the token."""
    numbers = sorted(_clusters_by_token(token.doc).get(token.idx, ()))
    return [_StoredCluster(token.doc, _index(token.doc), i) for i in numbers]


def _row(span: Span, key: str) -> tuple[int | None, Table]:
    """Return the span's row, if it has one, in the table of a group, and that table."""
    doc = span.doc

    def work_out() -> tuple[dict[Offsets, int], Table]:
        table = tables.read(doc).mentions if key == storage.SCORES else storage.read_table(doc, key)
        rows: dict[Offsets, int] = {}
        for row, (start, end) in enumerate(table["chars"].tolist() if table else []):
            if "idle" not in table or not table["idle"][row]:  # a verb that nothing refers to
                rows.setdefault(_offsets(_span(doc, (start, end))), row)
        return rows, table

    rows, table = remembered(doc, key, work_out)
    return rows.get(_offsets(span)), table


def score(span: Span) -> float | None:
    """Return the probability of the option that the ranker chose for a mention."""
    row, table = _row(span, storage.SCORES)
    return None if row is None else float(table["score"][row])


def candidates(span: Span) -> list[Candidate]:
    """Return a mention's best options, best first."""
    row, table = _row(span, storage.SCORES)
    if row is None:
        return []
    options = zip(table["antecedents"][row], table["probabilities"][row].tolist(), strict=True)
    return [
        Candidate(None if other == tables.NEW else _span(span.doc, table["chars"][other]), chance)
        for other, chance in options
        if other != tables.NO_CANDIDATE
    ]


def anaphoricity(span: Span) -> float | None:
    """Return the anaphoricity component's probability, or else the one that the ranker used."""
    for key in (storage.MENTIONS, storage.SCORES):
        row, table = _row(span, key)
        if row is not None and "anaphoricity" in table:
            return float(table["anaphoricity"][row])
    return None
