"""Give each quotation its speaker and its addressee, and give them its *I* and *you*."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...annotations.prediction import Prediction
from ...core.arrays import Array
from ...core.weights import Weights
from ...english.speech_words import THE_OTHER
from ...english.word_tables import FEMALE, MALE
from ...mentions import schema as s
from ...syntax.words import Words
from ..quotation_marks import around_mark
from ..speakers import Dialogue
from ..speech_tags import Quotation, Tag
from .bylines import byline_rows
from .conversation import Conversation
from .encoder_cues import Encoding
from .evidence import evidence_of
from .lattice import ADDRESSEE, SPEAKER
from .moves import Moves
from .narrator import narrator_name, narrator_rows
from .people import NOBODY, People
from .turn_taking import PART, TurnTaking
from .utterances import Utterance, find_utterances

MIN_SPEAKER_SCORE = 0.15  # a less likely speaker is not given
MIN_ADDRESSEE_SCORE = 0.6
MIN_SCORE_TO_MOVE = 0.5  # for overruling the ranker on a mention of the third person
MIN_SCORE_OF_YOU = 0.3  # for giving *you* to the likeliest addressee
RULE_SCORE = 0.95  # of what a rule decides, such as a tag that names its speaker; also the highest


class Party(NamedTuple):
    """A speaker or an addressee: a cluster, and the probability that it is the right one."""

    cluster: int
    score: float


UNKNOWN = Party(NOBODY, 0.0)


def attribute_quotations(
    words: Words,
    mentions: Array,
    dialogue: Dialogue | None,
    weights: Weights,
    prediction: Prediction,
    encoding: Encoding | None = None,
) -> None:
    """Fill ``prediction.quotes`` and move the pronouns of quotations, in place."""
    if not len(mentions) or not dialogue:
        return
    model = weights.load_or_bundled(PART, TurnTaking.from_part)
    moves, quotations = Moves(prediction), dialogue.quotations
    speakers, addressees = [UNKNOWN] * len(quotations), [UNKNOWN] * len(quotations)
    for talk in conversations(words, mentions, dialogue, moves):
        chances = model(evidence_of(talk, prediction, encoding))
        chosen = choose_parties(talk.candidates, chances)
        for utterance, speaker, addressee in zip(talk.utterances, *chosen, strict=True):
            if utterance.tag and speaker != UNKNOWN:
                _settle_tag(utterance.tag.speaker, speaker, talk, moves)
            for number in utterance.quotations:
                speakers[number], addressees[number] = speaker, addressee
    _move_pronouns(quotations, speakers, addressees, mentions, moves)
    sure = [party if party.score >= MIN_ADDRESSEE_SCORE else UNKNOWN for party in addressees]
    prediction.quotes = _table(words, quotations, speakers, sure, moves.cluster)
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
    writers = byline_rows(words, mentions)
    _part_writers(writers, mentions, moves)
    people = People(mentions, moves.cluster, writers)
    return [Conversation(found, words, mentions, dialogue, people) for found in documents]


def _part_writers(rows: Sequence[int], mentions: Array, moves: Moves) -> None:
    """Take a byline's name out of the cluster of *the mayor* or *she*, but leave it its *I*."""
    if not rows:
        return
    is_narrators = (mentions["kind"] == s.I_) & (mentions["quote"] == 0)
    sizes, narrators = np.bincount(moves.cluster), set(moves.cluster[is_narrators].tolist())
    for row in rows:
        if sizes[moves.cluster[row]] > 1 and moves.cluster[row] not in narrators:
            moves.move(row, moves.fresh_cluster(row), RULE_SCORE)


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


def choose_parties(candidates: Array, chances: Array) -> tuple[list[Party], list[Party]]:
    """Return each utterance's likeliest speaker, and the likeliest addressee who is another."""
    chances = np.minimum(chances, RULE_SCORE) * (candidates != NOBODY)[:, :, None]
    speakers = _likeliest(candidates, chances[:, :, SPEAKER], MIN_SPEAKER_SCORE)
    is_other = candidates != np.array([party.cluster for party in speakers], np.int64)[:, None]
    return speakers, _likeliest(candidates, chances[:, :, ADDRESSEE] * is_other, MIN_SCORE_OF_YOU)


def _likeliest(candidates: Array, chances: Array, least: float) -> list[Party]:
    best = np.take_along_axis(candidates, chances.argmax(1)[:, None], 1)[:, 0]
    parties = map(Party, best.tolist(), chances.max(1).tolist())
    return [party if party.score >= least else UNKNOWN for party in parties]


def _settle_tag(row: int, speaker: Party, talk: Conversation, moves: Moves) -> None:
    """Move a tag's pronoun or description to the speaker, where the model chose another."""
    if moves.cluster[row] == speaker.cluster:
        return
    people, mention = talk.people, talk.mentions[row]
    fits = {mention["gender"], people.gender[speaker.cluster]} != {MALE, FEMALE}
    is_pronoun = s.IS_GENDERED[mention["kind"]]
    is_description = not people.is_naming[row] and (
        people.is_one_person[row] or talk.words.spelling(mention["head"]).lower in THE_OTHER
    )
    if fits and (is_pronoun or (is_description and speaker.score >= MIN_SCORE_TO_MOVE)):
        moves.move(row, *speaker)


def _move_pronouns(
    quotations: Sequence[Quotation],
    speakers: Sequence[Party],
    addressees: Sequence[Party],
    mentions: Array,
    moves: Moves,
) -> None:
    """Give *I* to the speaker and *you* to the addressee, outer quotations first."""
    pronouns: dict[tuple[int, int], list[int]] = defaultdict(list)
    rows = np.flatnonzero((mentions["quote"] > 0) & (mentions["kind"] <= s.SHE))
    quotes, kinds = mentions["quote"][rows].tolist(), mentions["kind"][rows].tolist()
    for row, quote, kind in zip(rows.tolist(), quotes, kinds, strict=True):
        pronouns[quote - 1, kind].append(row)
    for number, quotation in enumerate(quotations):
        speaker, listener = speakers[number], addressees[number]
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


def _rows_of(parties: Sequence[Party], in_tags: Sequence[int], cluster: Array) -> Array:
    """Return a mention of each party: the one in the tag, or else the first, or else -1."""
    clusters, firsts = np.unique(cluster, return_index=True)
    first_of = dict(zip(clusters.tolist(), firsts.tolist(), strict=True))
    rows = [
        row if row >= 0 and cluster[row] == party.cluster else first_of.get(party.cluster, -1)
        for party, row in zip(parties, in_tags, strict=True)
    ]
    return np.array(rows, "<i4")


def _table(
    words: Words,
    quotations: Sequence[Quotation],
    speakers: Sequence[Party],
    addressees: Sequence[Party],
    cluster: Array,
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
    tags = [quotation.tag or Tag(-1, -1) for quotation in quotations]
    table = {
        "doc": words.piece[first],
        "chars": chars.astype("<i4"),
        "speaker": _rows_of(speakers, [tag.speaker for tag in tags], cluster)[numbers],
        "score": np.array([party.score for party in speakers], "<f4")[numbers],
        "addressee": _rows_of(addressees, [tag.listener for tag in tags], cluster)[numbers],
        "addressee_score": np.array([party.score for party in addressees], "<f4")[numbers],
    }
    return {**table, "continues": words_before > 0} if words_before.any() else table
