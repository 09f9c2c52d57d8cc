import numpy as np
import pytest
import spacy
from helpers import LAMP, LAMP_CLUSTERS, ROOT, STORY, offsets, pipeline, texts
from spacy.tokens import Doc, Span
from spacy.training import Example
from tiny_corpus import chains_only, story

from spacy_coref_rank import CorpusError, WeightsError, explain
from spacy_coref_rank.corpora.docs import to_doc

COMPONENTS = ["constituency_parser", "anaphoricity", "coref_ranker"]


def test_the_attributes(nlp):
    doc = nlp(LAMP)
    nora, lamp = doc._.coref_clusters
    assert repr(doc._.coref_clusters) == "[Nora: [Nora, She], a lamp: [a lamp, it]]"
    assert (lamp.i, lamp.main, lamp.offsets) == (1, doc[2:4], [(12, 18), (32, 34)])
    assert list(lamp) == lamp.mentions == [doc[2:4], doc[7:8]]
    assert [span.text for span in doc.spans["coref_clusters_2"]] == ["a lamp", "it"]
    assert doc._.has_coref and doc[5:6]._.is_coref and not doc[1:2]._.is_coref
    assert doc[5:6]._.coref_cluster == nora and doc[1:2]._.coref_cluster is None
    assert doc[3]._.in_coref and doc[3]._.coref_clusters == [lamp] and not doc[1]._.in_coref


def test_scores_and_candidates(nlp):
    doc = nlp(LAMP)
    candidates = doc[7:8]._.coref_candidates
    assert candidates[0] == (doc[2:4], doc[7:8]._.coref_score)
    scores = [candidate.score for candidate in candidates]
    assert scores == sorted(scores, reverse=True) and sum(scores) == pytest.approx(1)
    assert None in [candidate.antecedent for candidate in candidates]
    assert doc[0:1]._.coref_candidates == [(None, 1.0)]
    assert doc[1:2]._.coref_score is None and doc[1:2]._.coref_candidates == []


def test_a_threshold_drops_the_less_certain_link(nlp):
    scores = [cluster[1]._.coref_score for cluster in nlp(LAMP)._.coref_clusters]
    kept = LAMP_CLUSTERS[np.argmax(scores)]
    assert texts(pipeline(threshold=sum(scores) / 2)(LAMP)) == [kept]


def test_explain(nlp):
    doc = nlp(LAMP)
    before, explanation = doc.to_bytes(), explain(nlp, doc[7:8])
    best = explanation.options[0]
    assert explanation.antecedent == best.antecedent == doc[2:4]
    assert best.score == pytest.approx(doc[7:8]._.coref_score)
    assert best.path == ["NP", "VP", "S", "R", "S", "VP", "NP"]
    assert explanation.anaphoricity == pytest.approx(doc[7:8]._.anaphoricity)
    assert str(explanation).startswith('"it" (token 7) refers to "a lamp" (token 2)')
    assert best.evidence[0][0] in str(explanation) and doc.to_bytes() == before
    with pytest.raises(ValueError, match='no mention. These overlap it: "a lamp"'):
        explain(nlp, doc[3:4])


def test_singletons():
    assert ["the hills"] in texts(pipeline(singletons=True)("Snow covered the hills."))


def test_the_users_own_mentions():
    nlp = pipeline(mentions="mine")
    doc = nlp.make_doc(LAMP)
    doc.spans["mine"] = [doc[3:4], doc[7:8]]
    assert texts(nlp(doc)) == [["lamp", "it"]]
    with pytest.raises(ValueError, match="'mine'"):
        nlp(LAMP)


def test_the_parser_alone():
    doc = pipeline(component="constituency_parser")("Nora bought a lamp.\n\nShe left (alone).")
    first, second = doc._.constituency_trees
    assert str(first) == "(S (NP (NNP Nora)) (VP (VBD bought) (NP (DT a) (NN lamp))) (. .))"
    assert [(child.label, child.span.text) for child in first.children[:2]] == [
        ("NP", "Nora"),
        ("VP", "bought a lamp"),
    ]
    assert "(-LRB- -LRB-)" in str(second)


@pytest.mark.parametrize("kernel", ["drt", "det", "dcpt", "drt+det", "drt+dcpt"])
def test_each_kernel_works_out_of_the_box(kernel):
    doc = pipeline(component="anaphoricity", kernel=kernel)("A man bought a lamp. He lit it.")
    scores = {span.text: span._.anaphoricity for span in doc.spans["coref_mentions"]}
    assert max(scores["A man"], scores["a lamp"]) < 0.5 < scores["He"]


def test_nested_possessive_and_coordinated_mentions_are_found():
    doc = pipeline(component="anaphoricity")("Anna and Ben met the mayor of Leeds and his wife.")
    found = {span.text for span in doc.spans["coref_mentions"]}
    assert found >= {"Anna and Ben", "Anna", "Ben", "Leeds", "his", "his wife"}


def test_earlier_components_change_nothing(nlp):
    stacked = pipeline(component="constituency_parser")
    stacked.add_pipe("anaphoricity", config={"kernel": "det"})
    stacked.add_pipe("coref_ranker", config={"pretrained": "fast"})
    ours, theirs = nlp(STORY), stacked(STORY)
    assert offsets(ours) == offsets(theirs)
    assert ours.spans["coref_scores"].attrs == theirs.spans["coref_scores"].attrs


def test_a_filter_resolves_only_what_the_classifier_passes():
    nlp = pipeline(component="anaphoricity", kernel="drt")
    nlp.add_pipe("coref_ranker", config={"anaphoricity": "filter", "filter_threshold": 0.5})
    text = "We adopted a dog. Later the dog bit a postman. He hates the dog. " + STORY
    joint, filtered = pipeline()(text), nlp(text)

    def anaphoricities(doc):
        later = [mention for cluster in doc._.coref_clusters for mention in cluster.mentions[1:]]
        return [filtered[mention.start : mention.end]._.anaphoricity for mention in later]

    assert min(anaphoricities(joint)) < 0.5 <= min(anaphoricities(filtered))


@pytest.mark.parametrize("name", COMPONENTS)
def test_texts_without_coreference(name):
    for doc in pipeline(component=name).pipe(["", " \n\t ", "Thanks", "."]):
        assert doc._.coref_clusters == [] and not doc._.has_coref
        assert doc._.coref_resolved == doc.text


@pytest.mark.parametrize("name", COMPONENTS)
def test_an_unfit_pipeline_is_told_what_to_add(name):
    with pytest.raises(ValueError, match="English only"):
        spacy.blank("de").add_pipe(name)
    for missing in ("tagger", "parser"):
        nlp = spacy.load("en_core_web_sm", exclude=[missing, "lemmatizer"])
        nlp.add_pipe(name)
        with pytest.raises(ValueError, match=f"no {missing} has run.*en_core_web_sm"):
            nlp(LAMP)


def test_a_pipeline_without_ner():
    nlp = spacy.load("en_core_web_sm", exclude=["ner"])
    nlp.add_pipe("coref_ranker")
    assert texts(nlp(LAMP)) == LAMP_CLUSTERS


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"threshold": 50}, "probability"),
        ({"anaphoricity": "both"}, "'joint', 'filter'"),
        ({"lexicon": {"Acme": "firm"}}, "'Acme'.*male, female"),
        ({"lexicon": "absent.csv"}, "absent.csv"),
        ({"pretrained": "quick"}, "neither a folder nor a bundled model"),
        ({"pretrained": None}, "untrained"),
    ],
)
def test_bad_settings(config, message):
    with pytest.raises(ValueError, match=message):
        pipeline(**config)(LAMP)


@pytest.mark.parametrize(
    "content",
    [
        '{"Copper Finch": "female"}'.encode("utf-16"),
        "\ufeffname;gender\r\n\r\nCopper Finch;Female\r\n".encode(),
        b"gender,name,remarks\nfemale,Copper Finch,a singer; checked\n",
        b"# people\nCopper Finch\tfemale\n",
        b'"Copper Finch", female',
    ],
)
def test_a_lexicon_file(tmp_path, content):
    (tmp_path / "names").write_bytes(content)
    ranker = pipeline(lexicon=str(tmp_path / "names")).get_pipe("coref_ranker")
    assert ranker.lexicon.entries == {"Copper Finch": "female"}


@pytest.mark.parametrize("phrase", ["Re: Zero", "a=b", "@handle", "A$AP", "[x] #1; 5%", "St. Ives"])
def test_any_phrase_of_a_lexicon_survives_saving(tmp_path, phrase):
    nlp = spacy.blank("en")
    nlp.add_pipe("coref_ranker", config={"lexicon": {phrase: "neuter", "Ada": "female"}})
    nlp.to_disk(tmp_path)
    loaded = spacy.load(tmp_path).get_pipe("coref_ranker")
    assert loaded.lexicon.entries == {phrase: "neuter", "Ada": "female"}


def test_settings_may_be_paths(tmp_path):
    (tmp_path / "names.csv").write_text("Oshala,female\n")
    nlp, folder = spacy.blank("en"), ROOT / "spacy_coref_rank/models/fast"
    nlp.add_pipe("coref_ranker", config={"lexicon": tmp_path / "names.csv", "pretrained": folder})
    nlp.to_disk(tmp_path / "saved")
    assert spacy.load(tmp_path / "saved").get_pipe("coref_ranker").lexicon.entries == {
        "Oshala": "female"
    }


def test_a_broken_lexicon_file(tmp_path):
    (tmp_path / "names.csv").write_text("Oshala,female\nAcme,firm\n")
    with pytest.raises(CorpusError, match="names.csv:2: .*'firm'"):
        pipeline(lexicon=str(tmp_path / "names.csv"))


def test_a_name_taken_by_another_library_is_replaced_with_one_warning():
    Doc.set_extension("coref_clusters", default=None, force=True)
    with pytest.warns(UserWarning, match="Doc._.coref_clusters") as caught:
        pipeline(component="anaphoricity").add_pipe("coref_ranker")
    assert len(caught) == 1


def test_the_error_handler_gets_only_the_doc_at_fault():
    nlp, failed = pipeline(mentions="mine"), []
    ranker = nlp.get_pipe("coref_ranker")
    ranker.set_error_handler(lambda name, component, docs, error: failed.extend(docs))
    good, bad = nlp.make_doc(LAMP), nlp.make_doc("No spans.")
    good.spans["mine"] = [Span(good, 0, 1)]
    assert list(nlp.pipe([bad, good])) == [good] and failed == [bad]


@pytest.mark.parametrize("name", COMPONENTS[1:])
def test_initialize_fits_an_untrained_component_behind_frozen_ones(name):
    nlp = pipeline(component=name, pretrained=None)
    component = nlp.get_pipe(name)
    component.initialize(lambda: [Example.from_dict(nlp.make_doc("x"), {})], nlp=nlp)
    with pytest.raises(WeightsError, match="untrained"):
        nlp(LAMP)
    references = [to_doc(chains_only(story(str(i))[1]), nlp.vocab) for i in range(40)]
    examples = [Example(nlp.make_doc(doc.text), doc) for doc in references]
    spacy.util.fix_random_seed(0)
    component.initialize(lambda: examples, nlp=nlp)
    key = "coref_conll_f" if name == "coref_ranker" else "anaphoricity_acc"
    assert nlp.evaluate(examples)[key] > 0.8
