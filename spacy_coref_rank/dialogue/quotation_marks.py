"""Pair quotation marks: straight, curly and single ones, nested or over several paragraphs."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..core.arrays import Array
from ..english.speech_words import ELIDED
from ..syntax.forms import DIGITS, LOWER, SYMBOL, Form
from ..syntax.words import Words

MAX_DEPTH = 4  # of quotations inside each other; further opening marks are ignored
MAX_UNMARKED_RUN = 300  # words that a quotation may run on in paragraphs that do not reopen it

_DOUBLE = frozenset('"“”„«»')
_SINGLE = frozenset("'‘’`")
_MARKS = _DOUBLE | _SINGLE
_OPENING = frozenset(["“", "„", "«", "``", "`"])
_CLOSING = frozenset(["”", "»", "''", "’"])
_LEADS_IN = frozenset("([{-–—_*:")  # the last character before an opening mark that has no space


class Marked(NamedTuple):
    """The words from an opening mark to just after its closing mark."""

    start: int
    end: int


@dataclass
class _Open:
    start: int
    is_single: bool
    like_speech: bool  # it starts as a sentence does


def _is_double(form: Form) -> bool:
    """Whether a word is or holds a double mark, as ``so,"--he`` does and ``don"t`` does not."""
    before, after = around_mark(form.text)
    if before.isalpha() and after in ELIDED:
        return False
    return form.text in ("``", "''") or not _DOUBLE.isdisjoint(form.text)


def quotation_marks(words: Words) -> Array:
    """Return the words that are or hold a quotation mark."""
    if _MARKS.isdisjoint(words.symbols):
        return np.zeros(0, np.int64)
    is_mark = [
        not _MARKS.isdisjoint(form.symbols) and (form.text in _SINGLE or _is_double(form))
        for form in words.forms
    ]
    return np.array(is_mark, bool).take(words.form).nonzero()[0]


def around_mark(text: str) -> tuple[str, str]:
    """Return the characters before and after the mark, for a word that only holds one."""
    if len(text) > 1 and (at := [at for at, character in enumerate(text) if character in _DOUBLE]):
        return text[: at[0]], text[at[-1] + 1 :]
    return "", ""


def pair_marks(words: Words, marks: Array, paragraph: Array, turn: Array) -> list[Marked]:
    """Return what the marks enclose, by start. Nothing runs from one ``turn`` into another."""
    pairing = _Pairing(words, paragraph, turn)
    for word in marks.tolist():
        pairing.read(word)
    pairing.close_all()
    return sorted(pairing.found)


class _Pairing:
    """Reads the marks from left to right. Shape and spacing tell opening ones from closing ones."""

    def __init__(self, words: Words, paragraph: Array, turn: Array) -> None:
        self.words, self.paragraph, self.turn = words, paragraph, turn
        self.found: list[Marked] = []
        self.open: list[_Open] = []
        self.last = -1  # the latest mark
        self.reopened = 0  # how many of the open quotations this paragraph has marked as going on
        self.reopens_at = -1  # where the next such mark would stand

    def read(self, word: int) -> None:
        is_single = not _is_double(self.words.spelling(word))
        if self.open and self.paragraph[word] != self.paragraph[self.last]:
            self._enter_paragraph(word, is_single)
        if word == self.reopens_at and self._reopens(word, is_single):
            self.reopened, self.reopens_at = self.reopened + 1, word + 1
        else:
            if self.reopened:  # inner quotations that were not reopened have ended
                del self.open[self.reopened :]
                self.reopened = 0
            (self._read_single if is_single else self._read_double)(word)
        self.last = word

    def close_all(self) -> None:
        """End an unclosed quotation with its paragraph. A lone single mark was an apostrophe."""
        if self.open and not self.open[0].is_single and self.open[0].like_speech:
            end = int(self.paragraph.searchsorted(self.paragraph[self.last], side="right"))
            self.found.append(Marked(self.open[0].start, end))
        self.open.clear()
        self.reopened = 0

    def _enter_paragraph(self, word: int, is_single: bool) -> None:
        """Keep the quotations open if ``word``, a later paragraph's first mark, carries them on."""
        outer, paragraph = self.open[0], self.paragraph
        may_go_on = (
            self.turn[word] == self.turn[self.last]
            and outer.is_single == is_single
            and outer.like_speech
            and not self._ends_with_its_own_mark()
        )
        follows_at_once = paragraph[word - 1] == paragraph[self.last]
        if may_go_on and follows_at_once:
            self.reopened, self.reopens_at = 0, word
        elif may_go_on and not is_single and self._closes_unmarked_run(word):
            del self.open[1:]
        else:
            self.close_all()

    def _ends_with_its_own_mark(self) -> bool:
        """Whether the latest paragraph ends in a closing mark of the outer quotation's kind."""
        return (
            bool(self.found)
            and self.found[-1].end == self.last + 1
            and self.paragraph[self.last + 1] != self.paragraph[self.last]
            and _is_double(self.words.spelling(self.last)) != self.open[0].is_single
        )

    def _closes_unmarked_run(self, word: int) -> bool:
        return word - self.last <= MAX_UNMARKED_RUN and self._opens(word) is False

    def _reopens(self, word: int, is_single: bool) -> bool:
        return (
            self.reopened < len(self.open)
            and self.open[self.reopened].is_single == is_single
            and self._opens(word) is not False
        )

    def _touches_next(self, word: int) -> bool:
        words = self.words
        return bool(
            0 <= word < len(words) - 1
            and words.end_char[word] == words.start_char[word + 1]
            and not words.newlines[word + 1]
        )

    def _opens(self, word: int) -> bool | None:
        """Whether a mark opens or closes by its looks, and None where they do not tell."""
        text = self.words.spelling(word).text
        if text in _OPENING or text in _CLOSING:
            return text in _OPENING
        if len(text) > 1:
            return None
        left, right = self._touches_next(word - 1), self._touches_next(word)
        if left != right:
            return right
        if left:
            before = self.words.spelling(word - 1).text
            after_opening = bool(self.open) and self.open[-1].start == word - 1
            leads_in = before[-1] in _LEADS_IN or after_opening or word == self.reopens_at
            if self.words.spelling(word + 1).shape == SYMBOL:
                return None if leads_in else False
            return True if leads_in and (after_opening or not self.open) else None
        return None

    def _push(self, word: int, is_single: bool) -> None:
        if word + 1 < len(self.words) and len(self.open) < MAX_DEPTH:
            like_speech = self._after_a_break(word) and (
                not is_single or self.words.spelling(word + 1).shape != LOWER or self._resumes(word)
            )
            self.open.append(_Open(word, is_single, like_speech))

    def _after_a_break(self, word: int) -> bool:
        return (
            word == 0
            or self.paragraph[word - 1] != self.paragraph[word]
            or self.words.spelling(word - 1).shape == SYMBOL
        )

    def _resumes(self, word: int) -> bool:
        """Whether a mark may take up a quotation that a tag has split."""
        return (
            not self.open
            and bool(self.found)
            and self.paragraph[self.found[-1].end - 1] == self.paragraph[word]
        )

    def _close(self, depth: int, word: int) -> None:
        self.found.append(Marked(self.open[depth].start, word + 1))
        del self.open[depth:]

    def _read_double(self, word: int) -> None:
        doubles = [depth for depth, opened in enumerate(self.open) if not opened.is_single]
        opens = self._opens(word)
        if opens or (opens is None and not doubles):
            self._push(word, is_single=False)
        elif doubles:
            self._close(doubles[-1], word)

    def _read_single(self, word: int) -> None:
        """Most single marks are apostrophes, so a pair of them has to look like one."""
        inner = self.open[-1] if self.open and self.open[-1].is_single else None
        if self._opens(word):
            if word + 1 == len(self.words) or self._is_elision(word):
                return
            if inner:
                if inner.like_speech and not self._starts_sentence(word):
                    return
                self.open.pop()
            self._push(word, is_single=True)
        elif inner:
            after_punctuation = self.words.spelling(word - 1).shape == SYMBOL
            at_end = word + 1 == len(self.words) or self.words.spelling(word + 1).shape == SYMBOL
            clipped = self.words.spelling(word - 1).lower.endswith(("s", "in"))
            if after_punctuation or not inner.like_speech or (at_end and not clipped):
                self._close(len(self.open) - 1, word)

    def _is_elision(self, word: int) -> bool:
        following = self.words.spelling(word + 1)
        return following.text in ELIDED or following.shape == DIGITS

    def _starts_sentence(self, word: int) -> bool:
        return self._after_a_break(word) and self.words.spelling(word + 1).shape != LOWER
