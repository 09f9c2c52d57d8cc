"""The adapters, against the real libraries."""

import asyncio

import pytest
from helpers import need_package

need_package("langchain_text_splitters")
need_package("llama_index")

from langchain_core.documents import Document  # noqa: E402
from langchain_text_splitters import (  # noqa: E402
    CharacterTextSplitter,
    MarkdownHeaderTextSplitter,
    RecursiveCharacterTextSplitter,
    TextSplitter,
)
from llama_index.core import Document as IndexDocument  # noqa: E402
from llama_index.core.ingestion import IngestionPipeline  # noqa: E402
from llama_index.core.node_parser import MarkdownNodeParser, TokenTextSplitter  # noqa: E402
from llama_index.core.schema import MetadataMode  # noqa: E402

from spacy_coref_rank.integrations.chunks import guess_format, resolve_chunks  # noqa: E402
from spacy_coref_rank.integrations.langchain import CorefTextSplitter  # noqa: E402
from spacy_coref_rank.integrations.llamaindex import CorefNodeParser  # noqa: E402

FIRST, SECOND = "Hilda Marsh lives by a lake.", "She bought a boat, and she painted it."
STANDS_ALONE = "Hilda Marsh bought a boat, and she painted it."
TEXT = f"{FIRST}\n\n{SECOND}"
PAGE = f"# Lakes\n\n{FIRST}\n\n## Boats\n\n{SECOND}\n\n```\nshe = it\n```\n"


def by_paragraph(**settings):
    return RecursiveCharacterTextSplitter(chunk_size=40, chunk_overlap=0, **settings)


def test_a_splitter_keeps_its_metadata_and_gains_entities(nlp):
    given = Document(TEXT, metadata={"source": "a.txt"})
    splitter = CorefTextSplitter(by_paragraph(add_start_index=True), nlp)
    first, second = splitter.transform_documents([given])
    assert (first.page_content, second.page_content) == (FIRST, STANDS_ALONE)
    assert second.metadata["entities"][0] == "Hilda Marsh"
    assert (second.metadata["source"], second.metadata["start_index"]) == (
        "a.txt",
        TEXT.index("She"),
    )
    assert given == Document(TEXT, metadata={"source": "a.txt"})
    assert isinstance(splitter, TextSplitter) and splitter.split_text("") == []


def test_the_default_pipeline_and_a_key_that_is_taken():
    splitter = CorefTextSplitter(by_paragraph())
    _, second = splitter.create_documents([TEXT], [{"entities": "mine"}])
    assert second.metadata["entities"] == "mine"
    assert "Hilda Marsh" in second.metadata["coref_entities"]


def test_a_splitter_that_changes_the_spacing(nlp):
    splitter = CharacterTextSplitter(separator=" ", chunk_size=38, chunk_overlap=0)
    source = "Hilda Marsh lives by a very big lake. She  bought a boat,   and she painted it."
    assert CorefTextSplitter(splitter, nlp).split_text(source)[1] == STANDS_ALONE


def test_a_splitter_by_heading(nlp):
    splitter = MarkdownHeaderTextSplitter([("#", "title"), ("##", "part")])
    _, second = CorefTextSplitter(splitter, nlp).create_documents([PAGE], [{"page": 3}])
    assert second.page_content == splitter.split_text(PAGE)[1].page_content.replace(
        SECOND, STANDS_ALONE
    )
    assert (second.metadata["page"], second.metadata["part"]) == (3, "Boats")


def test_chunks_that_overlap_repeat_or_lose_their_tags(nlp):
    def texts(source, format, chunks):
        return [chunk.text for chunk in resolve_chunks(nlp, source, format, chunks, {})]

    assert texts(TEXT, "text", [TEXT[:40], TEXT[20:]]) == [
        TEXT[:40],
        f"{TEXT[20:30]}{STANDS_ALONE}",
    ]
    parts = ["Hilda Marsh came.", "She sang.", "Later Rosa Whitlock came.", "She sang."]
    assert texts(" ".join(parts), "text", parts)[1::2] == [
        "Hilda Marsh sang.",
        "Rosa Whitlock sang.",
    ]
    page = f"<p>{FIRST}<p><b>She</b> bought a boat, and she painted it.<pre>x = 1</pre>"
    assert texts(page, "html", [f"{SECOND}\nx = 1"]) == [f"{STANDS_ALONE}\nx = 1"]
    with pytest.warns(UserWarning, match="1 of 1 chunks are left unresolved"):
        assert texts(TEXT, "text", ["She sold it."]) == ["She sold it."]


@pytest.mark.parametrize(
    ("source", "name", "format"),
    [
        ("Some *text*.", "a.md", "markdown"),
        ("Some <b>text</b>.", "a.html", "html"),
        ("Text that a loader took out.", "a.html", "text"),
        (PAGE, "", "markdown"),
        ("<!DOCTYPE html><p>A", "", "html"),
        ("WEBVTT\n\n00:01.000 --> 00:02.000\nHello.\n", "", "vtt"),
        ("WEBVTT is a format for captions.", "", "text"),
        ("Some *text*.", "a.rst", "rst"),
    ],
)
def test_the_format_is_guessed(source, name, format):
    assert guess_format(source, by_paragraph(), {"source": name}) == format


def test_wrong_arguments_are_refused_at_once(nlp, base):
    with pytest.raises(TypeError, match="no split_text"):
        CorefTextSplitter(nlp, by_paragraph())
    with pytest.raises(ValueError, match="no coref_ranker"):
        CorefTextSplitter(by_paragraph(), base)
    with pytest.raises(ValueError, match="'pdf'"):
        CorefNodeParser(MarkdownNodeParser(), nlp, format="pdf")
    with pytest.raises(TypeError, match="'nominal'"):
        CorefNodeParser(MarkdownNodeParser(), nlp, nominal=True)
    with pytest.raises(ValueError, match="min_score is 7"):
        CorefTextSplitter(by_paragraph(), nlp, min_score=7)


def test_a_node_keeps_its_metadata_offsets_and_links(nlp):
    given = IndexDocument(text=PAGE, metadata={"author": "Ines"})
    plain = MarkdownNodeParser().get_nodes_from_documents([given])[1]
    first, second = CorefNodeParser(MarkdownNodeParser(), nlp).get_nodes_from_documents([given])
    assert second.text == plain.text.replace(SECOND, STANDS_ALONE)
    assert second.metadata.pop("entities").split("; ")[0] == "Hilda Marsh"
    assert second.metadata == plain.metadata
    assert (second.start_char_idx, second.ref_doc_id) == (plain.start_char_idx, given.id_)
    assert (second.prev_node.node_id, second.prev_node.hash) == (first.node_id, first.hash)
    assert "entities" not in first.get_content(MetadataMode.EMBED)
    assert given.metadata == {"author": "Ines"} and given.excluded_embed_metadata_keys == []


def test_a_node_parser_in_an_ingestion_pipeline(nlp):
    words = TokenTextSplitter(chunk_size=10, chunk_overlap=0, tokenizer=str.split)
    parser = CorefNodeParser(words, nlp)
    documents = [IndexDocument(text=f"Hilda Marsh lives by a very big lake. {SECOND}")]
    nodes = IngestionPipeline(transformations=[parser]).run(documents=documents)
    assert nodes[1].text == STANDS_ALONE
    assert asyncio.run(parser.acall(documents))[1].text == STANDS_ALONE


def pages_by_langchain(nlp, metadatas):
    chunks = CorefTextSplitter(by_paragraph(), nlp).create_documents([FIRST, SECOND], metadatas)
    return [(chunk.page_content, chunk.metadata) for chunk in chunks]


def pages_by_llamaindex(nlp, metadatas):
    pages = [
        IndexDocument(text=text, metadata=metadata)
        for text, metadata in zip([FIRST, SECOND], metadatas, strict=True)
    ]
    nodes = asyncio.run(CorefNodeParser(MarkdownNodeParser(), nlp).acall(pages))
    assert [node.ref_doc_id for node in nodes] == [page.id_ for page in pages]
    return [(node.text, node.metadata) for node in nodes]


@pytest.mark.parametrize("split", [pages_by_langchain, pages_by_llamaindex])
@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ({"source": "a.pdf", "page": 0}, {"page": 1}, STANDS_ALONE),
        ({"file_name": "a.pdf", "page_label": "9"}, {"page_label": "10"}, STANDS_ALONE),
        ({"source": "a.pdf", "page": 0}, {"source": "b.pdf", "page": 1}, SECOND),
        ({"source": "a.pdf", "page": 0, "total_pages": 1}, {"page": 1, "total_pages": 2}, SECOND),
        ({"source": "a.pdf", "page": 0}, {"page": 0}, SECOND),
        ({"source": "a.pdf", "page": 0}, {"page": 2}, SECOND),
        ({"source": "a.csv", "row": 0}, {"row": 1}, SECOND),
        ({"page": 0}, {"page": 1}, SECOND),
    ],
)
def test_only_consecutive_pages_of_one_source_are_joined(nlp, split, first, second, expected):
    metadatas = [first, first | second]
    texts, kept = zip(*split(nlp, metadatas), strict=True)
    assert texts == (FIRST, expected)
    assert all(given.items() <= own.items() for given, own in zip(metadatas, kept, strict=True))


LINE = "Context: Hilda Marsh (she)."


@pytest.mark.parametrize(("mode", "text"), [("context", f"{LINE}\n{SECOND}"), ("metadata", SECOND)])
def test_a_splitter_leaves_the_text_and_gives_a_line(nlp, mode, text):
    splitter = CorefTextSplitter(by_paragraph(), nlp, mode=mode)
    first, second = splitter.create_documents([TEXT])
    assert (first.page_content, first.metadata["context"]) == (FIRST, "")
    assert second.page_content == text
    assert second.metadata == {"entities": ["Hilda Marsh"], "context": LINE}
    own = splitter.create_documents([TEXT], [{"context": "mine"}])[1].metadata
    assert (own["context"], own["coref_context"]) == ("mine", LINE)


@pytest.mark.parametrize("mode", ["context", "metadata"])
def test_a_node_embeds_its_line_once(nlp, mode):
    parser = CorefNodeParser(MarkdownNodeParser(), nlp, mode=mode)
    first, second = parser([IndexDocument(text=PAGE)])
    plain = MarkdownNodeParser()([IndexDocument(text=PAGE)])
    assert second.text == (f"{LINE}\n" if mode == "context" else "") + plain[1].text
    assert second.metadata["context"] == LINE
    assert second.get_content(MetadataMode.EMBED).count(LINE) == 1
    assert first.get_content(MetadataMode.EMBED) == plain[0].get_content(MetadataMode.EMBED)


def test_a_line_before_html_is_escaped(nlp):
    page = "<p>Rain fell.</p><p>Brisk grew.</p>"
    settings = {"mode": "context", "known": [{"name": "Brisk & <Sons>", "aliases": ["Brisk"]}]}
    (marked,) = resolve_chunks(nlp, page, "html", ["<p>Brisk grew.</p>"], settings)
    assert marked.text == "Context: Brisk &amp; &lt;Sons&gt;.\n<p>Brisk grew.</p>"
    assert marked.context == "Context: Brisk & <Sons>."


@pytest.mark.filterwarnings("error")
def test_known_entries_reach_the_chunks_and_the_stored_parser(nlp, tmp_path):
    file = tmp_path / "known.csv"
    file.write_text("name,aliases\nHilda Thorne,Hilda Marsh\nNobody Here,\n")
    splitter = CorefTextSplitter(by_paragraph(), nlp, known=file)
    assert splitter.create_documents([TEXT])[1].metadata["entities"] == ["Hilda Thorne"]
    stored = CorefNodeParser(MarkdownNodeParser(), nlp, mode="context", known=file).to_dict()
    file.unlink()
    nodes = CorefNodeParser.from_dict(stored, nlp=nlp)([IndexDocument(text=PAGE)])
    assert nodes[1].text.startswith("Context: Hilda Thorne (")


def test_a_wrong_mode_or_budget_is_refused_at_once(nlp):
    with pytest.raises(ValueError, match="mode is 'prefix'"):
        CorefTextSplitter(by_paragraph(), nlp, mode="prefix")
    with pytest.raises(ValueError, match="mode='replace' writes none"):
        CorefTextSplitter(by_paragraph(), nlp, budget=80)
    with pytest.raises(ValueError, match="budget is '80'"):
        CorefNodeParser(MarkdownNodeParser(), nlp, mode="context", budget="80")
