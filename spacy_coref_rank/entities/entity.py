"""An entity as the user reads it."""

from dataclasses import dataclass, field

from ..core.spans import Offsets


@dataclass(frozen=True)
class Entity:
    """Someone or something that a text names or comes back to. It is plain data.

    Attributes:
        i: Its place in the text's list of entities, which is ordered by first mention.
        name: Its fullest clean name, or else the phrase that describes it.
        type: ``person``, ``organization``, ``place``, ``event``, ``object``, ``animal``,
            ``plant``, ``substance``, ``time`` or ``other``.
        pronoun: ``he``, ``she``, ``it``, ``they``, or None where nothing shows it.
        aliases: The other names that the text gives it, the most used first.
        offsets: The start and end character of each mention, in text order.
        members: The entities that a group consists of; empty for any other entity.
        is_named: Whether ``name`` is a proper name, and no description or defined term.
    """

    i: int
    name: str
    type: str
    pronoun: str | None
    aliases: list[str] = field(hash=False)
    offsets: list[Offsets] = field(hash=False, repr=False)
    members: list["Entity"] = field(default_factory=list, hash=False, repr=False)
    is_named: bool = field(default=True, repr=False)
