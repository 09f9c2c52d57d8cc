"""Mend the tagger's slips by the other uses of a name in the same document."""

from collections import Counter

import numpy as np

from ..syntax.forms import TITLE
from ..syntax.labels import DEP, NOUN, TAG
from ..syntax.words import Words
from .name_parts import folded
from .name_span import Name
from .name_words import OATHS
from .word_facts import Dictionary

WELL_KNOWN = 3  # uses
_OPENS = TAG.among(". `` :")
_IN_CLAUSE = DEP.among("nsubj nsubjpass dobj dative pobj poss attr conj appos compound nmod")

_Wording = tuple[int, str]  # a document, and the letters of some words in it


def with_repeats(names: list[Name], words: Words, dictionary: Dictionary) -> list[Name]:
    """Return the names less stray words and exclamations, and with the uses that were missed."""
    repeats = _Repeats(names, words, dictionary)
    kept = [repeats.without_stray_word(name) for name in names if not repeats.is_remark(name)]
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

    def without_stray_word(self, name: Name) -> Name:
        """Read "Stupid Harriet" as "Harriet", and a sentence's opening "Quit Bath" as "Bath"."""
        start, end = name.start, name.end
        if end - start == 1 or self.counts[self._wording(start + 1, end)] < WELL_KNOWN:
            return name
        is_rare = self.counts[self._wording(start, end)] == 1
        is_word = self._is_ordinary(start) and len(self.words.spelling(start).text) > 2
        is_anyway_capital = name.is_person or self.words.records["previous"].item(start) < 0
        if is_rare and is_word and is_anyway_capital and name.own_start(self.words) == start:
            return name._replace(start=start + 1)
        return name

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
