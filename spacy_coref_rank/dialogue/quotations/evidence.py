"""Gather the features of a conversation into the arrays that the model weighs."""

from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

import numpy as np

from ...annotations.prediction import Prediction
from ...core.arrays import Array
from ...mentions import schema as s
from .conversation import Conversation
from .cues import cue_features, find_beats
from .encoder_cues import Encoding, link_features, link_turn_features
from .idiolect import idiolect_features
from .people import NOBODY
from .presence import Feature, presence_features
from .turn_cues import nobody_features, turn_features


class Table(NamedTuple):
    """Named features. The first axis of ``values`` counts them."""

    names: list[str]
    values: Array

    @classmethod
    def of(cls, features: Iterable[Feature]) -> "Table":
        """Stack features of one shape."""
        names, values = zip(*features, strict=True)
        return cls(list(names), np.array(values, np.float32))


class Evidence(NamedTuple):
    """All that the model sees of some utterances."""

    presence: Table  # [feature, utterance, candidate]
    cues: Table  # the same
    turns: Table  # [feature, utterance]
    exists: Array  # [utterance, candidate]
    allowed: Array  # [utterance, candidate, role]: as the speaker, and as the addressee
    carried: Array  # see ``Lattice``
    starts_scene: Array


def evidence_of(talk: Conversation, prediction: Prediction, encoding: Encoding | None) -> Evidence:
    """Describe a conversation. The encoder's features are there only if ``encoding`` is."""
    beats, is_somebody = find_beats(talk), talk.candidates != NOBODY
    cues = chain(cue_features(talk, beats, prediction), idiolect_features(talk))
    turns = turn_features(talk, beats)
    if encoding:
        cues = chain(cues, link_features(talk, beats, encoding))
        turns = chain(turns, link_turn_features(talk, encoding))
    is_nobody = talk.exists & ~is_somebody
    cues = chain(
        ((name, values * is_somebody) for name, values in cues),
        ((name, values[:, None] * is_nobody) for name, values in nobody_features(talk)),
    )
    # Nobody has the presence of the first candidate, so that a text's length does not weigh on it.
    presence = Table.of(presence_features(talk))
    presence.values[:, :, 0] = presence.values[:, :, 1]
    presence.values[:, ~talk.exists] = 0
    may_speak = np.where(talk.is_settled[:, None], talk.is_cluster_of(talk.tag), talk.exists)
    may_speak[:, 0] &= (talk.tag < 0) | s.IS_GENDERED[talk.mentions["kind"][talk.tag]]
    may_listen = is_nobody | talk.people.is_person[talk.candidates]
    allowed = np.stack([may_speak, may_listen], axis=2)
    tables = presence, Table.of(cues), Table.of(turns)
    return Evidence(*tables, talk.exists, allowed, talk.carried(), talk.starts_scene)
