"""The stages before ranking, on parses that are spelled out."""

from zlib import crc32

import numpy as np
import pytest
import spacy
from helpers import STORY
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_coref_rank.core.arrays import as_matrix, binned
from spacy_coref_rank.core.hashing import previous_equal
from spacy_coref_rank.core.weights import Weights
from spacy_coref_rank.english import word_tables
from spacy_coref_rank.english.word_tables import SUPERSENSES
from spacy_coref_rank.learning import features
from spacy_coref_rank.learning.features import Atoms, Templates
from spacy_coref_rank.learning.layers import Bags
from spacy_coref_rank.mentions import edges
from spacy_coref_rank.mentions import schema as s
from spacy_coref_rank.mentions.dummies import DUMMIES
from spacy_coref_rank.mentions.finder import MentionFinder, given_spans
from spacy_coref_rank.names.finding import find_names
from spacy_coref_rank.names.identities import with_names
from spacy_coref_rank.ranking.analysis import Analysis
from spacy_coref_rank.ranking.features.mention import MentionFeatures
from spacy_coref_rank.syntax import parser
from spacy_coref_rank.syntax.forms import form_of
from spacy_coref_rank.syntax.labels import DEP, ENTITY, TAG
from spacy_coref_rank.syntax.words import Words

VOCAB = spacy.blank("en").vocab


def parsed(text, mentions=(), **annotations):
    """A Doc from ``word/TAG/relation/head`` for each word; ``~`` stands for a line break."""
    words, tags, deps, heads = zip(*(word.split("/") for word in text.split()), strict=True)
    words, heads = [word.replace("~", "\n") for word in words], list(map(int, heads))
    doc = Doc(VOCAB, words, tags=list(tags), deps=list(deps), heads=heads, **annotations)
    doc.spans["mentions"] = [doc[start:end] for start, end in mentions]
    return doc


@pytest.fixture(scope="module")
def weights():
    return Weights.open("fast")


@pytest.mark.parametrize(
    ("names", "released", "checksum"),
    [
        (TAG.names, 49, 1152650770),
        (DEP.names, 46, 2421246103),
        (ENTITY.names, 19, 2769680932),
        (SUPERSENSES, 27, 3764719669),
    ],
)
def test_labels_keep_the_numbers_that_stored_weights_know(names, released, checksum):
    assert crc32(" ".join(names[:released]).encode()) == checksum


def test_other_codes_keep_the_numbers_that_stored_weights_know():
    shapes = [form_of(text).shape for text in ("cat", "Cat", "CAT", "c4t", "cAt", "?")]
    assert shapes == [1, 2, 3, 4, 5, 6]
    assert (edges.LEFT, edges.RIGHT, edges.COORDINATION) == (0, 1, 2)
    assert (word_tables.MALE, word_tables.FEMALE, word_tables.NEUTER) == (1, 2, 3)
    counts = np.array([0, 4, 6, 7, 14, 15, 31, 32, 127, 128, 999])
    assert binned(counts).tolist() == [0, 4, 5, 6, 7, 8, 9, 10, 11, 12, 12]


def test_a_template_hashes_its_number_and_its_atoms():
    def mix(first, second):
        wrapped = ((first * 0x9E3779B97F4A7C15 + second) * 0x9E3779B97F4A7C15 + 2**63) % 2**64
        return (wrapped - 2**63) ^ ((wrapped - 2**63) >> 29)

    rows = np.array([(7, 0), (8, -1)], [("size", np.int64), ("head", np.int64)])
    words = np.array([(2**62, 5), (-1, -1)], [("lower", np.int64), ("tag", np.int64)])
    keys = Templates(["head_word", "size+head_tag"]).keys(Atoms(rows, words))
    assert keys.tolist() == [[mix(1, 2**62), mix(mix(2, 7), 5)], [mix(1, -1), mix(mix(2, 8), -1)]]
    with pytest.raises(ValueError, match="head_colour"):
        Templates(["head_colour"]).keys(Atoms(rows, words))


@given(st.lists(st.integers(0, 3)))
def test_the_previous_equal_key(keys):
    expected = [max((j for j in range(i) if keys[j] == k), default=-1) for i, k in enumerate(keys)]
    assert previous_equal(np.array(keys, np.int64)).tolist() == expected


def test_whitespace_is_left_out_and_no_arc_crosses_a_blank_line():
    doc = parsed("News/NN/nsubj/4 ~~/_SP/dep/0 Tom/NNP/nsubj/3 ~/_SP/dep/4 left/VBD/ROOT/4")
    words = Words.from_docs([doc])
    assert words.token.tolist() == [0, 2, 4]
    assert words.newlines.tolist() == [2, 2, 1]
    assert words.head.tolist() == [-1, 2, -1]
    assert words.segment.tolist() == [0, 1, 1]
    assert words.beside(np.arange(3), 1).tolist() == [-1, 2, -1]


@given(st.permutations(range(7)), st.data())
def test_a_word_knows_its_first_dependents_and_the_verb_above(order, data):
    head = {order[0]: order[0]}
    for i in range(1, 7):
        head[order[i]] = order[data.draw(st.integers(0, i - 1))]
    labels = st.sampled_from(["NN/det", "VBD/conj", "VBN/amod", "NN/nsubj", "NN/nsubjpass"])
    doc = parsed(" ".join(f"x/{data.draw(labels)}/{head[word]}" for word in range(7)))
    words = Words.from_docs([doc])
    tree, records = words.dependencies, words.records[:-1]
    assert records["det"].tolist() == tree.child("det").tolist()
    subjects = tree.first_child(DEP.among("nsubj nsubjpass")[words.dep])
    assert records["subject"].tolist() == subjects.tolist()
    for word, above in enumerate(tree.parent):
        while above >= 0 and (words.tag[above] == TAG["NN"] or words.dep[above] == DEP["amod"]):
            above = tree.parent[above]
        assert records["verb"][word] == above


def test_a_phrase_takes_the_nearest_dependents_and_no_punctuation():
    doc = parsed("the/DT/det/2 old/JJ/amod/2 dog/NN/ROOT/2 here/RB/advmod/2 ././punct/2")
    (atoms,) = parser.candidates(Words.from_docs([doc]))
    start, end = atoms.rows["first"], atoms.rows["last"] + 1
    of_dog = atoms.rows["head"] == 2
    spans = [doc[a:b].text for a, b in zip(start[of_dog], end[of_dog], strict=True)]
    assert spans == [f"{a}dog{b}" for a in ("", "old ", "the old ") for b in ("", " here")]
    assert atoms.rows["is_top"][of_dog].tolist() == [0, 0, 0, 0, 0, 1]


@pytest.mark.parametrize("search", [parser.candidates, edges.candidate_edges])
def test_candidates_do_not_depend_on_the_size_of_their_blocks(base, search, monkeypatch):
    words = Words.from_docs([base(STORY)] * 3)
    (whole,) = search(words)
    monkeypatch.setattr(features, "CHUNK", 130)
    blocks = [as_matrix(block.rows) for block in search(words)]
    assert len(blocks) > 2
    assert np.concatenate(blocks).tolist() == as_matrix(whole.rows).tolist()


def test_prediction_equals_the_network_that_is_trained(base, weights):
    classifier = weights.load("mentions", MentionFinder).classifier
    (found,) = edges.candidate_edges(Words.from_docs([base(STORY)]))
    rows = classifier.vocabulary.rows(classifier.templates.keys(found))
    expected = classifier.model.predict(Bags.of_rows(rows))
    np.testing.assert_allclose(classifier.predict(found), expected, atol=1e-4)


def test_the_attributes_of_a_worked_example(weights):
    doc = parsed(
        "They/PRP/nsubj/2 both/DT/appos/0 met/VBD/ROOT/2 her/PRP$/poss/5 two/CD/nummod/5 "
        "sisters/NNS/dobj/2 and/CC/cc/2 sold/VBD/conj/2 a/DT/det/9 lamp/NN/dobj/7",
        mentions=[(0, 1), (3, 6), (3, 4), (8, 10)],
    )
    mentions = Analysis.of_docs([doc], weights, mentions="mentions").mentions
    expected = {
        "kind": [s.THEY, s.POSSESSED, s.SHE, s.INDEFINITE],
        "role": [s.SUBJECT, s.OBJECT, s.POSSESSOR, s.OBJECT],
        "number": [s.PLURAL, s.PLURAL, s.SINGULAR, s.SINGULAR],
        "gender": [0, word_tables.FEMALE, word_tables.FEMALE, word_tables.NEUTER],
        "several": [1, 0, 0, 0],
        "outer": [-1, -1, 1, -1],
        "possessor": [-1, 2, -1, -1],
        "verb": [2, 2, 2, 7],
        "co_subject": [-1, 0, -1, 0],
    }
    assert {field: mentions[field].tolist() for field in expected} == expected
    assert mentions["numbers"].nonzero()[0].tolist() == [1]


def test_a_mention_is_described_alike_whatever_else_is_in_the_batch(weights):
    text = "He/PRP/nsubj/1 told/VBD/ROOT/1 him/PRP/dative/1 the/DT/det/4 Court/NNP/dobj/1"
    doc = parsed(text, [(0, 1), (2, 3), (3, 5)], ents=["O", "O", "O", "B-ORG", "I-ORG"])
    analysis = Analysis.of_docs([doc, doc], weights, mentions="mentions")
    rows = MentionFeatures(analysis).atoms(slice(None)).rows
    assert rows["kind"].tolist() == [s.HE, s.HE, s.DEFINITE] * 2
    assert rows["head_before"].tolist() == [0, 1, 0] * 2
    assert rows["head_after"].tolist() == [1, 0, 0] * 2


IT = "It/PRP/nsubj/1"


@pytest.mark.parametrize(
    ("text", "pattern", "is_empty"),
    [
        (f"{IT} broke/VBD/ROOT/1", "none", 0),
        (f"{IT} rains/VBZ/ROOT/1", "weather or time", 1),
        (f"{IT} is/VBZ/ROOT/1 noon/NN/attr/1", "weather or time", 0),
        (f"{IT} marks/VBZ/ROOT/1 noon/NN/attr/1", "none", 0),
        (f"{IT} seems/VBZ/ROOT/1 he/PRP/nsubj/3 left/VBD/ccomp/1", "it seems that", 1),
        (f"{IT} is/VBZ/ROOT/1 odd/JJ/acomp/1 he/PRP/nsubj/4 left/VBD/ccomp/1", DUMMIES[3], 0),
        (f"{IT} is/VBZ/ROOT/1 odd/JJ/acomp/1 to/TO/aux/4 go/VB/xcomp/1", DUMMIES[4], 0),
        (f"{IT} is/VBZ/ROOT/1 odd/JJ/acomp/1 to/TO/aux/4 go/VB/xcomp/2", DUMMIES[5], 0),
        (f"{IT} is/VBZ/ROOT/1 odd/JJ/acomp/1 going/VBG/xcomp/2", "none", 0),
        (f"{IT} was/VBD/ROOT/1 Tom/NNP/attr/1 who/WP/nsubj/4 left/VBD/relcl/2", "cleft", 0),
        (f"{IT} odd/JJ/ROOT/1 to/TO/aux/3 go/VB/xcomp/1", "small clause", 0),
    ],
)
def test_the_constructions_in_which_it_may_be_a_dummy(weights, text, pattern, is_empty):
    (it,) = Analysis.of_docs([parsed(text, [(0, 1)])], weights, mentions="mentions").mentions
    assert (DUMMIES[it["dummy"]], it["is_empty"]) == (pattern, is_empty)


@pytest.mark.parametrize("others", [[], ["Tom/NNP/nsubj/1 left/VBD/ROOT/1"]])
def test_a_filler_is_no_mention_whatever_else_is_in_the_batch(weights, others):
    words = Words.from_docs(map(parsed, ["Mhm/NN/intj/2 she/PRP/nsubj/2 left/VBD/ROOT/2", *others]))
    spans = given_spans(words, np.array([0, 1]), np.array([1, 2]))
    starts = with_names(words, spans, find_names(words, weights)).start.tolist()
    assert 0 not in starts and 1 in starts


def test_docs_without_words_add_none():
    docs = [Doc(VOCAB), parsed("~/_SP/dep/0"), parsed("Go/VB/ROOT/0")]
    assert len(Words.from_docs(docs[:1])) == len(Words.from_docs(docs[:2])) == 0
    assert Words.from_docs(docs).piece.tolist() == [2]
