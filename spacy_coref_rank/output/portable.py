"""An edit's cluster as it is pickled. spaCy pickles no Span, and a Doc with all its vectors."""

from collections.abc import Callable
from functools import cache
from typing import Any
from weakref import WeakValueDictionary

import spacy
from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from ..annotations.views import Cluster
from ..core.spans import Offsets

_Place = tuple[Doc, int, int]


class RestoredCluster(Cluster):
    """An unpickled cluster. Its Spans lie in copies of the Docs; its offsets are the original's."""

    def __init__(self, i: int, places: list[_Place], offsets: list[Offsets]) -> None:
        super().__init__(i, [Span(*place) for place in places])
        self._offsets = offsets
        self.main_offsets: Offsets | None = None

    @property
    def offsets(self) -> list[Offsets]:
        """The characters of each mention."""
        return list(self._offsets)


class _Recipe:
    """Unpickles as the result of a call."""

    def __init__(self, original: object, build: Callable[..., Any], *arguments: Any) -> None:
        self._original = original  # so that its id is not used again while this lives
        self._call = build, arguments

    def __reduce__(self) -> tuple[Any, ...]:
        return self._call


# A pickler keeps what it has written alive, so all its edits share each Doc and each cluster.
_recipes: WeakValueDictionary[object, _Recipe] = WeakValueDictionary()


def portable(cluster: Cluster) -> object:
    """Return what to pickle in a cluster's place."""
    first = cluster[0]
    key = type(cluster), id(first.doc), cluster.i, first.start, first.end, len(cluster)
    if (shared := _recipes.get(key)) is None:
        places = [_place(mention) for mention in cluster]
        shared = _Recipe(first.doc, RestoredCluster, cluster.i, places, cluster.offsets)
        _recipes[key] = shared
    main = cluster.main
    main_offsets = getattr(cluster, "main_offsets", (main.start_char, main.end_char))
    return _Recipe(cluster, _with_main, shared, _place(main), main_offsets)


def _place(span: Span) -> tuple[_Recipe, int, int]:
    doc = span.doc
    if (recipe := _recipes.get(id(doc))) is None:
        data = doc.to_bytes(exclude=["tensor", "user_data", "spans"])
        recipe = _recipes[id(doc)] = _Recipe(doc, _doc_from, data)
    return recipe, span.start, span.end


def _doc_from(data: bytes) -> Doc:
    return Doc(_vocab()).from_bytes(data)


@cache
def _vocab() -> Vocab:
    return spacy.blank("en").vocab


def _with_main(shared: RestoredCluster, main: _Place, main_offsets: Offsets) -> Cluster:
    cluster = shared.with_main(Span(*main))
    assert isinstance(cluster, RestoredCluster)
    cluster.main_offsets = main_offsets
    return cluster
