"""The dialogue fields of the mention table, and what a transcript's labels do to the clusters."""

import pytest
from helpers import texts
from spacy.tokens import Span

from spacy_coref_rank import read
from spacy_coref_rank.mentions import schema
from spacy_coref_rank.pipeline.coref_ranker import ranker_of

STYLES = [
    "{name}: {words}\n",
    "[00:00:0{n}] {name}: {words}\n",
    "{name} (00:0{n}): {words}\n\n",
    "{name}  0:0{n}\n{words}\n\n",
    "**{name}:** {words}\n\n",
    "{name}\n{words}\n\n",
    "12/03/2024, 10:0{n} - {name}: {words}\n",
]
TURNS = [
    ("Mira Solberg", "I sent the budget. Did you read it?"),
    ("Tom Varley", "I did, and I thank you."),
    ("Mira Solberg", "I am glad."),
]


def transcript(style, turns=TURNS):
    return "".join(style.format(n=n, name=who, words=words) for n, (who, words) in enumerate(turns))


def field(nlp, base, text, name):
    """For each *I* and *you*, the text of the mention that a field points to."""
    doc = base(text)
    analysis = ranker_of(nlp).analyse([doc])
    mentions, token = analysis.mentions, analysis.words.token
    spelled = [doc[token[m["start"]] : token[m["end"] - 1] + 1].text for m in mentions]
    rows = mentions[name][mentions["kind"] <= schema.YOU]
    return [spelled[row] if row >= 0 else None for row in rows]


@pytest.mark.parametrize("style", STYLES)
def test_i_and_you_reach_their_labels(nlp, style):
    text = transcript(style)
    read_clusters = [[text[a:b] for a, b in e.offsets] for e in read(nlp, text).entities]
    for clusters in (texts(nlp(text)), read_clusters):
        assert ["Mira Solberg", "I", "you", "Mira Solberg", "I"] in clusters
        assert ["you", "Tom Varley", "I", "I"] in clusters


def test_among_three_you_is_whoever_is_called(nlp):
    turns = [*TURNS[:2], ("Owen Pike", "Mira, can you send it again?")]
    clusters = texts(nlp(transcript(STYLES[0], turns)))
    (mira,) = (cluster for cluster in clusters if "Mira Solberg" in cluster)
    assert mira[-2:] == ["Mira", "you"]


def labelled(base, text, word, label):
    """Parse a text, and give the last use of a word the label that a base pipeline might."""
    doc = base(text)
    at = max(token.i for token in doc if token.text == word)
    others = [ent for ent in doc.ents if not ent.start <= at < ent.end]
    doc.ents = [*others, Span(doc, at, at + 1, label)]
    return doc


def vocatives(nlp, doc):
    analysis = ranker_of(nlp).analyse([doc])
    heads = analysis.mentions["head"][analysis.mentions["role"] == schema.VOCATIVE]
    return [analysis.words.spelling(head).text for head in heads]


@pytest.mark.parametrize("label", ["NORP", "GPE", "LOC"])
@pytest.mark.parametrize(
    "text",
    [
        "Tom, you take the notes. Oyelaran, can you send the budget?",
        "Oyelaran Bello: I am here.\nMira: Tom, you take the notes. Send it, Oyelaran.\n",
    ],
)
def test_a_name_that_is_labelled_as_a_people_or_a_place_can_be_called(nlp, base, text, label):
    assert vocatives(nlp, labelled(base, text, "Oyelaran", label)) == ["Tom", "Oyelaran"]


@pytest.mark.parametrize(
    "text", ["Where did I go? Lisbon.", "Lisbon, you know, is a long way from my home."]
)
def test_a_place_is_not_called(nlp, base, text):
    assert vocatives(nlp, labelled(base, text, "Lisbon", "GPE")) == []


def test_a_form_has_no_speakers(nlp, base):
    doc = base("Subject: Budget\nDate: Monday\nNote: I sent it.")
    assert not ranker_of(nlp).analyse([doc]).mentions["voice"].any()


def test_a_quotation_in_a_turn_has_its_own_i(nlp):
    turns = [("Mira", 'I met Owen. Owen said, "I quit."'), ("Tom", "I see.")]
    clusters = texts(nlp(transcript(STYLES[0], turns)))
    assert ["Mira", "I"] in clusters and ["Owen", "Owen", "I"] in clusters


def test_the_ranker_is_told_each_quotations_speaker(nlp, base):
    text = '"I am cold," said Lydia.\n\n"I am not," Arnold said.\n\n"I envy that."'
    assert field(nlp, base, text, "speaker") == ["Lydia", "Arnold", "Lydia"]


@pytest.mark.parametrize(
    "text",
    [
        '"Arnold, you are late," said Lydia.',
        '"You are late," said Lydia to Arnold.',
        '"You are late," Lydia told Arnold.',
        '"It is late," said Arnold.\n\n"So you say," said Lydia.',
    ],
)
def test_the_ranker_is_told_the_addressee(nlp, base, text):
    assert field(nlp, base, text, "addressee") == ["Arnold"]
