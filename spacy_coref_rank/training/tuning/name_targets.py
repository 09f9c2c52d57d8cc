"""A document's names and typed mentions, as the names head's targets for each word."""

from typing import NamedTuple

import numpy as np

from ...core.arrays import Array
from ...corpora.name_labels import NameLabels
from ...english.entity_types import ENTITY_TYPES
from ...english.name_tags import ALONE, FIRST, INNER, LAST, N_TAGS, OUTSIDE
from ...mentions.finder import head_words
from ..gold import Sample


class NameTargets(NamedTuple):
    """What a corpus allows each word to be. Where it is silent, it allows everything."""

    tags: Array  # bool [words, N_TAGS]
    types: Array  # bool [words, types]: for the name that the word is in, if it is in one
    heads: Array  # the words that head a typed mention and are in no name
    head_types: Array


def name_targets(sample: Sample) -> NameTargets | None:
    """Return the targets, or None if the document's corpus does not mark names."""
    labels, words = NameLabels.of(sample.gold), sample.words
    if labels is None:
        return None

    def words_at(start: int, end: int) -> slice:
        (first,), (stop,) = words.at_chars(*np.array([[start], [end]], np.int64))
        return slice(int(first), int(stop))

    tags = np.full((len(words), N_TAGS), bool(labels.silent), bool)
    tags[:, OUTSIDE] = True
    types = np.tile(np.isin(ENTITY_TYPES, labels.silent), (len(words), 1))
    in_name = np.zeros(len(words), bool)
    for start, end, allowed, sure in labels.names:
        name = words_at(start, end)
        size = name.stop - name.start
        own = [ALONE] if size == 1 else [FIRST, *[INNER] * (size - 2), LAST]
        tags[name] = np.eye(N_TAGS, dtype=bool)[own]
        tags[name, OUTSIDE], types[name] = not sure, np.isin(ENTITY_TYPES, allowed)
        in_name[name] = True
    for start, end in labels.unjudged:
        doubtful = words_at(start, end)
        tags[doubtful] = True
        types[doubtful] |= ~in_name[doubtful, None]
    return NameTargets(tags, types, *_typed_heads(sample, in_name))


def _typed_heads(sample: Sample, in_name: Array) -> tuple[Array, Array]:
    typed = {span: name for span, name in sample.gold.types.items() if name in ENTITY_TYPES}
    layer = sample.layer([list(typed)])
    heads = head_words(sample.words, layer.start, layer.end)
    types = np.array([ENTITY_TYPES.index(name) for name in typed.values()], np.int64)
    return heads[~in_name[heads]], types[~in_name[heads]]
