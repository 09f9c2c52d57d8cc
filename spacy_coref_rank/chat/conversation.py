"""A chat's last message and the excerpts of its history, analysed as one document."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from math import log

import numpy as np
from spacy.lang.en.stop_words import STOP_WORDS
from spacy.language import Language
from spacy.tokens import Doc, Token

from ..core.arrays import Array
from ..english.entity_types import ENTITY_TYPES
from ..pipeline import as_saved
from ..pipeline.coref_ranker import ranker_of
from ..readers.mapped import MappedText
from .history import Excerpt

Parse = Callable[[Language, Sequence[as_saved.Piece]], Iterable[Doc]]

_PLURAL_ENDING = re.compile(r"(?<=\w{3})(ies|es|[yes])$")
_LETTER = re.compile(r"(?<=\w )[A-HJ-Z]\b")  # tells "vitamin A" from "vitamin D"
_RAREST = 20_000  # the rank of a word that has no vector


def stems(text: str) -> frozenset[str]:
    """Return the content words of a text, in a form that is the same for singular and plural."""
    words = (word for word in re.findall(r"\w\w+|\d", text.lower()) if word not in STOP_WORDS)
    return frozenset([*(_PLURAL_ENDING.sub("", word) for word in words), *_LETTER.findall(text)])


class Conversation:
    """The resolver's view of a chat. ``docs`` holds the history, and then the last message."""

    def __init__(
        self,
        nlp: Language,
        history: list[Excerpt],
        question: MappedText,
        parse: Parse = as_saved.parse,
    ) -> None:
        ranker, own = ranker_of(nlp), as_saved.pieces_of(question)
        self.history, self.question = history, question
        self.docs = list(parse(nlp, [*(excerpt.piece for excerpt in history), *own]))
        self.history_docs = list(zip(history, self.docs, strict=False))
        self.question_docs = self.docs[len(history) :]
        self.starts = {doc: piece.start for doc, piece in zip(self.question_docs, own, strict=True)}
        for doc in self.docs:
            ranker.check(doc)
        self._analysis = ranker.analyse(self.docs, one_document=True)
        self.prediction = ranker.rank(self._analysis, self.docs)
        self.mentions = self._analysis.mentions
        # The rows of the mentions before this one belong to the history.
        self.first_own = int(self.prediction.doc.searchsorted(len(history)))
        # The content words of the last message, and of the history.
        self.asked = stems(question.prose)
        self.said = stems(" ".join(excerpt.piece.text for excerpt in history))

    @cached_property
    def links(self) -> list[dict[int, float]] | None:
        """For each mention, the encoder's scores of its antecedents; None without an encoder."""
        scores = self._analysis.pair_scores
        if scores is None:
            return None
        rows = zip(scores.antecedents.tolist(), scores.scores.tolist(), strict=True)
        return [{a: score for a, score in zip(*row, strict=True) if a >= 0} for row in rows]

    @cached_property
    def in_lower_case(self) -> set[str]:
        """The words that the chat writes in lower case somewhere."""
        return {word.text for doc in self.docs for word in doc if word.is_lower}

    def attribute(self, row: int | None, name: str) -> int:
        """Return a field of the mention table, or 0 for a phrase that the resolver lacks."""
        return 0 if row is None else int(self.mentions[name][row])

    def types(self, rows: Iterable[int | None]) -> dict[str, float]:
        """Return the ranker's mean probability of each of ``ENTITY_TYPES`` for some mentions."""
        types, known = self.prediction.columns.get("types"), [r for r in rows if r is not None]
        if types is None or not known:
            return dict.fromkeys(ENTITY_TYPES, 0.0)
        return dict(zip(ENTITY_TYPES, (types[known].mean(0) / 255).tolist(), strict=True))

    def rarity(self, token: Token) -> float:
        """Return a number from 0 for the commonest words to 1 for unknown ones."""
        rank = self._vector_row(token) or _RAREST
        return max(log(rank / 100) / log(_RAREST / 100), 0.0)

    def meaning(self, tokens: Iterable[Token]) -> Array:
        """Return the direction of the content words' static vectors."""
        rows = [self._vector_row(token) for token in tokens if not token.is_stop and token.is_alpha]
        return _direction(self._analysis.word_tables.vectors[rows])

    def meaning_in_context(self, tokens: Iterable[Token]) -> Array | None:
        """Return the direction of the encoder's vectors of some words, if there is an encoder."""
        if self._analysis.encoded is None:
            return None
        places = (self._word_numbers[token.doc].get(token.i) for token in tokens)
        return _direction(self._centred[[place for place in places if place is not None]])

    def as_a_mention(self, token: Token) -> tuple[float, float] | None:
        """Return the encoder's logits that a word is in a chain, and that it refers at all."""
        if (encoded := self._analysis.encoded) is None:
            return None
        return encoded.logits_of_word(self._word_numbers[token.doc][token.i])

    def _vector_row(self, token: Token) -> int:
        tables = self._analysis.word_tables
        return int(tables.entries["vector"][tables.rows.get(token.lower_, 0)])

    @cached_property
    def _centred(self) -> Array:
        vectors = self._analysis.encoded.vectors.of(slice(None))
        return vectors - vectors.mean(0)

    @cached_property
    def _word_numbers(self) -> dict[Doc, dict[int, int]]:
        words = self._analysis.words
        numbers: dict[Doc, dict[int, int]] = {doc: {} for doc in self.docs}
        places = zip(words.piece.tolist(), words.token.tolist(), strict=True)
        for number, (piece, token) in enumerate(places):
            numbers[self.docs[piece]][token] = number
        return numbers


def _direction(vectors: Array) -> Array:
    total = vectors.sum(0)
    return total / (np.linalg.norm(total) + 1e-6)
