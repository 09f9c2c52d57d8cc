"""Tell the ranker, in the mention table, what the whole document showed about each name."""

from collections.abc import Iterable

from ..core.arrays import Array
from ..english.entity_types import ORGANIZATION, PLACE
from ..english.word_facts import ALL_FEMALE, ALL_MALE
from ..english.word_tables import FEMALE, MALE, SUPERSENSES, UNKNOWN
from ..mentions import schema as s
from ..syntax.labels import ENTITY
from .identity import SURE, Identity

CLEAR = 0.9  # the probability of a type from which the ranker is told of it
_LEANING = 1.0  # the log-odds from which the document's pronouns give a gender

_AS_ORGANIZATION = {
    "entity": ENTITY["ORG"],
    "semclass": s.CLASSES.index("organization"),
    "supersense": SUPERSENSES.index("group"),
    **dict.fromkeys(("personal_name", "animacy", "gender", "female_share"), 0),
}
_AS_PLACE = {
    **_AS_ORGANIZATION,
    "entity": ENTITY["GPE"],
    "semclass": s.CLASSES.index("location"),
    "supersense": SUPERSENSES.index("location"),
}
_AS_PERSON = {
    "personal_name": 1,
    "entity": ENTITY["PERSON"],
    "semclass": s.PERSON,
    "animacy": s.ANIMATE,
    "number": s.SINGULAR,
    "gender": UNKNOWN,
    "supersense": SUPERSENSES.index("person"),
    **dict.fromkeys(("vector", "sense", "second_sense"), 0),
    **{f"hypernym_{level}": 0 for level in range(1, 5)},
}


def is_clearly_a_person(identity: Identity) -> bool:
    """Return whether it is a person beyond doubt, though the tagger may mistake some uses."""
    return identity.personal >= CLEAR or abs(identity.shown) >= SURE and identity.personal > 0.3


def describe(mentions: Array, rows: Iterable[int], identity: Identity) -> None:
    """Give these uses of an identity its class and gender. What the user has said is left."""
    is_person = is_clearly_a_person(identity)
    organization, place = identity.types[[ORGANIZATION, PLACE]].tolist()
    if not is_person and organization + place < CLEAR:
        return
    for mention in (mentions[row] for row in rows):
        if mention["kind"] != s.NAME or mention["known"]:
            continue
        if not is_person:
            _describe_thing(mention, _AS_PLACE if place > organization else _AS_ORGANIZATION)
        elif mention["number"] != s.PLURAL or abs(identity.shown) >= SURE:
            _describe_person(mention, identity.shown, identity.female)
            # Women hardly ever have a man's usual name, though the reverse is common abroad.
            if identity.has_a_mans_name and identity.shown <= 0:
                mention["refuses"] = int(mention["refuses"]) | s.TAKES_SHE


def _describe_thing(mention: Array, values: dict[str, int]) -> None:
    mention["refuses"], mention["takes"] = s.TAKES_HE | s.TAKES_SHE, 0
    if mention["personal_name"]:
        for name, value in values.items():
            mention[name] = value


def _describe_person(mention: Array, shown: float, female: float) -> None:
    if not mention["personal_name"]:
        for name, value in _AS_PERSON.items():
            mention[name] = value
    is_sure = abs(female) >= SURE and abs(shown) >= _LEANING
    if abs(female) >= _LEANING:
        mention["gender"] = FEMALE if female > 0 else MALE
        if is_sure or shown * female > 0 and abs(shown) >= abs(female):
            mention["female_share"] = ALL_FEMALE if female > 0 else ALL_MALE
    if is_sure:
        mention["takes"] = s.TAKES_SHE if female > 0 else s.TAKES_HE
        mention["refuses"] = s.TAKES_HE if female > 0 else s.TAKES_SHE
    mention["refuses"] = int(mention["refuses"]) | s.TAKES_IT
