"""A chat's last message, made to stand alone as far as that is safe."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from spacy.language import Language

from ..annotations.views import Cluster
from ..core.spans import Offsets
from ..output.edits import Edit, apply_edits
from ..output.resolver import NO_CLUSTER
from ..pipeline import as_saved
from ..pipeline.coref_ranker import ranker_of
from ..readers.formats import read_source
from .anaphors import TOPIC
from .candidates import Mention
from .conversation import Conversation, Parse
from .history import excerpts
from .messages import Speaker, latest_first
from .model import PART, Decision, FollowUpModel, Judgement, decisions
from .wording import changes_for, phrase_of

LIKELY = 0.5  # the probability from which a word is taken to refer back


class FollowUp(NamedTuple):
    """A chat's last message, and what it needs from the earlier ones.

    The ranges in ``edits`` and ``unresolved`` count the characters of the message as it was sent.
    """

    text: str  # the message with its edits made
    edits: list[Edit]
    unresolved: list[Offsets]  # the words that refer back, and were left for doubt
    topic: str | None  # a phrase that the message is about and does not name

    @property
    def query(self) -> str:
        """The text followed by the topic, for a search."""
        return f"{self.text} {self.topic}" if self.topic else self.text


def follow_up(nlp: Language, messages: Iterable[Any], min_score: float | None = None) -> FollowUp:
    """Replace the words of a chat's last message that refer back, and report what is left.

    The messages are dicts with a ``role`` and a ``content``, or those of a chat library; any other
    shape raises a ``ValueError``. System and tool messages are not read. An edit is made if its
    probability is at least ``min_score``, whose default belongs to the model.
    """
    check_min_score(min_score)
    model = ranker_of(nlp).weights.load_or_bundled(PART, FollowUpModel.from_part)
    text, conversation = read_chat(nlp, messages)
    if conversation is None:
        return FollowUp(text, [], [], None)
    judged = [(decision, model.judge(decision)) for decision in decisions(conversation)]
    least = model.min_score if min_score is None else min_score
    return decide(conversation, judged, least, model.min_topic_score)


def rewrite(nlp: Language, messages: Iterable[Any]) -> str:
    """Return the text of a chat's last message, with names for the words that refer back."""
    return follow_up(nlp, messages).text


def check_min_score(min_score: float | None) -> None:
    """Raise a ``ValueError`` unless it is a probability or None."""
    if min_score is not None and not 0 <= min_score <= 1:
        raise ValueError(f"min_score is {min_score}; it is a probability, from 0 to 1.")


def read_chat(
    nlp: Language, messages: Iterable[Any], parse: Parse | None = None
) -> tuple[str, Conversation | None]:
    """Return the last message's text, and the analysed chat unless nothing can refer back."""
    if isinstance(messages, str | Mapping):
        raise TypeError(f"messages is a {type(messages).__name__}; give a list of messages.")
    chat = messages if isinstance(messages, Sequence) else list(messages)
    if not chat:
        raise ValueError("messages is empty; give at least one message.")
    said = latest_first(chat)
    last = next(said)
    if last.speaker is Speaker.NEITHER:
        return last.text, None
    question, history = read_source(last.text, "markdown"), excerpts(said)
    if not question.prose or not history:
        return last.text, None
    return last.text, Conversation(nlp, history, question, parse or as_saved.parse)


def decide(
    conversation: Conversation,
    judged: Iterable[tuple[Decision, Judgement]],
    min_score: float,
    min_topic_score: float,
) -> FollowUp:
    """Make the edits that are sure enough. Each thing is named once."""
    edits: list[Edit] = []
    unresolved: list[Offsets] = []
    named: set[frozenset[str]] = set()
    topics: list[tuple[float, Mention]] = []
    for decision, (refers, chances) in judged:
        source = decision.sources[chances.argmax()] if decision.sources else None
        score = float(chances.max(initial=0))
        if source and source.stems in named:
            continue
        if source and score >= min_topic_score and not source.stems <= conversation.asked:
            topics.append((score, source))
        if decision.anaphor.kind == TOPIC or refers < LIKELY:
            continue
        own = _edits(conversation, decision, source, score) if source and score >= min_score else []
        if source and own and not any(_overlap(one, other) for one in own for other in edits):
            edits += own
            named.add(source.stems)
        else:
            span = decision.anaphor.span
            at = conversation.starts[span.doc]
            unresolved.append(
                conversation.question.to_source(at + span.start_char, at + span.end_char)
            )
    edits.sort(key=lambda edit: edit.start_char)
    text = apply_edits(conversation.question.source, (edit[:3] for edit in edits))
    topic = phrase_of(max(topics, key=lambda t: t[0])[1]) if topics and not edits else None
    return FollowUp(text, edits, unresolved, topic)


def _edits(
    conversation: Conversation, decision: Decision, source: Mention, score: float
) -> list[Edit]:
    """Return the edits of an anaphor and its verbs, or none if any would touch markup."""
    question, span = conversation.question, decision.anaphor.span
    at = conversation.starts[span.doc]
    changes = [(at + a, at + b, text) for a, b, text in changes_for(decision.anaphor, source)]
    if not all(question.is_editable(start, end) for start, end, _ in changes):
        return []
    cluster = Cluster(
        NO_CLUSTER if source.cluster is None else source.cluster, [source.span, span]
    ).with_main(source.span)
    return [Edit(*question.to_source(a, b), text, cluster, score) for a, b, text in changes]


def _overlap(one: Edit, other: Edit) -> bool:
    return one.start_char < other.end_char and other.start_char < one.end_char
