"""Long documents, cut between paragraphs into ones that are short enough to train on."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ..core.spans import Offsets
from .document import Document


def sections(document: Document, words: int) -> Iterator[Document]:
    """Cut a text and its clusters into documents of at most ``words`` words.

    A longer paragraph is a section by itself. A mention that crosses a cut is left out.
    """
    for number, (start, end) in enumerate(_section_offsets(document.text, words), 1):
        clusters = (
            [(left - start, right - start) for left, right in c if start <= left and right <= end]
            for c in document.clusters
        )
        yield replace(
            document,
            id=f"{document.id}-{number}",
            text=document.text[start:end],
            clusters=sorted(filter(None, clusters)),
        )


def _section_offsets(text: str, limit: int) -> list[Offsets]:
    found: list[Offsets] = []
    words = 0
    for paragraph in re.finditer(r"\S(?:.*\S)?", text):
        length = len(paragraph[0].split())
        if found and words + length <= limit:
            found[-1], words = (found[-1][0], paragraph.end()), words + length
        else:
            found.append(paragraph.span())
            words = length
    return found
