"""A pipeline's clusters for the documents of a corpus, to be scored."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from spacy.language import Language
from spacy.util import minibatch

from ..corpora.document import Document
from .reading import read_many


def predictions(
    nlp: Language, documents: Iterable[Document], speakers: bool = False
) -> Iterator[tuple[Document, Document]]:
    """Each document beside the pipeline's clusters for its raw text."""
    for batch in minibatch(documents, 8):
        readings = read_many(
            nlp, [d.text for d in batch], [d.speakers if speakers else [] for d in batch]
        )
        for document, reading in zip(batch, readings, strict=True):
            yield document, replace(document, clusters=reading.cluster_offsets())
