"""The workflow's step for the model of turn-taking: train it on LitBank, and score it there."""

from collections.abc import Iterator
from pathlib import Path

import spacy
from spacy.language import Language

from spacy_coref_rank.core.files import write_file
from spacy_coref_rank.corpora.litbank_quotations import read_excerpts
from spacy_coref_rank.dialogue.quotations.turn_taking import PART
from spacy_coref_rank.pipeline.coref_ranker import ranker_of
from spacy_coref_rank.training.quotations import Lesson, count_right, lesson_of, train_turn_taking


def train_quotations(data: Path, model: Path, base: str, output: Path) -> None:
    """Train on the clusters of the ranker in ``model``, and write into the folder ``output``."""
    nlp = spacy.load(base)
    nlp.add_pipe("coref_ranker", config={"pretrained": str(model)})
    turn_taking = train_turn_taking(list(_lessons(nlp, data, "train")))
    output.mkdir(parents=True, exist_ok=True)
    write_file(output / f"{PART}.npz", turn_taking.to_part().to_bytes())
    right, total = count_right(turn_taking, list(_lessons(nlp, data, "dev")))
    print(f"LitBank dev: {right} right of the {total} utterances that no name in a tag settles")


def _lessons(nlp: Language, data: Path, split: str) -> Iterator[Lesson]:
    ranker = ranker_of(nlp)
    for excerpt in read_excerpts(data / "litbank", split):
        if not excerpt.quotations:
            continue
        docs = [nlp(excerpt.text, disable=[ranker.name])]
        analysis = ranker.analyse(docs)
        if len(analysis.mentions):
            # Without its dialogue, ranking stops short of the attribution that is to be learned.
            dialogue, analysis.dialogue = analysis.dialogue, None
            prediction = ranker.rank(analysis, docs)
            analysis.dialogue = dialogue
            yield lesson_of(excerpt, analysis, prediction)
