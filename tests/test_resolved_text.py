"""The rules of resolved text, on given clusters."""

import pytest
from helpers import unmark, with_clusters

from spacy_coref_rank import resolve

REPLACED = {
    "[1 Martin] repaired [1 his] bicycle.": "Martin repaired Martin's bicycle.",
    "[1 The farmers] sold [1 their] apples.": "The farmers sold the farmers' apples.",
    "[1 The children] lost [1 their] ball.": "The children lost the children's ball.",
    "[1 James] lost [1 his] hat.": "James lost James's hat.",
    "[1 Anna] left. We saw [1 her] and [1 her] dog.": "Anna left. We saw Anna and Anna's dog.",
    "[1 Anna] left. We gave [1 her] the keys.": "Anna left. We gave Anna the keys.",
    "[1 Anna] left. The coat is [1 hers].": "Anna left. The coat is Anna's.",
    "[1 The plumbers] rang. [1 They]'re late.": "The plumbers rang. The plumbers are late.",
    "[1 The plumbers] rang. [1 They]’ve left.": "The plumbers rang. The plumbers have left.",
    "[1 Peter] rang. [1 He]'s gone.": "Peter rang. Peter has gone.",
    "[1 Peter] rang. [1 He]'s tired.": "Peter rang. Peter is tired.",
    "[1 Peter] rang. [1 He]'s taken the car.": "Peter rang. Peter has taken the car.",
    "[1 Peter] rang. [1 He]'d like tea.": "Peter rang. Peter would like tea.",
    "[1 Peter] rang. [1 He]'d already eaten.": "Peter rang. Peter had already eaten.",
    "[1 Peter] rang. [1 He]'ll come.": "Peter rang. Peter will come.",
    "[1 Tom] didn’t find [1 his] hat.": "Tom didn’t find Tom’s hat.",
    "We replaced [1 the boiler]. [1 It] leaked.": "We replaced the boiler. The boiler leaked.",
    "[1 The boiler] leaked, so we sold [1 it].": "The boiler leaked, so we sold the boiler.",
    "We like [1 eBay]. [1 It] is cheap.": "We like eBay. eBay is cheap.",
    "We bought [1 a lamp] and lit [1 it].": "We bought a lamp and lit the lamp.",
    "[1 An owl] hooted. [1 It] flew off.": "An owl hooted. The owl flew off.",
    "[1 Two men] came. [1 They] sat down.": "Two men came. The two men sat down.",
    "[1 Ingrid and Samuel] came. [1 They] sat.": "Ingrid and Samuel came. Ingrid and Samuel sat.",
    "[1 Tom] rang [2 [1 his] mother]. [2 She] slept.": "Tom rang Tom's mother. Tom's mother slept.",
    "[1 Tom] sat.   [1 He]  ate.\r\n\r\n\t[1 He] ran. ": "Tom sat.   Tom  ate.\r\n\r\n\tTom ran. ",
    "[1 Helen\nMarsh] wrote. [1 She] sold it.": "Helen\nMarsh wrote. Helen Marsh sold it.",
    "When [1 she] woke, [1 Anna] left.": "When Anna woke, Anna left.",
    "[1 Sam] came. [1 They] are tired.": "Sam came. Sam is tired.",
    "[1 Sam] came. [1 They]'re tired.": "Sam came. Sam is tired.",
    "[1 Sam] came. [1 They] don't drive.": "Sam came. Sam doesn't drive.",
    "[1 Sam] came. [1 They] study law and teach.": "Sam came. Sam studies law and teaches.",
}
KEPT = [
    "[1 She] missed the bus. [1 Her] umbrella broke.",
    "[1 Anna] hurt [1 herself].",
    "Prices [1 rose] again. [1 It] worried us.",
    "[1 Nobody] lost [1 their] keys.",
    "[1 Everyone] brought [1 their] lunch.",
    "[1 Each student] handed in [1 his] essay.",
    "[1 No driver] likes [1 her] car.",
    "[2 [1 His] mother] rang. [2 She] was worried.",
    "[1 Tom] has [1 his] own room.",
    '"[1 I] am late," said [1 Oliver].',
    "[1 Marie Curie] won. [1 The chemist] smiled.",
]
MAIN = {
    "[1 Marsh] won. [1 Helen Marsh] smiled. [1 She] left.": "Helen Marsh",
    "[1 The chemist] won. [1 Marie Curie] smiled.": "Marie Curie",
    "[1 It] broke, so we sold [1 the old car]. [1 The wreck] is gone.": "the old car",
    "[1 The man who sold the farm] left. [1 He] ran.": "The man",
    "[1 Laura Penrose (born 1961)] is a sculptor. [1 She] casts.": "Laura Penrose",
    "[1 Laura Penrose, a sculptor,] left. [1 She] ran.": "Laura Penrose",
    "[1 Our neighbour, Tom Hale,] left. [1 He] ran.": "Tom Hale",
    "[1 Anna's] dog bit [1 her].": "Anna",
    "[1 The mayor of Leeds] spoke. [1 She] left.": "The mayor of Leeds",
}


@pytest.mark.parametrize("marked", REPLACED)
def test_replaced(base, marked):
    assert with_clusters(base, marked)._.coref_resolved == REPLACED[marked]


@pytest.mark.parametrize("marked", KEPT)
def test_kept(base, marked):
    assert with_clusters(base, marked)._.coref_resolved == unmark(marked)[0]


@pytest.mark.parametrize("marked", MAIN)
def test_the_main_mention(base, marked):
    assert with_clusters(base, marked)._.coref_clusters[0].main.text == MAIN[marked]


def test_first_and_second_person(base):
    doc = with_clusters(base, '"[1 I] am late," [1 Oliver] told [2 Megan]. "Do [2 you] mind?"')
    assert resolve(doc, persons=(1,)).text == '"Oliver is late," Oliver told Megan. "Do you mind?"'
    assert resolve(doc, persons=(2,)).text == '"I am late," Oliver told Megan. "Does Megan mind?"'


def test_nested_mentions_are_replaced_once(base):
    doc = with_clusters(base, "[1 Tom] met [2 Anna Hale]. [2 [1 His] sister] smiled.")
    assert resolve(doc).text == "Tom met Anna Hale. Tom's sister smiled."
    assert resolve(doc, nominals=True).text == "Tom met Anna Hale. Anna Hale smiled."


def test_a_chunk_takes_names_from_outside_and_offsets_from_the_doc(base):
    doc = with_clusters(base, "[1 Nora] bought [2 a lamp]. [1 She] carried [2 it] home.")
    text, edits = resolve(doc[5:])
    assert text == "Nora carried the lamp home."
    assert [edit[:3] for edit in edits] == [(20, 23, "Nora"), (32, 34, "the lamp")]
    assert [edit.cluster for edit in edits] == doc._.coref_clusters


def test_a_minimum_score_keeps_the_less_certain_link(nlp):
    doc = nlp("Nora bought a lamp. She carried it home.")
    scores = {edit.start_char: edit.score for edit in resolve(doc, min_score=0).edits}
    (edit,) = resolve(doc, min_score=sum(scores.values()) / 2).edits
    assert edit.start_char == max(scores, key=scores.get)


def test_bad_arguments(base):
    with pytest.raises(TypeError, match="call nlp"):
        resolve("text")
    with pytest.raises(ValueError, match="persons"):
        resolve(base("Hi"), persons=(4,))
    with pytest.raises(ValueError, match="probability"):
        resolve(base("Hi"), min_score=50)
