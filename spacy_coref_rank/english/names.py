"""The clean name in a mention, and the fullest of an entity's names."""

from collections.abc import Sequence

from spacy.tokens import Span, Token

from .pronouns import plain, pronoun_of
from .wordlists import TITLES


def spelled(span: Span) -> str:
    """Return a span's text on one line, with single spaces."""
    return " ".join(span.text.split())


def _is_proper(token: Token) -> bool:
    if not token.tag_:
        return token.is_title
    return not token.is_lower and (token.tag_.startswith("NNP") or token.ent_type_ == "PERSON")


def name_in(mention: Span) -> Span | None:
    """Return the name that a mention is or has in apposition, or None if it has none."""
    doc, root = mention.doc, mention.root
    inside = [child for child in root.rights if child.i < mention.end]
    if pronoun_of(root) or any(child.dep_ == "conj" for child in inside):
        return None
    if not _is_proper(root):
        apposed = [child for child in inside if child.dep_ == "appos" and _is_proper(child)]
        if not apposed or root.tag_ == "NNS":
            return None
        root = apposed[0]
    start, end = root.i, root.i + 1
    while start > mention.start and (_is_proper(doc[start - 1]) or doc[start].ent_iob_ == "I"):
        start -= 1
    while end < mention.end and (_is_proper(doc[end]) or doc[end].ent_iob_ == "I"):
        end += 1
    if start > mention.start and plain(doc[start - 1]) == "the":
        start -= 1
    return doc[start : end - 1 if doc[end - 1].tag_ == "POS" and end - 1 > root.i else end]


def fullest_name(mentions: Sequence[Span]) -> Span | None:
    """Return the fullest clean name among an entity's mentions, or None if none has a name."""
    names = [name for name in map(name_in, mentions) if name]
    return max(
        names,
        key=lambda name: sum(_is_proper(token) and token.lower_ not in TITLES for token in name),
        default=None,
    )
