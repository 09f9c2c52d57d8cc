"""What the tuned encoder's heads give the ranker: better mentions, and scores for pairs of them."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from ..core.arrays import Array, best_per_group, find
from ..core.weights import Part, Weights
from ..encoder.head_inputs import ANY_MENTION, CHAINED, MAX_WIDTH, mention_table
from ..encoder.heads import Links, TunedEncoder
from ..encoder.sessions import worker_limit
from ..encoder.word_vectors import WordVectors
from ..mentions import schema
from ..mentions.finder import Spans, first_conjuncts, head_words
from ..syntax.forest import uncrossed
from ..syntax.labels import VERB
from ..syntax.words import Words
from .pair_scores import PairScores

_LEAST_LOGIT = -4.0  # a span below this is never proposed
_IS_INDEFINITE = schema.kinds_among(
    schema.INDEFINITE, schema.BARE_PLURAL, schema.QUANTIFIED, schema.NUMBERED
)


@dataclass(frozen=True)
class Mixing:
    """How far the heads are trusted beside the finder and the ranker: the weights part ``mixing``.

    The defaults are where the search on the development sets starts.
    """

    # A span's logit is that of being in a chain, plus this share of being any kind of mention.
    any_share: float = 0.5
    margin: float = 1.5  # by which a span must beat the finder's with the same head
    add_from: float = 1.0  # the logit from which a span with a new head is added
    add_verb_from: float = -2.0
    # The other schemes' shares in a pair's score; OntoGUM's has the rest.
    gum_share: float = 0.0
    tne_share: float = 0.25
    # What is added to a pair's score, by the later mention's kind, beside ``bias``.
    participant_shift: float = -1.0
    third_person_shift: float = 0.0
    name_shift: float = 0.0
    indefinite_shift: float = 2.5  # OntoGUM seldom links "protesters" again, and TNE does
    # As in PairScores. The ranker's weight is the rest to 1, which keeps the scale of both.
    weight: float = 0.6
    bias: float = 0.5
    floor: float = -6.0
    temperature: float = 1.3  # divides the mixed scores, whose probabilities would be too sure

    @classmethod
    def from_part(cls, part: Part) -> "Mixing":
        """Read the part that ``to_part`` made."""
        return cls(**part.meta["mixing"])

    def to_part(self) -> Part:
        """The weights part, which has no arrays."""
        return Part({"mixing": asdict(self)}, {})

    @property
    def schemes(self) -> Mapping[str, float]:
        """Each annotation scheme's share in a pair's score."""
        return {
            "ontogum": 1 - self.gum_share - self.tne_share,
            "gum": self.gum_share,
            "tne": self.tne_share,
        }

    def pair_scores(self, links: Links, kind: Array) -> PairScores:
        """The pair head's scores for mentions of these kinds, as the decoder takes them."""
        shifts = np.zeros(len(schema.KINDS), np.float32)
        shifts[schema.IS_PARTICIPANT] = self.participant_shift
        shifts[schema.IS_THIRD_PERSON] = self.third_person_shift
        shifts[schema.NAME], shifts[_IS_INDEFINITE] = self.name_shift, self.indefinite_shift
        scores = links.scores + shifts[kind, None]
        weights = (1 - self.weight) / self.temperature, self.weight / self.temperature
        return PairScores(links.antecedents, scores, *weights, self.bias, self.floor)


def _head_keys(words: Words, head: Array, end: Array) -> Array:
    """One key for each head, and another for the coordination that it may start."""
    conjunct = first_conjuncts(words)[head]
    return np.where((conjunct >= 0) & (conjunct < end), len(words) + head, head)


class _Scored(NamedTuple):
    """Spans of words with the mention head's logits."""

    start: Array
    end: Array
    logit: Array


@dataclass
class Encoded:
    """The tuned encoder's view of one batch."""

    encoder: TunedEncoder
    mixing: Mixing
    words: Words
    vectors: WordVectors

    def _scored(self, found: Spans) -> tuple[Array, _Scored]:
        """The logits of the ``found`` spans, and all spans that are not hopeless."""
        own = np.full(len(found.start), np.inf, np.float32)  # a span too long to score stays
        width, share, likely = found.end - found.start, self.mixing.any_share, []
        for block, logits, possible in self.encoder.span_scores(self.vectors, self.words.paragraph):
            mixed = (1 - share) * logits[CHAINED] + share * logits[ANY_MENTION]
            mixed[~possible] = -np.inf
            rows = np.arange(*found.start.searchsorted([block.start, block.stop]), dtype=np.int64)
            rows = rows[width[rows] <= MAX_WIDTH]
            own[rows] = mixed[found.start[rows] - block.start, width[rows] - 1]
            first, more = np.nonzero(mixed > _LEAST_LOGIT)
            start = block.start + first
            likely.append(_Scored(start, start + more + 1, mixed[first, more]))
        return own, _Scored(*map(np.concatenate, zip(*likely, strict=True)))

    def corrected(self, found: Spans) -> Spans:
        """The finder's spans with better boundaries, and the mentions and verbs that it missed."""
        words, mixing = self.words, self.mixing
        if not len(words):
            return found
        with worker_limit():
            own, (start, end, logit) = self._scored(found)
        if not len(start):
            return found
        head = head_words(words, start, end)
        key = _head_keys(words, head, end)
        best = best_per_group(key, logit)
        start, end, head, key, logit = (column[best] for column in (start, end, head, key, logit))

        found_key = _head_keys(words, found.head, found.end)
        rival = find(key, found_key)
        beaten = (rival >= 0) & (logit[rival] > own + mixing.margin)
        is_verb = VERB[words.tag[head]] & (end == start + 1)
        likely = logit > np.where(is_verb, mixing.add_verb_from, mixing.add_from)
        new = likely & ~np.isin(key, found_key)
        spans = Spans(
            np.append(np.where(beaten, start[rival], found.start), start[new]),
            np.append(np.where(beaten, end[rival], found.end), end[new]),
            np.append(found.head, head[new]),
            np.append(found.refers, ~is_verb[new]),
        )
        strength = np.append(np.where(beaten, logit[rival], own), logit[new])
        kept = uncrossed(spans.start, spans.end, strength)
        return spans.take(kept)

    def name_scores(self) -> tuple[Array, Array] | None:
        """The names head's probabilities for each word, or None if the encoder has no such head."""
        if not self.encoder.has_names_head or not len(self.words):
            return None
        with worker_limit():
            return self.encoder.name_scores(self.vectors, self.words)

    def all_mentions(self) -> tuple[Array, Array]:
        """The starts and ends of the spans that are likely mentions, linked or not."""
        starts, ends = [], []
        for block, logits, possible in self.encoder.span_scores(self.vectors, self.words.paragraph):
            first, more = np.nonzero((logits[ANY_MENTION] > 0) & possible)
            starts.append(block.start + first)
            ends.append(block.start + first + more + 1)
        return np.concatenate(starts), np.concatenate(ends)

    def logits_of_word(self, word: int) -> tuple[float, float]:
        """The mention head's logits that one word is in a chain, and that it is any mention."""
        alone = self.vectors._replace(words=self.vectors.words[word : word + 1])
        _, logits, _ = next(self.encoder.span_scores(alone, self.words.paragraph[:1]))
        return logits[CHAINED].item(0), logits[ANY_MENTION].item(0)

    def links(self, mentions: Array) -> Links:
        """The pair head's own scores for the rows of a mention table."""
        start, end, head = mentions["start"], mentions["end"], mentions["head"]
        table = mention_table(self.words, start, end, head)
        document = self.words.document[head]
        with worker_limit():
            return self.encoder.links(self.vectors, table, document, self.mixing.schemes)

    def forget_pointers(self) -> None:
        """Free the pronouns' attention, which only ``links`` reads."""
        self.vectors = self.vectors._replace(pointers=self.vectors.pointers[:0].copy())

    def pair_scores(self, mentions: Array) -> PairScores:
        """The scores that the decoder adds to the ranker's."""
        return self.mixing.pair_scores(self.links(mentions), mentions["kind"])


class TunedHeads(NamedTuple):
    """A model's tuned encoder, and how far it is trusted."""

    encoder: TunedEncoder
    mixing: Mixing

    def read(self, words: Words) -> Encoded:
        """Run the encoder over a batch, once."""
        with worker_limit():
            return Encoded(self.encoder, self.mixing, words, self.encoder.read(words))


def load_heads(weights: Weights, encoder: str | None = None) -> TunedHeads:
    """Load the parts ``heads`` and ``mixing``. ``encoder`` may name the encoder's folder."""
    return TunedHeads(
        weights.load("heads", partial(TunedEncoder, encoder=encoder)),
        weights.load("mixing", Mixing.from_part),
    )
