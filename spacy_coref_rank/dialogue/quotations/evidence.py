"""Who may have said each utterance, and the evidence for each of them, as named features.

The name of a feature starts with ``+`` if it can only speak for a candidate, and with ``-`` if it
can only speak against one. Training keeps to those signs, which matters with so little data.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from ...core.arrays import Array
from ...english.speech_words import (
    ANSWERING_VERBS,
    CONTINUING_VERBS,
    FEMALE_ADDRESS,
    MALE_ADDRESS,
)
from ...english.word_tables import FEMALE, MALE, UNKNOWN
from ...mentions import schema as s
from ...syntax.words import Words
from .people import People
from .turn_taking import NOBODY, Choice
from .utterances import LONG, NOTHING, SAME_PARAGRAPH, SHORT_NARRATION, Utterance

LOOK_BACK = 120  # narrated mentions of people
LOOK_AHEAD = 6
N_NAMED, N_UNNAMED = 4, 2  # candidates from the narration before an utterance
NEAR_WORDS = 150  # an unnamed person who was mentioned longer ago is no candidate
DISTANCES = (25, 75, 200, 600)  # words of narration
TAGS_AROUND = 12  # utterances on either side whose tags propose their speakers
N_TAGGED = 2  # candidates from those, on either side
MAX_DOUBLINGS = 4  # of the number of a speaker's tags that count for them
MIN_REGULAR = 2  # tags that name a regular speaker
SURE = 0.9  # of the ranker, about a tag's pronoun
MAX_CANDIDATES = 11  # the lattice grows with the cube of this
MAX_VOCATIVES = 2  # that one utterance proposes

_THE_OTHER = frozenset("other latter former".split())
_FACING = frozenset("to at toward towards faced greeted addressed".split())

Evidence = dict[int, list[str]]  # features by cluster


class Conversation:
    """The utterances of one document, read against its clusters."""

    def __init__(
        self,
        utterances: Sequence[Utterance],
        words: Words,
        mentions: Array,
        paragraph: Array,
        people: People,
    ) -> None:
        self.utterances, self.words, self.people = utterances, words, people
        self.paragraph, self.cluster = paragraph, people.cluster
        self.kind, self.role, self.head = people.kind, people.role, people.head
        self.gender, self.name = mentions["gender"], mentions["name"]
        self.possessor = mentions["possessor"]
        document = words.document[utterances[0].start]
        self.start, self.end = words.document.searchsorted([document, document + 1]).tolist()
        self.tagged = [self.cluster[u.tag.speaker] if u.tag else NOBODY for u in utterances]
        self.times_tagged = Counter(
            cluster
            for cluster, utterance in zip(self.tagged, utterances, strict=True)
            if utterance.tag and self.kind[utterance.tag.speaker] not in (s.HE, s.SHE)
        )
        self.called = [self._called(utterance) for utterance in utterances]

    def choices(self) -> list[Choice]:
        """Return the candidates and the evidence of each utterance."""
        return [self._choice(at) for at in range(len(self.utterances))]

    def faced_by(self, speaker: int, at: int) -> int:
        """Return Elaine's cluster where *Tobias turned to Elaine.* leads to Tobias's utterance."""
        start, cluster = self.utterances[at].start, self.cluster
        rows = self.people.narrated_between(max(start - SHORT_NARRATION, self.start), start, 2)
        if len(rows) < 2 or cluster[rows[0]] != speaker or cluster[rows[1]] == speaker:
            return NOBODY
        governor = self.words.head[self.head[rows[1]]]
        is_faced = governor >= 0 and self.words.spelling(governor).lower in _FACING
        return cluster[rows[1]] if is_faced else NOBODY

    def _called(self, utterance: Utterance) -> list[int]:
        """Return the named people whom an utterance or its tag addresses."""
        rows = list(utterance.vocatives)
        if utterance.tag and utterance.tag.listener >= 0:
            rows.insert(0, utterance.tag.listener)
        clusters = dict.fromkeys(self.cluster[row] for row in rows)
        people = self.people
        return [c for c in clusters if people.is_named[c] and people.is_person[c]][:MAX_VOCATIVES]

    def _choice(self, at: int) -> Choice:
        evidence: Evidence = defaultdict(list)
        if self.tagged[at] != NOBODY:
            evidence[self.tagged[at]] = []
        self._add_tagged_speakers(at, evidence)
        self._add_beats(at, evidence)
        self._add_called(at, evidence)
        self._add_narration(at, evidence)
        _keep_likeliest(evidence, self.tagged[at])
        self._add_gender_called(at, evidence)
        self._add_talk_of(at, evidence)
        for cluster, features in evidence.items():
            features += self._standing(cluster)
        allowed = self._add_own_tag(at, evidence)
        candidates = [NOBODY, *evidence]
        return Choice(
            candidates,
            [["nobody"], *evidence.values()],
            np.array([cluster in allowed for cluster in candidates], bool),
            list(self._link(at)),
            self.called[at][-1] if self.called[at] else NOBODY,
        )

    def _add_narration(self, at: int, evidence: Evidence) -> None:
        """Propose the people whom the narration has mentioned last, and say how lately.

        Names and nouns count apart from pronouns, whose clusters can drift to someone absent.
        """
        start, people = self.utterances[at].start, self.people
        room = {True: N_NAMED, False: N_UNNAMED}
        latest: dict[tuple[int, str], int] = {}
        here = int(people.words_narrated[start])
        for row in reversed(people.narrated_between(self.start, start, LOOK_BACK)):
            cluster, distance = people.cluster[row], here - people.narrated_at[row]
            if distance > DISTANCES[-1] and evidence:
                break
            is_named = bool(people.is_named[cluster])
            if cluster not in evidence and room[is_named] and (is_named or distance <= NEAR_WORDS):
                room[is_named] -= 1
                evidence[cluster] = []
            how = "referred to" if self.kind[row] in (s.HE, s.SHE) else "spelled out"
            if how == "spelled out" and (cluster, how) in latest:
                latest.setdefault((cluster, "spelled out twice"), distance)
            latest.setdefault((cluster, how), distance)
            if self.role[row] == s.SUBJECT:
                latest.setdefault((cluster, f"{how} as a subject"), distance)
        for (cluster, how), distance in latest.items():
            if cluster in evidence:
                evidence[cluster] += [f"+{how} within {n}" for n in DISTANCES if distance <= n]

    def _add_beats(self, at: int, evidence: Evidence) -> None:
        """Propose who acts in the narration on either side of an utterance."""
        utterances, paragraph, people = self.utterances, self.paragraph, self.people
        utterance = utterances[at]
        low = utterances[at - 1].end if at else self.start
        high = utterances[at + 1].start if at + 1 < len(utterances) else self.end
        own_tag = "tagged" if utterance.tag else "untagged"
        before = self._actors(people.narrated_between(low, utterance.start, LOOK_AHEAD), at)
        if before:
            sentence = self.words.segment[self.head[before[-1]]]
            row = next(r for r in before if self.words.segment[self.head[r]] == sentence)
            is_beside = paragraph[self.head[row]] == paragraph[utterance.start]
            evidence[self.cluster[row]].append(f"+acts before, {_where(is_beside)}, {own_tag}")
        following = people.narrated_from(utterance.end, high, LOOK_AHEAD)
        for row in self._actors(following, at)[:1]:
            is_beside = paragraph[self.head[row]] == paragraph[utterance.end - 1]
            evidence[self.cluster[row]].append(f"+acts after, {_where(is_beside)}, {own_tag}")
        spelled_out = (self.cluster[r] for r in following if self.kind[r] not in (s.HE, s.SHE))
        for cluster in dict.fromkeys(spelled_out):
            if people.is_named[cluster]:
                evidence[cluster].append("+narrated after")

    def _actors(self, rows: list[int], at: int) -> list[int]:
        """Return the subjects among some mentions, less those in the tags around."""
        tags = {u.tag.speaker for u in self.utterances[max(at - 1, 0) : at + 2] if u.tag}
        return [row for row in rows if self.role[row] == s.SUBJECT and row not in tags]

    def _add_tagged_speakers(self, at: int, evidence: Evidence) -> None:
        """Propose the speakers of the nearest tags on either side."""
        for side, step in (("before", -1), ("after", 1)):
            found: list[int] = []
            is_same_scene = True
            for other in range(at + step, at + step * (TAGS_AROUND + 1), step):
                if not 0 <= other < len(self.utterances) or len(found) == N_TAGGED:
                    break
                if self.utterances[max(other, other - step)].gap == LONG:
                    is_same_scene = False
                cluster = self.tagged[other]
                if cluster != NOBODY and cluster not in found:
                    found.append(cluster)
                    evidence[cluster] += [f"+tagged {side}"] if is_same_scene else []

    def _neighbours(self, at: int, reach: int) -> Iterator[tuple[int, int]]:
        """Yield the utterances around that are in the same conversation, with their distances."""
        for step in (-1, 1):
            turns, other = 0, at + step
            while 0 <= other < len(self.utterances) and abs(other - at) <= 2 * reach:
                later = self.utterances[max(other, other - step)]
                turns += 0 if later.gap == SAME_PARAGRAPH else step
                if later.gap == LONG or abs(turns) > reach:
                    break
                yield other, turns
                other += step

    def _add_called(self, at: int, evidence: Evidence) -> None:
        """Propose who is called in the turns around, and hold it against who is called here."""
        nearby: dict[tuple[int, str], None] = {}
        for other, turns in self._neighbours(at, reach=4):
            where = {-1: "just before", 1: "just after", 0: "here"}.get(turns, "nearby")
            nearby.update(dict.fromkeys((cluster, where) for cluster in self.called[other]))
        nearby.update(dict.fromkeys((cluster, "here") for cluster in self.called[at]))
        for cluster, where in nearby:
            evidence[cluster] += ["-called here"] if where == "here" else [f"+called {where}"]

    def _add_gender_called(self, at: int, evidence: Evidence) -> None:
        """Whoever speaks before or after a *sir* is no woman."""
        for other, turns in self._neighbours(at, reach=1):
            gender = self._gender_called(self.utterances[other]) if turns else UNKNOWN
            for cluster, features in evidence.items():
                if gender != UNKNOWN and self.people.gender[cluster] not in (gender, UNKNOWN):
                    features.append("-another gender is called")

    def _gender_called(self, utterance: Utterance) -> int:
        for row in utterance.vocatives:
            noun = self.words.spelling(self.head[row]).lower
            if noun in MALE_ADDRESS or noun in FEMALE_ADDRESS:
                return MALE if noun in MALE_ADDRESS else FEMALE
        return UNKNOWN

    def _add_talk_of(self, at: int, evidence: Evidence) -> None:
        """People seldom speak of themselves or of their listener in the third person."""
        spoken_of: dict[tuple[int, str], None] = {}
        for other, turns in [(at, 0), *self._neighbours(at, reach=1)]:
            for row in self.utterances[other].third_persons:
                if self.cluster[row] in evidence:
                    how = "named" if self.kind[row] == s.NAME else "spoken of"
                    spoken_of[self.cluster[row], f"-{how} {'nearby' if turns else 'here'}"] = None
        for cluster, feature in spoken_of:
            evidence[cluster].append(feature)

    def _standing(self, cluster: int) -> list[str]:
        people = self.people
        features = [] if people.is_named[cluster] else ["-unnamed"]
        if people.is_narrator[cluster]:
            features.append("narrator")
        if not people.times_narrated[cluster]:
            features.append("-never narrated")
        doublings = self.times_tagged[cluster].bit_length()
        return features + ["+tagged twice as often"] * min(doublings, MAX_DOUBLINGS)

    def _add_own_tag(self, at: int, evidence: Evidence) -> set[int]:
        """Return the candidates that the tag allows. A name, or *I*, allows one."""
        tag, own, people = self.utterances[at].tag, self.tagged[at], self.people
        if not tag:
            return {NOBODY, *evidence}
        row = tag.speaker
        is_pronoun = self.kind[row] in (s.HE, s.SHE)
        is_other = self.words.spelling(self.head[row]).lower in _THE_OTHER
        is_open = self.kind[row] in (s.DEFINITE, s.POSSESSED) and people.is_one_person[row]
        if not (is_pronoun or is_other or (is_open and not self.name[row])):
            return {own}
        if not is_other:
            evidence[own].append(f"+cluster of the tag's {'pronoun' if is_pronoun else 'noun'}")
        if is_pronoun and people.score[row] >= SURE:
            evidence[own].append("+cluster of the tag's pronoun, surely")
        if is_pronoun:
            low = self.utterances[at - 1].end if at else self.start
            between = people.narrated_between(low, self.utterances[at].start, LOOK_AHEAD)
            if any(people.cluster[other] == own for other in between if other != row):
                evidence[own].append("+cluster of the tag's pronoun, narrated just before")
        allowed = {own, NOBODY} if is_pronoun else {own}
        owner = people.cluster[self.possessor[row]] if self.possessor[row] >= 0 else NOBODY
        for cluster, features in evidence.items():
            genders = {self.gender[row], people.gender[cluster]}
            may_be_meant = people.is_person[cluster] and not people.is_narrator[cluster]
            # Only a regular speaker is likelier to be *the old man* than a newcomer is.
            may_be_meant &= is_pronoun or is_other or self.times_tagged[cluster] >= MIN_REGULAR
            if cluster not in (own, owner) and may_be_meant and genders != {MALE, FEMALE}:
                allowed.add(cluster)
                if people.gender[cluster] == UNKNOWN:
                    features.append("-gender unknown")
                if not is_pronoun and not is_other and self.gender[row] == UNKNOWN:
                    features.append("-described without a gender")
        return allowed

    def _link(self, at: int) -> Iterator[str]:
        """Yield what bears on whether the speaker changes."""
        utterance = self.utterances[at]
        yield f"after {utterance.gap}"
        if utterance.tag:
            verb = self.words.spelling(utterance.tag.verb).lower
            if verb in ANSWERING_VERBS or verb in CONTINUING_VERBS:
                yield "answers" if verb in ANSWERING_VERBS else "continues"
            if utterance.gap in (NOTHING, SAME_PARAGRAPH):
                yield f"tagged, after {utterance.gap}"
        if at and utterance.follows_closely:
            last = self.utterances[at - 1]
            if self.words.spelling(last.end - 2).lower == "?":
                yield "after a question"


def _keep_likeliest(evidence: Evidence, tagged: int) -> None:
    ranked = sorted(evidence, key=lambda cluster: (cluster != tagged, -len(evidence[cluster])))
    for cluster in ranked[MAX_CANDIDATES:]:
        del evidence[cluster]


def _where(is_beside: bool) -> str:
    return "in its paragraph" if is_beside else "in another paragraph"
