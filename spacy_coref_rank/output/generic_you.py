"""Whether a speaker's *you* means anyone at all, as in "you never know", and not the listener.

A logistic model decides from the clause, as in Gupta, Purver and Jurafsky (2007). It reads only
the parse, so every ranker shares its weights, the part ``generic_you`` of the ``fast`` model.
"""

from collections.abc import Iterator
from functools import cache
from itertools import islice

from spacy.tokens import Token

from ..core.weights import Weights
from ..english.pronouns import plain, pronoun_of
from .confidence import Features, by_feature, probability

PART = "generic_you"
LIKELY = 0.6  # the probability from which the word is taken as generic
_MAX_DEPTH = 6  # heads between the word and its verb
_MAX_REACH = 40  # tokens of its sentence that are read on each side


@cache
def _weights() -> Features:
    return Weights.open("fast").load(PART, by_feature)


def is_generic(you: Token) -> bool:
    """Return whether *you* or *your* probably means people in general."""
    return probability(features(you), _weights()) >= LIKELY


def features(you: Token) -> Features:
    """Return what the word's clause and sentence are like."""
    above = islice(you.ancestors, _MAX_DEPTH)
    verb = next((word for word in above if word.tag_.startswith(("VB", "MD"))), you.head)
    role = "subject" if you.dep_.startswith("nsubj") else "owner" if you.dep_ == "poss" else "other"
    before, after = _sentence_around(you)
    persons = {pronoun.base for pronoun in map(pronoun_of, before + after) if pronoun}
    is_question = any(word.text == "?" for word in after[-2:])
    names = [
        "bias",
        f"role {role}",
        f"verb {verb.lemma_}",
        f"clause {verb.dep_}",
        *(f"{role}, {sign}" for sign in _signs_of_clause(you, verb)),
        *(f"sentence has {person}" for person in persons),
        f"before {plain(before[-1]) if before else ''}",
        f"after {plain(after[0]) if after else ''}",
        *["question"] * is_question,
        *["has a name"] * any(word.ent_type_ == "PERSON" for word in before + after),
        *["has a date"] * any(word.ent_type_ in ("DATE", "TIME") for word in before + after),
    ]
    return dict.fromkeys(names, 1.0)


def _signs_of_clause(you: Token, verb: Token) -> Iterator[str]:
    """Yield the clause's tense, auxiliaries, conjunction, subject and kind of object."""
    helpers = [word for word in verb.lefts if word.dep_ in ("aux", "auxpass")]
    finite = helpers[0] if helpers else verb
    yield f"tense {finite.tag_}"
    if finite.i < you.i and you.dep_.startswith("nsubj"):
        yield "inverted"
    for word in verb.children:
        if word.dep_ in ("aux", "mark") or word.dep_ == "advmod" and not word.is_punct:
            yield f"{word.dep_} {word.lemma_.lower()}"
        elif word.dep_ == "neg":
            yield "negated"
        elif word.dep_.startswith("nsubj") and word != you:
            pronoun = pronoun_of(word)
            yield f"subject {pronoun.base if pronoun else 'noun'}"
        elif word.dep_ == "dobj" and word != you:
            first = word.left_edge
            yield f"object {first.lower_ if first.tag_ in ('DT', 'PRP', 'PRP$') else first.tag_}"


def _sentence_around(token: Token) -> tuple[list[Token], list[Token]]:
    """Return the words of the token's sentence before it and after it."""
    doc, start, end = token.doc, token.i, token.i + 1
    while start > max(token.i - _MAX_REACH, 0) and not doc[start].is_sent_start:
        start -= 1
    while end < min(token.i + _MAX_REACH, len(doc)) and not doc[end].is_sent_start:
        end += 1
    before, after = doc[start : token.i], doc[token.i + 1 : end]
    return [w for w in before if not w.is_space], [w for w in after if not w.is_space]
