"""A small tagger of names and their types, over the base pipeline's labels and the word tables.

It scores only the words that could be in a name. Each is described by its neighbours, by the run
of capitalised words that it lies in, and by how the rest of the document writes and labels it.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from ..core.arrays import Ints, Records, record_type, softmax
from ..core.errors import require_fit
from ..core.weights import Part
from ..learning.classifier import FeatureClassifier
from ..learning.features import Atoms
from ..syntax.forms import DIGITS, LOWER, SYMBOL
from ..syntax.labels import DEP, NOUN, PROPER, SUBJECT, TAG
from ..syntax.words import Words
from .entity_types import ENTITY_TYPES
from .name_tags import N_TAGS
from .word_tables import SUPERSENSES, WordTables

PART = "names"
N_OUTPUTS = N_TAGS + len(ENTITY_TYPES)

TEMPLATES = """
    own_word own_suffix own_shape+own_tag+opens own_entity+own_continues+next_continues own_dep
    own_class+opens own_hypernym own_entity+own_tag elsewhere+opens+own_shape voted
    previous_word previous_shape+previous_tag previous_class previous_entity+own_continues
    next_word next_shape+next_tag next_class next_entity+next_continues
    previous_shape+own_shape+next_shape previous_word+own_word own_word+next_word
    earlier_tag+earlier_shape later_tag+later_shape previous_word+earlier_shape
    next_word+later_shape breaks place+length
    first_word first_class+length first_hypernym first_entity+last_entity
    last_word last_suffix last_class+length last_hypernym last_tag+last_dep phrase
    before_word before_word+last_entity before_hypernym lead_word+before_word lead_class+before_tag
    after_word after_tag+beyond_tag after_hypernym beyond_word beyond_entity+after_word
    governor_word+last_dep governor_hypernym governor_entity+last_dep upper_word+governor_word
    described_word described_class described_hypernym
""".split()

# The first seven fields are the first columns of ``Words``.
_WORD = record_type(
    "lower", "suffix", "shape", "tag", "dep", "entity", "continues", "class", "hypernym"
)
_N_COPIED = 7
_CANDIDATE = record_type(
    # Words: this one, the two on either side of it, and the same for its run of capitals.
    *"own earlier previous next later first last lead before after beyond".split(),
    *"governor upper described".split(),  # the two words above the run, and the noun for it
    *"length phrase place opens breaks elsewhere voted".split(),
)
_MAX_GAP = 2  # small words between two capitalised ones, as in "Lord of the Rings"
_MAX_LENGTH = 5  # of a run, as a feature
_FUNCTION_WORD = TAG.among("CC DT EX IN MD PDT PRP PRP$ TO WDT WP WRB")
_SMALL_WORD = TAG.among("CC CD DT HYPH IN POS TO RP FW SYM XX . , : NN")
_PREDICATE, _APPOSITION, _CONJUNCT = DEP.codes("attr appos conj")
_IN_LOWER_CASE, _IN_MID_SENTENCE = 1, 2


class NameTagger:
    """The weights part ``names``."""

    def __init__(self, part: Part) -> None:
        self.classifier = FeatureClassifier.from_part(part)
        require_fit(self.classifier.n_out == N_OUTPUTS, f"{N_OUTPUTS} scores for each word")

    def __call__(self, words: Words, word_tables: WordTables) -> tuple[Ints, np.ndarray]:
        """Return the words that could be in a name, and the logits of their tags and types."""
        atoms = candidate_words(words, word_tables)
        if atoms is None:
            return np.empty(0, np.int64), np.empty((0, N_OUTPUTS), np.float32)
        return atoms.rows["own"], self.classifier.predict(atoms)


def probabilities(logits: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Split the tagger's logits into the probabilities of the tags and those of the types."""
    return softmax(logits[:, :N_TAGS]), softmax(logits[:, N_TAGS:])


def candidate_words(words: Words, word_tables: WordTables) -> Atoms | None:
    """Describe the words that could be in a name, or return None if there are none."""
    has_capital = np.array([form.text != form.text.lower() for form in words.forms], bool)
    capitals = (has_capital[words.form] | PROPER[words.tag]).nonzero()[0].tolist()
    capitals = [
        word
        for word, following in zip(capitals, [*capitals[1:], -1], strict=False)
        if following == word + 1 or not _has_capital_anyway(word, words, word_tables)
    ]
    if not capitals:
        return None
    rows = np.array(list(_Describer(words, word_tables, capitals).rows()), np.int64)
    return Atoms(np.ndarray(len(rows), _CANDIDATE, rows), _word_table(words, word_tables))


def _has_capital_anyway(word: int, words: Words, word_tables: WordTables) -> bool:
    """Recognise "I", and a sentence's first word if nothing suggests that it is a name."""
    tag = words.tag.item(word)
    if word and words.segment.item(word - 1) == words.segment.item(word):
        is_i = words.spelling(word).text == "I" and words.shape.item(word - 1) == LOWER
        return is_i and bool(_FUNCTION_WORD[tag])
    if _FUNCTION_WORD[tag] or NOUN[tag] or words.entity.item(word):
        return bool(_FUNCTION_WORD[tag])
    entry = word_tables.entry(word_tables.lookup(words).singular.item(word))
    return bool(entry.vector) and not entry.name_frequency


@lru_cache(maxsize=2)
def _lexical_features(word_tables: WordTables) -> Ints:
    """Return each entry's class, which says what kind of word or name it is, and its hypernym."""
    entries, supersense = word_tables.entries, word_tables.supersense
    as_noun = np.where(entries["sense"] == entries["name_sense"], 0, entries["sense"])
    kind = supersense[entries["name_sense"]] * len(SUPERSENSES) + supersense[as_noun]
    kind = (kind * 4 + (entries["name_frequency"] + 1) // 2) * 2 + (entries["vector"] > 0)
    hypernym = word_tables.hypernym[np.where(as_noun, as_noun, entries["name_sense"])]
    return np.stack([kind, hypernym], axis=1).astype(np.int64)


def _word_table(words: Words, word_tables: WordTables) -> Records:
    """Return a row for each word, and a last one of zeros for no word."""
    table = np.zeros((len(words) + 1, len(_WORD.names or ())), np.int64)
    table[:-1, :_N_COPIED] = words.columns[:_N_COPIED].T
    table[:, _N_COPIED:] = _lexical_features(word_tables)[word_tables.lookup(words).singular]
    return np.ndarray(len(table), _WORD, table)


class _Describer:
    """Makes the ``_CANDIDATE`` rows. It reads single values, since few words are candidates."""

    def __init__(self, words: Words, word_tables: WordTables, capitals: list[int]) -> None:
        self.words, self.word_tables, self.capitals = words, word_tables, capitals
        self.previous, self.next = words.records["previous"].item, words.records["next"].item
        self.labels: dict[tuple[int, int], Counter[int]] = defaultdict(Counter)
        self.in_mid_sentence: Counter[tuple[int, int]] = Counter()
        for word in capitals:
            self.labels[self._key(word)][words.entity.item(word)] += 1
            self.in_mid_sentence[self._key(word)] += not self._opens(word)
        is_lower = words.shape == LOWER
        self.in_lower_case = set(
            zip(words.document[is_lower].tolist(), words.lower[is_lower].tolist(), strict=True)
        )

    def _key(self, word: int) -> tuple[int, int]:
        return self.words.document.item(word), self.words.lower.item(word)

    def _opens(self, word: int) -> bool:
        """Return whether a word would have a capital whether or not it is a name."""
        before = self.previous(word)
        return before < 0 or self.words.spelling(before).lower in ('"', "'", ":", "-", "—", "*")

    def rows(self) -> Iterator[tuple[int, ...]]:
        """Yield the rows in text order: each run of capitals, with the small words next to it."""
        runs, done = self._runs(), -1
        for (first, last), (following, _) in zip(runs, [*runs[1:], (-1, -1)], strict=True):
            start = first - (first - 1 > done and self._is_number(first - 1))
            gap = range(last + 1, following)
            if 0 < len(gap) <= _MAX_GAP and all(map(self._is_small, gap)):
                done = following - 1
            else:
                done = last + (last + 1 != following and self._is_number(self.next(last)))
            of_run = self._of_run(first, last)
            for word in range(start, done + 1):
                place = (word > first) + 2 * (word < last) if first <= word <= last else 4
                yield self._row(word, of_run, place)

    def _runs(self) -> list[tuple[int, int]]:
        runs: list[tuple[int, int]] = []
        for word in self.capitals:
            if runs and runs[-1][1] == word - 1 and self.words.newlines.item(word) < 2:
                runs[-1] = runs[-1][0], word
            else:
                runs.append((word, word))
        return runs

    def _is_number(self, word: int) -> bool:
        return word >= 0 and self.words.shape.item(word) == DIGITS and self._is_small(word)

    def _is_small(self, word: int) -> bool:
        words = self.words
        is_inside = word + 1 < len(words) and words.newlines.item(word + 1) < 2
        return bool(
            words.continues_entity.item(word)
            or words.shape.item(word) in (SYMBOL, DIGITS)
            or _SMALL_WORD[words.tag.item(word)]
        ) and (is_inside or words.shape.item(word) == DIGITS and words.newlines.item(word) < 2)

    def _of_run(self, first: int, last: int) -> tuple[int, ...]:
        words, previous, following = self.words, self.previous, self.next
        before, after = previous(first), following(last)
        governor = words.head.item(last)
        upper = words.head.item(governor) if governor >= 0 else -1
        length, phrase = min(last - first + 1, _MAX_LENGTH), 0
        if 1 < length < _MAX_LENGTH:
            wording = " ".join(words.spelling(word).lower for word in range(first, last + 1))
            row = self.word_tables.rows.get(wording, 0)
            phrase = _lexical_features(self.word_tables).item(row, 0)
        places = first, last, previous(before), before, after, following(after), governor, upper
        return *places, self._noun_for(last, governor), length, phrase

    def _noun_for(self, head: int, governor: int) -> int:
        """Return the noun that says what a name is: its predicate, or one in apposition."""
        words, dep = self.words, self.words.dep.item(head)
        noun = words.records["appos"].item(head)
        if SUBJECT[dep] and governor >= 0:
            predicate = words.records["complement"].item(governor)
            if predicate >= 0 and words.dep.item(predicate) == _PREDICATE:
                noun = predicate
        elif dep in (_APPOSITION, _CONJUNCT):
            noun = governor
        return noun if noun >= 0 and NOUN[words.tag.item(noun)] else -1

    def _row(self, word: int, of_run: tuple[int, ...], place: int) -> tuple[int, ...]:
        words, key, opens = self.words, self._key(word), self._opens(word)
        before, after = self.previous(word), self.next(word)
        elsewhere = voted = 0
        if labels := self.labels.get(key):
            elsewhere = _IN_LOWER_CASE * (key in self.in_lower_case)
            elsewhere += _IN_MID_SENTENCE * (self.in_mid_sentence[key] > (not opens))
            voted = 1 + max(labels, key=labels.__getitem__) if labels.total() > 1 else 0
        ends_line = word + 1 == len(words) or words.newlines.item(word + 1) > 0
        breaks = (words.newlines.item(word) > 0) + 2 * ends_line
        beside = self.previous(before), before, after, self.next(after)
        return word, *beside, *of_run, place, opens, breaks, elsewhere, voted
