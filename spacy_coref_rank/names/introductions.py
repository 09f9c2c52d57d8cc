"""Speakers who are labelled "Speaker 1" or "Host", and give their own names."""

from ..english.name_words import SELF_INTRODUCTIONS
from ..mentions import schema as s
from ..syntax.words import Words
from .company import latest_before
from .identity import Identity
from .uses import Spelling, Use

_LENGTHS = sorted({len(phrase) for phrase in SELF_INTRODUCTIONS})


def introduced_speakers(
    spellings: list[Spelling], of_row: dict[int, Identity], words: Words
) -> dict[int, Identity]:
    """Return, for the rows of such a label, the identity of the name that its speaker gives."""
    labels = {use.row: (use, each) for each in spellings if each.is_speaker for use in each.uses}
    if not labels:
        return {}
    turns = [use for _, (use, _) in sorted(labels.items()) if words.newlines[use.name.start]]
    taken, found = {of_row[row] for row in labels}, dict[int, Identity]()
    for use in (use for spelling in spellings for use in spelling.uses):
        if of_row[use.row] in taken or not _is_own_name(use, words):
            continue
        label, speaker = labels.get(latest_before(use, turns), (None, None))
        # Within quotation marks, "I" is someone else.
        is_direct = label is not None and (use.stretch - label.stretch) % 2 == 0
        if label and speaker and is_direct and not label.name.score and label.row not in found:
            found.update((each.row, of_row[use.row]) for each in speaker.uses)
            taken.add(of_row[use.row])
    return found


def _is_own_name(use: Use, words: Words) -> bool:
    start = use.name.start
    before = tuple(
        words.spelling(word).lower for word in range(max(start - _LENGTHS[-1], 0), start)
    )
    is_introduced = any(before[-length:] in SELF_INTRODUCTIONS for length in _LENGTHS)
    return is_introduced and use.name.is_person and use.role != s.POSSESSOR
