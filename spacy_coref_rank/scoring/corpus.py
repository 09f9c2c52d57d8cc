"""Scores for whole corpora: a pipeline's predictions, or a second file's."""

from collections.abc import Iterable

import numpy as np

from ..core.arrays import Array
from ..core.errors import CorpusError
from ..corpora.document import Document
from .examples import without_spaces
from .metrics import METRICS, by_name, counts, summarise


def document_counts(gold: Document, predicted: Document, singletons: bool = False) -> Array:
    """Where the gold is partial, a predicted cluster without any gold mention is not judged."""
    if "".join(gold.text.split()) != "".join(predicted.text.split()):
        raise CorpusError(f"Document {gold.id} has another text in the two files, spacing aside.")
    keys, responses = (without_spaces(d.text, d.clusters) for d in (gold, predicted))
    if gold.coverage != "full":
        marked = {mention for cluster in keys for mention in cluster}
        responses = [cluster for cluster in responses if marked.intersection(cluster)]
    return counts(keys, responses, singletons=singletons)


def corpus_scores(
    pairs: Iterable[tuple[Document, Document]], singletons: bool = False
) -> dict[str, float]:
    total = np.zeros((len(METRICS), 4))
    for gold, predicted in pairs:
        total += document_counts(gold, predicted, singletons)
    if not total[:, 1].any():
        raise CorpusError("The gold corpus has no clusters to score against.")
    return summarise(total)


def paired(gold: list[Document], predicted: list[Document]) -> list[tuple[Document, Document]]:
    """By id if both files have the same distinct ids, and else in order."""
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
    rows = [
        f"{name:8}" + "".join(f"{100 * value:8.2f}" for value in row.values())
        for name, row in by_name(scores).items()
    ]
    return "\n".join([f"{'':8}{'P':>8}{'R':>8}{'F1':>8}", *rows])
