"""Choose what the ranker takes from an encoder: attention heads, and axes of its vectors."""

import hashlib
import io
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from ..core.arrays import Array
from ..core.files import write_file
from ..encoder.frozen import BAND, Encoded, run_frozen
from ..mentions.schema import IS_PERSONAL, IS_THIRD_PERSON
from ..ranking.analysis import Analysis
from .gold import UNJUDGED, Sample

SAMPLE_WORDS = 12_000  # of each kind of corpus
_PLACE_FIELDS = ("start", "end", "head", "name_start", "name_end")
_LEAST_VARIANCE = 1e-3
_INPUT_SCALE = 1 / 8  # gives the projected vectors the size of the network's other inputs


def encoded(analysis: Analysis, settings: dict[str, Any], cache: str | None) -> list[Encoded]:
    """Run the frozen encoder over a document. With a ``cache`` folder, a second run is spared."""
    words, mentions = analysis.words, analysis.mentions
    arguments = settings["name"], settings["layers"], settings.get("channels")
    digest = hashlib.sha256(repr(arguments).encode())
    for array in (
        words.lower,
        words.shape,
        words.start_char,
        *(mentions[f] for f in _PLACE_FIELDS),
    ):
        digest.update(array.tobytes())
    file = Path(cache or "", digest.hexdigest()[:24] + ".npz")
    if cache and file.exists():
        with np.load(file) as arrays:
            return [Encoded(**arrays)]
    rows, vectors, attention = map(
        np.concatenate, zip(*run_frozen(words, mentions, *arguments), strict=True)
    )
    joined = Encoded(rows, vectors.astype(np.float16), attention)
    if cache:
        buffer = io.BytesIO()
        np.savez(buffer, **joined._asdict())
        write_file(file, buffer.getvalue())
    return [joined]


def fit_context(
    samples: Sequence[Sample],
    analyses: Sequence[Analysis],
    settings: dict[str, Any],
    cache: str | None,
) -> tuple[dict[str, Any], dict[str, Array]]:
    """Return the encoder's settings with the chosen ``channels``, and its vectors' projection.

    ``settings`` has ``name``, ``layers``, and the numbers of ``heads`` and ``axes`` to keep.
    """
    base = {"name": settings["name"], "layers": list(settings["layers"])}
    vectors, gains = [], []
    for i in tqdm(_some_of_each_kind(samples), desc="Choosing attention heads", mininterval=2):
        ((rows, mention_vectors, attention),) = encoded(analyses[i], base, cache)
        vectors.append(mention_vectors)
        gains += _gains(samples[i], analyses[i].mentions, rows, attention)
    if not gains:
        raise ValueError("Choosing the encoder's attention heads needs pronouns with antecedents.")
    table = np.array(gains, np.float64)
    channels = np.argsort(-table.mean(0) / (table.std(0) + 1), kind="stable")[: settings["heads"]]
    projection = _projection(np.concatenate(vectors).astype(np.float32), settings["axes"])
    return {**base, "channels": sorted(channels.tolist())}, projection


def _some_of_each_kind(samples: Sequence[Sample]) -> list[int]:
    budget = dict.fromkeys((sample.gold.coverage for sample in samples), SAMPLE_WORDS)
    chosen = []
    for i in np.random.default_rng(0).permutation(len(samples)).tolist():
        if budget[samples[i].gold.coverage] > 0:
            budget[samples[i].gold.coverage] -= len(samples[i].words)
            chosen.append(i)
    return chosen


def _projection(vectors: Array, n_axes: int) -> dict[str, Array]:
    """The vectors' mean and their principal axes, half whitened."""
    mean, spread = vectors.mean(0), vectors.std(0) + 1e-6
    standard = (vectors - mean) / spread
    variance, axes = np.linalg.eigh(standard.T @ standard / len(standard))
    variance, axes = variance[::-1][:n_axes], axes[:, ::-1][:, :n_axes]
    axes = _INPUT_SCALE * axes / spread[:, None] / np.maximum(variance, _LEAST_VARIANCE) ** 0.25
    return {"mean": mean.astype(np.float16), "axes": axes.astype(np.float16)}


def _gains(sample: Sample, mentions: Array, rows: Array, attention: Array) -> list[Array]:
    """Per third-person pronoun: how much more each channel links it to its noun than to another."""
    clusters, kind, gains = sample.clusters_of(mentions), mentions["kind"], []
    for k, band in zip(rows, attention, strict=True):
        if not IS_THIRD_PERSON[kind[k]] or clusters[k] < 0:
            continue
        earlier = k - 1 - np.arange(min(k, BAND), dtype=np.int64)
        levels = band[: len(earlier)].astype(np.float64)
        rivals = ~IS_PERSONAL[kind[earlier]] & levels.any(1)
        right = rivals & (clusters[earlier] == clusters[k])
        judged = (clusters[earlier] != UNJUDGED) | (sample.gold.coverage != "pairs")
        wrong = rivals & ~right & judged
        if right.any() and wrong.any():
            gains.append(levels[right].max(0) - levels[wrong].max(0))
    return gains
