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
    others = ["messages", "turns", *spelled_as(text_field, fields)]
    return (
        fields.get("role") is not None
        and not fields.keys().isdisjoint(("content", "parts", "tool_calls", "function_call"))
        and not any(isinstance(fields.get(name), str | list) for name in others)
    )


def _letters(name: str) -> str:
    return re.sub("[^a-z]", "", name.lower())


def _conversation_of(message: dict[str, Any]) -> dict[str, Any]:
    """The fields that name a message's conversation, which may lie in its ``metadata``."""
    metadata = message.get("metadata")
    fields = {**metadata, **message} if isinstance(metadata, dict) else message
    return {
        name: value
        for name, value in fields.items()
        if value not in (None, "") and _CONVERSATION.fullmatch(_letters(name))
    }


def _by_user_or_id(messages: list[dict[str, Any]]) -> list[dict[str, Any]] | None:
    """Another field parts conversations if all messages have it, and both sides share values."""
    for name in messages[0] if messages else ():
        if _letters(name) in ("id", "user", "userid", "customerid"):
            values = [message.get(name) for message in messages]
            roles = {(repr(m.get(name)), repr(m["role"])) for m in messages}
            if None not in values and len(roles) > len(set(map(repr, values))):
                return [{name: value} for value in values]
    return None
