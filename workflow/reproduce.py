"""Run the papers' systems from their configs, and keep each document's counts for the tables."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import spacy

from spacy_coref_rank.core.files import atomic
from spacy_coref_rank.scoring.examples import clusters_of
from spacy_coref_rank.scoring.metrics import rahman_ng_counts
from spacy_coref_rank.training.gold import Sample
from spacy_coref_rank.training.parsed_corpus import ParsedCorpus

from . import filter_trial
from .filter_trial import DOMAINS

__all__ = ["DOMAINS", "cross_validate", "score_with_gold_mentions"]


def _save(path: Path, results: Any) -> None:
    with atomic(path) as file:
        file.write(json.dumps(results).encode())


def score_with_gold_mentions(model: Path, test: str, base: str, cache: str, output: Path) -> None:
    """Run Rahman and Ng's setting: gold mentions, singletons and trees."""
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


def cross_validate(
    configs: Path,
    corpora: Sequence[str],
    base: str,
    cache: str,
    chosen: str,
    folds: int,
    output: Path,
) -> None:
    """Run Kong and Zhou's setting in the ``chosen`` domain: predicted mentions and parses."""
    examples = ParsedCorpus(corpora, [base], cache=cache)(spacy.blank("en"))
    samples = (s for s in map(Sample.of, examples) if filter_trial.domain(s.gold.id) == chosen)
    _save(output, filter_trial.cross_validate(configs, samples, folds))
