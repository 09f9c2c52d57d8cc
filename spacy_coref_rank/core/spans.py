"""Types for ranges of characters, tokens and words. Each has an exclusive end."""

from typing import NamedTuple

Offsets = tuple[int, int]  # characters
Place = tuple[int, int]  # tokens of a Doc
Labelled = tuple[str, int, int]  # a label and tokens of a Doc
SpeakerSpan = tuple[int, int, str]  # words of a batch, and the name of who says them


class Turn(NamedTuple):
    """The characters that one speaker says."""

    start: int
    end: int
    speaker: str


class Phrase(NamedTuple):
    """A constituent over the words of a corpus's document."""

    label: str
    start: int
    end: int
