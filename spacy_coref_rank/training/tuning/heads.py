"""The mention head, the pair head and the names head in torch.

``encoder/heads.py`` computes the same scores with NumPy.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ...core.arrays import Array, binned
from ...encoder.head_inputs import (
    MAX_WIDTH,
    N_BINS,
    N_PAIR_VALUES,
    MentionTable,
    band_places,
    coarse_features,
    pair_features,
)
from ...encoder.pieces import N_SHAPES
from ...english.entity_types import ENTITY_TYPES
from ...english.name_tags import N_TAGS, neighbours
from .layers import Reading
from .recipe import SCHEMES, Shape

IMPOSSIBLE = -1e4
_N_TARGETS = 2
_SPAN_PRIOR = -6.0  # about one span in 400 is a mention
# Adam moves every number at one pace, which is too slow for those that are a score by themselves.
SCALAR_GAIN = 10.0
_WITH_GAIN = ("span_width", "coarse_values", "pair_values", "name_shape")


class Links(NamedTuple):
    """The pair head's scores for one document; NULL scores 0."""

    coarse: Tensor  # [mentions, mentions]
    antecedents: Tensor  # [mentions, K]: the best by the coarse score
    fine: Tensor  # [schemes, mentions, K]


class Heads(nn.Module):
    """Scores spans as mentions, pairs of mentions as coreferent, and words as parts of names."""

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
        self.name_word = nn.Linear(shape.word_width, shape.name_width)
        self.name_shape = nn.Parameter(torch.randn(N_SHAPES, shape.name_width) / 50)
        self.name_context = nn.Linear(3 * shape.name_width, shape.name_width)
        self.name = nn.Linear(shape.name_width, N_TAGS + len(ENTITY_TYPES))

    def word_vectors(self, reading: Reading) -> Tensor:
        """The narrower vectors that all heads read."""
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
        by_width = SCALAR_GAIN * self.span_width + _SPAN_PRIOR
        return scores.gather(2, last.expand(_N_TARGETS, -1, -1)) + by_width[:, None]

    def name_scores(self, words: Tensor, shape: Array, paragraph: Array) -> tuple[Tensor, Tensor]:
        """Each word's log-probabilities: of its place in a name, and of its entity's type."""
        own = self.name_word(words) + SCALAR_GAIN * self.name_shape[torch.from_numpy(shape)]
        own = self.dropout(functional.gelu(own))
        padded = functional.pad(own, (0, 0, 0, 1))
        context = functional.embedding(torch.from_numpy(neighbours(paragraph)), padded)
        scores = self.name(own + functional.gelu(self.name_context(context.flatten(1))))
        return scores[:, :N_TAGS].log_softmax(1), scores[:, N_TAGS:].log_softmax(1)

    def pointers(self, reading: Reading) -> Tensor:
        """What the attention says of each pronoun and each word of its band."""
        return self.pointer(reading.attention).relu() * reading.in_window[..., None]

    def links(
        self,
        words: Tensor,
        pointers: Tensor,
        table: MentionTable,
        antecedents: Tensor | None = None,
    ) -> Links:
        """Score every earlier mention cheaply, and the best of them again with a hidden layer.

        ``antecedents`` are scored again in place of the best, if they are given.
        """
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
        if antecedents is None:
            antecedents = coarse.topk(min(self._n_antecedents, len(mentions))).indices
        features = torch.from_numpy(pair_features(table, later, antecedents.numpy()))
        indicators = torch.zeros(*antecedents.shape, N_PAIR_VALUES).scatter_(2, features, 1)
        hidden = (
            self.later(mentions)[:, None]
            + functional.embedding(antecedents, self.earlier(mentions))
            + self.both(mentions[:, None] * functional.embedding(antecedents, mentions))
            + indicators @ (SCALAR_GAIN * self.pair_values)
            + self.pointed(self._pointing(pointers, table, antecedents))
        ).relu()
        by_scheme = functional.linear(hidden, self.link.weight + self.scheme, self.link.bias)
        return Links(
            coarse, antecedents, coarse.gather(1, antecedents) + by_scheme.permute(2, 0, 1)
        )

    def _pointing(self, pointers: Tensor, table: MentionTable, antecedents: Tensor) -> Tensor:
        """For a pronoun and each antecedent, what the attention between them says; else zeros."""
        later = np.arange(len(antecedents), dtype=np.int64)[:, None]
        place, exists = band_places(table, later, antecedents.numpy())
        rows = np.where(exists, 1 + table.pronoun[later][..., None] * pointers.shape[1] + place, 0)
        with_none = functional.pad(pointers.flatten(0, 1), (0, 0, 1, 0))
        return functional.embedding(torch.from_numpy(rows), with_none).amax(2)

    def arrays(self) -> dict[str, Array]:
        """The weights as ``encoder/heads.py`` reads them."""
        tensors = dict(self.state_dict())
        tensors |= {name: SCALAR_GAIN * tensors[name] for name in _WITH_GAIN}
        tensors["span_width"] += _SPAN_PRIOR
        return {name: tensor.numpy() for name, tensor in tensors.items()}

    def load_arrays(self, arrays: Mapping[str, Array]) -> None:
        """The reverse of ``arrays``."""
        tensors = {name: torch.tensor(arrays[name]).float() for name in self.state_dict()}
        tensors["span_width"] -= _SPAN_PRIOR
        self.load_state_dict(tensors | {name: tensors[name] / SCALAR_GAIN for name in _WITH_GAIN})
