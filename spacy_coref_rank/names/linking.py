"""Which of a document's spellings name one entity, as a logistic classifier judges it.

The fullest spellings go first, so that each shorter one is compared with whole entities. A link
that the classifier is sure of is made, and one that it is sure against is forbidden. A link in
between is left to the ranker, which is given its score.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Sequence

from ..core.weights import Part
from ..english.titles import Style
from ..english.word_facts import VERY_COMMON_GIVEN_NAME, Dictionary
from ..mentions import schema as s
from .company import stands_beside
from .evidence import Candidate, Features, conflict, features
from .identity import LIKELY, Identity
from .relations import index_keys, relation
from .uses import Spelling, Use

PART = "name_links"
SURE, DOUBTFUL = 0.75, 0.3  # the probabilities between which the ranker decides
# The ranker sees one use at a time. A spelling with more uses than this is the classifier's alone.
MAX_OPEN_USES = 4
MAX_NAMESAKES = 24  # identities compared under one key, so that a long roster costs linear time

SHARED = 0.6  # the summed probability from which several people share a name
_MOST = 0.99
_RIVAL = 0.2  # a person with this share of the best one's claim is one of them
_MINOR = 0.05  # unless so much rarer than the name: a heroine shares hers with no passer-by
_HALF_LIFE = 4  # sentences in which the salience of a person halves
_SUBJECT, _OTHER = 3.0, 1.0  # the salience that a use gives
_BACKGROUND = 0.05  # that of someone who has not been named lately

# Gives the probability that a spelling names each of its candidates.
Judge = Callable[[Spelling, Sequence[Candidate], Dictionary], list[float]]


class LinkClassifier:
    """The weights part ``name_links``: a weight for each of the features in ``evidence``."""

    def __init__(self, part: Part) -> None:
        self.weights = {name: float(weight) for name, weight in part.meta["weights"].items()}

    def probability(self, found: Features) -> float:
        """Return the probability of a link with these features."""
        odds = sum(self.weights.get(name, 0.0) * value for name, value in found.items())
        return 0.5 * (1 + math.tanh(odds / 2))

    def __call__(
        self, spelling: Spelling, candidates: Sequence[Candidate], dictionary: Dictionary
    ) -> list[float]:
        """Judge a spelling's candidates. One that a rule forbids has the probability 0."""
        allowed = [each for each in candidates if not conflict(spelling, each, dictionary)]
        scores = map(self.probability, features(spelling, allowed, dictionary))
        found = {each.identity: score for each, score in zip(allowed, scores, strict=True)}
        return [found.get(each.identity, 0.0) for each in candidates]


def _claims(
    spelling: Spelling, candidates: Sequence[Candidate], scores: Sequence[float]
) -> dict[Identity, float]:
    """Return the candidates with a fair claim to a spelling.

    The classifier has learned from short texts. In a book, it also counts who is named most often.
    """
    claims = {
        identity: score * (1 + identity.uses_like(spelling) if identity.personal > 0.5 else 1)
        for (identity, _, _), score in zip(candidates, scores, strict=True)
        if score
    }
    best = max(claims.values(), default=0)
    return {
        identity: claim
        for identity, claim in claims.items()
        if claim == best
        or claim >= _RIVAL * best
        and len(identity.uses) >= _MINOR * len(spelling.uses)
    }


class Linker:
    """Settles one document's spellings. ``of_row`` has the identity of each of their uses."""

    def __init__(self, spellings: list[Spelling], judge: Judge, dictionary: Dictionary) -> None:
        self._judge, self._dictionary = judge, dictionary
        self.identities: list[Identity] = []
        self._index: dict[Hashable, list[Identity]] = defaultdict(list)
        self._shared: dict[Spelling, dict[Identity, float]] = {}
        self._surnames: dict[str, set[str]] = defaultdict(set)  # with their bearers' pronouns
        for given, *others in (each.words for each in spellings if len(each.words) > 1):
            self._surnames[others[-1]].add("she" if dictionary(given).female > 0 else "he")
        # How much more often a word opens a person's full name than it ends one.
        self._as_given_name: Counter[str] = Counter()
        for each in spellings:
            if len(each.words) > 1 and each.personal > 0.5:
                self._as_given_name[each.words[0]] += len(each.uses)
                self._as_given_name[each.words[-1]] -= len(each.uses)
        for spelling in sorted(spellings, key=self._precedence):
            self._settle(spelling, index_keys(spelling, dictionary) if len(spellings) > 1 else ())
        self.of_row = {use.row: each for each in self.identities for use in each.uses}
        if self._shared:
            self._settle_each_use()

    def _precedence(self, spelling: Spelling) -> tuple[int, ...]:
        """Order them: full names, given names, Miss and other titles with a surname, surnames."""
        words, title = spelling.words, spelling.parts.title
        if len(words) > 1:
            stage = 0
        elif title:
            is_expected = title.pronoun in {None, *self._surnames.get(words[0], ())}
            stage = 4 if not is_expected else 2 if title.style == Style.UNMARRIED else 3
        else:
            facts = self._dictionary(words[0])
            is_given = facts.is_given_name and words[0] not in self._surnames
            stage = 1 if is_given or facts.short_for or self._as_given_name[words[0]] > 0 else 5
        initials = sum(len(word) == 1 for word in words)
        has_suffix = bool(spelling.parts.legal_form or spelling.parts.generation)
        return -len(words), stage, initials, not has_suffix, -len(spelling.uses)

    def _candidates(self, spelling: Spelling, keys: Collection[Hashable]) -> list[Candidate]:
        near = {each for key in keys for each in self._index.get(key, ())[:MAX_NAMESAKES]}
        found = []
        for identity in sorted(near, key=lambda identity: identity.uses[0].row):
            # "Jon Smith" fits "J. Smith", but not if that is settled to be Jane Smith.
            others = identity.spellings[: MAX_NAMESAKES if len(spelling.words) == 1 else 1]
            for other in others:
                if related := relation(spelling, other, self._dictionary):
                    found.append(Candidate(identity, other, related))
                    break
        return found

    def _settle(self, spelling: Spelling, keys: Collection[Hashable]) -> None:
        candidates = self._candidates(spelling, keys)
        scores = self._judge(spelling, candidates, self._dictionary) if candidates else []
        claims = _claims(spelling, candidates, scores)
        likeliest = max(claims, key=claims.__getitem__, default=None)
        # People often share a name, and the classifier divides the probability among them.
        are_people = bool(claims) and all(identity.personal > 0.5 for identity in claims)
        probability = min(sum(scores), _MOST) if are_people else max(scores, default=0)
        if len(claims) > 1 and probability >= SHARED and are_people:
            self._share(spelling, claims)
            return
        is_open = len(spelling.uses) <= MAX_OPEN_USES and not spelling.is_speaker
        if likeliest and probability >= (SURE if is_open else 0.5):
            identity = likeliest
        else:
            self.identities.append(identity := Identity())
            if likeliest and is_open and probability >= DOUBTFUL:
                identity.perhaps = likeliest, min(probability, _MOST)
        identity.add(spelling)
        if len(spelling.words) > 1 or spelling.words[0] not in self._surnames:
            self._note_given_name(identity, spelling)
        for key in keys:
            if identity not in self._index[key][-MAX_NAMESAKES:]:
                self._index[key].append(identity)

    def _share(self, spelling: Spelling, claims: dict[Identity, float]) -> None:
        self._shared[spelling] = claims
        if title := spelling.parts.title:
            for identity, claim in claims.items():
                identity.titles[title] += round(len(spelling.uses) * claim / sum(claims.values()))

    def _note_given_name(self, identity: Identity, spelling: Spelling) -> None:
        """Look up its gender, unless it is a surname or a husband's, as in "Mrs. John Reed"."""
        title = spelling.parts.title
        if not title or len(spelling.words) > 1 and not title.pronoun:
            given = self._dictionary(spelling.words[0])
            identity.listed = identity.listed or given.female
            is_usual = given.name_frequency >= VERY_COMMON_GIVEN_NAME and len(spelling.words) > 1
            identity.has_a_mans_name |= is_usual and given.female <= -LIKELY

    def _settle_each_use(self) -> None:
        """Give each use of a shared name to the claimant who is the most salient there."""
        claimants = {identity for claims in self._shared.values() for identity in claims}
        events: list[tuple[Use, Identity | Spelling]] = [(u, c) for c in claimants for u in c.uses]
        events += [(use, spelling) for spelling in self._shared for use in spelling.uses]
        latest: dict[Identity, tuple[float, int]] = {}  # a salience, and the sentence that had it

        def salience(identity: Identity, segment: int) -> float:
            value, then = latest.get(identity, (0.0, segment))
            return value * 0.5 ** ((segment - then) / _HALF_LIFE)

        for use, owner in sorted(events, key=lambda event: event[0].row):
            if isinstance(owner, Spelling):
                ranks = {
                    identity: (
                        not stands_beside(use, identity.uses),
                        math.sqrt(claim) * (_BACKGROUND + salience(identity, use.segment)),
                    )
                    for identity, claim in self._shared[owner].items()
                }
                owner = self.of_row[use.row] = max(ranks, key=ranks.__getitem__)
            gain = _SUBJECT if use.role == s.SUBJECT else _OTHER
            latest[owner] = salience(owner, use.segment) + gain, use.segment
