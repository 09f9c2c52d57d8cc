"""Telling ``spacy package`` which of our extras a pipeline needs."""

from collections.abc import Collection
from importlib.metadata import version

from spacy.language import Language
from spacy.util import get_minor_version_range

_DISTRIBUTION = "spacy-coref-rank"


def require_extras(nlp: Language, extras: Collection[str]) -> None:
    """List the extras among the pipeline's requirements. spaCy itself lists only the package."""
    for extra in extras:
        name, listed = f"{_DISTRIBUTION}[{extra}]", nlp.meta.get("requirements", [])
        if not any(requirement.startswith(name) for requirement in listed):
            versions = get_minor_version_range(version(_DISTRIBUTION))
            nlp.meta["requirements"] = [*listed, name + versions]
