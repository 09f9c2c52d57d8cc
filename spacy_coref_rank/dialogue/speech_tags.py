"""Tell speech from other quoted words, and find the tag that says who speaks."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..core.arrays import Array
from ..english.speech_words import (
    ADDRESSING_VERBS,
    OTHER_REPORTS,
    REPORTING_VERBS,
    SPEECH_VERBS,
    TAG_PARTICLES,
    UTTERANCE_NOUNS,
)
from ..mentions import schema as s
from ..syntax.forms import LOWER, SYMBOL
from ..syntax.labels import DEP, SUBJECT, TAG, VERB
from ..syntax.words import Words
from .quotation_marks import Marked, around_mark

MAX_TAG = 40  # words between a quotation and its verb
MAX_FILLERS = 3  # adverbs and the like, between a verb and its speaker
MAX_CLIMB = 4  # verbs above a verb without a subject: *he turned and began by saying*
MIN_SENTENCE = 4  # words, for untagged speech in the middle of a sentence

SENTENCE_ENDS = frozenset([".", "?", "!", "i."])  # the tokenizer takes *I.* for an initial
_LEADS_TO_SPEECH = frozenset(",:;-–—")
_BESIDE_VERB = TAG.among("RB MD")
_BEFORE_NAME = TAG.among("DT JJ NN NNP VBN HYPH")
_MAY_BE_VERB = TAG.among("VBD VBZ VBP VBN VB")  # the tagger often mistakes an inverted past tense
_MAY_ACT = (s.SUBJECT, s.OTHER_ROLE, s.APPOSITION, s.CONJUNCT)
_AUXILIARY = DEP.among("aux auxpass")


class Tag(NamedTuple):
    """A verb of speech (a word), with its speaker and listener (mentions, or -1)."""

    verb: int
    speaker: int
    listener: int = -1


@dataclass
class Quotation:
    """Quoted speech, in words and with its marks."""

    start: int
    end: int
    outer: int  # the quotation that holds this one, or -1
    tag: Tag | None


def find_speech(
    words: Words, mentions: Array, at_head: Array, paragraph: Array, marked: Sequence[Marked]
) -> list[Quotation]:
    """Return those of the marked ranges that are speech, and not a title, a term or irony."""
    reader = _TagReader(words, mentions, at_head, paragraph, marked)
    quotations: list[Quotation] = []
    around: list[int] = []
    for start, end in marked:
        while around and quotations[around[-1]].end <= start:
            around.pop()
        tag = reader.tag(start, end)
        if reader.has_words(start, end) and (tag or reader.reads_as_speech(start, end)):
            quotations.append(Quotation(start, end, around[-1] if around else -1, tag))
            around.append(len(quotations) - 1)
    return quotations


class _TagReader:
    """Reads tags by word order first and the parse second, since parsers misread *said Lydia*."""

    def __init__(
        self,
        words: Words,
        mentions: Array,
        at_head: Array,
        paragraph: Array,
        marked: Sequence[Marked],
    ) -> None:
        self.words, self.mentions, self.at_head = words, mentions, at_head
        self.paragraph = paragraph
        self.starts = np.ascontiguousarray(mentions["start"])
        self.subject = words.dependencies.first_child(SUBJECT[words.dep])
        self.marks = {word for start, end in marked for word in (start, end - 1)}
        self.start_of = {end - 1: start for start, end in marked}
        self.tags: dict[int, Tag] = {}  # by verb

    def has_words(self, start: int, end: int) -> bool:
        """Whether anything stands between two marks."""
        return end - start > 2 or len(self._lower(end - 1)) > 2

    def reads_as_speech(self, start: int, end: int) -> bool:
        """Whether untagged words stand and end as a sentence does."""
        is_punctuated = not self._ending(end).isalnum()
        if not self._before(start) and self._may_be_reported(start, end):
            return True
        if self._starts_clause(start):
            stands_alone = not self._follows(end - 1) and self._before(start) != ","
            in_list = self._before(start) == "," and not self._has_verb(start, end)
            return (is_punctuated or stands_alone or self._is_sentence(start, end)) and not in_list
        return is_punctuated and self._is_sentence(start, end)

    def tag(self, start: int, end: int) -> Tag | None:
        """Return the tag after a quotation, unless only the one before it has a verb of speech."""
        after = self._tag_after(start, end)
        if after and self._lower(after.verb) in SPEECH_VERBS:
            return after
        return self._tag_before(start, end) or after

    def _tag_after(self, start: int, end: int) -> Tag | None:
        """Read *"…," said Lydia* and *"…," Lydia said*."""
        ending, first = self._ending(end), end
        while self._follows(first - 1) and self._lower(first)[-1] in _LEADS_TO_SPEECH:
            ending, first = ",", first + 1
        if not self._follows(first - 1) or first in self.marks:
            return None
        is_lower = self.words.spelling(first).shape == LOWER
        if ending == "." and not is_lower and self._lower(first) != "i":
            return None
        # Where the sentence plainly goes on after a whole utterance, any verb is one of speech.
        goes_on = ending == "," or is_lower and not ending.isalnum()
        any_verb = goes_on and self._starts_clause(start)
        if ending.isalnum() and not self._starts_clause(start):
            return None
        tag = self._verb_first(first, any_verb) if is_lower else None
        tag = tag or self._speaker_first(first, any_verb, must_end=not goes_on)
        if tag:
            self.tags[tag.verb] = tag
        return tag

    def _tag_before(self, start: int, end: int) -> Tag | None:
        """Read *Lydia said, "…"*, and the second half of *"…," said Lydia, "…"*."""
        last = start - 1
        if last < 0 or self.words.document[last] != self.words.document[start]:
            return None
        ending = self._lower(last)[-1]
        announces = ending in _LEADS_TO_SPEECH or (
            self._lower(last) in REPORTING_VERBS
            or (self._lower(last) in SPEECH_VERBS and self._is_uttered(start, end))
        )
        if last in self.marks or ending in SENTENCE_ENDS or not (announces or self._follows(last)):
            return None
        if not announces and not self._may_be_reported(start, end):
            return None
        verbs = self._verbs_before(start, over_quotations=not announces)
        listed = SPEECH_VERBS if announces else REPORTING_VERBS
        for verb in verbs:
            if verb in self.tags and announces:
                return self.tags[verb]
            if self._lower(verb) in listed and (tag := self._tag_of(verb)):
                return tag
        if announces and self._follows(last) and self._is_sentence(start, end):
            # Any verb: *Lydia yawned, "…"*.
            main = [verb for verb in verbs if self.words.dep[verb] in (DEP["ROOT"], DEP["conj"])]
            tag = self._tag_of((main or verbs)[0]) if verbs else None
            return tag if tag and self._is_person(tag.speaker) else None
        return None

    def _verb_first(self, first: int, any_verb: bool) -> Tag | None:
        verb = self._skip(first, _BESIDE_VERB) if self._lower(first).endswith("ly") else first
        form = self._lower(verb)
        is_listed = form in SPEECH_VERBS or form == "according"
        is_verb = _MAY_BE_VERB[self.words.tag[verb]] or form.endswith("ed")
        if not (is_listed or (any_verb and is_verb)):
            return None
        word = verb + 1
        if self._lower(word) in TAG_PARTICLES or form == "according":
            word += 1
        speaker = self._mention_from(word)
        if speaker >= 0 and self._lower(self.mentions["head"][speaker]) in UTTERANCE_NOUNS:
            owner = self._owner(speaker)
            return Tag(verb, owner) if owner >= 0 else None
        if speaker < 0 or not (is_listed or self._may_be_person(speaker)):
            return None
        return Tag(verb, speaker, self._listener(int(self.mentions["head"][speaker]), False))

    def _speaker_first(self, first: int, any_verb: bool, must_end: bool) -> Tag | None:
        speaker = self._mention_from(first)
        if speaker < 0:
            return None
        mention = self.mentions[speaker]
        for word in (mention["head"] + 1, mention["end"], mention["end"] + 1, mention["verb"]):
            if not first < word < len(self.words):
                continue
            verb = self._main_verb(int(word))
            is_listed = self._lower(verb) in SPEECH_VERBS
            if is_listed and must_end and self._reports_something_else(verb):
                return None
            is_verb = VERB[self.words.tag[verb]] or self._lower(verb).endswith("ed")
            if is_listed or any_verb and is_verb and self._may_be_person(speaker):
                takes_listener = self._lower(verb) in ADDRESSING_VERBS
                return Tag(verb, speaker, self._listener(verb, takes_listener))
        return None

    def _reports_something_else(self, verb: int) -> bool:
        """Whether it is as in *"Go!" Tom said nothing* or *"Go!" Tom replied, "No."*."""
        following = self._lower(verb + 1)
        leads_on = following in _LEADS_TO_SPEECH and verb + 2 in self.marks
        return following in OTHER_REPORTS or leads_on

    def _main_verb(self, word: int) -> int:
        for _ in range(MAX_FILLERS):
            is_filler = _BESIDE_VERB[self.words.tag[word]] or _AUXILIARY[self.words.dep[word]]
            if not is_filler or self._lower(word) in SPEECH_VERBS or not self._follows(word):
                break
            word += 1
        return word

    def _verbs_before(self, start: int, over_quotations: bool) -> list[int]:
        """Return the verbs of the sentence that leads to ``start``, nearest first."""
        verbs, word = [], start - 1
        while word >= max(start - MAX_TAG, 0) and self._lower(word) not in SENTENCE_ENDS:
            if word in self.marks:
                if not over_quotations or self._before(word) in SENTENCE_ENDS:
                    break
                word = self.start_of.get(word, 0)
            elif word in self.tags or VERB[self.words.tag[word]]:
                verbs.append(word)
            if not self._follows(word - 1):
                break
            word -= 1
        return verbs

    def _tag_of(self, verb: int) -> Tag | None:
        """Find a verb's subject by the parse, or else right beside it."""
        above, speaker = verb, -1
        for _ in range(MAX_CLIMB):
            if above in self.tags:
                return self.tags[above]._replace(verb=verb)
            if self.words.dep[above] == DEP["relcl"]:
                speaker = self.at_head[self.words.head[above]]
                own = self.at_head[self.subject[above]]
                speaker = own if own >= 0 and self._is_person(own) else speaker
                break
            if self.subject[above] >= 0 or self.words.head[above] < 0:
                speaker = self.at_head[self.subject[above]]
                break
            above = int(self.words.head[above])
        if speaker < 0 or self.mentions["head"][speaker] > verb:
            speaker = self.at_head[verb - 1]
        if speaker < 0 and self._starts_clause(verb) and (tag := self._verb_first(verb, False)):
            return tag
        if speaker < 0 or not self._may_be_source(speaker):
            speaker = self._person_before(verb, otherwise=speaker)
        if speaker < 0 or self.words.dep[self.mentions["head"][speaker]] == DEP["nsubjpass"]:
            return None
        if self._lower(self.mentions["head"][speaker]) in UTTERANCE_NOUNS:
            speaker = max(self._owner(speaker), speaker)
        takes_listener = self._lower(verb) in ADDRESSING_VERBS
        return Tag(verb, int(speaker), self._listener(verb, takes_listener))

    def _person_before(self, verb: int, otherwise: int) -> int:
        """Return the nearest subject or name before a verb in its sentence, if it is a person."""
        for word in range(verb - 1, max(verb - MAX_TAG, -1), -1):
            if word in self.marks or self._lower(word) in SENTENCE_ENDS or not self._follows(word):
                break
            row = int(self.at_head[word])
            if row >= 0 and self._is_person(row) and self.mentions["role"][row] in _MAY_ACT:
                return row
        return otherwise

    def _listener(self, last: int, takes_object: bool) -> int:
        """Read *told Tom*, *said softly to Tom* and *said, turning to Tom* after word ``last``."""
        word = self._skip(last + 1, _BESIDE_VERB)
        if self._lower(word) == "," and self._lower(word + 1) in ("turning", "addressing"):
            takes_object, word = True, word + 2
        if self._lower(word) == "to":
            takes_object, word = True, word + 1
        listener = self._mention_from(word) if takes_object else -1
        return listener if listener >= 0 and self._may_be_person(listener) else -1

    def _mention_from(self, first: int) -> int:
        """Return the mention that starts at a word or after its epithets, or -1."""
        mentions = self.mentions
        for word in range(first, min(first + MAX_FILLERS + 1, len(self.words))):
            if word in self.marks or not self._follows(word - 1):
                break
            for row in range(*self.starts.searchsorted([word, word + 1])):  # the longest first
                if not self._runs_into_next_clause(row):
                    return row
            row = self.at_head[word]
            if row >= 0 and mentions["role"][row] != s.MODIFIER:
                return int(row)
            if not _BEFORE_NAME[self.words.tag[word]]:
                break
        return -1

    def _runs_into_next_clause(self, row: int) -> bool:
        """Whether a mention is a false coordination, as in *said Tom, and Mary laughed*."""
        mention = self.mentions[row]
        return mention["kind"] == s.COORDINATION and self._lower(mention["head"] + 1) != "and"

    def _owner(self, row: int) -> int:
        return int(self.mentions["possessor"][row])

    def _is_person(self, row: int) -> bool:
        return self.mentions["animacy"][row] == s.ANIMATE

    def _may_be_person(self, row: int) -> bool:
        mention = self.mentions[row]
        is_open = mention["kind"] in (s.NAME, s.THEY, s.ONE, s.COORDINATION)
        return bool(self._is_person(row) or mention["may_be_person"] or is_open)

    def _may_be_source(self, row: int) -> bool:
        """Whether a subject can say something, as a person, a firm or a report can."""
        mention = self.mentions[row]
        return bool(self._is_person(row) or mention["kind"] not in (s.ONE, s.THIS, s.BARE_SINGULAR))

    def _may_be_reported(self, start: int, end: int) -> bool:
        """Whether quoted words inside a sentence are more than one term or a title."""
        shapes = self.words.shape[start + 1 : end - 1]
        n_lower, n_words = np.count_nonzero(shapes == LOWER), np.count_nonzero(shapes != SYMBOL)
        return bool(n_words > 1 and 2 * n_lower >= n_words)

    def _has_verb(self, start: int, end: int) -> bool:
        return bool(VERB[self.words.tag[start:end]].any())

    def _is_sentence(self, start: int, end: int) -> bool:
        """Whether the quoted words are a capitalised clause, and no title."""
        if self.words.spelling(start + 1).shape == LOWER:
            return False
        is_long = end - start - 2 >= MIN_SENTENCE
        is_exclaimed = self._starts_clause(start) and self._lower(end - 2) in ("?", "!")
        return is_exclaimed or (
            is_long and self._may_be_reported(start, end) and self._has_verb(start, end)
        )

    def _is_uttered(self, start: int, end: int) -> bool:
        """Whether the words right after a verb of speech are speech, as in *Tom answered "No."*."""
        is_whole = self.words.spelling(start + 1).shape != LOWER and self._ending(end) in ".?!"
        return is_whole or self._is_sentence(start, end)

    def _ending(self, end: int) -> str:
        """Return the last character before a closing mark."""
        return (around_mark(self._lower(end - 1))[0] or self._lower(end - 2))[-1]

    def _starts_clause(self, word: int) -> bool:
        before = around_mark(self._lower(word))[0] or self._before(word)
        return not before or not (before[-1].isalnum() or before in "([")

    def _before(self, word: int) -> str:
        """Return the word before this one in its paragraph, or the empty string."""
        return self._lower(word - 1) if self._follows(word - 1) else ""

    def _follows(self, word: int) -> bool:
        """Whether another word follows this one in its paragraph."""
        paragraph = self.paragraph
        return 0 <= word < len(paragraph) - 1 and paragraph[word] == paragraph[word + 1]

    def _skip(self, word: int, tags: Array) -> int:
        return word + 1 if self._follows(word) and tags[self.words.tag[word]] else word

    def _lower(self, word: int) -> str:
        return self.words.spelling(word).lower if word < len(self.words) else " "
