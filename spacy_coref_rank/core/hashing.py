"""An open-addressed hash table of int64 keys, which compiled loops can read and fill.

The table is an array of *slots*. Each holds an index into the array of keys, or -1.
"""

import numpy as np

from .arrays import MULTIPLIER, Array, Ints
from .jit import compiled, step
from .simd import prefetch

_ROOM = 3  # slots for each key, at least


def empty_slots(n_keys: int) -> Ints:
    """Allocate the int32 slots for so many keys. ``link_equal`` clears and fills them."""
    return np.empty(1 << (_ROOM * n_keys).bit_length(), np.int32)


@step
def _home(key: int, slots: Ints) -> int:
    """The first slot that is tried for a key."""
    return (key * MULTIPLIER >> 32) & (len(slots) - 1)


@step
def slot_of(key: int, keys: Ints, slots: Ints) -> int:
    """Return the slot that holds a key, or else the free one that it would take."""
    slot, mask = _home(key, slots), len(slots) - 1
    while slots[np.uint64(slot)] >= 0 and keys[np.uint64(slots[np.uint64(slot)])] != key:
        slot = (slot + 1) & mask
    return slot


@compiled
def link_equal(keys: Ints, slots: Ints, previous: Ints) -> None:
    """Fill the table, in which a repeated key has its last index, and write ``previous_equal``."""
    for slot in range(len(slots)):
        slots[slot] = -1
    for i in range(len(keys)):
        slot = slot_of(keys[i], keys, slots)
        previous[i], slots[slot] = slots[slot], i


@compiled
def probe(keys: Ints, known: Ints, slots: Ints, rows: Ints) -> None:
    """Write into ``rows`` the index of each key among those that the table knows, or -1."""
    for key in keys:
        prefetch(slots, _home(key, slots))
    for key in keys:
        prefetch(known, slots[np.uint64(_home(key, slots))])
    for i in range(len(keys)):
        rows[i] = slots[np.uint64(slot_of(keys[i], known, slots))]


def previous_equal(keys: Array) -> Ints:
    """Return for each key the index of the nearest earlier one that equals it, or -1."""
    previous = np.empty(len(keys), np.int64)
    link_equal(np.ascontiguousarray(keys, np.int64), empty_slots(len(keys)), previous)
    return previous
