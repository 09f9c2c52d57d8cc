"""Clusters survive what spaCy users do with Docs and pipelines."""

import gc
import json
import os
import pickle
import shutil
import weakref

import numpy as np
import pytest
import spacy
from helpers import LAMP, LAMP_CLUSTERS, STORY, need_package, offsets, pipeline, python, texts
from spacy import displacy
from spacy.tokens import Doc, DocBin

from spacy_coref_rank import WeightsError
from spacy_coref_rank.core.weights import MODELS


@pytest.fixture(scope="module")
def full():
    nlp = pipeline(component="constituency_parser")
    nlp.add_pipe("anaphoricity")
    nlp.add_pipe("coref_ranker")
    return nlp


def everything(doc):
    mentions = [mention for cluster in doc._.coref_clusters for mention in cluster]
    assert mentions
    return (
        offsets(doc),
        doc._.coref_resolved,
        [str(tree) for tree in doc._.constituency_trees],
        [round(x, 3) for m in mentions for x in (m._.coref_score, m._.anaphoricity)],
    )


def through_docbin(doc, user_data):
    data = DocBin(store_user_data=user_data, docs=[doc]).to_bytes()
    return next(DocBin().from_bytes(data).get_docs(spacy.blank("en").vocab))


@pytest.mark.parametrize(
    "copy",
    [
        lambda doc: Doc(doc.vocab).from_bytes(doc.to_bytes()),
        lambda doc: pickle.loads(pickle.dumps(doc)),
        lambda doc: through_docbin(doc, True),
        lambda doc: through_docbin(doc, False),
        lambda doc: doc.copy(),
    ],
    ids=["bytes", "pickle", "docbin with user data", "docbin", "copy"],
)
def test_a_stored_doc(full, copy):
    doc = full(STORY)
    expected = everything(doc)
    assert everything(copy(doc)) == expected


def test_batches_and_processes(full):
    inputs = [STORY, LAMP, STORY[31:]] * 2
    expected = [everything(full(text)) for text in inputs]
    assert [everything(doc) for doc in full.pipe(inputs)] == expected
    assert [everything(doc) for doc in full.pipe(inputs, n_process=2, batch_size=2)] == expected


def test_a_pickled_or_serialised_pipeline(full):
    assert everything(pickle.loads(pickle.dumps(full))(STORY)) == everything(full(STORY))
    source = pipeline(lexicon={"Peter": "female"}).get_pipe("coref_ranker")
    nlp = pipeline(pretrained=None)
    nlp.get_pipe("coref_ranker").from_bytes(source.to_bytes())
    assert texts(nlp("Peter met John. She smiled.")) == [["Peter", "She"]]


def clusters_in_a_new_process(model, text, **options):
    code = "import spacy, sys; print(spacy.load(sys.argv[1])(sys.argv[2])._.coref_clusters)"
    return python("-c", code, model, text, **options).stdout.strip()


def test_a_saved_and_packaged_pipeline_needs_none_of_its_sources(tmp_path):
    source = shutil.copytree(MODELS / "fast", tmp_path / "weights")
    (source / "names.csv").write_text("Peter,female")
    pipeline(pretrained=str(source), lexicon=str(source / "names.csv")).to_disk(tmp_path / "saved")
    shutil.rmtree(source)
    text, expected = "Peter met John. She smiled.", "[Peter: [Peter, She]]"
    assert clusters_in_a_new_process(tmp_path / "saved", text) == expected
    python("-m", "spacy", "package", tmp_path / "saved", tmp_path, "-n", "own", "--build", "none")
    (package,) = tmp_path.glob("en_own-*")
    assert "spacy-coref-rank" in str(
        json.loads((package / "meta.json").read_text())["requirements"]
    )
    shutil.copy(package / "meta.json", package / "en_own")  # as its setup.py does
    env = {**os.environ, "PYTHONPATH": str(package)}
    code = "import en_own, sys; print(en_own.load()(sys.argv[1])._.coref_clusters)"
    assert python("-c", code, text, env=env).stdout.strip() == expected


def test_memory_zone():
    nlp = pipeline()
    nlp(LAMP)
    sizes = []
    for name in ("Zorblatt", "Quibbleton", "Zorblatt"):
        with nlp.memory_zone():
            doc = nlp(f"Anna {name} bought a lamp. She carried it home.")
            assert texts(doc) == [[f"Anna {name}", "She"], ["a lamp", "it"]]
        sizes.append(len(nlp.vocab.strings))
    assert len(set(sizes)) == 1


def test_reading_clusters_does_not_keep_the_doc_alive(nlp):
    doc = nlp(LAMP)
    assert doc[0]._.in_coref
    reference = weakref.ref(doc)
    del doc
    gc.collect()
    assert reference() is None


def merge_entities(doc):
    with doc.retokenize() as retokenizer:
        for entity in doc.ents:
            retokenizer.merge(entity)
    return doc


def test_retokenising_before_or_after(full, base):
    text = "Helen Marsh met John Paul Smith. She thanked him"
    expected = [["Helen Marsh", "She"], ["John Paul Smith", "him"]]
    assert texts(full(text)) == expected
    after = merge_entities(full(text))
    assert texts(after) == expected and after[-1:]._.coref_score > 0.5
    assert texts(Doc(after.vocab).from_bytes(after.to_bytes())) == expected
    assert texts(full.get_pipe("coref_ranker")(after)) == expected
    assert texts(full.get_pipe("coref_ranker")(merge_entities(base(text)))) == expected


def test_splitting_a_token_afterwards(nlp):
    doc = nlp(LAMP)
    with doc.retokenize() as retokenizer:
        retokenizer.split(doc[1], ["bou", "ght"], heads=[(doc[1], 1), (doc[1], 1)])
    assert texts(doc) == LAMP_CLUSTERS


def test_a_second_run_leaves_no_stale_cluster(nlp):
    doc = pipeline(threshold=1.0).get_pipe("coref_ranker")(nlp(LAMP))
    assert doc._.coref_clusters == [] and not doc[5]._.in_coref
    assert not [key for key in doc.spans if key.startswith("coref_clusters")]


def test_joined_docs_keep_their_clusters_apart(nlp):
    joined = Doc.from_docs([nlp(LAMP), nlp("Martin repaired his bicycle.")])
    assert texts(joined) == [*LAMP_CLUSTERS, ["Martin", "his"]]
    assert joined._.coref_resolved.endswith("the lamp home. Martin repaired Martin's bicycle.")


def test_as_doc_and_displacy(full):
    doc = full(LAMP)
    assert doc[5:].as_doc(copy_user_data=True)._.coref_resolved == "She carried it home."
    assert "lamp" in displacy.render(doc, style="dep")
    assert "Nora" in displacy.render(doc, style="span", options={"spans_key": "coref_clusters_1"})


def test_given_tokens_sentence_breaks_and_entity_labels():
    nlp = pipeline()
    ruler = nlp.add_pipe("entity_ruler", before="ner")
    ruler.add_patterns([{"label": "GADGET", "pattern": "lamp"}])
    words = "Nora bought a lamp She carried it home".split()
    doc = nlp(Doc(nlp.vocab, words, sent_starts=[word in ("Nora", "She") for word in words]))
    assert doc[3].ent_type_ == "GADGET" and texts(doc) == LAMP_CLUSTERS


@pytest.mark.parametrize("name", ["en_core_web_md", "en_core_web_lg"])
def test_the_larger_pipelines(name):
    need_package(name)
    assert texts(pipeline(name)(LAMP)) == LAMP_CLUSTERS


def test_an_unrelated_model_imports_nothing_heavy():
    code = "import spacy, sys; spacy.load('en_core_web_sm'); print(*sys.modules)"
    modules = set(python("-c", code).stdout.split())
    assert "spacy_coref_rank" in modules and not modules & {
        "sklearn",
        "spacy_coref_rank.core._loops",
    }


def newer(path):
    with np.load(path) as file:
        arrays = dict(file)
    np.savez(path, **{**arrays, "meta": np.frombuffer(b'{"format": 99}', np.uint8)})


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda path: path.write_bytes(path.read_bytes()[:5000]), "is damaged"),
        (lambda path: path.write_bytes(pickle.dumps({})), "is damaged"),
        (lambda path: shutil.copy(path.with_name("parser.npz"), path), "is damaged"),
        (lambda path: path.unlink(), "is missing"),
        (newer, "has weights format 99"),
    ],
)
def test_bad_weights_name_the_file(tmp_path, damage, message):
    folder = shutil.copytree(MODELS / "fast", tmp_path / "model")
    damage(folder / "ranker.npz")
    with pytest.raises(WeightsError, match=f"model.ranker.npz {message}"):
        pipeline(pretrained=str(folder))(LAMP)
