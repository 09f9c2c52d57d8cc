"""Who said what, in the messages of any chat library. No such library is imported.

The libraries share one outline: a role, and a string or a list of parts. They differ in what they
call these, and each has a dict and an object for the same shape. What fits no shape is refused,
since a question that is read as empty is lost without a trace.
"""

import re
import reprlib
from collections.abc import Iterator, Mapping, Sequence
from enum import Enum
from typing import Any, NamedTuple


class Speaker(Enum):
    """Whose words a message holds."""

    USER = "user"
    ASSISTANT = "assistant"
    NEITHER = "neither"  # instructions, tools and reasoning


class Message(NamedTuple):
    """The words of one message. Only the last of a chat is given out if neither party spoke it."""

    speaker: Speaker
    text: str

    @property
    def is_users(self) -> bool:
        """Whether the user said it."""
        return self.speaker is Speaker.USER


# "user_input" and "model_output" are steps of Gemini's Interactions; "chatbot" is Cohere's.
_SPEAKERS = {
    **dict.fromkeys(("user", "human", "user_input"), Speaker.USER),
    **dict.fromkeys(("assistant", "ai", "model", "chatbot", "model_output"), Speaker.ASSISTANT),
}
# Other roles, and the types of OpenAI's Responses items and Gemini's steps, which have no role.
# Each new tool adds types, so those are known by their form.
_NO_SPEAKER = re.compile(
    r"(system|developer|tool|function|mcp_|reasoning|compaction|program).*"
    r"|.*_(call|call_output|result)"
    r"|data|remove|thought|item_reference|additional_tools|configuration_update"
    r"|current_time_reminder"
)
# Most libraries; Gemini and Vercel's UIMessage; LlamaIndex; Cohere's first API.
_BODIES = ("content", "parts", "blocks", "message")
_IN_PLACE_OF_A_BODY = ("tool_calls", "function_call", "audio", "refusal")

_TEXT_PARTS = ("text", "input_text", "output_text", "text_delta")
_UNSPOKEN_TEXT_PARTS = ("reasoning", "reasoning_text", "thinking", "text-plain", "file")
# A part of Gemini's or Bedrock's has no type, and is known by the field that it fills.
_UNSPOKEN_FIELDS = """
    inline_data file_data function_call function_response executable_code code_execution_result
    tool_call tool_response thought_signature
    image document video audio tool_use tool_result cache_point reasoning_content search_result
    tool_addition tool_removal
""".split()


class _UnknownShape(Exception):
    """Says what is wrong with a message, in words that follow its name."""


def latest_first(messages: Sequence[Any]) -> Iterator[Message]:
    """Yield the last message, and then what the user and the assistant said before it.

    Streamed chunks are joined. A message is looked at only when it is asked for, or follows one
    that is, and a ``ValueError`` names it if its shape is unknown.
    """
    number = last = len(messages) - 1
    while number >= 0:
        try:
            message = _unwrapped(messages[number])
            speaker = _speaker(message)
            is_wanted = speaker is not Speaker.NEITHER or number == last
            texts = [_text(message, speaker)] if is_wanted else []
            while texts and number and _continues(message, _unwrapped(messages[number - 1])):
                number -= 1
                message = _unwrapped(messages[number])
                texts.append(_text(message, speaker))
        except _UnknownShape as error:
            raise ValueError(f"messages[{number}] {error}") from None
        if is_wanted:
            yield Message(speaker, "".join(reversed(texts)))
        number -= 1


def _field(item: Any, name: str) -> Any:
    """Return a field, which a dict may spell as JSON APIs do: ``toolUse`` for ``tool_use``."""
    if not isinstance(item, Mapping):
        return getattr(item, name, None)
    if name in item or "_" not in name:
        return item.get(name)
    first, *rest = name.split("_")
    return item.get(first + "".join(map(str.title, rest)))


def _has(item: Any, name: str) -> bool:
    return name in item if isinstance(item, Mapping) else hasattr(item, name)


def _filled(item: Any) -> set[str] | None:
    """Return the names of the fields that have a value, or None for what has no fields."""
    fields = item if isinstance(item, Mapping) else getattr(item, "__dict__", None)
    return None if fields is None else {str(key) for key in fields if fields[key] is not None}


def _outline(item: Any) -> str:
    """Describe an item without its values, which may be private or long."""
    names = _filled(item)
    return type(item).__name__ + (f" with {reprlib.repr(sorted(names))}" if names else "")


def _unwrapped(message: Any) -> Any:
    """Open LangChain's pairs, and the envelopes of its ``messages_to_dict`` and ``dumpd``."""
    if _has(message, "role"):
        return message
    if isinstance(message, list | tuple) and len(message) == 2:
        return {"role": message[0], "content": message[1]}
    match message:
        case {"lc": 1, "id": [*_, str(kind)], "kwargs": {**fields}}:
            return {"type": kind, **fields}
        case {"type": str(kind), "data": {**fields}} if "content" not in message:
            return {"type": kind, **fields}
    return message


def _speaker(message: Any) -> Speaker:
    role = _field(message, "role") or _field(message, "type")
    if role is None:
        if _has(message, "parts"):  # Gemini's default
            return Speaker.USER
        if _filled(message) == {"id"}:  # OpenAI's reference to an item
            return Speaker.NEITHER
        raise _UnknownShape(
            f"({_outline(message)}) has no role. Give a message such as "
            "{'role': 'user', 'content': 'Hello'}."
        )
    if isinstance(role, str):
        name = role.lower().removesuffix("chunk").removesuffix("message")  # "AIMessageChunk"
        if name in _SPEAKERS:
            return _SPEAKERS[name]
        if _NO_SPEAKER.fullmatch(name):
            return Speaker.NEITHER
    raise _UnknownShape(
        f"has the role {reprlib.repr(role)}. Give it the role 'user', 'assistant', 'system' or "
        "'tool'."
    )


def _continues(message: Any, earlier: Any) -> bool:
    """Return whether two messages are chunks of one of LangChain's streams."""
    kind = _field(message, "type")
    return (
        isinstance(kind, str)
        and kind.endswith("MessageChunk")
        and (kind, _field(message, "role")) == (_field(earlier, "type"), _field(earlier, "role"))
        and _field(earlier, "chunk_position") != "last"
    )


def _text(message: Any, speaker: Speaker) -> str:
    """Return a message's string, or its text parts with a line break between."""
    bodies = (_field(message, name) for name in _BODIES)
    body = next((body for body in bodies if body not in (None, "", [])), None)
    if body is None:
        if speaker is Speaker.NEITHER or _says_nothing(message):
            return _field(_field(message, "audio"), "transcript") or ""
        raise _UnknownShape(
            f"({_outline(message)}) has its text in none of {', '.join(map(repr, _BODIES))}."
        )
    if isinstance(body, str):
        return body
    if not isinstance(body, Sequence):
        raise _UnknownShape(
            f"has content ({_outline(body)}) that is neither a string nor a list of parts such as "
            "{'type': 'text', 'text': 'Hello'}."
        )
    return "\n".join(text for part in body for text in _texts_of(part) if text)


def _says_nothing(message: Any) -> bool:
    """Return whether a message without a body is empty, and keeps its text nowhere else."""
    return not _field(message, "text") and (
        any(_has(message, name) for name in _BODIES)
        or any(_field(message, name) for name in _IN_PLACE_OF_A_BODY)
        or _filled(message) in ({"role"}, {"type"})
    )


def _texts_of(part: Any) -> list[str]:
    """Return what a part says: nothing for an image, a document, a tool's call or a thought."""
    if isinstance(part, str):
        return [part]
    kind, text = _field(part, "type") or _field(part, "block_type"), _field(part, "text")
    if kind in _UNSPOKEN_TEXT_PARTS or _field(part, "thought"):
        return []
    if isinstance(text, str) and (kind is None or kind in _TEXT_PARTS):
        return [text]
    if text is None and kind is None:
        return _texts_within(part)
    if text is None and kind not in _TEXT_PARTS:
        return []
    raise _unknown_part(part)


def _texts_within(part: Any) -> list[str]:
    """Bedrock wraps the text that a guardrail checks, and the text that has citations."""
    if guarded := _field(part, "guard_content"):
        inner = _field(guarded, "text")
        is_source = "grounding_source" in (_field(inner, "qualifiers") or ())
        return [] if inner is None or is_source else _texts_of(inner)
    if cited := _field(part, "citations_content"):
        return [text for inner in _field(cited, "content") or () for text in _texts_of(inner)]
    is_unspoken = any(_field(part, name) is not None for name in _UNSPOKEN_FIELDS)
    if is_unspoken or _filled(part) in (set(), {"index"}):  # a stream numbers its parts
        return []
    raise _unknown_part(part)


def _unknown_part(part: Any) -> _UnknownShape:
    return _UnknownShape(
        f"has a part ({_outline(part)}) of no known shape. Give text as "
        "{'type': 'text', 'text': 'Hello'}."
    )
