"""Labelled bracket scores by EVALB's conventions: no punctuation, no root, and PRT is ADVP."""

from collections import Counter
from collections.abc import Iterable
from itertools import accumulate

from spacy.tokens import Doc
from spacy.training import Example

from ..annotations import storage

_PUNCTUATION = {",", ":", ".", "``", "''"}


def _brackets(doc: Doc, position: list[int]) -> Counter[tuple[str, int, int]]:
    return Counter(
        (
            "ADVP" if span.label_ == "PRT" else span.label_,
            position[span.start_char],
            position[span.end_char],
        )
        for span in storage.read_group(doc, storage.TREES)
        if position[span.start_char] < position[span.end_char]
    )


def score_brackets(examples: Iterable[Example], **_: object) -> dict[str, float | None]:
    """Score the trees. Positions count the characters of the reference's non-punctuation words."""
    right = predicted = gold = 0
    for example in examples:
        if storage.TREES not in example.reference.spans:
            continue
        counted = [0] * len(example.reference.text)
        for token in example.reference:
            if not token.is_space and token.tag_ not in _PUNCTUATION:
                counted[token.idx : token.idx + len(token)] = [1] * len(token)
        position = list(accumulate(counted, initial=0))
        ours, theirs = (
            _brackets(example.predicted, position),
            _brackets(example.reference, position),
        )
        right += (ours & theirs).total()
        predicted, gold = predicted + ours.total(), gold + theirs.total()
    if not gold:
        return dict.fromkeys(("brackets_p", "brackets_r", "brackets_f"))
    return {
        "brackets_p": right / max(predicted, 1),
        "brackets_r": right / gold,
        "brackets_f": 2 * right / (predicted + gold),
    }
