"""English coreference resolution for spaCy: ``nlp.add_pipe("coref_ranker")``.

Every ``spacy.load`` imports this package, so its names are imported on first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .annotations.trees import Tree
    from .annotations.views import Candidate, Cluster
    from .chat.rewriting import FollowUp, follow_up, rewrite
    from .core.errors import CorpusError, WeightsError
    from .entities import Entity, Mention
    from .entities.quotes import Quote
    from .output.html import render
    from .output.languages import NotEnglishWarning
    from .output.resolution import Edit, Resolution, resolve
    from .pipeline.explanation import Explanation, explain
    from .pipeline.known_setting import UnmatchedEntryWarning
    from .pipeline.reading import LongResult, Reading, read, resolve_long

__all__ = [
    "Candidate",
    "Cluster",
    "CorpusError",
    "Edit",
    "Entity",
    "Explanation",
    "FollowUp",
    "LongResult",
    "Mention",
    "NotEnglishWarning",
    "Quote",
    "Reading",
    "Resolution",
    "Tree",
    "UnmatchedEntryWarning",
    "WeightsError",
    "explain",
    "follow_up",
    "read",
    "render",
    "resolve",
    "resolve_long",
    "rewrite",
]
_MODULES = {
    "chat.rewriting": ("FollowUp", "follow_up", "rewrite"),
    "entities": ("Entity", "Mention"),
    "entities.quotes": ("Quote",),
    "core.errors": ("CorpusError", "WeightsError"),
    "pipeline.reading": ("LongResult", "Reading", "read", "resolve_long"),
    "pipeline.explanation": ("Explanation", "explain"),
    "pipeline.known_setting": ("UnmatchedEntryWarning",),
    "output.html": ("render",),
    "output.languages": ("NotEnglishWarning",),
    "output.resolution": ("Edit", "Resolution", "resolve"),
    "annotations.trees": ("Tree",),
    "annotations.views": ("Candidate", "Cluster"),
}


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f".{module}", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted(__all__)
