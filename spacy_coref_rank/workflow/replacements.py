"""The step that fits a ranker's part ``replacements``, on documents that it was not trained on."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

import numpy as np
import spacy
from spacy.language import Language

from ..annotations.prediction import Prediction
from ..core.files import write_file
from ..corpora.docs import from_doc
from ..corpora.document import Document
from ..output.confidence import DEFAULT_MIN_SCORE, LIKELY, PART, as_part
from ..training.parsed_corpus import ParsedCorpus
from ..training.replacements import (
    Judged,
    are_enough,
    cross_validated,
    f_half,
    fit,
    judged,
    replaceable,
    scored,
)
from .sources import NON_COMMERCIAL, genre

MAX_WORDS = 40_000  # of each corpus
_DEFAULTS = [round(LIKELY + step / 50, 2) for step in range(11)]
_PRONOUNS = ("he or she", "it", "its", "they")  # the features that say what is replaced


def calibrate(
    model: str, corpora: Sequence[str], base: str, cache: str, output: Path, least_right: float
) -> None:
    """Write the part into the folder ``output``, and print how well it does on unseen documents.

    GUM's non-commercial texts are measured, but not fitted on.
    """
    nlp = spacy.blank("en")
    nlp.add_pipe("coref_ranker", config={"pretrained": model})
    pairs = (pair for corpus in corpora for pair in _predictions(nlp, corpus, base, cache))
    fit_to(pairs, output, least_right)


def fit_to(pairs: Iterable[tuple[Prediction, Document]], output: Path, least_right: float) -> None:
    """Fit and write the part, from predictions and their gold documents.

    The default ``min_score`` is the one with the best F0.5 on the fully annotated documents, of
    those at which the share ``least_right`` of the edits is right. If none is, it is the highest.
    """
    fitted: list[Judged] = []
    measured: list[Judged] = []
    possible: dict[str, int] = {}  # by document
    for prediction, document in pairs:
        is_restricted = document.id.startswith("GUM_") and genre(document.id) in NON_COMMERCIAL
        (measured if is_restricted else fitted).extend(judged(prediction, document))
        if document.coverage == "full":
            possible[document.id] = replaceable(document)
    if not are_enough(fitted):
        print(
            f"Too few documents have right and wrong replacements to fit on, so no {PART}.npz is "
            "written. A model without one borrows the bundled fast model's."
        )
        return
    calibration = fit(fitted)
    scores = [*cross_validated(fitted).tolist(), *scored(measured, calibration)]
    outcomes = [
        (score, example.is_right)
        for score, example in zip(scores, [*fitted, *measured], strict=True)
        if example.document in possible and not example.features.keys().isdisjoint(_PRONOUNS)
    ]
    calibration[DEFAULT_MIN_SCORE] = _best_min_score(outcomes, sum(possible.values()), least_right)
    write_file(output / f"{PART}.npz", as_part(calibration).to_bytes())


def _predictions(
    nlp: Language, corpus: str, base: str, cache: str
) -> Iterator[tuple[Prediction, Document]]:
    examples = list(ParsedCorpus([corpus], [base], cache=cache)(nlp))
    n_words = np.cumsum([len(example.predicted) for example in examples])
    examples = list(islice(examples, int(n_words.searchsorted(MAX_WORDS)) + 1))
    docs = nlp.pipe(example.predicted for example in examples)
    for doc, example in zip(docs, examples, strict=True):
        yield Prediction.of_doc(doc), from_doc(example.reference)


def _best_min_score(
    outcomes: Sequence[tuple[float, bool]], possible: int, least_right: float
) -> float:
    """Print how each default would do, given each edit's score and whether it is right."""
    print("Third-person pronouns, cross-validated:\nmin_score   made  right   F0.5")
    merits = {}
    for least in _DEFAULTS:
        made = [is_right for score, is_right in outcomes if score >= least]
        right = made.count(True)
        share, merit = right / max(len(made), 1), f_half(right, len(made), possible)
        print(f"{least:9.2f} {len(made):6} {share:6.1%} {merit:6.1%}")
        if share >= least_right:
            merits[least] = merit
    return max(merits, key=merits.__getitem__, default=_DEFAULTS[-1])
