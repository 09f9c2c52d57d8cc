"""The probability that a replacement is right: a logistic model over the evidence for it.

The model's weights belong to one ranker, and are its part ``replacements``. They are stored on each
Doc by feature name, so a feature must keep its name and meaning; one without a weight counts as 0.
"""

import math
from bisect import bisect_left
from collections import Counter
from functools import cache
from typing import NamedTuple

import numpy as np

from ..core.weights import Part, Weights
from ..english.main_mention import conjoined_heads
from ..english.pronouns import DETERMINER, Pronoun
from .noun_phrases import is_plural
from .paths import Paths
from .pronoun_uses import looks_ahead
from .referents import Referent, Referents

PART = "replacements"
# A calibration also has, under this key, the least probability of an edit that is made by default.
# It is higher for a better ranker, which loses fewer right edits by it.
DEFAULT_MIN_SCORE = "default min_score"
LIKELY = 0.6  # the lowest such default
_SURE = 0.999  # the ranker's probabilities tell nothing more beyond this
_LONG_PHRASE = 6  # words
_DETERMINERS = ("DT", "PRP$")
_PLACES_AND_FIRMS = ("GPE", "LOC", "ORG")

Features = dict[str, float]


def calibration_of(weights: Weights) -> Features:
    """Return a model's weights for replacements, which are empty if it has none."""
    return weights.load(PART, by_feature) if PART in weights else {}


def by_feature(part: Part) -> Features:
    """Return the weights that ``as_part`` stored."""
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


def default_min_score(calibration: Features) -> float:
    """Return the least probability of an edit that is made by default."""
    return round(calibration.get(DEFAULT_MIN_SCORE, LIKELY), 2)


def log_odds(chance: float) -> float:
    """Return the log odds of a probability, within the bounds that the ranker can be trusted."""
    chance = min(max(chance, 1 - _SURE), _SURE)
    return math.log(chance / (1 - chance))


class _Profile(NamedTuple):
    """What all replacements by one referent's name have in common."""

    features: Features
    pronouns: Counter[str]  # by subject form
    name_rows: list[int]
    since_noun: dict[int, int]  # by row, the pronouns since the referent's last noun phrase
    is_plural: bool


class Evidence:
    """Describes the replacement of any mention by the name of its referent."""

    def __init__(self, referents: Referents) -> None:
        self._referents, self.paths = referents, Paths(referents)
        self._profiles: dict[Referent, _Profile] = {}

    def score(self, row: int) -> float:
        """Return the probability that a mention means what its referent's main mention means.

        *I*, *we* and *you* depend on the speakers, whom the fitted corpora do not give, so their
        probability is not calibrated.
        """
        pronoun = self._referents.pronouns[row]
        if pronoun and pronoun.person != 3:
            return min(self._of_participant(row, pronoun), 1.0)
        return probability(self.features(row), self._referents.prediction.calibration)

    def features(self, row: int) -> Features:
        """Return the evidence for the replacement of a third-person pronoun or a noun phrase."""
        referent, pronoun = self._referents.of_row[row], self._referents.pronouns[row]
        to_name = self.paths.to_name(row, referent)
        paths = {"bias": 1.0, "path": log_odds(to_name), "path share": to_name}
        if pronoun is None:  # noun phrases go wrong in other ways, and have weights of their own
            return {f"noun: {name}": value for name, value in paths.items()}
        if referent not in self._profiles:
            self._profiles[referent] = self._profile(referent)
        profile = self._profiles[referent]
        n_before = bisect_left(profile.name_rows, row)
        return {
            **paths,
            "link share": self.paths.to_cluster(row),
            "rival": self.paths.to_best_rival(row, referent),
            "before the name": float(not n_before),
            "mentions since the name": math.log(
                row - profile.name_rows[n_before - 1] if n_before else 1
            ),
            "pronouns since a noun": math.log1p(profile.since_noun[row]),
            **profile.features,
            **self._fit_features(row, pronoun, profile),
        }

    def _profile(self, referent: Referent) -> _Profile:
        referents, main = self._referents, referent.main
        nouns = [referents.spans[row] for row in referent.rows if referents.is_nominal[row]]
        name_rows = [row for row in referent.rows if referents.bears_name(row)]
        pronouns = (referents.pronouns[row] for row in referent.rows)
        features = {
            "coordination": float(len(conjoined_heads(main)) > 1),
            "long phrase": float(len(main) > _LONG_PHRASE),
            "no noun": float(not main.root.tag_.startswith("NN")),
            "modifier": float(main.root.dep_ in ("compound", "amod", "nmod")),
            "indefinite": float(main[0].lower_ in ("a", "an")),
            "bare noun": float(
                main.root.tag_ in ("NN", "NNS") and main[0].tag_ not in _DETERMINERS
            ),
            "namings": math.log1p(len(name_rows)),
            "heads": math.log1p(len({noun.root.lower_ for noun in nouns})),
        }
        used = Counter(pronoun.base for pronoun in pronouns if pronoun and pronoun.person == 3)
        since_noun, count = {}, 0
        for row in referent.rows:
            since_noun[row], count = count, 0 if referents.is_nominal[row] else count + 1
        return _Profile(features, used, name_rows, since_noun, is_plural(main))

    def _fit_features(self, row: int, pronoun: Pronoun, profile: _Profile) -> Features:
        """Return a pronoun's kind, and how it suits the name, the other pronouns and its clause."""
        label = self._referents.of_row[row].main.root.ent_type_
        others = {"other pronouns": 1 - profile.pronouns[pronoun.base] / profile.pronouns.total()}
        if pronoun.base == "they":
            is_one = not profile.is_plural and label not in _PLACES_AND_FIRMS
            return {"they": 1.0, "they for one": float(is_one), **others}
        others["singular for a plural"] = float(profile.is_plural)
        if pronoun.base != "it":
            is_no_person = float(label in _PLACES_AND_FIRMS)
            return {"he or she": 1.0, "he or she for a place or firm": is_no_person, **others}
        if pronoun.case == DETERMINER:
            return {"its": 1.0, **others}
        is_before_clause = float(looks_ahead(self._referents.spans[row][0]))
        return {"it": 1.0, "it before a clause": is_before_clause, **others}

    def _of_participant(self, row: int, pronoun: Pronoun) -> float:
        """Return the paths' probability as it is, and for a quoted *I* its speaker's too."""
        referents, quotes = self._referents, self._referents.prediction.quotes
        referent, quotation = referents.of_row[row], referents.quotations.get(row)
        if pronoun.base == "I" and quotation is not None:
            speaker = int(quotes["speaker"][quotation])
            if referents.of_row.get(speaker) is referent:
                return float(quotes["score"][quotation]) * self.paths.to_name(speaker, referent)
        return self.paths.to_name(row, referent)
