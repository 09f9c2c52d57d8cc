import numpy as np
import pytest
from helpers import need_package
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.vocab import Vocab

from spacy_coref_rank.annotations import storage
from spacy_coref_rank.scoring.brackets import score_brackets
from spacy_coref_rank.scoring.examples import score_coref
from spacy_coref_rank.scoring.metrics import METRICS, counts, precision_recall_f, summarise
from spacy_coref_rank.workflow.tables import bootstrap


def chains(labels):
    groups = [
        {i for i, other in enumerate(labels) if other == label} for label in set(labels) - {0}
    ]
    return [group for group in groups if len(group) > 1]


CLUSTERS = st.lists(st.integers(0, 5), min_size=6, max_size=16).map(chains).filter(bool)


@given(CLUSTERS, CLUSTERS)
def test_the_metrics_agree_with_scorch(gold, predicted):
    need_package("scorch")
    from scorch import scores

    theirs = [scores.muc, scores.b_cubed, scores.ceaf_m, scores.ceaf_e]
    for metric, ours in zip(theirs, precision_recall_f(counts(gold, predicted)), strict=False):
        recall, precision, f = metric(gold, predicted)
        assert ours == pytest.approx([precision, recall, f])


def test_lea_weighs_each_entitys_resolved_links_by_its_size():
    scores = summarise(counts(["abc", "defg"], ["ab", "cd", "fghi"]))
    assert scores["coref_lea_r"] == pytest.approx((3 * 1 / 3 + 4 * 1 / 6) / 7)
    assert scores["coref_lea_p"] == pytest.approx((2 * 1 + 2 * 0 + 4 * 1 / 6) / 8)


def test_singletons_count_only_when_asked_and_only_if_gold():
    b3 = METRICS.index("b3")
    assert counts(["ab", "c"], ["ab", "c", "z"])[b3].tolist() == [2, 2, 2, 2]
    assert counts(["ab", "c"], ["ab", "c", "z"], singletons=True)[b3].tolist() == [3, 3, 3, 3]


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
