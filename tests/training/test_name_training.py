"""Training the name tagger and the classifier of links between names."""

import numpy as np

from spacy_coref_rank.core.weights import Part, Weights
from spacy_coref_rank.corpora.document import Document
from spacy_coref_rank.english.entity_types import ENTITY_TYPES, PLANT
from spacy_coref_rank.english.name_reader import read_names
from spacy_coref_rank.english.name_tags import ALONE, N_TAGS, OUTSIDE
from spacy_coref_rank.english.word_tables import WordTables
from spacy_coref_rank.names.linking import LinkClassifier
from spacy_coref_rank.syntax.words import Words
from spacy_coref_rank.training.gold import Sample
from spacy_coref_rank.training.name_links import pairs_of, train_link_classifier
from spacy_coref_rank.training.name_tagger import Lesson, examples_of, train_name_tagger
from workflow.drills import marked_document
from workflow.name_links import chains_by_title


def test_the_tagger_learns_a_corpus(base):
    weights, words = Weights.open("fast"), Words.from_docs([base("Anna saw Boris in town.")])
    tags = np.eye(N_TAGS, dtype=bool)[[OUTSIDE, OUTSIDE, ALONE, OUTSIDE, OUTSIDE, OUTSIDE]]
    types = np.eye(len(ENTITY_TYPES), dtype=bool)[[PLANT] * len(words)]
    examples = examples_of(8 * [Lesson(words, tags, types)], weights.load("lexicon", WordTables))
    weights.put("names", train_name_tagger(examples, epochs=80))
    assert [(name.start, name.types.argmax()) for name in read_names(words, weights)] == [
        (2, PLANT)
    ]


def test_the_classifier_learns_the_chains(base):
    gold = marked_document(
        "",
        "[1 Ruth Okafor] won. [1 Okafor] flew [2 Air Canada] today. We all like [3 Canada] now.",
    )
    sample = Sample(base(gold.text), gold)
    pairs = pairs_of(sample, sample.chains, Weights.open("fast"))
    assert {pair.names[0]: pair.linked for pair in pairs} == {"Okafor": 1, "Canada": 0}
    stored = train_link_classifier(5 * pairs).to_bytes()
    classifier = LinkClassifier(Part.from_bytes(stored, "a test"))
    assert all(round(classifier.probability(pair.features)) == pair.linked for pair in pairs)


def test_chains_with_one_wikipedia_title_are_joined():
    places = [(0, 7), (8, 12), (13, 24)]
    document = Document("", "Holland Bonn Netherlands", words=places)
    document.entities = [[place] for place in places]
    titles = "Netherlands", "Bonn", "Netherlands"
    lines = [f"{i}\tx\tEntity=({i}-place-new-n-cf1-1-sgl-{t})" for i, t in enumerate(titles, 1)]
    assert chains_by_title(document, "\n".join(lines)) == [[(0, 7), (13, 24)], [(8, 12)]]
