"""Run the papers' systems from their configs, and keep each document's counts for the tables."""

import json
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import spacy
from spacy.util import fix_random_seed, load_config
from tqdm import tqdm

from ..core.files import atomic
from ..core.weights import Weights
from ..pipeline.registered import make_trainer
from ..ranking.decoder import decode
from ..ranking.models import load_ranker
from ..scoring.examples import clusters_of
from ..scoring.metrics import rahman_ng_counts
from ..training.anaphoricity import labelled
from ..training.cluster_ranker import gold_counts
from ..training.gold import Sample
from ..training.parsed_corpus import ParsedCorpus
from .sources import SPOKEN, genre

FILTERS = ("drt", "det", "drt+det", "dcpt", "drt+dcpt")
DOMAINS = ("news and biography", "other written", "spoken")


def domain(name: str) -> str:
    return DOMAINS[0 if genre(name) in ("news", "bio") else 2 if genre(name) in SPOKEN else 1]


def _save(path: Path, results: Any) -> None:
    with atomic(path) as file:
        file.write(json.dumps(results).encode())


def score_with_gold_mentions(model: Path, test: str, base: str, cache: str, output: Path) -> None:
    """Rahman and Ng's setting: gold mentions, singletons and trees."""
    nlp = spacy.blank("en")
    ranker = nlp.add_pipe(
        "coref_ranker",
        config={"pretrained": str(model), "mentions": "gold_mentions", "singletons": True},
    )
    results = {}
    for example in ParsedCorpus([test], [base], ["tokens", "trees", "mentions"], cache)(nlp):
        predicted = clusters_of(ranker(example.predicted))
        results[Sample.of(example).gold.id] = rahman_ng_counts(
            clusters_of(example.reference), predicted
        ).tolist()
    _save(output, results)


def _trainer(configs: Path, system: str, name: str) -> Any:
    config = load_config(configs / f"kong_zhou_{system.replace('+', '_')}.cfg", interpolate=True)
    block = config["initialize"]["components"]["coref_ranker"]["trainers"][name]
    return make_trainer(block["kind"], block.get("settings"))


def cross_validate(
    configs: Path,
    corpora: Sequence[str],
    base: str,
    cache: str,
    chosen: str,
    folds: int,
    output: Path,
) -> None:
    """Kong and Zhou's setting, in one domain. The rows of a fold share their resolver."""
    fix_random_seed(0)
    weights = Weights()
    weights.fill(Weights.open("fast"), ("lexicon", "parser", "mentions"))
    samples = [
        Sample.of(example)
        for example in ParsedCorpus(corpora, [base], cache=cache)(spacy.blank("en"))
    ]
    samples = sorted((s for s in samples if domain(s.gold.id) == chosen), key=lambda s: s.gold.id)
    analyses = [sample.analysis(weights) for sample in samples]
    results: dict[str, dict[str, Any]] = defaultdict(dict)
    for fold in tqdm(range(folds), desc=chosen, unit="fold"):
        train = [i for i in range(len(samples)) if i % folds != fold]
        _trainer(configs, "none", "b_resolver")([samples[i] for i in train], weights)
        for kernel in FILTERS:
            _trainer(configs, kernel, "a_filter").fit(
                [samples[i] for i in train], [analyses[i] for i in train], weights
            )
        resolver = load_ranker(weights.part("ranker"))
        for sample, analysis in zip(samples[fold::folds], analyses[fold::folds], strict=True):
            _, truth = labelled(sample, analysis)
            filters = {
                "none": np.ones(len(truth), bool),
                "golden": truth,
                **{kernel: analysis.anaphoricity(kernel) >= 0.5 for kernel in FILTERS},
            }
            for name, passed in filters.items():
                cluster = decode(resolver, analysis, resolvable=passed).cluster
                results[name][sample.gold.id] = {
                    "muc": gold_counts(sample, analysis, cluster, False)[0].tolist(),
                    "confusion": np.bincount(2 * truth + passed, minlength=4).tolist(),
                }
    _save(output, results)
