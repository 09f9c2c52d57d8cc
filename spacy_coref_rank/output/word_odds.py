"""How much likelier a word is in each other language than in English.

Each language is a mixture of three kinds of word: its stop words, as spaCy lists them; words that
look English, as the word tables' nouns and words with an English ending do; and all other words.
"""

import io
import runpy
from collections.abc import Collection
from functools import cache, lru_cache
from itertools import compress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import spacy.lang
from spacy.tokens import Doc

from ..core.arrays import Array
from ..core.weights import part_files
from ..english.edit_words import ENGLISH_ENDINGS
from ..english.wordlists import IRREGULAR_PASTS

# spaCy's languages in the Latin alphabet. The others are known by their letters.
_COMMON = "da de es fr it nb nl pl pt sv".split()
_RARER = "af ca cs et eu fi ga hr hu id is la lb lt lv ro sk sl sq tl tr".split()
LOG_PRIOR = np.log([0.9 / len(_COMMON)] * len(_COMMON) + [0.1 / len(_RARER)] * len(_RARER))
_UNLISTED = {"de": {"her"}, "nl": {"her"}}  # stop words that spaCy lacks and that we would replace

# The shares of running text: the language's stop words, words that look English, and the rest.
_ENGLISH, _OTHER = (0.5, 0.44, 0.06), (0.4, 0.07, 0.53)
_N_WORDS = 50_000  # among which each of the last two shares is divided
_SHORT_WORD = 10  # times as common as other words is another's stop word in English: "son", "war"
_MOST = 5.0  # the log odds of one word, which may be borrowed or mistyped
_COMMON_NAME = 3  # the least ``name_frequency``
_VOWELS = tuple("aiou")  # in which few English words end
_SPELLING_ODDS = 3.5  # of an unknown word that ends in one of them, or has letters outside ASCII
_UNKNOWN_CAPITAL_ODDS = 0.5  # a sentence's first word may as well be a name
_N_KINDS = 5  # the rows before those of the stop words
_NEUTRAL, _LOOKS_ENGLISH, _UNKNOWN, _UNKNOWN_CAPITAL, _FOREIGN_SPELLING = range(_N_KINDS)
_COLUMNS: Any = ["ORTH", "IS_TITLE"]


class _Tables(NamedTuple):
    known: frozenset[str]  # English nouns
    first_names: frozenset[str]
    stop_words: dict[str, int]  # their rows of ``odds``
    odds: Array  # [row, language]


def log_odds(doc: Doc, opens: Array) -> Array:
    """Return the log odds against English, as [token, language].

    Names belong to no language, so a word with a capital counts only where it ``opens`` a sentence.
    """
    keys, is_title = doc.to_array(_COLUMNS).T
    distinct, which = np.unique(keys, return_inverse=True)
    strings = doc.vocab.strings
    rows = np.array([_row(strings[key]) for key in distinct.tolist()], np.int64)[which]
    rows[(is_title > 0) & ~opens & (keys != strings["I"])] = _NEUTRAL
    return _tables().odds[rows]


def is_first_name(word: str) -> bool:
    """Return whether many people have this first name."""
    return word.lower() in _tables().first_names


@lru_cache(maxsize=1 << 14)
def _row(text: str) -> int:
    tables, word = _tables(), text.lower().replace("’", "'")
    if text == "I":  # Italian, Polish and Danish write theirs in lower case
        return tables.stop_words["the"]
    has_capital = text != text.lower()
    if has_capital and word in tables.first_names:
        return _NEUTRAL
    if word in tables.stop_words:
        return tables.stop_words[word]
    if not word.isalpha() or len(word) == 1 and word.isascii():
        return _NEUTRAL
    if word.isascii() and (word.endswith(ENGLISH_ENDINGS) or _is_known(word, tables.known)):
        return _LOOKS_ENGLISH
    if has_capital:
        return _UNKNOWN_CAPITAL if text.istitle() else _NEUTRAL
    if not word.islower():
        return _UNKNOWN  # a script without capitals, in which it may be a name
    return _FOREIGN_SPELLING if word.endswith(_VOWELS) or not word.isascii() else _UNKNOWN


def _is_known(word: str, known: Collection[str]) -> bool:
    """Return whether a word looks English.

    The tables' nouns of two letters are mostly abbreviations, such as LA.
    """
    return any(len(stem) > 2 and stem in known for stem in (word, word.removesuffix("s")))


@cache
def _tables() -> _Tables:
    with np.load(part_files("fast")["lexicon"]) as lexicon:  # its other arrays are not unpacked
        lines = lexicon["words"].tobytes()
        kinds = lexicon["sense"] > 0, lexicon["name_frequency"] >= _COMMON_NAME
    known, first_names = (
        frozenset(line.decode().rstrip("\n") for line in compress(io.BytesIO(lines), is_kind))
        for is_kind in kinds
    )
    english, *others = map(_stop_words, ("en", *_COMMON, *_RARER))
    english |= IRREGULAR_PASTS
    words = sorted(english.union(*others))
    rows = {word: row for row, word in enumerate(words, _N_KINDS)}
    is_known = np.array([False] * _N_KINDS + [_is_known(word, known) for word in words], bool)
    looks_english = is_known | (np.arange(len(is_known), dtype=np.int64) == _LOOKS_ENGLISH)

    def log_chances(own: Collection[str], shares: tuple[float, float, float]) -> Array:
        chance = np.where(looks_english, shares[1], shares[2]) / _N_WORDS
        chance[is_known] *= _SHORT_WORD
        uses = np.maximum([len(word) for word in own], 2) ** -3.0  # short words are used most
        chance[[rows[word] for word in own]] += shares[0] * uses / uses.sum()
        return np.log(chance).astype(np.float32)

    odds = np.stack([log_chances(own, _OTHER) for own in others], axis=1)
    odds = (odds - log_chances(english, _ENGLISH)[:, None]).clip(-_MOST, _MOST)
    odds[_NEUTRAL], odds[_UNKNOWN_CAPITAL] = 0, _UNKNOWN_CAPITAL_ODDS
    odds[_FOREIGN_SPELLING] = _SPELLING_ODDS
    for pronoun in ("he", "her"):  # where they are in question, they are no evidence
        odds[rows[pronoun], [pronoun in own for own in others]] = 0
    return _Tables(known, first_names, rows, odds)


def _stop_words(language: str) -> set[str]:
    """Return spaCy's stop words for a language.

    The list's file is run by itself, since importing its package compiles a whole tokenizer.
    """
    file = Path(spacy.lang.__file__).parent / language / "stop_words.py"
    listed = {word.lower() for word in runpy.run_path(str(file))["STOP_WORDS"]}
    return listed | _UNLISTED.get(language, set())
