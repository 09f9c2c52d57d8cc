"""Documents as spaCy Docs, and ``.spacy`` files of them."""

import json
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.parts_of_speech import IDS as UNIVERSAL_TAGS
from spacy.tokens import Doc, DocBin, Span
from spacy.vocab import Vocab

from ..annotations import storage
from ..core.errors import CorpusError
from ..core.spans import Offsets, Phrase, Turn
from ..core.versions import require_readable
from ..readers.encoding import open_bytes, source_name, without_gz
from .document import Document

FORMAT = 1
INFO = "coref_corpus"  # in doc.user_data
ENTITIES = "coref_entities"
_ATTRIBUTES = {
    "tags": ("TAG", "tag_"),
    "lemmas": ("LEMMA", "lemma_"),
    "pos": ("POS", "pos_"),
    "morphs": ("MORPH", "morph"),
    "deps": ("DEP", "dep_"),
}


@cache
def _splitter() -> Language:
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    nlp.max_length = 1 << 31  # the limit guards the parser, which is not here
    return nlp


def tokenized(document: Document) -> Document:
    """Return the document with words and sentences that cut no mention."""
    if document.words:
        return document
    doc = _splitter()(document.text)
    mentions = [mention for cluster in document.clusters for mention in cluster]
    turns = [(turn.start, turn.end) for turn in document.speakers]
    edges = sorted({edge for span in [*mentions, *turns] for edge in span})
    words: list[Offsets] = []
    for token in doc:
        if not token.is_space:
            start, end = token.idx, token.idx + len(token)
            words += pairwise(
                [start, *edges[bisect_right(edges, start) : bisect_left(edges, end)], end]
            )
    starts = [start for start, _ in words]
    breaks = {bisect_left(starts, sentence.start_char) for sentence in doc.sents}
    breaks |= {bisect_left(starts, edge) for turn in turns for edge in turn}
    for start, end in mentions:
        breaks -= set(range(bisect_right(starts, start), bisect_left(starts, end)))
    return replace(document, words=words, sentences=sorted(breaks - {len(words)}))


def to_doc(source: Document, vocab: Vocab) -> Doc:
    """Make a Doc with the document's text, tokens and annotations."""
    document = tokenized(source)
    doc, tokens = _tokens(document, vocab)
    first = {start: token for (start, _), token in zip(document.words, tokens, strict=True)}
    last = {end: token for (_, end), token in zip(document.words, tokens, strict=True)}

    def span(mention: Offsets, cluster: str = "") -> Span:
        return Span(
            doc,
            first[mention[0]],
            last[mention[1]] + 1,
            label=document.types.get(mention, ""),
            span_id=cluster,
        )

    storage.write_clusters(doc, [[span(mention) for mention in c] for c in document.clusters])
    if document.entities:
        storage.put_group(
            doc,
            ENTITIES,
            [
                span(mention, f"e{i}")
                for i, entity in enumerate(document.entities)
                for mention in entity
            ],
        )
    if document.phrases:
        storage.put_group(
            doc,
            storage.TREES,
            [
                Span(doc, tokens[p.start], tokens[p.end - 1] + 1, label=p.label)
                for p in document.phrases
            ],
        )
    for turn in document.speakers:
        storage.write_speaker(doc, *turn)
    doc.user_data[INFO] = {
        "format": FORMAT,
        "id": document.id,
        "part": document.part,
        "coverage": document.coverage,
        "extra": json.dumps(document.extra),
    }
    return doc


def _tokens(document: Document, vocab: Vocab) -> tuple[Doc, list[int]]:
    """Return the Doc, with unusual spacing as whitespace tokens, and each word's token index."""
    text = document.text
    texts: list[str] = []
    spaces: list[bool] = []
    tokens: list[int] = []
    position = 0
    for start, end in [*document.words, (len(text), len(text))]:
        if texts and text[position:start].startswith(" "):
            spaces[-1], position = True, position + 1
        for piece in (text[position:start], text[start:end]):
            if piece:
                texts.append(piece)
                spaces.append(False)
        if end > start:
            tokens.append(len(texts) - 1)
        position = end
    columns: dict[str, Any] = {}
    for name, values in document.columns.items():
        if name == "heads":
            columns[name] = [
                max(i - 1, 0) if tokens and i > tokens[0] else tokens[0] for i in range(len(texts))
            ]
            values = [tokens[head] for head in values]
        elif name == "pos" and not all(value in UNIVERSAL_TAGS for value in values):
            raise CorpusError(
                f"{document.id}: UPOS has {sorted(set(values) - set(UNIVERSAL_TAGS))}, "
                "which are no universal part-of-speech tags"
            )
        else:
            columns[name] = ["dep" if name == "deps" else ""] * len(texts)
        for token, value in zip(tokens, values, strict=True):
            columns[name][token] = value or ("dep" if name == "deps" else value)
    if "heads" not in columns:
        starts = {0, *(tokens[word] for word in document.sentences[1:])}
        columns["sent_starts"] = [i in starts for i in range(len(texts))]
    return Doc(vocab, words=texts, spaces=spaces, **columns), tokens


def corpus_info(doc: Doc) -> dict[str, Any]:
    """Return what a corpus's Doc keeps beside its annotations, such as its id and coverage."""
    info = doc.user_data.get(INFO, {})
    require_readable(info.get("format", FORMAT), FORMAT, f"Document {info.get('id')}", CorpusError)
    return info


def _trimmed(span: Span) -> Offsets:
    """Return a span's character offsets without the whitespace at its edges."""
    text = span.text
    return span.end_char - len(text.lstrip()), span.start_char + len(text.rstrip())


def from_doc(doc: Doc, default_id: str = "doc") -> Document:
    """Read a Doc's annotations. Its whitespace tokens are no words."""
    info = corpus_info(doc)
    tokens = [token for token in doc if not token.is_space]
    word = list(accumulate((0 if token.is_space else 1 for token in doc), initial=0))
    clusters, entities = storage.read_clusters(doc), storage.read_group(doc, ENTITIES)
    sentences = doc.sents if doc.has_annotation("SENT_START") else [doc[:]]
    document = Document(
        id=info.get("id", default_id),
        text=doc.text,
        clusters=[sorted(map(_trimmed, cluster)) for cluster in clusters],
        speakers=sorted(Turn(*turn) for turn in storage.read_speakers(doc)),
        words=[(token.idx, token.idx + len(token)) for token in tokens],
        sentences=sorted({word[sentence.start] for sentence in sentences} - {len(tokens)}),
        phrases=[
            Phrase(span.label_, word[span.start], word[span.end])
            for span in storage.read_group(doc, storage.TREES)
        ],
        types={
            _trimmed(span): span.label_
            for group in [*clusters, entities]
            for span in group
            if span.label
        },
        coverage=info.get("coverage", "full"),
        part=info.get("part"),
        extra=json.loads(info.get("extra", "{}")),
    )
    document.clusters.sort()
    by_entity: dict[int, list[Offsets]] = {}
    for span in entities:
        by_entity.setdefault(span.id, []).append(_trimmed(span))
    document.entities = list(by_entity.values())
    for name, (flag, attribute) in _ATTRIBUTES.items():
        if tokens and doc.has_annotation(flag):
            document.columns[name] = [str(getattr(token, attribute)) for token in tokens]
    if "deps" in document.columns:
        document.columns["heads"] = [
            word[token.i if token.head.is_space else token.head.i] for token in tokens
        ]
    return document


def to_bytes(documents: Iterable[Document]) -> bytes:
    """Return the content of a ``.spacy`` file of the documents."""
    vocab = _splitter().vocab
    return DocBin(store_user_data=True, docs=(to_doc(d, vocab) for d in documents)).to_bytes()


def read_docs(path: Path, vocab: Vocab | None = None) -> Iterator[Doc]:
    """Read the Docs of a ``.spacy`` file."""
    with open_bytes(path) as file:
        content = file.read()
    try:
        docs = DocBin().from_bytes(content)
    except (ValueError, KeyError, TypeError) as error:
        raise CorpusError(f"{source_name(path)}: not a readable .spacy file ({error})") from error
    return docs.get_docs(_splitter().vocab if vocab is None else vocab)


def read(path: Path) -> Iterator[Document]:
    """Read a ``.spacy`` file as documents."""
    stem = without_gz(path).stem
    return (from_doc(doc, f"{stem}-{i}") for i, doc in enumerate(read_docs(path), 1))
