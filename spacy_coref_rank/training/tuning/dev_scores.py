"""How well the heads alone do on a development set, to follow a run."""

import numpy as np
import torch

from ...core.arrays import Array
from ...english.name_tags import ALONE, FIRST, LAST, OUTSIDE, decode_names
from .heads import Heads
from .layers import Reading
from .lessons import Lesson


def link_counts(heads: Heads, reading: Reading, lesson: Lesson) -> Array:
    """Count the right first choices of the pair head, its links, and the true anaphors."""
    if not len(lesson.mentions.start) or not lesson.labels:
        return np.zeros(3)
    labels = lesson.labels[0]
    links = heads.links(heads.word_vectors(reading), heads.pointers(reading), lesson.mentions)
    same, different = labels.judged_pairs(lesson.mentions)
    antecedents = links.antecedents.numpy()
    judged = np.take_along_axis(same | different, antecedents, 1)
    scores = np.where(judged, links.fine[labels.scheme].numpy(), -np.inf)
    rows = np.arange(len(scores), dtype=np.int64)
    linked = scores.max(1) > 0
    right = linked & same[rows, antecedents[rows, scores.argmax(1)]]
    return np.array([right.sum(), linked.sum(), same.any(1).sum()], np.int64)


def name_counts(heads: Heads, reading: Reading, lesson: Lesson) -> Array:
    """Count the names that are right in boundaries and type, those found, and the marked ones.

    A name is counted only if its corpus is sure of all its words.
    """
    if lesson.names is None:
        return np.zeros(3)
    scores = heads.name_scores(heads.word_vectors(reading), lesson.shape, lesson.paragraph)
    tags, types = (torch.exp(x).numpy() for x in scores)
    names, allowed = decode_names(tags, types, lesson.paragraph), lesson.names
    is_sure = allowed.tags.sum(1) == 1
    tag = np.where(is_sure, allowed.tags.argmax(1), OUTSIDE)
    starts, lasts = (np.flatnonzero((tag == ALONE) | (tag == edge)) for edge in (FIRST, LAST))
    ends = np.append(lasts + 1, -1)[lasts.searchsorted(starts)]
    marked = set(zip(starts.tolist(), ends.tolist(), strict=True))
    right = found = 0
    for start, end, kind in zip(names.start, names.end, names.types.argmax(1), strict=True):
        is_marked = (start, end) in marked
        right += is_marked and allowed.types[start, kind]
        is_barred = is_sure[start:end] | ~allowed.types[start:end, kind]
        found += is_marked or is_barred.any()
    return np.array([right, found, len(marked)], np.int64)


def f_score(counts: Array) -> float:
    """F1 in points, from the numbers of right, found and true items."""
    right, found, true = counts
    return float(200 * right / max(found + true, 1))
