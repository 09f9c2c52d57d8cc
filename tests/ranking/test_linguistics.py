"""What the bundled model must get right. The sentences are model-labelled."""

import pytest
from helpers import pipeline, texts, unmark
from spacy.tokens import Span

LINKED = {
    "gender": "[1 Maria] met [2 John] at noon. [1 She] gave [2 him] a book.",
    "gender over recency": "[1 Luis] is a vet. Nina is a pilot. [1 He] works nights.",
    "number": "[1 The students] read [2 the report]. [1 They] liked [2 it].",
    "reflexive": "[1 The cat] washed [1 itself].",
    "coordination": "[1 Ben and Alice] own a shop. [1 They] sell bread.",
    "surname": "[1 Ruth Keller] won the vote. [1 Keller] thanked the staff.",
    "title": "[1 Ruth Keller] won the vote. Reporters asked [1 Ms. Keller] to speak.",
    "acronym": "[1 The World Health Organization] met today. [1 The WHO] issued a warning.",
    "unknown name": "[1 Oshala Tembwe] runs the clinic. [1 She] opened it in May.",
    "quotation": '"[1 I] am tired," said [1 Anna].',
    "repeated noun": "We adopted [1 a dog]. [1 The dog] sleeps all day.",
    "fronted pronoun": "After [1 she] graduated, [1 Emma] moved to Leeds.",
}
APART = {
    "two names": "[1 Paula Venn] spoke first. Then [2 Denise Venn] spoke.",
    "two numbers": "[1 Figure 2] shows the cost. [2 Figure 3] shows the gain.",
    "he and she": "The doctor said that [1 he] was busy. The doctor said that [2 she] was free.",
    "object and subject": "[1 John] blamed [2 him].",
    "shared subject": "[1 The girls] picked the apples and washed [2 them].",
    "counted they": "[1 Edgar] phoned Mary. [2 They] both laughed.",
    "weather it": "We sold [1 the car]. [2 It] is raining.",
}


def cluster_numbers(doc, places):
    clusters = [doc.char_span(*at)._.coref_cluster for at in places]
    return [cluster.i if cluster else None for cluster in clusters]


@pytest.mark.parametrize("kind", LINKED)
def test_linked(nlp, kind):
    text, clusters = unmark(LINKED[kind])
    doc = nlp(text)
    found = [set(cluster_numbers(doc, cluster)) for cluster in clusters]
    assert all(len(numbers) == 1 and None not in numbers for numbers in found), texts(doc)
    assert len(set.union(*found)) == len(clusters)


@pytest.mark.parametrize("kind", APART)
def test_apart(nlp, kind):
    text, clusters = unmark(APART[kind])
    doc, places = nlp(text), [cluster[0] for cluster in clusters]
    assert all(doc.char_span(*at)._.coref_score is not None for at in places), "no mention"
    first, second = cluster_numbers(doc, places)
    assert first is None or first != second


def test_a_name_returns_after_a_hundred_pages(nlp):
    filler = " ".join(f"A truck brought {i} crates to a depot." for i in range(4000))
    doc = nlp(f"Rosa Whitlock arrived. {filler} Then Rosa Whitlock went home.")
    assert [mention.text for mention in doc[:2]._.coref_cluster] == ["Rosa Whitlock"] * 2


def test_a_transcripts_labels_name_the_speakers(nlp):
    doc = nlp("ANNA: I fixed the gate.\nBEN: Did you? I painted it.\nANNA: I know.")
    assert ["ANNA", "I", "you", "ANNA", "I"] in texts(doc)
    assert ["BEN", "I"] in texts(doc)


def test_speakers_tie_i_and_you(nlp):
    doc = nlp.make_doc("I fixed the gate. I thank you for that. I was glad to help you.")
    for start, end, name in ((0, 5, "Anna"), (5, 11, "Ben"), (11, len(doc), "Anna")):
        Span(doc, start, end)._.speaker = name
    clusters = [[mention.start for mention in c] for c in nlp(doc)._.coref_clusters]
    assert [0, 7, 11] in clusters and [5, 16] in clusters


@pytest.mark.parametrize(
    ("lexicon", "text", "cluster"),
    [
        ({"Oshala": "female"}, "Oshala met Tembwe. He smiled and she left.", ["Oshala", "she"]),
        ({"Oshala": "male"}, "Oshala met Tembwe. She smiled and he left.", ["Oshala", "he"]),
        ({"Peter": "female"}, "Peter met John. She smiled.", ["Peter", "She"]),
        ({"Copper Finch": "female"}, "Copper Finch sang. She bowed.", ["Copper Finch", "She"]),
        ({"Morgan": "neuter"}, "Morgan hired ten people. It is growing.", ["Morgan", "It"]),
        ({"Alex": "they"}, "Alex came home. They were tired.", ["Alex", "They"]),
        ({"Queen": "plural"}, "Queen played all night. They were loud.", ["Queen", "They"]),
    ],
)
def test_the_users_lexicon_overrides_the_tables(lexicon, text, cluster):
    assert cluster in texts(pipeline(lexicon=lexicon)(text))
