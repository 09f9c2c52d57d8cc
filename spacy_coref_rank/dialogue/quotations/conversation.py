"""One document's utterances as arrays: the mentions around each, and who may take part in it."""

from collections.abc import Sequence

import numpy as np

from ...core.arrays import Array, chunks, indices, offsets_of, run_starts
from ...english.speech_words import SPEECH_VERBS, THE_OTHER
from ...mentions import schema as s
from ...syntax.words import Words
from ..speakers import Dialogue
from .people import NOBODY, People
from .utterances import GAPS, Utterance

N_CANDIDATES = 10  # of an utterance, with NOBODY
SCENE_BREAK = 400  # words of narration after which no exchange goes on
MAX_PLAIN_TAG = 2  # words between a speaker and the verb of a tag that leaves no doubt

# Candidates are the clusters that are mentioned most, and nearest, in the narration and in tags.
_LOOK_BACK, _LOOK_AHEAD = 120, 30  # mentions
_WORDS_PER_UTTERANCE, _NEAR = 5, 20  # distances count the words of narration, and these
_TAG_WEIGHT, _NAME_WEIGHT, _AHEAD_WEIGHT, _UNNAMED_WEIGHT = 4.0, 2.0, 0.5, 0.15
_CERTAIN = 1e3
_BLOCK = 2048  # utterances


class Conversation:
    """The arrays have a row for each utterance unless a comment says otherwise. -1 is none."""

    def __init__(
        self,
        utterances: Sequence[Utterance],
        words: Words,
        mentions: Array,
        dialogue: Dialogue,
        people: People,
    ) -> None:
        self.utterances, self.words, self.mentions = utterances, words, mentions
        self.people, self.paragraph = people, dialogue.paragraph
        columns = [
            (u.start, u.end, GAPS.index(u.gap), *(u.tag or (-1, -1, -1))) for u in utterances
        ]
        self.start, self.end, self.gap, self.verb, self.tag, self.tag_listener = np.array(
            columns, np.int64
        ).T
        self.number = indices(len(utterances))
        document = words.document[self.start[0]]
        self.first_word, self.end_word = words.document.searchsorted([document, document + 1])
        self.last_end = np.append(self.first_word, self.end[:-1])
        self.next_start = np.append(self.start[1:], self.end_word)
        self.starts_scene = (self.start - self.last_end > SCENE_BREAK) | (self.number == 0)
        # [word of the document]: the utterance that it is quoted in
        self.utterance_of = np.full(self.end_word - self.first_word, -1, np.int64)
        for number, utterance in enumerate(utterances):
            for quotation in map(dialogue.quotations.__getitem__, utterance.quotations):
                first = quotation.start - self.first_word
                self.utterance_of[first : first + quotation.end - quotation.start] = number
        self._clock = offsets_of(self.utterance_of < 0)
        rows = np.arange(
            *mentions["start"].searchsorted([self.first_word, self.end_word]), dtype=np.int64
        )
        self.rows = rows[np.argsort(mentions["head"][rows], kind="stable")]  # by their heads
        self.narrated = self.rows[people.is_narrated_person[self.rows]]
        # The mentions in the utterances' own words, and not in nested quotations.
        is_own = np.isin(
            mentions["quote"][self.rows], [n + 1 for u in utterances for n in u.quotations]
        )
        self.quoted = self.rows[is_own]
        self.quoted_in = self.utterance_of[mentions["head"][self.quoted] - self.first_word]
        self.is_settled = self._is_settled()
        self.candidates = self._candidates()  # [utterance, candidate]: clusters, after NOBODY
        self.exists = self.candidates != NOBODY  # the rest of a row is filling
        self.exists[:, 0] = True

    def __len__(self) -> int:
        return len(self.utterances)

    def field(self, name: str, rows: Array) -> Array:
        """Return a field of some mentions, and -1 for the row -1."""
        return np.where(rows >= 0, self.mentions[name][rows], -1)

    def is_cluster_of(self, rows: Array) -> Array:
        """Return whether each candidate is the cluster of its utterance's mention in ``rows``."""
        return (self.candidates == self.people.cluster[rows][:, None]) & (rows >= 0)[:, None]

    def clock(self, word: Array) -> Array:
        """Return how many words of narration the document has before each word."""
        return self._clock.take(word - self.first_word, mode="clip")

    def word_at(self, clock: Array) -> Array:
        """Return the first word before which the document has so many words of narration."""
        return self.first_word + self._clock.searchsorted(clock)

    def lowers(self, word: Array) -> list[str]:
        """Return some words in lower case, and the empty string for -1."""
        return [self.words.spelling(at).lower if at >= 0 else "" for at in word.tolist()]

    def is_among(self, word: Array, lowers: frozenset[str]) -> Array:
        """Return whether each of some words, in lower case, is one of these."""
        return np.array([lower in lowers for lower in self.lowers(word)], bool)

    def carried(self) -> Array:
        """Return the place that each candidate of the utterance before has in this one, or 0."""
        before = np.roll(self.candidates, 1, axis=0)
        return (before[:, :, None] == self.candidates[:, None, :]).argmax(2)

    def _is_settled(self) -> Array:
        """Return whether a tag leaves no doubt, as *said Lydia* and *a spokesman said* do."""
        tag, people = self.tag, self.people
        start, end, head = (self.field(name, tag) for name in ("start", "end", "head"))
        is_beside = (start - self.verb <= MAX_PLAIN_TAG + 1) & (
            (self.verb - end <= MAX_PLAIN_TAG) | (self.field("verb", tag) == self.verb)
        )
        is_plain = (self.verb > self.start) | (is_beside & self.is_among(self.verb, SPEECH_VERBS))
        is_open = s.IS_GENDERED[self.mentions["kind"][tag]] | self.is_among(head, THE_OTHER)
        is_newcomer = self.mentions["kind"][tag] == s.INDEFINITE
        is_open |= people.is_one_person[tag] & ~people.is_naming[tag] & ~is_newcomer
        return (tag >= 0) & is_plain & ~is_open

    def _candidates(self) -> Array:
        people, head = self.people, self.mentions["head"]
        is_called = self.mentions["role"][self.quoted] == s.VOCATIVE
        cluster = people.cluster[self.quoted]
        is_called &= people.is_named[cluster] & people.is_person[cluster]
        tags = self.tag[self.tag >= 0]
        rows = np.union1d(np.append(self.narrated, tags), self.quoted[is_called])
        rows = rows[np.argsort(head[rows], kind="stable")]
        weight = np.where(people.is_naming[rows], _NAME_WEIGHT, 1.0)
        weight *= np.where(people.is_named[people.cluster[rows]], 1.0, _UNNAMED_WEIGHT)
        weight[np.isin(rows, tags)] *= _TAG_WEIGHT
        time = self.clock(head[rows]) + _WORDS_PER_UTTERANCE * self.start.searchsorted(head[rows])
        now = self.clock(self.start) + _WORDS_PER_UTTERANCE * self.number
        after = head[rows].searchsorted(self.end)
        steps = np.arange(-_LOOK_BACK, _LOOK_AHEAD, dtype=np.int64)
        candidates = np.full((len(self), N_CANDIDATES), NOBODY, np.int64)
        for block in chunks(len(self), _BLOCK):
            seen = after[block, None] + steps
            number, step = np.nonzero((seen >= 0) & (seen < len(rows)))
            seen, number = seen[number, step], number + block.start
            strength = weight[seen] / (np.abs(time[seen] - now[number]) + _NEAR)
            strength[steps[step] >= 0] *= _AHEAD_WEIGHT
            strength[rows[seen] == self.tag[number]] = _CERTAIN
            _keep_strongest(candidates, number, people.cluster[rows[seen]], strength)
        lacks_tag = ~(candidates == people.cluster[self.tag, None]).any(1)
        candidates[lacks_tag, -1] = people.cluster[self.tag[lacks_tag]]
        return candidates


def _keep_strongest(candidates: Array, utterance: Array, cluster: Array, strength: Array) -> None:
    """Sum the strengths of each utterance's clusters, and write the strongest into its row."""
    n_clusters = cluster.max(initial=0) + 1
    pairs, pair = np.unique(utterance * n_clusters + cluster, return_inverse=True)
    utterance, cluster = np.divmod(pairs, n_clusters)
    order = np.lexsort((-np.bincount(pair, strength), utterance))
    place = indices(len(order))
    place += 1 - np.maximum.accumulate(np.where(run_starts(utterance), place, 0))
    kept = place < N_CANDIDATES
    candidates[utterance[kept], place[kept]] = cluster[order][kept]
