import pytest
from helpers import LAMP, STORY, offsets
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_coref_rank import render, resolve, resolve_long
from spacy_coref_rank.annotations import storage
from spacy_coref_rank.pipeline.as_saved import piece_starts
from spacy_coref_rank.pipeline.reading import read_mapped
from spacy_coref_rank.readers.plain import read_plain

PIECES = st.sampled_from(
    [*STORY.split(), *"I you She's they're it her Mr. ANNA: , . ? ( ) and who 3".split()]
    + ["\n", "\n\n", "\r\n", "\t", "  ", "\xa0", '"', "'", "“", "’", "é", "😀"]
)
TEXTS = st.text() | st.lists(PIECES, max_size=40).map(" ".join)


def assert_sound(text, clusters):
    mentions = [mention for cluster in clusters for mention in cluster]
    assert len(set(mentions)) == len(mentions) and all(len(cluster) > 1 for cluster in clusters)
    assert all(0 <= start < end <= len(text) for start, end in mentions)
    assert all(text[start:end] == text[start:end].strip() for start, end in mentions)


@settings(max_examples=300)
@given(TEXTS)
def test_any_text_gives_disjoint_clusters_in_range(nlp, text):
    doc = nlp(text)
    assert_sound(text, offsets(doc))
    assert doc._.has_coref or doc._.coref_resolved == text
    assert render(doc).count('class="mention"') == sum(map(len, doc._.coref_clusters))


@settings(max_examples=200)
@given(TEXTS, st.integers(5, 200))
def test_so_does_any_text_in_pieces(nlp, text, size):
    reading = read_mapped(nlp, read_plain(text), size)
    assert_sound(text, reading.cluster_offsets())
    assert reading.clusters or reading.resolve().text == text


def test_pieces_end_at_paragraphs_then_sentences():
    assert list(piece_starts("Aa b.\n\nCc d. Ee f. Gg h. Ii", 10)) == [0, 7, 19]


def test_clusters_and_main_mentions_carry_across_pieces(nlp):
    text = f"{LAMP}\n\nShe put it on a shelf.\n\nThe lamp pleased her."
    reading, doc = read_mapped(nlp, read_plain(text), 35), nlp(text)
    assert len(reading.starts) > 1 and reading.cluster_offsets() == offsets(doc)
    assert reading.resolve().text == doc._.coref_resolved
    assert reading.resolve().text.endswith("The lamp pleased Nora.")


def test_a_text_over_the_pipelines_limit(nlp, monkeypatch):
    monkeypatch.setattr(nlp, "max_length", 20_000)
    text = "Rosa Whitlock came.\n\n" + "Snow fell on a hill.\n\n" * 1500 + "Rosa Whitlock left."
    first = resolve_long(nlp, text).clusters[0]
    assert first == [(0, 13), (len(text) - 19, len(text) - 6)]


def parsed(nlp, words, tags, heads, deps):
    return nlp.get_pipe("coref_ranker")(Doc(nlp.vocab, words, tags=tags, heads=heads, deps=deps))


@pytest.mark.parametrize("relation", ["conj", "appos", "poss"])
def test_a_sentence_five_thousand_levels_deep(nlp, relation):
    n = 5000
    heads, deps = [0, *range(n - 1)], ["ROOT", *[relation] * (n - 1)]
    doc = parsed(nlp, ["Anna", "Ben"] * (n // 2), ["NNP"] * n, heads, deps)
    assert_sound(doc.text, offsets(doc))
    assert doc._.coref_resolved == doc.text and "Anna" in render(doc)


def test_one_name_ten_thousand_times(nlp):
    n = 10_000
    heads = [3 * (i // 3) + 1 for i in range(3 * n)]
    words, tags, deps = ["Anna", "left", "."], ["NNP", "VBD", "."], ["nsubj", "ROOT", "punct"]
    doc = parsed(nlp, words * n, tags * n, heads, deps * n)
    assert [len(cluster) for cluster in doc._.coref_clusters] == [n]


def test_a_chain_of_two_thousand_possessors_resolves(base):
    """Each main mention holds a pronoun of the cluster before it."""
    n = 2000
    heads = [4 * (i // 4) + (1, 2, 2, 2)[i % 4] for i in range(4 * n)]
    doc = Doc(
        base.vocab,
        ["His", "son", "left", "."] * n,
        tags=["PRP$", "NN", "VBD", "."] * n,
        heads=heads,
        deps=["poss", "nsubj", "ROOT", "punct"] * n,
    )
    storage.write_clusters(
        doc, [[doc[i : i + 2], doc[i + 4 : i + 5]] for i in range(0, 4 * n - 4, 4)]
    )
    assert resolve(doc[-4:]).edits == []
