"""What the ranker says of some Docs, as one row per mention."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from spacy.tokens import Doc, Span

from ..core.arrays import Array
from . import storage, views

NEW, NO_CANDIDATE = -1, -2  # the antecedents that are no mention
# The types that GUM gives its entities, in the order of the ranker's outputs.
ENTITY_TYPES = tuple(
    "abstract animal event object organization person place plant substance time".split()
)


@dataclass
class Prediction:
    """The mentions of ``docs``, in text order. The Docs may be the pieces of one long document.

    A cluster is named by the row of its first mention. A candidate is an option that the mention
    had, and is named by the row of that option's latest mention.
    """

    docs: Sequence[Doc]
    doc: Array  # [mention]: an index into docs, ascending
    tokens: Array  # [mention, 2]: start and end in its Doc
    chars: Array  # [mention, 2]: the same in characters
    cluster: Array  # [mention]
    refers: Array  # [mention]: whether it counts as a mention even when nothing corefers with it
    score: Array  # [mention]: the probability of the option chosen
    antecedents: Array  # [mention, candidate]: best first; a row, NEW or NO_CANDIDATE
    probabilities: Array  # [mention, candidate]
    # Further facts with a row for each mention, such as "anaphoricity". They are stored as given.
    columns: dict[str, Array] = field(default_factory=dict)
    # The quotations, in text order: "doc", "chars", "speaker" (a mention's row or -1) and "score".
    quotes: dict[str, Array] = field(default_factory=dict)

    def span(self, row: int) -> Span:
        """Return the mention of a row."""
        start, end = self.tokens[row].tolist()
        return Span(self.docs[self.doc[row]], start, end)

    def groups(self, singletons: bool = False, rows: slice = slice(None)) -> list[list[int]]:
        """Return the rows of each cluster, among the given rows."""
        members = defaultdict(list)
        for row, cluster in enumerate(self.cluster[rows].tolist(), rows.start or 0):
            members[cluster].append(row)
        return [
            group
            for group in members.values()
            if len(group) > 1 or (singletons and self.refers[group[0]])
        ]

    def write(self, singletons: bool = False) -> None:
        """Store each Doc's rows on it. Each Doc must have been ranked as a document of its own."""
        bounds = self.doc.searchsorted(np.arange(len(self.docs) + 1, dtype=np.int64)).tolist()
        tokens = self.tokens.tolist()
        for doc, rows in zip(self.docs, map(slice, bounds, bounds[1:]), strict=True):
            groups = self.groups(singletons, rows)
            storage.write_clusters(doc, [[Span(doc, *tokens[i]) for i in g] for g in groups])
            antecedents = self.antecedents[rows]
            antecedents = np.where(antecedents < 0, antecedents, antecedents - rows.start)
            table = {
                "chars": self.chars[rows].astype("<i4"),
                "score": self.score[rows].astype("<f4"),
                "antecedents": antecedents.astype("<i4"),
                "probabilities": self.probabilities[rows].astype("<f4"),
                **{name: column[rows] for name, column in self.columns.items()},
            }
            storage.put_table(doc, storage.SCORES, [], table)
            views.forget(doc)
