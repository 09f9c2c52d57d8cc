"""Choosing the mention that stands for a cluster, and cutting it down to its core."""

from collections.abc import Sequence

from spacy.tokens import Span, Token

from .pronouns import plain, pronoun_of
from .wordlists import DEMONSTRATIVES, TITLES

_CLAUSES = {"relcl", "acl", "advcl", "ccomp", "parataxis"}
_BREAKS = {"(", "[", "—", "–", "--", ":", ";"}
_EDGE = {",", ":", "HYPH", "-LRB-", "CC", "POS"}


def is_nominal(mention: Span) -> bool:
    """Whether it names or describes something: no pronoun, demonstrative or verb."""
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


def _is_proper(token: Token) -> bool:
    if not token.tag_:
        return token.is_title
    return not token.is_lower and (token.tag_.startswith("NNP") or token.ent_type_ == "PERSON")


def conjoined_heads(span: Span) -> list[Token]:
    """The root and its conjuncts inside the span. spaCy's ``conjuncts`` walks a whole list."""
    heads = {span.root.i: span.root}
    for token in span.doc[span.root.i + 1 : span.end]:
        if token.dep_ == "conj" and token.head.i in heads:
            heads[token.i] = token
    return list(heads.values())


def trimmed(mention: Span) -> Span:
    """Less a relative clause, parenthesis, apposition or possessive ending after the head."""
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
        if loose or comma or token.text in _BREAKS and not _joins(token):
            end = token.i
            break
    start = mention.start
    while start < root.i and (
        doc[start].is_space or doc[start].tag_ in ("RB", ",", "UH") and doc[start].head == root
    ):
        start += 1
    while end > last.i + 1 and (
        doc[end - 1].is_space or doc[end - 1].tag_ in _EDGE or plain(doc[end - 1]) in ("'s", ".")
    ):
        end -= 1
    return doc[start:end]


def _continues_name(word: Token, first: Token) -> bool:
    """``Apollo 11``, ``vitamin D``: an apposition with no comma that is part of the name."""
    return word == first and word.i == word.head.i + 1 and (word.like_num or len(word) == 1)


def _joins(token: Token) -> bool:
    return token.text in ("–", ":") and not token.whitespace_ and not token.nbor(-1).whitespace_


def _name(mention: Span, core: Span) -> Span | None:
    """The name that a mention is, or has in apposition: ``her brother Tom`` gives ``Tom``."""
    root = mention.root
    if not _is_proper(root):
        apposed = [
            child
            for child in root.rights
            if child.dep_ == "appos"
            and child.i < mention.end
            and _is_proper(child)
            and child.i >= core.end
            and mention.doc[core.end].text not in ("(", "[")
        ]
        if not apposed or root.tag_ == "NNS":
            return None
        root = apposed[0]
        core = trimmed(mention.doc[root.left_edge.i : min(root.right_edge.i + 1, mention.end)])
    if plain(core[0]) in ("a", "an") and len(core) > 1:
        return None
    if root.ent_type_ != "PERSON" or len(conjoined_heads(core)) > 1:
        return core
    doc, start, end = core.doc, root.i, root.i + 1
    while start > core.start and (_is_proper(doc[start - 1]) or doc[start].ent_iob_ == "I"):
        start -= 1
    while end < core.end and (_is_proper(doc[end]) or doc[end].ent_iob_ == "I"):
        end += 1
    return doc[start:end]


def _fullness(name: Span) -> tuple[int, int]:
    """Words of the name proper; a title counts only where it is all that there is to add."""
    words = [token for token in name if _is_proper(token)]
    if name.root.ent_type_ == "PERSON" and any(token.ent_type_ == "PERSON" for token in words):
        own = [
            token for token in words if token.ent_type_ == "PERSON" and token.lower_ not in TITLES
        ]
    else:
        own = [token for token in words if token.lower_ not in TITLES]
    return len(own), len(own) == 1 and len(words) > 1


def main_mention(mentions: Sequence[Span]) -> Span:
    """A chain of pronouns alone has its first."""
    cores, names, seen = [], [], set()
    for mention in mentions:
        if mention.text not in seen and is_nominal(mention):
            seen.add(mention.text)
            cores.append(trimmed(mention))
            if name := _name(mention, cores[-1]):
                names.append(name)
    main = max(names, key=_fullness) if names else cores[0] if cores else mentions[0]
    # Of equal wordings prefer a whole mention, so that the main one is in the list if it can be.
    return next((mention for mention in mentions if mention.text == main.text), main)
