"""Each compiled or batched path against a plain reference."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from helpers import STORY
from hypothesis import given
from hypothesis import strategies as st

from spacy_coref_rank.learning.features import Vocabulary
from spacy_coref_rank.learning.layers import Bags, BagSum, initialized
from spacy_coref_rank.ranking import rank
from spacy_coref_rank.ranking.decoder import decode
from spacy_coref_rank.ranking.features import catalogue
from spacy_coref_rank.ranking.options import Scope, Tables
from spacy_coref_rank.ranking.scorers import network_model
from spacy_coref_rank.ranking.scorers.network import N_SIDE, Batch, Network, Shape
from spacy_coref_rank.syntax.dependencies import Dependencies
from spacy_coref_rank.syntax.forest import uncrossed


@pytest.fixture(scope="module")
def analysis(nlp):
    return nlp.get_pipe("coref_ranker").analyse([nlp(f"{STORY} {STORY}")])


@pytest.mark.parametrize("slots", [1024, 3])
def test_the_compiled_scorer_equals_the_thinc_networks(nlp, analysis, monkeypatch, slots):
    monkeypatch.setattr(network_model, "N_SLOTS", slots)
    model, seen = nlp.get_pipe("coref_ranker").ranker, []
    scorer = model.scorer(analysis)

    def record(k, options):
        n, inputs = options.n, scorer.inputs
        nearest, anchor = (np.append(-1, options.table[f][1:n]) for f in ("nearest", "anchor"))
        batch = Batch(
            *(Bags.of_rows(inputs.rows), inputs.dense(slice(None)), options.bags(), None),
            *(np.full(n, k), nearest, anchor),
        )
        plain = np.mean([member.predict(batch)[0] for member in model.members], axis=0)
        plain[0] -= model.meta["link_bias"]
        allowed = scorer.values.contends[:n].copy()
        others = (options.barred == 0) & ~allowed
        if not allowed.any():  # the first network alone has ruled out every link
            allowed[0], others[0] = True, False
        assert (options.probabilities[:n][others] < 0.01).all()
        plain, fast = plain[allowed] / model.meta["temperature"], options.scores[:n][allowed]
        np.testing.assert_allclose(fast - fast[0], plain - plain[0], atol=1e-3)
        seen.append(len(fast))

    tables = Tables.of(analysis, model.scope, model.paths, preferences=model.preferences)
    stepwise = decode(tables, scorer, record=record)
    assert len(seen) == len(analysis.mentions) and max(seen) > 2
    for one, other in zip(stepwise, decode(tables, scorer), strict=True):
        np.testing.assert_array_equal(one, other)


def test_the_networks_gradient_equals_finite_differences():
    rng = np.random.default_rng(0)
    np.random.seed(0)
    network = initialized(Network(Shape(5, 6, 3, 2, 4, 4, 4)))
    batch = Batch(
        Bags.of_rows(rng.integers(0, 5, (3, 2), np.int32)),
        rng.normal(size=(3, 3)).astype(np.float32),
        Bags.of_rows(rng.integers(0, 6, (5, 3), np.int32)),
        rng.normal(size=(5, 2)).astype(np.float32),
        *np.array([[1, 1, 2, 2, 2], [-1, 0, -1, 1, 0], [-1, 0, -1, 0, 0]]),
    )
    weights = [rng.normal(size=shape).astype(np.float32) for shape in (5, (3, N_SIDE))]

    def loss():
        return sum((out * w).sum() for out, w in zip(network.predict(batch), weights, strict=True))

    network.begin_update(batch)[1]([w.copy() for w in weights])
    for node in network.walk():
        for name in node.param_names:
            param = node.get_param(name)
            step = 1e-3 * rng.normal(size=param.shape).astype(np.float32)
            param += step
            above = loss()
            param -= 2 * step
            below = loss()
            param += step
            assert (above - below) / 2 == pytest.approx(
                (node.get_grad(name) * step).sum(), abs=1e-4
            )


def test_cluster_predicates_and_paths_follow_their_definitions(analysis):
    mentions, forest, names = analysis.mentions, analysis.forest, catalogue.feature_names()
    paths, predicates = set(), Counter()

    def record(k, options):
        n = options.n
        assert sorted(options.members[: options.n_pairs]) == list(range(k))
        for o in range(1, n):
            rows = options.relations[options.table["first_pair"][o] : options.table["end_pair"][o]]
            expected = set()
            for name, values in catalogue.PAPER_RELATIONS.items():
                for value, t in Counter(rows[name].tolist()).items():
                    how = "all" if t == len(rows) else "most" if t >= len(rows) / 2 else "some"
                    expected.add(f"{name}: {values[value]} ({how} members)")
                    predicates[how] += 1
            ids = options.ids[options.offsets[o] : options.offsets[o + 1]]
            assert {names[i] for i in ids} == expected
        for j, key in zip(options.members[: options.n_pairs], options.path_keys, strict=False):
            paths.add((key, tuple(forest.path(mentions["node"][k], mentions["node"][j]))))

    gold = np.random.default_rng(0).integers(0, 5, len(mentions))
    clusters = decode(Tables.of(analysis, Scope()), None, follow=gold, record=record).cluster
    assert (gold[clusters] == gold).all() and len(set(clusters)) == len(set(gold))
    assert len(predicates) == 3
    assert len(paths) == len(dict(paths)) == len({path for _, path in paths})


@given(st.lists(st.lists(st.integers(-1, 6), max_size=9), min_size=1, max_size=5))
def test_bag_sums(bags):
    layer = initialized(BagSum(7, 3))
    ids, table = np.array(sum(bags, []), np.int32), layer.get_param("E")
    sums = layer.predict(Bags(ids, np.cumsum([0, *map(len, bags)])))
    expected = [table[[i for i in bag if i >= 0]].sum(0) for bag in bags]
    np.testing.assert_allclose(sums, expected, atol=1e-6)


@given(st.lists(st.integers(-(2**63), 2**63 - 1), unique=True, min_size=1))
def test_the_vocabulary_is_a_dict(keys):
    known = keys[::2]
    rows = Vocabulary(np.array(known, np.int64)).rows(np.array(keys, np.int64))
    assert rows.tolist() == [known.index(key) if key in known else -1 for key in keys]


@given(st.lists(st.tuples(st.integers(0, 8), st.integers(1, 5)), min_size=1, max_size=9))
def test_uncrossed_spans_nest(spans):
    start, length = np.array(spans).T
    kept = uncrossed(start, start + length, np.arange(len(spans)))
    assert len(spans) - 1 in kept  # the strongest
    start, end = start[kept], (start + length)[kept]
    for i in range(len(kept)):
        assert not any(start[j] < start[i] < end[j] < end[i] for j in range(i))


@given(st.permutations(range(8)), st.data())
def test_any_dependency_tree_becomes_projective(order, data):
    head = np.full(8, -1)
    for i in range(1, 8):
        head[order[i]] = order[data.draw(st.integers(0, i - 1))]
    tree = Dependencies(head, np.zeros(8, int), np.zeros(8, int))
    below = {word: {word} for word in range(8)}
    for word in range(8):
        above = tree.parent[word]
        while above >= 0:
            below[above].add(word)
            above = tree.parent[above]
    assert len(below[order[0]]) == 8
    assert all(below[w] == set(range(tree.left[w], tree.right[w] + 1)) for w in range(8))


@given(st.lists(st.tuples(st.integers(0, 30), st.integers(0, 3)), max_size=60))
def test_of_repeated_spans_the_first_of_the_strongest_stays(spans):
    start, score = np.array(spans, np.int64).reshape(-1, 2).T.copy()
    same = [np.flatnonzero(start == word) for word in np.unique(start)]
    assert uncrossed(start, start + 1, score).tolist() == [i[score[i].argmax()] for i in same]


def arrays_of(prediction):
    fields = "doc tokens chars cluster refers score antecedents probabilities".split()
    arrays = {**{name: getattr(prediction, name) for name in fields}, **prediction.columns}
    return [(name, array.dtype, array.shape, array.tolist()) for name, array in arrays.items()]


def test_a_text_without_mentions_gets_the_columns_that_the_decoder_gives(nlp):
    ranker, docs = nlp.get_pipe("coref_ranker"), [nlp("Run!")]
    analysis = ranker.analyse(docs)
    assert len(analysis.mentions) == 0
    decoded = rank._decoded(ranker.ranker, analysis, docs, rank.Settings(), None)
    assert arrays_of(rank._without_mentions(docs, has_anaphoricity=True)) == arrays_of(decoded)


@pytest.mark.parametrize(("text", "n_mentions"), [("She left.", 1), ("Nora hurt her knee.", 3)])
def test_a_short_text_is_decoded_as_it_is_step_by_step(nlp, text, n_mentions):
    ranker, docs = nlp.get_pipe("coref_ranker"), [nlp(text)]
    watched = ranker.rank(ranker.analyse(docs), docs, observe=lambda *_: None)
    assert len(watched.doc) == n_mentions
    assert arrays_of(ranker.predict(docs)) == arrays_of(watched)


def test_threads_do_not_disturb_each_other(nlp):
    ranker = nlp.get_pipe("coref_ranker")
    batches = [[doc] for doc in nlp.pipe([STORY, "Tom and Ann met the men. He told them so."])]
    expected = [arrays_of(ranker.predict(docs)) for docs in batches]
    with ThreadPoolExecutor(4) as pool:
        assert list(map(arrays_of, pool.map(ranker.predict, batches * 200))) == expected * 200
