"""No Doc, lexicon or weights file takes a pointer out of its array.

In an ordinary build these tests show that nothing crashes. `make test-memory` runs them under
bounds checks and AddressSanitizer, which also notice a stray read.
"""

import copy
import os
import warnings

import numpy as np
import pytest
import spacy
from helpers import STORY
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc, Span

from spacy_coref_rank.annotations import storage
from spacy_coref_rank.core import _loops
from spacy_coref_rank.core.errors import ArrayError, WeightsError
from spacy_coref_rank.core.weights import Part, Weights
from spacy_coref_rank.mentions.known import VALUES, KnownPhrases
from spacy_coref_rank.ranking.analysis import Analysis
from spacy_coref_rank.ranking.decoder import decode
from spacy_coref_rank.ranking.options import Scope, Tables
from spacy_coref_rank.ranking.pair_scores import PairScores
from spacy_coref_rank.ranking.rank import Settings, rank
from spacy_coref_rank.ranking.scorers.loading import load_ranker
from spacy_coref_rank.syntax.labels import DEP, ENTITY, TAG

VOCAB = spacy.blank("en").vocab
WORDS = [
    *"I you he She it they this her himself the a and both of is said rains 's two lamp".split(),
    *(
        "Mr.",
        "Tom",
        "Nora",
        "Jr.",
        "US",
        ",",
        ".",
        "?",
        ":",
        '"',
        "(",
        ")",
        "😀",
        " ",
        "\n",
        "\n\n",
    ),
]
TAGS = [*"NN NNP NNS PRP PRP$ VBD DT".split() * 6, *TAG.names, "unknown"]
DEPS = [*"nsubj dobj poss appos conj attr compound".split() * 5, *DEP.names, "unknown"]
SEEDS = st.integers(0, 2**32 - 1)


@pytest.fixture(scope="module")
def weights():
    return Weights.open("fast")


def ranked(weights, docs, **options):
    model = weights.load("ranker", load_ranker)
    analysis = Analysis.of_docs(docs, weights, events=model.scope.events, **options)
    return analysis, rank(model, analysis, docs, Settings())


def random_spans(doc, rng, label=""):
    starts = rng.integers(0, len(doc), rng.integers(12)) if len(doc) else []
    return [Span(doc, at, min(at + rng.geometric(0.3), len(doc)), label) for at in starts]


def odd_doc(rng):
    """Any words with any labels. The heads may cross, form cycles, or all be one word."""
    n = int(rng.choice([0, 1, 2, 5, 12, 40, 200]))
    own = np.arange(n)
    heads = [own + rng.integers(-3, 4, n), rng.permutation(n), own * 0 + n // 2, own - 1, own]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # spaCy warns of cycles
        doc = Doc(
            VOCAB,
            words=rng.choice(WORDS, n).tolist(),
            tags=rng.choice(TAGS, n).tolist(),
            deps=rng.choice(DEPS, n).tolist(),
            heads=np.clip(heads[rng.integers(len(heads))], 0, max(n - 1, 0)).tolist(),
        )
    label = str(rng.choice(["PERSON", *ENTITY.names[1:]]))
    doc.ents = spacy.util.filter_spans(random_spans(doc, rng, label))
    doc.spans["given"] = random_spans(doc, rng)
    if rng.random() < 0.2:
        storage.put_group(doc, storage.TREES, random_spans(doc, rng, "NP"))
    return doc


@settings(max_examples=300)
@given(SEEDS)
def test_any_docs_with_any_lexicon_are_ranked(weights, seed):
    rng = np.random.default_rng(seed)
    docs = [odd_doc(rng) for _ in range(rng.integers(1, 4))]
    phrases = [" ".join(rng.choice(WORDS[:25], rng.integers(1, 3))) for _ in range(rng.integers(4))]
    analysis, prediction = ranked(
        weights,
        docs,
        mentions="given" if rng.random() < 0.3 else None,
        known=KnownPhrases({phrase: str(rng.choice(list(VALUES))) for phrase in phrases}),
        one_document=rng.random() < 0.5,
    )
    n = len(analysis.mentions)
    assert ((prediction.cluster >= 0) & (prediction.cluster < n)).all()
    assert ((prediction.score >= 0) & (prediction.score <= 1)).all()
    if n:
        assert np.isfinite(analysis.anaphoricity("drt+det")).all()
        assert analysis.trees("substructure", slice(None)).size == n
        scope = Scope(*rng.integers(-1, 4, 3).tolist(), extended=rng.random() < 0.5)
        gold = rng.integers(-2, 4, n)
        cluster = decode(Tables.of(analysis, scope), None, follow=gold).cluster
        assert (gold[cluster] == gold).all()


@pytest.fixture(scope="module")
def docs(base):
    return [base(f'{STORY} "Bob, it rains," Mrs. Hale told the men.')]


@settings(max_examples=20)
@given(SEEDS)
def test_any_antecedents_from_an_encoder_are_safe(weights, docs, seed):
    rng, model = np.random.default_rng(seed), weights.load("ranker", load_ranker)
    analysis = Analysis.of_docs(docs, weights)
    n = len(analysis.mentions)
    antecedents = rng.integers(-2 * n, 2 * n, (n, rng.integers(12)), np.int32)
    scores = rng.choice([-np.inf, 0, 1e30, np.nan], antecedents.shape).astype(np.float32)
    analysis.pair_scores = PairScores(antecedents, scores, 0.5, 0.5, 0.7, -6)
    cluster = rank(model, analysis, docs, Settings()).cluster
    assert ((cluster >= 0) & (cluster < n)).all()


def damaged_array(array, rng):
    how = rng.integers(7)
    if how < 4:
        return [array[:-1], array[:0], array[..., 1:], array[None]][how]
    if how == 4:
        return array.astype(np.int8 if array.dtype.kind == "f" else np.float32)
    array = array.astype(np.float32 if array.dtype.kind == "f" else np.int64)
    odd = [np.nan, np.inf, -1e30] if array.dtype.kind == "f" else [-1, 0, 1, 10**6, -(2**40)]
    places = rng.integers(0, array.size, 1 if how == 5 else array.size // 2)
    array.flat[places] = rng.choice(odd)
    return array


def numbers_in(meta):
    """Each dict of a part's settings, with each key under which it has a number."""
    for key, value in meta.items():
        if isinstance(value, dict):
            yield from numbers_in(value)
        elif isinstance(value, int | float):
            yield meta, key


def damaged(part, rng):
    meta, arrays = copy.deepcopy(part.meta), dict(part.arrays)
    lists = [value for value in meta.values() if isinstance(value, list)]
    how = rng.random()
    if how < 0.1 and lists:
        del lists[rng.integers(len(lists))][rng.choice([0, 1, -1]) :]
    elif how < 0.4:
        places = list(numbers_in(meta))
        holder, key = places[rng.integers(len(places))]
        holder[key] = [-2, -1, 0, 1, holder[key] + 1, 100][rng.integers(6)]
    else:
        name = rng.choice(sorted(arrays))
        arrays[name] = damaged_array(arrays[name], rng)
    return Part(meta, arrays)


class WithPart(Weights):
    """Loaded weights with one part replaced, which is quicker than writing and reading a file."""

    def __init__(self, sound, name, part):
        super().__init__(sound.origin)
        self._stored, self._name, self._part = sound._stored, name, part
        self._built = {other: built for other, built in sound._built.items() if other != name}

    def part(self, name):
        return self._part if name == self._name else super().part(name)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(
    "name", ["parser", "mentions", "lexicon", "anaphoricity-drt-dcpt", "ranker"]
)
def test_damaged_weights_work_or_are_named(weights, docs, name):
    ranked(weights, docs)
    part, outcomes = weights.part(name), set()
    for seed in range(30):
        try:
            ranked(WithPart(weights, name, damaged(part, np.random.default_rng(seed))), docs)
            outcomes.add("worked")
        except WeightsError as error:
            assert f"{name}.npz is damaged" in str(error)
            outcomes.add("refused")
        except ArrayError:  # two parts that are sound in themselves do not fit each other
            assert name in ("lexicon", "ranker")
    assert outcomes == {"worked", "refused"}


def test_the_build_under_test_is_checked_only_when_that_is_asked_for():
    with open(_loops.__file__, "rb") as extension:
        is_checked = b"__asan_init" in extension.read()
    assert is_checked == bool(os.environ.get("COREF_CHECKED_BUILD"))
