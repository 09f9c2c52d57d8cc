"""TNE (Elazar et al. 2022): Wikinews articles whose base noun phrases are grouped by entity.

A mention is a noun chunk without what follows its head, so it is matched by head. TNE marks no
*it*, *its*, *his* or *their*, which makes its coverage partial.
"""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

from ..core.errors import CorpusError
from ..core.spans import Offsets
from ..readers.encoding import read_lines
from .document import Document
from .jsonl import parse_record

# What stands between a noun phrase and its appositive.
_APPOSITION_GAPS = {" ", ", ", " ("}


def read(path: Path) -> Iterator[Document]:
    """Read one of TNE's JSON Lines files, keeping singletons and leaving out appositives."""
    for number, line in read_lines(path):
        if line.strip():
            record = parse_record(line, str(path), number)
            try:
                yield Document(
                    record["id"],
                    record["text"],
                    _clusters(record),
                    coverage="partial",
                    extra={"scheme": "tne"},
                )
            except (KeyError, TypeError) as error:
                raise CorpusError.at(path, number, f"not a TNE record ({error!r})") from None


def _clusters(record: dict[str, Any]) -> list[list[Offsets]]:
    """Return a record's clusters. A span that is listed twice stays in the larger one."""
    text = record["text"]
    spans = {phrase["id"]: _span(phrase, text) for phrase in record["nps"]}
    seen: set[Offsets] = set()
    clusters = []
    for entity in sorted(record["coref"], key=lambda entity: -len(entity["members"])):
        members = {spans[member] for member in entity["members"]}
        mentions = sorted(span for span in members - seen if span[0] < span[1])
        seen |= members
        if mentions:
            clusters.append(_without_appositives(mentions, text))
    return sorted(clusters)


def _span(phrase: dict[str, Any], text: str) -> Offsets:
    """Return the phrase's offsets without the whitespace at its edges."""
    words = text[phrase["first_char"] : phrase["last_char"]]
    start = phrase["first_char"] + len(words) - len(words.lstrip())
    return start, start + len(words.strip())


def _without_appositives(mentions: list[Offsets], text: str) -> list[Offsets]:
    """Drop appositives: TNE has two mentions in *a monk, Tenzin Delek*, and OntoNotes one."""
    return mentions[:1] + [
        mention
        for before, mention in pairwise(mentions)
        if text[before[1] : mention[0]] not in _APPOSITION_GAPS
    ]
