"""The relations between a mention and each member of its options; see ``catalogue``."""

from ..core.arrays import MULTIPLIER, Array
from ..core.jit import compiled
from ..mentions.schema import BARE_PLURAL, HE, INDEFINITE, MODIFIER, NAME, ONE, SUBJECT, THIS, YOU
from .catalogue import ALIAS, CLASH, LONGER, NICKNAME, NO_NAMES, OVERLAP, SAME, SHORTER, UNRELATED

MAX_PATH = 48  # nodes; a longer path has no feature
MAX_SUBSTRING = 60  # words of the longer mention that are searched


@compiled
def _agree(a: int, b: int) -> int:
    """Compatible, incompatible, or not applicable if either is unknown (0)."""
    return 2 if a == 0 or b == 0 else int(a == b)


@compiled
def _compare(a: int, b: int) -> int:
    """None, same, differ, or only one has a value."""
    return (a != b) * 3 if a == 0 or b == 0 else 2 - (a == b)


@compiled
def paper_relations(
    k: int, mentions: Array, lower: Array, members: Array, n_pairs: int, relations: Array
) -> None:
    m = mentions[k]
    pronoun = m.kind < THIS
    for pair in range(n_pairs):
        a, r = mentions[members[pair]], relations[pair]
        n_pronouns = pronoun + (a.kind < THIS)
        n_names = (m.kind == NAME) + (a.kind == NAME)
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
        r.agreement = r.number if r.number == r.gender else 2
        r.animacy, r.semclass = _agree(a.animacy, m.animacy), _agree(a.semclass, m.semclass)
        r.both_pronouns, r.both_proper_nouns = 2 * n_pronouns % 3, 2 * n_names % 3
        r.maximalnp, r.span = a.outermost != m.outermost, a.end < m.end and a.start < m.start
        r.appositive = m.apposed_to == a.head
        r.indefinite = ((m.kind == INDEFINITE) | (m.kind == BARE_PLURAL)) & (m.apposed_to < 0)
        r.copular = (m.subject_of_predicate == a.head) | (a.subject_of_predicate == m.head)
        r.alias = (a.name != 0) & (m.name != 0) & ((a.acronym == m.name) | (m.acronym == a.name))
        r.distance = min(m.segment - a.segment, 5)
        r.number_pair, r.gender_pair = 3 * a.number + m.number, 4 * a.gender + m.gender
        r.pronoun_pair = 2 * (a.kind < THIS) + pronoun
        r.nested_pair = 2 * (a.outer >= 0) + (m.outer >= 0)
        r.semclass_pair, r.animacy_pair = 9 * a.semclass + m.semclass, 3 * a.animacy + m.animacy
        r.pro_type_pair = 8 * a.pronoun_type + m.pronoun_type


@compiled
def name_relations(
    k: int, mentions: Array, lower: Array, members: Array, n_pairs: int, relations: Array
) -> None:
    m = mentions[k]
    for pair in range(n_pairs):
        a, r = mentions[members[pair]], relations[pair]
        r.names = NO_NAMES
        if a.name == 0 or m.name == 0:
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
        same_family = lower[a.name_end - 1] == lower[m.name_end - 1]
        if _compare(a.generation, m.generation) == 2:
            r.names = CLASH
        elif a.name == m.name:
            r.names = SAME
        elif r.alias or (
            not people
            and not shared
            and a.sense != 0
            and m.sense != 0
            and ((a.sense == m.sense) | (a.sense == m.second_sense) | (a.second_sense == m.sense))
        ):
            r.names = ALIAS
        elif shared >= min(own, other):
            r.names = SHORTER if own < other else LONGER
        elif min(own, other) == 1:
            r.names = NICKNAME if short_for else UNRELATED
        elif same_family and (short_for or a.initial == -m.initial):
            r.names = NICKNAME
        elif a.personal_name & m.personal_name and not (
            same_family and lower[a.name_start] == lower[m.name_start]
        ):
            r.names = CLASH
        else:
            r.names = OVERLAP if shared else UNRELATED


@compiled
def extra_relations(
    k: int, mentions: Array, state: Array, members: Array, n_pairs: int, relations: Array
) -> None:
    m = mentions[k]
    for pair in range(n_pairs):
        j = members[pair]
        a, r = mentions[j], relations[pair]
        wording = 0  # an index into WORDINGS
        if min(a.kind, m.kind) >= ONE:
            if a.bare == m.bare:
                wording = 9
            elif a.core == m.core:
                wording = 8
            elif a.lemma == m.lemma:
                wording = 5 if a.number != m.number else 6 if m.modifier_mask & ~a.word_mask else 7
            elif m.sense != 0 and (
                (m.sense == a.sense)
                | (m.sense == a.second_sense)
                | (m.second_sense == a.sense != 0)
            ):
                wording = 4
            elif m.sense != 0 and (
                (m.sense == a.hypernym_1)
                | (m.sense == a.hypernym_2)
                | (m.sense == a.hypernym_3)
                | (m.sense == a.hypernym_4)
                | (m.second_sense == a.hypernym_1 != 0)
                | (m.second_sense == a.hypernym_2 != 0)
                | (m.hypernym_1 == a.sense != 0)
            ):
                wording = 3
            elif not m.word_mask & ~(a.modifier_mask | m.modifier_mask):
                wording = 2
            else:
                wording = int(m.modifier_mask & a.modifier_mask != 0)
        r.wording = wording
        r.numbers = _compare(a.numbers, m.numbers)
        if r.numbers == 2 and a.number_mask & m.number_mask in (a.number_mask, m.number_mask):
            r.numbers = 3
        r.titles = _compare(a.title, m.title) * (r.names > UNRELATED)
        r.possessors = 0
        if wording > 2 and max(a.possessor, m.possessor) >= 0:
            r.possessors = 3
            if min(a.possessor, m.possessor) >= 0:  # m's possessor comes after m: not yet resolved
                mine, theirs = mentions[m.possessor], mentions[a.possessor]
                r.possessors = 2 - (
                    (mine.string == theirs.string)
                    | (mine.gender == theirs.gender != 0) & (mine.kind < THIS)
                )
                # "Tim washed his car. Bill washed his car": each is likely its subject's.
                if HE <= mine.kind < THIS and a.possessor < k and 0 <= m.co_subject < k:
                    subject = mentions[m.co_subject]
                    fits = _agree(subject.gender, mine.gender) and subject.number == mine.number
                    if fits and state[m.co_subject].cluster != state[a.possessor].cluster:
                        r.possessors = 2
        link = 0  # an index into LINKS
        if a.segment == m.segment:
            if a.end >= m.end:
                link = 5
            elif a.governor == m.governor:
                link = 1
            elif a.verb == m.verb:
                link = 2
            elif a.verb == m.upper_verb:
                link = 3
            elif a.upper_verb == m.verb:
                link = 4
            else:
                link = 6 if a.scope_start <= m.head < a.scope_end else 7
        r.syntax = (2 * link + (a.role == SUBJECT)) * (link > 0)
        r.parallel = (a.role == m.role) + 2 * ((a.verb_word == m.verb_word) & (a.verb != m.verb))
        r.voices = 0
        if max(a.kind, m.kind) <= YOU and (a.quote > 0) == (m.quote > 0):
            differ = -1
            if m.quote == 0 and a.voice != 0 and m.voice != 0:
                differ = int(a.voice != m.voice)
            elif m.quote > 0 and min(a.speaker, m.speaker) >= 0:
                mine_at = state[m.speaker].cluster if m.speaker < k else m.speaker
                theirs_at = state[a.speaker].cluster if a.speaker < k else a.speaker
                differ = int(
                    mine_at != theirs_at
                    and mentions[a.speaker].string != mentions[m.speaker].string
                )
            r.voices = (differ >= 0) * (1 + 9 * differ + 3 * a.kind + m.kind)
        r.dialogue = (1 + min(a.kind, 3)) * (a.speaker == k) or (5 + min(a.kind, 3)) * (
            a.addressee == k
        )
        r.parties = _compare(a.party, m.party) % 3
        r.cataphora = (a.awaits == k) * (1 + (a.kind < THIS))
        r.surroundings = 0
        if wording > 5 and min(a.outer, m.outer) >= 0:
            r.surroundings = 1 + (mentions[a.outer].core == mentions[m.outer].core) * (
                1 + (m.role == MODIFIER)
            )


@compiled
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
                down, scale, target = (
                    down + label[target] * scale,
                    scale * MULTIPLIER,
                    parent[target],
                )
            steps += 1
        apex = label[source] if source >= 0 else 1  # R, above all sentences
        keys[pair] = ((up * MULTIPLIER + apex) * scale + down) * (source == target)
