"""A chat's last message, made to stand alone."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, islice
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from ..output.edits import Change, apply_edits
from ..output.resolver import Resolver
from ..pipeline import as_saved
from ..pipeline.coref_ranker import CorefRanker, ranker_of
from ..readers.formats import read_source
from .messages import Message, Speaker, latest_first
from .topics import follow_topics

# How much of a history is read.
RECENT = 24  # messages
SEARCHED = 2000  # older messages, among which the user's latest that name something are read too
NAMING = 3  # messages
MAX_PREVIOUS, MAX_EARLIER = 2000, 400  # characters of the message before the last, and of others

_USER, _ASSISTANT = np.int32(1), np.int32(2)  # their voices
_HAS_NAME = re.compile(r"[a-z,] [A-Z]\w")
_LAST_BREAK = re.compile(r".*(?:[.!?]\s|\n)|.*\s", re.DOTALL)


def rewrite(nlp: Language, messages: Iterable[Any]) -> str:
    """Return the text of a chat's last message, with names for the pronouns that need them.

    The messages are dicts with a ``role`` and a ``content``, or those of a chat library; any other
    shape raises a ``ValueError``. System and tool messages are not read. *I* and *you* stay.
    """
    ranker = ranker_of(nlp)
    if isinstance(messages, str | Mapping):
        raise TypeError(f"rewrite takes a list of messages, not {type(messages).__name__}.")
    chat = messages if isinstance(messages, Sequence) else list(messages)
    if not chat:
        raise ValueError("rewrite needs at least one message.")
    said = latest_first(chat)
    last = next(said)
    if last.speaker is Speaker.NEITHER:
        return last.text
    source = read_source(last.text, "markdown")
    own = as_saved.pieces_of(source)
    earlier = [
        (piece, message.is_users)
        for message in _history(said)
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


def _history(said: Iterator[Message]) -> list[Message]:
    """Return the part that is read of what was said before the last message, in order.

    That is the recent messages, the user's latest before them that seem to name something, and
    the user's first, if those are few.
    """
    worded = [message for message in islice(said, SEARCHED) if message.text.strip()]
    older = [message for message in worded[RECENT:] if message.is_users]
    naming = [m for m in older if m is older[-1] or _HAS_NAME.search(m.text, 0, MAX_EARLIER)]
    kept = [*worded[:RECENT], *naming[:NAMING]]
    limits = [MAX_PREVIOUS, *[MAX_EARLIER] * len(kept)]
    return [_shortened(*pair) for pair in zip(kept, limits, strict=False)][::-1]


def _shortened(message: Message, limit: int) -> Message:
    """Keep the start, where a message says what it is about, and end it at a break."""
    if len(message.text) <= limit:
        return message
    start = _LAST_BREAK.match(message.text, 0, limit)
    return message._replace(text=start[0] if start else message.text[:limit])
