"""The step that trains the part ``names``: ``python -m workflow.name_tagger --help``."""

from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

import numpy as np
import spacy
import typer
from spacy.tokens import DocBin
from thinc.api import fix_random_seed

from spacy_coref_rank.core.files import write_file
from spacy_coref_rank.core.weights import Part, Weights
from spacy_coref_rank.encoder.heads import TunedEncoder
from spacy_coref_rank.encoder.word_vectors import WordVectors
from spacy_coref_rank.english.name_tagger import PART
from spacy_coref_rank.english.word_tables import WordTables
from spacy_coref_rank.syntax.words import Words
from spacy_coref_rank.training.gold import Sample
from spacy_coref_rank.training.name_tagger import Lesson, examples_of, train_name_tagger
from spacy_coref_rank.training.parsed_corpus import ParsedCorpus
from spacy_coref_rank.training.tuning.name_targets import name_targets


def marked_lessons(corpora: Sequence[str], base: str, cache: str) -> Iterator[Lesson]:
    """Yield the documents of corpora that mark names."""
    for example in ParsedCorpus(corpora, [base], cache=cache)(spacy.blank("en")):
        sample = Sample.of(example)
        if targets := name_targets(sample):
            yield Lesson(sample.words, targets.tags, targets.types)


def taught_lessons(shards: Sequence[Path], teacher: Path) -> Iterator[Lesson]:
    """Yield the texts that a teacher has encoded, each shard as one lesson with its names."""
    encoder, vocab = Weights.open(teacher).load("heads", TunedEncoder), spacy.blank("en").vocab
    for shard in shards:
        arrays = Part.from_bytes(shard.read_bytes(), str(shard)).arrays
        words = Words.from_docs(DocBin().from_bytes(arrays["docs"].tobytes()).get_docs(vocab))
        vectors = WordVectors(arrays["words"], arrays["pointers"])
        yield Lesson(words, *(x.astype(np.float16) for x in encoder.name_scores(vectors, words)))


def main(
    output: Path,
    corpora: list[str],
    lexicon: str = "fast",
    teacher: Path = Path("assets/teacher"),
    labelled: Path = Path("corpus/labelled"),
    base: str = "en_core_web_sm",
    cache: str = "corpus/parsed",
    epochs: int = 5,
) -> None:
    """Train the name tagger on the corpora and the teacher's labels, into the folder OUTPUT."""
    fix_random_seed(0)
    lessons = chain(
        marked_lessons(corpora, base, cache),
        taught_lessons(sorted(labelled.glob("*.npz")), teacher),
    )
    examples = examples_of(lessons, Weights.open(lexicon).load("lexicon", WordTables))
    write_file(output / f"{PART}.npz", train_name_tagger(examples, epochs).to_bytes())


if __name__ == "__main__":
    typer.run(main)
