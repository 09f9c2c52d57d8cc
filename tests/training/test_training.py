"""The trainers' settings, and the copies and excerpts of documents that the ranker trains on."""

import zlib

import numpy as np
import pytest
from spacy.util import registry

from spacy_coref_rank.core.weights import Weights
from spacy_coref_rank.mentions import schema
from spacy_coref_rank.pipeline.registered import TRAINERS
from spacy_coref_rank.ranking.features import catalogue
from spacy_coref_rank.training.augment import swapped
from spacy_coref_rank.training.excerpts import excerpts
from spacy_coref_rank.training.finder import FinderTrainer
from spacy_coref_rank.training.gold import Sample
from spacy_coref_rank.training.network import NetworkTrainer
from workflow.drills import marked_document


def sample_of(base, marked):
    document = marked_document("", marked)
    return Sample(base(document.text), document)


@pytest.fixture(scope="module")
def sample(base):
    return sample_of(base, "[1 Mr. Peter Lane] kissed [2 [1 his] sister]. [2 She] thanked [1 him].")


def test_swapping_changes_every_gender_and_keeps_the_surname(sample):
    analysis = sample.analysis(Weights.open("fast"))
    copy = swapped(analysis)
    title, given, *rest = (copy.words.spelling(i).text for i in range(len(copy.words)))
    assert [title, *rest] == "Mrs. Lane kissed her brother . He thanked her .".split()
    tables = analysis.word_tables
    assert tables.entries["female_share"][tables.rows[given.lower()]] == 7
    genders = [[schema.GENDERS[g] for g in a.mentions["gender"]] for a in (analysis, copy)]
    assert genders[1] == [{"male": "female", "female": "male"}[g] for g in genders[0]]


def test_an_excerpt_keeps_its_links_and_no_pronoun_without_its_noun(base):
    marked = " ".join(f"[{i} A guard] came. [{i} He] sat. [{i} He] slept." for i in range(20))
    np.random.seed(0)
    found = list(excerpts([sample_of(base, marked)], 10))
    assert len(found) == 10
    for excerpt in found:
        (cluster,) = excerpt.gold.clusters
        assert excerpt.doc.text == excerpt.gold.text
        assert [excerpt.gold.text[a:b] for a, b in cluster][:2] == ["A guard", "He"]


def test_continuing_applies_the_settings_that_can_change(sample):
    weights, settings = Weights.open("fast"), {"link_bias": 1.5, "temperature": 2.0, "members": 2}
    model, _ = NetworkTrainer(**settings).prepare([sample], weights)
    assert (model.meta["link_bias"], model.meta["temperature"], model.scope.members) == (1.5, 2, 2)


@pytest.mark.parametrize(
    ("trainer", "setting"),
    [(NetworkTrainer, "networks"), (NetworkTrainer, "width"), (FinderTrainer, "width")],
)
def test_continuing_refuses_another_shape(sample, trainer, setting):
    with pytest.raises(ValueError, match=f"{setting} is .* being continued"):
        trainer(**{setting: 8})([sample], Weights.open("fast"))


@pytest.mark.parametrize("name", TRAINERS)
def test_each_trainer_is_a_registered_function_with_typed_settings(name):
    block = {"@misc": f"spacy_coref_rank.{name}.v1"}
    setting = "epochs" if hasattr(TRAINERS[name][1], "epochs") else "cost"
    trainer = registry.resolve({"trainer": {**block, setting: 3}})["trainer"]
    assert getattr(trainer.__self__, setting) == 3
    with pytest.raises(ValueError, match=setting):
        registry.resolve({"trainer": {**block, setting: "many"}})


def test_the_numbers_that_stored_weights_depend_on():
    assert " ".join(schema.KINDS) == (
        "I we you he she it they this these one name definite demonstrative possessed indefinite "
        "quantified bare singular bare plural numbered coordination"
    )
    assert " ".join(schema.ROLES) == (
        "other subject object prepositional possessor predicate apposition conjunct modifier "
        "reflexive vocative"
    )
    names = "\n".join(catalogue.feature_names()[: catalogue.PATH_BASE])
    assert (catalogue.PATH_BASE, zlib.crc32(names.encode())) == (3592, 325228585)
