"""What a document's own pronouns say about the gender of each name."""

from collections.abc import Iterable

from ..core.arrays import Array
from ..english.word_tables import FEMALE
from ..mentions import schema as s
from .uses import Spelling

MAX_AHEAD, MAX_BACK = 8, 12  # mentions searched for the pronoun, and for a rival antecedent
RIVAL_SEGMENTS = 2
# The log-odds that a pronoun gives, by where it stands after the name.
_REFLEXIVE, _SAME_CLAUSE, _SAME_SENTENCE, _NEXT_SENTENCE = 4.0, 2.0, 1.4, 1.0
_WITH_RIVAL = 0.4  # the share of that which is left when another mention fits the pronoun


def add_pronoun_evidence(spellings: Iterable[Spelling], mentions: Array, stretch: Array) -> None:
    """Set each spelling's ``female`` by the *he* or *she* after each of its uses as a subject.

    The pronoun counts only if no other person is mentioned between the two.
    """
    kind, role, gender, segment, verb, document, end, head = (
        mentions[field].tolist()
        for field in ("kind", "role", "gender", "segment", "verb", "document_start", "end", "head")
    )
    is_other_person = (
        s.IS_NOMINAL[mentions["kind"]] & (mentions["semclass"] == s.PERSON)
        | (mentions["personal_name"] > 0)
    ).tolist()
    for spelling in spellings:
        own = {use.row for use in spelling.uses}  # and the pronouns that were counted for them
        votes = []
        for use in spelling.uses:
            if use.role != s.SUBJECT:
                continue
            for k in range(use.row + 1, min(use.row + MAX_AHEAD, len(kind))):
                if segment[k] > use.segment + 1 or document[k] != document[use.row]:
                    break
                if head[k] < end[use.row] or stretch[head[k]] != use.stretch:
                    continue
                if kind[k] not in (s.HE, s.SHE):
                    # In "Tom kissed his aunt" the aunt's row comes before that of "his".
                    following = k + 1 < len(kind) and kind[k + 1] in (s.HE, s.SHE)
                    if is_other_person[k] and not (following and head[k + 1] < head[k]):
                        break
                    continue
                weight = _weight(role[k], segment[k] == use.segment, verb[k] == use.verb)
                earlier = range(max(use.row - MAX_BACK, document[k]), use.row)
                if role[k] != s.REFLEXIVE and any(
                    gender[j] == gender[k] and j not in own
                    for j in earlier
                    if segment[j] >= use.segment - RIVAL_SEGMENTS
                ):
                    weight *= _WITH_RIVAL
                if weight:
                    votes.append(weight if gender[k] == FEMALE else -weight)
                own.add(k)
                break
        # One pronoun is for the ranker to resolve: as evidence it would only confirm itself.
        if len(votes) > 1 or abs(sum(votes)) == _REFLEXIVE:
            spelling.female = sum(votes)


def _weight(role: int, same_sentence: bool, same_clause: bool) -> float:
    if role == s.REFLEXIVE and same_clause:
        return _REFLEXIVE
    if role not in (s.SUBJECT, s.POSSESSOR):
        return 0.0  # an object is as often someone else
    if not same_sentence:
        return _NEXT_SENTENCE
    return _SAME_CLAUSE if same_clause else _SAME_SENTENCE
