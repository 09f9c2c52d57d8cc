"""Scores for whole corpora: a pipeline's predictions, or a second file's."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from typing import Literal

from ..core.arrays import Array
from ..core.errors import CorpusError
from ..corpora.alignment import respaced
from ..corpora.document import Document
from .matching import matched_by_head
from .metrics import by_name, counts, has_gold, no_counts, summarise

Match = Literal["exact", "head"]


def document_counts(
    gold: Document, predicted: Document, singletons: bool = False, match: Match = "exact"
) -> Array:
    """Return a document's counts for each metric.

    Where the gold is partial, a predicted cluster without any gold mention is not judged.
    """
    predicted = respaced(predicted, like=gold)
    keys: Sequence[Sequence[Hashable]]
    responses: Sequence[Sequence[Hashable]]
    if match == "exact":
        keys, responses = gold.clusters, predicted.clusters
    elif singletons:
        keys, responses = matched_by_head(gold, predicted)
    else:  # singletons go before the matching, in which they could take the place of others
        keys, responses = matched_by_head(_chains_only(gold), _chains_only(predicted))
    if gold.coverage != "full":
        marked = {mention for cluster in keys for mention in cluster}
        responses = [cluster for cluster in responses if marked.intersection(cluster)]
    return counts(keys, responses, singletons=singletons)


def _chains_only(document: Document) -> Document:
    return replace(document, clusters=[c for c in document.clusters if len(c) > 1])


def corpus_scores(
    pairs: Iterable[tuple[Document, Document]], singletons: bool = False, match: Match = "exact"
) -> dict[str, float]:
    """Score pairs of a gold and a predicted document. Matching by head needs the gold's trees."""
    total = no_counts()
    for gold, predicted in pairs:
        total += document_counts(gold, predicted, singletons, match)
    if not has_gold(total):
        raise CorpusError("The gold corpus has no clusters to score against.")
    return summarise(total)


def paired(gold: list[Document], predicted: list[Document]) -> list[tuple[Document, Document]]:
    """Pair the documents by id if both files have the same distinct ids, and else in order."""
    if len(gold) != len(predicted):
        missing = sorted({d.id for d in gold} ^ {d.id for d in predicted})
        raise CorpusError(
            f"The gold corpus has {len(gold)} documents and the predicted one "
            f"{len(predicted)}. Only one has: {', '.join(missing[:5]) or 'a repeated id'}"
        )
    by_id = {(d.id, d.part or 0): d for d in predicted}
    if len(by_id) == len(gold) and set(by_id) == {(d.id, d.part or 0) for d in gold}:
        predicted = [by_id[d.id, d.part or 0] for d in gold]
    return list(zip(gold, predicted, strict=True))


def score_table(scores: dict[str, float]) -> str:
    """Lay out the scores for a terminal, in percent."""
    rows = [
        f"{name:8}" + "".join(f"{100 * value:8.2f}" for value in row.values())
        for name, row in by_name(scores).items()
    ]
    return "\n".join([f"{'':8}{'P':>8}{'R':>8}{'F1':>8}", *rows])
