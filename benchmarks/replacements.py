"""Right against reach: how the replacements of third-person pronouns do at each ``min_score``.

Usage: python -m benchmarks.replacements corpus/ontogum/test.spacy [fast|balanced|accurate|FOLDER]
"""

import sys
from pathlib import Path

import spacy

from spacy_coref_rank.annotations.prediction import Prediction
from spacy_coref_rank.corpora.files import read_corpus
from spacy_coref_rank.training.replacements import as_table, tallies

MIN_SCORES = (0, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)


def main(corpus: str, model: str = "fast") -> None:
    """Resolve a corpus from its raw text."""
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("coref_ranker", config={"pretrained": model})
    documents = list(read_corpus(Path(corpus)))
    predictions = map(Prediction.of_doc, nlp.pipe(document.text for document in documents))
    print(as_table(tallies(zip(predictions, documents, strict=True), MIN_SCORES)))


if __name__ == "__main__":
    main(*sys.argv[1:])
