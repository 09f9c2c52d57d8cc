"""Groups: a plural pronoun for people who were mentioned apart, as in "Tom met Mary. They ..."."""

from collections.abc import Iterator
from typing import NamedTuple

from spacy.tokens import Span, Token

from ..annotations.naming import NAMING, TYPES, Naming
from ..annotations.prediction import Prediction
from ..english.entity_types import PERSON
from ..english.pronouns import as_pronoun, pronoun_of
from ..english.wordlists import FLOATING_QUANTIFIERS

MAX_BACK = 16  # mentions before the pronoun that are searched
MAX_MEMBERS = 3
MAX_GAP = 40  # tokens from the last member to the pronoun
# Rough probabilities that a group is right; docs/entities.md has the few cases that they rest on.
_CLEAR, _DOUBTFUL = 0.7, 0.25
_LIKELY_PERSON = 128  # of the ranker's 255
_ARGUMENTS = frozenset("nsubj nsubjpass dobj dative pobj conj appos npadvmod".split())
_SUBJECTS = ("nsubj", "nsubjpass", "npadvmod")  # the parser takes some subjects for the last


class Group(NamedTuple):
    """Plural pronouns, and the entities that they stand for together."""

    rows: list[int]  # of the pronouns, in text order
    members: list[int]  # a row of each member, in text order
    score: float


def find_groups(prediction: Prediction) -> list[Group]:
    """Return the groups of one document, by their first pronoun.

    A group is a chain of *they* that has no other mention, and that follows a sentence about two or
    three people.
    """
    chains: dict[int, list[int]] = {}
    tokens, clusters = prediction.tokens.tolist(), prediction.cluster.tolist()
    for row, cluster in enumerate(clusters):
        if cluster == row or cluster in chains:
            if tokens[row][1] - tokens[row][0] <= 2 and _is_they(prediction.span(row)):
                chains.setdefault(cluster, []).append(row)
            else:
                chains.pop(cluster, None)
    groups = (_group(prediction, rows) for rows in chains.values())
    return [group for group in groups if group]


def _is_they(mention: Span) -> bool:
    pronoun = pronoun_of(mention[0])
    is_bare = len(mention) == 1 or mention[1].lower_ in FLOATING_QUANTIFIERS
    return pronoun is not None and pronoun.base == "they" and is_bare


def _group(prediction: Prediction, rows: list[int]) -> Group | None:
    pronoun = prediction.span(rows[0])[0]
    members: dict[int, int] = {}  # the earliest row of each cluster
    has_rival = False
    for row, mention in _recent(prediction, rows[0]):
        if _is_plural(mention):
            has_rival = True
        elif mention.root.dep_ in _ARGUMENTS and _is_person(prediction, row, mention):
            members[int(prediction.cluster[row])] = row
    heads = [prediction.span(row).root for row in members.values()]
    if not 1 < len(members) <= MAX_MEMBERS or not any(head.dep_ in _SUBJECTS for head in heads):
        return None
    if _is_object_of(pronoun, heads):
        return None
    # A lone "them" is more often things, and a name in apposition is no second person.
    is_plain = not has_rival and pronoun.dep_ != "dobj" and all(h.dep_ != "appos" for h in heads)
    is_clear = len(members) == 2 and (is_plain or _is_counted(pronoun))
    return Group(rows, sorted(members.values()), _CLEAR if is_clear else _DOUBTFUL)


def _recent(prediction: Prediction, row: int) -> Iterator[tuple[int, Span]]:
    """Yield the mentions before a pronoun in its sentence and the one before, latest first."""
    pronoun = prediction.span(row)
    doc, start, sentences = pronoun.doc, pronoun.start, 0
    while start > max(pronoun.start - MAX_GAP, 0):
        sentences += bool(doc[start].is_sent_start)
        if sentences == 2:
            break
        start -= 1
    for other in range(row - 1, max(row - MAX_BACK, 0) - 1, -1):
        if prediction.doc[other] != prediction.doc[row] or prediction.tokens[other, 0] < start:
            return
        if prediction.tokens[other, 1] <= pronoun.start:
            yield other, prediction.span(other)


def _is_plural(mention: Span) -> bool:
    root, pronoun = mention.root, as_pronoun(mention)
    if pronoun:
        return pronoun.base in ("they", "we")
    conjoined = any(child.dep_ == "conj" and child.i < mention.end for child in root.rights)
    return conjoined or root.tag_ in ("NNS", "NNPS") and root.ent_type_ not in ("DATE", "TIME")


def _is_person(prediction: Prediction, row: int, mention: Span) -> bool:
    if pronoun := as_pronoun(mention):
        return pronoun.base in ("he", "she")
    types, naming = prediction.columns.get(TYPES), prediction.columns.get(NAMING)
    if naming is not None and naming[row] & (Naming.PERSON | Naming.MALE | Naming.FEMALE):
        return True
    if types is None:
        return mention.root.ent_type_ == "PERSON"
    recognised = mention.root.ent_type_ == "PERSON"
    return bool(types[row, PERSON] >= (_LIKELY_PERSON // 2 if recognised else _LIKELY_PERSON))


def _is_counted(pronoun: Token) -> bool:
    """Return whether it stands as in "they both" or "together they"."""
    around = pronoun.doc[max(pronoun.i - 1, 0) : pronoun.i + 2]
    return any(token.lower_ in FLOATING_QUANTIFIERS | {"together"} for token in around)


def _is_object_of(pronoun: Token, members: list[Token]) -> bool:
    """In "Tom gave them to Mary", *them* includes neither."""
    return pronoun.dep_ in ("dobj", "dative") and any(m.head == pronoun.head for m in members)
