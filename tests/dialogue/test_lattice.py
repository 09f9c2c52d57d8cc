"""The lattice against an enumeration of every sequence, and the trainer against its own loss."""

from itertools import product

import numpy as np
import pytest
from scipy.optimize import approx_fprime

from spacy_coref_rank.dialogue.quotations.evidence import Evidence, Table
from spacy_coref_rank.dialogue.quotations.lattice import ADDRESSEE, MOVES, SPEAKER, Lattice
from spacy_coref_rank.training.quotation_labels import Example
from spacy_coref_rank.training.quotations import Spreads, _Loss, train_turn_taking

WIDTH = 3
# Who speaks and who is addressed after each move: the last speaker, the last addressee, or anyone.
SOURCES = ["sa", "s*", "as", "a*", "*s", "*a", "**"]


def enumerated(roles, moves, carried):
    """Return the total weight of one scene, and the weight of each role and move within it."""
    states = [(s, a) for s, a in product(range(WIDTH), repeat=2) if s != a or s == 0]
    steps = [list(product(states, range(7) if turn else [6])) for turn in range(len(roles))]
    total, taken, made = 0.0, np.zeros_like(roles), np.zeros_like(moves)
    for path in product(*steps):
        weight, last, uses = 1.0, (0, 0), []
        for turn, (state, move) in enumerate(path):
            before = dict(zip("sa", carried[turn, list(last)], strict=True))
            weight *= moves[turn, move] if turn else 1
            for role, (who, source) in enumerate(zip(state, SOURCES[move], strict=True)):
                weight *= source == "*" or before[source] == who
                uses += [(turn, who, role)] + [(turn, who, role + 2)] * (source == "*")
            last = state
            if not weight:
                break
        else:
            weight *= np.prod([roles[use] for use in uses])
            total += weight
            for use in uses:
                taken[use] += weight
            made[range(len(path)), [move for _, move in path]] += weight
    return total, taken / total, made / total


def test_posteriors_equal_those_of_all_sequences():
    random = np.random.default_rng(0)
    roles, moves = random.uniform(0.2, 2, (5, WIDTH, 4)), random.uniform(0.2, 2, (5, len(MOVES)))
    roles[1, 2, SPEAKER] = 0
    carried = np.array([[0, 1, 2], [0, 2, 1], [0, 0, 1], [0, 1, 2], [0, 1, 0]])
    found = Lattice(carried, np.array([1, 0, 0, 1, 0], bool)).posterior(roles, moves)
    scenes = [enumerated(roles[at], moves[at], carried[at]) for at in (slice(3), slice(3, 5))]
    totals, taken, made = zip(*scenes, strict=True)
    assert found.log_total == pytest.approx(np.log(totals).sum(), abs=1e-4)
    np.testing.assert_allclose(found.roles, np.concatenate(taken), atol=1e-5)
    np.testing.assert_allclose(found.moves, np.concatenate(made), atol=1e-5)


def example(n=40):
    """Scenes of four turns, in which the candidate who has the feature "bell" is the speaker."""
    random = np.random.default_rng(1)
    speaker = np.eye(WIDTH, dtype=np.float32)[random.integers(1, WIDTH, n)]
    evidence = Evidence(
        Table(["noise"], random.random((1, n, WIDTH), np.float32)),
        Table(["bell"], speaker[None]),
        Table(["any"], np.ones((1, n), np.float32)),
        np.ones((n, WIDTH), bool),
        np.ones((n, WIDTH, 2), bool),
        np.tile(np.arange(WIDTH), (n, 1)),
        np.arange(n) % 4 == 0,
    )
    return Example(evidence, np.stack([speaker, np.ones_like(speaker)], 2), np.arange(n) % 3 == 0)


def test_the_gradient_is_that_of_the_loss():
    loss = _Loss(example(), Spreads())
    at = np.random.default_rng(2).normal(size=len(loss.steps))
    measured = approx_fprime(at, lambda x: loss(x)[0], 0.004)
    np.testing.assert_allclose(loss(at)[1], measured, atol=0.02)


def test_training_finds_the_feature_that_marks_the_speaker():
    taught = example()
    model = train_turn_taking([taught])
    assert model.roles["bell"][SPEAKER] > model.roles["bell"][ADDRESSEE]
    chosen = model(taught.evidence)[:, :, SPEAKER].argmax(1)
    assert (chosen == taught.credit[:, :, SPEAKER].argmax(1)).all()
