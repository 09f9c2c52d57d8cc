"""The papers' example sentence, with the focus on "a popular entertainer"."""

import numpy as np
import pytest
from penn_trees import fragments
from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from spacy_coref_rank.annotations import storage
from spacy_coref_rank.core.weights import Weights
from spacy_coref_rank.corpora.penn import parse_trees
from spacy_coref_rank.ranking.analysis import Analysis

PARSE = """
(S (NP (NNP Congressman) (NNP Sonny) (NNP Bono))
   (VP (VBD was) (ADVP (RB first))
       (NP (NP (NP (DT a) (NN songwriter))
               (PP (IN in) (NP (DT the) (CD nineteen) (NNS sixties))))
           (CC and) (RB then)
           (NP (DT a) (JJ popular) (NN entertainer))))
   (. .))
"""
# As spaCy's models parse it: the copula is the head.
HEADS = [2, 2, 3, 3, 3, 6, 3, 6, 10, 10, 7, 6, 15, 15, 15, 6, 3]
DEPS = """compound compound nsubj ROOT advmod det attr prep det nummod pobj cc advmod det amod conj
punct"""
EXPECTED = {
    "substructure": """(NP (NP (NP (DT x) (NN x)) (PP (IN x) (NP (DT x) (CD x) (NNS x))))
        (CC x) (RB x) (NP y))""",
    "drt": """(root (nsubj (NNP Bono)) (cop (VBD was)) (advmod (RB first))
        (NN songwriter) (prep (IN in)) (cc (CC and))
        (conj-CUR (advmod (RB then)) (amod (JJ popular)) (NN entertainer)))""",
    "det": "(S (VP (VBD was) (NP-CUR (DT a) (JJ popular) (NN entertainer))))",
    "dcpt": """(S (VP (NP (NP (NP (NN songwriter))) (RB then)
        (NP-CUR (DT a) (JJ popular) (NN entertainer)))))""",
}


@pytest.fixture(scope="module")
def analysis():
    (tree,) = parse_trees([(1, PARSE)], "example")
    doc = Doc(Vocab(), words=tree.words, tags=tree.tags, heads=HEADS, deps=DEPS.split())
    phrases = [Span(doc, start, end, label) for label, start, end in tree.phrases]
    storage.put_group(doc, storage.TREES, phrases)
    doc.spans["mentions"] = [doc[0:3], doc[5:7], doc[8:11], doc[13:16]]
    return Analysis.of_docs([doc], Weights.open("fast"), mentions="mentions")


@pytest.mark.parametrize("structure", EXPECTED)
def test_the_worked_example(analysis, structure):
    found = analysis.trees(structure, np.array([3]))
    for ours, expected in zip(found, fragments(EXPECTED[structure]), strict=True):
        assert ours.tolist() == expected.tolist()


def test_the_path_to_the_subject(analysis):
    node = analysis.mentions["node"]
    assert analysis.forest.path(node[3], node[0]) == ["NP", "NP", "VP", "S", "NP"]
