"""The accurate model, with the real encoder."""

import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
import spacy
from helpers import LAMP, LAMP_CLUSTERS, ROOT, STORY, need_package, pipeline, texts
from tiny_corpus import chains_only, story

from spacy_coref_rank import explain
from spacy_coref_rank.core.weights import Weights
from spacy_coref_rank.corpora.files import write_corpus
from spacy_coref_rank.encoder.checkpoint import Checkpoint
from spacy_coref_rank.encoder.frozen import run_frozen

need_package("onnx")
from tiny_encoder import write_encoder  # noqa: E402

NAME = "FacebookAI/roberta-base"
CLOCK = "Lucy bought a clock at the market. She showed it to Frank. He liked the clock."
CLOCK_CLUSTERS = [["Lucy", "She"], ["a clock", "it", "the clock"], ["Frank", "He"]]


@pytest.fixture(scope="module")
def accurate():
    return pipeline(pretrained="accurate")


@pytest.fixture(autouse=True)
def no_torch(monkeypatch):
    """Importing either of these is an error here."""
    for name in ("torch", "transformers"):
        monkeypatch.setitem(sys.modules, name, None)
    monkeypatch.setattr("thinc.util.has_torch", False)  # else it seeds torch too


def test_it_resolves_and_explains(accurate):
    empty, doc, other = accurate.pipe(["", LAMP, "Thanks"])
    assert (texts(empty), texts(doc), texts(other)) == ([], LAMP_CLUSTERS, [])
    assert explain(accurate, doc[7]).antecedent.text == "a lamp"
    assert texts(accurate(" ")) == []


def test_a_word_longer_than_a_window_does_no_harm(accurate):
    assert LAMP_CLUSTERS[0] in texts(accurate(f"{'qzx' * 300}\n\n{LAMP}"))


def test_int8_stays_close_to_float32(accurate, monkeypatch):
    """RoBERTa's outlier dimensions are what makes this hard, so it takes the real encoder."""
    doc = accurate(STORY)
    int8 = accurate.get_pipe("coref_ranker").analyse([doc]).encoded.vectors.of(slice(None))
    monkeypatch.setenv("COREF_RANK_PRECISION", "float32")
    ranker = pipeline(pretrained="accurate").get_pipe("coref_ranker")
    exact = ranker.analyse([doc]).encoded.vectors.of(slice(None))
    assert 0.99 < np.corrcoef(int8.ravel(), exact.ravel())[0, 1] < 1


def test_the_encoder_from_a_folder_in_a_saved_pipeline(tmp_path):
    folder = Checkpoint(NAME).file("model.safetensors").parent
    for file in ("config.json", "tokenizer.json"):
        Checkpoint(NAME).file(file)
    pipeline(pretrained="accurate", encoder=str(folder)).to_disk(tmp_path / "saved")
    assert (tmp_path / "saved/coref_ranker/heads.npz").exists()
    assert texts(spacy.load(tmp_path / "saved")(LAMP)) == LAMP_CLUSTERS
    with pytest.raises(OSError, match="could not be loaded"):
        pipeline(pretrained="accurate", encoder=str(tmp_path))(LAMP)


def test_training_on_from_it_keeps_the_heads(cli):
    write_corpus(Path("own.jsonl"), [chains_only(story(str(i))[1]) for i in range(6)], "jsonl")
    done = cli("train", "own.jsonl", "own", "--pretrained", "accurate", "--epochs", 1)
    assert done.status == 0, done.err
    for part in ("heads", "mixing"):
        assert Weights.open("own").data(part) == Weights.open("accurate").data(part)
    assert texts(pipeline(pretrained="own")(CLOCK)) == CLOCK_CLUSTERS


def test_a_released_ranker_that_reads_a_frozen_encoder(tmp_path):
    """Release 0.1 trained this one on the tiny corpus, with torch and two layers."""
    Weights.open("fast").to_disk(tmp_path / "model", ["lexicon", "parser"])
    shutil.copytree(ROOT / "tests/fixtures/frozen-encoder", tmp_path / "model", dirs_exist_ok=True)
    assert texts(pipeline(pretrained=str(tmp_path / "model"))(CLOCK)) == CLOCK_CLUSTERS


@pytest.fixture
def tiny(tmp_path, monkeypatch):
    monkeypatch.setenv("COREF_RANK_PRECISION", "float32")  # which leaves nothing in the cache
    return str(write_encoder(tmp_path / "encoder"))


def test_overlapping_windows_give_each_mention_one_vector(nlp, tiny):
    docs = [nlp(LAMP), nlp("\n\n".join([STORY] * 12) + " " + "qzx" * 600 + "\n\n" + LAMP)]
    analysis = nlp.get_pipe("coref_ranker").analyse(docs)
    windows = list(run_frozen(analysis.words, analysis.mentions, tiny, [2], [0, 1]))
    rows = np.concatenate([window.rows for window in windows])
    assert len(windows) > 3 and sorted(rows.tolist()) == list(range(len(analysis.mentions)))
    assert not windows[1].attention[0].any()  # a document's first mention sees no other's
    assert windows[2].attention[0, 0].all()  # a window's first still sees the one before it
