"""An entity's type and pronoun, from all its mentions."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from spacy.tokens import Span

from ..annotations.naming import CERTAINTY, Naming
from ..core.arrays import Array
from ..english.entity_types import (
    ANIMAL,
    ENTITY_TYPES,
    OBJECT,
    ORGANIZATION,
    PERSON,
    PUBLIC_TYPES,
    TYPE_OF_LABEL,
)
from ..english.names import Named
from ..english.pronouns import as_pronoun
from ..english.titles import TITLE_OF

# The weight of the names' mean probabilities and of the descriptions', and what is added to each
# probability so that neither kind of mention can rule a type out alone.
_OF_NAMES, _OF_DESCRIPTIONS = (1.0, 0.01), (0.6, 0.05)


def _fit(others: float, fits: dict[int, float]) -> Array:
    return np.array([fits.get(number, others) for number in range(len(ENTITY_TYPES))], np.float64)


# How much less likely a pronoun is for each type than for the one that it suits best, as a log.
_FIT_OF_PRONOUN = {
    **dict.fromkeys(("he", "she"), _fit(-3.5, {PERSON: 0, ANIMAL: -0.7, OBJECT: -2.5})),
    **dict.fromkeys(("I", "you"), _fit(-3.0, {PERSON: 0, ANIMAL: -1.5, ORGANIZATION: -1.5})),
    "we": _fit(-1.5, {PERSON: 0, ORGANIZATION: 0}),
    "it": _fit(0, {PERSON: -2.5}),
}


def pronouns_used(mentions: Sequence[Span]) -> Counter[str]:
    """Count the personal pronouns among the mentions, by their subject forms."""
    return Counter(pronoun.base for pronoun in map(as_pronoun, mentions) if pronoun)


def type_of(
    mentions: Sequence[Span], names: Sequence[Named | None], types: Array | None, naming: Array
) -> str:
    """Return the likeliest type, given the names, the descriptions and the pronouns.

    ``types`` has the ranker's probabilities, if it gave any. Repeats are not independent, so the
    weight of each kind of evidence grows only with the logarithm of its count.
    """
    if (naming & Naming.SPEAKER).any():
        return PUBLIC_TYPES[PERSON]
    named = [name.types for name in names if name and not name.is_term]
    described = [
        _described(mention, None if types is None else types[number])
        for number, (mention, name) in enumerate(zip(mentions, names, strict=True))
        if (name is None or name.is_term and not named) and not as_pronoun(mention)
    ]
    scores = np.zeros(len(ENTITY_TYPES), np.float64)
    for rows, (weight, floor) in ((named, _OF_NAMES), (described, _OF_DESCRIPTIONS)):
        if rows:
            scores += weight * np.log1p(len(rows)) * np.log(np.mean(rows, axis=0) + floor)
    for pronoun, count in pronouns_used(mentions).items():
        scores += np.log1p(count) * _FIT_OF_PRONOUN.get(pronoun, 0)
    return PUBLIC_TYPES[scores.argmax()]


def _described(mention: Span, ranked: Array | None) -> Array:
    """Return the ranker's probabilities for a description, or else its recognised label's."""
    if ranked is not None:
        return ranked / CERTAINTY
    label = TYPE_OF_LABEL.get(mention.root.ent_type_)
    return _fit(0, {} if label is None else {label: 1})


def pronoun_for(name: Span, entity_type: str, pronouns: Counter[str], naming: Array) -> str | None:
    """Return the pronoun that the text uses, else the one that a title or name suggests."""
    used = max(("he", "she", "it", "they"), key=pronouns.__getitem__)
    if pronouns[used]:
        return used
    if entity_type != "person":
        return None
    title = TITLE_OF.get(name[0].lower_) if len(name) > 1 else None
    male, female = (np.count_nonzero(naming & flag) for flag in (Naming.MALE, Naming.FEMALE))
    if male != female:
        return "he" if male > female else "she"
    return title.pronoun if title else None
