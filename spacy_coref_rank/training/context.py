"""Choose what the ranker takes from an encoder: attention heads, and axes of its vectors."""

import hashlib
import io
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from ..core.arrays import Array
from ..core.files import atomic
from ..encoder.frozen import BAND, Encoded, run_frozen
from ..mentions.schema import HE, THIS
from ..ranking.analysis import Analysis
from .gold import UNJUDGED, Sample

SAMPLE_WORDS = 12_000  # of each kind of corpus


def encoded(analysis: Analysis, settings: dict[str, Any], cache: str | None) -> list[Encoded]:
    """With a ``cache`` folder, a second run skips the encoder."""
    words, mentions = analysis.words, analysis.mentions
    arguments = settings["name"], settings["layers"], settings.get("channels")
    digest = hashlib.sha256(repr(arguments).encode())
    for array in (
        words.lower,
        words.shape,
        words.start_char,
        *(mentions[field] for field in ("start", "end", "head", "name_start", "name_end")),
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
        with atomic(file) as out:
            out.write(buffer.getvalue())
    return [joined]


def fit_context(
    samples: Sequence[Sample],
    analyses: Sequence[Analysis],
    settings: dict[str, Any],
    cache: str | None,
) -> tuple[dict[str, Any], dict[str, Array]]:
    """``settings`` has ``name``, ``layers``, and the numbers of ``heads`` and ``axes`` to keep."""
    budget = dict.fromkeys((sample.gold.coverage for sample in samples), SAMPLE_WORDS)
    chosen = []
    for i in np.random.default_rng(0).permutation(len(samples)):
        if budget[samples[i].gold.coverage] > 0:
            budget[samples[i].gold.coverage] -= len(samples[i].words)
            chosen.append(i)
    base = {"name": settings["name"], "layers": list(settings["layers"])}
    vectors, gains = [], []
    for i in tqdm(chosen, desc="Choosing attention heads", mininterval=2):
        ((rows, mention_vectors, attention),) = encoded(analyses[i], base, cache)
        vectors.append(mention_vectors)
        gains += _gains(samples[i], analyses[i].mentions, rows, attention)
    if not gains:
        raise ValueError("Choosing the encoder's attention heads needs pronouns with antecedents.")
    table = np.array(gains)
    channels = np.argsort(-table.mean(0) / (table.std(0) + 1), kind="stable")[: settings["heads"]]
    stacked = np.concatenate(vectors).astype(np.float32)
    mean, spread = stacked.mean(0), stacked.std(0) + 1e-6
    stacked = (stacked - mean) / spread
    variance, axes = np.linalg.eigh(stacked.T @ stacked / len(stacked))
    variance, axes = variance[::-1][: settings["axes"]], axes[:, ::-1][:, : settings["axes"]]
    # Half whitened, and scaled like the other inputs.
    axes = axes / spread[:, None] / np.maximum(variance, 1e-3) ** 0.25 / 8
    return {**base, "channels": sorted(channels.tolist())}, {
        "mean": mean.astype(np.float16),
        "axes": axes.astype(np.float16),
    }


def _gains(sample: Sample, mentions: Array, rows: Array, attention: Array) -> list[Array]:
    """Per third-person pronoun: how much more each channel links it to its noun than to another."""
    clusters, kind, gains = sample.clusters_of(mentions), mentions["kind"], []
    for k, band in zip(rows, attention, strict=True):
        if HE <= kind[k] < THIS and clusters[k] >= 0:
            earlier = k - 1 - np.arange(min(k, BAND))
            rivals = (kind[earlier] >= THIS) & band[: len(earlier)].any(1)
            right = rivals & (clusters[earlier] == clusters[k])
            wrong = (
                rivals
                & ~right
                & ((clusters[earlier] != UNJUDGED) | (sample.gold.coverage != "pairs"))
            )
            if right.any() and wrong.any():
                gains.append(
                    band[: len(earlier)][right].max(0).astype(float)
                    - band[: len(earlier)][wrong].max(0)
                )
    return gains
