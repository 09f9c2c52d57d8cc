"""The things that a chat mentions: which can be a topic, and which pronouns suit each."""

from dataclasses import dataclass, field
from math import inf

import numpy as np
from spacy.tokens import Span, Token

from ..core.arrays import Array
from ..mentions import schema as s

# What a pronoun's poor fit costs, in units of salience.
DOUBTFUL, UNLIKELY, HARDLY, IMPOSSIBLE = 0.8, 2.0, 3.0, inf
MAX_DESCRIBED = 20  # of a thing's mentions, those that are searched for a name and a description

_GENDER = {s.HE: s.GENDERS.index("male"), s.SHE: s.GENDERS.index("female")}
_ORGANIZATION = s.CLASSES.index("organization")
_LOCATION = s.CLASSES.index("location")
_PROMINENT = (s.SUBJECT, s.POSSESSOR, s.PREDICATE, s.OTHER_ROLE)
_NEW_KINDS = (s.INDEFINITE, s.BARE_SINGULAR, s.BARE_PLURAL)
_TURNING_VERBS = ("move", "switch", "turn", "go", "get", "come", "focus")
_ASKED_FOR = ("any", "other", "some", "many", "else")  # "any other songs" are not known yet


@dataclass(eq=False)
class Thing:
    """A cluster of the ranker's, less its pronouns; or two people together."""

    rows: list[int] = field(default_factory=list)
    members: list["Thing"] = field(default_factory=list)
    gloss: int | None = None  # the row of "band" in "Travis (band)"
    pronouns: set[int] = field(default_factory=set)  # the kinds that the user has used for it
    answered_with: set[int] = field(default_factory=set)  # the assistant's, by the ranker
    is_named: bool = False
    salience: float = 0.0  # as of ``exchange``
    exchange: int = 0
    answered: int = -1  # the last exchange whose answer had it as a subject

    def misfit(self, kind: int, mentions: Array) -> float:
        """Return how badly a kind of pronoun suits the thing, by all that is known of it."""
        if self.members:
            return 0.0 if kind == s.THEY else IMPOSSIBLE
        known = mentions[self.rows[:MAX_DESCRIBED]]
        is_name = known["kind"] == s.NAME
        misfits = [
            _misfit(kind, mention) for mention in (*known[is_name][:1], *known[~is_name][:1])
        ]
        if self.gloss is not None:
            misfits = [min(_misfit(kind, mentions[self.gloss]), HARDLY)]
        elif len(misfits) > 1:  # the ranker may have joined the two wrongly
            misfits[1] = min(misfits[1], HARDLY)
        misfit = sum(misfits) / len(misfits)
        if kind in self.pronouns:
            return min(misfit, DOUBTFUL) / 2  # and not 0, or a wrong guess would last for good
        if kind in self.answered_with:
            return misfit / 2
        if misfit and not self.pronouns.isdisjoint(_GENDER):
            return IMPOSSIBLE
        return misfit + DOUBTFUL if self.pronouns or self.answered_with else misfit

    def is_person(self, mentions: Array) -> bool:
        """Return whether it is someone with a name, for whom *he* or *she* would do."""
        return self.is_named and min(self.misfit(kind, mentions) for kind in _GENDER) <= DOUBTFUL


def _misfit(kind: int, mention: np.void) -> float:
    """Return how badly a kind of pronoun suits a mention. A name's class is only a guess."""
    is_name, is_plural = mention["kind"] == s.NAME, mention["number"] == s.PLURAL
    is_person, has_gender = mention["semclass"] == s.PERSON, mention["gender"] in _GENDER.values()
    if kind in _GENDER:
        if mention["gender"] == _GENDER[kind] and not is_plural:
            return 0.0
        if has_gender:
            return IMPOSSIBLE if mention["refuses"] else HARDLY + DOUBTFUL
        if is_name and is_person and not is_plural:
            return DOUBTFUL / 2
        if is_name:
            return UNLIKELY if is_plural or not mention["entity"] else DOUBTFUL + DOUBTFUL / 2
        return 0.0 if mention["animacy"] == s.ANIMATE and not is_plural else IMPOSSIBLE
    if is_person and not is_plural and (has_gender or not is_name):
        is_a_band_perhaps = is_name and kind == s.THEY
        return UNLIKELY + DOUBTFUL / 2 if is_a_band_perhaps else HARDLY
    if kind == s.THEY:
        if is_plural or mention["semclass"] == _ORGANIZATION:
            return 0.0 if is_plural or is_name else DOUBTFUL / 2
        is_unknown = is_name and mention["entity"] and mention["semclass"] != _LOCATION
        return DOUBTFUL if is_unknown else UNLIKELY if is_name else HARDLY
    if is_plural:
        return DOUBTFUL if is_name else IMPOSSIBLE
    return DOUBTFUL if is_person else 0.0


def is_thing(span: Span, mention: np.void) -> bool:
    """Return whether a later pronoun could mean the mention, which is not what is asked for."""
    is_name = mention["kind"] == s.NAME
    is_noun = s.IS_NOMINAL[mention["kind"]] and (is_name or span.root.tag_.startswith("NN"))
    is_asked_for = any(word.tag_.startswith("W") or word.lower_ in _ASKED_FOR for word in span[:2])
    return bool(is_noun) and (is_name or not (is_asked_for or mention["role"] == s.MODIFIER))


def is_in_brackets(span: Span) -> bool:
    """Return whether the mention is all that stands in a parenthesis."""
    around = span.doc[max(span.start - 1, 0) : span.end + 1]
    return around[0].text == "(" and around[-1].text == ")"


def is_bare_group(span: Span, mention: np.void) -> bool:
    """Return whether it is as "the band" or "the company", which say little without a name."""
    is_definite = mention["kind"] == s.DEFINITE and len(span) == 2
    return is_definite and mention["semclass"] == _ORGANIZATION and mention["number"] != s.PLURAL


def is_asked_about(span: Span, mention: np.void) -> bool:
    """Return whether a sentence without a pronoun for the topic turns to this mention.

    A name does wherever it is prominent. A description such as "the album" more often belongs to
    the topic, so it must be introduced, or be something new that the sentence is about.
    """
    root, verb = span.root, span.root.head
    if root.dep_ == "pobj" and _introduces(verb):
        return mention["kind"] != s.DEMONSTRATIVE
    if mention["kind"] in (s.NAME, s.COORDINATION):
        return mention["role"] in _PROMINENT or root.dep_ == "dobj"
    others = {word.lower_ for word in verb.children}
    is_new = mention["kind"] in _NEW_KINDS or span[0].lower_ in ("my", "our")
    is_wanted = root.dep_ == "dobj" and (verb.i == 0 or "i" in others)  # "Explain tides."
    is_central = mention["role"] in (s.SUBJECT, s.PREDICATE) or is_wanted
    return is_new and is_central and "there" not in others


def _introduces(preposition: Token) -> bool:
    """Return whether it is as in "tell me about" or "let's move on to"."""
    if preposition.lower_ in ("about", "regarding"):
        return True
    verb = preposition.head.head if preposition.head.lower_ in ("on", "back") else preposition.head
    return preposition.lower_ in ("to", "on") and verb.lower_ in _TURNING_VERBS
