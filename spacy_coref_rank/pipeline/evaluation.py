"""What scoring a corpus needs from a pipeline: its clusters, and trees to find heads in."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from spacy.language import Language
from spacy.util import minibatch

from ..corpora.alignment import respaced
from ..corpora.docs import from_doc
from ..corpora.document import Document
from .reading import read_many

_BATCH_DOCUMENTS = 8


def predictions(
    nlp: Language, documents: Iterable[Document], speakers: bool = False
) -> Iterator[tuple[Document, Document]]:
    """Yield each document beside the pipeline's clusters for its raw text."""
    for batch in minibatch(documents, _BATCH_DOCUMENTS):
        readings = read_many(
            nlp, [d.text for d in batch], [d.speakers if speakers else [] for d in batch]
        )
        for document, reading in zip(batch, readings, strict=True):
            found = Document(document.id, document.text, reading.cluster_offsets())
            yield document, respaced(found, like=document)


def parsed(nlp: Language, document: Document) -> Document:
    """Return the document with the pipeline's words, sentences and dependency trees."""
    parse = from_doc(nlp(document.text))
    return replace(
        document,
        words=parse.words,
        sentences=parse.sentences,
        columns=parse.columns,
        phrases=[],
        original=None,
    )
