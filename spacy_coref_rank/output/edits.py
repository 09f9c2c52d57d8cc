"""The changes that resolving makes to a text."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from ..annotations.views import Cluster
from .portable import portable

Change = tuple[int, int, str]  # the characters from start to end become the string


class _EditFields(NamedTuple):
    start_char: int
    end_char: int
    replacement: str
    cluster: Cluster


class Edit(_EditFields):
    """Characters ``start_char:end_char`` of the text become ``replacement``.

    ``score`` is the probability that the replaced mention means what its replacement means. The
    edit of a verb has the score of its subject's. It is an attribute, and no item of the tuple.
    """

    score: float = 1.0

    def __new__(
        cls, start_char: int, end_char: int, replacement: str, cluster: Cluster, score: float = 1.0
    ) -> "Edit":
        edit = super().__new__(cls, start_char, end_char, replacement, cluster)
        edit.score = score
        return edit

    def _replace(self, **changes: Any) -> "Edit":  # type: ignore[misc]
        return Edit(**{**self._asdict(), "score": self.score, **changes})

    def __copy__(self) -> "Edit":
        return self._replace()

    def __reduce__(self) -> tuple[Any, ...]:
        cluster = portable(self.cluster) if isinstance(self.cluster, Cluster) else self.cluster
        return Edit, (*self[:3], cluster, self.score)


class Resolution(NamedTuple):
    """A resolved text, and the edits that made it, in text order."""

    text: str
    edits: list[Edit]


def apply_edits(text: str, edits: Iterable[Change]) -> str:
    """Return the text with changes that are in text order and do not overlap."""
    parts, position = [], 0
    for start, end, replacement in edits:
        parts += [text[position:start], replacement]
        position = end
    return "".join(parts) + text[position:]
