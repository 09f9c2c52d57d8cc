"""Capitals that belong to a word, and capitals that belong to its place in the sentence."""

from collections.abc import Container, Iterator

from spacy.tokens import Token

_OPENERS = frozenset("\"'“‘([«—–-*•")
_NAME_LABELS = frozenset("PERSON NORP GPE ORG LANGUAGE WORK_OF_ART PRODUCT LOC".split())


def neighbours(token: Token, step: int, count: int) -> Iterator[Token]:
    """Yield up to ``count`` words after the token (``step`` 1) or before it (-1), nearest first."""
    i = token.i + step
    while count and 0 <= i < len(token.doc):
        if not token.doc[i].is_space:
            count -= 1
            yield token.doc[i]
        i += step


def starts_sentence(token: Token) -> bool:
    """Return whether any word would have a capital here: also after a colon, quote or line end."""
    before = next(neighbours(token, -1, 1), None)
    if before is None or token.is_sent_start:
        return True
    starts_line = token.nbor(-1).is_space and "\n" in token.nbor(-1).text
    return before.text in (".", "!", "?", ":") or before.text in _OPENERS or starts_line


def is_capitalised_by_position(token: Token, always_capital: Container[str] = ()) -> bool:
    """Return whether the word would be in lower case in mid-sentence.

    ``always_capital`` has the words that the text capitalises in mid-sentence too.
    """
    is_title = token.text[0].isupper() and (token.text[1:].islower() or token.text == "A")
    if not is_title or not starts_sentence(token):
        return False
    if token.lower_ == "the" or token.tag_ == "PRP$":
        return True
    is_name = token.tag_.startswith("NNP") or token.ent_type_ in _NAME_LABELS
    return not is_name and (token.tag_ == "DT" or token.text not in always_capital)


def cased_like(replaced: Token, phrase: str) -> str:
    """Return the phrase with the capitals that the replaced word owes to its place."""
    if replaced.is_upper and len(replaced) > 1 and replaced.tag_.startswith("PRP"):
        return phrase.upper()
    always_capital = replaced.text == "I" or replaced.tag_.startswith("NNP")
    capital = replaced.text[0].isupper() and (not always_capital or starts_sentence(replaced))
    has_own_case = any(char.isupper() for char in phrase.split()[0])  # eBay, iPhone
    return phrase[0].upper() + phrase[1:] if capital and not has_own_case else phrase
