"""Known entries and rulers have the last word."""

import pickle
import warnings

import numpy as np
import pytest
import spacy
from helpers import ROOT, pipeline, texts
from spacy.tokens import Doc, DocBin
from test_odd_input import WORDS, odd_doc

from spacy_coref_rank import CorpusError, UnmatchedEntryWarning, read
from spacy_coref_rank.annotations.known import entry_at
from spacy_coref_rank.annotations.naming import Naming
from spacy_coref_rank.pipeline.known_setting import known_for_call

THORNE = {"name": "Wilhelmina Thorne", "aliases": ["Billie"], "type": "person", "pronoun": "she"}
BILLIE = "Billie opened the shop. She sold bread."


def rows(reading):
    """The wordings of each entity's names, by the entity's name."""
    return {
        entity.name: [
            reading.text[slice(*m.name_offsets)] for m in entity.mentions if m.name_offsets
        ]
        for entity in reading.entities
    }


def who(reading, word, n=0):
    """The entity of the shortest mention around the nth use of a word."""
    at = -1
    for _ in range(n + 1):
        at = reading.text.index(word, at + 1)
    around = [(b - a, e.i) for e in reading.entities for a, b in e.offsets if a <= at < b]
    return reading.entities[min(around)[1]] if around else None


def quietly(nlp, text, *known):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UnmatchedEntryWarning)
        return read(nlp, text, known=list(known))


@pytest.fixture(scope="module")
def knowing():
    return pipeline(known=[THORNE, {"name": "Ke$ha", "aliases": ["${x}", "Dolly"]}])


def test_an_entry_names_its_entity_and_the_resolved_text(nlp):
    reading = read(nlp, BILLIE, known=[THORNE])
    entity = reading.entities[0]
    assert (entity.name, entity.aliases, entity.type) == ("Wilhelmina Thorne", ["Billie"], "person")
    assert reading.resolve().text == BILLIE.replace("She", "Wilhelmina Thorne")
    assert read(nlp, BILLIE).entities[0].name == "Billie"  # for that call alone


@pytest.mark.parametrize("alias", ["Sparrow", "the lamplighter", "K9", "Salt and Pepper"])
def test_unrelated_names_are_one_entity_at_any_distance(nlp, alias):
    text = f"Edgar Lowe left. {'The rain fell on a field. ' * 60}A letter came for {alias}."
    reading = read(nlp, text, known=[{"name": "Edgar Lowe", "aliases": [alias]}])
    assert who(reading, alias.split()[-1]).offsets[0] == (0, 10)


def test_two_entries_are_never_one(nlp):
    text = "Martin Gale runs the depot. Gale hired two drivers. Martin Gale signed the lease."
    assert len(rows(read(nlp, text))["Martin Gale"]) == 3
    found = rows(read(nlp, text, known=["Martin Gale", {"name": "Ida Gale", "aliases": ["Gale"]}]))
    assert found["Martin Gale"] == ["Martin Gale"] * 2 and found["Ida Gale"] == ["Gale"]


def test_a_name_that_the_entry_lacks_follows_the_one_that_it_has(nlp):
    text = "Martin Gale runs the depot. Gale hired two drivers."
    reading = read(nlp, text, known=[{"name": "The Boss", "aliases": ["Martin Gale"]}])
    assert rows(reading)["The Boss"] == ["Martin Gale", "Gale"]


@pytest.mark.parametrize(
    ("text", "is_hers"),
    [
        ("We met Dr. Thorne there.", True),
        ("We met THORNE there.", True),
        ("We met Billie Thorne there.", True),
        ("The Thorne papers were lost.", True),
        ("We met Mr. Thorne there.", False),
        ("We met Edgar Thorne there.", False),
        ("We met Ann Ashby-Thorne there.", False),
        ("We live on Thorne Street now.", False),
    ],
)
def test_an_alias_counts_where_it_is_the_whole_name(nlp, text, is_hers):
    reading = quietly(nlp, text, {**THORNE, "aliases": ["Billie", "Thorne"]})
    assert ("Wilhelmina Thorne" in rows(reading)) == is_hers


@pytest.mark.parametrize("other", ["Edgar Thorne", "Mr. Thorne"])
def test_a_relative_does_not_follow_a_shared_surname(nlp, other):
    text = f"{other} came home. Thorne lit the stove. {other} slept."
    reading = read(nlp, text, known=[{**THORNE, "aliases": ["Thorne"]}])
    assert rows(reading)["Wilhelmina Thorne"] == ["Thorne"]


def test_the_longer_alias_decides(nlp):
    known = [
        {"name": "James", "aliases": ["Morland"]},
        {"name": "Richard", "aliases": ["Mr. Morland"]},
    ]
    found = rows(read(nlp, "Morland came in. We met Mr. Morland there.", known=known))
    assert (found["James"], found["Richard"]) == (["Morland"], ["Mr. Morland"])


def test_a_name_is_found_beside_a_typed_dash(nlp):
    reading = read(nlp, '"Mad!" screamed Billie,--"quite mad." Wait.--Billie', known=[THORNE])
    assert rows(reading)["Wilhelmina Thorne"] == ["Billie"] * 2


def test_an_ordinary_word_is_no_alias(nlp):
    text = "Will you come in May? Will said no, and May agreed."
    found = read(nlp, text, known=[{"name": name, "type": "person"} for name in ("Will", "May")])
    assert [who(found, name, 1).offsets[0][0] for name in ("Will", "May")] == [22, 40]


@pytest.mark.parametrize(
    "written", ["Norvale Foods, Inc.", "NORVALE FOODS INC", "Norvale Foods Ltd"]
)
def test_a_firm_matches_however_its_legal_form_is_written(nlp, written):
    entry = {"name": "NF", "aliases": ["Norvale Foods" + " Inc." * ("Ltd" not in written)]}
    assert "NF" in rows(read(nlp, f"We paid {written} in June.", known=[entry]))


def test_an_alias_of_two_entries_is_settled_where_it_occurs(nlp):
    text = (
        "Edgar Thorne came home. Thorne lit the stove. " + "The rain fell on a field. " * 9
        + "Billie rode to town. Thorne bought a saddle. Later Thorne thanked Billie."
    )  # fmt: skip
    edgar = {"name": "Edgar Thorne", "aliases": ["Thorne"]}
    reading = read(nlp, text, known=[{**THORNE, "aliases": ["Billie", "Thorne"]}, edgar])
    meant = [who(reading, "Thorne", n).name.split()[0] for n in (1, 2, 3)]
    assert meant == ["Edgar", "Wilhelmina", "Edgar"]


def test_a_person_and_a_place_may_share_a_name(nlp):
    known = [{"name": "Henry Preston", "aliases": ["Preston"], "type": "person"}]
    text = "Henry Preston lives in Preston."
    reading = read(nlp, text, known=[*known, {"name": "Preston", "type": "place"}])
    assert [(e.name, e.type) for e in reading.entities] == [
        ("Henry Preston", "person"),
        ("Preston", "place"),
    ]


def test_type_and_pronoun_steer_the_pronouns(nlp):
    text = "Peter Lomax hired Red Kite. She sang for him."
    reading = read(nlp, text, known=[{"name": "Red Kite", "pronoun": "she"}])
    assert who(reading, "She").name == "Red Kite"
    text = "Peter Lomax joined Martin Gale. He liked it."
    reading = read(nlp, text, known=[{"name": "Martin Gale", "type": "ORG"}])
    firm = who(reading, "Martin")
    assert firm.type == "organization" and firm.pronoun != "he" and who(reading, "He") != firm


@pytest.mark.parametrize("text", ["Dora Quill met Rex Lomax. Rex Lomax left.", "Rex Lomax"])
def test_a_phrase_that_is_struck_out_is_no_entity(nlp, text):
    assert "Rex Lomax" in rows(read(nlp, text))
    reading = read(nlp, text, known=[{"name": "Rex Lomax", "type": "none"}])
    assert who(reading, "Lomax") is None and ("Dora" in text) == ("Dora Quill" in rows(reading))


def test_a_speakers_labels_follow_the_entry(nlp):
    turns = [("Billie", "I sent it."), ("Tom", "Good."), ("W. Thorne", "I can wait.")]
    parts = [{"speaker": speaker, "text": text} for speaker, text in turns]
    reading = read(nlp, parts, known=[{**THORNE, "aliases": ["Billie", "W. Thorne"]}])
    assert reading.resolve(persons=(1,)).text.count("Wilhelmina Thorne") == 2


def test_a_calls_entries_stand_beside_the_components(knowing):
    known = [{"name": "Wilhelmina Thorne", "aliases": ["Mina"]}, {"name": "Rex", "type": "animal"}]
    reading = read(knowing, "Billie fed Rex. Mina left.", known=known)
    assert rows(reading) == {"Wilhelmina Thorne": ["Billie", "Mina"], "Rex": ["Rex"]}


def test_an_entry_that_never_matched_gets_a_warning(nlp):
    with pytest.warns(UnmatchedEntryWarning, match="1 known entry never matched: 'Edgar'"):
        read(nlp, BILLIE, known=[THORNE, "Edgar"])


def test_entries_that_are_changed_in_place_are_read_again(nlp):
    known = [{"name": "Mina", "aliases": ["Billie"]}]
    read(nlp, BILLIE, known=known)
    known[0]["name"] = "Wilma"
    assert read(nlp, BILLIE, known=known).entities[0].name == "Wilma"


@pytest.mark.parametrize(
    ("known", "message"),
    [
        ([THORNE, {"aliases": ["x"]}], r"known\[1\]: the entry has no 'name'"),
        ([{"name": "A", "type": "persno"}], r"known\[0\]: 'persno' is no type"),
        ([{"name": "A", "pronoun": "hir"}], "'hir' is no pronoun"),
        ([{"name": "A", "aliasses": ["B"]}], "did you mean 'aliases'"),
        ([{"name": "A", "aliases": [3]}], "is a string"),
        ([7], "an entry is a dict"),
        (THORNE, "a list of entries"),
        ("no-such-file.csv", "no-such-file.csv: No such file"),
    ],
)
def test_a_faulty_entry_is_refused_at_once(nlp, known, message):
    with pytest.raises(CorpusError, match=message):
        spacy.blank("en").add_pipe("coref_ranker", config={"known": known})
    with pytest.raises(CorpusError, match=message):
        read(nlp, BILLIE, known=known)


def test_entries_survive_on_a_doc_and_only_those_that_it_uses(knowing, nlp):
    first, second = knowing.pipe([BILLIE, "Dolly sang."])
    data = DocBin(docs=[first]).to_bytes()
    (loaded,) = DocBin().from_bytes(data).get_docs(nlp.vocab)
    assert loaded._.coref_resolved == BILLIE.replace("She", "Wilhelmina Thorne")
    assert "Ke$ha" not in repr(first.spans["coref_scores"].attrs)
    joined = Doc.from_docs([knowing("Tom ran."), first, second])
    assert [e.name for e in joined._.coref_entities] == ["Tom", "Wilhelmina Thorne", "Ke$ha"]


def test_entries_are_saved_with_the_pipeline(tmp_path):
    file, known = tmp_path / "cast.csv", [{"name": "Ke$ha", "aliases": ["${x}", "50%"]}]
    file.write_text("name,aliases\nMina,Billie\n")

    def saved(setting):
        nlp = spacy.blank("en")
        nlp.add_pipe("coref_ranker", config={"known": setting, "pretrained": None})
        nlp.to_disk(tmp_path / "saved")

    def loaded(**settings):
        nlp = spacy.load(tmp_path / "saved", config={"components": {"coref_ranker": settings}})
        return [entry.phrases for entry in nlp.get_pipe("coref_ranker").read_known().entries]

    saved(known)
    assert loaded() == [("Ke$ha", "${x}", "50%")]
    saved(file)
    file.write_text("no table at all")
    assert loaded() == [("Mina", "Billie")]
    file.unlink()
    assert loaded() == [("Mina", "Billie")]
    assert loaded(known=[{"name": "Other"}]) == [("Other",)]


def test_stored_entries_still_open(nlp):
    """The fixtures are frozen: never make them again."""
    folder = ROOT / "tests/fixtures/known-entries"
    (doc,) = DocBin().from_disk(folder / "doc.spacy").get_docs(nlp.vocab)
    entity = doc._.coref_entities[0]
    assert (entity.name, entity.known_id, entity.aliases) == ("Wilhelmina Thorne", "W1", ["Billie"])
    ranker = spacy.blank("en").add_pipe("coref_ranker", config={"pretrained": None})
    (entry,) = ranker.from_disk(folder).read_known().entries
    assert entry[:5] == ("Wilhelmina Thorne", ("Billie",), "person", "she", "W1")


def test_each_entry_is_one_cluster_of_its_own_whatever_the_parse(nlp):
    rng, ranker, n_matched = np.random.default_rng(0), nlp.get_pipe("coref_ranker"), 0
    phrases = [*WORDS[19:25], "Mr. Tom", "Tom and Nora", "the lamp", "US"]
    for _ in range(80):
        entries = [
            {
                "name": f"Entry {number}",
                "aliases": rng.choice(phrases, 2).tolist(),
                "type": rng.choice(["person", "place", "none", ""]),
                "pronoun": rng.choice(["she", "they", ""]),
            }
            for number in range(3)
        ]
        found = ranker.predict([odd_doc(rng), odd_doc(rng)], True, known_for_call(entries))
        assert (found.cluster[found.cluster] == found.cluster).all()
        pairs = {
            (entry.name, cluster)
            for row, cluster in enumerate(found.cluster.tolist())
            if (entry := entry_at(found, row)) and not found.columns["naming"][row] & Naming.REPEAT
        }
        assert len(pairs) == len(dict(pairs)) == len({cluster for _, cluster in pairs})
        n_matched += len(pairs)
    assert n_matched > 50


def test_the_lexicon_works_beside_the_entries():
    nlp = pipeline(
        lexicon={"Copper Finch": "female"}, known=[{"name": "CF", "aliases": ["Copper Finch"]}]
    )
    doc = nlp("Copper Finch sang. She bowed.")
    assert texts(doc) == [["Copper Finch", "She"]] and doc._.coref_entities[0].name == "CF"


PATTERNS = [
    {"label": "ORG", "pattern": "Big Blue", "id": "ibm"},
    {"label": "ORG", "pattern": "Hollerith Machines", "id": "ibm"},
    {"label": "PERSON", "pattern": "Martin Gale", "id": "martin"},
    {"label": "PERSON", "pattern": "Gale", "id": "ida"},
    {"label": "PRODUCT", "pattern": "Jasper"},
    {"label": "DRUG", "pattern": "Lumira"},
]
RULED = (
    "Hollerith Machines hired Martin Gale. “Gale left,” said Big Blue. "
    "Jasper failed. Lumira works. Lumira is cheap."
)


@pytest.mark.parametrize(
    ("factory", "config"),
    [
        ("entity_ruler", {"overwrite_ents": True}),
        ("span_ruler", {"spans_key": "mine"}),
        (
            "span_ruler",
            {
                "spans_key": None,
                "annotate_ents": True,
                "overwrite": False,
                "ents_filter": {"@misc": "spacy.prioritize_new_ents_filter.v1"},
            },
        ),
    ],
)
def test_a_rulers_labels_and_ids_are_obeyed(factory, config):
    nlp = pipeline(known=[{"name": "Ida Gale", "id": "ida"}])
    nlp.add_pipe(factory, config=config, before="coref_ranker").add_patterns(PATTERNS)
    for entities in (nlp(RULED)._.coref_entities, read(nlp, RULED).entities):
        found = {e.name: (e.type, e.known_id, e.label, len(e.offsets)) for e in entities}
        assert found["Hollerith Machines"] == ("organization", "ibm", "ORG", 2)
        assert found["Martin Gale"][1] == "martin" and found["Ida Gale"][1] == "ida"
        assert found["Jasper"] == ("object", None, "PRODUCT", 1)
        assert found["Lumira"][2] == "DRUG"
    if factory == "entity_ruler":  # as in a process that ``n_process`` has spawned
        ranker = pickle.loads(pickle.dumps(nlp.get_pipe("coref_ranker")))
        doc = ranker(nlp("Jasper failed.", disable=["coref_ranker"]))
        assert doc._.coref_entities[0].label == "PRODUCT"


def test_the_recognisers_own_labels_are_no_rulers(nlp):
    assert [entity.label for entity in nlp("Martin Gale left Boston.")._.coref_entities] == [
        None
    ] * 2
