"""What a conversation is about, and so what its user's pronouns mean.

The ranker learned from prose, where a pronoun means something recent. In a chat it means the topic,
however many names the answers have brought in since. So topics are kept on a stack: the user puts
one on top by asking about it, by name or by pronoun. All else is salient for an exchange or two. A
pronoun takes the most salient thing that it fits, with the ranker's opinion added.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ..annotations.prediction import NEW, Prediction
from ..core.arrays import Array
from ..entities.groups import Group
from ..mentions import schema as s
from .things import (
    DOUBTFUL,
    UNLIKELY,
    Thing,
    is_asked_about,
    is_bare_group,
    is_in_brackets,
    is_thing,
)

# Salience. Only the differences matter, and how far each is above LEAST.
TOPIC = 3.0
BURIED = 0.9  # what a topic loses to a later one that the pronoun fits too
ASKED, SAID = 1.2, 0.6  # something else in the user's message; in the assistant's
SUBJECT, NAMED = 0.3, 0.5  # added for a subject; for a name
ANSWER = 1.0  # added for the name that answers "who" or "which"
PAIR = 2.0  # of the topic together with someone who has just been named
FAMILIAR, MAX_FAMILIAR = 0.1, 0.3  # added for each further mention of a topic; at most
FADING = 0.5  # lost with each exchange, also by a topic that has no name
RANKER, RANKER_IN_MESSAGE = 0.5, 2.5  # times its probability, for an earlier message or the same
LEAST = 0.3
MAX_NEW = 0.8  # an "it" that the ranker is surer than this to be new is left alone
MAX_THINGS = 60  # the latest things that a pronoun can mean, and the most topics


def follow_topics(
    prediction: Prediction, mentions: Array, by_user: Sequence[bool]
) -> tuple[Array, list[Group]]:
    """Return each mention's cluster, and the pronouns that mean two people.

    Each Doc is a message, or part of one, and ``by_user`` says whose. ``mentions`` is the mention
    table of the prediction. *I*, *we* and *you* are in no cluster.
    """
    conversation = _Conversation(prediction, mentions)
    bounds = prediction.doc.searchsorted(np.arange(len(by_user) + 1, dtype=np.int64)).tolist()
    for number, is_users in enumerate(by_user):
        rows = range(bounds[number], bounds[number + 1])
        if is_users or number == len(by_user) - 1:
            conversation.ask(number, rows)
        else:
            conversation.answer(rows)
    cluster, groups = np.arange(len(mentions), dtype=np.int64), []
    for row, thing in conversation.of_row.items():
        if thing.members:
            groups.append(Group([row], [member.rows[0] for member in thing.members], 1.0))
        else:
            cluster[row] = thing.rows[0]
    return cluster, groups


class _Conversation:
    def __init__(self, prediction: Prediction, mentions: Array) -> None:
        self.of_row: dict[int, Thing] = {}
        self._prediction, self._mentions = prediction, mentions
        self._of_cluster: dict[int, Thing] = {}  # by the ranker's cluster, the latest last
        self._topics: list[Thing] = []  # the current one first
        self._exchange = 0
        self._awaits_name = self._awaits_topic = False

    def ask(self, number: int, rows: range) -> None:
        """Read a message of the user's."""
        self._exchange += 1
        with_topic: set[int] = set()  # sentences
        has_pronoun = False
        for row in rows:
            mention = self._mentions[row]
            if s.IS_THIRD_PERSON[mention["kind"]] and (thing := self._meant_by(row, rows)):
                self.of_row[row] = thing
                thing.pronouns.add(mention["kind"])
                is_topic = has_pronoun = True
            else:
                thing = self._mention(row, ASKED)
                is_central = not self._topics or is_asked_about(self._prediction.span(row), mention)
                is_topic = is_central and mention["segment"] not in with_topic
            if thing and is_topic:
                self._make_topic(thing)
                with_topic.add(mention["segment"])
        words = {token.lower_ for token in self._prediction.docs[number]}
        self._awaits_name = not words.isdisjoint(("who", "whom", "which", "name"))
        things = (self.of_row[row] for row in rows if row in self.of_row)
        goes_on = has_pronoun or any(len(thing.rows) > 1 for thing in things)
        self._awaits_topic = "who" in words and not goes_on  # "Who wrote Hamlet?"

    def answer(self, rows: range) -> None:
        """Read a message of the assistant's. Its pronouns go where the ranker put them."""
        for row in rows:
            kind = self._mentions["kind"][row]
            known = self._of_cluster.get(self._prediction.cluster[row])
            if s.IS_THIRD_PERSON[kind] and known:
                self.of_row[row] = known
                known.answered_with.add(kind)
            elif kind == s.INDEFINITE and self._mentions["role"][row] == s.PREDICATE:
                continue  # "She was a physicist" brings in nobody new
            elif thing := self._mention(row, SAID):
                if self._mentions["role"][row] == s.SUBJECT:
                    thing.answered = self._exchange
                if self._awaits_name and kind == s.NAME:
                    self._take_as_answer(thing, is_new=known is None)
        # "What was Emergence?" turns out to be about an earlier topic, if the answer is.
        said = {self.of_row.get(row) for row in rows}
        subjects = [topic for topic in self._topics if topic.answered == self._exchange]
        if subjects and self._topics[0] not in said and not self._topics[0].pronouns:
            self._make_topic(subjects[0])

    def _take_as_answer(self, thing: Thing, is_new: bool) -> None:
        """Read the first names of an answer. One that starts with a known person is about them."""
        if is_new:
            thing.salience += ANSWER
            if self._awaits_topic and thing.is_person(self._mentions):
                self._make_topic(thing)
        self._awaits_name = not is_new and not thing.is_person(self._mentions)

    def _mention(self, row: int, salience: float) -> Thing | None:
        """Note a mention, and return the thing that it means, if it means one."""
        mention, span = self._mentions[row], self._prediction.span(row)
        cluster = self._prediction.cluster[row]
        if not is_thing(span, mention) or (mention["kind"] == s.DEMONSTRATIVE and cluster == row):
            return None
        if is_in_brackets(span):
            if mention["kind"] == s.BARE_SINGULAR and (glossed := self.of_row.get(row - 1)):
                glossed.gloss = row
            return None
        thing = self._of_cluster.pop(cluster, None)
        if thing is None and is_bare_group(span, mention):
            groups = (t for t in self._topics if self._misfit(s.THEY, t) <= DOUBTFUL)
            thing = next((group for group in groups if group.is_named), None)
        thing = self._of_cluster[cluster] = self.of_row[row] = thing or Thing()
        thing.rows.append(row)
        thing.is_named = thing.is_named or mention["kind"] == s.NAME
        salience += SUBJECT if mention["role"] == s.SUBJECT else 0
        salience += NAMED if thing.is_named else 0
        thing.salience, thing.exchange = max(salience, self._faded(thing)), self._exchange
        return thing

    def _make_topic(self, thing: Thing) -> None:
        others = [topic for topic in self._topics if topic is not thing]
        self._topics = [thing, *others[:MAX_THINGS]]
        thing.exchange = self._exchange

    def _age(self, thing: Thing) -> int:
        """Return the number of whole exchanges since the thing was mentioned."""
        return max(self._exchange - thing.exchange - 1, 0)

    def _faded(self, thing: Thing) -> float:
        return thing.salience - FADING * self._age(thing)

    def _misfit(self, kind: int, thing: Thing) -> float:
        return thing.misfit(kind, self._mentions)

    def _meant_by(self, row: int, message: range) -> Thing | None:
        mention, prediction = self._mentions[row], self._prediction
        kind = mention["kind"]
        opinion: dict[Thing | None, float] = defaultdict(float)
        candidates = prediction.antecedents[row].tolist(), prediction.probabilities[row].tolist()
        for other, chance in zip(*candidates, strict=True):
            if other == NEW and kind == s.IT and chance > MAX_NEW:
                return None
            weight = RANKER_IN_MESSAGE if other in message else RANKER
            opinion[self.of_row.get(other)] += weight * chance
        barred = [self.of_row.get(mention["outer"])]
        if mention["role"] not in (s.POSSESSOR, s.REFLEXIVE):  # "Did Tom like him?" is not of Tom
            barred.append(self.of_row.get(mention["co_subject"]))
        scores = {
            thing: salience + opinion[thing] - self._misfit(kind, thing)
            for thing, salience in self._saliences(kind).items()
            if thing not in barred
        }
        best = max(scores, key=scores.__getitem__, default=None)
        return best if best and scores[best] >= LEAST else None

    def _saliences(self, kind: int) -> dict[Thing, float]:
        """Return the things that a kind of pronoun could mean now, and how salient each is."""
        recent = list(self._of_cluster.values())[-MAX_THINGS:]
        saliences = {thing: self._faded(thing) for thing in recent}
        is_buried = False
        for topic in self._topics:
            has_name = topic.is_named or topic.members
            salience = TOPIC if has_name or topic.pronouns else TOPIC - FADING * self._age(topic)
            salience += SUBJECT if topic.answered == self._exchange - 1 else 0
            salience += min(FAMILIAR * len(topic.rows[1:MAX_THINGS]), MAX_FAMILIAR)
            saliences[topic] = salience - BURIED if is_buried else salience
            is_buried = is_buried or (salience >= TOPIC and self._misfit(kind, topic) < UNLIKELY)
        if kind == s.THEY and (pair := self._pair(recent)):
            saliences[pair] = PAIR
        return saliences

    def _pair(self, recent: list[Thing]) -> Thing | None:
        """Return the person who is the topic, with the most salient other of the last exchange."""
        topic = next((topic for topic in self._topics if topic.is_named), None)
        others = [
            thing
            for thing in recent
            if thing is not topic and not self._age(thing) and thing.is_person(self._mentions)
        ]
        if topic and topic.is_person(self._mentions) and others:
            return Thing(members=[topic, max(others, key=self._faded)])
        return None
