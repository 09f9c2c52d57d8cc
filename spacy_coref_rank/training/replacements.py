"""Fit the probability that a replacement is right, on a ranker's predictions for unseen text."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from spacy.tokens import Span

from ..annotations.prediction import Prediction
from ..core.spans import Offsets
from ..corpora.document import Document
from ..english.pronouns import is_pronoun_word
from ..output.confidence import Features
from ..output.noun_phrases import bare
from ..output.replacements import Replacer
from ..output.resolver import Resolver

REGULARISATION = 0.2  # scikit-learn's C
# The paths are the estimate, and the other features only correct it, so these are held back less.
_MAIN_FEATURES, _MAIN_SCALE = ("bias", "path", "path share"), 4.0
MAX_WEIGHT = 4  # examples that one cluster counts for, since its errors come together
THIRD_PERSON = frozenset("he him his she her hers it its they them their theirs".split())
MIN_DOCUMENTS = 10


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
    for row, _, _ in replacer.possible(range(len(referents.spans))):
        is_right = annotation.judge(referents.spans[row], referents.of_row[row].main)
        if is_right is not None and row not in referents.groups:
            chain = int(prediction.cluster[row])
            yield Judged(document.id, replacer.evidence.features(row), is_right, chain)


def replaceable(document: Document) -> int:
    """Count the third-person pronouns whose gold cluster has more than pronouns."""
    clusters = ([document.text[a:b].lower() for a, b in cluster] for cluster in document.clusters)
    named = (words for words in clusters if not all(map(is_pronoun_word, words)))
    return sum(len([word for word in words if word in THIRD_PERSON]) for words in named)


class Tally(NamedTuple):
    """How the replacements of third-person pronouns do at one ``min_score``."""

    min_score: float
    right: int
    made: int
    possible: int

    @property
    def share_right(self) -> float:
        """The share of the edits that are right."""
        return self.right / max(self.made, 1)

    @property
    def f_half(self) -> float:
        """F0.5, by which a wrong edit costs more than a pronoun that is left alone."""
        return 1.25 * self.right / max(self.made + self.possible / 4, 1)


def tallies(
    pairs: Iterable[tuple[Prediction, Document]], min_scores: Sequence[float]
) -> list[Tally]:
    """Resolve fully annotated documents at each ``min_score``, and judge the edits."""
    outcomes: dict[float, Counter[bool | None]] = {least: Counter() for least in min_scores}
    possible = 0
    for prediction, document in pairs:
        (doc,), annotation = prediction.docs, Annotation(document)
        resolver = Resolver(prediction, [0])
        possible += replaceable(document)
        for least, counts in outcomes.items():
            for edit in resolver.edits(0, len(document.text), min_score=least):
                word = doc.char_span(edit.start_char, edit.start_char + 1, alignment_mode="expand")
                if word is not None and word.text.lower() in THIRD_PERSON:
                    counts[annotation.judge(word, edit.cluster.main)] += 1
    return [
        Tally(least, counts[True], counts[True] + counts[False], possible)
        for least, counts in outcomes.items()
    ]


def as_table(rows: Iterable[Tally]) -> str:
    """Return a line for each tally, under a header."""
    lines = [
        f"{row.min_score:9.2f} {row.made:6} {row.share_right:6.1%} "
        f"{row.right / max(row.possible, 1):6.1%} {100 * row.f_half:6.1f}"
        for row in rows
    ]
    return "\n".join(["min_score   made  right  reach   F0.5", *lines])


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
