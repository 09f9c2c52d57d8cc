"""Logs with a message to a record, which hold one conversation or many."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from ..core.errors import CorpusError
from ..readers.encoding import OnError
from ..readers.size import MAX_CHARACTERS, too_long
from ..readers.tables import spelled_as

Row = tuple[int, dict[str, Any]]  # a record's line and fields

MAX_LOG = 5 * MAX_CHARACTERS  # conversations may be interleaved, so a log is held whole
_BODIES = ("content", "parts", "blocks", "message", "tool_calls", "function_call")
# LangChain's messages and some of OpenAI's Responses items have a type in place of a role.
_TYPES = ("human", "ai", "system", "tool", "function_call", "function_call_output", "reasoning")
_TYPED_BODIES = ("content", "data", "call_id", "summary")
_CONVERSATION = re.compile(
    r"(conversation|conv|convo|dialog|dialogue|thread|chat|session|ticket|channel|room)"
    r"(id|uuid|key)?"
)


def with_chats_joined(
    rows: Iterable[Row], text_field: str, source: str, on_error: OnError
) -> Iterator[Row]:
    """Yield the records that are no messages, then one with each conversation's ``messages``."""
    messages: list[Row] = []
    sizes: Counter[str] = Counter()
    total = 0
    for number, fields in rows:
        if not _is_message(fields, text_field):
            yield number, fields
            continue
        messages.append((number, fields))
        size, name = len(json.dumps(fields, ensure_ascii=False)), repr(_conversation_of(fields))
        sizes[name] += size
        total += size
        if sizes[name] > MAX_CHARACTERS:
            raise CorpusError.at(source, number, too_long("the conversation"))
        if total > MAX_LOG:
            raise CorpusError.at(source, number, too_long("the log", MAX_LOG))
    names = [_conversation_of(fields) for _, fields in messages]
    if not any(names):
        names = _by_user_or_id([fields for _, fields in messages]) or names
    example = next(filter(None, names), None)
    chats: dict[str, Row] = {}
    for (number, fields), ids in zip(messages, names, strict=True):
        if example and not ids:
            cause = f"the message has no {next(iter(example))!r}, so its conversation is unknown"
            on_error(CorpusError.at(source, number, cause))
            continue
        key = repr(sorted((field, str(value)) for field, value in ids.items()))
        chats.setdefault(key, (number, {**ids, "messages": []}))[1]["messages"].append(fields)
    yield from chats.values()


def _is_message(fields: dict[str, Any], text_field: str) -> bool:
    """Return whether a record is one message, and has no text or chat of its own."""
    others = ["messages", "turns", *spelled_as(text_field, fields)]
    if any(isinstance(fields.get(name), str | list) for name in others):
        return False
    if fields.get("role") is None:
        return fields.get("type") in _TYPES and not fields.keys().isdisjoint(_TYPED_BODIES)
    return not fields.keys().isdisjoint(_BODIES)


def _letters(name: str) -> str:
    return re.sub("[^a-z]", "", name.lower())


def _conversation_of(message: dict[str, Any]) -> dict[str, Any]:
    """Return the fields that name a message's conversation, which may lie in its ``metadata``."""
    metadata = message.get("metadata")
    fields = {**metadata, **message} if isinstance(metadata, dict) else message
    return {
        name: value
        for name, value in fields.items()
        if value not in (None, "") and _CONVERSATION.fullmatch(_letters(name))
    }


def _by_user_or_id(messages: list[dict[str, Any]]) -> list[dict[str, Any]] | None:
    """Return each message's user or id, if all have one and both sides share its values."""
    for name in messages[0] if messages else ():
        if _letters(name) in ("id", "user", "userid", "customerid"):
            values = [message.get(name) for message in messages]
            roles = {(repr(m.get(name)), repr(m.get("role") or m["type"])) for m in messages}
            if None not in values and len(roles) > len(set(map(repr, values))):
                return [{name: value} for value in values]
    return None
