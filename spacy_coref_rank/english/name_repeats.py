"""Mend the tagger's slips by the other uses of a name in the same document."""

from collections import Counter

import numpy as np

from ..core.lazy import lazy
from ..syntax.forms import LOWER, TITLE
from ..syntax.labels import DEP, NOUN, TAG
from ..syntax.words import Words
from .entity_types import ORGANIZATION, PLACE
from .name_parts import folded
from .name_span import Name
from .name_words import DOCUMENT_PARTS, OATHS
from .word_facts import Dictionary

WELL_KNOWN = 3  # uses
_OPENS = TAG.among(". `` :")
_IN_CLAUSE = DEP.among("nsubj nsubjpass dobj dative pobj poss attr conj appos compound nmod")

_Wording = tuple[int, str]  # a document, and the letters of some words in it


def with_repeats(names: list[Name], words: Words, dictionary: Dictionary) -> list[Name]:
    """Return the names less remarks and common nouns, and with the uses that were missed."""
    repeats = _Repeats(names, words, dictionary)
    kept = [name for name in names if not (repeats.is_remark(name) or repeats.is_common_noun(name))]
    missed = repeats.missed(kept) if kept else []
    return sorted(kept + missed, key=lambda name: name.start) if missed else kept


class _Repeats:
    def __init__(self, names: list[Name], words: Words, dictionary: Dictionary) -> None:
        self.words, self.dictionary = words, dictionary
        self.counts = Counter(self._wording(name.start, name.end) for name in names)

    def _wording(self, start: int, end: int) -> _Wording:
        letters = "".join(folded(self.words.spelling(word).text) for word in range(start, end))
        return self.words.document.item(start), letters

    def _is_ordinary(self, word: int) -> bool:
        facts = self.dictionary(self.words.spelling(word).lower)
        return facts.is_word and not facts.is_given_name

    def _tag_beside(self, word: int, side: str) -> int:
        """Return the tag of the previous or next word, and a full stop's at a sentence's edge."""
        other = self.words.records[side].item(word)
        return self.words.tag.item(other) if other >= 0 else TAG["."]

    def is_remark(self, name: Name) -> bool:
        """Recognise "Good God!", and an ordinary word that stands alone as in "Perfect."."""
        words, last = self.words, name.end - 1
        if self._tag_beside(last, "next") not in (TAG["."], TAG[","]):
            return False
        if words.spelling(last).lower in OATHS and name.end - name.start <= 2:
            return words.dep.item(last) not in DEP.codes("pobj dobj attr conj")
        is_alone = name.start == last and _OPENS[self._tag_beside(last, "previous")]
        is_once = self.counts[self._wording(name.start, name.end)] < WELL_KNOWN
        is_loose = (
            not _IN_CLAUSE[words.dep.item(last)] or self._tag_beside(last, "next") == TAG["."]
        )
        return bool(is_alone and is_once and is_loose and self._is_ordinary(last))

    def is_common_noun(self, name: Name) -> bool:
        """Recognise "Section 4", and "the Event" in a text that also speaks of an event."""
        is_part = self.words.spelling(name.start).lower in DOCUMENT_PARTS
        is_numbered = self._tag_beside(name.start, "next") == TAG["CD"]
        if is_part and is_numbered and name.end - name.start <= 2:
            return True
        if name.end - name.start > 1 or name.is_person or not self._is_ordinary(name.start):
            return False
        if name.types.argmax() in (ORGANIZATION, PLACE):
            return False
        key = self.words.document.item(name.start), self.words.lower.item(name.start)
        is_noun = self.dictionary(self.words.spelling(name.start).lower).name_class == "none"
        return is_noun and key in self._lower

    @lazy
    def _lower(self) -> set[tuple[int, int]]:
        """The words that each document has in lower case."""
        words, chosen = self.words, self.words.shape == LOWER
        return set(zip(words.document[chosen].tolist(), words.lower[chosen].tolist(), strict=True))

    def missed(self, names: list[Name]) -> list[Name]:
        """Find the words that are written like a name, and that the tagger took for none."""
        words, known = self.words, dict[_Wording, Name]()
        is_free = words.shape == TITLE
        for name in names:
            is_free[name.start : name.end] = False
            known.setdefault(self._wording(name.start, name.end), name)
            if name.is_person:
                known.setdefault(self._wording(name.end - 1, name.end), name)
        return [
            other._replace(start=word, end=word + 1)
            for word in np.flatnonzero(is_free).tolist()
            if (other := known.get(self._wording(word, word + 1))) and self._repeats(word, other)
        ]

    def _repeats(self, word: int, other: Name) -> bool:
        """An ordinary word such as "Small" must be a well-known person's, and stand as a name."""
        if not self.dictionary(self.words.spelling(word).lower).is_word:
            return bool(NOUN[self.words.tag.item(word)])
        before, after = (self._tag_beside(word, side) for side in ("previous", "next"))
        # The first word of a sentence has a capital anyway: "Will you come?"
        is_plain = not _OPENS[before] or after in (TAG[","], TAG["VBD"])
        is_known = other.is_person and self.counts[self._wording(*other[:2])] >= WELL_KNOWN
        return is_known and is_plain and not NOUN[after] and before != TAG["DT"]
