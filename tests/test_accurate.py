"""The accurate model, with the real encoder."""

import numpy as np
import pytest
import spacy
from helpers import LAMP, LAMP_CLUSTERS, STORY, need_package, pipeline, texts
from spacy.training import Example
from tiny_corpus import chains_only, story

from spacy_coref_rank import explain
from spacy_coref_rank.corpora.docs import to_doc
from spacy_coref_rank.encoder import frozen as encoder
from spacy_coref_rank.pipeline.registered import make_trainer

need_package("transformers")
NAME = "FacebookAI/roberta-base"


@pytest.fixture(scope="module")
def accurate():
    return pipeline(pretrained="accurate")


def test_it_resolves_and_explains(accurate):
    empty, doc, other = accurate.pipe(["", LAMP, "Thanks"])
    assert (texts(empty), texts(doc), texts(other)) == ([], LAMP_CLUSTERS, [])
    assert explain(accurate, doc[7]).antecedent.text == "a lamp"


def test_overlapping_windows_give_each_mention_one_vector(accurate):
    doc = accurate("\n\n".join([STORY] * 30) + " " + "qzx" * 600 + "\n\n" + LAMP)
    analysis = accurate.get_pipe("coref_ranker").analyse([doc])
    windows = list(encoder.run_frozen(analysis.words, analysis.mentions, NAME, [2], [0, 1]))
    rows = np.concatenate([window.rows for window in windows])
    assert len(windows) > 3 and rows.tolist() == list(range(len(analysis.mentions)))
    assert windows[1].attention[0, 0].all()  # the first mention still sees the one before it
    assert LAMP_CLUSTERS[1] in texts(doc)


def test_the_encoder_from_a_folder_in_a_saved_pipeline(tmp_path):
    import transformers

    for loader in (transformers.AutoTokenizer, transformers.AutoModel):
        loader.from_pretrained(NAME).save_pretrained(tmp_path / "encoder")
    pipeline(pretrained="accurate", encoder=str(tmp_path / "encoder")).to_disk(tmp_path / "saved")
    assert texts(spacy.load(tmp_path / "saved")(LAMP)) == LAMP_CLUSTERS
    with pytest.raises(OSError, match="could not be loaded"):
        pipeline(pretrained="accurate", encoder=str(tmp_path))(LAMP)


@pytest.mark.parametrize("precision", ["float32", "bfloat16", "int8"])
def test_each_precision(accurate, monkeypatch, precision):
    monkeypatch.setenv("COREF_RANK_PRECISION", precision)
    assert texts(accurate(LAMP)) == LAMP_CLUSTERS


def test_training_with_an_encoder():
    nlp = pipeline(pretrained=None)
    references = [to_doc(chains_only(story(str(i))[1]), nlp.vocab) for i in range(20)]
    examples = [Example(nlp.make_doc(doc.text), doc) for doc in references]
    settings = {"name": NAME, "layers": [1, 2], "heads": 4, "axes": 8}
    trainers = {
        "a": make_trainer("mentions"),
        "b": make_trainer("network", {"encoder": settings, "batch_size": 16, "networks": 1}),
    }
    spacy.util.fix_random_seed(0)
    nlp.get_pipe("coref_ranker").initialize(lambda: examples, nlp=nlp, trainers=trainers)
    assert nlp.evaluate(examples)["coref_conll_f"] > 0.8
