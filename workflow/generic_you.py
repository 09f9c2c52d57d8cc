"""The step that fits the part ``generic_you``: ``python -m workflow.generic_you --help``.

``generic_you.jsonl`` has model-labelled uses of *you* and *your*, drawn at random from QMSum's
meetings and GUM's training conversations and interviews. A line has a file of the data folder, the
start of its SHA-256, and its uses. A use is the number of a turn or sentence, the word's offset in
it, and whether it is generic. Gold clusters are no substitute, since they link a listener's *you*
to nothing where that listener never says *I*.
"""

import argparse
import json
import re
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import spacy
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from spacy_coref_rank.core.files import write_file
from spacy_coref_rank.output.confidence import Features, as_part, probability
from spacy_coref_rank.output.generic_you import LIKELY, PART, features

from .long_texts import read_long
from .sources import data_folder

LABELS = Path(__file__).with_suffix(".jsonl")
REGULARISATION = 0.5  # scikit-learn's C
FOLDS = 5
REACH = 200  # characters of a long turn that are parsed on each side of the word
_SENTENCE = re.compile(r"^# text = (.*)", re.MULTILINE)
_NOISE = re.compile(r" ?\{\w+\}| (?=[,.?!])")  # {vocalsound}, or a space before punctuation


class Use(NamedTuple):
    """A labelled *you* or *your*."""

    file: str
    features: Features
    is_generic: bool


def read_uses(data: Path, base: str) -> Iterator[Use]:
    """Yield the labelled uses, each with the evidence of its parse."""
    nlp = spacy.load(base)
    for doc, (file, offset, is_generic) in nlp.pipe(_passages(data), as_tuples=True):
        word = doc.char_span(offset, offset + 1, alignment_mode="expand")
        assert word is not None
        yield Use(file, features(word[0]), is_generic)


def _passages(data: Path) -> Iterator[tuple[str, tuple[str, int, bool]]]:
    for record in map(json.loads, LABELS.read_text(encoding="utf-8").splitlines()):
        text = read_long(data, record)
        if record["file"].endswith(".json"):
            passages = [turn["content"] for turn in json.loads(text)["meeting_transcripts"]]
        else:
            passages = _SENTENCE.findall(text)
        for number, at, is_generic in record["uses"]:
            before = _NOISE.sub("", passages[number][max(at - REACH, 0) : at]).lstrip()
            after = _NOISE.sub("", passages[number][at : at + REACH])
            yield before + after, (record["file"], len(before), is_generic)


def fit(uses: Sequence[Use]) -> Features:
    """Return the weight of each feature."""
    vectorizer = DictVectorizer(sparse=False)
    table = vectorizer.fit_transform([use.features for use in uses])
    model = LogisticRegression(C=REGULARISATION, fit_intercept=False, max_iter=1000)
    model.fit(table, [use.is_generic for use in uses])
    return dict(zip(vectorizer.feature_names_, model.coef_[0].tolist(), strict=True))


def report(uses: Sequence[Use]) -> str:
    """Return how many uses of each kind would stay, cross-validated by file."""
    folds = [zlib.crc32(use.file.encode()) % FOLDS for use in uses]
    stays: dict[bool, list[bool]] = {True: [], False: []}
    for fold in range(FOLDS):
        weights = fit([use for use, own in zip(uses, folds, strict=True) if own != fold])
        for use in (use for use, own in zip(uses, folds, strict=True) if own == fold):
            stays[use.is_generic].append(probability(use.features, weights) >= LIKELY)
    generic, others = (f"{sum(stays[label])} of {len(stays[label])}" for label in (True, False))
    return f"{generic} generic uses stay, and {others} others."


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the corpora's folder, unless COREF_DATA names it")
    parser.add_argument("base")
    parser.add_argument("output", type=Path, help="the folder to write the part into")
    args = parser.parse_args()
    uses = list(read_uses(data_folder(args.data), args.base))
    write_file(args.output / f"{PART}.npz", as_part(fit(uses)).to_bytes())
    print(report(uses))


if __name__ == "__main__":
    main()
