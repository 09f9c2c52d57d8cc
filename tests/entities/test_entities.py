"""Entities: their names, types and groups, and merging them across documents."""

import pickle

import numpy as np
import pytest
from helpers import with_clusters
from spacy.tokens import Doc, DocBin

from spacy_coref_rank import read
from spacy_coref_rank.annotations.naming import BEARER, NAME
from spacy_coref_rank.annotations.prediction import Prediction
from spacy_coref_rank.english.entity_types import PERSON, PLACE
from spacy_coref_rank.english.name_span import CERTAIN
from spacy_coref_rank.english.names import Named, fullest_name
from spacy_coref_rank.entities import Entity, find_entities
from spacy_coref_rank.entities.kinds import type_of
from spacy_coref_rank.entities.register import Register

CONTRACT = (
    'This deed is made between Orlo Ltd (the "Seller") and Brant Foods plc (the "Buyer"). '
    "The Seller shall deliver the goods. The Buyer shall pay the Seller."
)


def by_name(entities):
    return {entity.name: entity for entity in entities}


@pytest.mark.parametrize(
    "marked, name",
    [
        ("“[1 Dear Lizzy]!” [1 Lizzy] laughed.", "Lizzy"),
        ("[1 President Ada Byrne] spoke. [1 Byrne] left.", "Ada Byrne"),
        ("[1 Mr. Darcy] bowed. [1 Darcy] left. [1 Mr. Darcy] came back.", "Mr. Darcy"),
        ("[1 Holmes] rose. [1 Mr. Sherlock Holmes] bowed.", "Sherlock Holmes"),
        ("[1 Mrs. John Dashwood] came. [1 She] sat.", "Mrs. John Dashwood"),
        ("[1 US Ambassador to Russia Jon Huntsman] resigned. [1 He] left.", "Jon Huntsman"),
        ("She met [1 her brother, Tom]. [1 He] waved.", "Tom"),
        ("[1 Ludwig van Beethoven] wrote it. [1 He] was deaf.", "Ludwig van Beethoven"),
        ("[1 The University of Leeds] grew. [1 It] hired.", "The University of Leeds"),
        ("[1 Acme Widgets, Inc.] sells tools. [1 It] is small.", "Acme Widgets, Inc."),
        ("[1 Helen\nMarsh] wrote. [1 She] slept.", "Helen Marsh"),
        ("[1 Roux] came. [1 Roux] sat. We saw [1 Papa Roux]. [1 Roux] ate. [1 Roux] left.", "Roux"),
        ("[1 Amos Trell] won. [1 Amos Trell, Sr.] sat. [1 Amos Trell] left.", "Amos Trell"),
        ("We saw [1 the former Soviet Union]. [1 It] was large.", "Soviet Union"),
        ("We flew to [1 the UK]. We liked [1 the United Kingdom].", "the United Kingdom"),
        ("[1 The son of Mr. and Mrs. Gale] came. [1 He] left.", "The son of Mr. and Mrs. Gale"),
    ],
)
def test_the_name_is_the_fullest_clean_one(base, marked, name):
    assert [entity.name for entity in with_clusters(base, marked)._.coref_entities] == [name]


def test_an_entity_is_a_cluster_or_a_name_that_occurs_once(nlp):
    text = "Helen Marsh sold a table in Lisbon. She was glad. Marsh went home."
    helen, lisbon = nlp(text)._.coref_entities
    assert (helen.i, helen.name, helen.type, helen.pronoun) == (0, "Helen Marsh", "person", "she")
    assert [text[start:end] for start, end in helen.offsets] == ["Helen Marsh", "She", "Marsh"]
    assert (helen.aliases, helen.members) == (["Marsh"], [])
    assert (lisbon.i, lisbon.name, lisbon.type, lisbon.pronoun) == (1, "Lisbon", "place", None)


def test_each_term_reaches_its_party(nlp):
    found = by_name(read(nlp, CONTRACT).entities)
    seller, buyer = found["Orlo Ltd"], found["Brant Foods plc"]
    assert (seller.type, seller.aliases, buyer.aliases) == ("organization", ["Seller"], ["Buyer"])
    assert (len(seller.offsets), len(buyer.offsets)) == (4, 3)


def rows(nlp, text):
    return [(entity.name, entity.type) for entity in read(nlp, text).entities]


def test_a_suffix_is_no_entity(nlp):
    text = 'Norvale Foods, Inc. ("NFI") hired Walter Penn, Sr., in 1990.'
    expected = [("Norvale Foods, Inc.", "organization"), ("Walter Penn, Sr.", "person")]
    assert rows(nlp, text) == expected


def test_each_speaker_is_a_person_and_a_remark_is_nobody(nlp):
    text = "Ann: Shall we start?\nTom: Perfect.\nAnn: Good.\nTom: Perfect.\nHost: Wait.\nAnn: Why?"
    assert rows(nlp, text) == [("Ann", "person"), ("Tom", "person"), ("Host", "person")]
    assert [entity.is_named for entity in read(nlp, text).entities] == [True, True, False]


def test_a_numbered_speaker_takes_the_name_that_they_give(nlp):
    text = "Speaker 1: I'm Omar Haddad.\nSpeaker 2: I'm Ann's brother.\nSpeaker 1: Welcome."
    found = by_name(read(nlp, text).entities)
    assert found["Omar Haddad"].aliases == ["Speaker 1"] and "Speaker 2" in found


def test_a_modifier_is_listed_with_its_entity(nlp):
    lisbon = by_name(nlp("The Lisbon office closed. We left Lisbon.")._.coref_entities)["Lisbon"]
    assert len(lisbon.offsets) == 2


def test_a_contracts_capitals_make_no_proper_names(nlp):
    text = (
        '"Goods" means the items. "Price" means the fee. "Term" means a year. Under Section 4, '
        "the Subscription Service Plan applies in Ohio."
    )
    assert [entity.name for entity in nlp(text)._.coref_entities if entity.is_named] == ["Ohio"]


def test_pronouns_alone_make_no_entity(nlp):
    assert rows(nlp, "You should drain it first. Then you dry it.") == []


@pytest.mark.parametrize("pronoun, expected", [("She", "person"), ("It", "place")])
def test_pronouns_settle_the_type_of_a_doubtful_name(base, pronoun, expected):
    doc = base(f"Adelaide grew. {pronoun} thrived.")
    name = Named(doc[:1], (CERTAIN[PERSON] + CERTAIN[PLACE]) / 2)
    assert type_of([doc[:1], doc[3:4]], [name, None], None, np.zeros(2, np.uint8)) == expected


def test_a_doc_without_stored_names_has_them_read_anew(nlp):
    prediction = Prediction.of_doc(nlp("Helen Marsh lives in Lisbon. Marsh writes."))
    del prediction.columns[NAME], prediction.columns[BEARER]
    found = [(e.name, e.type, e.aliases) for e in find_entities(prediction).entities]
    assert found == [("Helen Marsh", "person", ["Marsh"]), ("Lisbon", "place", [])]


def test_entities_survive_storage(nlp):
    doc = nlp(CONTRACT + " Tom met Mary. They talked.")
    (from_bin,) = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(nlp.vocab)
    copies = from_bin, Doc(nlp.vocab).from_bytes(doc.to_bytes()), pickle.loads(pickle.dumps(doc))
    assert len(doc._.coref_entities) >= 4
    assert all(copy._.coref_entities == doc._.coref_entities for copy in copies)


def test_a_plural_pronoun_for_two_people_is_a_group(nlp):
    doc = nlp("Tom met Mary. They went to the cinema.")
    tom, mary, both = doc._.coref_entities
    assert (both.name, both.pronoun, both.members) == ("Tom and Mary", "they", [tom, mary])
    assert both.offsets == [(14, 18)] and not doc._.coref_clusters


@pytest.mark.parametrize(
    "text",
    [
        "Tom gave Mary some apples. They were sour.",
        "Tom showed them to Mary.",
        "Tom left. They sang.",
    ],
)
def test_no_group(nlp, text):
    assert not any(entity.members for entity in nlp(text)._.coref_entities)


def entity(name, entity_type="person", pronoun=None, aliases=(), mentions=1, is_named=True):
    offsets = [(0, 1)] * mentions
    return Entity(0, name, entity_type, pronoun, list(aliases), offsets, is_named=is_named)


def merged(*documents):
    register = Register()
    for entities in documents:
        register.add(entities)
    return register.rows()


def test_a_full_name_merges_across_documents():
    rows = merged(
        [entity("Ada Byrne", aliases=["Byrne"], mentions=3), entity("ADA BYRNE")],
        [],
        [entity("Ada Byrne", pronoun="she", aliases=["Ada"], mentions=2)],
    )
    (row,) = rows
    assert (row.name, row.type, row.pronoun) == ("Ada Byrne", "person", "she")
    assert (row.aliases, row.mentions, row.documents) == (["Byrne", "Ada"], 6, 2)


@pytest.mark.parametrize(
    "first, second, documents",
    [
        (entity("Byrne"), entity("Byrne"), [1, 1]),
        (entity("Mr. Byrne"), entity("Mr. Byrne"), [1, 1]),
        (entity("Byrne"), entity("Ada Byrne"), [1, 1]),
        (entity("Kim Lee", pronoun="he"), entity("Kim Lee", pronoun="she"), [1, 1]),
        (entity("John Reed"), entity("Mrs. John Reed"), [1, 1]),
        (entity("the old man", is_named=False), entity("the old man", is_named=False), [1, 1]),
        (entity("the Company", "organization"), entity("the Company", "organization"), [1, 1]),
        (entity("Orlo Ltd", "organization"), entity("Orlo Inc.", "organization"), [1, 1]),
        (entity("Orlo Ltd", "organization"), entity("Orlo Limited", "organization"), [2]),
        (entity("Orlo", "organization"), entity("Orlo Ltd", "organization"), [2]),
        (entity("Lisbon", "place"), entity("Lisbon", "place"), [2]),
        (entity("the U.S.", "place"), entity("US", "place"), [2]),
    ],
)
def test_only_an_unambiguous_name_merges(first, second, documents):
    assert [row.documents for row in merged([first], [second])] == documents


def test_a_name_that_runs_on_gives_way_to_its_own_start(base):
    doc = base("Ada Byrne of Orlo Games spoke. Ada Byrne left.")
    spans = [doc[:5], doc[7:9]]
    assert fullest_name(spans, [Named(span, CERTAIN[PERSON]) for span in spans]).text == "Ada Byrne"


def test_an_acronym_may_stand_for_the_start_of_a_long_name(nlp):
    text = "The Dover Technology Center for Law and Ethics opened a site. The DTC is a charity."
    assert [entity.aliases for entity in nlp(text)._.coref_entities if entity.is_named] == [["DTC"]]
