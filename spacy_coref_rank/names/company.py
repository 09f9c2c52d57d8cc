"""Where two names occur with regard to each other: side by side, or in the same scenes."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from operator import attrgetter

from .uses import Use

NEAR = 12  # sentences between two uses in one scene
BESIDE = 10  # words between two names that are set against each other
_ROW = attrgetter("row")


def latest_before(use: Use, others: Sequence[Use]) -> int:
    """Return the row of the last of the others before a use, or -1."""
    at = bisect_left(others, use.row, key=_ROW)
    return others[at - 1].row if at else -1


def stands_beside(use: Use, others: Sequence[Use]) -> bool:
    """Return whether one voice sets this use against one of the others, in one sentence."""
    for other in _neighbours(use, others):
        gap = max(other.name.start - use.name.end, use.name.start - other.name.end)
        together = (other.segment, other.stretch) == (use.segment, use.stretch)
        if together and gap > 0 and (gap <= BESIDE or other.verb == use.verb):
            return True
    return False


def side_by_side(first: Sequence[Use], second: Sequence[Use]) -> float:
    """Return the share of the rarer name's uses that stand beside the other name.

    Authors seldom put two names of one person side by side, and often those of two companions.
    """
    fewer, more = sorted((first, second), key=len)
    return share(stands_beside(use, more) for use in fewer)


def shared_scenes(first: Sequence[Use], second: Sequence[Use]) -> float:
    """Return the share of the first name's uses that have a use of the second nearby."""
    return share(
        any(abs(other.segment - use.segment) <= NEAR for other in _neighbours(use, second))
        for use in first
    )


def share(outcomes: Iterable[bool]) -> float:
    """Return the share of the outcomes that are true."""
    listed = list(outcomes)
    return listed.count(True) / len(listed)


def _neighbours(use: Use, others: Sequence[Use]) -> Sequence[Use]:
    at = bisect_left(others, use.row, key=_ROW)
    return others[max(at - 1, 0) : at + 1]
