"""The step that fits a ranker's part ``context``: ``python -m workflow.context --help``.

It takes annotated documents that the ranker was not trained on, less GUM's non-commercial texts.
These are short, so it adds the model-labelled descriptions of long documents in
``descriptions.jsonl``. A line of that file has a file of the data folder, the start of its SHA-256,
its format, and for each description the end of its noun and the names of what it means. The figures
that the step prints are cross-validated by document.
"""

import argparse
import json
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import spacy

from spacy_coref_rank import read
from spacy_coref_rank.annotations.prediction import Prediction
from spacy_coref_rank.core.files import write_file
from spacy_coref_rank.corpora.docs import from_doc
from spacy_coref_rank.english.main_mention import conjoined_heads
from spacy_coref_rank.output.confidence import as_part, probability
from spacy_coref_rank.output.context import MIN_SCORE
from spacy_coref_rank.output.meanings import DESCRIPTION, NAME, PART, PRONOUN
from spacy_coref_rank.training.context import Option, fit, judged_options, labelled_options
from spacy_coref_rank.training.parsed_corpus import ParsedCorpus
from spacy_coref_rank.training.replacements import MIN_DOCUMENTS

from .long_texts import cached_pipeline, read_long
from .sources import NON_COMMERCIAL, data_folder, genre
from .tables import markdown

LABELS = Path(__file__).with_name("descriptions.jsonl")
MAX_WORDS = 40_000  # of each annotated corpus
FOLDS = 3
_BINS = (0.1, 0.3, 0.5, 0.7, 0.9, 1.0)

Scored = tuple[Option, float]


def options_in(model: str, corpus: str, base: str, cache: str) -> Iterator[Option]:
    """Yield the judged candidates of the corpus's documents that may be fitted on."""
    nlp = spacy.blank("en")
    nlp.add_pipe("coref_ranker", config={"pretrained": model})
    allowed, n_words = [], 0
    for example in ParsedCorpus([corpus], [base], cache=cache)(nlp):
        document = from_doc(example.reference)
        if not (document.id.startswith("GUM_") and genre(document.id) in NON_COMMERCIAL):
            allowed.append((example.predicted, document))
            if (n_words := n_words + len(example.predicted)) >= MAX_WORDS:
                break
    for doc, document in nlp.pipe(allowed, as_tuples=True):
        yield from judged_options(Prediction.of_doc(doc), document)


def labelled_in(model: str, data: Path, base: str, cache: str) -> Iterator[Option]:
    """Yield the named candidates of the model-labelled descriptions."""
    nlp = cached_pipeline(base, model, Path(cache) / "long")
    for record in map(json.loads, LABELS.read_text(encoding="utf-8").splitlines()):
        reading = read(nlp, read_long(data, record), record["format"])
        assert reading.prediction is not None
        names, labels = dict(record["descriptions"]), {}
        for row in range(len(reading.prediction.doc)):
            mention = reading.prediction.span(row)
            head = mention.doc[mention.root.i : mention.root.i + 1]
            if (end := reading.offsets(head)[1]) in names and len(conjoined_heads(mention)) == 1:
                labels[row] = names.pop(end)
        yield from labelled_options(reading.prediction, record["file"], labels)


def cross_validated(options: Sequence[Option]) -> Iterator[Scored]:
    """Yield each option with its probability under weights that other documents gave."""
    folds = [zlib.crc32(option.document.encode()) % FOLDS for option in options]
    for fold in range(FOLDS):
        weights = fit([o for o, own in zip(options, folds, strict=True) if own != fold])
        for option, own in zip(options, folds, strict=True):
            if own == fold:
                yield option, probability(option.features, weights)


def _right_of(options: Sequence[Option]) -> str:
    return f"{sum(option.is_right for option in options)} of {len(options)}"


def report(scored: Sequence[Scored]) -> str:
    """Return tables of the ranker's links against our choices, and of the calibration.

    The first counts only entities with a proper name.
    """
    by_mention: dict[tuple[str, int], list[Scored]] = defaultdict(list)
    for option, score in scored:
        if option.is_named:
            by_mention[option.document, option.row].append((option, score))
    rows = []
    for kind in (PRONOUN, DESCRIPTION, NAME):
        mentions = [options for options in by_mention.values() if options[0][0].kind == kind]
        linked = [option for options in mentions for option, _ in options if option.is_linked]
        best = (max(options, key=lambda pair: pair[1]) for options in mentions)
        chosen = [option for option, score in best if score >= MIN_SCORE]
        possible = sum(any(option.is_right for option, _ in options) for options in mentions)
        added = [option for option in chosen if not option.is_linked]
        if mentions:
            rows.append([kind, possible, *map(_right_of, (linked, chosen, added))])
    header = ["Mention", "With a right candidate", "Right links", "Right choices", "Of them new"]
    bins = [
        [f"{low} to {high}", _right_of([o for o, score in scored if low < score <= high])]
        for low, high in pairwise(_BINS)
    ]
    return f"{markdown(header, rows)}\n{markdown(['Probability', 'Right'], bins)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="a bundled model's name, or a folder")
    parser.add_argument("output", type=Path, help="the folder to write the part into")
    parser.add_argument("base")
    parser.add_argument("cache", help="the folder of cached parses")
    parser.add_argument("corpora", nargs="+")
    parser.add_argument("--data", type=Path, help="the data folder, to add the long documents")
    args = parser.parse_args()
    options = [o for c in args.corpora for o in options_in(args.model, c, args.base, args.cache)]
    annotated = {option.document for option in options}
    if args.data:
        options += labelled_in(args.model, data_folder(args.data), args.base, args.cache)
    documents = ({o.document for o in options if o.is_right == label} for label in (True, False))
    if min(map(len, documents)) < FOLDS * MIN_DOCUMENTS:
        print(
            f"Too few documents have right and wrong candidates to fit on, so no {PART}.npz is "
            "written. A model without one borrows the bundled fast model's."
        )
        return
    write_file(args.output / f"{PART}.npz", as_part(fit(options)).to_bytes())
    scored = list(cross_validated(options))
    for title, is_annotated in (("Annotated documents", True), ("Long documents", False)):
        if own := [pair for pair in scored if (pair[0].document in annotated) == is_annotated]:
            print(f"{title}\n\n{report(own)}")


if __name__ == "__main__":
    main()
