"""Whether resolved chunks are easier to find: ``python -m benchmarks.retrieval corpus``.

The documents are cut into chunks, which share one BM25 index. Each gold entity that has a name is
asked for by that name. A chunk is relevant if the gold clusters have a mention of it there.
"""

import argparse
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import spacy
from sklearn.feature_extraction.text import CountVectorizer
from spacy.lang.en.stop_words import STOP_WORDS
from spacy.language import Language

from spacy_coref_rank.core.spans import Offsets
from spacy_coref_rank.corpora.document import Document
from spacy_coref_rank.corpora.files import read_corpus
from spacy_coref_rank.pipeline.reading import Reading, read
from workflow.sources import genre
from workflow.tables import markdown

WIKI_GENRES = ("bio", "news", "voyage")  # GUM has them from Wikipedia, Wikinews and Wikivoyage
CHUNK_SIZES = (300, 1000)  # characters
TOP = 10  # chunks that a query returns at most
K1, B = 1.2, 0.75  # BM25's usual constants
_NAME = re.compile(r"(?:[Tt]he )?([A-Z][\w.'’-]*(?: (?:(?:of|the|de|von|and) )*[A-Z][\w.'’-]*)*)")
_POSSESSIVE = re.compile(r"['’]s?$")

VERSIONS: dict[str, Callable[[Reading, int, int], str]] = {
    "raw": lambda reading, start, end: reading.text[start:end],
    "`chunk`": lambda reading, start, end: reading.chunk(start, end).text,
    "`chunk`, `nominals=True`": lambda r, start, end: r.chunk(start, end, nominals=True).text,
}


class Chunk(NamedTuple):
    document: int
    start: int
    end: int


class Bm25:
    """An index of texts, by their words less stop words."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._words = CountVectorizer(stop_words="english")
        counts = self._words.fit_transform(texts).toarray()
        lengths, holders = counts.sum(1, keepdims=True), (counts > 0).sum(0)
        rarity = np.log(1 + (len(texts) - holders + 0.5) / (holders + 0.5))
        saturation = K1 * (1 - B + B * lengths / lengths.mean())
        self._weights = rarity * counts * (K1 + 1) / (counts + saturation)

    def search(self, query: str) -> set[int]:
        """Return the best texts that share a word with the query."""
        scores = self._weights[:, self._words.transform([query]).indices].sum(1)
        return {int(i) for i in np.argsort(-scores, kind="stable")[:TOP] if scores[i] > 0}


def cut(document: Document, size: int) -> Iterator[Offsets]:
    """Yield runs of whole gold sentences, each as long as fits in ``size`` characters."""
    start = end = 0
    for sentence in document.sentence_ranges():
        first, last = document.words[sentence[0]][0], document.words[sentence[-1]][1]
        if last - start > size and end > start:
            yield start, end
            start = first
        end = last
    yield start, end


def name_of(document: Document, cluster: Sequence[Offsets]) -> str | None:
    """Return the longest mention of capitalised words that are no common words of this text."""
    mentions = (_NAME.fullmatch(_POSSESSIVE.sub("", document.text[a:b])) for a, b in cluster)
    names = [
        name
        for name in (mention[1] for mention in mentions if mention)
        if " " in name
        or name.lower() not in STOP_WORDS
        and not re.search(rf"\b{re.escape(name.lower())}\b", document.text)
    ]
    return max(names, key=len, default=None)


def relevant_chunks(documents: Sequence[Document], chunks: Sequence[Chunk]) -> dict[str, set[int]]:
    """Return, for each name, the chunks that mention an entity of that name."""
    relevant: dict[str, set[int]] = defaultdict(set)
    for number, document in enumerate(documents):
        own = [(i, chunk) for i, chunk in enumerate(chunks) if chunk.document == number]
        for cluster in document.clusters:
            if name := name_of(document, cluster):
                relevant[name] |= {
                    i for i, chunk in own if any(chunk.start <= at < chunk.end for at, _ in cluster)
                }
    return relevant


def rows(nlp: Language, documents: Sequence[Document]) -> Iterator[list[str]]:
    """Yield recall and precision, summed over the queries, for each size and version of chunk."""
    readings = [read(nlp, document.text) for document in documents]
    for size in CHUNK_SIZES:
        chunks = [Chunk(i, *place) for i, d in enumerate(documents) for place in cut(d, size)]
        relevant = relevant_chunks(documents, chunks)
        wanted = sum(map(len, relevant.values()))
        for version, text_of in VERSIONS.items():
            index = Bm25([text_of(readings[i], start, end) for i, start, end in chunks])
            found = {name: index.search(name) for name in relevant}
            right = sum(len(found[name] & relevant[name]) for name in relevant)
            recall, precision = right / wanted, right / sum(map(len, found.values()))
            yield [str(size), version, f"{100 * recall:.1f}", f"{100 * precision:.1f}"]
    print(f"{len(documents)} documents, {len(relevant)} names\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--base", default="en_core_web_sm")
    parser.add_argument("--pretrained", default="fast")
    args = parser.parse_args()
    nlp = spacy.load(args.base)
    nlp.add_pipe("coref_ranker", config={"pretrained": args.pretrained})
    documents = [
        document
        for split in ("dev", "test")
        for document in read_corpus(args.corpus / f"ontogum/{split}.spacy")
        if genre(document.id) in WIKI_GENRES
    ]
    print(
        markdown(
            ["Chunk size, characters", "Text", "Recall", "Precision"], list(rows(nlp, documents))
        )
    )


if __name__ == "__main__":
    main()
