"""An option as a whole: its summary features, and its feature numbers."""

from ..core.arrays import BINS, Array
from ..core.jit import compiled
from ..mentions.schema import KINDS, NAME, ONE, POSSESSOR, REFLEXIVE, ROLES, SHE, SUBJECT, YOU
from ..mentions.word_tables import FEMALE, MALE, NEUTER
from .catalogue import (
    N_PAPER_RELATIONS,
    NULL_MATCH_BASE,
    PATH_BASE,
    RELATION_OFFSETS,
    SUMMARY_OFFSETS,
    UNRELATED,
)

N_KINDS, N_ROLES = len(KINDS), len(ROLES)
_FAMILY = (0, 0, 0, 1, 1, 2, 3, 4, 4, 7, 5, 6, 6, 6, 7, 7, 7, 7, 7, 7)  # by kind


@compiled
def _bin(count: int) -> int:
    return BINS[max(min(count, len(BINS) - 1), 0)]


@compiled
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
    """Returns NULL's feature for the best wording on offer."""
    m = mentions[k]
    kind, family, person = m.kind - (m.kind == SHE), _FAMILY[m.kind], min(m.kind, 3)
    role = (m.role == SUBJECT) + 2 * (m.role == POSSESSOR) + 3 * (m.role == REFLEXIVE)
    speaker = state[m.speaker].cluster if 0 <= m.speaker < k else -1
    addressee = state[m.addressee].cluster if 0 <= m.addressee < k else -1
    later = mentions[max(m.awaits, 0)]
    later_agrees = (
        m.awaits >= 0
        and later.number * m.number != 2
        and later.animacy * m.animacy != 2
        and (later.gender == m.gender or later.gender * m.gender == 0)
    )
    agreeing = matching = best_of_all = 0
    for o in range(1, n):
        option, f = options[o], summaries[o]
        cluster, first, near = (
            state[option.cluster],
            mentions[option.cluster],
            mentions[option.nearest],
        )
        wording = name = awaited = 0
        subject = -1
        anchor = cluster.named if cluster.named >= 0 else max(cluster.nominal, option.cluster)
        for pair in range(option.first_pair, option.end_pair):
            name, member = max(name, relations[pair].names), mentions[members[pair]]
            if member.role == SUBJECT:
                subject = max(subject, members[pair])
            if m.awaits >= 0:
                awaited = max(
                    awaited,
                    1
                    + ((member.lemma == later.lemma) | (member.given_row == later.given_row != 0)),
                )
            if relations[pair].wording > wording:
                wording, anchor = relations[pair].wording, members[pair]
        option.anchor, a, r = anchor, mentions[anchor], relations[option.first_pair]
        fit = 0
        if cluster.gender and m.gender:
            fit = (
                1
                if cluster.gender == m.gender
                else 3
                if NEUTER in (cluster.gender, m.gender)
                else 2
            )
        agrees = (
            option.allowed
            and fit < 2
            and cluster.number * m.number != 2
            and r.span == 1
            and (m.kind <= YOU) == (near.kind <= YOU)
            and a.animacy * m.animacy != 2
        )
        matches = option.allowed and (wording > 5 or name > UNRELATED)
        sentences = m.segment - near.segment
        f.recency = 8 * _bin(o - 1) + family
        f.rank_among_agreeing = 8 * (min(agreeing, 5) if agrees else 6) + family
        f.rank_among_matching = 8 * (min(matching, 3) if matches else 4) + family
        agreeing, matching = agreeing + agrees, matching + matches
        best_of_all = max(best_of_all, wording * option.allowed)
        f.mentions_between = _bin(k - option.nearest - 1)
        f.words_between = 2 * _bin(m.start - near.end) + (m.kind < ONE)
        f.sentences_between = 8 * _bin(sentences) + family
        f.turns_between = 4 * min(m.turn - near.turn, 7) + person
        f.cluster_size = 8 * _bin(cluster.size) + family
        f.salience = _bin(cluster.salience >> min(max(sentences, 0), 30))
        f.subjects = min(cluster.subjects, 4)
        f.nearest_kind = N_KINDS * (near.kind - (near.kind == SHE)) + kind
        f.first_kind = 8 * (first.kind - (first.kind == SHE)) + family
        f.nearest_role = N_ROLES * near.role + m.role
        f.role_and_distance = 6 * near.role + 2 * min(sentences, 2) + (near.outer < 0)
        f.cluster_gender = 8 * fit + family
        f.first_name_fit = cluster.female_share * (m.gender == FEMALE) + (
            8 - cluster.female_share
        ) % 8 * (m.gender == MALE)
        if m.kind == NAME and MALE <= cluster.gender <= FEMALE:
            f.first_name_fit = (
                m.female_share if cluster.gender == FEMALE else (8 - m.female_share) % 8
            )
        f.cluster_number = N_KINDS * cluster.number + kind
        f.cluster_pronouns = 4 * cluster.pronouns + person
        f.best_wording = N_KINDS * wording + kind
        f.best_name = 2 * name + m.personal_name
        f.sentences_to_best = 2 * _bin(m.segment - a.segment) + matches
        f.new_words = (
            6 * (m.word_mask & ~a.word_mask != 0)
            + 3 * (a.modifier_mask & ~m.word_mask != 0)
            + (wording > 0)
            + (wording > 4)
        )
        cosine = 0.0
        for i in range(vectors.shape[1]):
            cosine += vectors[m.vector, i] * vectors[a.vector, i]
        similarity = (
            min(max(int(10 * cosine), 0), 9) if m.vector and a.vector and a.kind >= NAME else 10
        )
        f.similarity = 3 * similarity + (m.kind >= NAME) + (m.kind > NAME)
        f.nearest_syntax = 4 * r.syntax + role
        quoted = (m.quote > 0) + 2 * (near.quote > 0) + (m.quote == near.quote > 0)
        f.quotation = 16 * quoted + 4 * min(near.kind, 3) + person
        since_I = min(m.turn - mentions[cluster.last_I].turn, 7) if cluster.last_I >= 0 else 8
        since_you = min(m.turn - mentions[cluster.last_you].turn, 7) if cluster.last_you >= 0 else 8
        f.turns_since_I, f.turns_since_you = 4 * since_I + person, 4 * since_you + person
        f.holds = (
            8 * (option.cluster == speaker)
            + 16 * (option.cluster == addressee)
            + 2 * person
            + (m.quote > 0)
        )
        f.place_of_first = 2 * min(_bin(option.cluster - m.document_start), 5) + first.in_title
        f.following_subject = 16 * awaited + 8 * later_agrees + family
        reach = 2 if subject < 0 else int(mentions[subject].upper_verb >= 0)
        f.subject_in_reach = (
            24 * (min(m.segment - mentions[subject].segment, 3) if subject >= 0 else 3)
            + 8 * reach
            + family
        )
        f.best_role = 8 * a.role + family
    return NULL_MATCH_BASE + N_KINDS * best_of_all + kind


@compiled
def encode(
    options: Array,
    n: int,
    relations: Array,
    n_relations: int,
    path_rows: Array,
    summaries: Array,
    n_summaries: int,
    counts: Array,
    ids: Array,
    offsets: Array,
) -> None:
    """Write each cluster option's feature numbers after NULL's, which end at ``offsets[1]``.

    The predicate NONE gets no number: it is what remains when the other three are absent.
    """
    end = offsets[1]
    for o in range(1, n):
        first, last = options[o].first_pair, options[o].end_pair
        for pair in range(first, last):
            for field in range(n_relations):
                counts[RELATION_OFFSETS[field] + relations[pair, field]] += 1
        for pair in range(first, last):
            for field in range(n_relations):
                value = RELATION_OFFSETS[field] + relations[pair, field]
                count, counts[value] = counts[value], 0
                if count and (field < N_PAPER_RELATIONS or relations[pair, field]):
                    ids[end] = 3 * value + (2 * count >= last - first) + (count == last - first)
                    end += 1
        start = end
        for pair in range(first, last):
            if path_rows[pair] >= 0:
                ids[end], at = PATH_BASE + path_rows[pair], start
                while ids[at] != ids[end]:
                    at += 1
                end += at == end
        for field in range(n_summaries):
            ids[end] = SUMMARY_OFFSETS[field] + summaries[o, field]
            end += 1
        offsets[o + 1] = end
