"""Every chat library's messages are read, or refused by their number."""

import json
from types import SimpleNamespace

import pytest
from helpers import need_package

from spacy_coref_rank import rewrite
from spacy_coref_rank.chat.messages import latest_first

ASKED, ANSWER, NEXT = "Who was Marie Curie?", "Marie Curie was a physicist.", "Where was she born?"
OTHER = "What about Jane Austen?"  # said by neither party
URL = "https://example.com/a.png"


def text(words, kind="text"):
    return {"type": kind, "text": words}


def user(*content, field="content"):
    return {"role": "user", field: list(content)}


CHATS = {
    "openai chat": [
        {"role": "developer", "content": [text(OTHER)]},
        user(text(ASKED), {"type": "image_url", "image_url": {"url": URL}}),
        {
            "role": "assistant",
            "tool_calls": [
                {"id": "1", "type": "function", "function": {"name": "f", "arguments": OTHER}}
            ],
        },
        {"role": "tool", "tool_call_id": "1", "content": OTHER},
        {"role": "assistant", "content": ANSWER},
        {"role": "user", "content": NEXT},
    ],
    "openai responses": [
        user(text(ASKED, "input_text"), {"type": "input_image", "detail": "low", "file_id": "1"}),
        {"type": "reasoning", "id": "1", "summary": [text(OTHER, "summary_text")]},
        {"type": "function_call", "call_id": "1", "name": "f", "arguments": OTHER},
        {"type": "function_call_output", "call_id": "1", "output": OTHER},
        {"type": "file_search_call", "id": "1", "queries": [OTHER], "status": "completed"},
        {"type": "mcp_list_tools", "id": "1", "server_label": "a", "tools": []},
        {"id": "1"},
        {
            "type": "message",
            "id": "1",
            "status": "completed",
            "role": "assistant",
            "content": [{**text(ANSWER, "output_text"), "annotations": []}],
        },
        {"role": "user", "content": NEXT},
    ],
    "anthropic": [
        user({"type": "image", "source": {"type": "url", "url": URL}}, text(ASKED)),
        {
            "role": "assistant",
            "content": [
                {"type": "thinking", "thinking": OTHER, "signature": "a"},
                {"type": "tool_use", "id": "1", "name": "f", "input": {"text": OTHER}},
            ],
        },
        user({"type": "tool_result", "tool_use_id": "1", "content": [text(OTHER)]}),
        {"role": "assistant", "content": [text(ANSWER)]},
        user(text(NEXT)),
    ],
    "gemini": [
        {"parts": [{"text": ASKED}, {"fileData": {"fileUri": URL, "mimeType": "image/png"}}]},
        {
            "role": "model",
            "parts": [{"text": OTHER, "thought": True}, {"function_call": {"name": "f"}}],
        },
        user({"functionResponse": {"name": "f", "response": {"text": OTHER}}}, field="parts"),
        {"role": "model", "parts": [{"text": ANSWER}]},
        user({"text": NEXT}, field="parts"),
    ],
    "gemini interactions": [
        {"type": "user_input", "content": [text(ASKED)]},
        {"type": "thought", "summary": [text(OTHER)]},
        {"type": "function_result", "call_id": "1", "result": OTHER},
        {"type": "model_output", "content": [text(ANSWER)]},
        {"type": "user_input", "content": [text(NEXT)]},
    ],
    "bedrock": [
        user({"text": ASKED}, {"cachePoint": {"type": "default"}}),
        {
            "role": "assistant",
            "content": [
                {"reasoningContent": {"reasoningText": {"text": OTHER}}},
                {"toolUse": {"toolUseId": "1", "name": "f", "input": {}}},
            ],
        },
        user({"toolResult": {"toolUseId": "1", "content": [{"text": OTHER}]}}),
        {"role": "assistant", "content": [{"citationsContent": {"content": [{"text": ANSWER}]}}]},
        user(
            {"guardContent": {"text": {"text": OTHER, "qualifiers": ["grounding_source"]}}},
            {"guardContent": {"text": {"text": NEXT}}},
        ),
    ],
    "cohere 1": [
        {"role": "SYSTEM", "message": OTHER},
        {"role": "USER", "message": ASKED},
        {"role": "TOOL", "tool_results": []},
        {"role": "CHATBOT", "message": ANSWER},
        {"role": "USER", "message": NEXT},
    ],
    "cohere 2": [
        {"role": "user", "content": ASKED},
        {"role": "assistant", "tool_plan": OTHER, "tool_calls": [{"id": "1", "type": "function"}]},
        {"role": "tool", "tool_call_id": "1", "content": OTHER},
        {"role": "assistant", "content": [{"type": "thinking", "thinking": OTHER}, text(ANSWER)]},
        user(text(NEXT)),
    ],
    "vercel": [
        user(text(ASKED), {"type": "file", "mediaType": "image/png", "url": URL}, field="parts"),
        {
            "role": "assistant",
            "parts": [
                {"type": "step-start"},
                text(OTHER, "reasoning"),
                {"type": "tool-search", "toolCallId": "1", "input": {}, "output": OTHER},
                {"type": "data-note", "data": OTHER},
                text(ANSWER),
            ],
        },
        {"id": "3", "role": "user", "content": "", "parts": [text(NEXT)]},
    ],
    "pairs": [("system", OTHER), ("human", ASKED), ["ai", [text(ANSWER)]], ("user", NEXT)],
}


def heard(messages):
    return [(m.is_users, m.text) for m in latest_first(messages) if m.text][::-1]


def as_objects(messages):
    return json.loads(json.dumps(messages), object_hook=lambda fields: SimpleNamespace(**fields))


SAID = [(True, ASKED), (False, ANSWER), (True, NEXT)]


@pytest.mark.parametrize("messages", CHATS.values(), ids=CHATS)
def test_only_what_the_two_parties_say_is_read(nlp, messages):
    assert heard(messages) == SAID
    assert rewrite(nlp, messages) == "Where was Marie Curie born?"


@pytest.mark.parametrize("name", ["openai chat", "openai responses", "anthropic", "cohere 1"])
def test_objects_are_read_as_their_dicts_are(name):
    assert heard(as_objects(CHATS[name])) == SAID


def test_langchains_messages_chunks_and_dumps():
    need_package("langchain_core")
    from langchain_core import messages as lc
    from langchain_core.load import dumpd

    messages = [
        lc.SystemMessage(OTHER),
        lc.ChatMessage(role="user", content=[ASKED, text(OTHER, "text-plain")]),
        lc.AIMessage("", tool_calls=[{"name": "f", "args": {"text": OTHER}, "id": "1"}]),
        lc.ToolMessageChunk(OTHER, tool_call_id="1"),
        lc.RemoveMessage("1"),
        lc.AIMessageChunk("", chunk_position="last"),
        lc.AIMessageChunk(ANSWER[:8]),
        lc.AIMessageChunk([{**text(ANSWER[8:]), "index": 0}, {"index": 0}]),
        lc.HumanMessageChunk(NEXT),
    ]
    dumps = [dumpd(messages), [m.model_dump() for m in messages], lc.messages_to_dict(messages)]
    assert [heard(form) for form in (messages, *dumps)] == [SAID] * 4
    two = [lc.AIMessageChunk("Yes.", chunk_position="last"), lc.AIMessageChunk("No.")]
    assert heard(two) == [(False, "Yes."), (False, "No.")]


def test_llamaindexs_messages_and_dumps():
    need_package("llama_index")
    from llama_index.core.base.llms import types as li

    messages = [
        li.ChatMessage(OTHER, role="system"),
        li.ChatMessage([li.TextBlock(text=ASKED), li.ImageBlock(url=URL)]),
        li.ChatMessage([li.ToolCallBlock(tool_name="f", tool_kwargs=OTHER)], role="assistant"),
        li.ChatMessage(OTHER, role="tool"),
        li.ChatMessage(
            [li.ThinkingBlock(content=OTHER), li.TextBlock(text=ANSWER)], role="chatbot"
        ),
        li.ChatMessage(NEXT),
    ]
    dumps = [[m.model_dump(mode=mode) for m in messages] for mode in ("python", "json")]
    assert [heard(form) for form in (messages, *dumps)] == [SAID] * 3


def test_a_spoken_answer_is_read_from_its_transcript():
    spoken = {"role": "assistant", "content": None, "audio": {"id": "1", "transcript": ANSWER}}
    assert heard([spoken]) == [(False, ANSWER)]


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        (NEXT, r"\(str\) has no role"),
        (None, "has no role"),
        ({"from": "human", "value": NEXT}, r"\['from', 'value'\]\) has no role"),
        ({"type": "message", "content": NEXT}, "has the role 'message'"),
        ({"role": "narrator", "content": NEXT}, "has the role 'narrator'"),
        ({"role": 1, "content": NEXT}, "has the role 1"),
        (("Hello", "Hello there"), "has the role 'Hello'"),
        ({"role": "user", "text": NEXT}, "has its text in none of"),
        ({"role": "user", "content": None, "text": NEXT}, "has its text in none of"),
        (SimpleNamespace(role="user", body=NEXT), "has its text in none of"),
        ({"role": "user", "content": {"text": NEXT}}, "neither a string nor a list"),
        ({"role": "user", "content": NEXT.encode()}, "no known shape"),
        (user({"value": NEXT}), r"a part \(dict with \['value'\]\) of no known shape"),
        (user({"type": "text", "content": NEXT}), "no known shape"),
        (user({"type": "text", "text": {"value": NEXT}}), "no known shape"),
        (user(text(NEXT, "paragraph")), "no known shape"),
    ],
)
@pytest.mark.parametrize("later", [[], [user(NEXT)]])
def test_an_unknown_shape_is_refused_by_its_number(nlp, message, cause, later):
    with pytest.raises(ValueError, match=rf"^messages\[1\] .*{cause}") as refusal:
        rewrite(nlp, [user(ASKED), message, *later])
    assert NEXT not in str(refusal.value)
