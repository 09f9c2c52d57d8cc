"""A Prediction is read back from its Doc, whatever spaCy has done to the Doc since."""

import pickle

import numpy as np
import pytest
import spacy
from helpers import ROOT, texts, with_clusters
from spacy.tokens import Doc, DocBin

from spacy_coref_rank.annotations.prediction import NEW, NO_CANDIDATE, Prediction

TEXT = 'Helen Marsh met Tom Jones in New York City. "Hello," she told him'
MENTIONS = ["Helen Marsh", "Tom Jones", "New York City", "she", "him"]
CLUSTERS = [["Helen Marsh", "she"], ["Tom Jones", "him"]]


def annotated(base, copies=1):
    """Docs of TEXT that were written as one batch."""
    docs = [base(TEXT) for _ in range(copies)]
    spans = [docs[0].char_span(TEXT.index(m), TEXT.index(m) + len(m)) for m in MENTIONS]
    first = np.arange(copies) * len(spans)
    antecedents = np.tile([[NEW, NO_CANDIDATE]] * 3 + [[0, NEW], [1, 3]], (copies, 1))
    shift = first.repeat(len(spans))
    Prediction(
        docs,
        doc=np.arange(copies).repeat(len(spans)),
        tokens=np.array([(span.start, span.end) for span in spans] * copies),
        chars=np.array([(span.start_char, span.end_char) for span in spans] * copies),
        cluster=np.tile([0, 1, 2, 0, 1], copies) + shift,
        refers=np.tile([True, True, False, True, True], copies),
        score=np.tile([1, 1, 1, 0.75, 0.5], copies),
        antecedents=np.where(antecedents < 0, antecedents, antecedents + shift[:, None]),
        probabilities=np.tile([[1, 0]] * 3 + [[0.75, 0.25], [0.5, 0.5]], (copies, 1)),
        columns={"type": np.tile([5, 5, 6, 5, 5], copies).astype("i1")},
        quotes={
            "doc": np.arange(copies),
            "chars": np.array([(44, 52)] * copies),
            "speaker": first + 3,
            "score": np.full(copies, 0.5),
        },
        calibration={"bias": 0.5},
    ).write()
    return docs


def merged(doc):
    with doc.retokenize() as retokenizer:
        for name in MENTIONS[:3]:
            retokenizer.merge(doc.char_span(TEXT.index(name), TEXT.index(name) + len(name)))
    return doc


def through_docbin(doc):
    return next(DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(doc.vocab))


COPIES = {
    "itself": lambda doc: doc,
    "bytes": lambda doc: Doc(doc.vocab).from_bytes(doc.to_bytes()),
    "pickle": lambda doc: pickle.loads(pickle.dumps(doc)),
    "docbin": through_docbin,
    "copy": lambda doc: doc.copy(),
    "joined": lambda doc: Doc.from_docs([doc]),
}


@pytest.mark.parametrize("retokenise", [COPIES["itself"], merged], ids=["as parsed", "merged"])
@pytest.mark.parametrize("copy", COPIES)
def test_a_prediction_is_read_back(base, copy, retokenise):
    doc = COPIES[copy](retokenise(annotated(base, 2)[1]))
    assert [[span.text for span in doc.spans[f"coref_clusters_{i}"]] for i in (1, 2)] == CLUSTERS
    prediction = Prediction.of_doc(doc)
    assert [prediction.span(row).text for row in range(len(prediction.doc))] == MENTIONS
    assert prediction.cluster.tolist() == [0, 1, 2, 0, 1]
    assert prediction.refers.tolist() == [True, True, False, True, True]
    assert prediction.antecedents[3:].tolist() == [[0, NEW], [1, 3]]
    assert prediction.columns["type"].tolist() == [5, 5, 6, 5, 5]
    assert prediction.quotes["speaker"].tolist() == [3]
    assert prediction.calibration == {"bias": 0.5}


def test_a_copy_can_be_retokenised_too(base):
    assert texts(through_docbin(merged(annotated(base)[0].copy()))) == CLUSTERS


def test_joined_docs_keep_their_tables(base):
    first, second = annotated(base, 2)
    doc = Doc.from_docs([first, base("No mention."), second])
    prediction = Prediction.of_doc(doc)
    assert prediction.cluster.tolist() == [0, 1, 2, 0, 1, 5, 6, 7, 5, 6]
    assert prediction.antecedents[-1].tolist() == [6, 8]
    assert prediction.quotes["speaker"].tolist() == [3, 8]
    assert [doc.text[start:end] for start, end in prediction.quotes["chars"]] == ['"Hello,"'] * 2
    assert doc[-1:]._.coref_score == 0.5


def test_mentions_that_merge_share_a_row(base):
    (doc,) = annotated(base)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[3:9])
    prediction = Prediction.of_doc(doc)
    assert prediction.span(1).text == "Tom Jones in New York City"
    assert prediction.cluster.tolist() == [0, 1, 0, 1]
    assert prediction.quotes["speaker"].tolist() == [2]


def test_a_merge_and_a_split_that_keep_the_length(base):
    (doc,) = annotated(base)
    assert doc[3]._.in_coref
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:2])
        retokenizer.split(doc[-2], ["to", "ld"], heads=[(doc[-2], 1), (doc[-2], 1)])
    assert [mention.text for mention in doc[2]._.coref_clusters[0]] == CLUSTERS[1]
    assert texts(through_docbin(doc)) == CLUSTERS


def test_given_clusters_have_no_scores(base):
    prediction = Prediction.of_doc(
        with_clusters(base, "[1 Tom] rang [2 [1 his] aunt] and [2 her].")
    )
    assert prediction.groups() == [[0, 2], [1, 3]]
    assert np.isnan(prediction.score).all() and not prediction.columns and not prediction.quotes
    assert Prediction.of_doc(base("")).groups() == []


def test_a_doc_of_the_first_release(base):
    (doc,) = DocBin().from_disk(ROOT / "tests/fixtures/format-1/doc.spacy").get_docs(base.vocab)
    prediction = Prediction.of_doc(doc)
    assert [[prediction.span(row).text for row in rows] for rows in prediction.groups()] == texts(
        doc
    )
    assert not np.isnan(prediction.score).any()


def test_merge_entities_after_the_components():
    nlp = spacy.load("en_core_web_sm")
    for name in ("constituency_parser", "anaphoricity", "coref_ranker", "merge_entities"):
        nlp.add_pipe(name)
    text = "Helen Marsh met Tom Jones in New York City. She saw him."
    expected = texts(nlp(text, disable=["merge_entities"]))
    assert expected and texts(through_docbin(nlp(text))) == expected
    for doc in nlp.pipe([text] * 2, n_process=2, batch_size=1):
        assert texts(doc) == expected
        assert [tree.span.text for tree in doc._.constituency_trees] == [text[:43], text[44:]]


def test_a_stored_doc_with_quotations_and_a_calibration(base):
    """The fixture is ``annotated``'s Doc as it was first stored. Never make it again."""
    (doc,) = DocBin().from_disk(ROOT / "tests/fixtures/doc-with-quotes.spacy").get_docs(base.vocab)
    prediction = Prediction.of_doc(doc)
    assert texts(doc) == CLUSTERS and prediction.calibration == {"bias": 0.5}
    assert prediction.quotes["speaker"].tolist() == [3] and not prediction.refers[2]
