"""Matching mentions by their heads, as the CorefUD shared tasks do."""

from collections import defaultdict
from collections.abc import Hashable
from typing import NamedTuple

from ..core.errors import CorpusError
from ..core.spans import Offsets
from ..corpora.alignment import head_of, words_of
from ..corpora.document import Document


class _Mention(NamedTuple):
    offsets: Offsets
    words: range
    head: int


def matched_by_head(
    gold: Document, predicted: Document
) -> tuple[list[list[Hashable]], list[list[Hashable]]]:
    """Return both documents' clusters, with equal values for two mentions that match.

    The documents have the same words. Each mention matches at most one with the same head: the one
    with the same span, or else so that the matches cover as much of the gold mentions as they can.
    """
    keys, responses = _clusters(gold), _clusters(predicted)
    free_keys, free_responses = ({m for c in side for m in c} for side in (keys, responses))
    by_head: dict[int, tuple[list[_Mention], list[_Mention]]] = defaultdict(lambda: ([], []))
    for key in sorted(free_keys - free_responses, key=lambda m: m.offsets):
        by_head[key.head][0].append(key)
    for response in sorted(free_responses - free_keys, key=lambda m: m.offsets):
        by_head[response.head][1].append(response)
    twin = {response: key for group in by_head.values() for key, response in _best_pairs(*group)}
    return [list(c) for c in keys], [[twin.get(m, m) for m in c] for c in responses]


def _clusters(document: Document) -> list[list[_Mention]]:
    def mention(offsets: Offsets) -> _Mention:
        head = head_of(document, offsets)
        if head is None:
            raise CorpusError(f"Document {document.id} has neither heads nor dependency trees.")
        return _Mention(offsets, words_of(document, offsets), head)

    return [[mention(offsets) for offsets in cluster] for cluster in document.clusters]


def _best_pairs(keys: list[_Mention], responses: list[_Mention]) -> list[tuple[_Mention, _Mention]]:
    from scipy.optimize import linear_sum_assignment

    if not keys or not responses:
        return []
    shares = [[len({*k.words} & {*r.words}) / len(k.words) for r in responses] for k in keys]
    rows, columns = linear_sum_assignment(shares, maximize=True)
    return [(keys[row], responses[column]) for row, column in zip(rows, columns, strict=True)]
