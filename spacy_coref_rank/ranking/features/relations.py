"""The relations between a mention and each member of its options; see ``catalogue``.

In these loops ``m`` is the mention, ``a`` the earlier member, and ``r`` the row of their relations.
"""

from ...core.arrays import MULTIPLIER, Array
from ...core.jit import step
from ...mentions import schema as s
from . import catalogue as c

MAX_PATH = 48  # nodes; a longer path has no feature
MAX_SUBSTRING = 60  # words of the longer mention that are searched
ROOT_LABEL = 1  # of R, the node above all sentences

_N_NUMBERS, _N_GENDERS, _N_CLASSES = len(s.NUMBERS), len(s.GENDERS), len(s.CLASSES)
_N_ANIMACIES, _N_PRONOUN_TYPES = len(s.ANIMACIES), len(s.PRONOUN_TYPES)
_N_PERSONS, _N_PARTICIPANTS = len(c.PERSONS), int(s.IS_PARTICIPANT.sum())
# The value of "both pronouns" or "both names", by how many of the two are.
_BOTH = (c.INCOMPATIBLE, c.NOT_APPLICABLE, c.COMPATIBLE)


@step
def _agree(a: int, b: int) -> int:
    """Compatible, incompatible, or not applicable if either is unknown (0)."""
    return c.NOT_APPLICABLE if a == 0 or b == 0 else c.COMPATIBLE if a == b else c.INCOMPATIBLE


@step
def _compare(a: int, b: int) -> int:
    if a == 0 or b == 0:
        return c.NEITHER_HAS if a == b else c.ONE_HAS
    return c.EQUAL if a == b else c.DIFFERENT


@step
def paper_relations(
    k: int, mentions: Array, lower: Array, members: Array, n_pairs: int, relations: Array
) -> None:
    """Fill in Rahman and Ng's relations."""
    m = mentions[k]
    pronoun = s.IS_PERSONAL[m.kind]
    for pair in range(n_pairs):
        a, r = mentions[members[pair]], relations[pair]
        n_pronouns = pronoun + s.IS_PERSONAL[a.kind]
        n_names = (m.kind == s.NAME) + (a.kind == s.NAME)
        equal = a.string == m.string
        r.head_match, r.str_match = a.lemma == m.lemma, equal
        inner, outer = (a, m) if a.end - a.start < m.end - m.start else (m, a)
        contains = equal
        if not equal and inner.word_mask & outer.word_mask:
            length = inner.end - inner.start
            for at in range(outer.start, min(outer.end, outer.start + MAX_SUBSTRING) - length + 1):
                i = 0
                while i < length and lower[at + i] == lower[inner.start + i]:
                    i += 1
                contains |= i == length
        r.substr_match = contains
        r.pro_str_match = equal & (n_pronouns == 2)
        r.pn_str_match = equal & (n_names == 2)
        r.nonpro_str_match = equal & (n_pronouns == 0)
        r.modifier_match = _agree(a.modifiers, m.modifiers)
        r.pro_type_match = _agree(a.pronoun_type, m.pronoun_type)
        r.number, r.gender = _agree(a.number, m.number), _agree(a.gender, m.gender)
        r.agreement = r.number if r.number == r.gender else c.NOT_APPLICABLE
        r.animacy, r.semclass = _agree(a.animacy, m.animacy), _agree(a.semclass, m.semclass)
        r.both_pronouns, r.both_proper_nouns = _BOTH[n_pronouns], _BOTH[n_names]
        r.maximalnp, r.span = a.outermost != m.outermost, (a.end < m.end) & (a.start < m.start)
        r.appositive = m.apposed_to == a.head
        r.indefinite = ((m.kind == s.INDEFINITE) | (m.kind == s.BARE_PLURAL)) & (m.apposed_to < 0)
        r.copular = (m.subject_of_predicate == a.head) | (a.subject_of_predicate == m.head)
        r.alias = (a.name != 0) & (m.name != 0) & ((a.acronym == m.name) | (m.acronym == a.name))
        r.distance = min(m.segment - a.segment, c.MAX_DISTANCE)
        r.number_pair = _N_NUMBERS * a.number + m.number
        r.gender_pair = _N_GENDERS * a.gender + m.gender
        r.pronoun_pair = 2 * s.IS_PERSONAL[a.kind] + pronoun
        r.nested_pair = 2 * (a.outer >= 0) + (m.outer >= 0)
        r.semclass_pair = _N_CLASSES * a.semclass + m.semclass
        r.animacy_pair = _N_ANIMACIES * a.animacy + m.animacy
        r.pro_type_pair = _N_PRONOUN_TYPES * a.pronoun_type + m.pronoun_type


@step
def name_relations(
    k: int, mentions: Array, lower: Array, members: Array, n_pairs: int, relations: Array
) -> None:
    """Fill in how the two names compare."""
    m = mentions[k]
    for pair in range(n_pairs):
        a, r = mentions[members[pair]], relations[pair]
        r.names = c.NO_NAMES
        if (a.name == 0) | (m.name == 0):
            continue
        shared = 0
        for i in range(m.name_start, m.name_end):
            for j in range(a.name_start, a.name_end):
                if lower[i] == lower[j]:
                    shared += 1
                    break
        own, other = m.name_end - m.name_start, a.name_end - a.name_start
        people = (a.personal_name | m.personal_name) != 0
        short_for = (
            people
            & (a.given_row != 0)
            & (m.given_row != 0)
            & (
                (a.given_row == m.formal_1)
                | (a.given_row == m.formal_2)
                | (a.given_row == m.formal_3)
                | (m.given_row == a.formal_1)
                | (m.given_row == a.formal_2)
                | (m.given_row == a.formal_3)
                | (a.formal_1 != 0) & (a.formal_1 == m.formal_1)
            )
        )
        same_sense = (
            (a.sense != 0)
            & (m.sense != 0)
            & ((a.sense == m.sense) | (a.sense == m.second_sense) | (a.second_sense == m.sense))
        )
        same_family = lower[a.name_end - 1] == lower[m.name_end - 1]
        same_ends = same_family & (lower[a.name_start] == lower[m.name_start])
        if _compare(a.generation, m.generation) == c.DIFFERENT:
            r.names = c.CLASH
        elif a.name == m.name:
            r.names = c.SAME
        elif (r.alias != 0) | same_sense & (shared == 0) & ~people:
            r.names = c.ALIAS
        elif shared >= min(own, other):
            r.names = c.SHORTER if own < other else c.LONGER
        elif min(own, other) == 1:
            r.names = c.NICKNAME if short_for else c.UNRELATED
        elif same_family & (short_for | (a.initial == -m.initial)):
            r.names = c.NICKNAME
        elif ((a.personal_name & m.personal_name) != 0) & ~same_ends:
            r.names = c.CLASH
        else:
            r.names = c.OVERLAP if shared else c.UNRELATED


@step
def wording_relations(
    k: int, mentions: Array, state: Array, members: Array, n_pairs: int, relations: Array
) -> None:
    """Fill in how the heads, numbers, titles, possessors and surrounding phrases compare."""
    m = mentions[k]
    for pair in range(n_pairs):
        a, r = mentions[members[pair]], relations[pair]
        if not s.HAS_WORDING[a.kind] & s.HAS_WORDING[m.kind]:
            r.wording = c.NO_WORDING
        elif a.bare == m.bare:
            r.wording = c.SAME_WORDS
        elif a.core == m.core:
            r.wording = c.SAME_TO_HEAD
        elif a.lemma == m.lemma:
            if a.number != m.number:
                r.wording = c.OTHER_NUMBER
            else:
                r.wording = c.NEW_MODIFIERS if m.modifier_mask & ~a.word_mask else c.NO_NEW_MODIFIER
        elif (m.sense != 0) & (
            (m.sense == a.sense)
            | (m.sense == a.second_sense)
            | (m.second_sense == a.sense) & (a.sense != 0)
        ):
            r.wording = c.SYNONYM
        elif (m.sense != 0) & (
            (m.sense == a.hypernym_1)
            | (m.sense == a.hypernym_2)
            | (m.sense == a.hypernym_3)
            | (m.sense == a.hypernym_4)
            | (m.second_sense != 0)
            & ((m.second_sense == a.hypernym_1) | (m.second_sense == a.hypernym_2))
            | (m.hypernym_1 == a.sense) & (a.sense != 0)
        ):
            r.wording = c.MORE_GENERAL
        elif not m.word_mask & ~(a.modifier_mask | m.modifier_mask):
            r.wording = c.HEAD_MODIFIES
        else:
            r.wording = c.SHARED_WORD if m.modifier_mask & a.modifier_mask else c.NO_WORDING
        r.numbers, common = _compare(a.numbers, m.numbers), a.number_mask & m.number_mask
        if (r.numbers == c.DIFFERENT) & ((common == a.number_mask) | (common == m.number_mask)):
            r.numbers = c.ONE_HAS
        r.titles = _compare(a.title, m.title) if c.NAMES_MATCH[r.names] else c.NEITHER_HAS
        if not c.HEADS_ARE_RELATED[r.wording] or max(a.possessor, m.possessor) < 0:
            r.possessors = c.NEITHER_HAS
        elif min(a.possessor, m.possessor) < 0:
            r.possessors = c.ONE_HAS
        else:  # m's possessor comes after m, so it is not yet resolved
            mine, theirs = mentions[m.possessor], mentions[a.possessor]
            same_gender = (
                s.IS_PERSONAL[mine.kind] & (mine.gender == theirs.gender) & (mine.gender != 0)
            )
            r.possessors = c.EQUAL if (mine.string == theirs.string) | same_gender else c.DIFFERENT
            # "Tim washed his car. Bill washed his car": each is likely its subject's.
            if (
                s.IS_THIRD_PERSON[mine.kind]
                & (a.possessor < k)
                & (m.co_subject >= 0)
                & (m.co_subject < k)
            ):
                subject = mentions[m.co_subject]
                if (
                    (_agree(subject.gender, mine.gender) != c.INCOMPATIBLE)
                    & (subject.number == mine.number)
                    & (state[m.co_subject].cluster != state[a.possessor].cluster)
                ):
                    r.possessors = c.DIFFERENT
        if not c.HEADS_MATCH[r.wording] or min(a.outer, m.outer) < 0:
            r.surroundings = c.NOT_INSIDE
        elif mentions[a.outer].core != mentions[m.outer].core:
            r.surroundings = c.INSIDE_DIFFERENT
        else:
            r.surroundings = c.MODIFIES_LIKE if m.role == s.MODIFIER else c.INSIDE_LIKE


@step
def discourse_relations(
    k: int, mentions: Array, state: Array, members: Array, n_pairs: int, relations: Array
) -> None:
    """Fill in how the two stand in their sentence and in a dialogue. 0 is none throughout."""
    m = mentions[k]
    for pair in range(n_pairs):
        a, r = mentions[members[pair]], relations[pair]
        r.syntax = r.voices = r.dialogue = r.cataphora = 0
        if a.segment == m.segment:
            if a.end >= m.end:
                link = c.INSIDE_IT
            elif a.governor == m.governor:
                link = c.SAME_GOVERNOR
            elif a.verb == m.verb:
                link = c.SAME_VERB
            elif a.verb == m.upper_verb:
                link = c.IN_LOWER_CLAUSE
            elif a.upper_verb == m.verb:
                link = c.IN_UPPER_CLAUSE
            elif (a.scope_start <= m.head) & (m.head < a.scope_end):
                link = c.UNDER_GOVERNOR
            else:
                link = c.SAME_SENTENCE
            r.syntax = 2 * link + (a.role == s.SUBJECT)
        r.parallel = (a.role == m.role) + 2 * ((a.verb_word == m.verb_word) & (a.verb != m.verb))
        earlier, later = c.PERSON_OF_KIND[a.kind], c.PERSON_OF_KIND[m.kind]
        if s.IS_PARTICIPANT[a.kind] & s.IS_PARTICIPANT[m.kind] & ((a.quote > 0) == (m.quote > 0)):
            both = 1 + _N_PARTICIPANTS * earlier + later
            if (m.quote == 0) & (a.voice != 0) & (m.voice != 0):
                r.voices = both + _N_PARTICIPANTS * _N_PARTICIPANTS * (a.voice != m.voice)
            elif (m.quote > 0) & (a.speaker >= 0) & (m.speaker >= 0):
                mine = state[m.speaker].cluster if m.speaker < k else m.speaker
                theirs = state[a.speaker].cluster if a.speaker < k else a.speaker
                other = (mine != theirs) & (
                    mentions[a.speaker].string != mentions[m.speaker].string
                )
                r.voices = both + _N_PARTICIPANTS * _N_PARTICIPANTS * other
        if a.speaker == k:
            r.dialogue = 1 + earlier
        elif a.addressee == k:
            r.dialogue = 1 + _N_PERSONS + earlier
        parties = _compare(a.party, m.party)
        r.parties = c.NEITHER_HAS if parties == c.ONE_HAS else parties
        if a.awaits == k:
            r.cataphora = 1 + s.IS_PERSONAL[a.kind]


@step
def paths(
    k: int, mentions: Array, parent: Array, label: Array, members: Array, n_pairs: int, keys: Array
) -> None:
    """Hash the labels from k's node to each member's, with no mark of direction."""
    for pair in range(n_pairs):
        source, target = mentions[k].node, mentions[members[pair]].node
        up, down, scale, steps = 0, 0, 1, 0
        while source != target and steps < MAX_PATH:
            if source > target:  # nodes are in pre-order, so the later one is no ancestor
                up, source = up * MULTIPLIER + label[source], parent[source]
            else:
                down, target = down + label[target] * scale, parent[target]
                scale *= MULTIPLIER
            steps += 1
        apex = label[source] if source >= 0 else ROOT_LABEL
        keys[pair] = (up * MULTIPLIER + apex) * scale + down if source == target else 0
