"""Whether another noun phrase can take a noun phrase's place, and lose nothing of it."""

import re

from spacy.tokens import Span, Token

from ..english.edit_words import DEFINING_VERBS, DEFINITE_DETERMINERS, UNINFORMATIVE_WORDS
from ..english.titles import TITLE_OF
from .casing import neighbours, starts_sentence
from .quoted_words import is_in_heading_or_title, is_spoken_of

_ARGUMENTS = frozenset("nsubj nsubjpass dobj dative pobj poss".split())
_MODIFIERS = ("det", "poss", "amod", "compound", "nummod", "predet")
_HAS_DETERMINER = re.compile(r"^(the|this|that|these|those|my|our|your) |['’]s? ", re.IGNORECASE)
_WORD = re.compile(r"[^\W_]+")


def can_be_replaced(phrase: Span) -> bool:
    """Return whether it is a whole, definite phrase that the sentence uses to refer."""
    is_definite = (
        phrase[0].lower_ in DEFINITE_DETERMINERS or _has_owner(phrase) or _is_proper(phrase)
    )
    return (
        is_definite
        and _conjunction_head(phrase.root).dep_ in _ARGUMENTS
        and _is_whole(phrase)
        and not _gives_a_name(phrase)
        and not is_spoken_of(phrase)
        and not is_in_heading_or_title(phrase)
    )


def says_more(new: str, is_name: bool, old: Span) -> bool:
    """Return whether the new words add to the old, and drop no more than a title or an epithet."""
    theirs, ours = _content(old.text), _content(new)
    if ours <= theirs:
        return False
    if ours & theirs:
        if old[0].lower_ in DEFINITE_DETERMINERS and not _HAS_DETERMINER.search(new):
            return False  # "the award" may be "the Service Award", but "the park" is "Hyde Park"
        return all(word in ours or is_name and word in TITLE_OF for word in theirs)
    is_described = old.root.i + 1 < old.end and not old[-1].is_title
    return not is_described and (is_name or new.lower().startswith("the "))


def _content(text: str) -> set[str]:
    return set(_WORD.findall(text.lower())) - UNINFORMATIVE_WORDS


def _is_proper(phrase: Span) -> bool:
    return phrase.root.tag_.startswith("NNP") and phrase[0].lower_ not in ("a", "an")


def _has_owner(phrase: Span) -> bool:
    return any(word.dep_ == "poss" and word.i >= phrase.start for word in phrase.root.lefts)


def _conjunction_head(word: Token) -> Token:
    while word.dep_ == "conj" and word.head.i < word.i:
        word = word.head
    return word


def _is_whole(phrase: Span) -> bool:
    """Return whether it is a whole phrase, unlike ``IRS`` in "the IRS Reform Act"."""
    root, first, last = phrase.root, phrase[0], phrase[-1]
    if any(token.text.count("\n") > 1 or token.is_quote or token.is_bracket for token in phrase):
        return False
    if any(word.i < phrase.start and word.dep_ in _MODIFIERS for word in root.lefts):
        return False
    before, after = (next(neighbours(*side, 1), None) for side in ((first, -1), (last, 1)))
    if before is not None and not starts_sentence(first):
        is_glued = before.i + 1 == first.i and not before.whitespace_
        if is_glued or first.ent_iob_ == "I" or before.lower_ in ("the", "a", "an"):
            return False
    elif before is not None and before.text in ("-", "(", "[") and not before.whitespace_:
        return before.text != "-" and after is not None and after.is_alpha
    if after is None or after.is_sent_start:
        return True
    if after.tag_ == "POS":
        return len(after) > 1  # a bare apostrophe suits only the word that it follows now
    is_glued = not last.whitespace_ and after.text in ("-", "/")
    runs_on = after.tag_ in ("NN", "NNS", "NNP", "NNPS", "CD") and root.dep_ != "dative"
    is_explained = any(
        (word.dep_ == "appos" and word.tag_.startswith("NNP"))
        or (word.dep_ in ("relcl", "acl") and not after.is_punct)
        for word in root.rights
        if word.i >= phrase.end
    )
    return not (is_glued or runs_on or is_explained or after.ent_iob_ == "I" or after.text == "(")


def _gives_a_name(phrase: Span) -> bool:
    """Return whether it follows "known as" or "is called", or stands beside "means"."""
    root = _conjunction_head(phrase.root)
    verb = root.head
    if root.dep_ == "pobj":
        if verb.lower_ != "as":
            return False
        verb = verb.head.head if verb.head.dep_ == "prep" else verb.head
        return verb.lemma_.lower() in DEFINING_VERBS
    if verb.lemma_ == "mean":
        return True
    return root.dep_ == "dobj" and verb.tag_ == "VBN" and verb.lemma_.lower() in DEFINING_VERBS
