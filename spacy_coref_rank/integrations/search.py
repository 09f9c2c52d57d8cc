"""Search one text many times, at a cost that follows the string sought and not the text.

``str.find`` reads to the end of the text whenever it fails. Here it reads only a short way, and an
index of the text's n-grams answers for the rest.
"""

import numpy as np

from ..core.arrays import Array

NEAR = 1000  # characters that are scanned before the index is asked
LONGEST_GRAM = 16  # characters; a power of two
MAX_TRIES = 256  # places at which a string is compared

_MULTIPLIER = 0x9E3779B1
_OFFSET_BITS, _LAST_OFFSET = np.uint64(32), np.uint64(2**32 - 1)


def _keys(text: str, size: int) -> Array:
    """Return the hash of the n-gram at each offset, in the upper half of 64 bits."""
    hashes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")
    length = 1
    while length < size:
        hashes = hashes[:-length] * np.uint32(pow(_MULTIPLIER, length, 2**32)) + hashes[length:]
        length *= 2
    return hashes.astype(np.uint64) << _OFFSET_BITS


class TextSearch:
    """A text, and the indexes that searches in it have needed."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._indexes: dict[int, Array] = {}

    def find(self, needle: str, start: int = 0) -> int:
        """Return the first offset of a string from ``start`` on, or -1.

        Far from ``start``, only the next ``MAX_TRIES`` places of its rarest n-gram are tried.
        """
        end = start + len(needle) + NEAR
        at = self.text.find(needle, start, end)
        if at >= 0 or end >= len(self.text):
            return at
        places = self._candidates(needle, start)
        return next((at for at in places if self.text.startswith(needle, at)), -1)

    def _candidates(self, needle: str, start: int) -> list[int]:
        size = min(1 << len(needle).bit_length() - 1, LONGEST_GRAM)
        index, keys = self._index(size), _keys(needle, size)
        firsts = index.searchsorted(keys + np.arange(start, start + len(keys), dtype=np.uint64))
        counts = index.searchsorted(keys + _LAST_OFFSET) - firsts
        rarest = int(counts.argmin())
        entries = index[firsts[rarest] :][: min(counts[rarest], MAX_TRIES)]
        return [offset - rarest for offset in (entries & _LAST_OFFSET).tolist()]

    def _index(self, size: int) -> Array:
        """Return each n-gram's hash and offset as one number, sorted by hash and then by offset."""
        if size not in self._indexes:
            index = _keys(self.text, size)
            index += np.arange(len(index), dtype=np.uint64)
            index.sort()
            self._indexes[size] = index
        return self._indexes[size]
