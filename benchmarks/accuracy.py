"""Accuracy from raw text: ``python -m benchmarks.accuracy corpus [--pretrained M] [--base B]``.

GAP's test set, FantasyCoref and WinoBias are read from ``COREF_DATA`` (default: ``assets``).
"""

import argparse
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import spacy
from spacy.language import Language
from spacy.tokens import Doc

from spacy_coref_rank.cli.common import report_skipped
from spacy_coref_rank.core.spans import Offsets
from spacy_coref_rank.core.weights import BUNDLED
from spacy_coref_rank.corpora import gap
from spacy_coref_rank.corpora.document import BrokenMentions, Document
from spacy_coref_rank.corpora.files import read_corpus
from spacy_coref_rank.pipeline.as_saved import PIECE
from spacy_coref_rank.pipeline.coref_ranker import ranker_of
from spacy_coref_rank.pipeline.reading import read_mapped
from spacy_coref_rank.readers.plain import read_plain
from spacy_coref_rank.scoring.corpus import corpus_scores
from spacy_coref_rank.training.gold import Sample, are_right
from workflow.sources import data_folder, genre
from workflow.tables import markdown

N_ARTICLES = 150  # of TNE's, for the recall on descriptions

Pairs = list[tuple[Document, Document]]
Rows = Iterator[tuple[str, float]]


def predicted(nlp: Language, documents: list[Document]) -> Pairs:
    docs = nlp.pipe((document.text for document in documents), batch_size=4)
    return [
        (document, replace(document, clusters=[c.offsets for c in doc._.coref_clusters]))
        for document, doc in zip(documents, docs, strict=True)
    ]


def conll(pairs: Pairs) -> float:
    return 100 * corpus_scores(pairs)["coref_conll_f"]


def linked(doc: Doc, *places: Offsets) -> bool:
    """Whether one cluster has a mention headed inside each place."""
    return any(
        all(any(start <= mention.root.idx < end for mention in cluster) for start, end in places)
        for cluster in doc._.coref_clusters
    )


def gap_scores(nlp: Language, path: Path) -> Rows:
    documents, tally = list(gap.read(path)), np.zeros((2, 2))  # by gender: hits, gold + predicted
    for document, doc in zip(documents, nlp.pipe(d.text for d in documents), strict=True):
        pronoun = document.extra["pronoun"]
        feminine = document.text[slice(*pronoun)].lower() not in ("he", "him", "his")
        for cluster in document.clusters:
            for place in set(cluster) - {pronoun}:
                gold, found = pronoun in cluster, linked(doc, pronoun, place)
                tally[int(feminine)] += gold and found, gold + found
    for name, (hits, total) in zip(
        ("", ", masculine", ", feminine"), [tally.sum(0), *tally], strict=True
    ):
        yield f"GAP{name}", 200 * hits / total


def description_recall(nlp: Language, documents: list[Document]) -> float:
    """The share that are linked of the noun phrases that share no word with earlier mentions."""
    found = []
    for document, doc in zip(documents, nlp.pipe(d.text for d in documents), strict=True):
        for cluster in map(sorted, document.clusters):
            words = [
                set(re.findall(r"\w+", document.text[start:end].lower())) - nlp.Defaults.stop_words
                for start, end in cluster
            ]
            for i, own in enumerate(words):
                if own and any(words[:i]) and own.isdisjoint(set().union(*words[:i])):
                    found.append(any(linked(doc, cluster[i], other) for other in cluster[:i]))
    return 100 * float(np.mean(found))


def winobias(nlp: Language, path: Path) -> float:
    """The share of sentences whose first pronoun is linked to the marked occupation."""
    right = []
    for line in path.read_text(encoding="utf-8").splitlines():
        marked = line.partition(" ")[2]
        places = [
            (match.start() - 2 * i, match.end() - 2 * i - 2)
            for i, match in enumerate(re.finditer(r"\[.*?\]", marked))
        ]
        right.append(linked(nlp(re.sub(r"[][]", "", marked)), *places[:2]))
    return 100 * float(np.mean(right))


def calibration_error(nlp: Language, documents: list[Document]) -> Rows:
    """The mean gap between score and accuracy, in ten bins. Mentions match by head."""
    rows: list[tuple] = []
    ranker = ranker_of(nlp)
    for document in documents:
        doc = nlp(document.text, disable=["coref_ranker"])
        analysis = ranker.analyse([doc])
        decisions = ranker.rank(analysis, [doc])
        gold = Sample(doc, document).clusters_of(analysis.mentions)
        is_link = decisions.cluster != np.arange(len(gold))
        rows += zip(decisions.score, are_right(decisions.cluster, gold), is_link, strict=True)
    table = np.array(rows)
    for name, (score, correct, _) in (("all", table.T), ("links", table[table[:, 2] > 0].T)):
        gaps = np.bincount(np.minimum(10 * score, 9).astype(int), score - correct)
        yield f"Calibration error on dev, {name}", 100 * np.abs(gaps).sum() / len(score)


def figures(nlp: Language, corpus: Path, data: Path) -> Rows:
    def read(name: str) -> list[Document]:
        return list(read_corpus(corpus / f"{name}.spacy"))

    test = predicted(nlp, read("ontogum/test"))
    yield "OntoGUM test", conll(test)
    for metric in ("muc", "b3", "ceafe", "lea"):
        yield f"OntoGUM test, {metric}", 100 * corpus_scores(test)[f"coref_{metric}_f"]
    yield "OntoGUM dev", conll(predicted(nlp, read("ontogum/dev")))
    yield from gap_scores(nlp, data / "gap/gap-test.tsv")
    yield "TNE dev, recall on descriptions", description_recall(nlp, read("tne/dev")[:N_ARTICLES])
    novels = predicted(nlp, read("litbank/test"))
    yield "LitBank test", conll(novels)
    if (data / "fantasycoref").exists():
        broken = BrokenMentions(skip=True)
        tales = predicted(nlp, list(read_corpus(data / "fantasycoref", broken=broken)))
        report_skipped(broken.skipped)
        yield "FantasyCoref", conll(tales)
    for path in sorted(data.glob("winobias/*_stereotyped_*"), key=lambda path: path.name[-13:]):
        yield f"WinoBias {path.name.split('.')[0]}", winobias(nlp, path)
    yield from calibration_error(nlp, read("ontogum/dev"))
    yield "OntoGUM and LitBank test, each text as one Doc", conll(test + novels)
    pieces = [  # a fifth of a book's piece, so that these short texts are cut several times
        (d, replace(d, clusters=read_mapped(nlp, read_plain(d.text), PIECE // 5).cluster_offsets()))
        for d, _ in test + novels
    ]
    yield "The same in pieces", conll(pieces)
    by_genre = defaultdict(list)
    for pair in test:
        by_genre[genre(pair[0].id)].append(pair)
    yield from ((name, conll(pairs)) for name, pairs in sorted(by_genre.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--base", default="en_core_web_sm")
    parser.add_argument("--pretrained", action="append")
    args = parser.parse_args()
    models = args.pretrained or list(BUNDLED)
    table = defaultdict(list)
    for model in models:
        nlp = spacy.load(args.base)
        nlp.add_pipe("coref_ranker", config={"pretrained": model})
        for name, value in figures(nlp, args.corpus, data_folder(Path("assets"))):
            table[name].append(f"{value:.1f}")
    print(markdown(["", *models], ([name, *values] for name, values in table.items())))


if __name__ == "__main__":
    main()
