"""What scoring a corpus needs from a pipeline: its clusters, and trees to find heads in."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from spacy.language import Language
from spacy.util import minibatch

from ..core.spans import Offsets
from ..corpora.alignment import respaced, tree_head, words_of
from ..corpora.docs import from_doc, tokenized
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


def with_heads(nlp: Language, gold: Document, predicted: Document) -> tuple[Document, Document]:
    """Return both on the gold's words, with the pipeline's head for each mention that has none."""
    gold, parse = tokenized(gold), from_doc(nlp(gold.text))

    def head(mention: Offsets) -> Offsets:
        word = tree_head(parse, words_of(parse, mention))
        if word is None:
            raise ValueError("Matching by head needs trees, and the base pipeline has no parser.")
        return max(parse.words[word][0], mention[0]), min(parse.words[word][1], mention[1])

    def headed(document: Document) -> Document:
        mentions = (mention for cluster in document.clusters for mention in cluster)
        heads = {
            mention: document.mention_heads.get(mention) or head(mention) for mention in mentions
        }
        return replace(document, mention_heads=heads)

    return headed(gold), headed(respaced(predicted, like=gold))
