"""A teacher's view of unlabelled text, kept in shards, and the lessons that a student makes of it.

A shard holds parsed texts, the teacher's mentions and its ``WordVectors``. All of its scores follow
from those through its heads, which cost little. No piece of a tokenizer is stored, so students with
different tokenizers share the shards.
"""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import spacy
from spacy.tokens import DocBin

from ...core.arrays import Array, offsets_of
from ...core.files import write_file
from ...core.weights import Part, Weights
from ...corpora.files import read_corpus
from ...encoder.head_inputs import is_pointing, mention_table
from ...encoder.word_vectors import WordVectors
from ...ranking.analysis import Analysis
from ...syntax.words import Words
from ..parsed_corpus import load_base
from .lessons import Lesson, Lessons
from .recipe import Recipe, Texts

SHARD_WORDS = 20_000
_PARSED = ("ORTH", "SPACY", "TAG", "POS", "HEAD", "DEP", "ENT_IOB", "ENT_TYPE")
_PLACE_FIELDS = ("start", "end", "head")


@cache
def _whole_teacher(teacher: str, finder: str) -> Weights:
    """A teacher may be only its heads and their mixing, and takes the rest from ``finder``."""
    weights = Weights.open(teacher)
    weights.fill(Weights.open(finder))
    return weights


@dataclass(frozen=True)
class Shard:
    """Some texts, and the file for their labels. Calling it writes the file."""

    texts: Sequence[str]
    teacher: str
    finder: str
    base: str
    file: Path

    def __call__(self) -> None:
        docs = list(load_base(self.base).pipe(self.texts, batch_size=16))
        weights = _whole_teacher(self.teacher, self.finder)
        analysis = Analysis.of_docs(docs, weights, events=True, tuned=True)
        arrays = {
            "docs": np.frombuffer(DocBin(_PARSED, docs=docs).to_bytes(), np.uint8),
            "mentions": np.stack([analysis.mentions[field] for field in _PLACE_FIELDS], 1),
            **analysis.encoded.vectors._asdict(),
        }
        write_file(self.file, Part({}, arrays).to_bytes())


def shards_of(texts: Texts, recipe: Recipe) -> Iterator[Shard]:
    """Yield the shards of a random choice of a corpus's documents.

    A file is named for all that decides its content, so that no stale one is ever read.
    """
    teacher = str(recipe.teacher)
    maker = hashlib.sha256(recipe.base.encode())
    for part in ("heads", "mixing", "mentions"):
        maker.update(_whole_teacher(teacher, recipe.finder).data(part))
    for batch in _batches(texts):
        digest = maker.copy()
        digest.update(repr(batch).encode())
        file = Path(recipe.label_cache, f"{digest.hexdigest()[:24]}.npz")
        yield Shard(batch, teacher, recipe.finder, recipe.base, file)


def _batches(texts: Texts) -> Iterator[list[str]]:
    every = [document.text for document in read_corpus(Path(texts.path)) if document.text.strip()]
    shuffled = [every[i] for i in np.random.default_rng(0).permutation(len(every))]
    words_before = offsets_of([len(text.split()) for text in shuffled])[:-1]
    shard = words_before[words_before < texts.words] // SHARD_WORDS
    for number in np.unique(shard):
        yield [shuffled[i] for i in np.flatnonzero(shard == number)]


class _Labelled(NamedTuple):
    """One document of a shard."""

    words: Words
    mentions: Array  # [mentions, start or end or head]
    vectors: WordVectors


def _read_shard(file: Path) -> Iterator[_Labelled]:
    if not file.exists():
        raise OSError(f"The teacher's labels in {file} are missing. Run the step 'label' first.")
    arrays = Part.from_bytes(file.read_bytes(), str(file)).arrays
    docs = DocBin().from_bytes(arrays["docs"].tobytes()).get_docs(spacy.blank("en").vocab)
    by_document = [Words.from_docs([doc]) for doc in docs]
    word_ranges = pairwise(offsets_of([len(words) for words in by_document]))
    pronoun_ranges = pairwise(offsets_of([is_pointing(words).sum() for words in by_document]))
    mentions = arrays["mentions"]
    for words, own, pronouns in zip(by_document, word_ranges, pronoun_ranges, strict=True):
        yield _Labelled(
            words,
            mentions[slice(*mentions[:, 0].searchsorted(own))] - own[0],
            WordVectors(arrays["words"][slice(*own)], arrays["pointers"][slice(*pronouns)]),
        )


class TaughtLessons(Lessons):
    """The lessons of a corpus that the teacher has labelled."""

    def __init__(self, texts: Texts, recipe: Recipe, tokenizer: object) -> None:
        super().__init__(recipe, tokenizer)
        self._texts = texts

    @cached_property
    def _documents(self) -> list[_Labelled]:
        shards = shards_of(self._texts, self._recipe)
        return [document for shard in shards for document in _read_shard(shard.file)]

    def __len__(self) -> int:
        return len(self._documents)

    def lesson(self, number: int, swap: bool = False) -> Lesson:
        """A document's lesson. It is never swapped, since the teacher has read only this text."""
        words, mentions, vectors = self._documents[number]
        table = mention_table(words, *np.ascontiguousarray(mentions.T))
        return Lesson(self._views(words), words.paragraph, words.shape, table, teacher=vectors)
