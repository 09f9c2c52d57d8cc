"""The probability that a replacement is right: a logistic model over the evidence for it.

The model's weights belong to one ranker, and are its part ``replacements``. They are stored on each
Doc by feature name, so a feature must keep its name and meaning; one without a weight counts as 0.
"""

import math
from bisect import bisect_left
from collections import Counter
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from ..annotations.prediction import NEW
from ..core.weights import Part, Weights
from ..english.main_mention import conjoined_heads
from ..english.noun_phrases import is_indefinite, is_plural
from ..english.pronouns import DETERMINER
from .paths import Links, Paths
from .referents import Referent, Referents

PART = "replacements"
LIKELY = 0.65  # the least probability of an edit that is made by default
_SURE = 0.999  # the ranker's probabilities tell nothing more beyond this
_LONG_PHRASE = 6  # words
_CLAUSES = ("ccomp", "xcomp", "csubj")

Features = dict[str, float]


def calibration_of(weights: Weights) -> Features:
    """Return a model's weights for replacements, which are empty if it has none."""
    return weights.load(PART, _by_feature) if PART in weights else {}


def _by_feature(part: Part) -> Features:
    return dict(zip(part.meta["features"], part.arrays["weights"].tolist(), strict=True))


def as_part(calibration: Features) -> Part:
    """Return weights by feature as a part to store."""
    weights = np.array(list(calibration.values()), np.float32)
    return Part({"features": list(calibration)}, {"weights": weights})


@cache
def _borrowed() -> Features:
    return calibration_of(Weights.open("fast"))


def probability(features: Features, calibration: Features) -> float:
    """Apply a calibration, or that of the ``fast`` model in place of an empty one."""
    weights = calibration or _borrowed()
    total = sum(value * weights.get(name, 0.0) for name, value in features.items())
    return (1 + math.tanh(total / 2)) / 2


def _log_odds(chance: float) -> float:
    chance = min(max(chance, 1 - _SURE), _SURE)
    return math.log(chance / (1 - chance))


class _Profile(NamedTuple):
    """What all replacements by one referent's name have in common."""

    features: Features
    pronouns: Counter[str]  # by subject form
    name_rows: list[int]
    is_plural: bool
    is_person: bool


class Evidence:
    """Describes the replacement of any mention by the name of its referent."""

    def __init__(self, referents: Referents) -> None:
        self._referents, self._links = referents, Links(referents)
        self._to_names = Paths(referents, self._links, referents.bears_name)
        self._to_nouns = Paths(referents, self._links, referents.is_nominal.__getitem__)
        self._profiles: dict[Referent, _Profile] = {}

    def features(self, row: int) -> Features:
        """Return the evidence that a mention means what its referent's main mention means."""
        referent = self._referents.of_row[row]
        if referent not in self._profiles:
            self._profiles[referent] = self._profile(referent)
        profile, kind = self._profiles[referent], self._kind(row)
        paths = self._path_features(row, referent)
        return {
            "bias": 1.0,
            kind: 1.0,
            f"{kind} path": paths["path"],
            **paths,
            **profile.features,
            **self._fit_features(row, profile),
            **self._place_features(row, profile),
        }

    def _kind(self, row: int) -> str:
        pronoun = self._referents.pronouns[row]
        if pronoun is None:
            return "noun"
        if pronoun.base in ("he", "she"):
            return "he or she"
        return "its" if pronoun.base == "it" and pronoun.case == DETERMINER else pronoun.base

    def _path_features(self, row: int, referent: Referent) -> Features:
        links, of_row = self._links.of_row[row], self._referents.of_row
        if row == referent.rows[0]:  # a first mention is tied to its cluster by the second's link
            links = self._links.of_row[referent.rows[1]]
        direct = sum(p for other, p in links if other != NEW and of_row[other] is referent)
        to_name = self._to_names.to_name(row, referent)
        return {
            "path": _log_odds(to_name),
            "path share": to_name,
            "path to a noun": _log_odds(self._to_nouns.to_name(row, referent)),
            "link": _log_odds(direct),
            "link share": direct,
            "new": sum(p for other, p in links if other == NEW),
            "rival": self._to_names.to_best_rival(row, referent),
            "overruled": float(row in self._links.overruled),
        }

    def _profile(self, referent: Referent) -> _Profile:
        referents, main = self._referents, referent.main
        nouns = [referents.spans[row] for row in referent.rows if referents.is_nominal[row]]
        name_rows = [row for row in referent.rows if referents.bears_name(row)]
        pronouns = (referents.pronouns[row] for row in referent.rows)
        features = {
            "name": float(referent.is_named),
            "indefinite": float(is_indefinite(main)),
            "coordination": float(len(conjoined_heads(main)) > 1),
            "long phrase": float(len(main) > _LONG_PHRASE),
            "no noun": float(not main.root.tag_.startswith("NN")),
            "modifier": float(main.root.dep_ in ("compound", "amod", "nmod")),
            "predicate": float(main.root.dep_ == "attr"),
            "mentions": math.log(len(referent.rows)),
            "namings": math.log1p(len(name_rows)),
            "heads": math.log1p(len({noun.root.lower_ for noun in nouns})),
        }
        return _Profile(
            features,
            Counter(pronoun.base for pronoun in pronouns if pronoun and pronoun.person == 3),
            name_rows,
            is_plural(main),
            main.root.ent_type_ == "PERSON",
        )

    def _fit_features(self, row: int, profile: _Profile) -> Features:
        """Return how well a pronoun suits the name, the other pronouns and its own clause."""
        pronoun, token = self._referents.pronouns[row], self._referents.spans[row][0]
        if pronoun is None or pronoun.person != 3:
            return {}
        features = {
            "other number": float(profile.is_plural != (pronoun.base == "they")),
            "other pronouns": 1 - profile.pronouns[pronoun.base] / profile.pronouns.total(),
            f"{self._kind(row)} for a person": float(profile.is_person),
        }
        if pronoun.base == "it" and pronoun.case != DETERMINER:
            is_subject = token.dep_.startswith("nsubj")
            relations = {child.dep_ for child in token.head.rights} if is_subject else set()
            features["it as object"] = float(not is_subject)
            features["it before a clause"] = float(not relations.isdisjoint(_CLAUSES))
            features["it is"] = float(not relations.isdisjoint(("attr", "acomp")))
        return features

    def _place_features(self, row: int, profile: _Profile) -> Features:
        """Return how the mention lies to the name and to its last antecedent."""
        referents = self._referents
        n_before = bisect_left(profile.name_rows, row)
        if not n_before:
            return {"before the name": 1.0}
        name_row, rows = profile.name_rows[n_before - 1], referents.of_row[row].rows
        position = bisect_left(rows, row)
        antecedent = rows[position - 1]
        return {
            "mentions since the name": math.log(row - name_row),
            "links since the name": math.log(position - bisect_left(rows, name_row)),
            "mentions since the antecedent": math.log(row - antecedent),
            "after a subject": float(referents.spans[antecedent].root.dep_.startswith("nsubj")),
            "same sentence": float(self._sentences[name_row] == self._sentences[row]),
            "few choices": 1 / row,
        }

    @cached_property
    def _sentences(self) -> list[tuple[int, int]]:
        """Each mention's Doc and sentence."""
        referents = self._referents
        numbers = [np.cumsum(doc.to_array("SENT_START") == 1) for doc in referents.prediction.docs]
        places = zip(referents.docs, referents.spans, strict=True)
        return [(doc, int(numbers[doc][span.start])) for doc, span in places]
