"""The step that fits a ranker's part ``replacements``, on documents that it was not trained on."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import numpy as np
import spacy
from spacy.language import Language

from ..annotations.prediction import Prediction
from ..core.arrays import Array
from ..core.files import write_file
from ..corpora.docs import from_doc
from ..corpora.document import Document
from ..output.confidence import LIKELY, PART, as_part
from ..training.parsed_corpus import ParsedCorpus
from ..training.replacements import Judged, are_enough, cross_validated, fit, judged, scored
from .sources import NON_COMMERCIAL, genre

MAX_WORDS = 40_000  # of each corpus
_THRESHOLDS = sorted({0.0, 0.3, 0.5, 0.6, LIKELY, 0.7, 0.8, 0.9})
_THIRD_PERSON = ("he or she", "it", "its", "they")


def calibrate(model: str, corpora: Sequence[str], base: str, cache: str, output: Path) -> None:
    """Write the part into the folder ``output``, and print how well it does on unseen documents.

    GUM's non-commercial texts are measured, but not fitted on.
    """
    nlp = spacy.blank("en")
    nlp.add_pipe("coref_ranker", config={"pretrained": model})
    fitted: list[Judged] = []
    measured: list[Judged] = []
    for corpus in corpora:
        for prediction, document in _predictions(nlp, corpus, base, cache):
            is_restricted = document.id.startswith("GUM_") and genre(document.id) in NON_COMMERCIAL
            (measured if is_restricted else fitted).extend(judged(prediction, document))
    if not are_enough(fitted):
        print(
            f"Too few documents have right and wrong replacements to fit on, so no {PART}.npz is "
            "written. A model without one borrows the bundled fast model's."
        )
        return
    calibration = fit(fitted)
    write_file(output / f"{PART}.npz", as_part(calibration).to_bytes())
    scores = np.concatenate([cross_validated(fitted), scored(measured, calibration)])
    _report([*fitted, *measured], scores)


def _predictions(
    nlp: Language, corpus: str, base: str, cache: str
) -> Iterator[tuple[Prediction, Document]]:
    examples = list(ParsedCorpus([corpus], [base], cache=cache)(nlp))
    n_words = np.cumsum([len(example.predicted) for example in examples])
    examples = list(islice(examples, int(n_words.searchsorted(MAX_WORDS)) + 1))
    docs = nlp.pipe(example.predicted for example in examples)
    for doc, example in zip(docs, examples, strict=True):
        yield Prediction.of_doc(doc), from_doc(example.reference)


def _report(examples: Sequence[Judged], scores: Array) -> None:
    is_right = np.array([example.is_right for example in examples], np.bool_)
    counts = np.array([any(k in e.features for k in _THIRD_PERSON) for e in examples], np.bool_)
    print("Third-person pronouns, cross-validated:\nmin_score   made  right  mean score")
    for threshold in _THRESHOLDS:
        made = counts & (scores >= threshold)
        if made.any():
            right, mean = is_right[made].mean(), scores[made].mean()
            print(f"{threshold:9.2f} {made.sum():6} {right:6.1%} {mean:11.1%}")
