"""What the ranker says of some Docs, as one row per mention."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from spacy.tokens import Doc, Span

from ..core.arrays import Array
from ..core.known import Entry
from ..english.names import Named
from . import storage, tables, views
from .naming import NAME, stored_name
from .tables import NEW, NO_CANDIDATE

__all__ = ["NEW", "NO_CANDIDATE", "Prediction"]

_INTEGER, _FLOAT = np.dtype("<i4"), np.dtype("<f4")  # as they are stored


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
    score: Array  # [mention]: the probability of the option chosen; NaN if it is not known
    antecedents: Array  # [mention, candidate]: best first; a row, NEW or NO_CANDIDATE
    probabilities: Array  # [mention, candidate]
    # Further facts with a row for each mention, such as "anaphoricity". They are stored as given,
    # so none may hold the numbers of rows.
    columns: dict[str, Array] = field(default_factory=dict)
    # The quotations, in text order: "doc", "chars", "speaker" (a mention's row or -1) and "score",
    # and likewise "addressee" and "addressee_score", which the Docs of earlier releases lack.
    quotes: dict[str, Array] = field(default_factory=dict)
    # The weights, by feature, that turn this ranker's scores into a replacement's probability.
    calibration: dict[str, float] = field(default_factory=dict)
    # The user's entries that mentions matched, by their keys in the column "known".
    known: dict[int, Entry] = field(default_factory=dict)

    @classmethod
    def of_doc(cls, doc: Doc) -> "Prediction":
        """Read back what is stored on a Doc, on today's tokens.

        The span groups say what the clusters are. If they have a mention that the ranker did not
        score, as given clusters do, it gets a row without candidates, and there are no columns.
        """
        clusters = [[(m.start, m.end) for m in spans] for spans in storage.read_clusters(doc)]
        stored = tables.read(doc, [place for places in clusters for place in places])
        mentions = dict(stored.mentions)
        tokens = mentions.pop("tokens")
        row_of = {(start, end): row for row, (start, end) in enumerate(tokens.tolist())}
        cluster = np.arange(len(tokens), dtype=np.int64)
        for places in clusters:
            rows = [row_of[place] for place in places]
            cluster[rows] = rows[0]
        return cls(
            [doc],
            doc=np.zeros(len(tokens), np.int64),
            tokens=tokens,
            chars=mentions.pop("chars"),
            cluster=cluster,
            refers=mentions.pop("refers"),
            score=mentions.pop("score"),
            antecedents=mentions.pop("antecedents"),
            probabilities=mentions.pop("probabilities"),
            columns=mentions,
            quotes=stored.quotes,
            calibration=stored.calibration,
            known=dict(stored.known),
        )

    def span(self, row: int) -> Span:
        """Return the mention of a row."""
        start, end = self.tokens[row].tolist()
        return Span(self.docs[self.doc[row]], start, end)

    def named(self, row: int) -> Named | None:
        """Return the name that a mention is or has in apposition, or None if it has none."""
        if NAME in self.columns and not self.columns[NAME].item(row, 1):
            return None  # most mentions, for which no Span is needed
        return stored_name(self.span(row), self.columns, row)

    def name(self, row: int) -> Span | None:
        """Return the words of that name."""
        named = self.named(row)
        return named.span if named else None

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
        tokens = self.tokens.tolist()
        of_mention, of_quote = self.doc.tolist(), self.quotes["doc"].tolist() if self.quotes else []
        for number, doc in enumerate(self.docs):
            rows, quoted = _rows_of(number, of_mention), _rows_of(number, of_quote)
            groups = self.groups(singletons, rows)
            storage.write_clusters(doc, [[Span(doc, *tokens[i]) for i in g] for g in groups])
            mentions = {
                "chars": self.chars[rows].astype(_INTEGER),
                "refers": self.refers[rows].astype(np.bool_, copy=False),
                "score": self.score[rows].astype(_FLOAT, copy=False),
                "antecedents": tables.shifted(self.antecedents[rows], -rows.start).astype(_INTEGER),
                "probabilities": self.probabilities[rows].astype(_FLOAT, copy=False),
                **{name: column[rows] for name, column in self.columns.items()},
            }
            quotes = {}
            if quoted.start < quoted.stop:
                quotes = {name: self.quotes[name][quoted] for name in self.quotes if name != "doc"}
                for name in quotes.keys() & {"speaker", "addressee"}:
                    quotes[name] = tables.shifted(quotes[name], -rows.start)
            tables.write(doc, tables.Tables(mentions, quotes, self.calibration, self.known))
            views.forget(doc)


def _rows_of(doc: int, column: list[int]) -> slice:
    return slice(bisect_left(column, doc), bisect_right(column, doc))
