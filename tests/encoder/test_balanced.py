"""The default model, whose encoder is in the package."""

import pickle
from pathlib import Path

import numpy as np
import pytest
import spacy
from helpers import LAMP, LAMP_CLUSTERS, STORY, offsets, pipeline, python, texts
from tiny_corpus import chains_only, story

from spacy_coref_rank import explain
from spacy_coref_rank.core.weights import Weights
from spacy_coref_rank.corpora.files import write_corpus

ALONE = """
import socket, sys
for name in ("torch", "transformers", "onnx", "safetensors", "huggingface_hub"):
    sys.modules[name] = None
import spacy
socket.socket = None
nlp = spacy.load("en_core_web_sm")
ranker = nlp.add_pipe("coref_ranker")
print(ranker.weights.origin, "onnxruntime" in sys.modules, "tokenizers" in sys.modules)
print(nlp(sys.argv[1])._.coref_resolved, nlp.meta["requirements"])
"""


@pytest.fixture(scope="module")
def balanced():
    return pipeline(pretrained="balanced")


def test_it_is_the_default_and_needs_no_extra_and_no_network():
    assert python("-c", ALONE, LAMP).stdout.splitlines() == [
        "balanced False False",
        "Nora bought a lamp. Nora carried the lamp home. []",
    ]


def test_it_resolves_and_explains(balanced):
    empty, doc, other, space = balanced.pipe(["", LAMP, "Thanks", " "])
    assert [texts(each) for each in (empty, doc, other, space)] == [[], LAMP_CLUSTERS, [], []]
    assert explain(balanced, doc[7]).antecedent.text == "a lamp"


@pytest.mark.parametrize("odd", ["qzx" * 300, "\u200b \u200b", "[SEP] [CLS]", "龍" * 500, "\x00"])
def test_words_with_many_pieces_or_none_do_no_harm(balanced, odd):
    assert LAMP_CLUSTERS[0] in texts(balanced(f"{odd}\n\n{LAMP} {odd}"))


def test_a_result_does_not_depend_on_its_batch(balanced):
    batch = [STORY, LAMP, "Emma bought a desk. She carried it home.", "\n\n".join([STORY] * 12)]
    assert [offsets(doc) for doc in balanced.pipe(batch)] == [offsets(balanced(t)) for t in batch]


def test_it_sees_the_case_that_its_tokenizer_drops(balanced):
    ranker = balanced.get_pipe("coref_ranker")
    upper, lower = (
        ranker.analyse([balanced(text)]).encoded.vectors.words
        for text in ("We saw Rose.", "We saw rose.")
    )
    assert not np.array_equal(upper, lower)


def test_a_saved_pipeline_keeps_its_own_model(balanced, nlp, tmp_path):
    for name, saved in (("balanced", balanced), ("fast", nlp)):
        saved.to_disk(tmp_path / name)
        loaded = spacy.load(tmp_path / name)
        assert ("heads" in loaded.get_pipe("coref_ranker").weights) == (name == "balanced")
        assert offsets(loaded(STORY)) == offsets(saved(STORY))


def test_a_worker_is_sent_no_copy_of_the_encoder(balanced):
    balanced(LAMP)
    assert len(pickle.dumps(balanced.get_pipe("coref_ranker"))) < 100_000
    docs = balanced.pipe([LAMP] * 4, n_process=2, batch_size=1)
    assert [texts(doc) for doc in docs] == [LAMP_CLUSTERS] * 4


def test_training_on_from_it_keeps_the_encoder(cli):
    write_corpus(Path("own.jsonl"), [chains_only(story(str(i))[1]) for i in range(6)], "jsonl")
    done = cli("train", "own.jsonl", "own", "--pretrained", "balanced", "--epochs", 1)
    assert done.status == 0, done.err
    own, bundled = Weights.open("own"), Weights.open("balanced")
    assert own.data("heads") == bundled.data("heads")
    assert own.data("ranker") != bundled.data("ranker")
    assert texts(pipeline(pretrained="own")(LAMP)) == LAMP_CLUSTERS
