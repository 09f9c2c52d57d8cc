"""Scores for spaCy Examples. Mentions are compared by characters, so tokens may differ."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from spacy.tokens import Doc
from spacy.training import Example

from ..annotations import storage
from ..core.spans import Offsets
from .metrics import by_name, counts, has_gold, no_counts, summarise


def _without_spaces(text: str, clusters: Iterable[Iterable[Sequence[int]]]) -> list[list[Offsets]]:
    """Return offsets that ignore whitespace, so that two spacings of one text agree."""
    visible = [i for i, char in enumerate(text) if not char.isspace()]
    return [
        [(bisect_left(visible, start), bisect_left(visible, end)) for start, end in cluster]
        for cluster in clusters
    ]


def clusters_of(doc: Doc) -> list[list[Offsets]]:
    """Return a Doc's clusters in offsets that count no whitespace."""
    return _without_spaces(
        doc.text,
        [
            [(span.start_char, span.end_char) for span in cluster]
            for cluster in storage.read_clusters(doc)
        ],
    )


def score_coref(
    examples: Iterable[Example], *, singletons: bool = False, **_: Any
) -> dict[str, Any]:
    """Score the Examples' clusters by every metric.

    ``spacy evaluate`` prints no scores but its own, so ours also fill its table of span types.
    That is the table for ``--spans-key coref``, and the default one unless spancat needs it.
    """
    total, keys = no_counts(), {"coref", "sc"}
    for example in examples:
        keys -= {"sc"} & set(example.reference.spans)
        total += counts(
            clusters_of(example.reference), clusters_of(example.predicted), singletons=singletons
        )
    scores = summarise(total)
    if not has_gold(total):
        return dict.fromkeys(scores)
    return {**scores, **{f"spans_{key}_per_type": by_name(scores) for key in keys}}


def score_anaphoricity(examples: Iterable[Example]) -> dict[str, float | None]:
    """Return the accuracy on the predicted mentions: all, the anaphoric ones, and the others."""
    total: Counter[bool] = Counter()  # by whether the mention is anaphoric
    right: Counter[bool] = Counter()
    for example in examples:
        anaphors = {
            mention for cluster in clusters_of(example.reference) for mention in cluster[1:]
        }
        if table := storage.read_table(example.predicted, storage.MENTIONS):
            (mentions,) = _without_spaces(example.predicted.text, [table["chars"].tolist()])
            for mention, probability in zip(mentions, table["anaphoricity"], strict=True):
                is_anaphor = mention in anaphors
                total[is_anaphor] += 1
                if is_anaphor == (probability >= 0.5):
                    right[is_anaphor] += 1
    scores = {
        "anaphoricity_acc_neg": right[False] / max(total[False], 1),
        "anaphoricity_acc_pos": right[True] / max(total[True], 1),
        "anaphoricity_acc": right.total() / max(total.total(), 1),
    }
    return {name: score if total[True] else None for name, score in scores.items()}
