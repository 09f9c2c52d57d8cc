"""Features that point to one utterance's speaker or addressee: its tag, its beats and its words.

A *beat* is a sentence of narration beside a quotation, such as *Lydia shut the door*.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...annotations.prediction import Prediction
from ...core.arrays import Array, mix, string_id
from ...english.speech_words import FACING_WORDS, FEMALE_ADDRESS, MALE_ADDRESS, THE_OTHER
from ...english.titles import TITLE_OF
from ...english.word_tables import FEMALE, MALE, UNKNOWN
from ...mentions import schema as s
from .conversation import Conversation
from .occurrences import Occurrences
from .people import NOBODY
from .presence import Feature, occurrences, rivals_since, words_since
from .utterances import GAPS, LONG

SURE = 0.9  # the ranker's probability for a tag's pronoun
MIN_REGULAR = 2  # tags that name a regular speaker
NEAR_WORDS = 40  # between an utterance and a beat that is close to it


class Beats(NamedTuple):
    """The subjects of the beats around each utterance, as mentions or -1."""

    before: Array
    after: Array
    own: Array  # of an untagged utterance: the one of those two that is in its paragraph


def find_beats(talk: Conversation) -> Beats:
    """Return the first subject of the last sentence before each utterance, and the next subject."""
    mentions, paragraph = talk.mentions, talk.paragraph
    rows = talk.narrated[mentions["role"][talk.narrated] == s.SUBJECT]
    rows = np.append(rows[~np.isin(rows, talk.tag)], -1)
    head, segment = mentions["head"][rows[:-1]], mentions["segment"][rows[:-1]]
    first, last = head.searchsorted(talk.last_end), head.searchsorted(talk.start) - 1
    opening = np.maximum(segment.searchsorted(np.append(segment, 0)[last]), first)
    before = np.where(last >= first, rows[opening], -1)
    following = head.searchsorted(talk.end)
    after = np.where(following < head.searchsorted(talk.next_start), rows[following], -1)
    leads = (before >= 0) & (paragraph[mentions["head"][before]] == paragraph[talk.start])
    follows = (after >= 0) & (paragraph[mentions["head"][after]] == paragraph[talk.end - 1])
    own = np.select([talk.tag >= 0, leads, follows], [-1, before, after], -1)
    return Beats(before, after, own)


def cue_features(talk: Conversation, beats: Beats, prediction: Prediction) -> Iterator[Feature]:
    """Yield the features. ``prediction`` has the ranker's options for each mention."""
    referents = _Referents(talk, prediction)
    yield from _tag(talk, referents, prediction)
    yield from _beats(talk, beats, referents)
    yield from _vocatives(talk, referents)
    yield from _only_pair(talk)
    yield from _talk_of(talk)


def _rows(condition: Array, rows: Array) -> Array:
    return np.where(condition, rows, -1)


class _Referents:
    """Evidence of which candidate a pronoun or a description means, beside the ranker's choice."""

    def __init__(self, talk: Conversation, prediction: Prediction) -> None:
        self.talk, self.prediction = talk, prediction
        mentions, people = talk.mentions, talk.people
        names = talk.narrated[people.is_naming[talk.narrated]]
        self.names = occurrences(talk, names)
        self.subjects = occurrences(talk, names[mentions["role"][names] == s.SUBJECT])
        rows = talk.rows[s.IS_NOMINAL[mentions["kind"][talk.rows]]]
        rows = rows[people.is_person[people.cluster[rows]]]
        is_name = mentions["kind"][rows] == s.NAME  # whose title is its first word
        word = np.where(is_name, mentions["start"][rows], mentions["head"][rows])
        self.wordings = np.sort(mix(people.cluster[rows], self._nouns(word)))

    def _nouns(self, word: Array) -> Array:
        """Return a hash of each word, which is the same for *Dr.* and *doctor*."""
        forms, form = np.unique(self.talk.words.form[word], return_inverse=True)
        lowers = [self.talk.words.forms[at].lower for at in forms.tolist()]
        hashes = [string_id(TITLE_OF[x].word if x in TITLE_OF else x) for x in lowers]
        return np.array(hashes, np.int64)[form]

    def shares_noun(self, rows: Array) -> Array:
        """Return whether another mention of each candidate has this one's noun or title."""
        talk = self.talk
        keys = mix(talk.candidates, self._nouns(talk.mentions["head"][rows])[:, None])
        times = self.wordings.searchsorted(keys, "right") - self.wordings.searchsorted(keys)
        return (times > talk.is_cluster_of(rows)) & (rows >= 0)[:, None]

    def other_gender(self, rows: Array) -> Array:
        """Return whether each candidate is a man where the mention is a woman, or the reverse."""
        own = self.talk.field("gender", rows)[:, None]
        theirs = self.talk.people.gender[self.talk.candidates]
        return ((own == MALE) & (theirs == FEMALE)) | ((own == FEMALE) & (theirs == MALE))

    def features(self, what: str, rows: Array) -> Iterator[Feature]:
        """Yield the evidence about one mention of each utterance, under names that say ``what``."""
        talk, people, has_one = self.talk, self.talk.people, (rows >= 0)[:, None]
        is_chosen, head = talk.is_cluster_of(rows), talk.mentions["head"][rows]
        is_named = people.is_named[talk.candidates]
        yield f"cluster of {what}", is_chosen
        yield f"cluster of {what}, named", is_chosen & is_named
        is_fresh = words_since(talk, self.names, head) <= NEAR_WORDS
        yield f"cluster of {what}, named just before", is_chosen & is_fresh
        options = people.cluster[np.maximum(self.prediction.antecedents[rows], -1)]
        is_option = talk.candidates[:, :, None] == options[:, None, :]
        chance = (is_option * self.prediction.probabilities[rows][:, None, :]).sum(2)
        yield f"the ranker's probability for {what}", has_one * np.sqrt(chance)
        yield f"other gender than {what}", self.other_gender(rows)
        yield f"narrator, for {what}", has_one & people.is_narrator[talk.candidates]
        yield f"unnamed, for {what}", has_one & ~is_named
        for how, found in (("name", self.names), ("named subject", self.subjects)):
            last = found.last(talk.candidates, head[:, None])
            is_latest = has_one & (rivals_since(talk, last, same_gender=True) == 0)
            yield f"last {how} of its gender before {what}", is_latest
            is_since = last >= talk.last_end[:, None]
            yield f"last {how} of its gender before {what}, this turn", is_latest & is_since


def _tag(talk: Conversation, referents: _Referents, prediction: Prediction) -> Iterator[Feature]:
    tag, people = np.where(talk.is_settled, -1, talk.tag), talk.people
    is_pronoun = s.IS_GENDERED[talk.mentions["kind"][tag]]
    is_other = talk.is_among(talk.field("head", tag), THE_OTHER)
    is_noun = ~is_pronoun & ~is_other & people.is_one_person[tag] & ~people.is_naming[tag]
    pronoun, noun = _rows(is_pronoun, tag), _rows(is_noun, tag)
    yield from referents.features("the tag's pronoun", pronoun)
    yield from referents.features("the tag's noun", noun)
    is_chosen = talk.is_cluster_of(pronoun)
    is_sure = (prediction.score[pronoun] >= SURE)[:, None]
    yield "cluster of the tag's pronoun, surely", is_chosen & is_sure
    others = occurrences(talk, talk.narrated[~np.isin(talk.narrated, talk.tag)])
    is_narrated = others.count(talk.candidates, talk.last_end[:, None], talk.start[:, None]) > 0
    yield "cluster of the tag's pronoun, narrated just before", is_chosen & is_narrated
    is_unknown = (people.gender[talk.candidates] == UNKNOWN) & ~talk.is_cluster_of(tag)
    yield "gender unknown", (tag >= 0)[:, None] & is_unknown
    is_vague = (talk.field("gender", noun) == UNKNOWN)[:, None]
    yield "described without a gender", is_vague & ~talk.is_cluster_of(noun)
    shares_noun = referents.shares_noun(noun)
    yield "has the tag's noun elsewhere", shares_noun
    # Only a regular speaker is likelier to be *the old man* than a newcomer is.
    named_tags = talk.tag[(talk.tag >= 0) & people.is_naming[talk.tag]]
    is_stranger = occurrences(talk, named_tags).count(talk.candidates) < MIN_REGULAR
    is_stranger &= ~shares_noun & ~talk.is_cluster_of(noun) & (noun >= 0)[:, None]
    yield "no regular speaker, for the tag's noun", is_stranger
    is_new = talk.field("kind", noun) == s.INDEFINITE
    yield "cluster of the tag's noun, indefinite", talk.is_cluster_of(_rows(is_new, noun))
    yield "owner of the tag's noun", talk.is_cluster_of(talk.field("possessor", noun))
    yield "cluster of the tag's name", talk.is_cluster_of(_rows(people.is_naming[tag], tag))
    is_thing = ~is_pronoun & ~is_other & ~is_noun & ~people.is_naming[tag]
    yield "cluster of the tag's other subject", talk.is_cluster_of(_rows(is_thing, tag))
    listener = talk.tag_listener
    yield "cluster of the tag's object", talk.is_cluster_of(listener)
    yield "other gender than the tag's object", referents.other_gender(listener)


def _beats(talk: Conversation, beats: Beats, referents: _Referents) -> Iterator[Feature]:
    mentions, people, paragraph = talk.mentions, talk.people, talk.paragraph
    is_tagged = talk.tag >= 0
    for side, rows, edge in (
        ("before", beats.before, talk.start),
        ("after", beats.after, talk.end),
    ):
        head = mentions["head"][rows]
        is_beside = paragraph[head] == paragraph[edge - (side == "after")]
        for where, here in (("in its paragraph", is_beside), ("in another paragraph", ~is_beside)):
            for how, so in (("tagged", is_tagged), ("untagged", ~is_tagged)):
                yield f"acts {side}, {where}, {how}", talk.is_cluster_of(_rows(here & so, rows))
            is_named = here & people.is_naming[rows]
            yield f"acts {side} by name, {where}", talk.is_cluster_of(_rows(is_named, rows))
        close = _rows(~is_beside & (np.abs(head - edge) <= NEAR_WORDS), rows)
        yield f"acts close {side}, in another paragraph", talk.is_cluster_of(close)
        yield f"other gender than who acts close {side}", referents.other_gender(close)
    is_unnamed = ~people.is_naming[beats.own]
    yield from referents.features("the beat's subject", _rows(is_unnamed, beats.own))
    rows, candidates = talk.narrated, talk.candidates
    names = occurrences(talk, rows[people.is_naming[rows]])
    yield "narrated after", names.count(candidates, talk.end[:, None], talk.next_start[:, None]) > 0
    # Others in the utterance's paragraph: *Tobias turned to Elaine*, *he said, taking her hand*.
    first = np.maximum(paragraph.searchsorted(paragraph[talk.start]), talk.start - NEAR_WORDS)
    end = np.minimum(paragraph.searchsorted(paragraph[talk.end - 1] + 1), talk.end + NEAR_WORDS)
    role, governor = mentions["role"][rows], talk.words.head[mentions["head"][rows]]
    for how, chosen in (
        ("a subject", (role == s.SUBJECT) & ~np.isin(rows, talk.tag)),
        ("an object", (role == s.OBJECT) | (role == s.PREPOSITIONAL)),
        ("faced", (role != s.SUBJECT) & talk.is_among(governor, FACING_WORDS)),
        ("a possessor", role == s.POSSESSOR),
    ):
        times = occurrences(talk, rows[chosen]).count(candidates, first[:, None], end[:, None])
        yield f"{how} in its paragraph", times > 0


def _in_turns(talk: Conversation, chosen: Array) -> tuple[Array, Array, Array]:
    """Say which candidates the chosen quoted mentions mean in the last, this and the next turn."""
    found = Occurrences(talk.people.cluster[talk.quoted[chosen]], talk.quoted_in[chosen])
    number, is_near = talk.number[:, None], (talk.gap != GAPS.index(LONG))[:, None]
    last, here, following = (
        found.count(talk.candidates, number + step, number + step + 1) > 0 for step in (-1, 0, 1)
    )
    return last & is_near, here, following & np.roll(is_near, -1)


def _vocatives(talk: Conversation, referents: _Referents) -> Iterator[Feature]:
    people = talk.people
    is_called = talk.mentions["role"][talk.quoted] == s.VOCATIVE
    is_named = people.is_naming[talk.quoted]
    last, here, following = _in_turns(talk, is_called & is_named)
    yield "called just before", last
    yield "called here", here
    yield "called here, and never narrated", here & (people.times_narrated[talk.candidates] == 0)
    yield "called just after", following
    yield "called here by a noun", _in_turns(talk, is_called & ~is_named)[1]
    noun = np.full(len(talk), -1, np.int64)
    noun[talk.quoted_in[is_called & ~is_named]] = talk.quoted[is_called & ~is_named]
    yield "has the vocative's noun elsewhere", referents.shares_noun(noun)
    called = np.full(len(talk), -1, np.int64)
    called[talk.quoted_in[is_called]] = talk.quoted[is_called]
    head = talk.field("head", called)
    is_man = talk.is_among(head, MALE_ADDRESS) | (talk.field("gender", called) == MALE)
    is_woman = talk.is_among(head, FEMALE_ADDRESS) | (talk.field("gender", called) == FEMALE)
    gender = people.gender[talk.candidates]
    clashes = (is_man[:, None] & (gender == FEMALE)) | (is_woman[:, None] & (gender == MALE))
    yield "another gender is called here", clashes
    is_near = talk.gap != GAPS.index(LONG)
    man, woman = (
        ((np.roll(is_so, 1) & is_near) | np.roll(is_so & is_near, -1))[:, None]
        for is_so in (is_man, is_woman)
    )
    yield "another gender is called", (man & (gender == FEMALE)) | (woman & (gender == MALE))


def _only_pair(talk: Conversation) -> Iterator[Feature]:
    """Where a text has only two people, a *you* is likely the other one and nobody unlisted."""
    is_person = talk.people.is_person[talk.candidates] & (talk.candidates != NOBODY)
    says_you = np.isin(talk.number, talk.quoted_in[talk.mentions["kind"][talk.quoted] == s.YOU])
    yield "one of only two, with a you", is_person & ((is_person.sum(1) == 2) & says_you)[:, None]


def _talk_of(talk: Conversation) -> Iterator[Feature]:
    """People seldom speak of themselves or of their addressee in the third person."""
    kind = talk.mentions["kind"][talk.quoted]
    is_third = (kind > s.YOU) & (talk.mentions["role"][talk.quoted] != s.VOCATIVE)
    for how, chosen in (("named", kind == s.NAME), ("spoken of", kind != s.NAME)):
        last, here, following = _in_turns(talk, is_third & chosen)
        yield f"{how} here", here
        yield f"{how} nearby", last | following
