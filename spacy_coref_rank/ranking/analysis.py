"""The stages before ranking, run on demand over one batch. Training and prediction share this."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from spacy.tokens import Doc

from ..annotations import storage
from ..core.arrays import Array, zero_table
from ..core.lazy import lazy
from ..core.spans import SpeakerSpan
from ..core.weights import Weights
from ..dialogue.quotations import Encoding
from ..dialogue.speaker_spans import find_speakers, with_speakers
from ..dialogue.speakers import add_dialogue
from ..dialogue.voices import LabelPlace
from ..english.word_tables import WordTables
from ..kernels.svm import TreeSvm
from ..mentions.attributes import describe
from ..mentions.events import mark_events, with_events
from ..mentions.finder import MentionFinder, Spans, given_spans
from ..mentions.known import KnownPhrases, with_phrases
from ..mentions.schema import MENTION
from ..names.finding import FoundNames, find_names
from ..names.identities import settle_identities, with_names
from ..syntax.focus_trees import FocusTrees
from ..syntax.forest import Forest, Phrases, uncrossed
from ..syntax.parser import Parser
from ..syntax.words import Words
from .known_entities import KnownEntities
from .pair_scores import PairScores


def anaphoricity_part(kernel: str) -> str:
    """Return the name of the weights of a kernel's classifier."""
    return "anaphoricity-" + kernel.replace("+", "-")


class Analysis:
    """A batch's words, trees and mentions. Each is computed when it is first asked for."""

    def __init__(
        self,
        words: Words,
        weights: Weights,
        *,
        phrases: Phrases | None = None,
        spans: Spans | None = None,
        speakers: Sequence[SpeakerSpan] = (),
        labels: Sequence[LabelPlace] = (),
        known: KnownPhrases | None = None,
        entities: KnownEntities | None = None,
        events: bool = False,
        tuned: bool = False,
        encoder: str | None = None,
    ) -> None:
        """With ``events``, verbs are mentions too.

        With ``tuned``, the model's tuned encoder is run, from ``encoder`` if that is given.
        """
        self.events, self.tuned, self.encoder = events, tuned, encoder
        self.words, self.weights, self.speakers, self.labels = words, weights, speakers, labels
        self.given_phrases, self.given_spans = phrases, spans
        # What filling the mention table also finds, for the passes after the decoder.
        self.identities: Any = None
        self.dialogue: Any = None
        self.known = known.matches(words) if known else []
        self.entities = entities  # those of the user's entries and rulers

    @classmethod
    def of_docs(
        cls,
        docs: Sequence[Doc],
        weights: Weights,
        *,
        mentions: str | None = None,
        known: KnownPhrases | None = None,
        entities: Callable[[Words], KnownEntities | None] | None = None,
        one_document: bool = False,
        events: bool = False,
        tuned: bool = False,
        encoder: str | None = None,
    ) -> "Analysis":
        """Take the trees, speakers and (under the key ``mentions``) mentions that the Docs have."""
        words = Words.from_docs(docs, one_document=one_document)
        speakers, labels = find_speakers(words, docs)
        spans = None
        if mentions is not None:
            start, end = _group_places(words, docs, mentions)[:2]
            spans = given_spans(words, start, end)
        return cls(
            words,
            weights,
            phrases=_given_phrases(words, docs, weights),
            spans=spans,
            speakers=speakers,
            labels=labels,
            known=known,
            entities=entities(words) if entities else None,
            events=events,
            tuned=tuned,
            encoder=encoder,
        )

    @lazy
    def phrases(self) -> Phrases:
        return self.given_phrases or self.weights.load("parser", Parser)(self.words)

    @lazy
    def forest(self) -> Forest:
        return Forest(self.words, self.phrases)

    @lazy
    def word_tables(self) -> WordTables:
        return self.weights.load("lexicon", WordTables)

    @lazy
    def encoded(self) -> Any:
        """What the tuned encoder says of the words; None for a model that has none."""
        if not self.tuned or "heads" not in self.weights:
            return None
        from .heads import load_heads

        return load_heads(self.weights, self.encoder).read(self.words)  # type: ignore[union-attr]

    @lazy
    def pair_scores(self) -> PairScores | None:
        return (
            self.encoded.pair_scores(self.mentions)
            if self.encoded is not None and len(self.mentions)
            else None
        )

    @lazy
    def encoding(self) -> Encoding | None:
        """What the attribution of quotations reads of the encoder."""
        if self.encoded is None or (links := self.pair_scores) is None:
            return None
        heads = np.unique(self.mentions["head"])
        return Encoding(heads, self.encoded.vectors.words[heads], links.antecedents, links.scores)

    def forget_word_vectors(self) -> None:
        """Free the encoder's output, which is large, after taking what ranking needs of it."""
        if self.encoded is not None and self.pair_scores is not None:
            self.encoded.forget_pointers()  # first, to make room for what is kept
            self.encoding = self.encoding if self.dialogue else None
            self.encoded = None

    @lazy
    def names(self) -> FoundNames:
        labels = [(label.name_start, label.name_end) for label in self.labels]
        scores = None if self.encoded is None else self.encoded.name_scores()
        found = find_names(self.words, self.weights, labels, scores)
        return self.entities.with_names(found) if self.entities else found

    @lazy
    def spans(self) -> Spans:
        if self.given_spans:
            return self.given_spans
        spans = self.weights.load("mentions", MentionFinder)(self.words)
        if self.encoded is not None:
            spans = self.encoded.corrected(spans)
        spans = with_names(self.words, spans, self.names)
        spans = with_speakers(self.words, spans, self.labels)
        spans = with_phrases(self.words, spans, self.known)
        if self.entities:
            spans = self.entities.with_matches(spans)
        return with_events(self.words, spans) if self.events else spans

    @lazy
    def mentions(self) -> Array:
        words, spans, tables = self.words, self.spans, self.word_tables
        if not len(spans.start):
            return zero_table(0, MENTION)
        names = self.names  # first, since known entries retag their words
        mentions, at_head = describe(words, self.forest, spans, tables, self.known)
        if self.events:
            mark_events(mentions, words.records)
        if self.entities:
            self.entities.describe(mentions)
        self.identities = settle_identities(mentions, names, self.weights)
        if self.entities:
            self.entities.link(mentions)
        self.dialogue = add_dialogue(mentions, words, at_head, self.speakers, self.labels)
        return mentions

    @lazy
    def trees(self) -> FocusTrees:
        return self._new_trees()

    def _new_trees(self) -> FocusTrees:
        return FocusTrees(self.words, self.forest, self.mentions)

    def anaphoricity(self, kernel: str) -> Array:
        """Each mention's probability of having an antecedent. The trees for it are not kept."""
        svm = self.weights.load(anaphoricity_part(kernel), TreeSvm.from_part)
        return svm.probabilities(svm.margins(self._new_trees(), len(self.mentions)))


def _places(words: Words, piece: int, offsets: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    chars = np.array(list(offsets), np.int64).reshape(-1, 2)
    start, end = words.at_chars(chars[:, 0], chars[:, 1], piece)
    return list(zip(start.tolist(), end.tolist(), strict=True))


def _group_places(words: Words, docs: Sequence[Doc], key: str) -> tuple[Array, Array, list[str]]:
    """The word spans and labels of a span group; spans of whitespace alone have no words."""
    places, labels = [], []
    for piece, doc in enumerate(docs):
        spans = (
            list(doc.ents)
            if key == "ents" and key not in doc.spans
            else storage.read_group(doc, key)
        )
        found = _places(words, piece, [(span.start_char, span.end_char) for span in spans])
        for (start, end), span in zip(found, spans, strict=True):
            if start < end:
                places.append((start, end))
                labels.append(span.label_)
    table = np.array(places, np.int64).reshape(-1, 2).T.copy()
    return table[0], table[1], labels


def _given_phrases(words: Words, docs: Sequence[Doc], weights: Weights) -> Phrases | None:
    """The Docs' trees, with the parser's for the sentences that have none."""
    if not any(storage.TREES in doc.spans for doc in docs):
        return None
    start, end, labels = _group_places(words, docs, storage.TREES)
    bare = ~np.isin(words.sentence, words.sentence[start])
    covered = (
        np.cumsum(
            np.bincount(start, minlength=len(words) + 1)
            - np.bincount(end, minlength=len(words) + 1)
        )[:-1]
        > 0
    )
    if (bare := bare & ~covered).any():
        parsed = weights.load("parser", Parser)(words)
        wanted = bare[parsed.start] & bare[parsed.end - 1]
        start, end = np.append(start, parsed.start[wanted]), np.append(end, parsed.end[wanted])
        labels += [parsed.names[label] for label in parsed.label[wanted]]
    # Retokenising can make phrases cross; the longer one stays, with its whole chain of labels.
    key = start * (len(words) + 1) + end
    kept = np.flatnonzero(np.isin(key, key[uncrossed(start, end, end - start)]))
    names, label = np.unique(np.array(labels, str), return_inverse=True)
    return Phrases(names.tolist(), label[kept], start[kept], end[kept])
