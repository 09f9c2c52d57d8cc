"""Scores for spaCy Examples. Mentions are compared by characters, so tokens may differ."""

from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import Any

import numpy as np
from spacy.tokens import Doc
from spacy.training import Example

from ..annotations import storage
from ..core.spans import Offsets
from .metrics import METRICS, by_name, counts, summarise


def without_spaces(text: str, clusters: Iterable[Iterable[Sequence[int]]]) -> list[list[Offsets]]:
    """Offsets that count no whitespace, on which two spacings of one text agree."""
    position = list(accumulate((not char.isspace() for char in text), initial=0))
    return [[(position[start], position[end]) for start, end in cluster] for cluster in clusters]


def clusters_of(doc: Doc) -> list[list[Offsets]]:
    return without_spaces(
        doc.text,
        [
            [(span.start_char, span.end_char) for span in cluster]
            for cluster in storage.read_clusters(doc)
        ],
    )


def score_coref(
    examples: Iterable[Example], *, singletons: bool = False, **_: Any
) -> dict[str, Any]:
    """``spacy evaluate`` prints no scores but its own, so ours also fill its table of span types.

    That is the table for ``--spans-key coref``, and the default one unless spancat needs it.
    """
    total, keys = np.zeros((len(METRICS), 4)), {"coref", "sc"}
    for example in examples:
        keys -= {"sc"} & set(example.reference.spans)
        total += counts(
            clusters_of(example.reference), clusters_of(example.predicted), singletons=singletons
        )
    scores = summarise(total)
    if not total[:, 1].any():
        return dict.fromkeys(scores)
    return {**scores, **{f"spans_{key}_per_type": by_name(scores) for key in keys}}


def score_anaphoricity(examples: Iterable[Example]) -> dict[str, float | None]:
    """Accuracy on the predicted mentions: all, the anaphoric ones, and the others."""
    confusion = np.zeros((2, 2))
    for example in examples:
        anaphors = {
            mention for cluster in clusters_of(example.reference) for mention in cluster[1:]
        }
        if table := storage.read_table(example.predicted, storage.MENTIONS):
            (mentions,) = without_spaces(example.predicted.text, [table["chars"].tolist()])
            for mention, probability in zip(mentions, table["anaphoricity"], strict=True):
                confusion[int(mention in anaphors), int(probability >= 0.5)] += 1
    names = ("anaphoricity_acc_neg", "anaphoricity_acc_pos", "anaphoricity_acc")
    if not confusion[1].any():
        return dict.fromkeys(names)
    values = [
        *(confusion.diagonal() / np.maximum(confusion.sum(1), 1)),
        confusion.trace() / confusion.sum(),
    ]
    return dict(zip(names, map(float, values), strict=True))
