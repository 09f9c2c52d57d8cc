"""The papers' tables as Markdown, with significance tests."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from spacy_coref_rank.core.arrays import Array
from spacy_coref_rank.scoring.metrics import METRICS, precision_recall_f

from .filter_trial import DOMAINS, FILTERS, tuned
from .sources import SPOKEN, genre

# Each system's name, and its published B-cubed and CEAF F.
RAHMAN_NG = {
    "mention_pair": ("Mention-pair", 69.1, 62.8),
    "ranker": ("Ranker", 74.5, 68.5),
    "paths": ("+ paths", 75.8, 70.6),
    "unigrams_trees": ("+ unigrams + trees", 75.5, 70.4),
    "paths_unigrams_trees": ("+ paths + unigrams + trees", 76.7, 72.2),
    "paths_unigrams": ("+ paths + unigrams", 75.8, 71.5),
    "pipeline": ("+ paths, pipeline", 76.0, 71.4),
}
RAHMAN_NG_CLAIMS = (
    ("ranker", "mention_pair"),
    ("paths", "ranker"),
    ("unigrams_trees", "ranker"),
    ("paths_unigrams_trees", "paths_unigrams"),
    ("paths_unigrams_trees", "ranker"),
    ("paths_unigrams_trees", "pipeline"),
)
# Published for NWIRE, NPAPER and BNEWS.
KONG_ZHOU_ACCURACY = {
    "drt": "69.3/71.6, 75.8/60.8, 73.7/62.4",
    "det": "72.1/79.8, 80.8/61.1, 81.9/66.4",
    "drt+det": "78.7/78.9, 84.7/66.8, 82.7/72.0",
    "dcpt": "83.3/77.1, 90.0/64.2, 86.8/70.3",
    "drt+dcpt": "85.4/79.7, 91.1/68.8, 84.7/79.5",
}
KONG_ZHOU_MUC = {
    "none": "59.1, 63.5, 56.6",
    "drt": "60.1, 64.4, 57.7",
    "det": "61.7, 65.3, 58.6",
    "drt+det": "62.2, 66.2, 60.9",
    "dcpt": "63.2, 67.4, 61.6",
    "drt+dcpt": "64.2, 68.1, 62.3",
    "golden": "65.5, 69.6, 63.6",
}
KONG_ZHOU_CLAIMS = (
    *((system, "none") for name in FILTERS for system in (tuned(name), name)),
    ("golden", "none"),
    (tuned("dcpt"), tuned("drt+det")),
    (tuned("drt+dcpt"), tuned("dcpt")),
    (tuned("drt+dcpt"), tuned("drt+det")),
)
_KONG_ZHOU_LABELS = {
    "none": "None",
    "golden": "Golden",
    **{tuned(name): name.upper() for name in FILTERS},
    **{name: f"{name.upper()}, default threshold" for name in FILTERS},
}
_F = 2  # after precision and recall
_B3_CEAF = [METRICS.index("b3"), METRICS.index("ceafm")]


def markdown(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Lay out a table."""
    return (
        "\n".join(
            "| " + " | ".join(map(str, row)) + " |"
            for row in [header, ["---"] * len(header), *rows]
        )
        + "\n"
    )


def bootstrap(first: Array, second: Array, samples: int = 10_000) -> tuple[Array, Array]:
    """Return the gain in F per metric, and its two-sided p from resampling the documents."""
    n = len(first)
    draws = np.random.default_rng(0).multinomial(n, np.full(n, 1 / n, np.float64), samples)

    def gain(weights: Array) -> Array:
        ours, theirs = (
            precision_recall_f(np.tensordot(weights, side, 1))[..., _F] for side in (first, second)
        )
        return ours - theirs

    gains = gain(draws)
    tail = np.minimum((gains <= 0).sum(0), (gains >= 0).sum(0))
    return gain(np.ones(n, np.float64)), np.minimum(2 * (tail + 1) / (samples + 1), 1)


def _gain(gain: float, p: float) -> str:
    return f"{100 * gain:+.1f} ({'p < 0.001' if p < 0.001 else f'p = {p:.3f}'})"


def _triple(counts: Array) -> str:
    precision, recall, f = 100 * precision_recall_f(counts)
    return f"{recall:.1f}/{precision:.1f}/{f:.1f}"


def _results(folder: Path, name: str) -> dict[str, Any]:
    return json.loads((folder / f"{name}.json").read_text(encoding="utf-8"))


def rahman_ng(folder: Path) -> str:
    """Return the scores on all of test and on its spoken genres, then the tests of the claims."""
    results = {system: _results(folder, f"rahman_ng_{system}") for system in RAHMAN_NG}
    everything = list(results["ranker"])
    subsets = {
        "All of test": everything,
        "Spoken genres": [name for name in everything if genre(name) in SPOKEN],
    }
    tables = []
    claims = {(a, b): [RAHMAN_NG[a][0], RAHMAN_NG[b][0]] for a, b in RAHMAN_NG_CLAIMS}
    for title, names in subsets.items():
        counts = {  # [document, metric, count]
            system: np.array([result[name] for name in names], np.float64)[:, _B3_CEAF]
            for system, result in results.items()
        }
        tables.append(f"**{title}** ({len(names)} documents)\n\n{_rahman_ng_scores(counts)}")
        for (a, b), row in claims.items():
            row += map(_gain, *bootstrap(counts[a], counts[b]))
    header = ["System", "Over", "B³", "CEAF", "B³, spoken", "CEAF, spoken"]
    return "\n".join([*tables, markdown(header, claims.values())])


def _rahman_ng_scores(counts: dict[str, Array]) -> str:
    """Return the table of scores, and then that of the error reductions against the ranker."""
    f = {system: precision_recall_f(table.sum(0))[:, _F] for system, table in counts.items()}
    scores, reductions = [], []
    for system, (label, *published) in RAHMAN_NG.items():
        (b3_counts, _), (_, ceaf) = counts[system].sum(0), f[system]
        scores.append([label, _triple(b3_counts), f"{100 * ceaf:.1f}", *published])
        if system not in ("mention_pair", "ranker"):
            shares = 100 * (f[system] - f["ranker"]) / np.maximum(1 - f["ranker"], 1e-9)
            reductions.append([label, *(f"{share:.1f}" for share in shares)])
    header = ["System", "B³ R/P/F", "CEAF", "Paper's B³", "Paper's CEAF"]
    return f"{markdown(header, scores)}\n{markdown(['Error reduction', 'B³', 'CEAF'], reductions)}"


def kong_zhou(folder: Path) -> str:
    """Return the filters' accuracies, the resolver's scores behind them, and the claims' tests."""
    results = [_results(folder, f"kong_zhou_{name.split()[0]}") for name in DOMAINS]
    titles = [
        f"{name.capitalize()} ({len(result['none'])})"
        for name, result in zip(DOMAINS, results, strict=True)
    ]

    def rows(published: dict[str, str], cell: Callable[[dict], str]) -> Iterator[list[str]]:
        """Yield each filter's rows. Both of its thresholds stand beside its published figure."""
        for name, paper in published.items():
            for system in (tuned(name), name) if name in FILTERS else (name,):
                yield [_KONG_ZHOU_LABELS[system], *(cell(r[system]) for r in results), paper]

    tests = (
        [_KONG_ZHOU_LABELS[a], _KONG_ZHOU_LABELS[b], *(_t_test(r[a], r[b]) for r in results)]
        for a, b in KONG_ZHOU_CLAIMS
    )
    return "\n".join(
        [
            markdown(["Acc+/Acc−", *titles, "Paper"], rows(KONG_ZHOU_ACCURACY, _accuracy)),
            markdown(["Filter: MUC R/P/F", *titles, "Paper's F"], rows(KONG_ZHOU_MUC, _muc)),
            markdown(["Filter", "Over", *titles], tests),
        ]
    )


def _column(documents: dict[str, Any], field: str) -> Array:
    return np.array([document[field] for document in documents.values()], np.float64)


def _accuracy(documents: dict[str, Any]) -> str:
    confusion = _column(documents, "confusion").sum(0).reshape(2, 2)
    negative, positive = 100 * confusion.diagonal() / np.maximum(confusion.sum(1), 1)
    return f"{positive:.1f}/{negative:.1f}"


def _muc(documents: dict[str, Any]) -> str:
    return _triple(_column(documents, "muc").sum(0))


def _t_test(first: dict[str, Any], second: dict[str, Any]) -> str:
    """Return the mean gain in the documents' MUC F, with the p-value of a paired t-test."""
    from scipy.stats import ttest_rel

    ours, theirs = (precision_recall_f(_column(side, "muc"))[:, _F] for side in (first, second))
    gains = ours - theirs
    return _gain(gains.mean(), ttest_rel(ours, theirs).pvalue if gains.std() else 1.0)
