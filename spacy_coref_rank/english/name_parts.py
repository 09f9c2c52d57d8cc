"""A name taken apart into its title, its own words, and the suffix after them."""

import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from .legal import LEGAL_FORMS
from .name_words import GENERATION_OF, LINKS, POST_NOMINALS, USUAL_LEGAL_FORM
from .titles import TITLE_OF, Title


class NameParts(NamedTuple):
    """Two spellings of one name, such as "Orlo, Inc." and "ORLO INC", have equal parts."""

    title: Title | None
    words: tuple[str, ...]  # in lower case, without accents, punctuation and linking words
    generation: str  # such as "jr" or "viii"
    legal_form: str  # such as "ltd"

    @property
    def initials(self) -> str:
        return "".join(word[0] for word in self.words)


def folded(word: str) -> str:
    """Return a word's letters and digits in lower case, without accents."""
    if word.isascii() and word.isalnum():
        return word.lower()
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", word.casefold())))


def take_apart(spellings: Iterable[str], is_person: bool) -> NameParts:
    """Return the parts of a name, given its words. Only a person's has a title or a generation."""
    words = [word for word in map(folded, spellings) if word]
    title, generation, legal_form = None, "", ""
    if is_person:
        while len(words) > 1 and words[-1] in POST_NOMINALS:
            words.pop()
        if len(words) > 1 and words[-1] in GENERATION_OF:
            generation = GENERATION_OF[words.pop()]
        while len(words) > 1 and words[0] in TITLE_OF:
            title = TITLE_OF[words.pop(0)]
    else:
        while len(words) > 1 and words[-1] in LEGAL_FORMS:
            last = words.pop()
            legal_form = legal_form or USUAL_LEGAL_FORM.get(last, last)
    own = tuple(word for word in words if word not in LINKS) or tuple(words)
    return NameParts(title, own, generation, legal_form)
