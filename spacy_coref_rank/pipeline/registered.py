"""The functions that configs name. Each imports its work when it is called."""

from collections.abc import Callable
from dataclasses import fields
from functools import partial
from importlib import import_module
from inspect import signature
from typing import Any

from spacy.util import registry

from ..training import settings

# For each kind of trainer: its module in ``training``, its class, and its settings.
TRAINERS: dict[str, tuple[str, str, Any]] = {
    "parser": ("parser", "ParserTrainer", settings.ParserSettings),
    "mentions": ("finder", "FinderTrainer", settings.FinderSettings),
    "anaphoricity": ("anaphoricity", "AnaphoricityTrainer", settings.AnaphoricitySettings),
    "network": ("network", "NetworkTrainer", settings.NetworkSettings),
    "cluster_ranker": ("cluster_ranker", "ClusterRankerTrainer", settings.ClusterRankerSettings),
    "mention_pair": ("mention_pair", "MentionPairTrainer", settings.MentionPairSettings),
    "single_candidate": (
        "mention_pair",
        "SingleCandidateTrainer",
        settings.SingleCandidateSettings,
    ),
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


@registry.misc("spacy_coref_rank.Trainer.v1")
def make_fit(kind: str, settings: dict[str, Any] | None = None) -> Callable:
    """Make a trainer of any kind, with its settings in one block."""
    # A method, since spaCy's validation would turn the dataclass itself into a dict.
    return make_trainer(kind, settings).__call__


def make_trainer(kind: str, settings: dict[str, Any] | None = None) -> Any:
    """One stage's trainer. Its settings are the fields of its class."""
    if kind not in TRAINERS:
        raise ValueError(
            f"There is no trainer of kind {kind!r}; choose from {', '.join(TRAINERS)}."
        )
    module, name, _ = TRAINERS[kind]
    trainer = getattr(import_module(f"..training.{module}", __package__), name)
    known = [field.name for field in fields(trainer)]
    if unknown := sorted(set(settings or ()) - set(known)):
        raise ValueError(f"The {kind} trainer has no setting {unknown}; it has {', '.join(known)}.")
    return trainer(**(settings or {}))


def _register_trainer(kind: str) -> None:
    """Register ``spacy_coref_rank.<class>.v1``, whose arguments are the trainer's settings."""
    _, name, typed = TRAINERS[kind]

    def make(**chosen: Any) -> Callable:
        return make_fit(kind, chosen)

    make.__signature__ = signature(typed).replace(return_annotation=Callable)  # type: ignore[attr-defined]
    make.__annotations__, make.__doc__ = dict(typed.__annotations__), typed.__doc__
    registry.misc.register(f"spacy_coref_rank.{name}.v1", func=make)


for _kind in TRAINERS:
    _register_trainer(_kind)
