"""What a user knows about an entity. It is read from a file, matched, and stored on the Doc."""

from typing import NamedTuple

from .arrays import string_id

NO_ENTITY = "none"  # the type of a phrase that refers to nothing


class Entry(NamedTuple):
    """An entry of the ``known`` setting, or the id and label that a ruler gives a span."""

    name: str | None = None  # None leaves the choice of the entity's name to the text
    aliases: tuple[str, ...] = ()
    type: str | None = None
    pronoun: str | None = None
    id: str | None = None
    label: str | None = None
    # Whether all of its matches in a document are one entity. If not, it only describes them.
    links: bool = True

    @property
    def phrases(self) -> tuple[str, ...]:
        """Its name, if it has one, and its aliases."""
        return (self.name, *self.aliases) if self.name else self.aliases

    @property
    def is_listed(self) -> bool:
        """Whether each of its matches is a mention of an entity, whatever the model says."""
        return self.type != NO_ENTITY and (self.links or bool(self.label and self.type))

    @property
    def key(self) -> int:
        """A positive number that is the same in every process. A ruler's id alone decides it."""
        content = self.id if self.id and not self.name else tuple(self)
        return string_id(ascii(content)) or 1
