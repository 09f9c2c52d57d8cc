"""Hash tables of int64 keys, which compiled loops can read too."""

from ._loops import KeyIndex, previous_equal

__all__ = ["KeyIndex", "previous_equal"]
