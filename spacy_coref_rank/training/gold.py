"""A reference Doc's annotations, aligned with the words and mentions that the model sees."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from spacy.tokens import Doc
from spacy.training import Example

from ..core.arrays import Array
from ..core.spans import Offsets
from ..core.weights import Weights
from ..corpora.docs import from_doc
from ..corpora.document import Document
from ..mentions.finder import first_conjuncts, head_words
from ..ranking.analysis import Analysis
from ..ranking.log import NO_CLUSTER, UNJUDGED
from ..syntax.words import Words
from .parsed_corpus import GOLD_MENTIONS

FITS_NO_TOKENS, MATCHES_NO_CANDIDATE = "fits no tokens", "matches no candidate"


@dataclass
class Layer:
    """One annotation layer's gold mentions, as word spans with their ``head_keys``."""

    start: Array
    end: Array
    key: Array
    cluster: Array
    exact: Array  # whether the span fits the tokens
    offsets: list[Offsets]


def head_keys(words: Words, head: Array, last: Array) -> Array:
    """Return a key for each span from its head, and from whether it is a coordination."""
    conjunct = first_conjuncts(words)[head]
    return 2 * head + ((conjunct >= 0) & (last >= conjunct))


class Sample:
    """One parsed training document with its gold annotations."""

    def __init__(self, predicted: Doc, gold: Document, encoder: str | None = None) -> None:
        """``encoder`` is the folder of the model's public encoder, if the user has named one."""
        self.doc, self.gold, self.encoder = predicted, gold, encoder
        self.words = Words.from_docs([predicted])

    @classmethod
    def of(cls, example: Example, encoder: str | None = None) -> "Sample":
        """Take an Example's predicted Doc and its reference's annotations."""
        gold = from_doc(example.reference)
        if example.predicted.text != gold.text:
            raise ValueError(
                f"{gold.id}: the predicted and the reference Doc differ in their text."
            )
        return cls(example.predicted, gold, encoder)

    def analysis(self, weights: Weights, events: bool = False, tuned: bool = False) -> Analysis:
        """Analyse the document, with whatever gold input the corpus reader put on its Doc.

        With ``tuned``, a tuned encoder among the weights is run, as it is in prediction.
        """
        key = GOLD_MENTIONS if GOLD_MENTIONS in self.doc.spans else None
        return Analysis.of_docs(
            [self.doc], weights, mentions=key, events=events, tuned=tuned, encoder=self.encoder
        )

    def layer(self, clusters: list[list[Offsets]]) -> Layer:
        """Align clusters of character offsets with the words."""
        offsets = [mention for cluster in clusters for mention in cluster]
        cluster = np.repeat(np.arange(len(clusters), dtype=np.int64), [len(c) for c in clusters])
        chars = np.array(offsets, np.int64).reshape(-1, 2)
        start, end = self.words.at_chars(*chars.T)
        exact = (self.words.start_char[start] == chars[:, 0]) & (
            self.words.end_char[end - 1] == chars[:, 1]
        )
        key = head_keys(self.words, head_words(self.words, start, end), end - 1)
        return Layer(start, end, key, cluster, exact, offsets)

    @cached_property
    def chains(self) -> Layer:
        """Return the mentions of the coreference clusters."""
        return self.layer(self.gold.clusters)

    @cached_property
    def entities(self) -> Layer:
        """Return the mentions of the exhaustive layer, which includes singletons."""
        return self.layer(self.gold.entities)

    def match(self, layer: Layer, mentions: Array) -> Array:
        """Return each mention's gold mention, or -1. It matches by exact span, or else by head."""
        places = zip(mentions["start"].tolist(), mentions["end"].tolist(), strict=True)
        by_span = {
            place: i
            for i, place in enumerate(zip(layer.start.tolist(), layer.end.tolist(), strict=True))
        }
        matched = np.array([by_span.get(place, -1) for place in places], np.int64)
        taken = set(matched.tolist())
        free = {
            key: i for i, key in reversed(list(enumerate(layer.key.tolist()))) if i not in taken
        }
        keys = head_keys(self.words, mentions["head"], mentions["end"] - 1).tolist()
        for i in np.flatnonzero(matched < 0):
            matched[i] = free.pop(keys[i], -1)
        return matched

    def clusters_of(self, mentions: Array) -> Array:
        """Return each mention's gold cluster, or else ``NO_CLUSTER`` or ``UNJUDGED``."""
        unmarked = NO_CLUSTER if self.gold.coverage == "full" else UNJUDGED
        clusters = np.append(self.chains.cluster, unmarked)[self.match(self.chains, mentions)]
        if self.gold.coverage == "pairs":  # GAP marks a name, which may be apposed to the head
            for start, end, cluster in zip(
                self.chains.start, self.chains.end, self.chains.cluster, strict=True
            ):
                clusters[
                    (mentions["name_start"] < end)
                    & (mentions["name_end"] > start)
                    & (mentions["name_start"] > mentions["head"])
                ] = cluster
            self._spread_by_name(mentions, clusters)
        return clusters

    def _spread_by_name(self, mentions: Array, clusters: Array) -> None:
        """Add to a cluster each unmarked name that is a longer or shorter form of only its name."""
        names = {
            i: set(self.words.lower[m["name_start"] : m["name_end"]].tolist())
            for i, m in enumerate(mentions)
            if m["name"]
        }
        marked = [(clusters[i], name) for i, name in names.items() if clusters[i] >= 0]
        for i, name in names.items():
            fitting = {cluster for cluster, other in marked if name <= other or other <= name}
            if clusters[i] < 0 and len(fitting) == 1:
                clusters[i] = fitting.pop()

    def lost_mentions(self, mentions: Any) -> list[tuple[str, Offsets]]:
        """Return the gold mentions that the model cannot get right, each with the cause."""
        layer = self.chains
        found = np.isin(np.arange(len(layer.start), dtype=np.int64), self.match(layer, mentions))
        return [
            (cause, layer.offsets[i])
            for cause, fine in ((FITS_NO_TOKENS, layer.exact), (MATCHES_NO_CANDIDATE, found))
            for i in np.flatnonzero(~fine)
        ]


def has_antecedent(clusters: Array) -> Array:
    """Return whether each mention has an earlier one in its gold cluster."""
    first = np.zeros(len(clusters), bool)
    first[np.unique(clusters, return_index=True)[1]] = True
    return (clusters >= 0) & ~first


def are_right(predicted: Array, gold: Array) -> Array:
    """Return whether each mention joined a cluster with a gold antecedent, or rightly began one."""
    right = np.zeros(len(predicted), bool)
    for k, cluster in enumerate(predicted):
        fitting = predicted[:k][(gold[:k] == gold[k]) & (gold[k] >= 0)]
        right[k] = cluster in fitting if cluster in predicted[:k] else not len(fitting)
    return right
