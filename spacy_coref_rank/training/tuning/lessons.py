"""A training document as the heads see it: windows, mentions, and what its corpus says of them."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
import spacy
from spacy.training import Example

from ...core.arrays import Array, zero_table
from ...core.weights import Weights
from ...encoder.head_inputs import MAX_WIDTH, MentionTable, View, is_pointing, mention_table, views
from ...encoder.pieces import to_pieces
from ...encoder.word_vectors import WordVectors
from ...mentions.finder import head_words
from ...mentions.schema import MENTION
from ...syntax.labels import DEP, PROPER, TAG, VERB
from ...syntax.words import Words
from ..augment import swapped
from ..gold import NO_CLUSTER, UNJUDGED, Layer, Sample
from ..parsed_corpus import ParsedCorpus
from .name_targets import NameTargets, name_targets
from .recipe import SCHEMES, Recipe, Source

# Verbs that corefer are added as mentions, so some that do not must be too.
_OTHER_VERBS = 0.08
_SECOND_SCHEME_WEIGHT = 0.5
_AUXILIARY = DEP.among("aux auxpass amod")
_PRONOUN = TAG.among("PRP PRP$")


class Labels(NamedTuple):
    """What one scheme says about a lesson's mentions."""

    scheme: int
    weight: float
    cluster: Array  # or NO_CLUSTER, or UNJUDGED
    # A pronoun whose antecedent is marked refers to no unmarked noun phrase, even in a corpus
    # that is silent about those.
    settled_pronoun: Array
    is_pronoun: Array

    def judged_pairs(self, table: MentionTable) -> tuple[Array, Array]:
        """For each mention and each earlier one: whether they surely corefer, and surely do not."""
        marked, alone = self.cluster >= 0, self.cluster == NO_CLUSTER
        same = (self.cluster[:, None] == self.cluster) & marked
        known = (marked[:, None] & marked) | alone[:, None] | alone
        known |= self.settled_pronoun[:, None] & ~self.is_pronoun
        # A name and the phrase around it may stand for one marked mention, which is no link.
        within = (table.start[:, None] < table.end) & ~self.is_pronoun[:, None]
        return np.tril(same & ~within, -1), np.tril(known & ~same, -1)


@dataclass
class Lesson:
    """One document, ready for a step."""

    views: list[View]
    paragraph: Array  # of each word
    shape: Array
    mentions: MentionTable
    labels: list[Labels] = field(default_factory=list)
    # [targets, words, MAX_WIDTH]: the gold mentions by start and width, if all are marked.
    spans: Array | None = None
    names: NameTargets | None = None
    teacher: WordVectors | None = None  # in place of the three above

    @property
    def n_pieces(self) -> int:
        """The size of the encoder's input."""
        return sum(len(view.ids) for view in self.views)


def _span_targets(sample: Sample) -> Array | None:
    if sample.gold.coverage != "full" or not sample.gold.entities:
        return None

    def marked(layer: Layer) -> Array:
        table = np.zeros((len(sample.words), MAX_WIDTH), bool)
        fits = layer.end - layer.start <= MAX_WIDTH
        table[layer.start[fits], (layer.end - layer.start - 1)[fits]] = True
        return table

    chained = marked(sample.chains)
    return np.stack([chained, chained | marked(sample.entities)])


def _with_missed(sample: Sample, found: Array) -> Array:
    """The finder's mentions, with the gold ones that it missed and a sample of other verbs."""
    words, gold = sample.words, sample.chains
    missed = np.setdiff1d(np.arange(len(gold.start), dtype=np.int64), sample.match(gold, found))
    start, end = gold.start[missed], gold.end[missed]
    head = head_words(words, start, end)
    verbs = np.flatnonzero(VERB[words.tag] & ~_AUXILIARY[words.dep])
    verbs = np.setdiff1d(verbs, np.concatenate([head, found["head"]]))
    verbs = verbs[np.random.random(len(verbs)) < _OTHER_VERBS]
    added = np.zeros(len(missed) + len(verbs), found.dtype)
    added["start"], added["end"] = np.append(start, verbs), np.append(end, verbs + 1)
    added["head"] = np.append(head, verbs)
    mentions = np.concatenate([found, added])
    return mentions[np.lexsort((-mentions["end"], mentions["start"]))]


def _never_chained(words: Words, mentions: Array) -> Array:
    """What OntoGUM hardly ever links: a predicate, and "John" in "John Smith"."""
    head = mentions["head"]
    is_predicate = (words.dep[head] == DEP["attr"]) & ~(PROPER | _PRONOUN)[words.tag[head]]
    before_name = PROPER[words.tag.take(head + 1, mode="clip")]
    return is_predicate | (words.dep[head] == DEP["compound"]) & before_name


def _labels(sample: Sample, mentions: Array, source: Source) -> list[Labels]:
    """The corpus's own judgements first, and then what else is known in another scheme."""
    if source.scheme is None:
        return []
    is_pronoun = _PRONOUN[sample.words.tag[mentions["head"]]]

    def labels(scheme: str, weight: float, cluster: Array) -> Labels:
        with_noun = np.isin(cluster, cluster[~is_pronoun & (cluster >= 0)])
        return Labels(SCHEMES.index(scheme), weight, cluster, is_pronoun & with_noun, is_pronoun)

    own, lighter = sample.clusters_of(mentions), source.weight * _SECOND_SCHEME_WEIGHT
    if sample.gold.coverage == "full":
        found = [labels(source.scheme, source.weight, own)]
        if sample.gold.entities:
            native = sample.entities
            cluster = np.append(native.cluster, NO_CLUSTER)[sample.match(native, mentions)]
            found.append(labels("gum", lighter, cluster))
        return found
    # Untold, the heads would link these in any text that looks like this corpus.
    never = _never_chained(sample.words, mentions)
    if source.scheme == "ontogum":
        unmarked = sample.match(sample.chains, mentions) < 0
        return [labels("ontogum", source.weight, np.where(never & unmarked, NO_CLUSTER, own))]
    implied = np.where(never, NO_CLUSTER, UNJUDGED)
    return [labels(source.scheme, source.weight, own), labels("ontogum", lighter, implied)]


class Lessons(ABC):
    """A corpus's lessons. Each is made when it is asked for."""

    def __init__(self, recipe: Recipe, tokenizer: object) -> None:
        self._recipe, self._tokenizer = recipe, tokenizer

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def lesson(self, number: int, swap: bool = False) -> Lesson: ...

    def between(self, start: float, end: float) -> list[tuple[int, bool]]:
        """The documents from one place in the passes to another, and whether each is swapped."""
        order = np.random.default_rng(self._recipe.seed).permutation(len(self)).tolist()
        places = range(round(start * len(self)), round(end * len(self)))
        return [(order[place % len(self)], place // len(self) % 2 == 1) for place in places]

    def _views(self, words: Words) -> list[View]:
        pieces = to_pieces(words, slice(0, len(words)), self._tokenizer)
        return list(views(pieces, is_pointing(words), self._recipe.shape.windowing))


class GoldLessons(Lessons):
    """The lessons of a corpus that has labels of its own."""

    def __init__(self, source: Source, recipe: Recipe, finder: Weights, tokenizer: object) -> None:
        if source.scheme not in (*SCHEMES, None):
            raise ValueError(f"{source.path}: the scheme must be one of {', '.join(SCHEMES)}.")
        super().__init__(recipe, tokenizer)
        self._source, self._finder = source, finder
        self._lessons: dict[tuple[int, bool], Lesson] = {}

    @cached_property
    def _examples(self) -> list[Example]:
        recipe = self._recipe
        corpus = ParsedCorpus([self._source.path], [recipe.base], cache=recipe.parse_cache)
        return list(corpus(spacy.blank("en")))[: self._source.documents]

    def __len__(self) -> int:
        return len(self._examples)

    def lesson(self, number: int, swap: bool = False) -> Lesson:
        """A document's lesson; with ``swap``, every *he* is a *she* and back."""
        if (number, swap) not in self._lessons:
            np.random.seed(number)  # a resumed run must draw the same names and verbs
            sample = Sample.of(self._examples[number])
            analysis = sample.analysis(self._finder)
            spans = _span_targets(sample)
            mentions = analysis.mentions if self._source.scheme else zero_table(0, MENTION)
            if spans is not None:
                mentions = _with_missed(sample, mentions)
            words = swapped(analysis).words if swap else sample.words
            self._lessons[number, swap] = Lesson(
                self._views(words),
                words.paragraph,
                words.shape,
                mention_table(words, mentions["start"], mentions["end"], mentions["head"]),
                _labels(sample, mentions, self._source),
                spans,
                name_targets(sample),
            )
        return self._lessons[number, swap]
