"""The functions that configs name. Each imports its work when it is called."""

from collections.abc import Callable
from dataclasses import fields
from functools import partial
from importlib import import_module
from typing import Any

from spacy.util import registry

TRAINERS = {
    "parser": "parser.ParserTrainer",
    "mentions": "finder.FinderTrainer",
    "anaphoricity": "anaphoricity.AnaphoricityTrainer",
    "network": "network.NetworkTrainer",
    "cluster_ranker": "cluster_ranker.ClusterRankerTrainer",
    "mention_pair": "mention_pair.MentionPairTrainer",
    "single_candidate": "mention_pair.SingleCandidateTrainer",
}


@registry.scorers("spacy_coref_rank.coref_scorer.v1")
def make_coref_scorer(singletons: bool = False) -> Callable:
    from ..scoring.examples import score_coref

    return partial(score_coref, singletons=singletons)


@registry.readers("spacy_coref_rank.ParsedCorpus.v1")
def make_parsed_corpus(
    paths: list[str] | str,
    base: str,
    second_base: str | None = None,
    gold: list[str] | None = None,
    cache: str | None = None,
) -> Callable:
    from ..training.parsed_corpus import ParsedCorpus

    return ParsedCorpus(
        [paths] if isinstance(paths, str) else paths, [base, second_base or base], gold or (), cache
    )


@registry.misc("spacy_coref_rank.Trainer.v1")
def make_fit(kind: str, settings: dict[str, Any] | None = None) -> Callable:
    # A method, since spaCy's validation would turn the dataclass itself into a dict.
    return make_trainer(kind, settings).__call__


def make_trainer(kind: str, settings: dict[str, Any] | None = None) -> Any:
    """One stage's trainer. Its settings are the fields of its class."""
    if kind not in TRAINERS:
        raise ValueError(
            f"There is no trainer of kind {kind!r}; choose from {', '.join(TRAINERS)}."
        )
    module, name = TRAINERS[kind].split(".")
    trainer = getattr(import_module(f"..training.{module}", __package__), name)
    known = [field.name for field in fields(trainer)]
    if unknown := sorted(set(settings or ()) - set(known)):
        raise ValueError(f"The {kind} trainer has no setting {unknown}; it has {', '.join(known)}.")
    return trainer(**(settings or {}))
