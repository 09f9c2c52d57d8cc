"""From an option's relations, paths and summary to the numbers that a model knows them by."""

import numpy as np

from ...core.arrays import Array
from ...core.jit import step
from . import catalogue as c

_N_PREDICATES = len(c.PREDICATES)
_ALL_TRUE = _N_PREDICATES - 1


@step
def _number_pair(relations: Array, n_relations: int, ids: Array, end: int) -> int:
    """``_number_pairs`` for an option with one member, as most have."""
    for field in range(n_relations):
        ids[np.uint64(end)] = (
            _N_PREDICATES * (c.RELATION_OFFSETS[field] + relations[field]) + _ALL_TRUE
        )
        end += (field < c.N_PAPER_RELATIONS) | (relations[field] != 0)
    return end


@step
def _number_pairs(relations: Array, n_relations: int, counts: Array, ids: Array, end: int) -> int:
    """Append each value of each relation, with how many members have it. Return the new end."""
    for pair in range(len(relations)):
        for field in range(n_relations):
            counts[np.uint64(c.RELATION_OFFSETS[field] + relations[pair, field])] += 1
    for pair in range(len(relations)):
        for field in range(n_relations):
            value = c.RELATION_OFFSETS[field] + relations[pair, field]
            count, counts[np.uint64(value)] = counts[np.uint64(value)], 0
            most, every = 2 * count >= len(relations), count == len(relations)
            ids[np.uint64(end)] = _N_PREDICATES * value + most + every
            end += (count > 0) & ((field < c.N_PAPER_RELATIONS) | (relations[pair, field] != 0))
    return end


@step
def number_features(
    options: Array,
    n: int,
    relations: Array,
    n_relations: int,
    path_rows: Array,
    path_base: int,
    summaries: Array,
    n_summaries: int,
    counts: Array,
    ids: Array,
    offsets: Array,
) -> None:
    """Write each allowed option's feature numbers after NULL's, which end at ``offsets[1]``.

    The predicate NONE gets no number: it is what remains when the other three are absent.
    """
    end = offsets[1]
    for o in range(1, n):
        if options[o].allowed:
            first, last = options[o].first_pair, options[o].end_pair
            if last - first == 1:
                end = _number_pair(relations[first], n_relations, ids, end)
            else:
                end = _number_pairs(relations[first:last], n_relations, counts, ids, end)
            start = end
            for pair in range(first, last):
                if path_rows[pair] >= 0:
                    ids[end], at = path_base + path_rows[pair], start
                    while ids[at] != ids[end]:
                        at += 1
                    end += at == end  # a path counts once
            for field in range(n_summaries):
                number = c.SUMMARY_OFFSETS[field]
                for axis in range(c.N_AXES):
                    number += c.SUMMARY_STRIDES[field, axis] * summaries[o, c.N_AXES * field + axis]
                ids[np.uint64(end)] = number
                end += 1
        offsets[o + 1] = end
