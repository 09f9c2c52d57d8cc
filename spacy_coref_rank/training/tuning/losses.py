"""The heads' losses on what a corpus has labelled."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ...core.arrays import Array
from ...encoder.head_inputs import MAX_WIDTH, MentionTable
from ...english.name_tags import OUTSIDE
from .heads import IMPOSSIBLE, Heads, Links
from .layers import Reading
from .lessons import Labels, Lesson
from .name_targets import NameTargets

_SPAN_WEIGHT = 0.5
_COARSE_WEIGHT = 0.5
_NAME_WEIGHT = 0.4
_TYPE_WEIGHT = 0.15


def gold_loss(heads: Heads, reading: Reading, lesson: Lesson) -> Tensor:
    """Return the summed loss of all that the lesson's corpus judges."""
    words = heads.word_vectors(reading)
    total = words.sum() * 0
    if lesson.spans is not None:
        targets = torch.from_numpy(lesson.spans).float()
        total += _SPAN_WEIGHT * span_loss(heads.span_scores(words), targets, lesson.paragraph)
    if lesson.names is not None:
        tags, types = heads.name_scores(words, lesson.shape, lesson.paragraph)
        total += _name_loss(tags, types, lesson.names)
    if len(lesson.mentions.start):
        links = heads.links(words, heads.pointers(reading), lesson.mentions)
        for labels in lesson.labels:
            total += labels.weight * _link_loss(links, labels, lesson.mentions)
    return total


def span_loss(scores: Tensor, targets: Tensor, paragraph: Array) -> Tensor:
    """Return the cross-entropy of all spans that stay within their paragraph."""
    last = np.arange(len(paragraph), dtype=np.int64)[:, None] + np.arange(MAX_WIDTH, dtype=np.int64)
    within = (last < len(paragraph)) & (paragraph.take(last, mode="clip") == paragraph[:, None])
    weights = torch.from_numpy(within).float()
    return functional.binary_cross_entropy_with_logits(scores, targets, weights, reduction="sum")


def _name_loss(tags: Tensor, types: Tensor, targets: NameTargets) -> Tensor:
    """The negative log-likelihood of all that the corpus allows, and of the mentions' types."""
    tags = tags.masked_fill(torch.from_numpy(~targets.tags), IMPOSSIBLE)
    typed = types.masked_fill(torch.from_numpy(~targets.types), IMPOSSIBLE).logsumexp(1)
    allowed = torch.logaddexp(tags[:, OUTSIDE], tags[:, OUTSIDE + 1 :].logsumexp(1) + typed)
    of_mentions = types[torch.from_numpy(targets.heads), torch.from_numpy(targets.head_types)]
    return -_NAME_WEIGHT * allowed.sum() - _TYPE_WEIGHT * of_mentions.sum()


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
