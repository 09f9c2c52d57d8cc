"""What a conversation is about, and so what its user's pronouns mean.

The ranker learned from prose, where a pronoun means something recent. In a chat it means the topic,
however many names the answers have brought in since. So topics are kept on a stack: the user puts
one on top by asking about it, by name or by pronoun. All else is salient for an exchange or two. A
pronoun takes the most salient thing that it fits, with the ranker's opinion added.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from spacy.tokens import Token

from ..annotations.prediction import NEW, Prediction
from ..core.arrays import Array
from ..mentions import schema as s

# Salience. Only the differences matter, and how far each is above LEAST.
TOPIC = 3.0
BURIED = 0.4  # what a topic loses to each later one
ASKED, SAID = 1.4, 0.6  # something else in the user's message; in the assistant's
SUBJECT, NAMED = 0.4, 0.3  # added for a subject; for a name
ANSWER = 1.2  # added for the name that answers "who" or "which"
FADING = 0.5  # lost with each exchange
RANKER, RANKER_IN_MESSAGE = 1.0, 2.5  # times its probability, for an earlier message or the same
LEAST = 0.4
# What a pronoun's poor fit costs.
DOUBTFUL, UNLIKELY, IMPOSSIBLE = 0.7, 2.0, np.inf
MAX_NEW = 0.8  # an "it" that the ranker is surer than this to be new is left alone
MAX_CANDIDATES = 60  # the latest things mentioned, besides the topics

_PROMINENT = (s.SUBJECT, s.POSSESSOR, s.PREDICATE, s.OTHER_ROLE)
_NEW_KINDS = (s.INDEFINITE, s.BARE_SINGULAR, s.BARE_PLURAL)
_TURNING_VERBS = ("move", "switch", "turn", "go", "get", "come", "focus")
_ASKS_FOR_A_NAME = ("who", "whom", "which", "name")
_ORGANIZATION = s.CLASSES.index("organization")
_GENDER = {s.HE: s.GENDERS.index("male"), s.SHE: s.GENDERS.index("female")}


@dataclass(eq=False)
class _Thing:
    """A cluster of the ranker's, less its pronouns."""

    rows: list[int] = field(default_factory=list)
    pronouns: set[int] = field(default_factory=set)  # the kinds that the user has used for it
    answered_with: set[int] = field(default_factory=set)  # the assistant's, by the ranker
    salience: float = 0.0  # as of ``exchange``
    exchange: int = 0
    answered: int = -1  # the last exchange whose answer had it as a subject


def follow_topics(prediction: Prediction, mentions: Array, by_user: Sequence[bool]) -> Array:
    """Return each mention's cluster, where each Doc is a message of the user's or not.

    ``mentions`` is the mention table of the prediction. *I*, *we* and *you* are in no cluster.
    """
    conversation = _Conversation(prediction, mentions)
    bounds = prediction.doc.searchsorted(np.arange(len(by_user) + 1, dtype=np.int64)).tolist()
    for number, is_users in enumerate(by_user):
        rows = range(bounds[number], bounds[number + 1])
        if is_users or number == len(by_user) - 1:
            conversation.ask(number, rows)
        else:
            conversation.answer(rows)
    return conversation.cluster


class _Conversation:
    def __init__(self, prediction: Prediction, mentions: Array) -> None:
        self.cluster = np.arange(len(mentions), dtype=np.int64)
        self._prediction, self._mentions = prediction, mentions
        self._of_cluster: dict[int, _Thing] = {}  # by the ranker's cluster, the latest last
        self._of_row: dict[int, _Thing] = {}
        self._topics: list[_Thing] = []  # the current one first
        self._exchange = 0
        self._awaits_name = False

    def ask(self, number: int, rows: range) -> None:
        """Read a message of the user's."""
        self._exchange += 1
        words = {token.lower_ for token in self._prediction.docs[number]}
        self._awaits_name = not words.isdisjoint(_ASKS_FOR_A_NAME)
        with_topic = set()  # sentences
        for row in rows:
            kind, sentence = self._mentions["kind"][row], self._mentions["segment"][row]
            if s.IS_THIRD_PERSON[kind] and (thing := self._meant_by(row, rows)):
                self._join(row, thing)
                thing.pronouns.add(kind)
                self._make_topic(thing)
                with_topic.add(sentence)
            elif self._is_thing(row):
                thing = self._mention(row, ASKED)
                if sentence not in with_topic and self._is_asked_about(row):
                    self._make_topic(thing)
                    with_topic.add(sentence)

    def answer(self, rows: range) -> None:
        """Read a message of the assistant's. Its pronouns go where the ranker put them."""
        for row in rows:
            kind = self._mentions["kind"][row]
            known = self._of_cluster.get(self._prediction.cluster[row])
            if self._is_thing(row):
                answers = self._awaits_name and kind == s.NAME and not known
                thing = self._mention(row, SAID + ANSWER if answers else SAID)
                self._awaits_name = self._awaits_name and not answers
                if self._mentions["role"][row] == s.SUBJECT:
                    thing.answered = self._exchange
            elif s.IS_THIRD_PERSON[kind] and known:
                self._join(row, known)
                known.answered_with.add(kind)

    def _is_thing(self, row: int) -> bool:
        mention, span = self._mentions[row], self._prediction.span(row)
        is_question = any(token.tag_.startswith("W") for token in span[:2])
        is_noun = span.root.tag_.startswith("NN") or mention["kind"] == s.NAME
        is_part = mention["role"] == s.MODIFIER and mention["kind"] != s.NAME
        is_aside = span.start > 0 and span[0].nbor(-1).text == "("
        points_outside = mention["kind"] == s.DEMONSTRATIVE and self._prediction.cluster[row] == row
        is_nothing = is_question or is_part or is_aside or points_outside
        return bool(s.IS_NOMINAL[mention["kind"]]) and is_noun and not is_nothing

    def _is_asked_about(self, row: int) -> bool:
        """Return whether a sentence without a pronoun for the topic turns to this mention.

        A name does wherever it is prominent. A description such as "the album" more often belongs
        to the topic, so it must be introduced, or be something new that the sentence is about.
        """
        mention, span = self._mentions[row], self._prediction.span(row)
        root, verb = span.root, span.root.head
        if not self._topics or (root.dep_ == "pobj" and _introduces(verb)):
            return True
        if mention["kind"] in (s.NAME, s.COORDINATION):
            return mention["role"] in _PROMINENT or root.dep_ == "dobj"
        others = {word.lower_ for word in verb.children}
        is_new = mention["kind"] in _NEW_KINDS or span[0].lower_ in ("my", "our")
        is_wanted = root.dep_ == "dobj" and (verb.tag_ == "VB" and verb.i == 0 or "i" in others)
        is_central = mention["role"] in (s.SUBJECT, s.PREDICATE) or is_wanted
        return is_new and is_central and "there" not in others

    def _mention(self, row: int, salience: float) -> _Thing:
        mention, cluster = self._mentions[row], self._prediction.cluster[row]
        thing = self._of_cluster[cluster] = self._of_cluster.pop(cluster, None) or _Thing()
        thing.rows.append(row)
        self._join(row, thing)
        salience += SUBJECT if mention["role"] == s.SUBJECT else 0
        salience += NAMED if mention["kind"] == s.NAME else 0
        thing.salience, thing.exchange = max(salience, self._faded(thing)), self._exchange
        return thing

    def _join(self, row: int, thing: _Thing) -> None:
        self._of_row[row], self.cluster[row] = thing, thing.rows[0]

    def _make_topic(self, thing: _Thing) -> None:
        others = [topic for topic in self._topics if topic is not thing]
        self._topics = [thing, *others[:MAX_CANDIDATES]]

    def _faded(self, thing: _Thing) -> float:
        return thing.salience - FADING * (self._exchange - thing.exchange)

    def _meant_by(self, row: int, message: range) -> _Thing | None:
        mention, prediction = self._mentions[row], self._prediction
        kind = mention["kind"]
        opinion: dict[_Thing | None, float] = defaultdict(float)
        for other, chance in zip(
            prediction.antecedents[row].tolist(),
            prediction.probabilities[row].tolist(),
            strict=True,
        ):
            if other == NEW and kind == s.IT and chance > MAX_NEW:
                return None
            weight = RANKER_IN_MESSAGE if other in message else RANKER
            opinion[self._of_row.get(other)] += weight * chance
        salience = {
            thing: self._faded(thing) for thing in list(self._of_cluster.values())[-MAX_CANDIDATES:]
        }
        fitting = [topic for topic in self._topics if self._misfit(kind, topic) < UNLIKELY]
        for topic in self._topics:
            depth = fitting.index(topic) if topic in fitting else 0
            was_answered = topic.answered == self._exchange - 1
            salience[topic] = TOPIC - BURIED * depth + (SUBJECT if was_answered else 0)
        if mention["role"] not in (s.POSSESSOR, s.REFLEXIVE):  # "Did Tom like him?" is not of Tom
            salience.pop(self._of_row.get(mention["co_subject"]), None)  # type: ignore[arg-type]
        salience.pop(self._of_row.get(mention["outer"]), None)  # type: ignore[arg-type]
        scores = {t: salience[t] + opinion[t] - self._misfit(kind, t) for t in salience}
        best = max(scores, key=scores.__getitem__, default=None)
        return best if best and scores[best] >= LEAST else None

    def _misfit(self, kind: int, thing: _Thing) -> float:
        """Return how badly a kind of pronoun suits a thing, by all that is known of the thing."""
        if kind in thing.pronouns:
            return 0.0
        if not thing.pronouns.isdisjoint(_GENDER):
            return IMPOSSIBLE
        mentions = self._mentions[thing.rows[:MAX_CANDIDATES]]
        is_name = mentions["kind"] == s.NAME
        misfits = [_misfit_of(kind, m) for m in (*mentions[is_name][:1], *mentions[~is_name][:1])]
        if is_name.any() and len(misfits) > 1:  # the ranker may have joined the two wrongly
            misfits[1] = min(misfits[1], 2 * UNLIKELY)
        misfit = sum(misfits) / len(misfits)
        if kind in thing.answered_with:
            return misfit / 2
        return misfit + DOUBTFUL if thing.pronouns or thing.answered_with else misfit


def _introduces(preposition: Token) -> bool:
    """Return whether it is as in "tell me about" or "let's move on to"."""
    if preposition.lower_ in ("about", "regarding"):
        return True
    verb = preposition.head.head if preposition.head.lower_ in ("on", "back") else preposition.head
    return preposition.lower_ in ("to", "on") and verb.lower_ in _TURNING_VERBS


def _misfit_of(kind: int, mention: np.void) -> float:
    """Return how badly a kind of pronoun suits a mention. A name's class is only a guess."""
    is_name, is_plural = mention["kind"] == s.NAME, mention["number"] == s.PLURAL
    is_person, has_gender = mention["semclass"] == s.PERSON, mention["gender"] in _GENDER.values()
    if kind in _GENDER:
        if mention["gender"] == _GENDER[kind] and not is_plural:
            return 0.0
        if has_gender:
            return IMPOSSIBLE if mention["refuses"] else UNLIKELY
        if is_name:
            return UNLIKELY if is_plural else 0.0 if is_person else DOUBTFUL
        return 0.0 if mention["animacy"] == s.ANIMATE and not is_plural else IMPOSSIBLE
    if is_person and not is_plural and (has_gender or not is_name):
        return TOPIC
    if kind == s.THEY:
        is_group = is_plural or mention["semclass"] == _ORGANIZATION
        return 0.0 if is_group else DOUBTFUL if is_name else UNLIKELY + DOUBTFUL
    if is_plural:
        return DOUBTFUL if is_name else IMPOSSIBLE
    return DOUBTFUL if is_person else 0.0
