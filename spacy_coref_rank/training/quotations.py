"""Train the model of turn-taking on quotations whose speakers are known."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import optimize, sparse

from ..annotations.prediction import Prediction
from ..core.arrays import Array, offsets_of
from ..corpora.litbank_quotations import Excerpt
from ..dialogue.quotations.attribution import conversations
from ..dialogue.quotations.moves import Moves
from ..dialogue.quotations.turn_taking import (
    MOVES,
    NOBODY,
    Choice,
    TurnTaking,
    posterior,
    steps_of,
)
from ..mentions import schema as s
from ..ranking.analysis import Analysis

# LitBank's excerpts are too short to show that, say, someone last named long ago has left. So the
# weight of a feature with a known sign is drawn towards PRIOR, and not towards zero.
PRIOR = 0.4
L2, WEAK_L2 = 4.0, 0.1  # for those weights, and for the few others, which have ample data
# A person whose mentions fall into two clusters looks like two speakers, which blunts what is
# learned about turns. Whole novels were attributed better with these weights raised.
LINK_GAIN = 1.5
MAX_ITERATIONS = 40
_SIGNS = {"+": 1, "-": -1}  # by a feature's first character
_BOUNDS = {1: (0, None), -1: (None, 0), 0: (None, None)}


class Lesson(NamedTuple):
    """The choices of one document, and for each the candidates that count as right."""

    choices: list[Choice]
    right: list[Array]


def lesson_of(excerpt: Excerpt, analysis: Analysis, prediction: Prediction) -> Lesson:
    """Pair an excerpt's speakers with predicted clusters, so that the model meets their faults.

    ``prediction`` is of this excerpt alone, as it stands before quotations are attributed.
    """
    lesson = Lesson([], [])
    if not len(analysis.mentions) or not analysis.dialogue:
        return lesson
    moves, words = Moves(prediction), analysis.words
    (conversation,) = conversations(analysis.words, analysis.mentions, analysis.dialogue, moves)
    entity_of = _entities(excerpt, analysis, moves.cluster)
    starts = [quotation.start for quotation in excerpt.quotations]
    for utterance, choice in zip(conversation.utterances, conversation.choices(), strict=True):
        inside = words.start_char[utterance.start + 1]
        at = bisect_right(starts, inside) - 1
        right = choice.allowed
        if at >= 0 and inside < excerpt.quotations[at].end:
            speaker = excerpt.quotations[at].speaker
            fits = np.array([entity_of.get(c) == speaker for c in choice.candidates], bool)
            named = conversation.people.is_named[choice.candidates]
            nobody = np.array(choice.candidates, np.int64) == NOBODY
            preferred = (fits & named & right, fits & right, nobody & right, right)
            right = next(mask for mask in preferred if mask.any())
        lesson.choices.append(choice)
        lesson.right.append(right)
    return lesson


def count_right(model: TurnTaking, lessons: Sequence[Lesson]) -> tuple[int, int]:
    """Return how many utterances get a right speaker, and how many have a wrong one to choose."""
    right = total = 0
    for lesson in lessons:
        for choice, fits, scores in zip(*lesson, model(lesson.choices), strict=True):
            if (fits != choice.allowed).any():
                scores[choice.candidates.index(NOBODY)] = 0
                right, total = right + (1 if fits[scores.argmax()] else 0), total + 1
    return right, total


def _entities(excerpt: Excerpt, analysis: Analysis, cluster: Array) -> dict[int, str]:
    """Return the entity that most of each cluster's names mean, or else most of its mentions."""
    words, mentions = analysis.words, analysis.mentions
    by_start: dict[int, Any] = {}
    by_end: dict[int, Any] = {}
    for (start, end), entity in sorted(excerpt.mentions.items(), key=lambda m: m[0][0] - m[0][1]):
        by_end[end] = entity  # the shortest mention that ends here
        by_start.setdefault(start, entity)  # the longest that starts here
    votes: dict[int, Counter[str]] = defaultdict(Counter)
    for row, mention in enumerate(mentions):
        if mention["quote"] and mention["kind"] <= s.YOU:
            continue
        start, end = words.start_char[mention["start"]], words.end_char[mention["head"]]
        if found := by_end.get(end) or by_start.get(start):
            votes[int(cluster[row])][found] += len(mentions) if mention["kind"] == s.NAME else 1
    return {key: counts.most_common(1)[0][0] for key, counts in votes.items()}


def train_turn_taking(lessons: Sequence[Lesson]) -> TurnTaking:
    """Return the model under which the right speakers are likeliest."""
    choices = [choice for lesson in lessons for choice in lesson.choices]
    features, of_candidate = _counts([names for c in choices for names in c.features])
    links, of_step = _counts([choice.link for choice in choices])
    bounds = offsets_of([len(choice.candidates) for choice in choices])
    documents = offsets_of([len(lesson.choices) for lesson in lessons])
    lattices = [steps_of(lesson.choices) for lesson in lessons]
    signs = [_SIGNS.get(name[0], 0) for name in features] + [0] * (len(links) * len(MOVES))
    prior = PRIOR * np.array(signs, np.float64)

    pull = np.where([name[0] in _SIGNS for name in features], L2, WEAK_L2)
    pull = np.pad(pull, (0, len(signs) - len(features)), constant_values=WEAK_L2)

    def loss(weights: Array) -> tuple[float, Array]:
        scores = np.split(of_candidate @ weights[: len(features)], bounds[1:-1])
        moves = of_step @ weights[len(features) :].reshape(-1, len(MOVES))
        total = pull @ np.square(weights - prior) / 2
        by_candidate: list[Any] = []
        by_move: list[Any] = []
        for lesson, steps, first in zip(lessons, lattices, documents, strict=False):
            own = slice(first, first + len(steps))
            free, right = (
                posterior(
                    steps,
                    [np.where(m, x, -np.inf) for m, x in zip(masks, scores[own], strict=True)],
                    list(moves[own]),
                )
                for masks in ([choice.allowed for choice in lesson.choices], lesson.right)
            )
            total += free.log_total - right.log_total
            by_candidate += map(np.subtract, free.speakers, right.speakers)
            by_move += map(np.subtract, free.moves, right.moves)
        gradient = [of_candidate.T @ np.concatenate(by_candidate), of_step.T @ np.stack(by_move)]
        return total, np.concatenate([part.ravel() for part in gradient]) + pull * (weights - prior)

    weights = prior
    if choices:
        options = {"maxiter": MAX_ITERATIONS}
        bounds_of = [_BOUNDS[sign] for sign in signs]
        weights = optimize.minimize(loss, weights, jac=True, bounds=bounds_of, options=options).x
    of_links = LINK_GAIN * weights[len(features) :].reshape(-1, len(MOVES))
    return TurnTaking(
        dict(zip(features, weights.tolist(), strict=False)),
        dict(zip(links, of_links, strict=True)),
    )


def _counts(rows: Sequence[Sequence[str]]) -> tuple[list[str], sparse.csr_matrix]:
    """Return the distinct names in some rows, and how often each row has each."""
    names = sorted({name for row in rows for name in row})
    column = {name: at for at, name in enumerate(names)}
    columns = np.array([column[name] for row in rows for name in row], np.int64)
    starts = offsets_of([len(row) for row in rows])
    shape = len(rows), len(names)
    return names, sparse.csr_matrix((np.ones(len(columns), np.float64), columns, starts), shape)
