"""The mention head and the pair head in torch, with their losses.

``encoder/heads.py`` computes the same scores with NumPy.
"""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ...core.arrays import binned
from ...encoder.head_inputs import (
    MAX_WIDTH,
    N_BINS,
    N_PAIR_VALUES,
    MentionTable,
    band_places,
    coarse_features,
    pair_features,
)
from .layers import Reading
from .lessons import Labels, Lesson
from .recipe import SCHEMES, Shape

IMPOSSIBLE = -1e4
_N_TARGETS = 2
_SPAN_PRIOR = -6.0  # about one span in 400 is a mention
_SPAN_WEIGHT = 0.5
_COARSE_WEIGHT = 0.5
# Adam moves every number at one pace, which is too slow for those that are a score by themselves.
SCALAR_GAIN = 10.0


class Links(NamedTuple):
    """The pair head's scores for one document; NULL scores 0."""

    coarse: Tensor  # [mentions, mentions]
    antecedents: Tensor  # [mentions, K]: the best by the coarse score
    fine: Tensor  # [schemes, mentions, K]


class Heads(nn.Module):
    """Scores spans as mentions, and pairs of mentions as coreferent."""

    centre: Tensor
    spread: Tensor

    def __init__(self, shape: Shape, width: int, n_channels: int, dropout: float) -> None:
        super().__init__()
        self._n_antecedents = shape.antecedents
        self.dropout = nn.Dropout(dropout)
        self.register_buffer("centre", torch.zeros(width))
        self.register_buffer("spread", torch.ones(width))
        self.word = nn.Linear(width, shape.word_width)
        self.opening = nn.Linear(shape.word_width, shape.edge_width)
        self.closing = nn.Linear(shape.word_width, shape.edge_width)
        # For each target, the weights of the closing word, and the opening word's own score.
        self.span = nn.Linear(shape.edge_width, _N_TARGETS * (shape.edge_width + 1))
        self.span_width = nn.Parameter(torch.zeros(_N_TARGETS, MAX_WIDTH))
        self.mention = nn.Linear(3 * shape.word_width, shape.mention_width)
        self.mention_width = nn.Parameter(torch.zeros(N_BINS, shape.mention_width))
        self.coarse = nn.Linear(shape.mention_width, shape.mention_width)
        self.coarse_values = nn.Parameter(torch.zeros(N_PAIR_VALUES))
        self.pointer = nn.Linear(n_channels, shape.pointer_width)
        self.later = nn.Linear(shape.mention_width, shape.pair_width)
        self.earlier = nn.Linear(shape.mention_width, shape.pair_width, bias=False)
        self.both = nn.Linear(shape.mention_width, shape.pair_width, bias=False)
        self.pointed = nn.Linear(shape.pointer_width, shape.pair_width, bias=False)
        self.pair_values = nn.Parameter(torch.randn(N_PAIR_VALUES, shape.pair_width) / 50)
        self.link = nn.Linear(shape.pair_width, 1)
        self.scheme = nn.Parameter(torch.zeros(len(SCHEMES), shape.pair_width))

    def word_vectors(self, reading: Reading) -> Tensor:
        """The narrower vectors that both heads read."""
        words = self.word(self.dropout((reading.words - self.centre) / self.spread))
        return functional.layer_norm(words, words.shape[-1:])

    def span_scores(self, words: Tensor) -> Tensor:
        """Logits [targets, first word, width - 1]; those past the last word mean nothing."""
        opening = self.dropout(functional.gelu(self.opening(words)))
        closing = self.dropout(functional.gelu(self.closing(words)))
        weights = self.span(opening).view(len(words), _N_TARGETS, -1).transpose(0, 1)
        scores = weights[..., :-1] @ closing.T + weights[..., -1:]
        last = (torch.arange(len(words))[:, None] + torch.arange(MAX_WIDTH)).clamp(
            max=len(words) - 1
        )
        return scores.gather(2, last.expand(_N_TARGETS, -1, -1)) + self.width_scores()[:, None]

    def width_scores(self) -> Tensor:
        """What a span's width adds to its logits."""
        return SCALAR_GAIN * self.span_width + _SPAN_PRIOR

    def links(self, words: Tensor, reading: Reading, table: MentionTable) -> Links:
        """Score every earlier mention cheaply, and the best of them again with a hidden layer."""
        places = torch.from_numpy(np.stack([table.start, table.end - 1, table.head], 1))
        widths = torch.from_numpy(binned(table.end - table.start))
        mentions = self.mention(functional.embedding(places, words).flatten(1))
        mentions = self.dropout(functional.gelu(mentions + self.mention_width[widths]))
        rows = np.arange(len(mentions), dtype=np.int64)
        later = rows[:, None]
        coarse = self.coarse(mentions) @ mentions.T * mentions.shape[1] ** -0.5
        for values in coarse_features(table, later, rows):
            chosen = self.coarse_values.index_select(0, torch.from_numpy(values).flatten())
            coarse = coarse + SCALAR_GAIN * chosen.view_as(coarse)
        coarse = coarse.masked_fill(torch.from_numpy(rows >= later), IMPOSSIBLE)
        best, antecedents = coarse.topk(min(self._n_antecedents, len(mentions)))
        features = torch.from_numpy(pair_features(table, later, antecedents.numpy()))
        indicators = torch.zeros(*antecedents.shape, N_PAIR_VALUES).scatter_(2, features, 1)
        hidden = (
            self.later(mentions)[:, None]
            + functional.embedding(antecedents, self.earlier(mentions))
            + self.both(mentions[:, None] * functional.embedding(antecedents, mentions))
            + indicators @ (SCALAR_GAIN * self.pair_values)
            + self.pointed(self._pointing(reading, table, antecedents))
        ).relu()
        by_scheme = functional.linear(hidden, self.link.weight + self.scheme, self.link.bias)
        return Links(coarse, antecedents, best + by_scheme.permute(2, 0, 1))

    def _pointing(self, reading: Reading, table: MentionTable, antecedents: Tensor) -> Tensor:
        """For a pronoun and each antecedent, what the attention between them says; else zeros."""
        pointers = self.pointer(reading.attention).relu() * reading.in_window[..., None]
        later = np.arange(len(antecedents), dtype=np.int64)[:, None]
        place, exists = band_places(table, later, antecedents.numpy())
        rows = np.where(exists, 1 + table.pronoun[later][..., None] * pointers.shape[1] + place, 0)
        with_none = functional.pad(pointers.flatten(0, 1), (0, 0, 1, 0))
        return functional.embedding(torch.from_numpy(rows), with_none).amax(2)

    def loss(self, reading: Reading, lesson: Lesson) -> Tensor:
        """The summed loss of all that the lesson's corpus judges."""
        words = self.word_vectors(reading)
        total = words.sum() * 0
        if lesson.spans is not None:
            total = total + _SPAN_WEIGHT * _span_loss(self.span_scores(words), lesson)
        if len(lesson.mentions.start):
            links = self.links(words, reading, lesson.mentions)
            for labels in lesson.labels:
                total = total + labels.weight * _link_loss(links, labels, lesson.mentions)
        return total


def _span_loss(scores: Tensor, lesson: Lesson) -> Tensor:
    paragraph = lesson.paragraph
    last = np.arange(len(paragraph), dtype=np.int64)[:, None] + np.arange(MAX_WIDTH, dtype=np.int64)
    within = (last < len(paragraph)) & (paragraph.take(last, mode="clip") == paragraph[:, None])
    targets, weights = (torch.from_numpy(np.asarray(x, np.float32)) for x in (lesson.spans, within))
    return functional.binary_cross_entropy_with_logits(scores, targets, weights, reduction="sum")


def _link_loss(links: Links, labels: Labels, table: MentionTable) -> Tensor:
    same, different = map(torch.from_numpy, labels.judged_pairs(table))
    anaphoric = same.any(1)
    kept_same, kept_different = (pairs.gather(1, links.antecedents) for pairs in (same, different))
    reachable = kept_same.any(1) == anaphoric
    coarse = _marginal_loss(links.coarse, same, different)
    fine = _marginal_loss(links.fine[labels.scheme], kept_same, kept_different)
    return _COARSE_WEIGHT * coarse.sum() + fine[reachable].sum()


def _marginal_loss(scores: Tensor, same: Tensor, different: Tensor) -> Tensor:
    """Each mention's negative log-likelihood of a right choice.

    That is NULL if no antecedent is known. Choices that the corpus is silent on are left out.
    """
    right = torch.cat([~same.any(1, keepdim=True), same], 1)
    counted = right | functional.pad(different, (1, 0), value=True)
    scores = functional.pad(scores, (1, 0))
    mass, right_mass = (scores.masked_fill(~m, IMPOSSIBLE).logsumexp(1) for m in (counted, right))
    return mass - right_mass
