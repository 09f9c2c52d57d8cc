"""Choosing the mention that stands for a cluster, and cutting it down to its core."""

from collections.abc import Sequence
from itertools import filterfalse

from spacy.tokens import Span, Token

from .names import Named, fullest_name, read_name
from .pronouns import plain, pronoun_of
from .wordlists import DEMONSTRATIVES, RELATIVE_PRONOUNS

_CLAUSES = {"relcl", "acl", "advcl", "ccomp", "parataxis"}
_BREAKS = {"(", "[", "—", "–", "--", ":", ";"}
_EDGE = {",", ":", "HYPH", "-LRB-", "CC", "POS"}
_BULLETS = {"•", "·", "▪", "◦", "#"}
_LONG_DESCRIPTION = 10  # tokens


def is_nominal(mention: Span) -> bool:
    """Return whether it names or describes something: no pronoun, demonstrative or verb."""
    root = mention.root
    if any(child.dep_ == "conj" and child.i < mention.end for child in root.rights):
        return True
    if (
        pronoun_of(root)
        or root.tag_.startswith("W")
        or plain(root) in {*DEMONSTRATIVES, "there", "here"}
    ):
        return False
    determined = mention[0].tag_ in ("DT", "PRP$") and len(mention) > 1
    return determined or not root.tag_.startswith(("VB", "MD", "DT"))


def conjoined_heads(span: Span) -> list[Token]:
    """Return the root and its conjuncts in the span. spaCy's ``conjuncts`` walks a whole list."""
    heads = {span.root.i: span.root}
    for token in span.doc[span.root.i + 1 : span.end]:
        if token.dep_ == "conj" and token.head.i in heads:
            heads[token.i] = token
    return list(heads.values())


def trimmed(mention: Span) -> Span:
    """Return it less a clause, parenthesis, apposition or possessive ending after the head."""
    doc, root = mention.doc, mention.root
    last = conjoined_heads(mention)[-1]
    end = mention.end
    for token in doc[last.i + 1 : end]:
        if token.ent_iob_ == "I" and token.text not in _BREAKS and token.text != ",":
            continue  # inside a name
        below = [token]  # the heads of the phrases that start here
        while (above := below[-1].head).i > below[-1].i and above.left_edge == token:
            below.append(above)
        loose = any(
            word.dep_ in _CLAUSES
            or word.dep_ == "appos"
            and not _continues_name(word, token)
            or word.tag_ == "PRP"
            and word.lower_.endswith(("self", "selves"))
            for word in below
        )
        comma = token.text == "," and not (doc[token.i - 1].like_num and token.ent_iob_ == "I")
        opens_clause = token.text in RELATIVE_PRONOUNS and doc[token.i - 1].tag_.startswith("NN")
        if loose or opens_clause or comma or token.text in _BREAKS and not _joins(token):
            end = token.i
            break
    start = mention.start
    while start < root.i and (
        doc[start].is_space
        or doc[start].text in _BULLETS
        or doc[start].tag_ in ("RB", ",", "UH")
        and doc[start].head == root
    ):
        start += 1
    while end > last.i + 1 and (
        doc[end - 1].is_space
        or doc[end - 1].tag_ in _EDGE
        or (doc[end - 1].tag_ == "IN" and doc[end - 1].is_lower)  # "where are turkeys from"
        or plain(doc[end - 1]) in ("'s", ".", "!", "?")
    ):
        end -= 1
    return doc[start:end]


def _continues_name(word: Token, first: Token) -> bool:
    """Recognise an apposition without a comma that is part of a name: "Apollo 11", "vitamin D"."""
    return word == first and word.i == word.head.i + 1 and (word.like_num or len(word) == 1)


def _joins(token: Token) -> bool:
    return token.text in ("–", ":") and not token.whitespace_ and not token.nbor(-1).whitespace_


def _shortened(core: Span) -> Span:
    """Cut a long description after the last whole phrase that still leaves it short."""
    if len(core) <= _LONG_DESCRIPTION:
        return core
    after_heads = core.doc[conjoined_heads(core)[-1].i + 1 : core.end]
    cuts = [
        token.i
        for token in after_heads
        if token.dep_ == "prep" and token.lower_ != "of" and token.ent_iob_ != "I"
        if token.nbor(-1).tag_.startswith("NN")
    ]
    short = [cut for cut in cuts if cut - core.start <= _LONG_DESCRIPTION]
    return core.doc[core.start : max(short, default=min(cuts, default=core.end))]


def is_predicate(mention: Span) -> bool:
    """Return whether it says what something is, as in "is a baker" or "worked as a baker"."""
    root = mention.root
    follows_as = root.dep_ == "pobj" and root.head.lower_ == "as" and root.head.head.pos_ == "VERB"
    is_attribute = root.dep_ == "attr" and not any(w.dep_ == "expl" for w in root.head.children)
    return (follows_as or is_attribute) and mention[0].lower_ in ("a", "an")


def _first_whole(descriptions: Sequence[Span]) -> Span:
    """Return the first that is no predicate. If that is a headline's "actor", take "the actor"."""
    first = next(filterfalse(is_predicate, descriptions), descriptions[0])
    is_bare = first.root.tag_ == "NN" or first.root.tag_ == "NNS" and len(first) == 1
    if not is_bare or _has_determiner(first):
        return first
    same_noun = (other for other in descriptions if other.root.lower_ == first.root.lower_)
    return next((other for other in same_noun if other[0].lower_ == "the"), first)


def _has_determiner(mention: Span) -> bool:
    return any(
        word.dep_ in ("det", "poss") and word.i >= mention.start for word in mention.root.lefts
    )


def main_mention(mentions: Sequence[Span], names: Sequence[Named | None] | None = None) -> Span:
    """Return the fullest name, else the first noun phrase's core, else the first mention.

    ``names`` has the name in each mention. Without it, they are read anew.
    """
    names = list(map(read_name, mentions)) if names is None else names
    main = fullest_name(mentions, names, as_phrase=True)
    if main is None:
        descriptions = [mention for mention in mentions if is_nominal(mention)]
        main = _shortened(trimmed(_first_whole(descriptions))) if descriptions else mentions[0]
    # Of equal wordings prefer a whole mention, so that the main one is in the list if it can be.
    text = main.text
    return next((m for m in mentions if len(m) == len(main) and m.text == text), main)
