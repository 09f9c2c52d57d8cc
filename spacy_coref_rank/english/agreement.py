"""Verbs after a replaced subject: contractions are spelled out, and agreement is mended."""

from collections.abc import Iterator

from spacy.tokens import Token

from .pronouns import plain

_CONTRACTIONS = {"'re": "are", "'ve": "have", "'ll": "will", "'m": "am"}
_SINGULAR = {"are": "is", "am": "is", "were": "was", "have": "has", "do": "does", "go": "goes"}
_PLURAL = {"is": "are", "am": "are", "was": "were", "has": "have", "does": "do", "goes": "go"}
# Participles that follow "'s" as a perfect although they have no object.
_PERFECT = frozenset(
    "been got gotten gone had come become arrived left fallen grown died risen happened "
    "disappeared returned stopped started begun lived worked moved changed decided agreed failed "
    "run stayed slept escaped vanished resigned tried managed forgotten said won learned "
    "spoken gained".split()
)
_COMPLEMENTS = {"dobj", "ccomp", "dative"}


def is_contraction(token: Token) -> bool:
    """Return whether the token is a contracted verb, such as ``'re``."""
    return plain(token) in ("'s", "'d", *_CONTRACTIONS)


def spelled_out(token: Token) -> str:
    """Return a contraction in full. The next verb tells *has* from *is*, and *had* from *would*."""
    if plain(token) in _CONTRACTIONS:
        return _CONTRACTIONS[plain(token)]
    verb = next(
        (
            word
            for word in token.doc[token.i + 1 : token.i + 6]
            if not word.is_space and (word.tag_ != "RB" or word.lower_ == "better")
        ),
        token,
    )
    participle = verb.tag_ in ("VBN", "VBD") and verb != token
    if plain(token) == "'d":
        return "had" if participle or verb.lower_ in ("better", "best", "been") else "would"
    relations = {child.dep_ for child in verb.children}
    perfect = (
        verb.lower_ in ("been", "got", "gone")
        or participle
        and "agent" not in relations
        and (verb.lower_ in _PERFECT or bool(relations & _COMPLEMENTS))
    )
    return "has" if perfect else "is"


def finite_verbs(subject: Token) -> Iterator[Token]:
    """Yield the verbs that agree with a subject, conjoined ones that share it included."""
    if subject.dep_ not in ("nsubj", "nsubjpass"):
        return
    verbs = [subject.head]
    for verb in verbs:
        auxiliaries = [child for child in verb.children if child.dep_ in ("aux", "auxpass")]
        finite = auxiliaries[0] if auxiliaries else verb
        if finite.tag_ in ("VBP", "VBZ", "VBD") or is_contraction(finite):
            yield finite
        elif finite.tag_ == "VB" and verb != subject.head and verbs[0].tag_ == "VBP":
            yield finite  # a conjoined present tense is often tagged as a bare form
        verbs += [
            child
            for child in verb.rights
            if child.dep_ == "conj"
            and child.tag_.startswith("V")
            and not any(below.dep_.startswith("nsubj") for below in child.children)
        ]


def agreeing(word: str, verb: Token, plural: bool) -> str | None:
    """Return the third-person form of a finite verb (``word``, in lower case), if it is known."""
    if word == "ai":
        return word
    if word in _SINGULAR or word in _PLURAL:
        return (_PLURAL if plural else _SINGULAR).get(word, word)
    if verb.tag_ in ("VBD", "MD") or is_contraction(verb) or plural != (verb.tag_ == "VBZ"):
        return word
    if plural:
        return verb.lemma_.lower() if verb.lemma_ and verb.lemma_.lower() != word else None
    if word.endswith(("s", "x", "z", "ch", "sh", "o")):
        return word + "es"
    return word[:-1] + "ies" if word.endswith("y") and word[-2:-1] not in "aeiou" else word + "s"
