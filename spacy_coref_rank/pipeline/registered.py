"""The functions that configs name. Each imports its work when it is called."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from inspect import signature
from typing import Any

from spacy.util import registry

from ..training import settings

# Each trainer's class, with its module in ``training`` and its settings.
TRAINERS: dict[str, tuple[str, Any]] = {
    "ParserTrainer": ("parser", settings.ParserSettings),
    "FinderTrainer": ("finder", settings.FinderSettings),
    "AnaphoricityTrainer": ("anaphoricity", settings.AnaphoricitySettings),
    "NetworkTrainer": ("network", settings.NetworkSettings),
    "ClusterRankerTrainer": ("cluster_ranker", settings.ClusterRankerSettings),
    "MentionPairTrainer": ("mention_pair", settings.MentionPairSettings),
    "SingleCandidateTrainer": ("mention_pair", settings.SingleCandidateSettings),
}


@registry.scorers("spacy_coref_rank.coref_scorer.v1")
def make_coref_scorer(singletons: bool = False) -> Callable:
    """Make the scorer of ``coref_ranker``."""
    from ..scoring.examples import score_coref

    return partial(score_coref, singletons=singletons)


@registry.readers("spacy_coref_rank.ParsedCorpus.v1")
def make_parsed_corpus(
    paths: list[str] | str,
    base: str,
    second_base: str | None = None,
    gold: list[str] | None = None,
    cache: str | None = None,
    parsed_once: list[str] | None = None,
) -> Callable:
    """Make a reader of corpora that gives them parsed."""
    from ..training.parsed_corpus import ParsedCorpus

    return ParsedCorpus(
        [paths] if isinstance(paths, str) else paths,
        [base, second_base or base],
        gold or (),
        cache,
        parsed_once or (),
    )


def _register_trainer(name: str) -> None:
    """Register ``spacy_coref_rank.<class>.v1``, whose arguments are the trainer's settings."""
    module, typed = TRAINERS[name]

    def make(**chosen: Any) -> Callable:
        trainer = getattr(import_module(f"..training.{module}", __package__), name)(**chosen)
        # A method, since spaCy's validation would turn the dataclass itself into a dict.
        return trainer.__call__

    make.__signature__ = signature(typed).replace(return_annotation=Callable)  # type: ignore[attr-defined]
    make.__annotations__, make.__doc__ = dict(typed.__annotations__), typed.__doc__
    registry.misc.register(f"spacy_coref_rank.{name}.v1", func=make)


for _name in TRAINERS:
    _register_trainer(_name)
