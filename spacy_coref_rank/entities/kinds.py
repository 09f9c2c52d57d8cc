"""An entity's type and pronoun, by the vote of all its mentions."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from spacy.tokens import Span

from ..annotations.naming import Naming
from ..annotations.prediction import ENTITY_TYPES
from ..core.arrays import Array
from ..english.pronouns import as_pronoun
from ..english.titles import TITLE_OF
from ..english.wordlists import LEGAL_FORMS

_TYPE_OF_LABEL = {
    "PERSON": "person",
    "ORG": "organization",
    **dict.fromkeys(("GPE", "LOC", "FAC"), "place"),
    "EVENT": "event",
    "PRODUCT": "object",
    **dict.fromkeys(("WORK_OF_ART", "LAW", "LANGUAGE"), "abstract"),
    **dict.fromkeys(("DATE", "TIME"), "time"),
}
# The ranker's probabilities give each mention one vote in all. These are the other votes.
_RECOGNISED, _PERSONAL_PRONOUN, _CLEARLY_A_PERSON, _LEGAL_FORM = 0.6, 1.0, 2.0, 5.0
_CLEARLY_A_THING, _GENDERED = 2.0, 0.5
_FULL_PROBABILITY = 255  # as it is stored


def pronouns_used(mentions: Sequence[Span]) -> Counter[str]:
    """Count the personal pronouns among the mentions, by their subject forms."""
    return Counter(pronoun.base for pronoun in map(as_pronoun, mentions) if pronoun)


def type_of(
    mentions: Sequence[Span], pronouns: Counter[str], types: Array | None, naming: Array
) -> str:
    """Return the type. ``types`` has the ranker's probabilities, if it gave any."""
    votes = dict.fromkeys(ENTITY_TYPES, 0.0)
    if types is not None:
        votes.update(zip(ENTITY_TYPES, (types.sum(0) / _FULL_PROBABILITY).tolist(), strict=True))
    for mention in mentions:
        root = mention.root
        if label := _TYPE_OF_LABEL.get(root.ent_type_):
            votes[label] += _RECOGNISED
        if root.lower_.replace(".", "") in LEGAL_FORMS and len(mention) > 1 and root.tag_ != "NN":
            votes["organization"] += _LEGAL_FORM * len(mentions)
    animate = "animal" if votes["animal"] > votes["person"] else "person"
    votes[animate] += _PERSONAL_PRONOUN * sum(pronouns[base] for base in ("he", "she", "I", "you"))
    votes["person"] += _CLEARLY_A_PERSON * np.count_nonzero(naming & Naming.PERSON)
    votes["person"] -= _CLEARLY_A_THING * np.count_nonzero(naming & Naming.THING)
    votes["person"] += _GENDERED * np.count_nonzero(naming & (Naming.MALE | Naming.FEMALE))
    if pronouns["it"] and not (naming & Naming.PERSON).any():
        votes["person"] -= _PERSONAL_PRONOUN * pronouns["it"]
    best = max(votes, key=votes.__getitem__)
    return "other" if best == "abstract" or votes[best] <= 0 else best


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
