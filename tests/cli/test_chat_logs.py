"""A log with a message to a record is read whichever library wrote it."""

import pytest

from spacy_coref_rank.chat.messages import latest_first
from spacy_coref_rank.cli.chat_logs import with_chats_joined

LOGS = {
    "llamaindex": [{"role": "user", "blocks": [{"block_type": "text", "text": "Hello"}]}],
    "cohere": [{"role": "USER", "message": "Hello"}],
    "langchain": [{"type": "human", "content": "Hello"}],
    "langchain's dicts": [{"type": "human", "data": {"content": "Hello"}}],
    "responses": [{"type": "function_call", "call_id": "1"}, {"role": "user", "content": "Hello"}],
}


@pytest.mark.parametrize("log", LOGS.values(), ids=LOGS)
def test_a_librarys_messages_become_one_chat_beside_other_records(log):
    document = {"type": "tool", "content": "a hammer", "text": "It is heavy."}
    rows = with_chats_joined(enumerate([*log, document]), "text", "log", pytest.fail)
    assert [fields for _, fields in rows] == [document, {"messages": log}]
    assert [message.text for message in latest_first(log)] == ["Hello"]
