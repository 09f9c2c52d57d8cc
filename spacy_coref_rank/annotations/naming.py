"""The column of a ``Prediction`` that says what the whole document showed about each name."""

from enum import IntFlag

NAMING = "naming"


class Naming(IntFlag):
    """The bits of a mention's byte. They are stored on Docs, so none may change."""

    PERSON = 1  # it is clearly a person's name
    MALE = 2
    FEMALE = 4
    TERM = 8  # the text defines it
    THING = 32  # it is more likely a thing's name than a person's
    REPEAT = 16  # it lies inside a mention of the same entity, so it is no entity of its own
