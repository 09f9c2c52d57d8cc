"""The step that fits a ranker's part ``replacements``, on documents that it was not trained on."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
import spacy
from spacy.language import Language

from spacy_coref_rank.annotations.prediction import Prediction
from spacy_coref_rank.core.files import write_file
from spacy_coref_rank.corpora.docs import from_doc
from spacy_coref_rank.corpora.document import Document
from spacy_coref_rank.output.confidence import DEFAULT_MIN_SCORE, LIKELY, PART, as_part
from spacy_coref_rank.training.parsed_corpus import ParsedCorpus
from spacy_coref_rank.training.replacements import (
    Judged,
    Tally,
    are_enough,
    as_table,
    fit,
    judged,
    tallies,
)

from .sources import NON_COMMERCIAL, genre

MAX_WORDS = 40_000  # of each corpus
_DEFAULTS = [round(LIKELY + step / 50, 2) for step in range(11)]


def calibrate(
    model: str, corpora: Sequence[str], base: str, cache: str, output: Path, least_right: float
) -> None:
    """Write the part into the folder ``output``, and print how well it does.

    GUM's non-commercial texts are measured, but not fitted on.
    """
    nlp = spacy.blank("en")
    nlp.add_pipe("coref_ranker", config={"pretrained": model})
    pairs = (pair for corpus in corpora for pair in _predictions(nlp, corpus, base, cache))
    fit_to(pairs, output, least_right)


def fit_to(pairs: Iterable[tuple[Prediction, Document]], output: Path, least_right: float) -> None:
    """Fit and write the part, from predictions and their gold documents.

    The default ``min_score`` is chosen on the fully annotated documents.
    """
    fitted: list[Judged] = []
    measured: list[tuple[Prediction, Document]] = []
    for prediction, document in pairs:
        if not (document.id.startswith("GUM_") and genre(document.id) in NON_COMMERCIAL):
            fitted.extend(judged(prediction, document))
        if document.coverage == "full":
            measured.append((prediction, document))
    if not are_enough(fitted):
        print(
            f"Too few documents have right and wrong replacements to fit on, so no {PART}.npz is "
            "written. A model without one borrows the bundled fast model's."
        )
        return
    calibration = fit(fitted)
    curve = tallies(((replace(p, calibration=calibration), d) for p, d in measured), _DEFAULTS)
    print(as_table(curve))
    calibration[DEFAULT_MIN_SCORE] = best_min_score(curve, least_right)
    write_file(output / f"{PART}.npz", as_part(calibration).to_bytes())


def best_min_score(curve: Sequence[Tally], least_right: float) -> float:
    """Return the one with the best F0.5 of those that are right so often, or else the last."""
    good = [row for row in curve if row.share_right >= least_right]
    return max(good, key=lambda row: row.f_half, default=curve[-1]).min_score


def _predictions(
    nlp: Language, corpus: str, base: str, cache: str
) -> Iterator[tuple[Prediction, Document]]:
    examples = list(ParsedCorpus([corpus], [base], cache=cache)(nlp))
    n_words = np.cumsum([len(example.predicted) for example in examples])
    examples = list(islice(examples, int(n_words.searchsorted(MAX_WORDS)) + 1))
    docs = nlp.pipe(example.predicted for example in examples)
    for doc, example in zip(docs, examples, strict=True):
        yield Prediction.of_doc(doc), from_doc(example.reference)
