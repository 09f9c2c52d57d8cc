"""What an earlier release stored still opens. The fixtures are frozen: never make them again.

They were made from the tiny corpus, and ``expected.json`` is what that release read from them.
"""

import json
import pickle
import shutil

import pytest
import spacy
from helpers import ROOT, offsets, pipeline
from spacy.tokens import DocBin
from spacy.util import load_config

from spacy_coref_rank import CorpusError, WeightsError
from spacy_coref_rank.corpora.docs import INFO, from_doc, read_docs
from spacy_coref_rank.corpora.files import read_corpus

FIXTURES = ROOT / "tests/fixtures/format-1"
EXPECTED = json.loads((FIXTURES / "expected.json").read_text())


def reading(doc):
    scores = [mention._.coref_score for cluster in doc._.coref_clusters for mention in cluster]
    return json.loads(json.dumps(offsets(doc))), scores


def assert_reads_as(doc, name):
    clusters, scores = reading(doc)
    assert clusters and clusters == EXPECTED[name][0]
    assert scores == pytest.approx(EXPECTED[name][1], abs=0.01)


def test_a_saved_pipeline(base):
    assert_reads_as(spacy.load(FIXTURES / "pipeline")(base(EXPECTED["text"])), "pipeline")


def test_a_ranker_of_weights_format_2(tmp_path):
    folder = shutil.copytree(FIXTURES / "pipeline/coref_ranker", tmp_path / "model")
    shutil.copy(FIXTURES.parent / "format-2/ranker.npz", folder)
    clusters, scores = reading(pipeline(pretrained=str(folder))(EXPECTED["text"]))
    expected = json.loads((FIXTURES.parent / "format-2/expected.json").read_text())
    assert clusters and clusters == expected[0]
    assert scores == pytest.approx(expected[1], abs=0.01)


def test_a_saved_pipeline_whose_config_names_a_trainer_that_is_gone(base, tmp_path):
    folder = shutil.copytree(FIXTURES / "pipeline", tmp_path / "pipeline")
    config = load_config(folder / "config.cfg")
    trainer = {"@misc": "spacy_coref_rank.Trainer.v1", "kind": "network"}
    config["initialize"]["components"]["coref_ranker"] = {"trainers": {"ranker": trainer}}
    config.to_disk(folder / "config.cfg")
    assert_reads_as(spacy.load(folder)(base(EXPECTED["text"])), "pipeline")


def test_a_pickled_doc(base):
    assert_reads_as(pickle.loads((FIXTURES / "doc.pickle").read_bytes()), "pipeline")


def test_a_pickled_doc_names_none_of_our_modules_and_so_outlives_them(nlp):
    doc = nlp(EXPECTED["text"])
    assert doc._.coref_entities and doc._.coref_resolved
    assert b"spacy_coref_rank." not in pickle.dumps(doc)


@pytest.mark.parametrize("kind", ["cluster_ranker", "mention_pair", "single_candidate"])
def test_the_papers_models(tmp_path, kind):
    folder = shutil.copytree(FIXTURES / "pipeline/coref_ranker", tmp_path / "model")
    shutil.copy(FIXTURES / f"{kind}.npz", folder / "ranker.npz")
    assert_reads_as(pipeline(pretrained=str(folder))(EXPECTED["text"]), kind)


def test_a_stored_doc(base):
    (doc,) = DocBin().from_disk(FIXTURES / "doc.spacy").get_docs(base.vocab)
    assert_reads_as(doc, "pipeline")
    assert [str(tree) for tree in doc._.constituency_trees] == EXPECTED["trees"]
    assert doc[:1]._.anaphoricity == pytest.approx(EXPECTED["anaphoricity"])


@pytest.mark.parametrize("name", ["corpus.spacy", "corpus.jsonl"])
def test_a_converted_corpus(name):
    (document,) = read_corpus(FIXTURES / name)
    assert (document.id, document.coverage, document.extra) == ("a", "partial", {"page": 3})
    assert document.clusters == [[(0, 4), (11, 14)]] and document.speakers == [(0, 20, "Ann")]


def test_newer_formats_are_refused(base, tmp_path):
    (doc,) = read_docs(FIXTURES / "corpus.spacy")
    doc.user_data[INFO]["format"] = doc.spans["coref_clusters_1"].attrs["format"] = 2
    with pytest.raises(CorpusError, match="Upgrade"):
        from_doc(doc)
    with pytest.raises(ValueError, match="Upgrade"):
        offsets(doc)
    folder = shutil.copytree(FIXTURES / "pipeline", tmp_path / "pipeline")
    (folder / "coref_ranker/component.json").write_text('{"format": 2}')
    with pytest.raises(WeightsError, match="component.json has format 2"):
        spacy.load(folder)
