"""Features of the step from one utterance to the next, which say whether the speaker changes."""

from collections.abc import Iterator

import numpy as np

from ...core.arrays import Array
from ...english.speech_words import (
    ANSWERING_VERBS,
    ASKING_VERBS,
    CONTINUING_VERBS,
    INTERRUPTING_VERBS,
    LINKING_WORDS,
    REPLY_WORDS,
)
from ...mentions import schema as s
from .conversation import Conversation
from .cues import Beats
from .presence import Feature
from .utterances import GAPS, NOTHING, SAME_PARAGRAPH, SHORT

SHORT_UTTERANCE = 8  # words, with the marks
_QUESTION, _EXCLAMATION = frozenset("?"), frozenset("!")


def _has_quoted(talk: Conversation, chosen: Array) -> Array:
    """Return whether each utterance holds one of the chosen quoted mentions."""
    return np.bincount(talk.quoted_in[chosen], minlength=len(talk)) > 0


def _conversational_share(talk: Conversation) -> float:
    """Return how much a document's quotations are talk, as in a story, and not statements."""
    kind, role = talk.mentions["kind"][talk.quoted], talk.mentions["role"][talk.quoted]
    is_talk = _has_quoted(talk, (kind == s.YOU) | (role == s.VOCATIVE))
    is_talk |= talk.is_among(talk.end - 2, _QUESTION | _EXCLAMATION)
    is_talk |= talk.end - talk.start <= SHORT_UTTERANCE
    return min(1.0, 2 * (float(is_talk.sum()) + 0.25) / (len(talk) + 1))


def turn_features(talk: Conversation, beats: Beats) -> Iterator[Feature]:
    """Yield the features, each with one value for each utterance."""
    gap = {name: talk.gap == number for number, name in enumerate(GAPS)}
    is_close = gap[SAME_PARAGRAPH] | gap[NOTHING] | gap[SHORT]
    is_tagged = talk.tag >= 0
    yield "any", np.ones(len(talk), bool)
    yield from ((f"after {name}", is_so) for name, is_so in gap.items())
    yield "tagged", is_tagged
    yield from ((f"tagged, after {name}", is_tagged & gap[name]) for name in GAPS[:2])
    yield "tagged by a pronoun", s.IS_GENDERED[talk.mentions["kind"][talk.tag]] & is_tagged
    yield "with a beat", beats.own >= 0
    opens_paragraph = talk.paragraph[talk.start - 1] != talk.paragraph[talk.start]
    yield "in the middle of a new paragraph", ~opens_paragraph & ~gap[SAME_PARAGRAPH]
    yield "answers", talk.is_among(talk.verb, ANSWERING_VERBS)
    yield "continues", talk.is_among(talk.verb, CONTINUING_VERBS)
    yield "interrupts", talk.is_among(talk.verb, INTERRUPTING_VERBS)
    asks = talk.is_among(talk.end - 2, _QUESTION) | talk.is_among(talk.verb, ASKING_VERBS)
    yield "asks", asks
    yield "after a question", np.roll(asks, 1) & is_close
    yield "opens as a reply", talk.is_among(talk.start + 1, REPLY_WORDS)
    yield "opens with a conjunction", talk.is_among(talk.start + 1, LINKING_WORDS)
    calls = _has_quoted(talk, talk.mentions["role"][talk.quoted] == s.VOCATIVE)
    yield "calls someone", calls
    yield "after a call", np.roll(calls, 1) & is_close
    says_you = _has_quoted(talk, talk.mentions["kind"][talk.quoted] == s.YOU)
    yield "after a you", np.roll(says_you, 1) & is_close
    yield "among statements", np.full(len(talk), 1 - _conversational_share(talk), np.float32)


def nobody_features(talk: Conversation) -> Iterator[Feature]:
    """Yield the features of the candidate who stands for nobody, or for somebody unlisted."""
    kind, role = talk.mentions["kind"][talk.quoted], talk.mentions["role"][talk.quoted]
    share = np.full(len(talk), _conversational_share(talk), np.float32)
    yield "nobody", share
    yield "nobody, with a tag", talk.tag >= 0
    yield "nobody, with a you", _has_quoted(talk, (kind == s.YOU) | (role == s.VOCATIVE))
    yield "nobody, among statements", 1 - share
