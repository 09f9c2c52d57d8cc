"""Known speakers: those that the user gives, and those that a transcript's labels name."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..core.arrays import Array, run_starts, string_id
from ..core.spans import SpeakerSpan
from ..english.wordlists import TITLES
from ..mentions import schema as s
from ..mentions.names import name_id
from ..syntax.words import Words


class LabelPlace(NamedTuple):
    """The words of a speaker's label, with its time and marks, and of the name in it."""

    start: int
    end: int
    name_start: int
    name_end: int


def word_voices(words: Words, speakers: Sequence[SpeakerSpan]) -> Array:
    """Return a hash of who says each word, or 0."""
    voice = np.zeros(len(words), np.int64)
    for start, end, name in speakers:
        voice[start:end] = _voice_id(name)
    return voice


def _voice_id(name: str) -> int:
    return string_id(name.casefold())


def add_labels(mentions: Array, at_head: Array, voice: Array, labels: Sequence[LabelPlace]) -> None:
    """Make each label the speaker of the mentions in its turn, and a person of the turn's party."""
    if not labels:
        return
    rows = np.array([at_head[at.name_start : at.name_end].max() for at in labels], np.int64)
    starts = np.array([label.name_start for label in labels], np.int64)
    latest = starts.searchsorted(mentions["head"], side="right") - 1
    is_labelled = (latest >= 0) & (voice[starts[latest]] == mentions["voice"])
    is_labelled &= rows[latest] >= mentions["document_start"]
    mentions["speaker"][is_labelled] = rows[latest][is_labelled]
    rows = rows[rows >= 0]
    mentions["party"][rows], mentions["party_is_sure"][rows] = mentions["voice"][rows], True
    mentions["semclass"][rows], mentions["animacy"][rows] = s.PERSON, s.ANIMATE
    mentions["role"][rows] = s.OTHER_ROLE


def add_parties(
    mentions: Array, words: Words, voice: Array, speakers: Sequence[SpeakerSpan]
) -> None:
    """Say which known speaker each *I*, each *you* and each speaker's name refers to."""
    _add_named_parties(mentions, words, speakers)
    is_direct = (mentions["quote"] == 0) & (mentions["voice"] != 0)
    first = is_direct & (mentions["kind"] == s.I_)
    mentions["party"][first], mentions["party_is_sure"][first] = mentions["voice"][first], True
    _add_listeners(mentions, words, voice, np.flatnonzero(is_direct & (mentions["kind"] == s.YOU)))


def _add_named_parties(mentions: Array, words: Words, speakers: Sequence[SpeakerSpan]) -> None:
    """A name is a speaker's if it is the whole of it, or a part that no other speaker shares."""
    whole: dict[tuple[int, int], set[int]] = defaultdict(set)
    parts: dict[tuple[int, int], set[int]] = defaultdict(set)
    for document, name in {(int(words.document[start]), name) for start, _, name in speakers}:
        lowers = name.lower().replace("_", " ").split()
        while len(lowers) > 1 and lowers[0] in TITLES:
            lowers = lowers[1:]
        whole[document, name_id(lowers)].add(_voice_id(name))
        for part in lowers[:1]:
            parts[document, name_id([part])].add(_voice_id(name))
    for row in np.flatnonzero((mentions["kind"] == s.NAME) & (mentions["party"] == 0)).tolist():
        key = int(words.document[mentions["head"][row]]), int(mentions["name"][row])
        bearers = whole.get(key) or parts.get(key, set())
        if len(bearers) == 1:
            (mentions["party"][row],) = bearers
            mentions["party_is_sure"][row] = True


def _add_listeners(mentions: Array, words: Words, voice: Array, rows: Array) -> None:
    """*You* is the speaker who is called by name, or else the one before, or else the one after."""
    spoken = np.flatnonzero(voice)
    runs = spoken[run_starts(voice[spoken]) | run_starts(words.document[spoken])]
    voices, document = voice[runs], words.document[runs]
    starts_document = run_starts(document)
    following = np.append(np.where(starts_document[1:], 0, voices[1:]), 0)
    other = np.where(starts_document, following, np.roll(voices, 1))
    head, addressee = mentions["head"][rows], mentions["addressee"][rows]
    run = runs.searchsorted(head, side="right") - 1
    called = np.where(addressee >= 0, mentions["party"][addressee], 0)
    is_called = (called != 0) & (called != voices[run])
    mentions["party"][rows] = np.where(is_called, called, other[run])
    # Among three or more with nobody called, and in "you know", the ranker decides.
    voices_in = np.bincount(np.unique(np.stack([document, voices]), axis=1)[0])
    is_dialogue = voices_in[document[run]] == 2
    is_filler = np.append(words.has_form({"know"}), False)[words.beside(head, 1)]
    mentions["party_is_sure"][rows] = (is_dialogue | is_called) & ~is_filler
