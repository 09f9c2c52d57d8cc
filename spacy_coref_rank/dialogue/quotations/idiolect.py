"""How much an utterance sounds like what each candidate says elsewhere in the document."""

from collections.abc import Iterator

import numpy as np

from ...core.arrays import Array
from .conversation import Conversation
from .presence import Feature

SMOOTHING = 400.0  # words of everybody's speech that are added to each speaker's own
OPEN_TAG_SHARE = 0.6  # how far an utterance counts as that of a pronoun's cluster


def idiolect_features(talk: Conversation) -> Iterator[Feature]:
    """Yield how well each utterance's words fit those that tags give to each candidate."""
    share = talk.is_cluster_of(talk.tag) * np.where(talk.is_settled, 1.0, OPEN_TAG_SHARE)[:, None]
    yield "sounds like their tagged words", _word_odds(talk, share)


def _word_odds(talk: Conversation, share: Array) -> Array:
    """Return the log-odds of each utterance's distinct words under each candidate's unigram model.

    ``share`` says how far each utterance counts as each of its candidates' own. No utterance is
    scored against itself. The sum is divided by the root of its length, as words are dependent.
    """
    quoted = np.flatnonzero(talk.utterance_of >= 0)
    vocabulary, word = np.unique(talk.words.lower[talk.first_word + quoted], return_inverse=True)
    pairs = np.unique(talk.utterance_of[quoted] * len(vocabulary) + word)
    utterance, word = np.divmod(pairs, len(vocabulary))
    speaker = _numbered(talk.candidates)
    use, own = _numbered(speaker[utterance] * len(vocabulary) + word[:, None]), share[utterance]
    counts = np.bincount(use.ravel(), own.ravel())[use] - own
    lengths = np.bincount(utterance)[:, None]
    totals = np.bincount(speaker.ravel(), (share * lengths).ravel())[speaker] - share * lengths
    uses = np.bincount(word)[word, None]
    odds = np.log((counts * len(pairs) / uses + SMOOTHING) / (totals[utterance] + SMOOTHING))
    sums = np.add.reduceat(odds * (uses > 1), utterance.searchsorted(talk.number))
    return sums / np.sqrt(lengths)


def _numbered(values: Array) -> Array:
    return np.unique(values, return_inverse=True)[1].reshape(values.shape)
