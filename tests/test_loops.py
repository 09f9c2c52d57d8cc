"""The compiled loops refuse arrays that do not fit, and sum alike on every platform.

These tests need no base pipeline, so each wheel runs them where it is built.
"""

import pickle

import numpy as np
import pytest
import spacy
from spacy.tokens import Doc

from spacy_coref_rank.core.errors import ArrayError
from spacy_coref_rank.core.hashing import previous_equal
from spacy_coref_rank.kernels.subset_tree import Nodes
from spacy_coref_rank.learning._loops import classify, spread_gradient, sum_bags
from spacy_coref_rank.learning.features import Vocabulary
from spacy_coref_rank.pipeline import factories  # noqa: F401  (registers the components)
from spacy_coref_rank.ranking.decoder import decode
from spacy_coref_rank.ranking.options import Tables
from spacy_coref_rank.syntax.dependencies import Dependencies
from spacy_coref_rank.syntax.forest import Forest, Phrases
from spacy_coref_rank.syntax.fragments import Fragments


def ints(*values, dtype=np.int64):
    return np.array(values, dtype)


@pytest.fixture(scope="module")
def ranker():
    return spacy.blank("en").add_pipe("coref_ranker")


@pytest.fixture(scope="module")
def doc():
    return Doc(
        spacy.blank("en").vocab,
        words="Nora bought a lamp . She carried it home .".split(),
        tags="NNP VBD DT NN . PRP VBD PRP RB .".split(),
        deps="nsubj ROOT det dobj punct nsubj ROOT dobj advmod punct".split(),
        heads=[1, 1, 3, 1, 1, 6, 6, 6, 6, 6],
        ents=["B-PERSON", *"O" * 9],
    )


def test_the_bundled_model_resolves_a_given_parse(ranker, doc):
    clusters = ranker(doc)._.coref_clusters
    assert [[span.text for span in each] for each in clusters] == [
        ["Nora", "She"],
        ["a lamp", "it"],
    ]


@pytest.mark.parametrize(("width", "n_ids"), [(3, 4), (64, 4), (70, 600), (300, 0)])
def test_a_classifier_equals_numpy_at_any_width(width, n_ids):
    rng = np.random.default_rng(0)
    table, hidden, last = (
        rng.normal(size=shape).astype(np.float32)
        for shape in ((9, width), (width + 1, 130), (131, 64))
    )
    ids = rng.integers(-1, 9, (40, n_ids), np.int32)
    first = np.maximum((table[ids] * (ids >= 0)[..., None]).sum(1, dtype=float), 0)
    expected = (np.maximum(first @ hidden[:-1] + hidden[-1], 0) @ last[:-1] + last[-1])[:, :5]
    tolerance = 1e-5 * np.abs(expected).max()
    np.testing.assert_allclose(classify(ids, table, hidden, last, 5), expected, atol=tolerance)


def test_an_input_may_be_strided_or_of_a_narrower_type():
    assert previous_equal(ints(7, 0, 8, 0, 7, 0, dtype=np.int16)[::2]).tolist() == [-1, -1, 0]


def test_a_vocabulary_can_be_pickled():
    copy = pickle.loads(pickle.dumps(Vocabulary(ints(5, 9))))
    assert isinstance(copy, Vocabulary) and copy.rows(ints(9, 1)).tolist() == [1, -1]


TABLE, IDS = np.ones((3, 2), np.float32), ints(0, 2, dtype=np.int32)
READ_ONLY = np.frombuffer(TABLE.tobytes(), np.float32).reshape(3, 2)
MISFITS = {
    "no array": lambda: previous_equal([1, 2]),
    "floats for integers": lambda: previous_equal(np.ones(2)),
    "an axis too many": lambda: previous_equal(np.ones((2, 2), np.int64)),
    "an axis too few": lambda: sum_bags(IDS, ints(0, 2), TABLE[0]),
    "an id past the table": lambda: sum_bags(IDS + 1, ints(0, 2), TABLE),
    "an offset past the ids": lambda: sum_bags(IDS, ints(0, 3), TABLE),
    "offsets that descend": lambda: sum_bags(IDS, ints(0, 2, 1), TABLE),
    "no offsets": lambda: sum_bags(IDS, ints(), TABLE),
    "a read-only output": lambda: spread_gradient(IDS, ints(0, 2), TABLE[:1], READ_ONLY),
    "a transposed output": lambda: spread_gradient(IDS, ints(0, 2), TABLE[:1], TABLE.T.copy().T),
    "layers of other widths": lambda: classify(IDS[None], TABLE, TABLE[:2], TABLE, 1),
    "a head past the words": lambda: Dependencies(ints(2, -1), ints(0, 0), ints(0, 0)),
    "a parent after its child": lambda: Nodes(Fragments(ints(0, 2), *[ints(1, -1)] * 3)),
}


@pytest.mark.parametrize("case", MISFITS)
def test_an_array_that_does_not_fit_is_refused(case):
    with pytest.raises(ArrayError, match="Expected"):
        MISFITS[case]()


def test_a_phrase_past_the_words_is_refused(ranker, doc):
    with pytest.raises(ArrayError):
        Forest(ranker.analyse([doc]).words, Phrases(["NP"], ints(0), ints(10), ints(11)))


@pytest.mark.parametrize("value", [-2, 10**9])
@pytest.mark.parametrize(
    "field",
    "start end head node segment document_start outer possessor co_subject awaits speaker "
    "addressee vector name_start name_end".split(),
)
def test_the_decoder_refuses_a_mention_that_points_outside_its_batch(ranker, doc, field, value):
    tables = Tables.of(ranker.analyse([doc]), ranker.ranker.scope)
    tables.mentions[field][-1] = value
    with pytest.raises(ArrayError):
        decode(tables, None)
