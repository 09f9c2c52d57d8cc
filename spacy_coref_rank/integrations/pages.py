"""Which of a loader's documents are the pages of one source."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ..readers.parts import BETWEEN_PAGES
from ..readers.size import MAX_CHARACTERS

_PAGE_KEYS = ("page", "page_number", "page_label")
_SOURCE_KEYS = ("source", "file_path", "file_name", "filename", "url")
# Two uploads may have one name, so pages must agree in these too.
_DOCUMENT_KEYS = ("total_pages", "creationdate", "file_size", "document_id", "doc_id", "file_id")


def page_number(metadata: Mapping[str, Any]) -> int | None:
    """Return the number of the page that a document is, if it is one."""
    numbers = (str(metadata.get(key)) for key in _PAGE_KEYS)
    return next((int(number) for number in numbers if number.isdecimal()), None)


def sources(texts: Sequence[str], metadatas: Sequence[Mapping[str, Any]]) -> Iterator[slice]:
    """Yield the runs of documents that are read as one, each within the limit on a text's size."""
    start = size = 0
    for at, (text, metadata) in enumerate(zip(texts, metadatas, strict=True)):
        size += len(text) + len(BETWEEN_PAGES)
        if at and (size > MAX_CHARACTERS or not _follows(metadatas[at - 1], metadata)):
            yield slice(start, at)
            start, size = at, len(text) + len(BETWEEN_PAGES)
    if texts:
        yield slice(start, len(texts))


def _follows(first: Mapping[str, Any], second: Mapping[str, Any]) -> bool:
    page = page_number(first)
    return (
        page is not None
        and page_number(second) == page + 1
        and any(first.get(key) for key in _SOURCE_KEYS)
        and all(first.get(key) == second.get(key) for key in (*_SOURCE_KEYS, *_DOCUMENT_KEYS))
    )
