"""Give each quotation its speaker, and the speaker the quotation's *I*."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...annotations.prediction import Prediction
from ...core.arrays import Array
from ...core.weights import Weights
from ...mentions import schema as s
from ...syntax.words import Words
from ..quotation_marks import around_mark
from ..speakers import Dialogue
from ..speech_tags import Quotation
from .evidence import Conversation
from .moves import Moves
from .narrator import narrator_name, narrator_rows
from .people import People
from .turn_taking import NOBODY, PART, TurnTaking
from .utterances import Utterance, find_utterances

MIN_SCORE = 0.15  # a less likely speaker is not given
MIN_SCORE_TO_MOVE = 0.5  # for overruling the ranker on a mention of the third person
RULE_SCORE = 0.95  # of what a rule decides: a tag that names its speaker, a narrator, a vocative
LISTENER_SCORE = 0.85  # that *you* is the one who speaks before or after
MAX_OWN_TURNS = 4  # utterances of one speaker that are passed over in search of the listener


class Party(NamedTuple):
    """A speaker or a listener: a cluster, and the probability that it is the right one."""

    cluster: int
    score: float


UNKNOWN = Party(NOBODY, 0.0)


def attribute_quotations(
    words: Words,
    mentions: Array,
    dialogue: Dialogue | None,
    weights: Weights,
    prediction: Prediction,
) -> None:
    """Fill ``prediction.quotes`` and move the pronouns of quotations, in place."""
    if not len(mentions) or not dialogue:
        return
    model = weights.load_or_bundled(PART, TurnTaking.from_part)
    moves, quotations = Moves(prediction), dialogue.quotations
    speakers, listeners = [UNKNOWN] * len(quotations), [UNKNOWN] * len(quotations)
    for conversation in conversations(words, mentions, dialogue, moves):
        chosen = _choose_speakers(conversation, model)
        for at, utterance in enumerate(conversation.utterances):
            speaker, listener = chosen[at], _listener(conversation, chosen, at)
            if utterance.tag and speaker != UNKNOWN:
                _settle_tag(utterance.tag.speaker, speaker, mentions, moves)
            for number in utterance.quotations:
                speakers[number], listeners[number] = speaker, listener
    _move_pronouns(quotations, speakers, listeners, mentions, moves)
    rows = _speaker_rows(quotations, speakers, moves.cluster)
    prediction.quotes = _table(words, quotations, rows, speakers)
    moves.finish()


def conversations(
    words: Words, mentions: Array, dialogue: Dialogue, moves: Moves
) -> list[Conversation]:
    """Return each document's conversation, after gathering the mentions of its narrator."""
    documents = find_utterances(words, mentions, dialogue)
    _part_vocatives([u for utterances in documents for u in utterances], mentions, moves)
    for utterances in documents:
        if rows := narrator_rows(utterances, words, mentions).tolist():
            name = narrator_name(utterances, words, mentions, moves.cluster)
            for row in rows:
                moves.move(row, moves.fresh_cluster(rows[0]) if name is None else name, RULE_SCORE)
    is_quoted = np.zeros(len(words), bool)
    for quotation in dialogue.quotations:
        is_quoted[quotation.start : quotation.end] = True
    people = People(mentions, moves.cluster, moves.prediction.score, is_quoted)
    return [Conversation(u, words, mentions, dialogue.paragraph, people) for u in documents]


def _part_vocatives(utterances: Sequence[Utterance], mentions: Array, moves: Moves) -> None:
    """Take *Henry* out of the cluster of Mr. Dale, in *"Come in, Henry," said Mr. Dale*."""
    name, identity = mentions["name"], mentions["identity"]
    parted: dict[tuple[int, int], int] = {}  # by cluster and name
    for utterance in utterances:
        speaker = utterance.tag.speaker if utterance.tag else -1
        for row in utterance.vocatives if speaker >= 0 and name[speaker] else ():
            is_settled = identity[row] != 0 and identity[row] == identity[speaker]
            is_other = name[row] not in (0, name[speaker]) and not is_settled
            if is_other and moves.cluster[row] == moves.cluster[speaker]:
                key = moves.cluster[row], name[row]
                moves.move(row, parted.setdefault(key, moves.fresh_cluster(row)), RULE_SCORE)


def _choose_speakers(conversation: Conversation, model: TurnTaking) -> list[Party]:
    choices = conversation.choices()
    if all(np.count_nonzero(choice.allowed) == 1 for choice in choices):
        probabilities = [choice.allowed.astype(np.float64) for choice in choices]
    else:
        probabilities = model(choices)
    speakers = []
    for choice, probability in zip(choices, probabilities, strict=True):
        probability[choice.candidates.index(NOBODY)] = 0
        best = int(probability.argmax())
        speaker = Party(choice.candidates[best], min(float(probability[best]), RULE_SCORE))
        speakers.append(speaker if speaker.score >= MIN_SCORE else UNKNOWN)
    return speakers


def _settle_tag(row: int, speaker: Party, mentions: Array, moves: Moves) -> None:
    """Move a tag's pronoun or description to the speaker, where the model chose another."""
    is_pronoun = mentions["kind"][row] in (s.HE, s.SHE)
    if moves.cluster[row] != speaker.cluster and (is_pronoun or speaker.score >= MIN_SCORE_TO_MOVE):
        moves.move(row, *speaker)


def _listener(conversation: Conversation, speakers: Sequence[Party], at: int) -> Party:
    """Return who is called, or else who spoke last or speaks next, or whom the speaker faces."""
    utterances, speaker = conversation.utterances, speakers[at]
    for cluster in conversation.called[at]:
        if cluster != speaker.cluster:
            return Party(cluster, RULE_SCORE)
    tag = utterances[at].tag
    if tag and tag.listener >= 0:
        return Party(conversation.people.cluster[tag.listener], RULE_SCORE)
    for step in (-1, 1):
        for other in range(at + step, at + step * (MAX_OWN_TURNS + 1), step):
            if not 0 <= other < len(utterances):
                break
            if not utterances[max(other, other - step)].follows_closely:
                break
            if speakers[other].cluster not in (speaker.cluster, NOBODY):
                return Party(speakers[other].cluster, speakers[other].score * LISTENER_SCORE)
    faced = conversation.faced_by(speaker.cluster, at)
    return UNKNOWN if faced == NOBODY else Party(faced, speaker.score * LISTENER_SCORE)


def _move_pronouns(
    quotations: Sequence[Quotation],
    speakers: Sequence[Party],
    listeners: Sequence[Party],
    mentions: Array,
    moves: Moves,
) -> None:
    """Give *I* to the speaker and *you* to the listener, an outer quotation's before an inner's."""
    pronouns: dict[tuple[int, int], list[int]] = defaultdict(list)
    rows = np.flatnonzero((mentions["quote"] > 0) & (mentions["kind"] <= s.SHE))
    quotes, kinds = mentions["quote"][rows].tolist(), mentions["kind"][rows].tolist()
    for row, quote, kind in zip(rows.tolist(), quotes, kinds, strict=True):
        pronouns[quote - 1, kind].append(row)
    for number, quotation in enumerate(quotations):
        speaker, listener = speakers[number], listeners[number]
        if quotation.outer >= 0 and quotation.tag:
            speaker, listener = (
                Party(int(moves.cluster[row]), RULE_SCORE) if row >= 0 else UNKNOWN
                for row in (quotation.tag.speaker, quotation.tag.listener)
            )
        if speaker != UNKNOWN:
            for row in pronouns[number, s.I_]:
                moves.move(row, *speaker)
        for row in pronouns[number, s.YOU]:
            if listener != UNKNOWN and listener.cluster != speaker.cluster:
                moves.move(row, *listener)
            elif moves.cluster[row] == speaker.cluster:
                moves.move(row, moves.fresh_cluster(pronouns[number, s.YOU][0]), speaker.score)
        if speaker.score >= MIN_SCORE_TO_MOVE:
            third = pronouns[number, s.HE] + pronouns[number, s.SHE]
            _keep_from_speaker([r for r in third if moves.cluster[r] == speaker.cluster], moves)


def _keep_from_speaker(rows: list[int], moves: Moves) -> None:
    """Give the *he* or *she* that the ranker took for its own speaker the next best candidate."""
    if not rows:
        return
    prediction, speaker = moves.prediction, moves.cluster[rows[0]]
    cluster, score = moves.fresh_cluster(rows[0]), 1 - float(prediction.score[rows[0]])
    options = zip(prediction.antecedents[rows[0]], prediction.probabilities[rows[0]], strict=True)
    others = [(a, float(p)) for a, p in options if p > 0 and (a < 0 or moves.cluster[a] != speaker)]
    if others:
        antecedent, probability = others[0]
        score = MIN_SCORE_TO_MOVE * probability / sum(p for _, p in others)
        cluster = int(moves.cluster[antecedent]) if antecedent >= 0 else cluster
    for row in rows:
        moves.move(row, cluster, score)


def _speaker_rows(
    quotations: Sequence[Quotation], speakers: Sequence[Party], cluster: Array
) -> list[int]:
    """Return a mention of each speaker: the one in the tag, or else the first, or else -1."""
    clusters, firsts = np.unique(cluster, return_index=True)
    first_of = dict(zip(clusters.tolist(), firsts.tolist(), strict=True))
    return [
        quotation.tag.speaker
        if quotation.tag and cluster[quotation.tag.speaker] == speaker.cluster
        else first_of.get(speaker.cluster, -1)
        for quotation, speaker in zip(quotations, speakers, strict=True)
    ]


def _table(
    words: Words, quotations: Sequence[Quotation], rows: Sequence[int], speakers: Sequence[Party]
) -> dict[str, Array]:
    """Return the columns of ``Prediction.quotes``: a row for each Doc that a quotation is in."""
    parts = []
    for number, quotation in enumerate(quotations):
        start = quotation.start
        while quotation.outer < 0 and start < quotation.end:
            end = min(quotation.end, int(words.piece.searchsorted(words.piece[start] + 1)))
            parts.append((number, start, end - 1, start - quotation.start))
            start = end
    numbers, first, last, words_before = np.array(parts, np.int64).T
    chars = np.stack([words.start_char[first], words.end_char[last]], axis=1)
    for row, (opening, closing) in enumerate(zip(first.tolist(), last.tolist(), strict=True)):
        chars[row, 0] += len(around_mark(words.spelling(opening).text)[0])
        chars[row, 1] -= len(around_mark(words.spelling(closing).text)[1])
    table = {
        "doc": words.piece[first],
        "chars": chars.astype("<i4"),
        "speaker": np.array(rows, "<i4")[numbers],
        "score": np.array([speaker.score for speaker in speakers], "<f4")[numbers],
    }
    return {**table, "continues": words_before > 0} if words_before.any() else table
