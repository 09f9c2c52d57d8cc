"""What the user's entries and rulers say of an entity, which overrules what the model says."""

from collections import Counter
from dataclasses import replace

from spacy.tokens import Span

from ..annotations.known import KNOWN, entry_at, linking_key, matched_chars
from ..annotations.prediction import Prediction
from ..core.known import Entry
from ..english.names import spelled
from .entity import Entity


def known_name_at(prediction: Prediction, row: int) -> Span | None:
    """Return the words by which a mention matched an entry, unless they are a description."""
    entry = entry_at(prediction, row)
    if entry is None or not entry.is_listed:
        return None
    words, name = _matched(prediction, row), prediction.name(row)
    if name is not None and words.start <= name.start and name.end == words.end:
        return name  # less any title that it can do without
    if entry.name and spelled(words).casefold() == entry.name.casefold():
        return None if words.text.islower() and words[0].tag_ in ("DT", "PRP$") else words
    has_determiner = words[0].tag_ in ("DT", "PRP$")
    return words if not words[has_determiner:].text.islower() else None


def _matched(prediction: Prediction, row: int) -> Span:
    mention = prediction.span(row)
    words = mention.doc.char_span(*matched_chars(prediction, row), alignment_mode="expand")
    return words or mention


def with_entries(entity: Entity, prediction: Prediction, rows: list[int]) -> Entity:
    """Return an entity with the name, type, pronoun, id and label that the user has given it."""
    if KNOWN not in prediction.columns:
        return entity
    matched = [
        (entry, spelled(_matched(prediction, row)))
        for row in rows
        if (entry := entry_at(prediction, row))
    ]
    # A table's unchanged row speaks only of the entity that has its name.
    entries = Counter(
        entry
        for entry, wording in matched
        if entry.links or entry.label or _same(wording, entity.name)
    )
    ranked = sorted(entries, key=lambda entry: (not entry.links, -entries[entry]))
    if not ranked:
        return entity
    # Each field comes from the first entry that has it, so a ruler's label can supply the type.
    said = Entry._make(next(filter(None, values), None) for values in zip(*ranked, strict=True))
    wordings = Counter(
        spelled(known_name_at(prediction, row) or _matched(prediction, row))
        for row in rows
        if (own := entry_at(prediction, row)) and own.is_listed
    )
    if wordings:
        entity = _renamed(entity, said.name if said.links else None, wordings)
    return replace(
        entity,
        type=said.type or entity.type,
        pronoun=said.pronoun or _pronoun_of(entity, said.type),
        known_id=said.id,
        label=said.label,
        known_key=linking_key(prediction, rows) if said.links and (said.name or said.id) else None,
    )


def _renamed(entity: Entity, name: str | None, wordings: Counter[str]) -> Entity:
    """Without a name from the user, the model's stays if it holds the whole of a ruler's span."""
    if name is None:
        is_whole = entity.is_named and any(_bare(each) in _bare(entity.name) for each in wordings)
        name = entity.name if is_whole else max(wordings, key=len)
    others = [entity.name] * entity.is_named + entity.aliases
    aliases = {_bare(name): name}
    for alias in [wording for wording, _ in wordings.most_common()] + others:
        aliases.setdefault(_bare(alias), alias)
    return replace(entity, name=name, aliases=list(aliases.values())[1:], is_named=True, members=[])


def _pronoun_of(entity: Entity, entity_type: str | None) -> str | None:
    """A pronoun that was only guessed from a wrong type goes with that type."""
    is_used = any(mention.kind == "pronoun" for mention in entity.mentions)
    return entity.pronoun if is_used or entity_type in (None, entity.type) else None


def _bare(name: str) -> str:
    return name.casefold().replace(".", "").replace("’", "'").removeprefix("the ")


def _same(first: str, second: str) -> bool:
    return _bare(first) == _bare(second)
