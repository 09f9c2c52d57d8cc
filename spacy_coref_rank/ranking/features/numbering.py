"""From an option's relations, paths and summary to the numbers that a model knows them by."""

from ...core.arrays import Array
from ...core.jit import step
from . import catalogue as c

_N_PREDICATES = len(c.PREDICATES)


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
            for pair in range(first, last):
                for field in range(n_relations):
                    counts[c.RELATION_OFFSETS[field] + relations[pair, field]] += 1
            for pair in range(first, last):
                for field in range(n_relations):
                    value = c.RELATION_OFFSETS[field] + relations[pair, field]
                    count, counts[value] = counts[value], 0
                    most, every = 2 * count >= last - first, count == last - first
                    ids[end] = _N_PREDICATES * value + most + every
                    end += (count > 0) & (
                        (field < c.N_PAPER_RELATIONS) | (relations[pair, field] != 0)
                    )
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
                ids[end] = number
                end += 1
        offsets[o + 1] = end
