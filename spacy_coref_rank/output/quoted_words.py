"""Words that a text shows and does not use: in a title or a heading, or spoken of as words."""

from spacy.tokens import Span, Token

from ..english.edit_words import HONORIFICS, MINOR_WORDS, WORDS_FOR_WORDS
from ..english.pronouns import plain
from .casing import neighbours, starts_sentence

_CLOSERS = {'"': '"”', "“": '”"', "‘": "’'", "'": "'’", "«": "»", "*": "*", "_": "_", "`": "`"}
_MAX_TITLE = 14  # tokens
_WORKS = ("WORK_OF_ART", "LAW", "EVENT", "ORG", "FAC")
_ENDS_CLAUSE = (".", "!", "?", ":", ";", ",", '"', "”", "'", "’", "…")


def is_in_title(pronoun: Token) -> bool:
    """Return whether it is a word of a name, as in ``Save Our Seas`` or ``"She Loves You"``."""
    if not pronoun.text[0].isupper():
        return False
    doc = pronoun.doc
    before, after = (next(neighbours(pronoun, step, 1), pronoun) for step in (-1, 1))
    if after.is_title and after.lower_ in HONORIFICS and pronoun.tag_ == "PRP$":
        return True
    if pronoun.text != "I" and not starts_sentence(pronoun) and before.text[-1].isalpha():
        # Capitals throughout are shouting, but "the IT budget" has no pronoun.
        if pronoun.is_upper:
            return before.is_lower and not after.is_upper
        near = doc[max(pronoun.i - 2, 0) : pronoun.i + 3]
        return sum(word.is_title and not word.is_sent_start for word in near) > 1 or before.is_title
    if pronoun.ent_type_ in _WORKS and after.ent_iob_ == "I" and after.is_title:
        return True
    owned = doc[pronoun.i + 1 : max(pronoun.head.i, pronoun.i) + 1]
    if pronoun.dep_ == "poss" and len(owned) > 1 and all(word.is_title for word in owned):
        return True  # "His Dark Materials won"
    return any(
        stretch is not None and _is_title_case(stretch)
        for stretch in (_enclosed(doc[pronoun.i : pronoun.i + 1]), _heading(pronoun))
    )


def is_spoken_of(words: Span) -> bool:
    """Return whether they are meant as words: ``the pronoun it``, or ``(the "Company")``."""
    if any(word.lower_ in WORDS_FOR_WORDS for word in neighbours(words[0], -1, 1)):
        noun = words.doc[words.start - 1]
        if words.root.dep_ not in ("nsubj", "nsubjpass", "poss") or noun.lower_ == "pronoun":
            return True
    around = words.doc[max(words.start - 1, 0) : words.end + 1].text
    if around in (f"[{words.text}]", f"({words.text})"):
        return True
    inner = words[1:] if len(words) > 1 and words[0].lower_ == "the" else words
    if inner[0].text in _CLOSERS:
        return True
    enclosed = _enclosed(inner)
    return enclosed is not None and all(
        token.is_punct or words.start <= token.i < words.end for token in enclosed
    )


def is_in_heading_or_title(words: Span) -> bool:
    """Return whether they lie in a heading, or in a title between quotation marks."""
    enclosed = _enclosed(words)
    return _heading(words[0]) is not None or enclosed is not None and _is_title_case(enclosed)


def _enclosed(words: Span) -> Span | None:
    """Return the few words between the quotation marks, or marks of emphasis, around these."""
    doc = words.doc
    for i in range(words.start - 1, max(words.start - _MAX_TITLE, 0) - 1, -1):
        mark = doc[i]
        if mark.text in _CLOSERS or mark.text == "”":
            is_glued = i > 0 and not doc[i - 1].whitespace_ and doc[i - 1].text[-1] in ".,!?"
            if mark.text == "”" or mark.whitespace_ or mark.tag_ == "POS" or is_glued:
                return None
            after = doc[words.end : i + _MAX_TITLE + 2]
            end = next((word.i for word in after if word.text in _CLOSERS[mark.text]), None)
            return None if end is None else doc[i + 1 : end]
    return None


def _heading(token: Token) -> Span | None:
    """Return the token's line, if it opens with ``#``, or is short and neither is nor ends a
    sentence.
    """
    doc, start, end = token.doc, token.i, token.i
    while start > 0 and "\n" not in doc[start - 1].text and token.i - start <= _MAX_TITLE:
        start -= 1
    while end < len(doc) and "\n" not in doc[end].text and end - start <= _MAX_TITLE:
        end += 1
    line = doc[start:end]
    if not 0 < len(line) <= _MAX_TITLE:
        return None
    if not line[0].text.strip("#"):
        return line
    is_wrapped = start > 1 and doc[start - 1].text.count("\n") == 1 and not line[0].is_sent_start
    runs_on = end + 1 < len(doc) and doc[end + 1].is_lower
    if is_wrapped or runs_on or any(word.text in _ENDS_CLAUSE for word in line[-1:]):
        return None
    has_verb = any(word.tag_ in ("VBZ", "VBP", "VBD", "MD") and not word.is_title for word in line)
    return None if has_verb else line


def _is_title_case(stretch: Span) -> bool:
    words = [word for word in stretch if word.text[0].isalpha()]
    capitals = [word for word in words[1:] if word.is_title]
    # "Did I?" and "I, Tom" are no titles.
    is_plain = all(word.text == "I" for word in capitals) and len(words) < 3
    return not is_plain and all(word.is_title or plain(word) in MINOR_WORDS for word in words)
