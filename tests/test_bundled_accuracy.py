"""The bundled weights on real development data, a little under what they score."""

import pytest
from helpers import need_package, pipeline

from spacy_coref_rank.corpora.document import BrokenMentions
from spacy_coref_rank.pipeline.evaluation import predictions
from spacy_coref_rank.scoring.corpus import corpus_scores
from workflow import sources


@pytest.fixture(scope="module")
def dev(data):
    broken = BrokenMentions(skip=True)
    return [sources._gum(data, name, broken)[0] for name in sources._gum_splits(data)["dev"]]


def test_ontogum_dev(nlp, dev):
    assert corpus_scores(predictions(nlp, dev))["coref_conll_f"] > 0.63


def test_balanced_on_ontogum_dev(dev):
    assert corpus_scores(predictions(pipeline(pretrained="balanced"), dev))["coref_conll_f"] > 0.665


def test_accurate_on_a_third_of_ontogum_dev(nlp, dev):
    need_package("onnx")
    fast, accurate = (
        corpus_scores(predictions(model, dev[::3]))["coref_conll_f"]
        for model in (nlp, pipeline(pretrained="accurate"))
    )
    assert accurate > max(0.65, fast + 0.03)
