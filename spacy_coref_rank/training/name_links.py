"""Training the classifier that judges whether two names are one entity, on corpora's chains."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..core.arrays import Array
from ..core.weights import Part, Weights
from ..english.word_facts import Dictionary
from ..mentions.finder import head_words
from ..names.evidence import Candidate, Features, conflict, features
from ..names.identities import link_documents
from ..names.uses import Spelling, Use
from .gold import Layer, Sample

MIN_COUNT = 4  # pairs with a feature
INVERSE_PENALTY = 0.7


class Pair(NamedTuple):
    """A spelling and one of its candidates."""

    features: Features  # empty if a rule forbids the link
    conflict: str
    linked: float  # the share of the spelling's uses that are in the candidate's chain
    names: tuple[str, str]


def pairs_of(sample: Sample, chains: Layer, weights: Weights) -> list[Pair]:
    """Return a document's pairs, as the linker meets them if it follows the chains."""
    analysis = sample.analysis(weights)
    if not len(chains.start) or not len(analysis.mentions):
        return []
    chain_at = np.full(len(sample.words), -1, np.int64)
    order = np.argsort(chains.start - chains.end, kind="stable")  # the shortest mention wins
    chain_at[head_words(sample.words, chains.start, chains.end)[order]] = chains.cluster[order]
    teacher = _Teacher(chain_at, analysis.mentions["head"])
    list(link_documents(analysis.mentions, analysis.names, weights, teacher))
    return teacher.pairs


class _Teacher:
    """A judge that knows the chains, and keeps what it was asked."""

    def __init__(self, chain_at: Array, heads: Array) -> None:
        self.chain_at, self.heads, self.pairs = chain_at, heads, list[Pair]()

    def _chains(self, uses: Sequence[Use]) -> Iterator[int]:
        for use in uses:
            words = [self.heads[use.row], *range(use.name.start, use.name.end)]
            yield from [chain for chain in self.chain_at[words].tolist() if chain >= 0][:1]

    def __call__(
        self, spelling: Spelling, candidates: Sequence[Candidate], dictionary: Dictionary
    ) -> list[float]:
        own, shares = Counter(self._chains(spelling.uses)), []
        conflicts = [conflict(spelling, each, dictionary) for each in candidates]
        allowed = [each for each, rule in zip(candidates, conflicts, strict=True) if not rule]
        described = features(spelling, allowed, dictionary)
        for candidate, rule in zip(candidates, conflicts, strict=True):
            found = {} if rule else next(described)
            theirs = Counter(self._chains(candidate.identity.uses)).most_common(1)
            shares.append(own[theirs[0][0]] / own.total() if own and theirs else 0.0)
            if own and theirs:
                names = " ".join(spelling.written), " ".join(candidate.relative.written)
                self.pairs.append(Pair(found, rule, shares[-1], names))
        return shares


def train_link_classifier(pairs: Sequence[Pair]) -> Part:
    """Return the weights part ``name_links``, a logistic regression."""
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.linear_model import LogisticRegression

    pairs = [pair for pair in pairs if not pair.conflict]
    counts = Counter(name for pair in pairs for name in pair.features)
    rows = [{n: v for n, v in pair.features.items() if counts[n] >= MIN_COUNT} for pair in pairs]
    vectorizer, linked = DictVectorizer(), np.array([pair.linked for pair in pairs], np.float64)
    # Each pair is a link with the weight of its share, and no link with the rest.
    model = LogisticRegression(C=INVERSE_PENALTY, fit_intercept=False, max_iter=1000).fit(
        vectorizer.fit_transform(rows + rows),
        [1] * len(rows) + [0] * len(rows),
        np.append(linked, 1 - linked),
    )
    weights = zip(vectorizer.feature_names_, model.coef_[0].round(3).tolist(), strict=True)
    return Part({"weights": dict(weights)}, {})
