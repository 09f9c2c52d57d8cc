"""The evidence that one candidate is what one anaphor means: agreement, links and meaning."""

from collections import defaultdict
from math import log1p
from typing import NamedTuple

from ..english.conversation_words import COLLECTIVES, ORDINALS
from ..mentions import schema as s
from ..output.word_odds import is_first_name
from .anaphors import CHOICE, DESCRIPTION, THERE, THESE, THIS, Anaphor
from .candidates import Candidate, Mention
from .conversation import Conversation, stems
from .exchanges import Exchange, find_exchanges
from .salience import Features, salience

LEAST_LINK = -8.0  # the encoder's score for an antecedent that it does not list
_GENDERS = {"he": s.GENDERS.index("male"), "she": s.GENDERS.index("female")}
_PRONOUNS = ("he", "she", "it", "they")
_ANY = "any"  # in place of a pronoun, for an anaphor that everything suits
_PRONOUN_FOR = {THIS: "it", THESE: "they"}
_PLAIN = 0.6  # the strength from which a question plainly turns to its focus


class _Topic(NamedTuple):
    """A thing that an exchange brought up."""

    thing: Candidate
    age: int
    strength: float
    was_taken_up: bool


class Compatibility:
    """Describes the pairs of an anaphor and a candidate in one conversation."""

    def __init__(self, conversation: Conversation, candidates: list[Candidate]) -> None:
        self._conversation, self._candidates = conversation, candidates
        self._exchanges = find_exchanges(conversation, candidates)
        self._salient = {c: salience(conversation, self._exchanges, c) for c in candidates}
        self._types = {c: conversation.types(m.row for m in c.wordings) for c in candidates}
        self._person = {c: self._personhood(c) for c in candidates}
        self._stacks: dict[str, list[_Topic]] = {}  # by pronoun, the latest last
        self._suits = {c: self._pronouns_for(c) for c in candidates}
        # The pronouns of the history, by the resolver's cluster, with whether each is the user's.
        self._pronouns: dict[int | None, list[tuple[str, bool]]] = defaultdict(list)
        prediction = conversation.prediction
        for row in range(conversation.first_own):
            kind = conversation.mentions["kind"][row]
            if s.IS_THIRD_PERSON[kind]:
                is_users = conversation.history[prediction.doc[row]].is_users
                self._pronouns[prediction.cluster[row]].append((s.KINDS[kind], is_users))
        words = [w for doc in conversation.question_docs for w in doc if not w.is_punct]
        question = conversation.meaning(words)
        self._related = {
            c: 2 * max(float(question @ conversation.meaning(m.span)) for m in c.wordings)
            for c in candidates
        }
        self._question_in_context = conversation.meaning_in_context(words)
        self._in_context = {c: conversation.meaning_in_context(c.main.span) for c in candidates}

    def _personhood(self, candidate: Candidate) -> float:
        """Pool the signs that it is a person, since each errs on names that have no context."""
        main, conversation = candidate.main, self._conversation
        classes = [conversation.attribute(m.row, "semclass") for m in candidate.wordings]
        signs = [self._types[candidate]["person"], float(s.PERSON in classes)]
        if not main.is_name:
            return sum(signs) / 2
        if any(mention.head.lower_ in COLLECTIVES for mention in candidate.predicates):
            return 0.0
        if main.span[0].is_stop or any(map(str.isdigit, main.span.text)):
            return 0.0
        signs.append(any(mention.head.ent_type_ == "PERSON" for mention in candidate.mentions))
        signs.append(is_first_name(main.span[0].text))
        for exchange in self._exchanges.values():
            is_answer = exchange.answer is candidate and exchange.request in ("who", "who is")
            is_he = exchange.focus is candidate and exchange.opening_pronoun in _GENDERS
            signs.append(is_answer or is_he)
        return min(sum(signs) / 3, 1.0)

    def _collectivity(self, candidate: Candidate) -> float:
        is_so_called = any(mention.head.lower_ in COLLECTIVES for mention in candidate.wordings)
        return max(float(is_so_called), self._types[candidate]["organization"])

    def _pronouns_for(self, candidate: Candidate) -> set[str]:
        """Return the pronouns that plainly suit a candidate."""
        main, suits = candidate.main, {_ANY}
        gender = self._conversation.attribute(main.row, "gender")
        if any(mention.is_plural for mention in candidate.wordings):
            suits.add("they")
        if self._collectivity(candidate) > 0.5 > self._person[candidate]:
            suits |= {"they", "it"}
        if self._person[candidate] > 0.5 and not main.is_plural:
            suits |= {word for word in _GENDERS if gender == _GENDERS[word]} or set(_GENDERS)
        elif not all(mention.is_plural for mention in candidate.mentions):
            suits.add("it")
        return suits

    def of(self, anaphor: Anaphor, candidate: Candidate, source: Mention) -> Features:
        """Return the features of a candidate, whose mention ``source`` would be inserted."""
        named = len(source.stems & self._conversation.asked) / len(source.stems)
        features = {
            **self._salient[candidate],
            **self._of_links(anaphor, candidate),
            "related": self._related[candidate],
            "named in the question": named == 1,
            "partly named in the question": 0 < named < 1,
        }
        pronoun = _PRONOUN_FOR.get(anaphor.kind, anaphor.kind)
        if pronoun in _PRONOUNS:
            features |= self._of_agreement(pronoun, candidate) | self._of_rivals(pronoun, candidate)
            if pronoun == "it" and anaphor.head.dep_ == "dobj":
                features["object for an organization"] = self._collectivity(candidate)
        elif anaphor.kind == THERE:
            features["there for a place"] = self._types[candidate]["place"]
        elif anaphor.kind == CHOICE:
            features |= self._of_choice(anaphor, candidate)
        elif anaphor.kind == DESCRIPTION:
            features |= self._of_description(anaphor, candidate)
        if pronoun not in _PRONOUNS:
            features |= self._of_rivals(_ANY, candidate)
            features["taken up"] = self._was_taken_up(_ANY, candidate)
        return features

    def _of_links(self, anaphor: Anaphor, candidate: Candidate) -> Features:
        conversation, prediction = self._conversation, self._conversation.prediction
        rows = [mention.row for mention in candidate.mentions if mention.row is not None]
        clusters = {mention.cluster for mention in candidate.mentions}
        users = [is_users for cluster in clusters for _, is_users in self._pronouns[cluster]]
        features = {
            "the user's pronouns": log1p(sum(users)),
            "the assistant's pronouns": log1p(len(users) - sum(users)),
        }
        own = self._in_context[candidate]
        if own is not None:
            features["related in context"] = float(own @ self._question_in_context)
        if anaphor.row is None:
            return features
        options = zip(
            prediction.antecedents[anaphor.row].tolist(),
            prediction.probabilities[anaphor.row].tolist(),
            strict=True,
        )
        chance = sum(p for row, p in options if row >= 0 and prediction.cluster[row] in clusters)
        features |= {"resolver": chance, "resolver's log": log1p(chance * 100) / 4}
        if conversation.links is not None and own is not None:
            links = conversation.links[anaphor.row]
            score = max([LEAST_LINK, *(links.get(row, LEAST_LINK) for row in rows)])
            features["link"] = (score - LEAST_LINK) / 4
            features["alike in context"] = float(
                own @ conversation.meaning_in_context([anaphor.head])
            )
        return features

    def _of_agreement(self, pronoun: str, candidate: Candidate) -> Features:
        main, conversation = candidate.main, self._conversation
        person = self._person[candidate]
        clusters = {mention.cluster for mention in candidate.mentions}
        used = {use for cluster in clusters for use in self._pronouns[cluster]}
        features = {
            "suits": pronoun in self._suits[candidate],
            "the user's pronoun": (pronoun, True) in used,
            "the assistant's pronoun": (pronoun, False) in used,
            "had another pronoun": bool(used) and all(word != pronoun for word, _ in used),
            "taken up": self._was_taken_up(pronoun, candidate),
            "answered with this pronoun": any(
                e.focus is candidate and e.opening_pronoun == pronoun
                for e in self._exchanges.values()
            ),
        }
        plurals = [mention.is_plural for mention in candidate.wordings]
        if pronoun == "they":
            return features | {
                "they for a singular noun": not any(plurals) and not main.is_name,
                "they for a singular name": not any(plurals) and main.is_name,
                "they for one person": 0 if any(plurals) else person,
                "they for an organization": self._collectivity(candidate),
            }
        features["singular for a plural"] = all(plurals) and not main.is_name
        if pronoun == "it":
            return features | {"it for a person": person**2}
        genders = {conversation.attribute(m.row, "gender") for m in candidate.wordings}
        is_same = _GENDERS[pronoun] in genders
        animal = self._types[candidate]["animal"]
        return features | {
            "he or she for a person": person,
            "he or she for an animal": animal,
            "he or she for a thing": max(1 - 3 * (person + animal), 0),
            "same gender": is_same,
            "other gender": not is_same and not genders.isdisjoint(_GENDERS.values()),
        }

    def _was_taken_up(self, pronoun: str, candidate: Candidate) -> bool:
        """Return whether the next pronoun after the exchange that brought it up was this one."""
        wanted = self._suits[candidate] if pronoun == _ANY else {pronoun}
        return pronoun in self._suits[candidate] and any(
            candidate is self._brought_up(exchange, pronoun)
            and not wanted.isdisjoint(self._next_pronouns(age))
            for age, exchange in self._exchanges.items()
        )

    def _brought_up(self, exchange: Exchange, pronoun: str) -> Candidate | None:
        """Return what an exchange leaves for a pronoun: its focus, or the name in its answer."""
        focus, answer = (
            thing if thing and pronoun in self._suits[thing] else None
            for thing in (exchange.focus, exchange.answer)
        )
        if answer is None or not answer.main.is_name or exchange.request == "other":
            return focus
        if focus and focus.main.is_name:
            return focus
        goes_on = bool(exchange.pronouns) if pronoun == _ANY else pronoun in exchange.pronouns
        # After "Who was his father?" and a name, "he" is the father.
        return None if goes_on and exchange.request != "who is" else answer

    def _next_pronouns(self, age: int) -> frozenset[str]:
        later = (self._exchanges[a] for a in range(age - 1, 0, -1) if a in self._exchanges)
        return next((e.pronouns for e in later if e.pronouns or e.strength > _PLAIN), frozenset())

    def _of_rivals(self, pronoun: str, candidate: Candidate) -> Features:
        """Compare it with the other things that exchanges have brought up and that suit."""
        if pronoun not in self._stacks:
            pairs = ((e, self._brought_up(e, pronoun)) for e in self._exchanges.values())
            self._stacks[pronoun] = [
                _Topic(
                    thing,
                    e.age,
                    e.strength if thing is e.focus else _PLAIN,
                    self._was_taken_up(pronoun, thing),
                )
                for e, thing in pairs
                if thing
            ]
        topics = self._stacks[pronoun]
        own = [topic.age for topic in topics if topic.thing is candidate]
        age = min(own, default=candidate.mentions[-1].excerpt.age)
        later = [topic for topic in topics if topic.age < age]
        plain = [topic for topic in topics if topic.strength >= _PLAIN or topic.was_taken_up]
        return {
            "topic that suits": bool(own),
            "latest topic that suits": bool(own) and not later,
            "latest plain topic that suits": bool(plain) and plain[-1].thing is candidate,
            "later rivals": log1p(len(later)),
            "strongest later rival": 2 * max((topic.strength for topic in later), default=0) ** 2,
            "later rival was taken up": any(topic.was_taken_up for topic in later),
            "no topic suits": not plain and pronoun in self._suits[candidate] and age == 1,
            "beside this pronoun": not own and pronoun in self._exchanges[age].pronouns,
        }

    def _of_choice(self, anaphor: Anaphor, candidate: Candidate) -> Features:
        place = next((ORDINALS[w.lower_] for w in anaphor.span if w.lower_ in ORDINALS), None)
        if place is None:
            return {}
        listed = self._listed()
        is_chosen = -len(listed) <= place < len(listed) and listed[place] is candidate
        return {"at that place in a list": is_chosen, "at another place": not is_chosen}

    def _listed(self) -> list[Candidate | None]:
        """Return the items of the latest list, or else the names or conjuncts of an answer."""
        for excerpt in reversed(self._conversation.history):
            own = [(m, c) for c in self._candidates for m in c.mentions if m.excerpt is excerpt]
            own.sort(key=lambda pair: (pair[0].span.start, -len(pair[0].span)))
            own = [(m, c) for m, c in own if not m.is_modifier and not _is_coordination(m)]
            firsts = (
                next((c for m, c in own if a <= m.span.start_char < b), None)
                for a, b in excerpt.items
            )
            if len(excerpt.items) > 1:
                return list(firsts)
            for listed in (
                [c for m, c in own if m.head.conjuncts],
                [c for m, c in own if m.is_name and c.mentions[0].excerpt is excerpt],
            ):
                if len(set(listed)) > 1:
                    return [*dict.fromkeys(listed)]
        return []

    def _of_description(self, anaphor: Anaphor, candidate: Candidate) -> Features:
        conversation, noun = self._conversation, stems(anaphor.head.text)
        meaning = conversation.meaning([anaphor.head])
        features = {
            "same noun": noun == stems(candidate.main.head.text),
            "noun in its name": noun <= candidate.main.stems,
            "called by that noun": any(noun == stems(m.head.text) for m in candidate.wordings),
            "like its nouns": max(
                float(meaning @ conversation.meaning([m.head])) for m in candidate.wordings
            ),
            "other number": (anaphor.head.tag_ in ("NNS", "NNPS")) != candidate.main.is_plural,
        }
        types = conversation.types([anaphor.row])
        features["same type"] = sum(types[name] * self._types[candidate][name] for name in types)
        return features


def _is_coordination(mention: Mention) -> bool:
    return any(word.dep_ == "conj" and word.i < mention.span.end for word in mention.head.rights)
