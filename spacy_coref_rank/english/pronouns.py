"""Personal pronouns as the output code needs them."""

from typing import NamedTuple

from spacy.tokens import Span, Token

from .wordlists import DEMONSTRATIVES, PERSONAL_PRONOUNS

SUBJECT, OBJECT, DETERMINER, POSSESSIVE, REFLEXIVE = range(5)
_PERSONS = {"I": 1, "we": 1, "you": 2}


class Pronoun(NamedTuple):
    """A personal pronoun, whatever its spelling."""

    base: str  # the subject form
    case: int

    @property
    def person(self) -> int:
        """The grammatical person: 1, 2 or 3."""
        return _PERSONS.get(self.base, 3)


_PRONOUNS = {
    word: Pronoun(base, case)
    for base, forms in PERSONAL_PRONOUNS.items()
    for case, words in enumerate(forms)
    for word in words.split()
}


def plain(token: Token) -> str:
    """Return the token in lower case, with a straight apostrophe."""
    return token.lower_.replace("’", "'")


def pronoun_of(token: Token) -> Pronoun | None:
    """Return the pronoun that a token is, and None for look-alikes: the US, a mine, Henry I."""
    pronoun = _PRONOUNS.get(plain(token))
    if pronoun is None or token.tag_ in ("POS", "VBZ", "CD"):
        return None
    modified = any(child.dep_ in ("det", "compound", "amod") for child in token.lefts)
    if token.tag_.startswith("NN") and (modified or token.is_upper and len(token) > 1):
        return None
    return pronoun


def as_pronoun(span: Span) -> Pronoun | None:
    """Return the pronoun that a span consists of, if it does."""
    return pronoun_of(span[0]) if len(span) == 1 else None


def is_pronoun_word(text: str) -> bool:
    """Return whether a text is a personal pronoun or a demonstrative, by its spelling alone."""
    return text.lower() in _PRONOUNS or text.lower() in DEMONSTRATIVES
