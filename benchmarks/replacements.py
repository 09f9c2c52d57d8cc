"""Right against reach: how the replacements of third-person pronouns do at each ``min_score``.

Usage: python benchmarks/replacements.py corpus/ontogum/test.spacy [fast|accurate|FOLDER]
"""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import spacy
from spacy.tokens import Doc

from spacy_coref_rank import resolve
from spacy_coref_rank.corpora.document import Document
from spacy_coref_rank.corpora.files import read_corpus
from spacy_coref_rank.training.replacements import THIRD_PERSON, Annotation, f_half, replaceable

MIN_SCORES = (0, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)


def judged_edits(doc: Doc, document: Document) -> Iterator[tuple[float, bool]]:
    """Yield the score of each edit that the annotation can judge, and whether it is right."""
    annotation = Annotation(document)
    for edit in resolve(doc, min_score=0).edits:
        word = doc.char_span(edit.start_char, edit.start_char + 1, alignment_mode="expand")
        if word is not None and word.text.lower() in THIRD_PERSON:
            is_right = annotation.judge(word, edit.cluster.main)
            if is_right is not None:
                yield edit.score, is_right


def report(pairs: Iterable[tuple[Doc, Document]]) -> None:
    """Print a row for each ``min_score``."""
    edits: list[tuple[float, bool]] = []
    possible = 0
    for doc, document in pairs:
        edits += judged_edits(doc, document)
        possible += replaceable(document)
    print("min_score   made  right  reach   F0.5")
    for least in MIN_SCORES:
        made = [is_right for score, is_right in edits if score >= least]
        right = made.count(True)
        share, merit = right / max(len(made), 1), 100 * f_half(right, len(made), possible)
        print(f"{least:9.2f} {len(made):6} {share:6.1%} {right / possible:6.1%} {merit:6.1f}")


def main(corpus: str, model: str = "fast") -> None:
    """Resolve a corpus from its raw text."""
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("coref_ranker", config={"pretrained": model})
    documents = list(read_corpus(Path(corpus)))
    report(zip(nlp.pipe(document.text for document in documents), documents, strict=True))


if __name__ == "__main__":
    main(*sys.argv[1:])
