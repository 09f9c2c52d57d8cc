"""An entity and its mentions, as the user reads them."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ..core.spans import Offsets


class Mention(NamedTuple):
    """One place where the text refers to an entity.

    Attributes:
        start_char: Where the whole phrase starts.
        end_char: Where it ends.
        kind: ``name`` if the phrase has a name in it, else ``description`` or ``pronoun``.
        name_offsets: The range of the name alone ("Tom" in "her brother Tom"), or None.
    """

    start_char: int
    end_char: int
    kind: str
    name_offsets: Offsets | None = None


@dataclass(frozen=True)
class Entity:
    """Someone or something that a text names or comes back to. It is plain data.

    Attributes:
        i: Its place in the text's list of entities, which is ordered by first mention.
        name: The name of its known entry, else its name in the text, else a describing phrase.
        type: ``person``, ``organization``, ``place``, ``event``, ``object``, ``animal``,
            ``plant``, ``substance``, ``time`` or ``other``.
        pronoun: ``he``, ``she``, ``it``, ``they``, or None where nothing shows it.
        aliases: The other names that the text gives it, the most used first.
        offsets: The start and end character of each mention, in text order.
        members: The entities that a group consists of; empty for any other entity.
        is_named: Whether ``name`` is a proper name, and no description or defined term.
        mentions: Its mentions, in the order of ``offsets``.
        descriptions: The noun phrases by which the text calls it, the most used first. They
            include appositions and predicates.
        known_id: The id that a known entry or a ruler gives it, if any.
        label: The label that a ruler gives it, if any.
        known_key: A number that the entities of one known entry, or of one ruler's id, share in
            all documents. It is None for any other entity.
    """

    i: int
    name: str
    type: str
    pronoun: str | None
    aliases: list[str] = field(hash=False)
    offsets: list[Offsets] = field(hash=False, repr=False)
    members: list["Entity"] = field(default_factory=list, hash=False, repr=False)
    is_named: bool = field(default=True, repr=False)
    mentions: list[Mention] = field(default_factory=list, hash=False, repr=False)
    descriptions: list[str] = field(default_factory=list, hash=False, repr=False)
    known_id: str | None = field(default=None, repr=False)
    label: str | None = field(default=None, repr=False)
    known_key: int | None = field(default=None, repr=False)
