"""Text from PDFs: broken words, ligatures, page numbers, running headers and footers."""

import pytest
from helpers import need_package
from pdfs import EXTRACTORS, typeset

from spacy_coref_rank import read
from spacy_coref_rank.output.edits import apply_edits
from spacy_coref_rank.readers.formats import read_source
from spacy_coref_rank.readers.parts import join_parts, read_parts

STORY = """\
The ferry

Greta Mansfield bought the ferry in the first week of February. She painted the hull and \
refitted the cabin before the summer came. Her brother thought that the price was ridiculous.

Owen Ashby-Cole managed the harbour office at the time. He examined the certificate carefully, \
and he refused to sign it until an engineer had inspected the flooded engine room.

A second season

The agricultural council met in November to consider the timetable. It approved a generous \
subsidy for the winter crossings, and it demanded a regular report on the number of passengers.

Dora Quill joined the company as a navigator in the following spring. She had sailed the \
northern islands for a decade, and she remembered every dangerous reef between the two harbours.

Peter Lomax repaired the landing stage after the great storm of that autumn. He finished the \
work in eleven days. His apprentices carried the timber down from the village by hand.

The islanders celebrated the anniversary with a regatta. They decorated the pier with flags and \
lanterns, and they invited musicians from the mainland to play until the morning.

Rosa Whitlock photographed the festivities for the local paper. She later published a \
collection of the pictures, and she donated the profits to the lifeboat station.

Amos Trell retired from the engine room in the fifth year. He settled in a cottage above the \
bay. His successor found the machinery in a remarkably good condition."""


def prose(source):
    text = (
        read_source(source, "text") if isinstance(source, str) else read_parts(join_parts(source))
    )
    return text.prose


@pytest.mark.parametrize("extract", EXTRACTORS)
@pytest.mark.parametrize(("width", "footer"), [(45, "Page {}"), (62, "- {} -")])
def test_a_pdf_gets_the_edits_of_its_clean_text(nlp, extract, width, footer):
    need_package("pypdf")
    need_package("pdfminer")
    source = extract(typeset(STORY, ["Ida Crane", "Island Ferries"], width, 11, footer))
    assert all(sign in "".join(source) for sign in ("-\n", "ﬁ", "Ida Crane"))
    clean, printed = read(nlp, STORY), read(nlp, source)
    assert printed.mapped.prose.split() == clean.mapped.prose.split()
    text, edits = printed.resolve()
    wanted = [edit.replacement for edit in clean.resolve().edits]
    assert [edit.replacement for edit in edits] == wanted and len(wanted) > 5
    assert text == apply_edits(printed.text, [edit[:3] for edit in edits])


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("agri-\ncultural", "agricultural"),
        ("agri- \r\n  cultural", "agricultural"),
        ("Foun\xad\ndation", "Foundation"),
        ("FOUN-\nDATION", "FOUNDATION"),
        ("agri -\ncultural, agricultural", "agricultural, agricultural"),
        ("Ashby-\nCole", "Ashby-Cole"),
        ("Mc-\nCole and McCole", "McCole and McCole"),
        ("co-\nop, a co-op", "co-op, a co-op"),
        ("well-\nknown in 1990-\n1995", "well-known in 1990-1995"),
        ("pre-\nand post-war", "pre- and post-war"),
        ("a boat -\nher own", "a boat - her own"),
        ("oﬃce ﬂoor", "office floor"),
    ],
)
def test_a_word_is_read_whole(source, expected):
    assert prose(source) == expected


def test_a_speaker_who_is_cut_off_does_not_swallow_the_next():
    assert prose("Ann: I was-\nBen: I know.\nAnn: Fine.").count("\n\n") == 2


def test_a_sentence_and_a_word_run_over_a_pages_furniture():
    pages = ["Ferries 7\nAnn saw the agri-\nDraft", "Ferries 8\ncultural show of\nDraft"]
    pages += ["Ferries 9\nLeith.\nDraft"]
    for source in (pages, "\f".join(pages)):
        assert prose(source) == "Ann saw the agricultural show of Leith."


def test_no_edit_takes_a_header_with_it():
    text = read_source("Ferries 7\nAnn saw the\n\fFerries 8\nboat.", "text")
    assert text.prose == "Ann saw the boat."
    assert text.is_editable(0, 11) and not text.is_editable(8, 16)


@pytest.mark.parametrize(
    "pages",
    [
        ["She sang.\nHe left.", "She sang.\nHe left."],
        ["Ann\nI came.\nBen\nHi.\nAnn\nSit.", "Ann\nI left.\nBen\nBye.\nAnn\nGo."],
        ["Sold\n12\n40", "Bought\n7\n95"],
        ["one\ntwo\nthree\nfour\nfive\nsix\nseven\neight\nnine\nten\neleven\ntwelve"] * 3,
    ],
)
def test_what_only_looks_like_furniture_is_read(pages):
    assert prose(pages).replace(":", "").split() == " ".join(pages).split()


def test_numbered_chapters_are_no_pages():
    source = "".join(f"Chapter {n}\n" + "Ann rowed.\n" * 12 for n in range(1, 5))
    assert prose(source).count("Chapter") == 4
