"""A *they* that follows two people is no singular they for one of them."""

from ..core.arrays import Array
from ..mentions import schema as s
from ..syntax.words import Words

MAX_BACK = 10  # mentions


def mark_they_of_two(mentions: Array, words: Words) -> None:
    """Set ``several`` for each *they* just after a clause in which one person meets another.

    Each of the two must have a name or a gender, unless they act "together": "a doctor told a
    patient that they should rest" may well mean one.
    """
    kind = mentions["kind"]
    if s.THEY not in kind.tolist() or mentions["semclass"].tolist().count(s.PERSON) < 2:
        return
    is_one_person = (
        (mentions["semclass"] == s.PERSON)
        & (mentions["number"] == s.SINGULAR)
        & ~s.IS_PARTICIPANT[kind]
        & (mentions["role"] != s.POSSESSOR)
    ).tolist()
    is_particular = ((kind == s.NAME) | (mentions["gender"] != 0)).tolist()
    segment, verb, role, first, head = (
        mentions[field].tolist() for field in ("segment", "verb", "role", "document_start", "head")
    )
    for k in (kind == s.THEY).nonzero()[0].tolist():
        earlier = range(max(k - MAX_BACK, first[k]), k)
        people = [j for j in earlier if is_one_person[j] and segment[j] >= segment[k] - 1]
        subjects = {verb[j]: j for j in people if role[j] == s.SUBJECT}
        for other in people:
            subject = subjects.get(verb[other])
            if subject is None or role[other] not in (s.OBJECT, s.PREPOSITIONAL):
                continue
            together = words.spelling(head[k] - 1).lower == "together"
            if together or is_particular[subject] and is_particular[other]:
                mentions["several"][k] = 1
