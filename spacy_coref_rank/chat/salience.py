"""The evidence that a candidate is what a chat is about, whatever the last question says.

A model stores its weights by feature name, so a feature must keep its name and its meaning.
"""

from math import log, log1p

from ..english.conversation_words import KIND_OF_DETERMINER, RELATIONAL_NOUNS
from ..english.word_tables import SUPERSENSES
from .candidates import Candidate, Mention
from .conversation import Conversation
from .exchanges import Exchange, is_time_or_amount
from .phrases import is_introduced

Features = dict[str, float]

_ABSTRACT = ("attribute", "cognition", "relation", "phenomenon", "motive", "quantity", "time")
_ROLES = {
    **dict.fromkeys(("nsubj", "nsubjpass", "attr"), "subject"),
    **{"dobj": "object", "pobj": "prepositional", "poss": "possessor"},
}


def salience(
    conversation: Conversation, exchanges: dict[int, Exchange], candidate: Candidate
) -> Features:
    """Return the features of a candidate that are the same for every anaphor."""
    asked = [mention for mention in candidate.mentions if mention.excerpt.is_users]
    said = [mention for mention in candidate.mentions if not mention.excerpt.is_users]
    features = _of_phrase(conversation, exchanges, candidate) | _of_recurrence(exchanges, candidate)
    if asked:
        features |= _of_asked(exchanges, candidate, asked)
    if said:
        features |= _of_said(exchanges, candidate, said, is_asked=bool(asked))
    return features


def _beside(exchanges: dict[int, Exchange], mention: Mention) -> list[Mention]:
    """Return the other mentions of its message."""
    things = exchanges[mention.excerpt.age].things[mention.span.doc]
    return [other for other, _ in things if other is not mention]


def _of_phrase(
    conversation: Conversation, exchanges: dict[int, Exchange], candidate: Candidate
) -> Features:
    main = candidate.main
    inner = [other for other in _beside(exchanges, main) if main.holds(other)]
    supersense = SUPERSENSES[conversation.attribute(main.row, "supersense")]
    return {
        "name": main.is_name,
        KIND_OF_DETERMINER.get(main.span[0].lower_, "bare"): not main.is_name,
        "words": log(len(main.stems)),
        "long": len(main.stems) > 3,
        "rare": 2 * max(conversation.rarity(word) for word in main.span if not word.is_punct),
        "rare head": 2 * conversation.rarity(main.head),
        "abstract": not main.is_name and supersense in _ABSTRACT,
        "aspect": not main.is_name and main.head.lemma_ in RELATIONAL_NOUNS,
        "time or amount": is_time_or_amount(main),
        "place": main.head.ent_type_ in ("GPE", "LOC"),
        "no noun": not main.head.tag_.startswith("NN") and not main.is_name,
        "has a complement": any(m.head.dep_ == "pobj" for m in inner),
        "has an owner": any(m.head.dep_ == "poss" for m in inner),
        "has a name as modifier": any(m.is_modifier and m.is_name for m in inner),
        "only a modifier": all(mention.is_modifier for mention in candidate.mentions),
        "only a conjunct": all(map(_is_conjunct, candidate.mentions)),
        "described": bool(candidate.predicates),
    }


def _of_recurrence(exchanges: dict[int, Exchange], candidate: Candidate) -> Features:
    """Its words may recur in phrases that are not its mentions."""
    words, ages = candidate.main.stems, [m.excerpt.age for m in candidate.mentions]

    def share(others: frozenset[str]) -> float:
        return len(words & others) / len(words)

    later = [exchange for age, exchange in exchanges.items() if age < ages[0]]
    since = [
        e.strength for age, e in exchanges.items() if age < ages[-1] and not share(e.asked_words)
    ]
    last = exchanges.get(1, Exchange(1))
    return {
        "words in later questions": log1p(sum(share(e.asked_words) for e in later)),
        "words in later answers": log1p(sum(share(e.answered_words) for e in later)),
        "words in the last question": share(last.asked_words),
        "words in the last answer": share(last.answered_words),
        "topics since": log1p(sum(since)),
        "strongest topic since": 2 * max(since, default=0) ** 2,
    }


def _of_asked(
    exchanges: dict[int, Exchange], candidate: Candidate, asked: list[Mention]
) -> Features:
    last, opening = asked[-1], asked[0].excerpt.is_opening
    exchange = exchanges[last.excerpt.age]
    apart = [m for m in _beside(exchanges, last) if not m.holds(last) and not last.holds(m)]
    in_focus = [e for e in exchanges.values() if e.focus is candidate]
    is_answered_by_name = exchange.answer is not None and exchange.answer.main.is_name
    return {
        "asked": 1,
        "asked last": exchange.age == 1,
        "age of asking": log(exchange.age),
        "times asked": log(len({mention.excerpt.age for mention in asked})),
        "in the opening": opening,
        "focus of the opening": opening and exchanges[asked[0].excerpt.age].focus is candidate,
        "focus": bool(in_focus),
        "strength of focus": 2 * max((e.strength for e in in_focus), default=0),
        "last focus": any(e.age == 1 for e in in_focus),
        "introduced": any(is_introduced(mention.span) for mention in asked),
        "beside a pronoun": all(exchanges[m.excerpt.age].pronouns for m in asked),
        f"asked as {_ROLES.get(last.head.dep_, 'other')}": 1,
        "asked after of": last.head.dep_ == "pobj" and last.head.head.lower_ == "of",
        "asked alone": not apart,
        "asked beside a name": not last.is_name and any(m.is_name for m in apart),
        "answered by a name": is_answered_by_name
        and not last.is_name
        and exchange.request != "other",
        "taken from an answer": not candidate.mentions[0].excerpt.is_users,
    }


def _of_said(
    exchanges: dict[int, Exchange], candidate: Candidate, said: list[Mention], is_asked: bool
) -> Features:
    first, age = said[0], said[-1].excerpt.age
    is_subject = any(m.head.dep_.startswith("nsubj") and m.excerpt.age == age for m in said)
    if is_asked:
        return {"repeated in an answer": 1, "subject of the last answer": is_subject and age == 1}
    exchange, others = exchanges[first.excerpt.age], _beside(exchanges, first)
    features = {
        "said last": age == 1,
        "age of saying": log(age),
        "times said": log(len(said)),
        "said as subject": is_subject,
        "said as object": any(m.head.dep_ in ("dobj", "attr", "oprd") for m in said),
        "place in the answer": log1p(sum(m.span.end <= first.span.start for m in others)),
        "phrases in the answer": log1p(len(others)),
        "the whole answer": len(first.span) >= len(first.span.doc) - 2,
        "introduced by name": candidate.main.is_name and not candidate.mentions[0].is_name,
        "in a list": any(a <= first.span.start_char < b for a, b in first.excerpt.items),
    }
    if exchange.answer is not candidate:
        return features
    is_name = candidate.main.is_name
    return features | {
        "the answer": 1,
        "the last answer": exchange.age == 1,
        "a name as the answer": is_name,
        f"a name as the answer to {exchange.request}": is_name,
        "a name as the answer about no name": is_name
        and not exchange.pronouns
        and not (exchange.focus and exchange.focus.main.is_name),
        "the answer about a pronoun": bool(exchange.pronouns),
    }


def _is_conjunct(mention: Mention) -> bool:
    later = (word for word in mention.head.rights if word.i >= mention.span.end)
    return mention.head.dep_ == "conj" or any(word.dep_ == "conj" for word in later)
