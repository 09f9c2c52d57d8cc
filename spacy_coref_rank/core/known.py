"""What a user knows about an entity. It is read from a file, matched, and stored on the Doc."""

from typing import NamedTuple

NO_ENTITY = "none"  # the type of a phrase that refers to nothing


class Entry(NamedTuple):
    """An entry of the ``known`` setting, a phrase of the lexicon, or the id or label of a ruler."""

    name: str | None = None  # None leaves the choice of the entity's name to the text
    aliases: tuple[str, ...] = ()
    type: str | None = None
    pronoun: str | None = None
    id: str | None = None
    label: str | None = None
    # Whether all of its matches in a document are one entity. If not, it only describes them.
    links: bool = True
