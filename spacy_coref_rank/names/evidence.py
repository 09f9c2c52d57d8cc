"""What speaks for and against a spelling's being one more name of an identity.

``conflict`` has the few rules that forbid a link. All else is a feature for the classifier.
"""

import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from ..english.entity_types import ENTITY_TYPES, ORGANIZATION, PLACE
from ..english.name_words import DIRECTIONS, LOCATIVES, REGNAL_NUMBERS
from ..english.titles import WOMENS_STYLES, Style, Title
from ..english.word_facts import VERY_COMMON_GIVEN_NAME, Dictionary
from ..mentions import schema as s
from .company import latest_before, share, shared_scenes, side_by_side
from .identity import LIKELY, TITLED, Identity, shown_gender
from .uses import Spelling, Use

HABIT = 3  # the uses from which the way that a name is used is evidence
_MAX_USES = 200  # of a spelling, that are compared with the uses of another
_OFTEN_BESIDE = 0.05
_SLIP = 0.15  # a title that is this much rarer than another may be a slip or a joke
_CLEARLY = 0.8  # the probability of a type

Features = dict[str, float]


class Candidate(NamedTuple):
    """An identity that has a name related to the spelling in question."""

    identity: Identity
    relative: Spelling
    relation: str


def conflict(spelling: Spelling, candidate: Candidate, dictionary: Dictionary) -> str:
    """Return the name of the rule that keeps the two apart, or "" if none does."""
    identity, parts = candidate.identity, spelling.parts
    others = identity.spellings
    if spelling.is_contrasted or identity.fullest.is_contrasted:
        return "contrasted namesake"
    if spelling.is_speaker and any(other.is_speaker for other in others):
        return "two speakers"
    if spelling.is_party and any(o.is_party and o.words != spelling.words for o in others):
        return "two parties"
    if parts.legal_form and any(o.parts.legal_form not in ("", parts.legal_form) for o in others):
        return "legal forms"
    if _generations_differ(spelling, identity.fullest):
        return "generations"
    if identity.uses[0].is_possessed and _earlier_uses_of_surname(spelling, candidate) > 1:
        return "a relative"
    if _genders_differ(spelling, identity, dictionary):
        return "genders"
    if identity.personal > 0.5 and all(map(_is_used_as_place, spelling.uses)):
        return "place and person"
    is_named_after = min(spelling.types[PLACE], identity.types[ORGANIZATION]) > _CLEARLY
    if is_named_after and candidate.relation == "last word":
        return "place and organization"
    return "titles" if _titles_differ(spelling, identity) else ""


def _earlier_uses_of_surname(spelling: Spelling, candidate: Candidate) -> int:
    """Count a surname's uses before a person's first. A text on Reed names his son in full."""
    is_surname = len(spelling.words) == 1 and candidate.relation in ("last word", "inner word")
    if not is_surname or candidate.identity.personal <= 0.5:
        return 0
    return bisect_left(spelling.uses, candidate.identity.uses[0].row, key=attrgetter("row"))


def _genders_differ(spelling: Spelling, identity: Identity, dictionary: Dictionary) -> bool:
    """Return whether one has a title such as Mr, and the other is likely not of that gender."""
    own, title = shown_gender(spelling), spelling.parts.title
    if (
        not title
        and spelling.words[0] == identity.fullest.words[0]
        and len(identity.fullest.words) > 1
    ):
        own += dictionary(spelling.words[0]).female  # John is not Mrs. John Dashwood
    weaker, stronger = sorted((abs(own), abs(identity.female)))
    return own * identity.female < 0 and weaker >= LIKELY and stronger >= TITLED / 2


def _generations_differ(ours: Spelling, theirs: Spelling) -> bool:
    """Return whether they differ in "Jr." or a number that is there to tell namesakes apart."""
    if ours.parts.generation and theirs.parts.generation:
        return ours.parts.generation != theirs.parts.generation
    plain, marked = sorted((ours, theirs), key=lambda spelling: spelling.parts.generation)
    if not marked.parts.generation or len(plain.words) == 1:
        return False
    is_monarch = marked.parts.generation in REGNAL_NUMBERS and marked.words == plain.words[:1]
    return is_monarch or len(marked.words) > 1 and plain.first_row < marked.first_row


def _titles_differ(spelling: Spelling, identity: Identity) -> bool:
    """Return whether a title and one of the person's tell two members of a family apart."""
    title = spelling.parts.title
    if title is None or spelling.words[-1] != identity.fullest.words[-1]:
        return False
    familiar = identity.goes_by_given_name
    return any(
        _are_exclusive(title, other, familiar) and uses >= min(HABIT, _SLIP * len(spelling.uses))
        for other, uses in identity.titles.items()
    )


def _are_exclusive(first: Title, second: Title, familiar: bool) -> bool:
    styles = {first.style, second.style}
    if first == second or styles & {Style.KIN, Style.OFFICE} or styles == {Style.LEARNED}:
        return False
    if "ms" in (first.word, second.word):
        return False
    # A report calls one man Dr and Mr. A story that uses given names keeps to one title for each.
    is_womans = not styles.isdisjoint(WOMENS_STYLES) and Style.LEARNED not in styles
    return familiar or is_womans or styles == {Style.RANK}


def features(
    spelling: Spelling, candidates: Sequence[Candidate], dictionary: Dictionary
) -> Iterator[Features]:
    """Yield the features of each candidate. Their names are stored with their weights.

    The candidates are in the order of their first uses.
    """
    uses = spelling.uses[:: 1 + len(spelling.uses) // _MAX_USES]
    latest = [[latest_before(use, c.identity.uses) for c in candidates] for use in uses]
    claims = [1 + c.identity.uses_like(spelling) for c in candidates]
    for number, (identity, relative, relation) in enumerate(candidates):
        is_person, beside = identity.personal > 0.5, side_by_side(uses, identity.uses)
        agreement = math.log(0.02 + float(spelling.types @ identity.types))
        later = share(use.row > identity.uses[0].row for use in uses)
        found: Features = {
            "bias": 1,
            relation: 1,
            "types agree": agreement,
            f"{relation}, types agree": agreement / 2,
            "comes later": later,
            f"{relation}, comes later": later,
            "side by side": beside,
            "often side by side": beside > _OFTEN_BESIDE,
            "shared scenes": shared_scenes(uses, identity.uses),
            "habit": len(spelling.uses) >= HABIT,
            "the other is well known": len(identity.uses) >= HABIT,
            "is a name": min(use.name.score for use in uses) - 1,
            "the other is a name": relative.uses[0].name.score - 1,
            "after the": share(use.before == "the" for use in uses),
            "modifier": share(use.role == s.MODIFIER for use in uses),
            "related to a shorter name": relative is not identity.fullest,
        }
        if len(candidates) > 1:
            found["rivals"] = math.log(len(candidates))
            found["share of the uses"] = claims[number] / sum(claims) - 0.5
            found["named first"] = (number == 0) - 1 / len(candidates)
            found["named last"] = share(0 <= rows[number] == max(rows) for rows in latest) - 0.5
        own = _of_person if is_person else _of_thing
        found.update(own(spelling, candidates[number], dictionary))
        kind = "person" if is_person else "thing"
        yield {f"{kind}: {name}": float(value) for name, value in found.items() if value}


def _of_person(spelling: Spelling, candidate: Candidate, dictionary: Dictionary) -> Features:
    identity, relative, relation = candidate
    title, first = spelling.parts.title, dictionary(spelling.words[0])
    styles = {other.parts.title.style for other in identity.spellings if other.parts.title}
    style, familiar = title.style.name.lower() if title else "untitled", identity.goes_by_given_name
    is_surname = len(spelling.words) == 1 and relation in ("last word", "same word")
    female = shown_gender(spelling) + (0 if title or is_surname else first.female)
    return {
        "surname, earlier uses": math.log1p(_earlier_uses_of_surname(spelling, candidate)),
        f"{relation}, {style}": 1,
        f"{style}, goes by given name": familiar and is_surname,
        "titled, goes by given name": bool(title) and familiar and is_surname,
        "same title": title in identity.titles,
        "other title": bool(title and identity.titles) and title not in identity.titles,
        "used as a place": share(map(_is_used_as_place, spelling.uses[:_MAX_USES])),
        "elder": spelling.is_elder,
        "bare surname of a Mrs or Miss": is_surname and not title and bool(styles & WOMENS_STYLES),
        "always titled": not title and all(other.parts.title for other in identity.spellings),
        "genders agree": math.tanh(female / LIKELY) * math.tanh(identity.female / LIKELY),
        f"{relation}, given name": first.is_given_name,
        f"{relation}, very common name": first.name_frequency >= VERY_COMMON_GIVEN_NAME,
        f"{relation}, place": first.is_place,
        f"{relation}, word": first.is_word,
        "drops a given name": relation == "ending" and dictionary(relative.words[0]).is_given_name,
        "one has a generation": spelling.parts.generation != relative.parts.generation,
    }


def _is_used_as_place(use: Use) -> bool:
    is_located = use.before in LOCATIVES or use.before in DIRECTIONS
    return is_located and use.role != s.POSSESSOR and use.name.types.item(PLACE) > _CLEARLY


def _of_thing(spelling: Spelling, candidate: Candidate, dictionary: Dictionary) -> Features:
    identity, relative, relation = candidate
    ours, theirs = (ENTITY_TYPES[each.types.argmax()] for each in (spelling, identity))
    whole, last = dictionary(" ".join(spelling.words)), dictionary(spelling.words[-1])
    added = [word for word in relative.words if word not in spelling.words]
    side = "before" if relative.words[-1] == spelling.words[-1] else "after"
    found: Features = {
        f"{ours} for {theirs}": 1,
        f"{side}, {ours} for {theirs}": bool(added),
        f"{side}, known place": bool(added) and whole.is_place,
        f"{side}, ends in a noun": bool(added) and last.is_plain_noun,
        f"{side}, after the": bool(added) and spelling.uses[0].before == "the",
        f"{side}, linked": bool(added) and any(map(str.islower, relative.written)),
        f"{side}, capitals": bool(added) and spelling.is_acronym,
        "the other is a known place": dictionary(" ".join(relative.words)).is_place,
        "the other has a legal form": bool(relative.parts.legal_form),
        "has a legal form": bool(spelling.parts.legal_form),
        f"{relation}, letters": min(len(spelling.words[0]), 4) - 3 if spelling.is_acronym else 0,
        "added words": math.log(len(added) or 1),
    }
    if added and relation not in ("acronym", "synonym", "same word", "same words"):
        word = added[-1]
        found[f"{side}, adds {word}"] = 1
        found[f"{side}, adds a word for {dictionary(word).noun_class}"] = 1
        found[f"{side}, adds a number"] = any(map(str.isdigit, word))
        found[f"{side}, adds a place"] = dictionary(word).is_place
    return found
