"""The probability that a pronoun, a description or a short name means an entity.

A logistic model scores each candidate, with one set of weights for each kind of mention. It takes
the ranker's probabilities as evidence, and so can overrule a link and add one that is missing.
Its weights are the part ``context`` of a model. They are stored by name, so a feature must keep
its name and its meaning; one without a weight counts as 0.
"""

import math
from bisect import bisect_left
from functools import cache
from typing import NamedTuple

from spacy.tokens import Span

from ..annotations.known import linking_key
from ..annotations.naming import NAMING, Naming
from ..core.weights import Weights
from ..english import nouns
from ..english.entity_types import PUBLIC_TYPES
from ..english.main_mention import conjoined_heads
from ..english.pronouns import REFLEXIVE
from ..english.wordlists import DEMONSTRATIVES
from ..entities import Cast
from .candidates import Candidates, Profile, content_words, noun_of
from .confidence import Evidence, Features, by_feature, log_odds, probability
from .noun_phrases import binds, is_plural
from .referents import Referents, overlap

PART = "context"
PRONOUN, DESCRIPTION, NAME = "pronoun", "description", "name"
MAX_OPEN_WORDS = 3  # a longer description can only mean what the ranker linked it to
NEARBY = 60  # mentions, over which an entity's recent share is counted
_UNSEEN = 0.02  # a lower probability says only that the ranker had no such option
_PLACES = ("location", "object", "group")  # the supersenses of "city", "island" and "nation"
_FULL_PROBABILITY = 255  # of a type, as it is stored


class Meaning(NamedTuple):
    """An entity that a mention may mean, and the probability that it does."""

    profile: Profile
    score: float


def context_weights(weights: Weights) -> Features:
    """Return a model's weights for context lines, which are empty if it has none."""
    return weights.load(PART, by_feature) if PART in weights else {}


@cache
def _borrowed() -> Features:
    return context_weights(Weights.open("fast"))


class Meanings:
    """Describes and scores the candidates of any mention of one document."""

    def __init__(self, referents: Referents, cast: Cast, weights: Features | None = None) -> None:
        """Without ``weights``, those of the ``fast`` model are used."""
        self.referents, self.candidates = referents, Candidates(referents, cast)
        self.evidence, self._weights = Evidence(referents), weights
        self._scored: dict[int, list[Meaning]] = {}

    def kind(self, row: int) -> str | None:
        """Return how a mention refers to a third person or a thing, or None if it does not."""
        referents = self.referents
        span, pronoun = referents.spans[row], referents.pronouns[row]
        if row in referents.labels or referents.is_foreign(span):
            return None
        if pronoun:
            return PRONOUN if pronoun.person == 3 and pronoun.case != REFLEXIVE else None
        if not referents.is_nominal[row] or binds(span):
            return None
        name = referents.prediction.name(row)
        if conjoined_heads(span)[-1].i >= (name.end if name else span.root.i + 1):
            return None  # each conjunct is a mention of its own
        if name is not None:
            return NAME
        is_definite = span[0].lower_ in ("the", *DEMONSTRATIVES) or span[0].tag_ == "PRP$"
        return DESCRIPTION if is_definite or self._is_defined(row) else None

    def of(self, row: int) -> list[Meaning]:
        """Return the entities that a mention may mean and does not name."""
        if row not in self._scored:
            self._scored[row] = self._score(row)
        return self._scored[row]

    def _score(self, row: int) -> list[Meaning]:
        own = self.candidates.of_row.get(row)
        if own and (group := self.referents.groups.get(row)):
            return [Meaning(own, group.score)]
        options = self.options(row)
        if own in options and self._is_defined(row):
            return [Meaning(own, 1.0)]
        weights = self._weights or _borrowed()
        found = [Meaning(each, probability(options[each], weights)) for each in options]
        if own and self.referents.pronouns[row] and not own.is_identified:
            linked = next((meaning.score for meaning in found if meaning.profile is own), 0.0)
            found += [Meaning(each, linked * score) for each, score in self._through(row, own)]
        return found

    def _through(self, row: int, own: Profile) -> list[Meaning]:
        """Return the named meanings of the description that a pronoun follows."""
        before = bisect_left(own.noun_rows, row)
        meanings = self.of(own.noun_rows[before - 1]) if before else []
        return [meaning for meaning in meanings if meaning.profile.is_identified]

    def _is_defined(self, row: int) -> bool:
        """Return whether the text defines the mention's words, or the user lists them."""
        prediction = self.referents.prediction
        if NAMING in prediction.columns and prediction.columns[NAMING][row] & Naming.TERM:
            return True
        return bool(linking_key(prediction, [row]))

    def options(self, row: int) -> dict[Profile, Features]:
        """Return the evidence for each of a mention's candidates."""
        kind, span = self.kind(row), self.referents.spans[row]
        if kind is None:
            return {}
        words, own = content_words(span.text), self.candidates.of_row.get(row)
        if kind == NAME and own and own.entity.is_named and own.is_named_by(words):
            return {}
        is_open = kind != PRONOUN and len(words) <= MAX_OPEN_WORDS
        with_noun = self.candidates.with_noun(noun_of(span), row) if is_open else []
        found = [own, *self._linked(row), *with_noun]
        if is_open and kind == DESCRIPTION:
            found += self.candidates.of_kind(noun_of(span), row)
            found += [*self.candidates.of_type(row), self.candidates.subject()]
        paths = {
            each: self._path(row, each)
            for each in dict.fromkeys(found)
            if each and (kind == PRONOUN or not each.is_named_by(words))
            if each is own or self._may_mean(row, kind, words, each)
        }
        options = {}
        for each, path in paths.items():
            rival = max((p for other, p in paths.items() if other is not each), default=0.0)
            features = {"rival": rival, **self._of_link(row, each, path)}
            if kind == PRONOUN:
                features |= self._of_pronoun(row, each)
            elif kind == NAME:
                features |= _of_name(span, words, each, with_noun)
            else:
                features |= self._of_phrase(row, words, each)
                features |= self._of_noun(row, each, list(paths))
            options[each] = {f"{kind}: {name}": value for name, value in features.items() if value}
        return options

    def _linked(self, row: int) -> list[Profile | None]:
        """Return the entities of the antecedents that the ranker considered."""
        antecedents = self.referents.prediction.antecedents[row].tolist()
        return [self.candidates.of_row.get(other) for other in antecedents]

    def _may_mean(self, row: int, kind: str, words: list[str], profile: Profile) -> bool:
        """Return whether a mention could be added to an entity.

        A phrase does not mean one that it lies in or around, and a name only a person's full name.
        """
        spans, at = self.referents.spans, bisect_left(profile.rows, row)
        if any(
            overlap(spans[row], spans[other]) for other in profile.rows[max(at - 1, 0) : at + 1]
        ):
            return False
        is_person = profile.entity.is_named and profile.entity.type == "person"
        return kind != NAME or is_person and set(words) < set(profile.name)

    def _path(self, row: int, profile: Profile) -> float:
        return min(self.evidence.paths.to_name(row, profile.referent), 1.0)

    def _of_link(self, row: int, profile: Profile, path: float) -> Features:
        """Return what the ranker says of a candidate, and how prominent the candidate is."""
        prediction, rows = self.referents.prediction, profile.rows
        own, chances = self.candidates.of_row.get(row), prediction.probabilities[row].tolist()
        link = sum(p for each, p in zip(self._linked(row), chances, strict=True) if each is profile)
        before = bisect_left(rows, row)
        return {
            "bias": 1.0,
            "path": log_odds(max(path, _UNSEEN)),
            "path share": path,
            "link share": link,
            "root of the link share": math.sqrt(link),
            "own entity": own is profile,
            "has another name": own is not None and own is not profile and own.entity.is_named,
            "named": profile.entity.is_named,
            "only later": not before,
            "closeness": 1 / math.sqrt(row - rows[before - 1]) if before else 0.0,
            "distance": math.log(row - rows[before - 1]) if before else 0.0,
            "recent mentions": math.log1p(before - bisect_left(rows, row - NEARBY)),
            "prominence": self.candidates.prominence(profile),
            "mentions": math.log(len(rows)),
            "mentioned once": len(rows) == 1,
            "opens the document": profile.opens_document,
        }

    def _of_pronoun(self, row: int, profile: Profile) -> Features:
        pronoun, used = self.referents.pronouns[row], profile.entity.pronoun
        assert pronoun is not None
        is_linked = self.referents.of_row[row] is profile.referent
        return {
            "as an edit": log_odds(self.evidence.score(row)) if is_linked else 0.0,
            "he or she": pronoun.base in ("he", "she"),
            "it": pronoun.base == "it",
            "other pronoun": used is not None and used != pronoun.base,
            "other number": (pronoun.base == "they") != profile.is_plural,
            "person or not": (pronoun.base in ("he", "she")) != (profile.entity.type == "person")
            and pronoun.base != "they",
        }

    def _of_phrase(self, row: int, words: list[str], profile: Profile) -> Features:
        """Return what a description is like, and how its other words suit a candidate."""
        span = self.referents.spans[row]
        modifiers = [word for word in words if word != span.root.lower_]
        n_new = sum(word not in profile.words for word in modifiers)
        own = self.candidates.of_row.get(row)
        first = self.referents.spans[own.rows[0]] if own and own is not profile else span
        names = content_words(" ".join(word.text for word in span[1:] if not word.is_lower))
        return {
            "type": self._type_share(row, profile.entity.type),
            "other number": is_plural(span) != profile.is_plural,
            "plural": is_plural(span),
            "bare": not modifiers,
            "introduced as another": first[0].lower_ in ("a", "an"),
            "new words": math.log1p(n_new),
            "old words": math.log1p(len(modifiers) - n_new),
            "new name or number": any(word not in profile.words for word in names),
            "words after the noun": span.root.i + 1 < span.end and span.root.nbor().tag_ != "POS",
            "demonstrative": span[0].lower_ in DEMONSTRATIVES,
            "possessed": span[0].tag_ == "PRP$",
            "subject": span.root.dep_.startswith("nsubj"),
            f"noun of {nouns.supersense(noun_of(span))}": 1.0,
        }

    def _of_noun(self, row: int, profile: Profile, candidates: list[Profile]) -> Features:
        """Return how a description's noun suits a candidate, and the rivals that it also suits.

        A *bearer* is a named entity that is said or known to be of the noun's kind. That counts
        for more than other mentions with the noun, which the ranker may have linked wrongly.
        """
        noun, own = noun_of(self.referents.spans[row]), self.candidates.of_row.get(row)
        bearers = [each for each in candidates if each.is_identified and each.is_a(noun)]
        other_uses = max(profile.nouns[noun] - (profile is own), 0)
        features: Features = {
            "heads the name": noun == profile.name_head,
            "predicate": noun in profile.predicates,
            "has other uses": other_uses > 0,
            "other uses": math.log1p(other_uses),
        }
        if profile not in bearers:
            is_known = bool(profile.name_classes) and nouns.supersense(noun) in _PLACES
            similarity = profile.vectors @ nouns.vectors([noun])[0]
            return features | {
                "another is a bearer": bool(bearers),
                "known to be no bearer": is_known,
                "falls under the noun": not nouns.senses(noun).isdisjoint(profile.classes),
                "similar noun": float(similarity.max(initial=0.0)),
                "no bearer, main entity": profile is self.candidates.subject(),
            }
        last = profile.last_before(row)
        is_introduced = profile.opens_document and noun in (profile.name_head, *profile.predicates)
        return features | {
            "bearer": 1.0,
            "bearer, known": noun not in profile.stated_nouns,
            "bearer, inside the name": noun in profile.name and noun != profile.name_head,
            "bearer, only": len(bearers) == 1,
            "bearer, latest": last >= 0 and all(last >= b.last_before(row) for b in bearers),
            "bearer, share": len(profile.rows) / sum(len(each.rows) for each in bearers),
            "bearer, closeness": 1 / math.sqrt(row - last) if last >= 0 else 0.0,
            "bearer, prominence": self.candidates.prominence(profile),
            "bearer, opens the document": profile.opens_document,
            "bearer, introduced as one": is_introduced,
            "bearer, introduced as one, distance": is_introduced * math.log(row - last),
            "bearer, introduced as the only one": is_introduced and len(bearers) == 1,
        }

    def _type_share(self, row: int, entity_type: str) -> float:
        """Return the ranker's probability that a mention is of an entity's type."""
        types = self.referents.prediction.columns.get("types")
        if types is None or entity_type not in PUBLIC_TYPES:  # a user's entry may have any type
            return 0.0
        return float(types[row, PUBLIC_TYPES.index(entity_type)]) / _FULL_PROBABILITY


def _of_name(span: Span, words: list[str], profile: Profile, with_noun: list[Profile]) -> Features:
    name, is_person = profile.name, profile.entity.type == "person"
    is_part = span.root.lower_ in name
    letters = iter("".join(word[0] for word in name))
    is_acronym = span.root.is_upper and all(letter in letters for letter in "".join(words[-1:]))
    return {
        "part of the name": is_part,
        "part of a person's name": is_part and is_person,
        "ends the name": words[-1:] == name[-1:],
        "all in the name": set(words) <= set(name),
        "acronym": is_acronym,
        "namesakes": math.log(max(len(with_noun), 1)),
        "place for another type": span.root.ent_type_ == "GPE" and profile.entity.type != "place",
        "other number": is_plural(span) != profile.is_plural,
    }
