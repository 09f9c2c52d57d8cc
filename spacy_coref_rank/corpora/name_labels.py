"""The names that a corpus marks in a text, and the parts that it leaves unannotated."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ..core.spans import Offsets
from .document import Document

_KEY = "name_labels"  # in ``Document.extra``


class MarkedName(NamedTuple):
    """A range of characters that a corpus marks as a name."""

    start: int
    end: int
    types: list[str]  # the entity types that the corpus's own label allows
    sure: bool = True  # if not, the label also covers phrases that are no names, such as "French"


@dataclass
class NameLabels:
    """The names in one document.

    A word outside ``names`` and ``unjudged`` is in no name, unless that name has one of the
    ``silent`` types, which the corpus does not annotate.
    """

    names: list[MarkedName] = field(default_factory=list)
    unjudged: list[Offsets] = field(default_factory=list)
    silent: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, document: Document) -> "NameLabels | None":
        """Return the labels that a document carries, if its corpus marks names."""
        if _KEY not in document.extra:
            return None
        names, unjudged, silent = document.extra[_KEY]
        return cls([MarkedName(*name) for name in names], list(map(tuple, unjudged)), silent)

    def added_to(self, document: Document) -> Document:
        """Return a copy of the document that carries these labels."""
        extra = {**document.extra, _KEY: [self.names, self.unjudged, self.silent]}
        return replace(document, extra=extra)
