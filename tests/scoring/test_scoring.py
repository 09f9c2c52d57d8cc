import numpy as np
import pytest
from helpers import need_package
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.vocab import Vocab

from spacy_coref_rank.annotations import storage
from spacy_coref_rank.scoring.brackets import score_brackets
from spacy_coref_rank.scoring.examples import score_coref
from spacy_coref_rank.scoring.metrics import (
    METRICS,
    counts,
    precision_recall_f,
    rahman_ng_counts,
    summarise,
)
from workflow.tables import bootstrap


def grouped(labels):
    return [{i for i, other in enumerate(labels) if other == label} for label in set(labels) - {0}]


def chains(clusters):
    return [cluster for cluster in clusters if len(cluster) > 1]


CLUSTERS = st.lists(st.integers(0, 7), min_size=6, max_size=16).map(grouped).filter(chains)


@settings(max_examples=50)
@given(CLUSTERS, CLUSTERS, st.booleans())
def test_the_metrics_agree_with_scorch(gold, predicted, singletons):
    need_package("scorch")
    from scorch import scores

    rows = precision_recall_f(counts(gold, predicted, singletons=singletons))
    sides = (gold, predicted) if singletons else (chains(gold), chains(predicted))
    assume(set().union(*sides[0]) & set().union(*sides[1]))  # or scorch divides by zero
    theirs = [scores.muc, scores.b_cubed, scores.ceaf_m, scores.ceaf_e]
    for metric, ours in zip(theirs, rows, strict=False):
        recall, precision, f = metric(*sides)
        assert ours == pytest.approx([precision, recall, f])


def test_lea_weighs_each_entitys_resolved_links_by_its_size():
    scores = summarise(counts(["abc", "defg"], ["ab", "cd", "fghi"]))
    assert scores["coref_lea_r"] == pytest.approx((3 * 1 / 3 + 4 * 1 / 6) / 7)
    assert scores["coref_lea_p"] == pytest.approx((2 * 1 + 2 * 0 + 4 * 1 / 6) / 8)


def test_a_wrong_singleton_costs_precision_but_not_in_the_papers_convention():
    b3, gold, predicted = METRICS.index("b3"), ["ab", "c"], ["ab", "c", "z"]
    assert counts(gold, predicted)[b3].tolist() == [2, 2, 2, 2]
    assert counts(gold, predicted, singletons=True)[b3].tolist() == [3, 3, 3, 4]
    assert rahman_ng_counts(gold, predicted)[b3].tolist() == [3, 3, 3, 3]


def test_tokens_may_differ():
    vocab = Vocab()
    gold = Doc(vocab, ["New York", "-", "based", "it"], [False, False, True, False])
    predicted = Doc(vocab, ["New", "York", "-based", "it"], [True, False, True, False])
    storage.write_clusters(gold, [[gold[0:1], gold[3:4]]])
    storage.write_clusters(predicted, [[predicted[0:2], predicted[3:4]]])
    assert score_coref([Example(predicted, gold)])["coref_conll_f"] == 1
    storage.write_clusters(predicted, [[predicted[0:1], predicted[3:4]]])
    assert score_coref([Example(predicted, gold)])["coref_muc_f"] == 0


def test_brackets_follow_evalb():
    def doc(*phrases):
        doc = Doc(Vocab(), ["We", "gave", "up", "."], tags=["PRP", "VBD", "RP", "."])
        storage.put_group(doc, storage.TREES, [Span(doc, *phrase) for phrase in phrases])
        return doc

    gold = doc((0, 4, "S"), (0, 1, "NP"), (1, 3, "VP"), (2, 3, "PRT"))
    scores = score_brackets([Example(doc((0, 3, "S"), (1, 4, "VP"), (2, 3, "ADVP")), gold)])
    assert (scores["brackets_p"], scores["brackets_r"]) == (1, 0.75)


def test_the_bootstrap_tells_a_steady_gain_from_noise():
    def system(right):
        return np.array([[[n, 10, n, 10]] for n in right], float)

    gain, p = bootstrap(system([6, 7, 8] * 5), system([5, 6, 7] * 5))
    assert gain == pytest.approx(0.1) and p < 0.001
    assert bootstrap(system([4, 8, 7] * 5), system([8, 4, 6] * 5))[1] > 0.2
