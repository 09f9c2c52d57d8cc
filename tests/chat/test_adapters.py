"""The runnable and the query transform stand where a condensing prompt would."""

import asyncio

import pytest
from helpers import need_package, pipeline

HISTORY = [("user", "Who was Marie Curie?"), ("assistant", "Marie Curie was a physicist.")]
DRUG = [("user", "What is ibuprofen?"), ("assistant", "Ibuprofen is a painkiller.")]
ASKED, REWRITTEN = "Where was she born?", "Where was Marie Curie born?"
DOUBTFUL = "Where was he born?"


@pytest.fixture(scope="module")
def fast():
    return pipeline(pretrained="fast")


@pytest.fixture
def rewriter():
    need_package("langchain_core")
    from spacy_coref_rank.integrations.langchain_chat import CorefQuestionRewriter

    return CorefQuestionRewriter


@pytest.fixture
def transform():
    need_package("llama_index")
    from spacy_coref_rank.integrations.llamaindex_chat import CorefQueryTransform

    return CorefQueryTransform


def test_the_runnable_takes_the_inputs_of_chains(rewriter, fast):
    messages = [*HISTORY, ("user", ASKED)]
    inputs = [
        {"input": ASKED, "chat_history": HISTORY},
        {"question": ASKED, "history": HISTORY},
        {"messages": messages},
        messages,
    ]
    chain = rewriter(fast) | str.upper
    assert chain.batch(inputs) == [REWRITTEN.upper()] * 4
    assert asyncio.run(chain.ainvoke(messages)) == REWRITTEN.upper()
    assert rewriter(fast).invoke({"input": ASKED}) == rewriter(fast).invoke(ASKED) == ASKED
    with pytest.raises(ValueError, match=r"keys \['text'\]"):
        chain.invoke({"text": ASKED})
    with pytest.raises(TypeError, match="who spoke"):
        chain.invoke({"input": ASKED, "chat_history": "Human: Hello"})


def test_the_runnable_adds_the_topic_and_passes_on_only_doubtful_questions(rewriter, fast):
    from langchain_core.runnables import RunnableLambda

    effects = {"input": "What are the side effects?", "chat_history": DRUG}
    assert rewriter(fast).invoke(effects) == "What are the side effects? ibuprofen"
    assert rewriter(fast, with_topic=False).invoke(effects) == effects["input"]
    chain = rewriter(fast, fallback=RunnableLambda(lambda input: f"condensed {input['input']}"))
    assert chain.invoke({"input": ASKED, "chat_history": HISTORY}) == REWRITTEN
    assert chain.invoke({"input": DOUBTFUL, "chat_history": HISTORY}) == f"condensed {DOUBTFUL}"


def test_the_transform_changes_what_a_retriever_embeds(transform, fast):
    from llama_index.core.llms import ChatMessage
    from llama_index.core.memory import ChatMemoryBuffer
    from llama_index.core.schema import QueryBundle

    messages = [ChatMessage(text, role=role) for role, text in HISTORY]
    memory = ChatMemoryBuffer.from_defaults(messages, tokenizer_fn=str.split)
    assert transform(memory, fast)(ASKED).embedding_strs == [REWRITTEN]
    memory.put(ChatMessage(ASKED))
    bundle = transform(memory, fast)(QueryBundle(ASKED, embedding=[1.0]))
    assert (bundle.query_str, bundle.embedding) == (REWRITTEN, None)
    assert transform(nlp=fast)(ASKED, {"chat_history": HISTORY}).query_str == REWRITTEN
    with pytest.raises(ValueError, match="has no chat"):
        transform(nlp=fast)(ASKED)


def test_the_transform_follows_a_growing_list_and_falls_back_in_doubt(transform, fast):
    from llama_index.core.indices.query.query_transform.base import IdentityQueryTransform
    from llama_index.core.schema import QueryBundle

    class Condensing(IdentityQueryTransform):
        def _run(self, query_bundle, metadata):
            return QueryBundle(f"condensed from {len(metadata['chat_history'])}")

    history = []
    own = transform(history, fast, fallback=Condensing())
    assert own(ASKED).query_str == ASKED
    history += HISTORY
    assert [own(asked).query_str for asked in (ASKED, DOUBTFUL)] == [REWRITTEN, "condensed from 2"]
