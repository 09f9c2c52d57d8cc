"""The papers' tables as Markdown, with significance tests."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from ..core.arrays import Array
from ..scoring.metrics import METRICS, precision_recall_f
from .reproduce import DOMAINS, FILTERS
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
    *((name, "none") for name in (*FILTERS, "golden")),
    ("dcpt", "drt+det"),
    ("drt+dcpt", "dcpt"),
    ("drt+dcpt", "drt+det"),
)
_B3_CEAF = [METRICS.index("b3"), METRICS.index("ceafm")]


def markdown(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return (
        "\n".join(
            "| " + " | ".join(map(str, row)) + " |"
            for row in [header, ["---"] * len(header), *rows]
        )
        + "\n"
    )


def bootstrap(first: Array, second: Array, samples: int = 10_000) -> tuple[Array, Array]:
    """The gain in F per metric, and its two-sided p from resampling the documents in pairs."""
    n = len(first)
    draws = np.random.default_rng(0).multinomial(n, np.full(n, 1 / n), samples)

    def gain(weights: Array) -> Array:
        ours, theirs = (
            precision_recall_f(np.tensordot(weights, side, 1))[..., 2] for side in (first, second)
        )
        return ours - theirs

    gains = gain(draws)
    tail = np.minimum((gains <= 0).sum(0), (gains >= 0).sum(0))
    return gain(np.ones(n)), np.minimum(2 * (tail + 1) / (samples + 1), 1)


def _gain(gain: float, p: float) -> str:
    return f"{100 * gain:+.1f} ({'p < 0.001' if p < 0.001 else f'p = {p:.3f}'})"


def _triple(counts: Array) -> str:
    precision, recall, f = 100 * precision_recall_f(counts)
    return f"{recall:.1f}/{precision:.1f}/{f:.1f}"


def rahman_ng(folder: Path) -> str:
    results = {
        system: json.loads((folder / f"rahman_ng_{system}.json").read_text())
        for system in RAHMAN_NG
    }
    everything = list(results["ranker"])
    parts, tests = [], []
    for title, names in (
        ("All of test", everything),
        ("Spoken genres", [n for n in everything if genre(n) in SPOKEN]),
    ):
        counts = {
            system: np.array([result[name] for name in names])[:, _B3_CEAF]
            for system, result in results.items()
        }
        f = {system: precision_recall_f(table.sum(0))[:, 2] for system, table in counts.items()}
        rows = []
        for system, (label, *published) in RAHMAN_NG.items():
            reduction = 100 * (f[system] - f["ranker"]) / np.maximum(1 - f["ranker"], 1e-9)
            cells = [
                "–" if system in ("mention_pair", "ranker") else f"{value:.1f}"
                for value in reduction
            ]
            rows.append(
                [
                    label,
                    _triple(counts[system].sum(0)[0]),
                    cells[0],
                    f"{100 * f[system][1]:.1f}",
                    cells[1],
                    *published,
                ]
            )
        parts.append(
            f"**{title}** ({len(names)} documents)\n\n"
            + markdown(
                [
                    "System",
                    "B³ R/P/F",
                    "Error reduction",
                    "CEAF",
                    "Error reduction",
                    "Paper's B³",
                    "Paper's CEAF",
                ],
                rows,
            )
        )
        tests.append(
            [
                [_gain(*pair) for pair in zip(*bootstrap(counts[a], counts[b]), strict=True)]
                for a, b in RAHMAN_NG_CLAIMS
            ]
        )
    return "\n".join(
        [
            *parts,
            markdown(
                ["System", "Over", "B³", "CEAF", "B³, spoken", "CEAF, spoken"],
                (
                    [RAHMAN_NG[a][0], RAHMAN_NG[b][0], *whole, *spoken]
                    for (a, b), whole, spoken in zip(RAHMAN_NG_CLAIMS, *tests, strict=True)
                ),
            ),
        ]
    )


def kong_zhou(folder: Path) -> str:
    from scipy.stats import ttest_rel

    results = [
        json.loads((folder / f"kong_zhou_{name.split()[0]}.json").read_text()) for name in DOMAINS
    ]
    titles = [
        f"{name.capitalize()} ({len(result['none'])})"
        for name, result in zip(DOMAINS, results, strict=True)
    ]

    def column(result: dict, system: str, field: str) -> Array:
        return np.array([document[field] for document in result[system].values()])

    def accuracy(result: dict, system: str) -> str:
        confusion = column(result, system, "confusion").sum(0).reshape(2, 2)
        negative, positive = 100 * confusion.diagonal() / np.maximum(confusion.sum(1), 1)
        return f"{positive:.1f}/{negative:.1f}"

    def test(result: dict, *systems: str) -> str:
        first, second = (
            precision_recall_f(column(result, system, "muc"))[:, 2] for system in systems
        )
        return _gain(
            (first - second).mean(),
            ttest_rel(first, second).pvalue if (first - second).std() else 1.0,
        )

    def label(system: str) -> str:
        return system.upper() if system in FILTERS else system.capitalize()

    return "\n".join(
        [
            markdown(
                ["Acc+/Acc−", *titles, "Paper"],
                (
                    [label(s), *(accuracy(r, s) for r in results), paper]
                    for s, paper in KONG_ZHOU_ACCURACY.items()
                ),
            ),
            markdown(
                ["Filter: MUC R/P/F", *titles, "Paper's F"],
                (
                    [label(s), *(_triple(column(r, s, "muc").sum(0)) for r in results), paper]
                    for s, paper in KONG_ZHOU_MUC.items()
                ),
            ),
            markdown(
                ["Filter", "Over", *titles],
                (
                    [label(a), label(b), *(test(r, a, b) for r in results)]
                    for a, b in KONG_ZHOU_CLAIMS
                ),
            ),
        ]
    )
