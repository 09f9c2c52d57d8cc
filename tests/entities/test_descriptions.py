"""``Entity.mentions`` and ``Entity.descriptions``."""

import pytest
from helpers import with_clusters

from spacy_coref_rank import read, render


@pytest.mark.parametrize(
    ("marked", "descriptions"),
    [
        ("[1 Ida Crane, the harbour master], waved. [1 She] left.", ["the harbour master"]),
        ("[1 Ida Crane] waved. [1 She] was a pilot and a poet.", ["a pilot", "a poet"]),
        ("[1 Ida Crane] waved. [1 She] worked as a nurse.", ["a nurse"]),
        ("[1 Ida Crane, who is a keen angler], waved. [1 She] left.", ["a keen angler"]),
        ("Tom met [1 his sister Ida]. [1 She] left.", ["his sister"]),
        ("[1 Ida Crane] waved. [1 The pilot] left. We saw [1 the pilot].", ["the pilot"]),
        ("[1 Ida Crane] waved. [1 She] is not a pilot.", []),
        ("[1 Ida Crane] waved. [1 She] may be a spy.", []),
        ("[1 Ida Crane] waved. Is [1 she] a spy?", []),
        ("[1 Ida Crane] waved. We can leave if [1 she] is a spy.", []),
    ],
)
def test_what_the_text_calls_an_entity(base, marked, descriptions):
    (entity,) = [e for e in with_clusters(base, marked)._.coref_entities if "Ida" in e.name]
    assert entity.descriptions == descriptions


def test_mentions_have_their_kind_and_their_name_in_the_source(nlp):
    page = "<p>Tom met his sister <b>Ida Crane</b>. She waved. The ferry left. It was late."
    entities = read(nlp, page, format="html").entities
    assert all([mention[:2] for mention in e.mentions] == e.offsets for e in entities)
    ida, ferry = entities[1:]
    assert [mention.kind for mention in ferry.mentions] == ["description", "pronoun"]
    assert ida.mentions[0].kind == "name" and ida.mentions[-1].name_offsets is None
    assert page[slice(*ida.mentions[0].name_offsets)] == "Ida Crane"


def test_the_page_shows_types_and_descriptions(base):
    doc = with_clusters(base, "[1 Ida Crane] waved. [1 She] is a pilot.")
    assert "<i>person</i>a pilot</span>" in render(doc)
