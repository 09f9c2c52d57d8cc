"""Training the name tagger, on corpora that mark names and on a teacher's view of other text."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from ..core.arrays import Array, chunks
from ..core.weights import Part
from ..english.name_tagger import N_OUTPUTS, TEMPLATES, candidate_words, probabilities
from ..english.name_tags import N_TAGS, OUTSIDE
from ..english.word_tables import WordTables
from ..learning.classifier import FeatureClassifier
from ..learning.features import Templates, Vocabulary
from ..learning.layers import Bags
from ..syntax.columns import COLUMNS
from ..syntax.words import Words
from .loop import optimize, scaled_count

WIDTH, DROPOUT, LEARN_RATE, BATCH_SIZE = 24, 0.2, 0.006, 1024
MIN_COUNT, MAX_FEATURES = 4, 48_000
# A base pipeline may lack an entity recogniser, and a Doc with given clusters may be unparsed. So
# one document in so many is taught without these columns.
_HIDDEN = {30: ("entity", "continues_entity", "tag", "dep"), 10: ("entity", "continues_entity")}
_TINY = 1e-9


class Lesson(NamedTuple):
    """A document, with a row of ``tags`` and of ``types`` for each word.

    Booleans say what a corpus allows the word to be, and floats are a teacher's probabilities.
    """

    words: Words
    tags: Array
    types: Array


class Examples(NamedTuple):
    """The candidate words of some lessons."""

    keys: Array  # [word, template]
    targets: Array  # [word, tags and types]
    is_marked: Array  # whether the targets are a corpus's, and not a teacher's


def examples_of(lessons: Iterable[Lesson], word_tables: WordTables) -> Examples:
    """Describe the candidate words, and keep nothing else of the documents."""
    templates, found = Templates(TEMPLATES), []
    for number, (words, tags, types) in enumerate(lessons, 1):
        if hidden := next((names for n, names in _HIDDEN.items() if number % n == 0), None):
            columns = words.columns.copy()
            columns[[COLUMNS.index(name) for name in hidden]] = 0
            words = Words(words.forms, columns)
        if atoms := candidate_words(words, word_tables):
            own = atoms.rows["own"]
            targets = np.hstack([tags[own], types[own]]).astype(np.float32)
            is_marked = np.full(len(own), tags.dtype == bool, bool)
            found.append(Examples(templates.keys(atoms), targets, is_marked))
    return Examples(*map(np.concatenate, zip(*found, strict=True)))


def train_name_tagger(examples: Examples, epochs: int) -> Part:
    """Return the weights part ``names``."""
    keys, targets, is_marked = examples
    vocabulary = Vocabulary.count(keys.T, scaled_count(MIN_COUNT, len(keys)), MAX_FEATURES)
    classifier = FeatureClassifier(TEMPLATES, vocabulary, WIDTH, N_OUTPUTS, DROPOUT).randomised()
    rows = vocabulary.rows(keys)

    def epoch(_: int) -> Iterator[float]:
        order = np.random.permutation(len(rows))
        for batch in (order[chunk] for chunk in chunks(len(order), BATCH_SIZE)):
            logits, backprop = classifier.model.begin_update(Bags.of_rows(rows[batch]))
            gradient = _gradient(logits, targets[batch], is_marked[batch, None])
            backprop(gradient.astype(np.float32) / len(batch))
            yield float(np.square(gradient).sum() / len(batch))

    optimize(
        classifier.model, epoch, epochs=epochs, learn_rate=LEARN_RATE, average=0.35, title="Names"
    )
    return classifier.to_part()


def _gradient(logits: Array, targets: Array, is_marked: Array) -> Array:
    """Return the gradient of the cross-entropy. A word's type counts only if it is in a name.

    Where a corpus allows several tags or types, the loss is that of their summed probability.
    """
    tags, types = probabilities(logits)
    of_tags, of_types = targets[:, :N_TAGS], targets[:, N_TAGS:]
    allowed_tags, allowed_types = tags * of_tags, types * of_types
    allowed_tags[:, OUTSIDE + 1 :] *= allowed_types.sum(1, keepdims=True)
    of_tags = np.where(is_marked, _normalised(allowed_tags, of_tags), of_tags)
    of_types = np.where(is_marked, _normalised(allowed_types, of_types), of_types)
    return np.hstack([tags - of_tags, (types - of_types) * (1 - of_tags[:, OUTSIDE, None])])


def _normalised(chances: Array, allowed: Array) -> Array:
    chances = chances + _TINY * allowed
    return chances / np.maximum(chances.sum(1, keepdims=True), _TINY)
