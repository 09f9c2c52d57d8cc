"""The *drills*: synthetic stories whose links follow from agreement, recency and wording alone.

The corpora's documents are long, so they seldom show a text of two or three plain sentences. A
ranker that is trained only on them links *it* to a woman for want of anything better.
"""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from spacy_coref_rank.core.spans import Offsets
from spacy_coref_rank.corpora.document import Document

from . import drill_words as w

_FORMS = {  # subject, object, possessive
    "he": ("he", "him", "his"),
    "she": ("she", "her", "her"),
    "it": ("it", "it", "its"),
    "they": ("they", "them", "their"),
}
SUBJECT, OBJECT, POSSESSIVE = range(3)


@dataclass(eq=False)
class _Entity:
    kind: str
    pronoun: str
    first: str  # its wording when it is new
    later: list[str]
    fits: set[str] = field(default_factory=set)  # the pronouns that a reader could take for it
    plural: bool = False
    owner: "_Entity | None" = None


def _marked(entity: _Entity, text: str) -> str:
    return f"[{id(entity)} {text}]"


class _Story:
    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.entities: list[_Entity] = []  # by their latest mention, the latest last
        self.subject: _Entity | None = None  # of the clause before
        self.used: set[str] = set()
        self.pending: list[_Entity] = []  # each contrasts with one that has been mentioned

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def fresh(self, words: list[str]) -> str:
        word = self.rng.choice([word for word in words if word not in self.used] or words)
        self.used.add(word)
        return word

    def person(self) -> _Entity:
        pronoun, style = self.rng.choice(["he", "she"]), self.rng.random()
        if style < 0.5:
            name, surname = self.fresh(w.FIRST_NAMES[pronoun]), self.fresh(w.SURNAMES)
            if style < 0.3:
                return _Entity("person", pronoun, name, [name], {pronoun})
            return _Entity("person", pronoun, f"{name} {surname}", [name, surname], {pronoun})
        if style < 0.54:
            name = self.fresh(w.FIRST_NAMES["they"])
            return _Entity("person", "they", name, [name], {"he", "she", "they"})
        if style < 0.62:
            return self.common("person", pronoun, self.fresh(w.GENDERED[pronoun]), {pronoun})
        if style < 0.74:
            return self.common("person", "they", self.fresh(w.OCCUPATIONS), {"they"})
        return self.common("person", pronoun, self.fresh(w.OCCUPATIONS), {"he", "she"})

    def common(self, kind: str, pronoun: str, noun: str, fits: set[str]) -> _Entity:
        plural = pronoun == "they"
        noun += "s" * plural
        article = (
            self.rng.choice(["some", "two"]) if plural else "an" if noun[0] in "aeiou" else "a"
        )
        first = f"{article if self.chance(0.35) else 'the'} {noun}"
        return _Entity(kind, pronoun, first, [f"the {noun}"], fits, plural)

    def new(self, kind: str) -> _Entity:
        if kind == "person":
            return self.person()
        if kind in w.NAMED:
            name, others = (
                self.fresh(w.NAMED[kind][0]),
                [e for e in self.entities if e.kind == kind],
            )
            for other in others:  # "the city" no longer tells them apart
                other.later = other.later[:1]
            return _Entity(kind, "it", name, [name, *w.NAMED[kind][1] * (not others)], {"it"})
        if kind != "thing":
            noun = self.fresh(w.ANIMALS if kind == "animal" else w.BUILDINGS)
            return self.common(kind, "it", noun, {"it"})
        if self.pending:
            return self.pending.pop()
        pronoun, noun = "they" if self.chance(0.3) else "it", self.fresh(w.THINGS)
        if self.chance(0.25):
            this, that = self.rng.choice(w.CONTRASTS)
            self.pending.append(self.common(kind, pronoun, f"{that} {noun}", {pronoun}))
            noun = f"{this} {noun}"
        return self.common(kind, pronoun, noun, {pronoun})

    def pick(self, kind: str, beside: _Entity | None = None) -> _Entity:
        known = [e for e in self.entities if e.kind == kind and e is not beside]
        return self.rng.choice(known[-2:]) if known and self.chance(0.6) else self.new(kind)

    def refer(self, entity: _Entity, case: int, beside: _Entity | None = None) -> str:
        """Return a mention. It is a pronoun only if no rival fits, or if the subject continues."""
        rivals = [e for e in self.entities if entity.pronoun in e.fits and e is not beside]
        stays = entity is self.subject and case == SUBJECT
        if entity.pronoun == "they" and not entity.plural:  # one person, so only when alone
            stays = False
            rivals += [e for e in self.entities if e.kind == "person" and e is not entity]
        if entity not in self.entities:
            text = entity.first
        elif (rivals == [entity] or stays) and (not entity.later or self.chance(0.8)):
            text, entity.fits = _FORMS[entity.pronoun][case], {entity.pronoun}
        else:
            text = self.rng.choice(entity.later or [entity.first])
        self.entities = [*(e for e in self.entities if e is not entity), entity]
        return _marked(entity, text)

    def owned(self, owner: _Entity, kind: str) -> str:
        """Return a possessive phrase. Two owners may each have a thing of the same name."""
        others = [e for e in self.entities if e.kind == kind and e.owner not in (None, owner)]
        owner.fits = {owner.pronoun}
        if kind == "person":
            pronoun = self.rng.choice(["he", "she"])
            noun = self.fresh(w.RELATIVES[pronoun])
        else:
            pronoun, noun = "they" if self.chance(0.3) else "it", self.fresh(w.THINGS)
            noun += "s" * (pronoun == "they")
        later = [f"the {noun}"]
        if others and others[-1].later and self.chance(0.5):
            twin = others[-1]
            pronoun, noun, later, twin.later = twin.pronoun, twin.later[0][4:], [], []
        text = f"{_marked(owner, _FORMS[owner.pronoun][POSSESSIVE])} {noun}"
        entity = _Entity(kind, pronoun, text, later, {pronoun}, pronoun == "they", owner)
        return self.refer(entity, OBJECT)

    def couple(self) -> _Entity:
        people = [self.person(), self.person()]
        first = " and ".join(self.refer(person, OBJECT) for person in people)
        later = " and ".join(_marked(person, person.later[0]) for person in people)
        return _Entity("person", "they", first, [later], {"they"}, True)

    def predicate(self, subject: _Entity, plural: bool) -> str:
        kinds = [kind for of, kind in w.VERBS if of == subject.kind]
        weights = [4 if kind in (None, "person", "thing") else 1 for kind in kinds]
        (kind,) = self.rng.choices(kinds, weights)
        verb = self.rng.choice(w.VERBS[subject.kind, kind])
        verb = verb.replace("was ", "were ") if plural else verb
        if kind is None:
            return verb
        if subject.kind in ("person", "firm") and kind in ("person", "thing") and self.chance(0.25):
            return f"{verb} {self.owned(subject, kind if subject.kind == 'person' else 'thing')}"
        return f"{verb} {self.refer(self.pick(kind, subject), OBJECT, subject)}"

    def clause(self) -> str:
        if self.entities and self.chance(0.6):
            subject = self.rng.choice([self.subject or self.entities[-1], self.entities[-1]])
        elif self.chance(0.06):
            subject = self.couple()
        else:
            subject = self.new(self.rng.choice(["person"] * 7 + ["thing", "thing", "firm"]))
        words = self.refer(subject, SUBJECT)
        self.subject, plural = subject, subject.plural or words.endswith(" they]")
        text = f"{words} {self.predicate(subject, plural)}"
        if self.chance(0.15):
            text += f" and {self.predicate(subject, plural)}"
        return text + f" {self.rng.choice(w.ENDINGS)}" * self.chance(0.2)

    def quotation(self) -> str:
        speaker = self.pick("person")
        listener = self.pick("person", speaker) if self.chance(0.4) else None
        said = _marked(speaker, "We" if speaker.plural else "I")
        if listener:
            said += f" {self.rng.choice(w.VERBS['person', 'person'])} {_marked(listener, 'you')}"
        else:
            said += " " + self.rng.choice([v for v in w.VERBS["person", None] if "was" not in v])
        frame = self.refer(speaker, SUBJECT)
        if listener:
            frame += f" told {self.refer(listener, OBJECT, speaker)}"
        else:
            frame += f" {self.rng.choice(w.SPEECH)}"
        self.subject = speaker
        return f'"{said}," {frame}.' if self.chance(0.7) else f'{frame}, "{said}."'

    def together(self) -> str | None:
        """Return a sentence whose *they* has split antecedents, and so corefers with nothing."""
        people = [e for e in self.entities if e.kind == "person"]
        if len(people) != 2 or any("they" in e.fits for e in self.entities):
            return None
        both = self.subject = _Entity("person", "they", "they", [], {"they"}, True)
        verb = self.rng.choice(w.VERBS["person", None]).replace("was ", "were ")
        return f"{self.refer(both, SUBJECT)} {verb}."

    def sentence(self) -> str:
        style = self.rng.random()
        if style < 0.07:
            return self.quotation()
        if style < 0.2 and (text := self.together()):
            return text
        text = self.clause()
        if style < 0.35:
            return f"{text} {self.rng.choice(w.CONJUNCTIONS)} {self.clause()}."
        if style < 0.42:
            return f"{self.rng.choice(['When', 'Although', 'After'])} {text}, {self.clause()}."
        if style < 0.5 and self.subject and self.subject.kind in ("person", "firm"):
            thinker = self.refer(self.subject, SUBJECT)
            thought = f"{self.rng.choice(w.THOUGHT)}{' that' * self.chance(0.6)} {self.clause()}"
            return f"{_capitalised(text)}. {_capitalised(thinker)} {thought}."
        return f"{self.rng.choice(w.OPENERS)} {text}." if self.chance(0.2) else f"{text}."


def _capitalised(marked: str) -> str:
    return re.sub("[a-zA-Z]", lambda letter: letter[0].upper(), marked, count=1)


def marked_document(name: str, marked: str) -> Document:
    """Return the document for a marked text such as ``[1 Nora] saw [2 [1 her] cat]``."""
    text, stack = "", []
    clusters: dict[str, list[Offsets]] = {}
    for piece in re.split(r"(\[\d+ |\])", marked):
        if piece.startswith("["):
            stack.append((piece, len(text)))
        elif piece == "]":
            entity, start = stack.pop()
            clusters.setdefault(entity, []).append((start, len(text)))
        else:
            text += piece
    return Document(name, text, sorted(map(sorted, clusters.values())), coverage="partial")


def drills(count: int, seed: int = 0) -> Iterator[Document]:
    """Yield this many stories, which are the same for the same seed."""
    rng = random.Random(seed)
    for number in range(count):
        story = _Story(rng)
        sentences = [_capitalised(story.sentence()) for _ in range(rng.choice([1, 2, 2, 3, 4, 5]))]
        yield marked_document(f"drill-{number}", " ".join(sentences))
