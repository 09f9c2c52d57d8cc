"""``read`` and ``Reading``, with the model."""

import pickle

import pytest
from transcripts import CUES, STYLES, TURNS, written

from spacy_coref_rank.core.spans import Turn
from spacy_coref_rank.pipeline import as_saved
from spacy_coref_rank.pipeline.reading import read, read_many, read_mapped
from spacy_coref_rank.readers.plain import read_plain

BOAT = "Hilda Marsh lives by a lake.\n\nShe bought a boat, and she painted it."
EVERYONE = {"persons": (1, 2, 3), "min_score": 0}


def words(reading, offsets):
    return [reading.text[start:end] for start, end in offsets]


@pytest.mark.parametrize(
    ("format", "page"),
    [
        ("text", "Nora  O’Brien bought a\r\nlamp.\n\n{} carried {} home."),
        (
            "markdown",
            "- **Nora O’Brien** bought a [lamp](/it).\n- *{}* carried {} home.\n\n```\nit\n```",
        ),
        (
            "html",
            "<p title=it>Nora O&rsquo;Brien bought a <b>lamp</b>.<p><em>{}</em> carried {} home.",
        ),
        (
            "srt",
            "1\n0:00:01,0 --> 0:00:02,0\nNora O’Brien bought a\n\n"
            "2\n0:00:02,0 --> 0:00:03,0\nlamp. <i>{}</i> carried {} home.\n",
        ),
    ],
)
def test_only_the_pronouns_change(nlp, format, page):
    reading = read(nlp, page.format("She", "it"), format)
    text, edits = reading.resolve(min_score=0)
    assert text == page.format("Nora O’Brien", "the lamp")
    assert words(reading, [edit[:2] for edit in edits]) == ["She", "it"]
    assert all(edit[:2] in edit.cluster.offsets and 0 < edit.score <= 1 for edit in edits)
    assert reading.entities[0].name == "Nora O’Brien"
    assert reading.entities[0].offsets == edits[0].cluster.offsets


def test_a_heading_is_a_sentence_and_an_antecedent(nlp):
    reading = read(nlp, "# Hilda Marsh\n\nShe grew up on a farm.", "markdown")
    assert [s.text.strip() for doc in reading.starts for s in doc.sents][0] == "Hilda Marsh"
    assert reading.resolve(min_score=0).text == "# Hilda Marsh\n\nHilda Marsh grew up on a farm."


def test_inline_code_is_one_mention_and_stays(nlp):
    page = "`it.load(*a)` opens a file. Then {} returns."
    assert read(nlp, page.format("it"), "markdown").resolve(min_score=0).text == page.format(
        r"it.load(\*a)"
    )


def test_a_mention_stays_with_its_verb_if_either_cannot_be_edited(nlp):
    source = "**Ann:** I `think` so, and **I**'m glad.\n\n**Ben:** Why do you?"
    assert read(nlp, source, "markdown").resolve(**EVERYONE).text.count("**I**'m") == 1
    source = "Nora bought a lamp. She carried [it] home."
    assert read(nlp, source, "markdown").resolve(min_score=0).text == source.replace("She", "Nora")


def test_quotations_index_the_source(nlp):
    reading = read(nlp, "<p class=x>&ldquo;I am very cold,&rdquo; said <b>Lydia</b>.", "html")
    (quote,) = reading.quotes
    assert reading.text[quote.start_char : quote.end_char] == "&ldquo;I am very cold,&rdquo;"
    assert quote.speaker.name == "Lydia"


@pytest.mark.parametrize("size", [30, as_saved.PIECE])
def test_a_chunk_names_an_entity_once(nlp, size):
    reading, start = read_mapped(nlp, read_plain(BOAT), size), BOAT.index("She")
    text, (edit,) = reading.chunk(start, len(BOAT))
    assert text == "Hilda Marsh bought a boat, and she painted it."
    assert edit[:2] == (start, start + 3)
    assert reading.chunk(0, len(BOAT)).text == BOAT
    assert reading.entities_in(start, start + 3) == reading.entities[:1]


def test_a_chunk_may_cut_a_word_or_be_empty(nlp):
    reading, start = read(nlp, BOAT), BOAT.index("She")
    assert reading.chunk(start + 1, start + 10).text == "he bought"
    assert reading.chunk(start, start) == ("", [])


def test_bad_arguments(nlp):
    with pytest.raises(ValueError, match="5:2 is no range"):
        read(nlp, BOAT).chunk(5, 2)
    with pytest.raises(ValueError, match="persons"):
        read(nlp, "").resolve(persons=(4,))
    with pytest.raises(TypeError, match="not bytes"):
        read(nlp, b"It")


def test_a_source_without_prose(nlp):
    reading = read(nlp, "<script>it</script>", "html")
    assert (reading.entities, reading.quotes) == ([], [])
    assert reading.resolve() == ("<script>it</script>", [])


@pytest.mark.parametrize(
    ("format", "style"),
    [("text", STYLES["Otter"]), ("markdown", STYLES["bold"]), *CUES.items()],
)
def test_speakers_name_i_and_you(nlp, format, style):
    said = [
        "Mira Solberg sent the budget to Owen.",
        "Did Owen approve the budget?",
        "Mira Solberg thinks so.",
        "Tom Varley owes Mira Solberg a coffee.",
    ]
    resolved = read(nlp, written(style), format).resolve(**EVERYONE).text
    assert resolved == written(style, [(n, s) for (n, _), s in zip(TURNS, said, strict=True)])


def test_known_speakers_are_named_and_have_no_offsets_of_their_own(nlp):
    source, turns = "I fixed the gate.\n\nI saw you.", [Turn(0, 17, "Anna"), Turn(19, 29, "Ben")]
    (reading,) = read_many(nlp, [source], [turns], name_speakers=True)
    assert reading.resolve(**EVERYONE).text == "Anna fixed the gate.\n\nBen saw Anna."
    assert reading.cluster_offsets() == [[(0, 1), (25, 28)]]
    assert reading.clusters[0].main_offsets == (0, 1)
    assert [(e.name, words(reading, e.offsets)) for e in reading.entities] == [
        ("Anna", ["I", "you"]),
        ("Ben", ["I"]),
    ]


def test_a_batch_reads_as_its_sources_do_alone(nlp):
    sources, formats = [BOAT, "", f"<p>{BOAT}"], ["text", "text", "html"]
    for reading, format in zip(read_many(nlp, sources, formats=formats), formats, strict=True):
        alone = read(nlp, reading.text, format)
        assert reading.resolve() == alone.resolve() and reading.entities == alone.entities


@pytest.mark.parametrize("run", ["=", "(", "=-", "a.", "'\"", "😀", "$"])
def test_the_tokenizer_meets_no_long_run_of_signs(nlp, run):
    """It would take quadratic time."""
    source = f"Nora bought a lamp.\n{run * 15_000}\nShe left."
    reading = read(nlp, source)
    assert sum(map(len, reading.starts)) < 20
    assert reading.resolve(min_score=0).text == source.replace("She", "Nora")


@pytest.mark.parametrize("format", ["text", "markdown", "rst", "html", "vtt"])
def test_a_reading_that_has_been_used_pickles(nlp, format):
    def used(reading):
        entities = [(entity.name, entity.offsets) for entity in reading.entities]
        return reading.resolve().text, reading.marks(), entities, len(reading.quotes)

    times = "00:01.000 --> 00:02.000\n" * (format == "vtt")
    reading = read(nlp, f'{times}"Hi," said Hilda Marsh. She left. \ud800', format)
    found = used(reading)
    assert "Hilda Marsh left. \ud800" in found[0]
    assert used(pickle.loads(pickle.dumps(reading))) == found


def test_a_rolling_caption_is_edited_wherever_it_is_shown(nlp):
    source = (
        "WEBVTT\n\n00:01.000 --> 00:02.000\nHilda Marsh called.\n{0}<00:01.500><c> was</c>\n\n"
        "00:02.000 --> 00:03.000\n{0} was\nlate.\n"
    )
    reading = read(nlp, source.format("She"), "vtt")
    assert reading.resolve().text == source.format("Hilda Marsh")
    assert words(reading, reading.entities[0].offsets) == ["Hilda Marsh", "She"]
