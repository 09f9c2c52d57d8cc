"""The ``._`` attributes. They are registered when a component is made, not on import."""

import warnings
from typing import TYPE_CHECKING, Any

from spacy.tokens import Doc, Span, Token

from ..annotations import trees, views
from ..annotations.prediction import Prediction

if TYPE_CHECKING:
    from ..entities import Entity
    from ..entities.quotes import Quote


def _who_is_who(doc: Doc) -> tuple[list["Entity"], list["Quote"]]:
    from ..entities import find_entities
    from ..entities.quotes import find_quotes

    def work_out() -> tuple[list["Entity"], list["Quote"]]:
        prediction = Prediction.of_doc(doc)
        cast = find_entities(prediction)
        return cast.entities, find_quotes(prediction, cast)

    return views.remembered(doc, "who is who", work_out)


def _entities(doc: Doc) -> list["Entity"]:
    return list(_who_is_who(doc)[0])


def _quotes(doc: Doc) -> list["Quote"]:
    return list(_who_is_who(doc)[1])


def _resolved(doc: Doc) -> str:
    from ..output.resolution import resolve

    return resolve(doc).text


_GETTERS: list[tuple[Any, str, Any]] = [
    (Doc, "constituency_trees", trees.read_trees),
    (Doc, "coref_clusters", views.clusters),
    (Doc, "has_coref", views.has_coref),
    (Doc, "coref_resolved", _resolved),
    (Doc, "coref_entities", _entities),
    (Doc, "coref_quotes", _quotes),
    (Span, "is_coref", views.is_coref),
    (Span, "coref_cluster", views.cluster_of),
    (Span, "coref_score", views.score),
    (Span, "coref_candidates", views.candidates),
    (Span, "anaphoricity", views.anaphoricity),
    (Token, "in_coref", views.in_coref),
    (Token, "coref_clusters", views.clusters_at),
]


def register() -> None:
    """Register the attributes, with one warning if another library had any of their names."""
    taken = []
    for owner, name, getter in _GETTERS:
        if owner.has_extension(name) and owner.get_extension(name)[2] is not getter:
            taken.append(f"{owner.__name__}._.{name}")
        owner.set_extension(name, getter=getter, force=True)
    if not Span.has_extension("speaker"):
        Span.set_extension("speaker", default=None)
    if taken:
        warnings.warn(
            f"spacy-coref-rank replaces {', '.join(taken)}, which another library had registered.",
            stacklevel=2,
        )
