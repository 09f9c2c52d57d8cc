"""The reader of names: what it makes of the tagger's ranges, and how it takes a name apart."""

import re

import numpy as np
import pytest
from spacy.tokens import Doc

from spacy_coref_rank.core.weights import Weights
from spacy_coref_rank.english.entity_types import ENTITY_TYPES, EVENT
from spacy_coref_rank.english.name_edges import NameEdges
from spacy_coref_rank.english.name_parts import take_apart
from spacy_coref_rank.english.name_reader import read_names
from spacy_coref_rank.english.name_repeats import with_repeats
from spacy_coref_rank.english.name_span import CERTAIN, Name
from spacy_coref_rank.english.name_tags import ALONE, N_TAGS
from spacy_coref_rank.english.word_facts import dictionary_of
from spacy_coref_rank.english.word_tables import WordTables
from spacy_coref_rank.syntax.words import Words

MARK = re.compile(r"\[(\w+) ([^]]+)\]")


@pytest.fixture(scope="module")
def weights():
    return Weights.open("fast")


def shown(doc, words, names):
    chars = [(words.start_char[name.start], words.end_char[name.end - 1]) for name in names]
    return [doc.text[start:end] for start, end in chars]


def mended(base, weights, marked):
    """The names that come of the ranges that a tagger has marked, as in "[person Tom]"."""
    doc, names = base(MARK.sub(r"\2", marked)), []
    words = Words.from_docs([doc])
    for mark in MARK.finditer(marked):
        first = len(MARK.sub(r"\2", marked[: mark.start()]))
        (start,), (end,) = words.at_chars(np.array([first]), np.array([first + len(mark[2])]))
        names.append(Name(int(start), int(end), 1.0, CERTAIN[ENTITY_TYPES.index(mark[1])]))
    dictionary = dictionary_of(weights.load("lexicon", WordTables))
    return shown(doc, words, with_repeats(list(NameEdges(words).tidied(names)), words, dictionary))


@pytest.mark.parametrize(
    "marked, expected",
    [
        ("We met [person Amos Trell], [place Jr.] at noon.", ["Amos Trell, Jr."]),
        ("We paid [organization Orlo] Co., [organization Ltd.] in cash.", ["Orlo Co., Ltd."]),
        ("We flew to [place Denver], [place CO] by night.", ["Denver"]),
        ("[organization Orlo] limited its losses.", ["Orlo"]),
        ("We met Mme. [place Lavalle] there.", ["Mme. Lavalle"]),
        ("We met [person Dear Mr. Gale's] son.", ["Mr. Gale"]),
        ("We like [organization General Motors].", ["General Motors"]),
        ('We met [person Ida] "[person Pip]" [person Crane] there.', ['Ida "Pip" Crane']),
        ('We met [person Ida "Pip]" Crane there.', ['Ida "Pip" Crane']),
        ("We met [person Ida Crane] ([person Tom Reed]) there.", ["Ida Crane", "Tom Reed"]),
        ("She beat [person Ida Crane 9–5] today.", ["Ida Crane"]),
        ("We sued ORLO [organization TRUST] AND LOAN COMPANY.", ["ORLO TRUST AND LOAN COMPANY"]),
        ("We met two [person Italians] on [time Monday].", []),
        ('"[person Good God]!" cried [person Lucy].', ["Lucy"]),
        ("Is it done? [person Perfect].", []),
        (
            "[person Small] sat. [person Small] ate. [person Small] left. It was Small, we saw.",
            4 * ["Small"],
        ),
        ("[person Will] sat. [person Will] ate. [person Will] left. Will you go?", 3 * ["Will"]),
    ],
)
def test_the_tagged_ranges_are_mended(base, weights, marked, expected):
    assert mended(base, weights, marked) == expected


def test_the_parts_of_a_name():
    title, words, generation, _ = take_apart("Dr. Zoë van Dijk , Jr. PhD".split(), True)
    assert (title.word, words, generation) == ("dr", ("zoe", "van", "dijk"), "jr")
    assert take_apart("ORLO LIMITED".split(), False) == take_apart("Orlo , Ltd.".split(), False)
    assert take_apart("General Motors".split(), False).words == ("general", "motors")


def test_the_tagger_reads_names_with_their_types(base, weights):
    doc = base("Helen Marsh left the University of Leeds. She lives in Portugal.")
    words = Words.from_docs([doc])
    names = read_names(words, weights)
    assert shown(doc, words, names) == ["Helen Marsh", "University of Leeds", "Portugal"]
    assert [ENTITY_TYPES[n.types.argmax()] for n in names] == ["person", "organization", "place"]


def test_a_names_head_that_is_sure_outweighs_the_tagger(base, weights):
    words = Words.from_docs([base("We liked Zorbel.")])
    tags = np.eye(N_TAGS, dtype=np.float32)[[ALONE] * len(words)]
    (name,) = read_names(words, weights, (tags, CERTAIN[[EVENT] * len(words)]))
    assert name.types.argmax() == EVENT != read_names(words, weights)[0].types.argmax()


@pytest.mark.parametrize("tokens", [[], ["\n"], ["Mr."], ["Jr.", ",", "Inc."], ["(", "A", "-"]])
def test_scraps_hold_no_name(base, weights, tokens):
    names = read_names(Words.from_docs([Doc(base.vocab, words=tokens)]), weights)
    assert all(0 <= name.start < name.end <= len(tokens) for name in names)
    assert len(tokens) > 1 or not names
