"""The cast list of the HTML page: each entity, with a strip that shows where it appears."""

from collections import Counter
from collections.abc import Mapping, Sequence
from html import escape

from ..entities import Entity
from ..entities.quotes import Quote

STRIP_PLACES = 120  # equal parts of the text
STRIP_HEIGHT = 10
MIN_BAR = 3  # the height of a place with few mentions
MAX_ROWS = {"People": 200, "Others": 50}
MAX_ALIASES, MAX_DESCRIPTIONS = 8, 3
_FIRST_HUE, _GOLDEN_ANGLE = 210, 137.5  # degrees; consecutive clusters get hues far apart


def hue(cluster: int) -> int:
    """Return a cluster's hue, in degrees."""
    return round(_FIRST_HUE + cluster * _GOLDEN_ANGLE) % 360


def strip_place(character: int, length: int) -> int:
    """Return the part of a text of ``length`` characters that a character is in."""
    return character * STRIP_PLACES // max(length, 1)


def cast_list(
    entities: Sequence[Entity], quotes: Sequence[Quote], clusters: Mapping[int, int], length: int
) -> str:
    """Return the list, the most mentioned first. ``clusters`` maps ``Entity.i`` to its cluster."""
    if not entities:
        return ""
    spoken = Counter(quote.speaker.i for quote in quotes if quote.speaker)
    groups: dict[str, list[Entity]] = {heading: [] for heading in MAX_ROWS}
    for entity in sorted(entities, key=lambda entity: -len(entity.offsets)):
        is_person = entity.type == "person" or entity.i in spoken
        groups["People" if is_person else "Others"].append(entity)
    parts = []
    for heading, members in groups.items():
        shown = members[: MAX_ROWS[heading]]
        rows = [_row(entity, spoken[entity.i], clusters.get(entity.i), length) for entity in shown]
        if len(members) > len(shown):
            rows.append(f"<p>and {len(members) - len(shown):,} more, mentioned no more often</p>")
        if rows:
            parts.append(f"<details open><summary>{heading}</summary>{''.join(rows)}</details>")
    return f'<nav class="coref-cast" aria-label="Cast">{"".join(parts)}</nav>'


def _row(entity: Entity, n_quotes: int, cluster: int | None, length: int) -> str:
    """An entity that is mentioned once has no cluster, and so no number or colour."""
    counts = _counted(len(entity.offsets), "mention")
    if n_quotes:
        counts += ", " + _counted(n_quotes, "quotation")
    title = entity.type.capitalize()
    if entity.aliases:
        title += ", also called " + ", ".join(entity.aliases[:MAX_ALIASES])
    descriptions = [each for each in entity.descriptions if each.lower() != entity.name.lower()]
    about = "; ".join(descriptions[:MAX_DESCRIPTIONS])
    link, number = "disabled", ""
    if cluster is not None:
        link = f'data-cluster="{cluster + 1}" style="--colour:hsl({hue(cluster)} 60% 50%)"'
        number = f"<sub>{cluster + 1}</sub>"
    return (
        f'<button type="button" class="entity" {link} title="{escape(title)}">'
        f"<b>{escape(entity.name)}</b>{number}<small>{counts}</small>"
        f'<span class="about"><i>{escape(entity.type)}</i>{escape(about)}</span>'
        f"{_strip(entity, length)}</button>"
    )


def _counted(n: int, noun: str) -> str:
    return f"1 {noun}" if n == 1 else f"{n:,} {noun}s"


def _strip(entity: Entity, length: int) -> str:
    counts = Counter(strip_place(start, length) for start, _ in entity.offsets)
    most = max(counts.values(), default=1)
    bars = "".join(
        f"M{place} {STRIP_HEIGHT}v-{max(MIN_BAR, round(STRIP_HEIGHT * count / most))}h1"
        f"V{STRIP_HEIGHT}z"
        for place, count in counts.items()
    )
    return (
        f'<svg class="strip" viewBox="0 0 {STRIP_PLACES} {STRIP_HEIGHT}" '
        f'preserveAspectRatio="none" aria-hidden="true"><path d="{bars}"/></svg>'
    )
