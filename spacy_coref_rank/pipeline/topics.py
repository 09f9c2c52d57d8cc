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
_ABOUT = ("about", "regarding", "on", "to", "of")
_ASKS_FOR_A_NAME = ("who", "whom", "which", "name")
_GENDER = {s.HE: s.GENDERS.index("male"), s.SHE: s.GENDERS.index("female")}


@dataclass(eq=False)
class _Thing:
    """A cluster of the ranker's, less its pronouns."""

    rows: list[int] = field(default_factory=list)
    pronouns: set[int] = field(default_factory=set)  # the kinds that the user has used for it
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
        has_topic = False
        for row in rows:
            kind = self._mentions["kind"][row]
            if s.IS_THIRD_PERSON[kind] and (thing := self._meant_by(row, rows)):
                self._join(row, thing)
                thing.pronouns.add(kind)
                self._make_topic(thing)
                has_topic = True
            elif self._is_thing(row):
                thing = self._mention(row, ASKED)
                if not has_topic and self._is_asked_about(row):
                    self._make_topic(thing)
                    has_topic = True

    def answer(self, rows: range) -> None:
        """Read a message of the assistant's. Its pronouns go where the ranker put them."""
        for row in rows:
            if self._is_thing(row):
                is_name = self._mentions["kind"][row] == s.NAME
                is_known = self._prediction.cluster[row] in self._of_cluster
                answers = self._awaits_name and is_name and not is_known
                thing = self._mention(row, SAID + ANSWER if answers else SAID)
                self._awaits_name = self._awaits_name and not answers
                if self._mentions["role"][row] == s.SUBJECT:
                    thing.answered = self._exchange
            elif s.IS_THIRD_PERSON[self._mentions["kind"][row]]:
                if known := self._of_cluster.get(self._prediction.cluster[row]):
                    self._join(row, known)

    def _is_thing(self, row: int) -> bool:
        mention, span = self._mentions[row], self._prediction.span(row)
        is_question = any(token.tag_.startswith("W") for token in span[:2])
        is_noun = span.root.tag_.startswith("NN") or mention["kind"] == s.NAME
        is_part = mention["role"] == s.MODIFIER and mention["kind"] != s.NAME
        return bool(s.IS_NOMINAL[mention["kind"]]) and is_noun and not is_question and not is_part

    def _is_asked_about(self, row: int) -> bool:
        """Return whether a message without a pronoun for the topic turns to this mention."""
        mention, root = self._mentions[row], self._prediction.span(row).root
        follows_about = root.dep_ == "pobj" and root.head.lower_ in _ABOUT
        is_introduced = follows_about and (root.head.lower_ == "about" or mention["outer"] < 0)
        if mention["kind"] not in (s.NAME, s.COORDINATION) and self._topics:
            return False
        is_prominent = mention["role"] in _PROMINENT or root.dep_ == "dobj"
        return is_introduced or is_prominent or not self._topics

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
        """Return how badly a kind of pronoun suits a thing."""
        if kind in thing.pronouns:
            return 0.0
        if not thing.pronouns.isdisjoint(_GENDER) or (thing.pronouns and kind in _GENDER):
            return IMPOSSIBLE
        names = [row for row in thing.rows if self._mentions["kind"][row] == s.NAME]
        mention = self._mentions[(names or thing.rows)[0]]
        is_name, is_plural = bool(names), mention["number"] == s.PLURAL
        is_person = mention["semclass"] == s.PERSON
        has_gender = mention["gender"] in _GENDER.values()
        if kind in _GENDER:
            if has_gender:
                is_sure = bool(mention["refuses"])
                return (
                    0.0
                    if mention["gender"] == _GENDER[kind]
                    else IMPOSSIBLE
                    if is_sure
                    else UNLIKELY
                )
            if is_name:
                return 0.0 if is_person else DOUBTFUL
            return 0.0 if mention["animacy"] == s.ANIMATE and not is_plural else IMPOSSIBLE
        is_individual = is_person and not is_plural and (has_gender or not is_name)
        if is_individual:
            return UNLIKELY + DOUBTFUL
        if kind == s.THEY:
            is_group = is_plural or mention["semclass"] == s.CLASSES.index("organization")
            return 0.0 if is_group else DOUBTFUL if is_name else UNLIKELY
        if is_plural:
            return DOUBTFUL if is_name else IMPOSSIBLE
        return UNLIKELY if thing.pronouns else DOUBTFUL if is_person else 0.0
