"""Features from the tuned encoder: its scores for links between mentions, and its word vectors."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...core.arrays import Array, softmax
from ...mentions import schema as s
from .conversation import Conversation
from .cues import Beats
from .presence import Feature, occurrences


class Encoding(NamedTuple):
    """What a tuned encoder says of a batch."""

    heads: Array  # the words that head a mention, in order
    vectors: Array  # [head, width]
    antecedents: Array  # [mention, rank]: the likeliest ones; -1 is none
    scores: Array  # [mention, rank]: having no antecedent scores 0

    def at(self, heads: Array) -> Array:
        """Return the vectors of some of the heads."""
        return self.vectors[self.heads.searchsorted(heads)]


def _links(encoding: Encoding, rows: Array) -> tuple[Array, Array]:
    """Return the antecedents of some mentions, and the probability of each."""
    scores = np.pad(encoding.scores[rows], ((0, 0), (0, 1)))
    return encoding.antecedents[rows], softmax(scores)[:, :-1] * (rows >= 0)[:, None]


def _first_quoted(talk: Conversation, kind: int) -> Array:
    chosen = np.flatnonzero(talk.mentions["kind"][talk.quoted] == kind)[::-1]
    rows = np.full(len(talk), -1, np.int64)
    rows[talk.quoted_in[chosen]] = talk.quoted[chosen]
    return rows


def _unit(vectors: Array) -> Array:
    vectors = vectors.astype(np.float32)
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-6)


def link_features(talk: Conversation, beats: Beats, encoding: Encoding) -> Iterator[Feature]:
    """Yield how strongly the encoder links the mentions around an utterance to each candidate."""
    people, mentions = talk.people, talk.mentions
    tag = np.where(talk.is_settled, -1, talk.tag)
    is_pronoun = s.IS_GENDERED[mentions["kind"][tag]]
    names = occurrences(talk, talk.narrated[people.is_naming[talk.narrated]])
    last = names.last(talk.candidates, talk.start[:, None])
    theirs = _unit(encoding.at(last)) * (last >= 0)[:, :, None]
    for what, rows in (
        ("the tag's pronoun", np.where(is_pronoun, tag, -1)),
        ("the tag's noun", np.where(is_pronoun, -1, tag)),
        ("the beat's subject", np.where(people.is_naming[beats.own], -1, beats.own)),
        ("its I", _first_quoted(talk, s.I_)),
        ("its you", _first_quoted(talk, s.YOU)),
    ):
        antecedents, chance = _links(encoding, rows)
        is_theirs = talk.candidates[:, :, None] == people.cluster[antecedents][:, None, :]
        is_participant = s.IS_PARTICIPANT[mentions["kind"][antecedents]]
        is_sure = ~is_participant | (mentions["quote"][antecedents] == 0)
        for how, chosen in (("mention", is_sure), ("name", people.is_naming[antecedents])):
            total = (is_theirs * (chance * chosen)[:, None, :]).sum(2)
            yield f"link from {what} to a {how}", np.sqrt(total)
        own = _unit(encoding.at(mentions["head"][rows])) * (rows >= 0)[:, None]
        yield f"likeness of {what} to the last name", 3 * np.einsum("ucw,uw->uc", theirs, own)


def link_turn_features(talk: Conversation, encoding: Encoding) -> Iterator[Feature]:
    """Yield how the encoder links an utterance's *I* and *you* to those of the one before."""
    kind, head = talk.mentions["kind"], talk.mentions["head"]
    for what, rows in (("I", _first_quoted(talk, s.I_)), ("you", _first_quoted(talk, s.YOU))):
        antecedents, chance = _links(encoding, rows)
        utterance = talk.utterance_of.take(head[antecedents] - talk.first_word, mode="clip")
        is_last = (utterance == talk.number[:, None] - 1) & (utterance >= 0)
        for other, other_kind in (("I", s.I_), ("you", s.YOU)):
            total = (chance * (is_last & (kind[antecedents] == other_kind))).sum(1)
            yield f"link from its {what} to the last {other}", np.sqrt(total)
