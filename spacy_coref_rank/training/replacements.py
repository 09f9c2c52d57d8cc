"""Fit the probability that a replacement is right, on a ranker's predictions for unseen text."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold
from spacy.tokens import Span

from ..annotations.prediction import Prediction
from ..core.arrays import Array
from ..core.spans import Offsets
from ..corpora.document import Document
from ..english.noun_phrases import bare
from ..english.pronouns import is_pronoun_word
from ..output.confidence import Features, probability
from ..output.replacements import Replacer

REGULARISATION = 0.2  # scikit-learn's C
# The paths are the estimate, and the other features only correct it, so these are held back less.
_MAIN_FEATURES, _MAIN_SCALE = ("bias", "path", "path share"), 4.0
MAX_WEIGHT = 4  # examples that one cluster counts for, since its errors come together
N_FOLDS = 5
THIRD_PERSON = frozenset("he him his she her hers it its they them their theirs".split())
MIN_DOCUMENTS = 2 * N_FOLDS


class Judged(NamedTuple):
    """A replacement that a ranker would make, and what the annotation says of it."""

    document: str
    features: Features
    is_right: bool
    chain: int = 0  # its cluster's number in the document


class Annotation:
    """A document's gold clusters, as the judge of replacements."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._cluster_of = {at: cluster for cluster in document.clusters for at in cluster}

    def judge(self, mention: Span, main: Span) -> bool | None:
        """Return whether the two mean the same, or None if the annotation does not say."""
        document, at, name_at = self._document, self._marked(mention), self._marked(main)
        if document.coverage == "pairs" and at != tuple(document.extra["pronoun"]):
            return None
        if at is None:
            return False if document.coverage == "full" else None
        wordings = {bare(document.text[start:end]) for start, end in self._cluster_of[at]}
        has_last_name = main.root.pos_ == "PROPN" and bare(main.text).split()[-1] in wordings
        if name_at in self._cluster_of[at] or bare(main.text) in wordings or has_last_name:
            return True
        if document.coverage == "pairs":  # any name but the two may be a third way to say it
            return None if name_at is None else False
        return None if all(map(is_pronoun_word, wordings)) else False

    def _marked(self, span: Span) -> Offsets | None:
        """Return the gold mention around the span's head that fits the span best.

        A pronoun inside a longer mention is not that mention.
        """
        head, start, end = span.root.idx, span.start_char, span.end_char
        if is_pronoun_word(span.text):
            return (start, end) if (start, end) in self._cluster_of else None
        around = [at for at in self._cluster_of if at[0] <= head < at[1]]
        return min(around, key=lambda at: abs(at[0] - start) + abs(at[1] - end), default=None)


def judged(prediction: Prediction, document: Document) -> Iterator[Judged]:
    """Yield each replacement, of a third person or noun phrase, that the annotation can judge."""
    replacer, annotation = Replacer(prediction, (3,), nominals=True), Annotation(document)
    referents = replacer.referents
    for row, _, _ in replacer.possible():
        is_right = annotation.judge(referents.spans[row], referents.of_row[row].main)
        if is_right is not None and row not in referents.groups:
            chain = int(prediction.cluster[row])
            yield Judged(document.id, replacer.evidence.features(row), is_right, chain)


def replaceable(document: Document) -> int:
    """Count the third-person pronouns whose gold cluster has more than pronouns."""
    clusters = ([document.text[a:b].lower() for a, b in cluster] for cluster in document.clusters)
    named = (words for words in clusters if not all(map(is_pronoun_word, words)))
    return sum(len([word for word in words if word in THIRD_PERSON]) for words in named)


def f_half(right: int, made: int, possible: int) -> float:
    """Return F0.5, by which a wrong edit costs more than a pronoun that is left alone."""
    return 1.25 * right / max(made + possible / 4, 1)


def are_enough(examples: Sequence[Judged]) -> bool:
    """Return whether right and wrong replacements each occur in enough documents to fit on."""
    right = {example.document for example in examples if example.is_right}
    wrong = {example.document for example in examples if not example.is_right}
    return min(len(right), len(wrong)) >= MIN_DOCUMENTS


def fit(examples: Sequence[Judged]) -> Features:
    """Return the weight of each feature."""
    vectorizer = DictVectorizer(sparse=False)
    table = vectorizer.fit_transform([example.features for example in examples])
    names = vectorizer.feature_names_
    is_main = [name.split(": ")[-1] in _MAIN_FEATURES for name in names]
    scales = np.where(is_main, _MAIN_SCALE, 1.0)
    sizes = Counter((example.document, example.chain) for example in examples)
    weights = [min(1.0, MAX_WEIGHT / sizes[e.document, e.chain]) for e in examples]
    model = LogisticRegression(C=REGULARISATION, fit_intercept=False, max_iter=1000)
    model.fit(table * scales, [example.is_right for example in examples], weights)
    return dict(zip(names, (model.coef_[0] * scales).tolist(), strict=True))


def cross_validated(examples: Sequence[Judged]) -> Array:
    """Return each example's probability by weights that were fitted on other documents."""
    scores = np.zeros(len(examples), np.float64)
    documents = [example.document for example in examples]
    for seen, unseen in GroupKFold(N_FOLDS).split(documents, groups=documents):
        weights = fit([examples[i] for i in seen])
        scores[unseen] = scored((examples[i] for i in unseen), weights)
    return scores


def scored(examples: Iterable[Judged], calibration: Features) -> list[float]:
    """Return each example's probability by the given weights."""
    return [probability(example.features, calibration) for example in examples]
