"""A long list of words, without the memory that a string object for each would take."""

from collections.abc import Iterator, Mapping

import numpy as np
from spacy.strings import hash_string  # type: ignore[attr-defined]

from .arrays import string_id
from .hashing import KeyIndex


class WordList:
    """A list of words in one byte string. ``index`` finds the row of a word's ``string_id``."""

    def __init__(self, lines: bytes) -> None:
        """Index ``lines``, which holds one word a line in UTF-8."""
        self._text = lines
        (breaks,) = (np.frombuffer(lines, np.uint8) == ord("\n")).nonzero()
        self._breaks = np.concatenate([[-1], breaks, [len(lines)]])
        hashes = np.fromiter(map(hash_string, lines.decode().split("\n")), np.uint64, len(self))
        self.index = KeyIndex((hashes >> np.uint64(1)).view(np.int64))

    def __len__(self) -> int:
        return len(self._breaks) - 1

    def __getitem__(self, row: int) -> str:
        row = range(len(self))[row]
        return self._text[self._breaks.item(row) + 1 : self._breaks.item(row + 1)].decode()


class Rows(Mapping[str, int]):
    """A mapping from each word of a ``WordList`` to its row."""

    def __init__(self, words: WordList) -> None:
        self._words = words

    def __getitem__(self, word: str) -> int:
        row = self._words.index.row(string_id(word))
        if row < 0:
            raise KeyError(word)
        return row

    def __iter__(self) -> Iterator[str]:
        return (self._words[row] for row in range(len(self)))

    def __len__(self) -> int:
        return len(self._words)
