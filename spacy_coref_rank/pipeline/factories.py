"""The three factories. Every ``spacy.load`` imports this module, so it imports nothing heavy.

No ``from __future__ import annotations`` here: it breaks spaCy's validation of the settings.
"""

from collections.abc import Callable
from typing import Any

from spacy.language import Language

from ..core.weights import DEFAULT_MODEL
from . import registered  # noqa: F401  (registers the trainers)
from .settings import accept_settings_of

accept_settings_of(("constituency_parser", "anaphoricity", "coref_ranker"))


@Language.factory(
    "constituency_parser",
    requires=["token.tag", "token.dep", "token.head"],
    assigns=["doc._.constituency_trees"],
    default_config={"pretrained": "fast", "backend": "builtin", "benepar_model": "benepar_en3"},
    default_score_weights={"brackets_f": 1.0, "brackets_p": None, "brackets_r": None},
)
def make_constituency_parser(
    nlp: Language, name: str, pretrained: str | None, backend: str, benepar_model: str
) -> Any:
    from .constituency_parser import ConstituencyParser

    return ConstituencyParser(nlp, name, pretrained, backend, benepar_model)


@Language.factory(
    "anaphoricity",
    requires=["token.tag", "token.dep", "token.head"],
    assigns=["doc.spans", "span._.anaphoricity"],
    default_config={"pretrained": "fast", "kernel": "drt+dcpt"},
    default_score_weights={
        "anaphoricity_acc": 1.0,
        "anaphoricity_acc_pos": None,
        "anaphoricity_acc_neg": None,
    },
)
def make_anaphoricity(nlp: Language, name: str, pretrained: str | None, kernel: str) -> Any:
    from .anaphoricity import Anaphoricity

    return Anaphoricity(nlp, name, pretrained, kernel)


@Language.factory(
    "coref_ranker",
    requires=["token.tag", "token.dep", "token.head"],
    assigns=["doc.spans", "doc._.coref_clusters"],
    default_config={
        "pretrained": DEFAULT_MODEL,
        "threshold": 0.0,
        "filter_threshold": None,
        "lexicon": None,
        "known": None,
        "singletons": False,
        "anaphoricity": "joint",
        "mentions": None,
        "encoder": None,
        "scorer": {"@scorers": "spacy_coref_rank.coref_scorer.v1"},
    },
    default_score_weights={
        "coref_conll_f": 1.0,
        "coref_muc_f": 0.0,
        "coref_b3_f": 0.0,
        "coref_ceafe_f": 0.0,
        "coref_ceafm_f": None,
        "coref_lea_f": None,
    },
)
def make_coref_ranker(
    nlp: Language,
    name: str,
    pretrained: str | None,
    threshold: float,
    filter_threshold: float | None,
    lexicon: dict[str, str] | list | str | None,
    known: list | str | None,
    singletons: bool,
    anaphoricity: str,
    mentions: str | None,
    encoder: str | None,
    scorer: Callable | None,
) -> Any:
    from .coref_ranker import CorefRanker

    return CorefRanker(
        nlp,
        name,
        pretrained,
        threshold=threshold,
        filter_threshold=filter_threshold,
        lexicon=lexicon,
        known=known,
        singletons=singletons,
        anaphoricity=anaphoricity,
        mentions=mentions,
        encoder=encoder,
        scorer=scorer,
    )
