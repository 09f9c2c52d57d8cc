"""An option as a whole: its summary features, whose values ``catalogue.SUMMARY`` lists.

A feature with several axes has a field for each: ``recency``, ``recency_by`` and ``recency_and``.
In the loop ``m`` is the mention, ``a`` the option's anchor and ``f`` its row of features.
"""

from ...core.arrays import Array
from ...core.jit import step
from ...learning.features import bin_of
from ...mentions import schema as s
from ...mentions.word_tables import FEMALE, MALE, NEUTER
from ..clusters import MAX_HALVINGS
from . import catalogue as c
from .meaning import dot

_N_KINDS = len(s.KINDS)
_SHARES = 8  # a name's female share runs from 1 to 7, and 0 is unknown
_MAX_RANK, _DISAGREES = 5, 6
_MAX_MATCH_RANK, _NO_MATCH = 3, 4
_MAX_TURNS, _NEVER = 7, 8
_MAX_SIMILARITY, _NO_SIMILARITY = 9, 10
_MAX_SUBJECTS, _MAX_PLACE, _MAX_ROLE_DISTANCE, _MAX_SUBJECT_DISTANCE = 4, 5, 2, 3
_MAIN_CLAUSE, _OTHER_CLAUSE, _NO_SUBJECT = range(3)
_AWAITS_NONE, _AWAITS_ANOTHER, _AWAITS_THIS = range(3)


@step
def clash(a: int, b: int) -> bool:
    """Return whether two attributes are both known (not 0) and differ."""
    return (a != b) & (a != 0) & (b != 0)


@step
def summarise(
    k: int,
    mentions: Array,
    state: Array,
    vectors: Array,
    options: Array,
    n: int,
    members: Array,
    relations: Array,
    summaries: Array,
) -> int:
    """Set each option's anchor and summary row. Return NULL's feature for the best wording."""
    m = mentions[k]
    kind, family, person = s.UNGENDERED[m.kind], c.FAMILY_OF_KIND[m.kind], c.PERSON_OF_KIND[m.kind]
    role = (m.role == s.SUBJECT) + 2 * (m.role == s.POSSESSOR) + 3 * (m.role == s.REFLEXIVE)
    speaker = state[m.speaker].cluster if 0 <= m.speaker < k else -1
    addressee = state[m.addressee].cluster if 0 <= m.addressee < k else -1
    later = mentions[max(m.awaits, 0)]
    later_agrees = (m.awaits >= 0) & ~(
        clash(later.number, m.number)
        | clash(later.animacy, m.animacy)
        | clash(later.gender, m.gender)
    )
    agreeing = matching = best_of_all = 0
    for o in range(1, n):
        option, f = options[o], summaries[o]
        cluster, first = state[option.cluster], mentions[option.cluster]
        near, r = mentions[option.nearest], relations[option.first_pair]
        anchor = cluster.named if cluster.named >= 0 else max(cluster.nominal, option.cluster)
        wording, name, awaited, subject = c.NO_WORDING, c.NO_NAMES, _AWAITS_NONE, -1
        for pair in range(option.first_pair, option.end_pair):
            name, member = max(name, relations[pair].names), mentions[members[pair]]
            if member.role == s.SUBJECT:
                subject = max(subject, members[pair])
            if (m.awaits >= 0) & (awaited != _AWAITS_THIS):
                same_name = (member.given_row == later.given_row) & (later.given_row != 0)
                same = (member.lemma == later.lemma) | same_name
                awaited = _AWAITS_THIS if same else _AWAITS_ANOTHER
            if relations[pair].wording > wording:
                wording, anchor = relations[pair].wording, members[pair]
        option.anchor, a = anchor, mentions[anchor]
        if not option.allowed:
            continue
        if (cluster.gender == 0) | (m.gender == 0):
            fit = c.FIT_UNKNOWN
        elif cluster.gender == m.gender:
            fit = c.FITS
        else:
            fit = (
                c.NEUTER_MISFIT if (cluster.gender == NEUTER) | (m.gender == NEUTER) else c.OPPOSITE
            )
        agrees = (
            (r.span != 0)
            & (s.IS_PARTICIPANT[m.kind] == s.IS_PARTICIPANT[near.kind])
            & ~(
                clash(cluster.gender, m.gender)
                | clash(cluster.number, m.number)
                | clash(a.animacy, m.animacy)
            )
        )
        matches = c.HEADS_MATCH[wording] | c.NAMES_MATCH[name]
        sentences = m.segment - near.segment

        # Distance and prominence.
        f.recency, f.recency_by = bin_of(o - 1), family
        f.rank_among_agreeing = min(agreeing, _MAX_RANK) if agrees else _DISAGREES
        f.rank_among_matching = min(matching, _MAX_MATCH_RANK) if matches else _NO_MATCH
        f.rank_among_agreeing_by = f.rank_among_matching_by = family
        agreeing, matching = agreeing + agrees, matching + matches
        f.mentions_between = bin_of(k - option.nearest - 1)
        f.words_between, f.words_between_by = bin_of(m.start - near.end), ~s.HAS_WORDING[m.kind]
        f.sentences_between, f.sentences_between_by = bin_of(sentences), family
        f.turns_between, f.turns_between_by = min(m.turn - near.turn, _MAX_TURNS), person
        f.cluster_size, f.cluster_size_by = bin_of(cluster.size), family
        f.salience = bin_of(cluster.salience >> min(max(sentences, 0), MAX_HALVINGS))
        f.subjects = min(cluster.subjects, _MAX_SUBJECTS)
        f.place_of_first = min(bin_of(option.cluster - m.document_start), _MAX_PLACE)
        f.place_of_first_by = first.in_title

        # Kinds and roles.
        f.nearest_kind, f.nearest_kind_by = s.UNGENDERED[near.kind], kind
        f.first_kind, f.first_kind_by = s.UNGENDERED[first.kind], family
        f.nearest_role, f.nearest_role_by = near.role, m.role
        f.best_role, f.best_role_by = a.role, family
        f.role_and_distance, f.role_and_distance_and = near.role, near.outer < 0
        f.role_and_distance_by = min(sentences, _MAX_ROLE_DISTANCE)
        f.nearest_syntax, f.nearest_syntax_by = r.syntax, role
        f.following_subject, f.following_subject_by = awaited, later_agrees
        f.following_subject_and = f.subject_in_reach_and = family
        f.subject_in_reach, f.subject_in_reach_by = _MAX_SUBJECT_DISTANCE, _NO_SUBJECT
        if subject >= 0:
            f.subject_in_reach = min(m.segment - mentions[subject].segment, _MAX_SUBJECT_DISTANCE)
            is_main = mentions[subject].upper_verb < 0
            f.subject_in_reach_by = _MAIN_CLAUSE if is_main else _OTHER_CLAUSE

        # Agreement. One side's first name is weighed against the other side's gender.
        f.cluster_gender, f.cluster_gender_by = fit, family
        f.cluster_number, f.cluster_number_by = cluster.number, kind
        f.cluster_pronouns, f.cluster_pronouns_by = cluster.pronouns, person
        share, gender = cluster.female_share, m.gender
        if (m.kind == s.NAME) & ((cluster.gender == MALE) | (cluster.gender == FEMALE)):
            share, gender = m.female_share, cluster.gender
        f.first_name_fit = 0
        if share:
            f.first_name_fit = share if gender == FEMALE else (_SHARES - share) * (gender == MALE)

        # Wording.
        best_of_all = max(best_of_all, wording)
        f.best_wording, f.best_wording_by = wording, kind
        f.best_name, f.best_name_by = name, m.personal_name
        f.sentences_to_best, f.sentences_to_best_by = bin_of(m.segment - a.segment), matches
        f.new_words = m.word_mask & ~a.word_mask != 0
        f.new_words_by = a.modifier_mask & ~m.word_mask != 0
        f.new_words_and = (wording != c.NO_WORDING) + c.LEMMAS_MATCH[wording]
        f.similarity = _NO_SIMILARITY
        f.similarity_by = s.IS_NOMINAL[m.kind] + s.IS_DESCRIPTION[m.kind]
        if (m.vector != 0) & (a.vector != 0) & s.IS_NOMINAL[a.kind]:
            cosine = dot(vectors[m.vector], vectors[a.vector])
            f.similarity = min(max(int(10 * cosine), 0), _MAX_SIMILARITY)

        # Dialogue.
        same_quotation = (m.quote == near.quote) & (m.quote > 0)
        f.quotation = (m.quote > 0) + 2 * (near.quote > 0) + same_quotation
        f.quotation_by, f.quotation_and = c.PERSON_OF_KIND[near.kind], person
        f.turns_since_I = f.turns_since_you = _NEVER
        f.turns_since_I_by = f.turns_since_you_by = person
        if cluster.last_I >= 0:
            f.turns_since_I = min(m.turn - mentions[cluster.last_I].turn, _MAX_TURNS)
        if cluster.last_you >= 0:
            f.turns_since_you = min(m.turn - mentions[cluster.last_you].turn, _MAX_TURNS)
        f.holds = (option.cluster == speaker) + 2 * (option.cluster == addressee)
        f.holds_by, f.holds_and = person, m.quote > 0
    return c.NULL_MATCH_BASE + _N_KINDS * best_of_all + kind
