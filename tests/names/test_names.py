"""Which names are one entity, and what the mention table says of them."""

from unicodedata import normalize

import numpy as np
import pytest
from helpers import pipeline
from spacy.tokens import Doc

from spacy_coref_rank.core.arrays import string_id
from spacy_coref_rank.english.word_tables import FEMALE, MALE
from spacy_coref_rank.mentions import schema as s
from spacy_coref_rank.mentions.finder import given_spans
from spacy_coref_rank.mentions.known import KnownPhrases
from spacy_coref_rank.mentions.names import name_id
from spacy_coref_rank.names import linking
from spacy_coref_rank.names.linking import LinkClassifier
from spacy_coref_rank.names.spans import without_fillers
from spacy_coref_rank.syntax.words import Words


def table(nlp, text):
    """Each mention's text and record."""
    doc = nlp(text, disable=["coref_ranker"])
    analysis = nlp.get_pipe("coref_ranker").analyse([doc])
    words = analysis.words
    return [
        (text[words.start_char[m["start"]] : words.end_char[m["end"] - 1]], m)
        for m in analysis.mentions
    ]


def identities(nlp, text):
    """The wordings of each entity's names, in text order."""
    return [
        [text[m.start_char : m.end_char].strip('"!') for m in entity.mentions if m.kind == "name"]
        for entity in nlp(text)._.coref_entities
        if entity.is_named
    ]


def test_a_surname_stays_with_its_bearer_when_another_name_starts_with_it(nlp):
    text = "We met Okell Jones. We liked Okell Jones. Much later Nick Okell came. Okell laughed."
    assert ["Nick Okell", "Okell"] in identities(nlp, text)


def test_a_rare_given_name_shows_its_gender_before_a_title_is_settled(nlp):
    text = (
        "Brannock Crane kept the shop. One day Brannock sold his cart. Later Brannock lost his "
        "hat. Then Brannock hurt himself. Miss Crane laughed. So Brannock shut his door."
    )
    assert ["Brannock Crane", *4 * ["Brannock"]] in identities(nlp, text)


@pytest.mark.parametrize("relative", ["His son", "His brother,", "Varley's nephew"])
def test_a_relative_who_is_named_late_does_not_take_over_a_surname(nlp, relative):
    text = f"Varley went to Leeds. There Varley studied law. {relative} Peter Varley, left."
    people = [(e.name, e.aliases) for e in nlp(text)._.coref_entities if e.type == "person"]
    assert people == [("Varley", []), ("Peter Varley", [])]


def test_the_fields_of_a_name(nlp):
    found = dict(table(nlp, "Mrs. Alice Brandon wrote to Bill Turner III about the harvest."))
    alice, bill = (next(m for text, m in found.items() if name in text) for name in ("Al", "Bill"))
    assert alice["name"] == name_id(["alice", "brandon"]) and alice["title"] == string_id("mrs")
    assert (alice["gender"], alice["takes"], alice["personal_name"]) == (FEMALE, s.TAKES_SHE, 1)
    assert alice["acronym"] == string_id("ab") and alice["initial"] == ord("a")
    assert (bill["gender"], bill["generation"]) == (MALE, string_id("iii"))
    assert nlp.get_pipe("coref_ranker").analyse([nlp("Hi")]).word_tables.words[
        bill["formal_1"]
    ] in ("william", "robert")


@pytest.mark.parametrize(
    "text, expected",
    [
        (
            "Mr. Pardoe read the paper. Clara Pardoe sat down. Clara smiled.",
            [["Mr. Pardoe"], ["Clara Pardoe", "Clara"]],
        ),
        (
            "Thomas Edwin Pardoe was a printer. Edwin Pardoe died young.",
            [["Thomas Edwin Pardoe", "Edwin Pardoe"]],
        ),
        ("Mrs. Pardoe was pleased. Miss Pardoe had danced.", [["Mrs. Pardoe"], ["Miss Pardoe"]]),
        (
            "Elizabeth Pardoe came home. Lizzy was tired. Miss Pardoe slept.",
            [["Elizabeth Pardoe", "Lizzy", "Miss Pardoe"]],
        ),
        (
            'Elizabeth Pardoe came home. "Dear Lizzy!" He smiled.',
            [["Elizabeth Pardoe", "Dear Lizzy"]],
        ),
        ("Elizabeth met Lizzy.", [["Elizabeth"], ["Lizzy"]]),
        (
            "John Dashwood arrived. Mrs. John Dashwood stayed away.",
            [["John Dashwood"], ["Mrs. John Dashwood"]],
        ),
        (
            "Ruth Okafor won the seat. Ms. Okafor thanked the voters. Okafor is 44.",
            [["Ruth Okafor", "Ms. Okafor", "Okafor"]],
        ),
        (
            "Captain Pardoe rode off. General Pardoe stayed.",
            [["Captain Pardoe"], ["General Pardoe"]],
        ),
        (
            "Simon Hale lit a pipe. Hale yawned. The day went by. It grew dark. The rain fell. "
            "The fire went out. The clock struck. Martin Hale came in. Hale was wet.",
            [["Simon Hale", "Hale"], ["Martin Hale", "Hale"]],
        ),
        (
            "Environment Canada lost the files. Canada has strict laws.",
            [["Environment Canada"], ["Canada"]],
        ),
        (
            "Edward Snape was a painter. In 1902 King Edward VII bought a picture. Snape was glad.",
            [["Edward Snape", "Snape"], ["King Edward VII"]],
        ),
        (
            "Owen Tarrant built the mill. Owen Tarrant Jr. sold it.",
            [["Owen Tarrant"], ["Owen Tarrant Jr."]],
        ),
        (
            "Owen Tarrant Jr. sold the mill. Owen Tarrant was tired of it.",
            [["Owen Tarrant Jr.", "Owen Tarrant"]],
        ),
        (
            "Alice Bristol runs a shop. The goods are made in Bristol.",
            [["Alice Bristol"], ["Bristol"]],
        ),
        (
            "Tom Reed won the race. Another Tom Reed got the medal.",
            [["Tom Reed"], ["Another Tom Reed"]],
        ),
        (
            "Orlo Ltd makes the pumps. Orlo Inc. sells the pumps.",
            [["Orlo Ltd"], ["Orlo Inc."]],
        ),
        (
            "José Muñoz came first. Jose Munoz is 24.",
            [["José Muñoz", "Jose Munoz"]],
        ),
    ],
)
def test_who_is_who(nlp, text, expected):
    assert identities(nlp, text) == expected


def test_the_surname_in_a_biography_is_its_subjects_and_not_the_fathers(nlp):
    text = (
        "Silas_Okafor\n\nSilas Okafor was a historian. Okafor was born in Ohio, the son of John "
        "Okafor, a teacher. " + 8 * "Okafor wrote a book. "
    )
    aliases = {entity.name: entity.aliases for entity in nlp(text)._.coref_entities}
    assert "Okafor" in aliases["Silas Okafor"] and not aliases["John Okafor"]


def test_a_mother_is_none_of_her_daughters(nlp):
    scene = "Mrs. Pardoe sighed. Miss Pardoe sewed. Clara laughed. Mrs. Pardoe left. "
    groups = identities(nlp, "Clara Pardoe came in. Alice Pardoe sat down. " + 4 * scene)
    assert 8 * ["Mrs. Pardoe"] in groups


def test_the_documents_pronouns_beat_the_list_of_names(nlp):
    text = "Evelyn lit his pipe. Evelyn put on his coat. Evelyn blamed himself."
    assert {m["gender"] for wording, m in table(nlp, text) if wording == "Evelyn"} == {MALE}
    assert dict(table(nlp, "Evelyn took his hand. Evelyn left."))["Evelyn"]["gender"] == FEMALE


def test_a_title_gives_its_gender_to_the_other_names(nlp):
    found = dict(table(nlp, "Mr. Kim Lorrimer arrived. Lorrimer sat down."))
    assert found["Lorrimer"]["takes"] == s.TAKES_HE


def test_the_documents_of_a_batch_share_no_identity(nlp):
    docs = [nlp("Ruth Okafor won. Okafor smiled.", disable=["coref_ranker"]) for _ in range(2)]
    first, second, third, fourth = nlp.get_pipe("coref_ranker").analyse(docs).mentions["identity"]
    assert first == second != third == fourth


def test_a_piece_of_a_name_is_no_mention(nlp):
    text = "Space Shuttle Aurora flew in May. Space Shuttle Corvus flew in June."
    assert not {"Space", "Space Shuttle"} & dict(table(nlp, text)).keys()


def test_two_speakers_with_one_given_name_stay_apart(nlp):
    doc = nlp("John Smith: I sent it.\nJohn: I got it.\nJohn Smith: I am glad.\nJohn: I am too.")
    for cluster in doc._.coref_clusters:
        assert not {"John Smith", "John"} <= {mention.text for mention in cluster}


def test_a_long_form_and_its_bracketed_acronym_are_one_mention(nlp):
    doc = nlp("Data came from the Northern Water Agency (NWA) in May. NWA checked them.")
    clusters = [[mention.text for mention in cluster] for cluster in doc._.coref_clusters]
    assert ["the Northern Water Agency (NWA)", "NWA"] in clusters


def test_a_filler_is_no_name(nlp):
    doc = nlp("Leah is asleep.\n\nMhm.\n\nShe had a long day.\n\nMhm.\n\nShe looks tired.")
    assert [entity.name for entity in doc._.coref_entities if entity.name] == ["Leah"]


def test_a_surname_that_is_spelled_like_a_filler_stays(base):
    parse = {"tags": ["NNP", "NNP", "VBD"], "heads": [2, 2, 2], "deps": ["intj", "nsubj", "ROOT"]}
    words = Words.from_docs([Doc(base.vocab, words=["Um", "Oh", "resigned"], **parse)])
    spans = given_spans(words, np.array([0, 1]), np.array([1, 2]))
    assert without_fillers(words, spans).start.tolist() == [1]


def test_a_link_that_a_name_forces_has_the_rankers_probability(nlp):
    doc = nlp("Helen Marsh opened the shop. Helen Marsh sells maps.")
    ((_, second),) = doc._.coref_clusters
    assert 0.5 < second._.coref_score < 1


def test_a_term_that_is_defined_again_has_its_latest_meaning(nlp):
    text = (
        'We hired Orlo Ltd (the "Supplier"). The Supplier failed.\n\n'
        'We hired Brant Ltd (the "Supplier"). The Supplier delivered.'
    )
    assert identities(nlp, text) == [
        ["Orlo Ltd", "Supplier", "The Supplier"],
        ["Brant Ltd", "Supplier", "The Supplier"],
    ]


def test_the_lexicon_overrules_the_guess_at_a_name():
    nlp = pipeline(lexicon={"Copper Finch": "neuter", "Mary": "male"})
    found = dict(table(nlp, "Copper Finch hired Mary. Mary blamed herself. Copper Finch closed."))
    assert (found["Copper Finch"]["takes"], found["Mary"]["takes"]) == (s.TAKES_IT, s.TAKES_HE)


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_the_lexicon_matches_either_spelling_of_an_accent(base, form):
    words = Words.from_docs([base(normalize(form, "Zoë Marsh left."))])
    assert KnownPhrases({"Zoë Marsh": "female"}).matches(words) == [(0, 2, "female")]


@pytest.mark.parametrize("probability, sure", [(0.95, [1, 1]), (0.5, [1, 0]), (0.05, [1, 1])])
def test_only_a_sure_link_is_forced_or_forbidden(nlp, monkeypatch, probability, sure):
    monkeypatch.setattr(LinkClassifier, "probability", lambda self, found: probability)
    doc = nlp("Ruth Okafor won. Okafor smiled.", disable=["coref_ranker"])
    analysis = nlp.get_pipe("coref_ranker").analyse([doc])
    full, short = analysis.mentions["identity"]
    assert analysis.mentions["identity_is_sure"].tolist() == sure
    assert (full == short, short == 0) == (probability > 0.9, probability == 0.5)


def test_the_ranker_adds_the_score_of_a_link_that_is_left_to_it(nlp, monkeypatch):
    def odds(probability):
        monkeypatch.setattr(LinkClassifier, "probability", lambda self, found: probability)
        doc = nlp("Ruth Okafor won. Okafor smiled.")
        scores = {c.antecedent is None: c.score for c in doc[4:5]._.coref_candidates}
        return np.log(scores[False] / scores[True])

    assert odds(0.7) - odds(0.3) == pytest.approx(2 * np.log(0.7 / 0.3), abs=0.05)


def test_a_long_roster_costs_a_bounded_number_of_comparisons(nlp, monkeypatch):
    compared = []
    monkeypatch.setattr(linking, "relation", lambda *arguments: compared.append(1) and "")
    given = [f"{a}{b}ra" for a in "BDKLMNRSTV" for b in ("a", "e", "i", "o", "u", "au", "ei", "io")]
    nlp(" ".join(f"Mr. {name} Okafor came." for name in given))
    assert len(given) < len(compared) <= len(given) * (linking.MAX_NAMESAKES + 2)


def test_a_place_is_no_she_and_nor_is_a_man(nlp):
    found = dict(table(nlp, "Peter Lomax flew to Canada."))
    assert found["Canada"]["refuses"] & found["Peter Lomax"]["refuses"] & s.TAKES_SHE
