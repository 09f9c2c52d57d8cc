"""The one reader of names, which finds them and their types in a batch of words."""

import numpy as np

from ..core.arrays import Array
from ..core.weights import Weights
from ..syntax.words import Words
from .name_edges import NameEdges
from .name_repeats import with_repeats
from .name_span import Name
from .name_tagger import PART, NameTagger, probabilities
from .name_tags import decode_names
from .word_facts import dictionary_of
from .word_tables import WordTables

ENCODER_SHARE = 0.55  # of the logits, beside the tagger's
_TINY = 1e-6


def read_names(
    words: Words, weights: Weights, encoded: tuple[Array, Array] | None = None
) -> list[Name]:
    """Return the names in text order.

    ``encoded`` has a names head's probabilities of the tags and of the types, for every word.
    """
    word_tables = weights.load("lexicon", WordTables)
    scored, logits = weights.load_or_bundled(PART, NameTagger)(words, word_tables)
    if not len(scored):
        return []
    if encoded is not None:
        theirs = np.log(np.hstack([scores[scored] for scores in encoded]) + _TINY)
        logits = ENCODER_SHARE * theirs + (1 - ENCODER_SHARE) * logits
    found = decode_names(*probabilities(logits), words.paragraph, scored)
    tagged = map(Name, found.start.tolist(), found.end.tolist(), found.score.tolist(), found.types)
    return with_repeats(list(NameEdges(words).tidied(tagged)), words, dictionary_of(word_tables))
