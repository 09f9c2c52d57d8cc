"""What each exchange of the history brought up: the focus of its question and of its answer."""

from dataclasses import dataclass, field

from spacy.tokens import Doc, Token

from ..english.conversation_words import ASKING_FOR_A_CHOICE, RELATIONAL_NOUNS
from ..english.pronouns import pronoun_of
from .candidates import Candidate, Mention
from .conversation import Conversation, stems
from .phrases import is_introduced

_TIMES_AND_AMOUNTS = ("DATE", "TIME", "MONEY", "PERCENT", "QUANTITY", "CARDINAL", "ORDINAL")
_SUBJECTS = ("nsubj", "nsubjpass", "attr")


@dataclass
class Exchange:
    """A message of the user's, and the answer to it."""

    age: int
    asked_words: frozenset[str] = frozenset()
    answered_words: frozenset[str] = frozenset()
    pronouns: frozenset[str] = frozenset()  # the question's, that have no antecedent in it
    opening_pronoun: str | None = None  # with which the answer begins
    request: str = "other"  # what the question asks for; see ``_request``
    focus: Candidate | None = None  # what the question is most plainly about
    strength: float = 0.0  # how plainly, from 0 to about 1
    answer: Candidate | None = None  # the first thing that the answer brings up
    # The mentions of each of its messages, in text order.
    things: dict[Doc, list[tuple[Mention, Candidate]]] = field(default_factory=dict)


def find_exchanges(conversation: Conversation, candidates: list[Candidate]) -> dict[int, Exchange]:
    """Return the exchanges by their age."""
    exchanges: dict[int, Exchange] = {}
    for excerpt, doc in conversation.history_docs:
        exchange = exchanges.setdefault(excerpt.age, Exchange(excerpt.age))
        things = [(m, c) for c in candidates for m in c.mentions if m.excerpt is excerpt]
        things.sort(key=lambda pair: (pair[0].span.start, -pair[0].span.end))
        exchange.things[doc] = things
        if excerpt.is_users:
            _read_question(exchange, doc, conversation)
        else:
            _read_answer(exchange, doc)
    return exchanges


def is_time_or_amount(mention: Mention) -> bool:
    """Return whether it is one, which a question is hardly ever about."""
    is_number = mention.head.like_num or mention.head.ent_type_ in _TIMES_AND_AMOUNTS
    is_day = mention.head.ent_type_ == "DATE" and len(mention.span) == 1
    return is_day or (is_number and not mention.is_name)


def _read_question(exchange: Exchange, doc: Doc, conversation: Conversation) -> None:
    things = exchange.things[doc]
    first_end = min((m.span.end for m, _ in things), default=len(doc))
    exchange.asked_words, exchange.request = stems(doc.text), _request(doc)
    exchange.pronouns = frozenset(
        pronoun.base
        for word in doc
        if (pronoun := pronoun_of(word)) and pronoun.person == 3
        if not _has_own_antecedent(word, first_end)
    )
    mentions = [mention for mention, _ in things]
    for mention, candidate in things:
        strength = _prominence(mention, mentions, conversation)
        if strength > exchange.strength and not exchange.pronouns:
            exchange.focus, exchange.strength = candidate, strength


def _has_own_antecedent(pronoun: Token, first_end: int) -> bool:
    """Return whether a noun phrase and then a clause's end come before it, or it is a subject's."""
    between = pronoun.doc[first_end : max(pronoun.i, first_end)]
    subjects = (w for w in pronoun.doc[: pronoun.i] if w.dep_ == "nsubj" and w.tag_ == "NNP")
    is_owned = pronoun.tag_ == "PRP$" and any(subjects)
    return is_owned or any(word.tag_ in ("CC", ".", ",", "WRB") for word in between)


def _prominence(mention: Mention, others: list[Mention], conversation: Conversation) -> float:
    """Rate a phrase as its question's topic. "The history of X" passes its place on to X."""
    span, head = mention.span, mention.head
    inner = [m for m in others if m is not mention and mention.holds(m) and not m.is_modifier]
    is_relational = not mention.is_name and any(m.head.dep_ in ("pobj", "poss") for m in inner)
    if mention.is_modifier or is_time_or_amount(mention) or is_relational:
        return 0.0
    outer = next(m for m in others if m.holds(mention))
    is_definite = span[0].lower_ in ("the", "this", "that", "these", "those")
    rarity = max(conversation.rarity(word) for word in span if not word.is_punct)
    is_named = mention.is_name or any(word.text[0].isupper() for word in span[1:])
    is_aspect = head.lemma_ in RELATIONAL_NOUNS and span[0].lower_ not in ("my", "our")
    if not is_named and (is_aspect or (is_definite and len(mention.stems) == 1)):
        return 0.1 * rarity  # "What are the benefits?"
    is_circumstance = head.dep_ == "pobj" and head.head.lower_ in ("in", "on", "at", "from", "for")
    return (
        0.3 * rarity
        + (0.3 if is_named else 0.0 if is_definite else 0.15)
        + (0.4 if outer is mention else 0.2)
        * (is_introduced(outer.span) and (is_named or not is_definite or not mention.is_plural))
        + 0.2 * (outer.head.dep_ in _SUBJECTS or is_introduced(outer.span))
        + 0.15 * (span[0].lower_ in ("my", "our"))
        - 0.1 * is_circumstance
    )


def _request(doc: Doc) -> str:
    """Return whether a question asks who is something, who did it, for a choice, or for else."""
    words = [word.lower_ for word in doc]
    for word in doc[:-2]:
        is_role = word.nbor().lemma_ == "be" and (
            word.nbor(2).tag_ == "PRP$"
            or word.nbor(2).lower_ == "the"
            or "'s" in words[word.i + 2 :]
        )
        if word.lower_ in ("who", "what") and is_role:
            return f"{word.lower_} is"
        if word.lower_ == "who" and word.nbor().lemma_ != "be":
            return "who"
    return "choice" if ASKING_FOR_A_CHOICE.intersection(words) else "other"


def _read_answer(exchange: Exchange, doc: Doc) -> None:
    exchange.answered_words |= stems(doc.text)
    pronouns = (pronoun_of(word) for word in doc[:3])
    exchange.opening_pronoun = next((p.base for p in pronouns if p and p.person == 3), None)
    new = [
        (mention, candidate)
        for mention, candidate in exchange.things[doc]
        if candidate.mentions[0] is mention and not mention.stems <= exchange.asked_words
        if not mention.is_modifier and not is_time_or_amount(mention)
    ]
    if new:
        in_first_sentence = (c for m, c in new if c.main.is_name and m.span.start < doc[0].sent.end)
        exchange.answer = next(in_first_sentence, new[0][1])
