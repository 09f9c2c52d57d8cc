"""Who speaks and to whom: known speakers, ``NAME:`` labels, quotations and vocatives."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from ..core.arrays import Array, run_starts, string_id
from ..core.spans import SpeakerSpan
from ..core.weights import Weights
from ..english.wordlists import FIELD_LABELS, SPEECH_VERBS, TITLES
from ..syntax.labels import DEP, ENTITY, PUNCTUATION, TAG
from ..syntax.words import DIGITS, TITLE, UPPER, Words
from . import schema as s
from .names import name_id

MAX_LABEL = 5  # words
NEAR = 8  # words between a quotation and its verb of speech

_MARKS = frozenset(['"', "'", "``", "''", "«", "»"])
_LOOSE = DEP.among("npadvmod intj dep ROOT appos nsubj attr dobj conj ccomp advmod")
_NOT_ADDRESSED = ENTITY.among("GPE LOC DATE TIME NORP CARDINAL MONEY PERCENT")


def _voice_id(name: str) -> int:
    """Equal to the ``name`` of a mention that spells it."""
    words = name.lower().replace("_", " ").split()
    while len(words) > 1 and words[0] in TITLES:
        words = words[1:]
    return name_id(words)


def transcript_labels(words: Words) -> list[tuple[int, int]]:
    """The ``NAME`` of each line that starts ``NAME:``, in documents with two such lines or more."""
    labels = defaultdict(list)
    for colon in np.flatnonzero(words.has_form(frozenset(":"))).tolist():
        for start in range(colon - 1, max(colon - MAX_LABEL, 0) - 1, -1):
            form = words.spelling(start)
            if (
                words.newlines[start + 1]
                or form.lower in FIELD_LABELS
                or (form.shape not in (TITLE, UPPER, DIGITS) and form.lower != ".")
            ):
                break
            if words.newlines[start]:
                if form.shape != DIGITS:
                    labels[words.document[start]].append((start, colon))
                break
    return [label for found in labels.values() if len(found) > 1 for label in found]


def _quotations(words: Words, turn: Array) -> Iterator[tuple[int, int]]:
    """Outermost quotations, as word ranges. Spacing tells opening marks from closing ones."""
    opened, mark = -1, ""
    for word in np.flatnonzero(words.has_form(_MARKS)).tolist():
        if opened >= 0 and turn[word] != turn[opened]:
            yield opened, int(turn.searchsorted(turn[opened] + 1))
            opened = -1
        single = words.spelling(word).lower == "'"
        tight_left = not words.newlines[word] and words.end_char[word - 1] == words.start_char[word]
        tight_right = word + 1 < len(words) and words.end_char[word] == words.start_char[word + 1]
        if opened < 0:
            if tight_right and not tight_left if single else tight_right or not tight_left:
                opened, mark = word, words.spelling(word).lower
        elif single != (mark == "'"):
            continue
        elif tight_right and not tight_left:  # the last one was never closed
            if not single:
                opened = word
        elif not single or PUNCTUATION[words.tag[word - 1]] or words.tag[word] != TAG["POS"]:
            yield opened, word + 1
            opened = -1
    if opened >= 0 and mark != "'":
        yield opened, int(turn.searchsorted(turn[opened] + 1))


def add_dialogue(
    mentions: Array, words: Words, at_head: Array, speakers: Sequence[SpeakerSpan], weights: Weights
) -> object:
    """``at_head`` gives the mention that each word heads, or -1."""
    voice, label_of = np.zeros(len(words), np.int64), np.full(len(words), -1)
    label_starts = np.zeros(len(words), bool)
    labels = transcript_labels(words)
    for (start, colon), following in zip(labels, [*labels[1:], (len(words), 0)], strict=False):
        end = min(following[0], words.document.searchsorted(words.document[start] + 1))
        voice[start:end] = string_id(" ".join(words.spelling(w).lower for w in range(start, colon)))
        label_starts[start] = True
        label_of[start:end] = mention = at_head[start:colon].max()
        if mention >= 0:
            mentions["party"][mention] = voice[start]
    voices = {}
    for start, end, name in speakers:
        voice[start:end] = string_id(name)
        voices[words.document[start], _voice_id(name)] = string_id(name)
    turn = np.cumsum(
        run_starts(words.paragraph) & (voice == 0)
        | run_starts(voice)
        | run_starts(words.document)
        | label_starts
    )
    head = mentions["head"]
    mentions["turn"], mentions["voice"] = turn[head], voice[head]
    mentions["speaker"], mentions["addressee"] = label_of[head], -1
    quotes = [(start, end) for start, end in _quotations(words, turn) if end - start > 3]
    quote = np.zeros(len(words), np.int64)
    for number, (start, end) in enumerate(quotes, 1):
        quote[start:end] = number
    mentions["quote"] = quote[head]
    _add_vocatives(mentions, words)
    if quotes:
        _attribute(mentions, words, at_head, quotes, quote, turn)
    if voice.any():
        _add_parties(mentions, words, voice, turn, voices)
    return None


def _add_vocatives(mentions: Array, words: Words) -> None:
    """A vocative is the addressee of its turn or quotation, and likely the next turn's speaker."""
    before, after = words.beside(mentions["start"], -1), words.beside(mentions["end"] - 1, 1)
    head, kind = mentions["head"], mentions["kind"]
    governor = mentions["governor"]
    set_off = (
        (before < 0)
        | PUNCTUATION[words.tag[before]]
        | (words.tag[before] == TAG["UH"])
        | (words.dep[head] == DEP["npadvmod"])
    ) & ((after < 0) | PUNCTUATION[words.tag[after]])
    speaks = np.zeros(len(words.segment_offsets), bool)
    speaks[mentions["segment"][(kind <= s.YOU) | (mentions["quote"] > 0)]] = True
    speaks[words.segment[(words.tag == TAG["VB"]) & (words.head < 0)]] = True
    speaks[words.segment[words.has_form(frozenset("?!"))]] = True
    described = ((words.dep[head] == DEP["appos"]) | (words.dep[head] == DEP["conj"])) & (
        np.isin(words.tag[governor], (TAG["NNP"], TAG["NN"], TAG["NNS"]))
    )
    vocative = np.flatnonzero(
        set_off
        & ~described
        & speaks[mentions["segment"]]
        & _LOOSE[words.dep[head]]
        & (mentions["end"] - mentions["start"] <= 4)
        & ~_NOT_ADDRESSED[words.entity[head]]
        & ((kind == s.NAME) | (kind >= s.BARE_SINGULAR) & (mentions["semclass"] == s.PERSON))
    )
    if not len(vocative):
        return
    mentions["role"][vocative] = s.VOCATIVE
    everyone = np.arange(len(mentions))
    at = vocative.searchsorted(everyone)
    earlier, later = vocative[np.maximum(at - 1, 0)], vocative[np.minimum(at, len(vocative) - 1)]
    for other, scope in ((later, "turn"), (earlier, "turn"), (later, "segment")):
        shared = (mentions[scope][other] == mentions[scope]) & (
            (mentions["quote"][other] > 0) == (mentions["quote"] > 0)
        )
        mentions["addressee"][shared] = other[shared]
    answers = (
        (mentions["turn"][earlier] == mentions["turn"] - 1)
        & (mentions["speaker"] < 0)
        & (mentions["quote"] == 0)
        & (mentions["quote"][earlier] == 0)
        & (earlier >= mentions["document_start"])
    )
    mentions["speaker"][answers] = earlier[answers]


def _attribute(
    mentions: Array,
    words: Words,
    at_head: Array,
    quotes: list[tuple[int, int]],
    quote: Array,
    turn: Array,
) -> None:
    """By a verb of speech nearby; else the turn's other quotations, its subject, or alternation."""
    tree = words.dependencies
    subject = np.append(tree.child("nsubj"), -1)
    verbs = np.flatnonzero(words.has_form(SPEECH_VERBS) & (quote == 0)).tolist()
    said_by: dict[int, int] = {}
    for verb in verbs:
        nearby = range(verb + 1, min(verb + 6, len(words)))
        inverted = verb > 0 and (quote[verb - 1] or words.tag[verb - 1] == TAG[","])
        after = next(
            (
                w
                for w in nearby
                if at_head[w] >= 0
                and not quote[w]
                and words.dep[w] != DEP["compound"]
                and words.dep[w] != DEP["poss"]
            ),
            -1,
        )
        for word in (
            subject[verb],
            after if inverted else -1,
            subject[tree.parent[verb]],
            verb - 1,
        ):
            if word >= 0 and at_head[word] >= 0 and not quote[word]:
                said_by[verb] = at_head[word]
                break
    verb_at = np.array(list(said_by), np.int64)
    speaker = np.full(len(quotes) + 1, -1)
    for number, (start, end) in enumerate(quotes, 1):
        near = [
            (max(start - verb, verb - end + 1), verb)
            for verb in verb_at[slice(*verb_at.searchsorted([start - 3 * NEAR, end + 2 * NEAR]))]
            if turn[verb] == turn[start]
            and (
                words.segment[verb] in (words.segment[start], words.segment[end - 1])
                or start - 3 <= verb <= end + 3
            )
        ]
        if near:
            speaker[number] = said_by[min(near)[1]]
    narrated = mentions[
        (mentions["quote"] == 0)
        & (mentions["role"] == s.SUBJECT)
        & (mentions["animacy"] == s.ANIMATE)
    ]
    subject_of_turn = dict(
        zip(narrated["turn"][::-1].tolist(), at_head[narrated["head"][::-1]], strict=True)
    )
    turns = [0, *(int(turn[start]) for start, _ in quotes)]
    of_turn = {t: who for t, who in zip(turns[::-1], speaker[::-1], strict=True) if who >= 0}
    addressee = np.full(len(speaker), -1)
    for number, (start, _) in enumerate(quotes, 1):
        t = turns[number]
        earlier = [of_turn.get(t - back, -1) for back in (1, 2)]
        earlier = [
            who
            if who >= 0 and words.document[mentions["head"][who]] == words.document[start]
            else -1
            for who in earlier
        ]
        if speaker[number] < 0:
            speaker[number] = of_turn.get(t, subject_of_turn.get(t, earlier[1]))
        of_turn.setdefault(t, speaker[number])
        addressee[number] = earlier[0]
    quoted = mentions["quote"] > 0
    mentions["speaker"][quoted] = speaker[mentions["quote"][quoted]]
    unaddressed = quoted & (mentions["addressee"] < 0)
    mentions["addressee"][unaddressed] = addressee[mentions["quote"][unaddressed]]


def _add_parties(
    mentions: Array, words: Words, voice: Array, turn: Array, voices: dict[tuple[int, int], int]
) -> None:
    """*I* is the voice. *You* is the other voice nearest before, or else after."""
    first_words = np.flatnonzero(run_starts(turn))
    spoken, document = voice[first_words], words.document[first_words]
    runs = np.flatnonzero(run_starts(spoken) | run_starts(document))
    spoken, document = spoken[runs], document[runs]
    starts_document = run_starts(document)
    other = np.where(
        starts_document, np.append(spoken[1:] * ~starts_document[1:], 0), np.roll(spoken, 1)
    )
    run = first_words[runs].searchsorted(mentions["head"], side="right") - 1
    direct = (mentions["quote"] == 0) & (mentions["voice"] != 0)
    first, second = direct & (mentions["kind"] == s.I_), direct & (mentions["kind"] == s.YOU)
    mentions["party"][first] = mentions["voice"][first]
    mentions["party"][second] = other[run[second]]
    # Among three or more, and in "you know", the ranker decides.
    voiced = np.unique(np.stack([document, spoken])[:, spoken != 0], axis=1)[0]
    dialogue = np.bincount(voiced, minlength=document[-1] + 1)[document[run]] == 2
    filler = np.append(words.has_form({"know"}), False)[words.beside(mentions["head"], 1)]
    mentions["party_is_sure"] = ~second | dialogue & ~filler
    for i in (
        np.flatnonzero((mentions["kind"] == s.NAME) & (mentions["party"] == 0)) if voices else ()
    ):
        mentions["party"][i] = voices.get(
            (words.document[mentions["head"][i]], mentions["name"][i]), 0
        )
