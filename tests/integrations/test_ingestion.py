"""The adapters in real ingestion pipelines and an embedded Chroma, which contacts nothing."""

import asyncio
import pickle
import threading

import pytest
import spacy
from helpers import need_package, pipeline

for package in ("langchain_text_splitters", "langchain_chroma", "llama_index"):
    need_package(package)
need_package("llama_index.vector_stores")

import chromadb  # noqa: E402
from langchain_chroma import Chroma  # noqa: E402
from langchain_core.documents import Document as ChainDocument  # noqa: E402
from langchain_core.embeddings import DeterministicFakeEmbedding  # noqa: E402
from langchain_text_splitters import RecursiveCharacterTextSplitter  # noqa: E402
from llama_index.core import Document, MockEmbedding  # noqa: E402
from llama_index.core.ingestion import IngestionPipeline  # noqa: E402
from llama_index.core.ingestion.pipeline import get_transformation_hash  # noqa: E402
from llama_index.core.node_parser import (  # noqa: E402
    HierarchicalNodeParser,
    MarkdownNodeParser,
    SentenceSplitter,
    SentenceWindowNodeParser,
    TokenTextSplitter,
)
from llama_index.vector_stores.chroma import ChromaVectorStore  # noqa: E402

from spacy_coref_rank.integrations import chunks  # noqa: E402
from spacy_coref_rank.integrations.langchain import CorefTextSplitter  # noqa: E402
from spacy_coref_rank.integrations.llamaindex import CorefNodeParser  # noqa: E402

STANDS_ALONE = "Hilda Marsh bought a boat, and she painted it."
PAGE = (
    "# Lakes\n\nHilda Marsh lives by a lake.\n\n"
    "## Boats\n\nShe bought a boat, and she painted it.\n\n# 1\n\n```\nx = 1\n```\n"
)


@pytest.fixture
def chroma(tmp_path):
    return chromadb.PersistentClient(tmp_path, chromadb.Settings(anonymized_telemetry=False))


def langchain_splitter(nlp):
    return CorefTextSplitter(RecursiveCharacterTextSplitter(chunk_size=40, chunk_overlap=0), nlp)


def texts(parser):
    return [node.text for node in parser([Document(text=PAGE)])]


def key(parser):
    return get_transformation_hash([Document(text=PAGE)], parser)


def test_chroma_takes_langchains_chunks_and_filters_by_entity(nlp, chroma):
    documents = langchain_splitter(nlp).create_documents([PAGE, "Go on!"])
    store = Chroma("chunks", DeterministicFakeEmbedding(size=4), client=chroma)
    store.add_documents(documents)
    assert documents[-1].metadata == {} and len(store.get()["ids"]) == len(documents)
    found = store.similarity_search("boat", filter={"entities": {"$contains": "Hilda Marsh"}})
    assert len(found) == 2 and STANDS_ALONE in [document.page_content for document in found]


def test_chroma_takes_llamaindexs_nodes(nlp, chroma):
    store = ChromaVectorStore(chroma.create_collection("nodes", embedding_function=None))
    steps = [CorefNodeParser(MarkdownNodeParser(), nlp), MockEmbedding(embed_dim=4)]
    documents = [Document(text=PAGE), Document(text="Go on!")]
    nodes = IngestionPipeline(transformations=steps, vector_store=store).run(documents=documents)
    boats, nothing = (store.get_nodes([nodes[i].node_id])[0] for i in (1, -1))
    assert boats.text.endswith(STANDS_ALONE)
    assert "Hilda Marsh" in boats.metadata["entities"].split("; ")
    assert nothing.metadata["entities"] == ""


def test_workers_give_the_same_nodes_and_the_same_cache_key(nlp, monkeypatch):
    monkeypatch.setattr("multiprocessing.cpu_count", lambda: 2)
    parser = CorefNodeParser(MarkdownNodeParser(), nlp, persons={3, 1})
    ingestion = IngestionPipeline(transformations=[parser])
    documents = [Document(text=PAGE), Document(text=PAGE.replace("Hilda", "Rosa"))]
    nodes = ingestion.run(documents=documents, num_workers=2)
    assert [node.text for node in nodes] == [node.text for node in parser(documents)]
    assert nodes[1].text.endswith(STANDS_ALONE)
    if cached := ingestion.cache.cache.get_all(ingestion.cache.collection):  # by a new LlamaIndex
        assert key(parser) in cached


def test_pickling_harms_neither_the_copy_nor_the_original(nlp):
    parser = CorefNodeParser(SentenceWindowNodeParser(), nlp, format="markdown", min_score=0.1)
    before = texts(parser), key(parser)
    copy = pickle.loads(pickle.dumps(parser))
    assert (texts(copy), key(copy)) == (texts(parser), key(parser)) == before


@pytest.mark.parametrize(
    "make",
    [
        lambda: MarkdownNodeParser(header_path_separator=">"),
        lambda: SentenceSplitter(chunk_size=16, chunk_overlap=0),
        lambda: HierarchicalNodeParser.from_defaults([64, 16], chunk_overlap=2),
    ],
)
def test_a_wrapped_parser_loads_from_the_dict(nlp, make):
    parser = CorefNodeParser(make(), nlp, format="markdown", persons=(3,))
    loaded = CorefNodeParser.from_json(parser.to_json(), nlp=nlp)
    assert (texts(loaded), key(loaded)) == (texts(parser), key(parser))


def test_the_pipeline_loads_from_the_dict_or_is_asked_for(tmp_path):
    nlp = pipeline(lexicon={"Lake St. Anne": "female"}, threshold=0.2)
    nlp.disable_pipe("lemmatizer")
    parser = CorefNodeParser(MarkdownNodeParser(), nlp)
    stored = parser.to_json()
    assert parser.to_dict()["nlp"]["source"] == "en_core_web_sm"
    assert CorefNodeParser.from_json(stored).to_json() == stored

    nlp.get_pipe("coref_ranker").threshold = 0.5
    with pytest.raises(ValueError, match="changed after it was loaded.*nlp="):
        CorefNodeParser.from_dict(parser.to_dict())
    older = parser.to_dict()
    older["nlp"]["versions"]["spacy-coref-rank"] = "0.0.1"
    with pytest.warns(UserWarning, match="stored with .*0.0.1"):
        assert texts(CorefNodeParser.from_dict(older))[1].endswith(STANDS_ALONE)

    nlp.add_pipe("entity_ruler", before="ner").add_patterns([{"label": "ORG", "pattern": "Boats"}])
    nlp.to_disk(tmp_path)
    stored = CorefNodeParser(MarkdownNodeParser(), spacy.load(tmp_path)).to_json()
    assert CorefNodeParser.from_json(stored).to_json() == stored


@pytest.mark.parametrize("function", [{"tokenizer": str.split}, {"id_func": lambda i, doc: str(i)}])
def test_a_parser_that_a_dict_cannot_hold_is_asked_for(nlp, function):
    words = TokenTextSplitter(**function)
    stored = CorefNodeParser(words, nlp).to_dict()
    with pytest.raises(ValueError, match=f"its {next(iter(function))}. Pass it as parser="):
        CorefNodeParser.from_dict(stored, nlp=nlp)
    assert CorefNodeParser.from_dict(stored, nlp=nlp, parser=words).parser is words


def test_the_cache_key_follows_the_pipeline_its_weights_and_the_settings():
    nlp = pipeline()
    parser, ranker = CorefNodeParser(MarkdownNodeParser(), nlp), nlp.get_pipe("coref_ranker")
    keys = [key(parser)]
    texts(parser)
    assert key(parser) == keys[0]

    def retrain_the_tagger():
        layer = next(n for n in nlp.get_pipe("tagger").model.walk() if "b" in n.param_names)
        layer.set_param("b", layer.get_param("b") + 1)

    def retrain_the_ranker():
        part = ranker.weights.part("ranker")
        ranker.weights.put("ranker", type(part)(part.meta, {}))

    for change in (
        retrain_the_tagger,
        lambda: setattr(ranker, "threshold", 0.5),
        lambda: ranker.restore({"lexicon": {"Hilda": "male"}, "configured": None}),
        lambda: nlp.disable_pipe("ner"),
        lambda: nlp.add_pipe("entity_ruler", first=True),
        lambda: nlp.get_pipe("entity_ruler").add_patterns([{"label": "ORG", "pattern": "Boats"}]),
        lambda: nlp.tokenizer.add_special_case("lakes", [{"ORTH": "lake"}, {"ORTH": "s"}]),
        lambda: parser.settings.update(nominals=True),
        lambda: setattr(parser, "format", "text"),
        lambda: setattr(parser.parser, "header_path_separator", ">"),
        retrain_the_ranker,
    ):
        change()
        assert key(parser) not in keys
        keys.append(key(parser))


def test_a_cache_is_used_until_the_pipeline_changes(nlp, monkeypatch):
    parser = CorefNodeParser(MarkdownNodeParser(), nlp)
    ingestion = IngestionPipeline(transformations=[parser])
    first, again = (ingestion.run(documents=[Document(text=PAGE)]) for _ in range(2))
    monkeypatch.setattr(nlp.get_pipe("coref_ranker"), "threshold", 0.5)
    changed = ingestion.run(documents=[Document(text=PAGE)])
    assert first[0].node_id == again[0].node_id != changed[0].node_id


async def with_llamaindex(nlp):
    ingestion = IngestionPipeline(transformations=[CorefNodeParser(MarkdownNodeParser(), nlp)])
    return [node.text for node in await ingestion.arun(documents=[Document(text=PAGE)])]


async def with_langchain(nlp):
    documents = await langchain_splitter(nlp).atransform_documents([ChainDocument(PAGE)])
    return [document.page_content for document in documents]


@pytest.mark.parametrize("ingest", [with_llamaindex, with_langchain])
def test_the_event_loop_runs_while_documents_are_read(nlp, ingest, monkeypatch):
    read = chunks.read

    async def run():
        loop = asyncio.get_running_loop()

        def read_once_the_loop_answers(nlp, source, *format):
            if source:
                answered = threading.Event()
                loop.call_soon_threadsafe(answered.set)
                assert answered.wait(20), "the event loop is blocked"
            return read(nlp, source, *format)

        monkeypatch.setattr(chunks, "read", read_once_the_loop_answers)
        return await asyncio.gather(*(ingest(nlp) for _ in range(3)))

    first, *others = asyncio.run(run())
    assert others == [first, first] and any(text.endswith(STANDS_ALONE) for text in first)
