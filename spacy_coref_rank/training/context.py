"""Fit the probability that a mention means an entity, on a ranker's predictions for unseen text."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from ..annotations.prediction import Prediction
from ..corpora.document import Document
from ..english.main_mention import is_nominal
from ..entities import find_entities
from ..output.candidates import Profile, content_words
from ..output.confidence import Features
from ..output.meanings import DESCRIPTION, NAME, Meanings
from ..output.referents import Referents
from .replacements import MAX_WEIGHT

REGULARISATION = 0.5  # scikit-learn's C
_MAX_FURTHER_WORDS = 3  # that an entity's name may have beyond a label's


class Option(NamedTuple):
    """An entity that a mention may mean, and what the annotation says of it."""

    document: str
    row: int
    kind: str  # of the mention
    entity: int
    is_named: bool
    is_linked: bool  # whether the mention is one of the entity's already
    features: Features
    is_right: bool


class _Judge:
    """Matches mentions to a document's gold mentions by their heads."""

    def __init__(self, referents: Referents, document: Document) -> None:
        self._referents, self._is_complete = referents, document.coverage == "full"
        (doc,) = referents.prediction.docs
        self._cluster_of_head: dict[int, int] = {}
        self._wordings: list[set[tuple[str, ...]]] = []
        for number, cluster in enumerate(document.clusters):
            spans = [doc.char_span(start, end, alignment_mode="expand") for start, end in cluster]
            self._cluster_of_head.update((span.root.i, number) for span in spans if span)
            self._wordings.append(
                {tuple(content_words(span.text)) for span in spans if span and is_nominal(span)}
            )

    def __call__(self, row: int, kind: str, profile: Profile) -> bool | None:
        """Return whether a mention means an entity, or None if the annotation does not say."""
        cluster, spans = self._cluster(row), self._referents.spans
        if cluster is None:  # corpora leave out many names that lie inside other phrases
            return False if self._is_complete and kind != NAME else None
        if not self._wordings[cluster]:  # a chain of pronouns
            return None
        namings = (r for r in profile.rows if profile.is_named_by(content_words(spans[r].text)))
        clusters = {self._cluster(r) for r in (profile.naming_row, *namings) if r != row}
        if cluster in clusters or tuple(profile.name) in self._wordings[cluster]:
            return True
        return None if kind == NAME and clusters <= {None} else False

    def _cluster(self, row: int) -> int | None:
        return self._cluster_of_head.get(self._referents.spans[row].root.i)


def judged_options(prediction: Prediction, document: Document) -> Iterator[Option]:
    """Yield the candidates of each mention, as far as the gold clusters can judge them."""
    referents = Referents(prediction)
    return _options(
        referents, document.id, _Judge(referents, document), range(len(referents.spans))
    )


def labelled_options(
    prediction: Prediction, document: str, labels: Mapping[int, Sequence[str]]
) -> Iterator[Option]:
    """Yield the named candidates of some descriptions.

    ``labels`` gives, for a description's row, the names of what it means. It has none if that has
    no name in the document.
    """

    def judge(row: int, kind: str, profile: Profile) -> bool | None:
        if kind != DESCRIPTION or not profile.entity.is_named:
            return None
        name = set(profile.name)
        return any(
            words <= name and len(name - words) <= min(_MAX_FURTHER_WORDS, len(words) + 1)
            for words in map(set, map(content_words, labels[row]))
        )

    return _options(Referents(prediction), document, judge, labels)


def _options(
    referents: Referents,
    document: str,
    judge: Callable[[int, str, Profile], bool | None],
    rows: Iterable[int],
) -> Iterator[Option]:
    meanings = Meanings(referents, find_entities(referents.prediction))
    for row in rows:
        kind = meanings.kind(row)
        if kind is None or row in referents.groups:
            continue
        for profile, features in meanings.options(row).items():
            if (is_right := judge(row, kind, profile)) is not None:
                entity, is_linked = profile.entity, meanings.candidates.of_row.get(row) is profile
                yield Option(
                    document, row, kind, entity.i, entity.is_named, is_linked, features, is_right
                )


def fit(options: Sequence[Option]) -> Features:
    """Return the weight of each feature. One entity's mentions of a kind count for only a few."""
    vectorizer = DictVectorizer()
    table = csr_matrix(vectorizer.fit_transform([option.features for option in options]).toarray())
    sizes = Counter((o.document, o.entity, o.kind, o.is_linked) for o in options)
    sizes_of = (sizes[o.document, o.entity, o.kind, o.is_linked] for o in options)
    weights = np.minimum(1.0, np.sqrt(MAX_WEIGHT / np.fromiter(sizes_of, np.float64)))
    model = LogisticRegression(C=REGULARISATION, fit_intercept=False, solver="newton-cholesky")
    model.fit(table, [option.is_right for option in options], weights)
    return dict(zip(vectorizer.feature_names_, model.coef_[0].tolist(), strict=True))
