"""Resolved text: pronouns replaced by their cluster's main mention, and nothing else changed."""

from collections.abc import Collection

from spacy.tokens import Doc, Span

from ..annotations import storage, views
from ..annotations.anchored import tokens_covering
from ..annotations.prediction import Prediction
from ..annotations.views import Cluster
from .edits import Edit, Resolution, apply_edits
from .plan import make_plan
from .replacements import Replacement
from .resolver import NO_CLUSTER, as_edits, check_settings, choose

__all__ = ["Edit", "Resolution", "apply_edits", "resolve"]


def resolve(
    doc_or_span: Doc | Span,
    *,
    persons: Collection[int] = (3,),
    nominals: bool = False,
    min_score: float | None = None,
) -> Resolution:
    """Replace the pronouns of the given grammatical ``persons``, and noun phrases if ``nominals``.

    A mention stays if the probability that its replacement is right is under ``min_score``. By
    default only likely replacements are made, and with 0 all are. For a Span the text is the
    span's, the main mentions come from the whole Doc, and the offsets are into the Doc's text.
    """
    if isinstance(doc_or_span, Doc):
        doc, start, end = doc_or_span, 0, storage.text_length(doc_or_span)
        views.forget(doc)  # the user may have edited its groups or speakers
    elif isinstance(doc_or_span, Span):
        doc, start, end = doc_or_span.doc, doc_or_span.start_char, doc_or_span.end_char
    else:
        raise TypeError(
            f"resolve takes a Doc or a Span, not {type(doc_or_span).__name__}: "
            "call nlp(text) first."
        )
    check_settings(persons, min_score)
    plan = views.remembered(
        doc,
        ("plan", frozenset(persons), nominals),
        lambda: make_plan(Prediction.of_doc(doc), [0], persons, nominals),
    )

    def cluster_of(replacement: Replacement) -> Cluster:
        cluster = views.cluster_at(doc, replacement.mention)
        return cluster or Cluster(
            NO_CLUSTER, [doc[slice(*tokens_covering(doc, *replacement.mention))]]
        )

    edits = as_edits(choose(plan, start, end, min_score), cluster_of)
    changes = [(edit.start_char - start, edit.end_char - start, edit.replacement) for edit in edits]
    return Resolution(apply_edits(doc_or_span.text, changes), edits)
