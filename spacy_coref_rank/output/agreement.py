"""Verbs after a replaced subject: contractions are spelled out, and agreement is mended."""

import re
from collections.abc import Iterator

from spacy.tokens import Token

from ..english.edit_words import CONTRACTIONS, PERFECT_PARTICIPLES, PLURAL_VERB, SINGULAR_VERB
from ..english.pronouns import plain, pronoun_of
from ..english.wordlists import IRREGULAR_PASTS

_PREFIX = re.compile("^(out|over|under|re|up|mis|with)")
_ENDS_AS_PAST = re.compile(".*[^e]ed|seen|done|been")
_NO_VERB = re.compile(r".*[^a-z].*|.*a|dunno|better|best|.")  # "kinda", "wanna", a stray letter
_COMPLEMENTS = {"dobj", "ccomp", "dative"}


def is_contraction(token: Token) -> bool:
    """Return whether the token is a contracted verb, such as ``'re``."""
    return _with_apostrophe(token) in ("'s", "'d", *CONTRACTIONS)


def _with_apostrophe(token: Token) -> str:
    """Return a contraction as it is spelled with its apostrophe.

    spaCy cuts "im" and "theyve" in two, as it does "I'm". It also cuts "id", which is a word.
    """
    word = plain(token).replace("‘", "'")
    before = token.doc[token.i - 1] if token.i else token
    is_fused = before != token and not before.whitespace_ and pronoun_of(before) is not None
    return f"'{word}" if is_fused and word.isalpha() and before.lower_ + word != "id" else word


def spelled_out(token: Token) -> str:
    """Return a contraction in full. The next verb tells *has* from *is*, and *had* from *would*."""
    contraction = _with_apostrophe(token)
    if contraction in CONTRACTIONS:
        return CONTRACTIONS[contraction]
    verb = next(
        (
            word
            for word in token.doc[token.i + 1 : token.i + 6]
            if not word.is_space and (word.tag_ != "RB" or word.lower_ == "better")
        ),
        token,
    )
    participle = verb.tag_ in ("VBN", "VBD") and verb != token
    if contraction == "'d":
        return "had" if participle or verb.lower_ in ("better", "best", "been") else "would"
    relations = {child.dep_ for child in verb.children}
    perfect = (
        verb.lower_ in ("been", "got", "gone")
        or participle
        and "agent" not in relations
        and (verb.lower_ in PERFECT_PARTICIPLES or bool(relations & _COMPLEMENTS))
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
        if finite.tag_ in ("VBP", "VBZ", "VBD", "MD") or is_contraction(finite):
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


def _may_be_past(word: str) -> bool:
    """Return whether a verb may be a past form, whatever its tag, as in "they outsold"."""
    is_listed = word in IRREGULAR_PASTS or _PREFIX.sub("", word) in IRREGULAR_PASTS
    return is_listed or bool(_ENDS_AS_PAST.fullmatch(word))


def agreeing(word: str, verb: Token, plural: bool) -> str | None:
    """Return the third-person form of a finite verb (``word``, in lower case), if it is known."""
    if word == "ai":
        return word
    if verb.tag_ == "MD" and not is_contraction(verb):
        return word
    if word in SINGULAR_VERB or word in PLURAL_VERB:
        return (PLURAL_VERB if plural else SINGULAR_VERB).get(word, word)
    if verb.tag_ == "VBD" or is_contraction(verb) or plural != (verb.tag_ == "VBZ"):
        return word
    if plural:
        return verb.lemma_.lower() if verb.lemma_ and verb.lemma_.lower() != word else None
    if _may_be_past(word) or _NO_VERB.fullmatch(word):
        return None
    if word.endswith(("s", "x", "z", "ch", "sh", "o")):
        return word + "es"
    return word[:-1] + "ies" if word.endswith("y") and word[-2:-1] not in "aeiou" else word + "s"
