"""Clusters and scores as the user reads them: views of the span groups, made on demand."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from spacy.tokens import Doc, Span, Token

from ..core.arrays import Array
from ..core.spans import Place
from . import storage


class Cluster:
    """The mentions of one entity, in text order."""

    def __init__(self, i: int, mentions: list[Span]) -> None:
        self.i, self.mentions = i, mentions

    @cached_property
    def main(self) -> Span:
        """The fullest name, else the first noun phrase; less any clause or apposition after it."""
        from ..english.main_mention import main_mention

        return main_mention(self.mentions)

    @property
    def offsets(self) -> list[tuple[int, int]]:
        return [(mention.start_char, mention.end_char) for mention in self.mentions]

    def __iter__(self) -> Iterator[Span]:
        return iter(self.mentions)

    def __len__(self) -> int:
        return len(self.mentions)

    def __getitem__(self, index: int) -> Span:
        return self.mentions[index]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Cluster) and (self.i, self.offsets) == (other.i, other.offsets)

    def __hash__(self) -> int:
        return hash((self.i, *self.offsets))

    def __repr__(self) -> str:
        return f"{self.main}: [{', '.join(mention.text for mention in self.mentions)}]"


class Candidate(NamedTuple):
    """An option that a mention had: the latest mention of a cluster, or None for "new"."""

    antecedent: Span | None
    score: float


class _Index:
    """Where the mentions are, so that a look-up by span or token does not read every group.

    It holds no Span, which would keep its Doc alive.
    """

    def __init__(self, doc: Doc, groups: list[list[Span]]) -> None:
        self.stamp = _stamp(doc)
        self.clusters = [[(span.start, span.end) for span in group] for group in groups]
        self.of_place = {place: i for i, places in enumerate(self.clusters) for place in places}
        self.details: dict[str, tuple[dict[Place, int], Array, dict[str, Array]]] = {}

    @cached_property
    def of_token(self) -> dict[int, set[int]]:
        table = defaultdict(set)
        for (start, end), i in self.of_place.items():
            for token in range(start, end):
                table[token].add(i)
        return dict(table)

    def cluster(self, doc: Doc, i: int) -> Cluster:
        """Plain slices: a stored span's id would make it unequal to the user's ``doc[a:b]``."""
        return Cluster(i, [doc[start:end] for start, end in self.clusters[i]])


_indexes: WeakKeyDictionary[Doc, _Index] = WeakKeyDictionary()


def _stamp(doc: Doc) -> tuple[int, ...]:
    keys = (f"{storage.CLUSTER_PREFIX}1", storage.SCORES, storage.MENTIONS)
    return len(doc), len(doc.spans), *(id(doc.spans.get(key)) for key in keys)


def forget(doc: Doc) -> None:
    _indexes.pop(doc, None)


def _index(doc: Doc) -> _Index:
    if doc not in _indexes or _indexes[doc].stamp != _stamp(doc):
        clusters(doc)
    return _indexes[doc]


def clusters(doc: Doc) -> list[Cluster]:
    groups = storage.read_clusters(doc)
    storage.mend_groups(doc)
    _indexes[doc] = _Index(doc, groups)
    return [_indexes[doc].cluster(doc, i) for i in range(len(groups))]


def has_coref(doc: Doc) -> bool:
    return any(len(places) > 1 for places in _index(doc).clusters)


def is_coref(span: Span) -> bool:
    return (span.start, span.end) in _index(span.doc).of_place


def cluster_of(span: Span) -> Cluster | None:
    index = _index(span.doc)
    i = index.of_place.get((span.start, span.end))
    return None if i is None else index.cluster(span.doc, i)


def in_coref(token: Token) -> bool:
    return token.i in _index(token.doc).of_token


def clusters_at(token: Token) -> list[Cluster]:
    index = _index(token.doc)
    return [index.cluster(token.doc, i) for i in sorted(index.of_token.get(token.i, ()))]


def _detail(span: Span, key: str) -> tuple[Any, Array, dict[str, Array]]:
    """The span's row (or None) in a group's table, each row's tokens, and the table."""
    index = _index(span.doc)
    if key not in index.details:
        table = storage.read_table(span.doc, key)
        places = storage.TokenOffsets(span.doc).covering(table.get("chars", np.zeros((0, 2))))
        rows = {
            (start, end): row for row, (start, end) in reversed(list(enumerate(places.tolist())))
        }
        index.details[key] = rows, places, table
    rows, places, table = index.details[key]
    return rows.get((span.start, span.end)), places, table


def score(span: Span) -> float | None:
    row, _, table = _detail(span, storage.SCORES)
    return None if row is None else float(table["score"][row])


def candidates(span: Span) -> list[Candidate]:
    row, places, table = _detail(span, storage.SCORES)
    if row is None:
        return []
    return [
        Candidate(span.doc[slice(*places[other])] if other >= 0 else None, float(probability))
        for other, probability in zip(
            table["antecedents"][row], table["probabilities"][row], strict=True
        )
        if other >= -1
    ]


def anaphoricity(span: Span) -> float | None:
    """The anaphoricity component's probability, or else the one that the ranker used."""
    for key in (storage.MENTIONS, storage.SCORES):
        row, _, table = _detail(span, key)
        if row is not None and "anaphoricity" in table:
            return float(table["anaphoricity"][row])
    return None
