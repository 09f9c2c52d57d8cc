"""English coreference resolution for spaCy: ``nlp.add_pipe("coref_ranker")``.

Every ``spacy.load`` imports this package, so its names are imported on first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .errors import CorpusError, WeightsError
    from .long_text import LongResult, resolve_long
    from .output.explanation import Explanation, explain
    from .output.html import render
    from .output.resolution import Edit, Resolution, resolve
    from .pipeline.trees import Tree
    from .pipeline.views import Candidate, Cluster

__all__ = [
    "Candidate",
    "Cluster",
    "CorpusError",
    "Edit",
    "Explanation",
    "LongResult",
    "Resolution",
    "Tree",
    "WeightsError",
    "explain",
    "render",
    "resolve",
    "resolve_long",
]
_MODULES = {
    "errors": ("CorpusError", "WeightsError"),
    "long_text": ("LongResult", "resolve_long"),
    "output.explanation": ("Explanation", "explain"),
    "output.html": ("render",),
    "output.resolution": ("Edit", "Resolution", "resolve"),
    "pipeline.trees": ("Tree",),
    "pipeline.views": ("Candidate", "Cluster"),
}


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f".{module}", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted(__all__)
