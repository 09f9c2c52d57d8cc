"""Features that say whether a candidate is in the scene, and how much they talk in the book."""

from collections.abc import Iterator

import numpy as np

from ...core.arrays import Array
from ...mentions import schema as s
from .conversation import Conversation
from .occurrences import Occurrences
from .utterances import GAPS, LONG

Feature = tuple[str, Array]  # a name, and values by utterance and candidate

DISTANCES = (25, 75, 200, 600)  # words of narration
SPANS = (300, 2000)  # the same, over which mentions are counted
TAGS_AROUND = 12  # utterances
MAX_DOUBLINGS = 4
FAR = 1 << 30


def presence_features(talk: Conversation) -> Iterator[Feature]:
    """Yield the features. None of them looks at an utterance's own tag or words."""
    yield from _narration(talk)
    yield from _tags_around(talk)
    yield from _calls_around(talk)
    yield from _standing(talk)


def occurrences(talk: Conversation, rows: Array) -> Occurrences:
    """Index some mentions by their clusters and their heads."""
    return Occurrences(talk.people.cluster[rows], talk.mentions["head"][rows])


def words_since(talk: Conversation, found: Occurrences, word: Array, nth: int = 1) -> Array:
    """Return the words of narration from each candidate's ``nth`` last occurrence to a word."""
    last = found.last(talk.candidates, word[:, None], nth)
    return np.where(last >= 0, talk.clock(word)[:, None] - talk.clock(last), FAR)


def rivals_since(talk: Conversation, last: Array, same_gender: bool = False) -> Array:
    """Return how many other candidates occur after each one's ``last`` word, or ``FAR``."""
    is_later = last[:, None, :] > last[:, :, None]
    if same_gender:
        gender = talk.people.gender[talk.candidates]
        is_later &= gender[:, None, :] == gender[:, :, None]
    return np.where(last >= 0, is_later.sum(2), FAR)


def _narration(talk: Conversation) -> Iterator[Feature]:
    """Names and nouns count apart from pronouns, whose clusters can drift to someone absent."""
    rows, candidates = talk.narrated, talk.candidates
    start = np.where(
        talk.tag >= 0, np.minimum(talk.start, talk.field("head", talk.tag)), talk.start
    )
    is_pronoun = s.IS_GENDERED[talk.mentions["kind"][rows]]
    is_subject = talk.mentions["role"][rows] == s.SUBJECT
    spelled, now = occurrences(talk, rows[~is_pronoun]), talk.clock(start)[:, None]
    for how, found, nth in (
        ("spelled out", spelled, 1),
        ("spelled out twice", spelled, 2),
        ("spelled out as a subject", occurrences(talk, rows[~is_pronoun & is_subject]), 1),
        ("referred to", occurrences(talk, rows[is_pronoun]), 1),
        ("referred to as a subject", occurrences(talk, rows[is_pronoun & is_subject]), 1),
    ):
        distance = words_since(talk, found, start, nth)
        yield from ((f"{how} within {n}", distance <= n) for n in DISTANCES)
    rivals = rivals_since(talk, spelled.last(candidates, start[:, None]))
    yield from ((f"among the last {n} spelled out", rivals < n) for n in (1, 2, 3))
    for span in SPANS:
        times = spelled.count(candidates, talk.word_at(now - span), start[:, None])
        yield f"times spelled out within {span}", np.log1p(times)
    end, then = talk.end[:, None], talk.clock(talk.end)[:, None]
    for span in (40, SPANS[0]):
        times = spelled.count(candidates, end, talk.word_at(then + span))
        yield f"times spelled out in the next {span}", np.log1p(times)


def _scene_around(talk: Conversation, reach: int) -> tuple[Array, Array]:
    """Return the first and the end of the utterances near each that no long narration parts."""
    scene = np.cumsum(talk.gap == GAPS.index(LONG))
    first = np.maximum(scene.searchsorted(scene), talk.number - reach)
    end = np.minimum(scene.searchsorted(scene, side="right"), talk.number + reach + 1)
    return first[:, None], end[:, None]


def _tags_around(talk: Conversation) -> Iterator[Feature]:
    tagged, candidates, number = (
        np.flatnonzero(talk.tag >= 0),
        talk.candidates,
        talk.number[:, None],
    )
    cluster = talk.people.cluster[talk.tag[tagged]]
    is_spelled = ~s.IS_GENDERED[talk.mentions["kind"][talk.tag[tagged]]]
    tags, spelled = (
        Occurrences(cluster, tagged),
        Occurrences(cluster[is_spelled], tagged[is_spelled]),
    )
    first, end = _scene_around(talk, TAGS_AROUND)
    for how, found in (("tagged", tags), ("tagged by name", spelled)):
        yield f"{how} before", found.count(candidates, first, number) > 0
        yield f"{how} after", found.count(candidates, number + 1, end) > 0
    own = spelled.count(candidates, number, number + 1)
    for reach in (TAGS_AROUND, 5 * TAGS_AROUND):
        times = spelled.count(candidates, number - reach, number + reach + 1) - own
        yield f"times tagged within {reach}", np.log1p(times)
    times = spelled.count(candidates) - own
    yield "tagged twice as often", np.minimum(np.ceil(np.log2(times + 1)), MAX_DOUBLINGS)
    yield "never tagged, where many are", (times == 0) * np.log1p(is_spelled.sum() / 10)


def _calls_around(talk: Conversation) -> Iterator[Feature]:
    """Whoever is called nearby is in the scene, and whoever is talked about is often not."""
    candidates, number = talk.candidates, talk.number[:, None]
    cluster = talk.people.cluster[talk.quoted]
    is_called = talk.mentions["role"][talk.quoted] == s.VOCATIVE
    is_named = talk.people.is_naming[talk.quoted] & ~is_called
    for how, chosen in (("called", is_called), ("named", is_named)):
        found = Occurrences(cluster[chosen], talk.quoted_in[chosen])
        own = found.count(candidates, number, number + 1)
        if how == "called":
            yield "called nearby", found.count(candidates, *_scene_around(talk, 4)) > own
        times = found.count(candidates, *_scene_around(talk, TAGS_AROUND)) - own
        yield f"times {how} in the scene", np.log1p(times)


def _standing(talk: Conversation) -> Iterator[Feature]:
    people, candidates = talk.people, talk.candidates
    is_unnamed, introduced_as = ~people.is_named[candidates], people.introduced_as[candidates]
    yield "unnamed", is_unnamed
    yield "unnamed, and only a pronoun", is_unnamed & (introduced_as < 0)
    yield "unnamed, and introduced as new", is_unnamed & (introduced_as == s.INDEFINITE)
    yield "unnamed, and somebody's", is_unnamed & (introduced_as == s.POSSESSED)
    yield "narrator", people.is_narrator[candidates]
    yield "never narrated", people.times_narrated[candidates] == 0
    yield "times narrated", np.log1p(np.minimum(people.times_narrated[candidates], 50)) / 2
    yield "never he or she", ~people.has_pronoun[candidates] & ~people.is_narrator[candidates]
    yield "no person", ~people.is_person[candidates]
