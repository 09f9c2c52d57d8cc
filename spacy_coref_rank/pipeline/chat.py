"""A chat's last message, made to stand alone."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from ..output.edits import Change, apply_edits
from ..output.resolver import Resolver
from ..readers.formats import read_source
from . import as_saved
from .coref_ranker import CorefRanker, ranker_of
from .topics import follow_topics

# How much of a history is read.
RECENT = 24  # messages
SEARCHED = 2000  # older messages, among which the user's latest that name something are read too
NAMING = 3  # messages
MAX_PREVIOUS, MAX_EARLIER = 2000, 400  # characters of the message before the last, and of others

_SPEAKERS = {"user": True, "human": True, "assistant": False, "ai": False, "model": False}
_USER, _ASSISTANT = np.int32(1), np.int32(2)  # their voices
_NO_SPEAKERS = ("system", "developer", "tool", "function")
_TEXT_PARTS = ("text", "input_text", "output_text")
_HAS_NAME = re.compile(r"[a-z,] [A-Z]\w")
_LAST_BREAK = re.compile(r".*(?:[.!?]\s|\n)|.*\s", re.DOTALL)


class Message(NamedTuple):
    """What the user or the assistant said."""

    is_users: bool
    text: str


def rewrite(nlp: Language, messages: Iterable[Any]) -> str:
    """Return the text of a chat's last message, with names for the pronouns that need them.

    A message is a dict, or an object, with a ``role`` and a ``content``, which is a string or a
    list of parts. System and tool messages are not read. *I* and *you* stay.
    """
    ranker = ranker_of(nlp)
    if isinstance(messages, str | Mapping):
        raise TypeError(f"rewrite takes a list of messages, not {type(messages).__name__}.")
    chat = messages if isinstance(messages, Sequence) else list(messages)
    if not chat:
        raise ValueError("rewrite needs at least one message.")
    last = _spoken(chat, len(chat) - 1)
    if last is None:
        return _text(chat, len(chat) - 1)
    source = read_source(last.text, "markdown")
    own = as_saved.pieces_of(source)
    earlier = [
        (piece, message.is_users)
        for message in _history(chat)
        for piece in as_saved.pieces_of(read_source(message.text, "markdown"))
    ]
    if not own or not earlier:
        return last.text
    docs = list(as_saved.parse(nlp, [*(piece for piece, _ in earlier), *own]))
    by_user = [is_users for _, is_users in earlier] + [last.is_users] * len(own)
    # The history lies before the last message, which starts at 0.
    starts = [*accumulate(-len(piece.text) for piece, _ in reversed(earlier))][::-1]
    resolver = _resolver(ranker, docs, by_user, [*starts, *(piece.start for piece in own)])
    edits = resolver.edits(0, len(source.prose), once=True, editable=source.is_editable)
    changes: list[Change] = [(*source.to_source(e[0], e[1]), e.replacement) for e in edits]
    return apply_edits(last.text, changes)


def _resolver(
    ranker: CorefRanker, docs: Sequence[Doc], by_user: Sequence[bool], starts: Sequence[int]
) -> Resolver:
    """Rank the messages as one document, and let the topics decide its pronouns' clusters."""
    for doc in docs:
        ranker.check(doc)
    analysis = ranker.analyse(docs, one_document=True)
    ranked = ranker.rank(analysis, docs)
    cluster, groups = follow_topics(ranked, analysis.mentions, by_user)
    prediction = replace(
        ranked,
        cluster=cluster,
        score=np.full(len(ranked.score), np.nan, np.float32),  # these clusters are not the ranker's
        columns={"voice": np.where(by_user, _USER, _ASSISTANT)[ranked.doc]},
    )
    return Resolver(prediction, starts, groups=groups)


def _history(chat: Sequence[Any]) -> list[Message]:
    """Return the part that is read of what was said before the last message, in order.

    That is the recent messages, the user's latest before them that seem to name something, and
    the user's first, if those are few.
    """
    numbers = range(len(chat) - 2, max(len(chat) - 2 - SEARCHED, -1), -1)
    said = (message for number in numbers if (message := _spoken(chat, number)))
    latest_first = [message for message in said if message.text.strip()]
    older = [message for message in latest_first[RECENT:] if message.is_users]
    naming = [m for m in older if m is older[-1] or _HAS_NAME.search(m.text, 0, MAX_EARLIER)]
    kept = [*latest_first[:RECENT], *naming[:NAMING]]
    limits = [MAX_PREVIOUS, *[MAX_EARLIER] * len(kept)]
    return [_shortened(*pair) for pair in zip(kept, limits, strict=False)][::-1]


def _shortened(message: Message, limit: int) -> Message:
    """Keep the start, where a message says what it is about, and end it at a break."""
    if len(message.text) <= limit:
        return message
    start = _LAST_BREAK.match(message.text, 0, limit)
    return message._replace(text=start[0] if start else message.text[:limit])


def _field(item: Any, name: str) -> Any:
    return item.get(name) if isinstance(item, Mapping) else getattr(item, name, None)


def _spoken(chat: Sequence[Any], number: int) -> Message | None:
    """Return a message of the user or the assistant, and None for any other role's."""
    role = _field(chat[number], "role") or _field(chat[number], "type")
    if isinstance(role, str) and role.lower() in _SPEAKERS:
        return Message(_SPEAKERS[role.lower()], _text(chat, number))
    if isinstance(role, str) and role.lower().startswith(_NO_SPEAKERS):
        return None
    raise ValueError(
        f"messages[{number}] has the role {role!r}. A message needs a 'role' of user, assistant, "
        f"{', '.join(_NO_SPEAKERS)}, and a 'content'."
    )


def _text(chat: Sequence[Any], number: int) -> str:
    """Return a message's content, or its text parts with a line break between."""
    content = _field(chat[number], "content")
    if content is None or isinstance(content, str):
        return content or ""
    if isinstance(content, list | tuple):
        parts = [
            part if isinstance(part, str) else _field(part, "text")
            for part in content
            if isinstance(part, str) or _field(part, "type") in _TEXT_PARTS
        ]
        if all(isinstance(part, str) for part in parts):
            return "\n".join(parts)
    raise ValueError(
        f"The content of messages[{number}] is neither a string nor a list of parts such as "
        "{'type': 'text', 'text': 'Hello'}."
    )
