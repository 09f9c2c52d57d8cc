"""Context lines, on given clusters and on the model's."""

import pickle

import pytest
from helpers import pipeline, with_clusters

from spacy_coref_rank import read
from spacy_coref_rank.annotations.prediction import Prediction
from spacy_coref_rank.entities import Entity, find_entities
from spacy_coref_rank.output.context import Contexts, Reference, context_line, with_line
from spacy_coref_rank.output.cutting import cut
from spacy_coref_rank.readers.mapped import MappedText

# Weights by which a link is always right, and by which a description's noun alone decides.
TRUSTING = {
    **{f"{kind}: bias": -9.0 for kind in ("pronoun", "description", "name")},
    **{f"{kind}: own entity": 18.0 for kind in ("pronoun", "description", "name")},
}
BY_NOUN = {**TRUSTING, "description: bearer, latest": 18.0}
FILLER = "The winter was long, and snow lay on the hills. " * 40


def contexts_of(base, marked, weights=TRUSTING):
    """Return the contexts, and the range after the bar."""
    doc = with_clusters(base, marked.replace("| ", ""))
    prediction, start = Prediction.of_doc(doc), len(with_clusters(base, marked.split("| ")[0]).text)
    contexts = Contexts(
        MappedText.of(doc.text), prediction, find_entities(prediction), [0], weights
    )
    return contexts, [(start, len(doc.text))]


def line(base, marked, weights=TRUSTING, **settings):
    contexts, ranges = contexts_of(base, marked, weights)
    return context_line(contexts.references(ranges, **settings))


def line_from(reading, words, **settings):
    return reading.context_line(reading.text.rindex(words), len(reading.text), **settings)


LINES = {
    "[1 Hilda Marsh] rowed. | [1 She] lost [1 her] oar.": "Hilda Marsh (she)",
    "[1 Hilda Marsh] rowed. | [1 Marsh] won.": "Hilda Marsh",
    "[1 Stephen King] wrote. | [1 Stephen] won.": "Stephen King",
    "[1 Marie Curie] won. | [1 The chemist] smiled.": "Marie Curie (the chemist)",
    "[1 Norvale Rail Group] met. | [1 NRG] agreed.": "Norvale Rail Group (NRG)",
    "[1 A study of 400 nurses] ended. | [1 The study] failed.": "a study of 400 nurses (the study)",
    "Tom bought [1 a lamp]. | [1 It] broke.": "a lamp (it)",
    "I met [1 Bill] and [1 Bill] ate. | [1 He] paid the bill.": "Bill (he)",
    "[1 Ann Lee] met [2 Tom Hale]. | [2 He] paid [1 her].": "Tom Hale (he); Ann Lee (she)",
}
NEED_NONE = [
    "[1 Hilda Marsh] rowed. | [1 Hilda Marsh] lost [1 her] oar.",
    "[1 Hilda Marsh] rowed. | When [1 she] won, [1 Hilda Marsh] wept.",
    "[1 Hilda Jane Marsh] rowed. | [1 Hilda Marsh] lost [1 her] oar.",
    "[1 Brisk Tools Ltd] grew. | [1 Brisk Tools] raised [1 its] prices.",
    "Tom bought [1 a red lamp]. | [1 The lamp] lost [1 its] shade.",
    "[1 She] missed the bus. | [1 Her] umbrella broke.",
    "[1 Hilda Marsh] lost [1 her] oar. | Rain fell.",
]


@pytest.mark.parametrize("marked", LINES)
def test_a_line_names_what_is_referred_to(base, marked):
    assert line(base, marked) == f"Context: {LINES[marked]}."


@pytest.mark.parametrize("marked", NEED_NONE)
def test_a_chunk_that_needs_no_line_gets_none(base, marked):
    assert line(base, marked) == ""


def test_an_unlinked_description_finds_the_last_bearer_of_its_noun(base):
    banks = "[1 Marlow Bank] raised [1 its] rates. [2 Tessel Bank] shut [2 its] doors. "
    marked = f"{banks}{FILLER}| [3 The bank] reopened. [3 It] hired a clerk."
    assert line(base, marked, BY_NOUN) == "Context: Tessel Bank (the bank, it)."
    assert line(base, marked, TRUSTING) == ""


def test_a_noun_that_only_modifies_a_name_says_nothing_of_its_kind(base):
    opening = "[1 The Utah State Legislature] met in [1 its] hall."
    assert line(base, f"{opening} | [2 The state] paid [2 its] debts.", BY_NOUN) == ""


def test_a_predicate_gives_its_noun_to_a_name(base):
    opening = "[1 Corvane Air] is an airline. [1 It] grew."
    marked = f"{opening} {FILLER}| [2 The airline] cut [2 its] fares."
    assert line(base, marked, BY_NOUN) == "Context: Corvane Air (the airline, it)."


def test_the_settings_choose_among_the_mentions(base):
    marked = "[1 Marie Curie] met [2 Tom Hale]. | [1 The chemist] thanked [2 him]."
    assert line(base, marked, nominals=False) == "Context: Tom Hale (he)."
    assert line(base, marked, persons=(1, 2)) == "Context: Marie Curie (the chemist)."
    doubtful = {**TRUSTING, "description: own entity": 9.5}
    assert "Curie" in line(base, marked, doubtful)
    assert "Curie" not in line(base, marked, doubtful, min_score=0.7)


def test_the_names_for_a_filter_are_proper_names(base):
    marked = "[1 Ann Lee] bought [2 a lamp]. | [1 She] sent [2 it] to [3 Oslo], and [3 Oslo] paid."
    contexts, ranges = contexts_of(base, marked)
    assert contexts.names(ranges) == ["Ann Lee", "Oslo"]


def reference(name, kind, *wordings):
    return Reference(Entity(0, name, "person", None, [], []), list(wordings), kind, 0.9)


@pytest.mark.parametrize(
    ("budget", "expected"),
    [
        (60, "Context: Ida Crane; Tom Hale (the baker); Ann Lee (she)."),
        (45, "Context: Tom Hale (the baker); Ann Lee (she)."),
        (44, "Context: Ida Crane; Tom Hale; Ann Lee (she)."),
        (23, "Context: Ann Lee (she)."),
        (22, "Context: Ann Lee."),
        (16, ""),
    ],
)
def test_a_line_keeps_to_its_budget_and_keeps_pronouns_longest(budget, expected):
    references = [
        reference("Ida Crane", "name"),
        reference("Tom Hale", "description", "the baker"),
        reference("Ann\nLee", "pronoun", "she"),
    ]
    assert context_line(references, budget) == expected and len(expected) <= budget


def test_a_line_is_text_before_html():
    assert with_line("Context: A<b> & Co.", "<p>It", is_html=True) == (
        "Context: A&lt;b&gt; &amp; Co.\n<p>It"
    )
    assert with_line("", " As it was. ") == " As it was. "


# `fast` links the description too, but with a score below its default.
@pytest.mark.parametrize(("model", "min_score"), [("fast", 0.4), ("balanced", None)])
def test_the_bundled_models(model, min_score):
    text = (
        "Corvane Air is an airline in Norway. Hilda Marsh founded it in 1990. "
        f"{FILLER}\n\nThe airline cut its fares. Marsh resigned."
    )
    reading = read(pipeline(pretrained=model), text)
    start = text.index("The airline")
    names = [entity.name for entity in reading.context(start, len(text), min_score=min_score)]
    assert names == ["Corvane Air", "Hilda Marsh"]
    assert reading.context(0, start) == [] == reading.context(start, start)
    assert line_from(pickle.loads(pickle.dumps(reading)), "The a") == line_from(reading, "The a")


def test_a_defined_term_and_a_known_alias(nlp):
    text = 'Brisk Tools Ltd (the "Supplier") hires Billie.\n\nThe Supplier shall pay Billie.'
    reading = read(nlp, text, known=[{"name": "Wilhelmina Thorne", "aliases": ["Billie"]}])
    assert line_from(reading, "The Supplier") == (
        "Context: Brisk Tools Ltd (the Supplier); Wilhelmina Thorne (Billie)."
    )


def test_a_speaker_is_named_where_the_chunk_lacks_the_label(nlp):
    text = "Tom Varley: Hello.\nMira Solberg: Hello. I sent the budget. We need a van."
    reading = read(nlp, text)
    assert line_from(reading, "I sent") == "Context: Mira Solberg (I)."
    assert line_from(reading, "We need") == "Context: Mira Solberg (speaking)."
    assert line_from(reading, "Mira Solberg") == "" == line_from(reading, "I sent", persons=(3,))
    segments = [{"speaker": "Tom Varley", "text": "Hello."}, {"speaker": "Mira", "text": "I left."}]
    assert line_from(read(nlp, segments), "I left") == "Context: Mira (I)."


def test_wrong_arguments(nlp):
    reading = read(nlp, "Rain fell.")
    with pytest.raises(ValueError, match="no range of this text"):
        reading.context(0, 99)
    with pytest.raises(ValueError, match="budget is -1"):
        reading.context_line(0, 4, budget=-1)
    assert read(nlp, "").context(0, 0) == []


def chunks(nlp, text, size, format="text"):
    reading = read(nlp, text, format)
    return [text[start:end] for start, end in cut(reading.mapped, reading.starts, size)]


def test_cutting_keeps_sentences_headings_and_tags_whole(nlp):
    page = "# Lakes\n\nRain fell all day. Dr. Marsh rowed.\n\n## Boats\n\nThe old boat sank.\n"
    assert chunks(nlp, page, 60, "markdown") == [
        "# Lakes\n\nRain fell all day. Dr. Marsh rowed.",
        "## Boats\n\nThe old boat sank.",
    ]
    assert chunks(nlp, page, 34, "markdown")[:2] == [
        "# Lakes\n\nRain fell all day.",
        "Dr. Marsh rowed.",
    ]
    html = '<p class="a b">Rain fell.</p>\n<p class="a b">Snow fell.</p>'
    assert chunks(nlp, html, 45, "html") == html.split("\n")


@pytest.mark.parametrize("size", [1, 7, 30])
def test_cutting_loses_nothing_but_spaces(nlp, size):
    text = "  A very long sentence without any stop goes on\n\n" + "x" * 40 + ". Done. \n"
    found = chunks(nlp, text, size)
    assert "".join("".join(found).split()) == "".join(text.split())
    assert all(0 < len(chunk) <= size for chunk in found)
