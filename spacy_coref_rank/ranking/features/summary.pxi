# An option as a whole: its summary features, whose values ``catalogue.SUMMARY`` lists.
#
# Here ``m`` is the mention, ``a`` the option's anchor and ``f`` its row of features.

cdef enum:
    SHARES = 8  # a name's female share runs from 1 to 7, and 0 is unknown
    MAX_RANK = 5, DISAGREES = 6
    MAX_MATCH_RANK = 3, NO_MATCH = 4
    MAX_TURNS = 7, NEVER = 8
    MAX_LEVEL = 9, UNKNOWN_LEVEL = 10
    MAX_SUBJECTS = 4, MAX_PLACE = 5, MAX_ROLE_DISTANCE = 2, MAX_SUBJECT_DISTANCE = 3

cdef enum:
    MAIN_CLAUSE, OTHER_CLAUSE, NO_SUBJECT

cdef enum:
    AWAITS_NONE, AWAITS_ANOTHER, AWAITS_THIS

cdef Int N_KINDS = len(schema.KINDS), NULL_MATCH_BASE = catalogue.NULL_MATCH_BASE
cdef CodeSet LEMMAS_MATCH = code_set(catalogue.LEMMAS_MATCH)
cdef CodeMap FAMILY_OF_KIND = code_map(catalogue.FAMILY_OF_KIND)

cdef struct Members:  # what an option's members say together
    Int wording, name  # the best of each
    Int awaited  # whether one is like the subject that the mention awaits
    Int subject  # the latest that is one, or -1


cdef double dot(float* first, float* second, Int n) noexcept nogil:
    cdef double total = 0
    for axis in range(n):
        total += first[axis] * second[axis]
    return total


cdef inline double cosine_of(Matrix vectors, Int first, Int second) noexcept nogil:
    return dot(row_of(vectors, first), row_of(vectors, second), vectors.columns)


cdef Members survey(Mention* m, Mention* mentions, Option* option, Options* o) noexcept nogil:
    """Go through an option's members, and set its anchor."""
    cluster, later = &o.state[option.cluster], &mentions[max(m.awaits, 0)]
    cdef Members found = Members(c.NO_WORDING, c.NO_NAMES, AWAITS_NONE, -1)
    cdef bint is_alike
    option.anchor = cluster.named if cluster.named >= 0 else max(cluster.nominal, option.cluster)
    for pair in range(option.first_pair, option.end_pair):
        member, r = &mentions[o.members[pair]], &o.relations[pair]
        found.name = max(found.name, r.names)
        if member.role == s.SUBJECT:
            found.subject = max(found.subject, o.members[pair])
        if m.awaits >= 0 and found.awaited != AWAITS_THIS:
            is_alike = member.lemma == later.lemma or member.given_row == later.given_row != 0
            found.awaited = AWAITS_THIS if is_alike else AWAITS_ANOTHER
        if r.wording > found.wording:
            found.wording, option.anchor = r.wording, o.members[pair]
    return found


cdef inline bint disagree(Mention* one, Mention* other) noexcept nogil:
    return (
        clash(one.number, other.number)
        or clash(one.animacy, other.animacy)
        or clash(one.gender, other.gender)
    )


cdef Int summarise(Int k, Tables* t, Options* o) noexcept nogil:
    """Set each option's anchor and summary row. Return NULL's feature for the best wording."""
    m = &t.mentions[k]
    cdef Int family = look_up(&FAMILY_OF_KIND, m.kind), agreeing = 0, matching = 0, best_wording = 0
    cdef bint agrees, matches
    for i in range(1, o.n):
        option, f = &o.table[i], &o.summaries[i]
        members = survey(m, t.mentions, option, o)
        if option.barred:
            continue
        cluster, a = &o.state[option.cluster], &t.mentions[option.anchor]
        near, r = &t.mentions[option.nearest], &o.relations[option.first_pair]
        agrees = (
            r.span != 0
            and has(IS_PARTICIPANT, m.kind) == has(IS_PARTICIPANT, near.kind)
            and not clash(cluster.gender, m.gender)
            and not clash(cluster.number, m.number)
            and not clash(a.animacy, m.animacy)
        )
        matches = has(HEADS_MATCH, members.wording) or has(NAMES_MATCH, members.name)
        f.recency = Value(bin_of(i - 1), family, 0)
        f.rank_among_agreeing = Value(
            capped(agreeing, MAX_RANK) if agrees else DISAGREES, family, 0
        )
        f.rank_among_matching = Value(
            capped(matching, MAX_MATCH_RANK) if matches else NO_MATCH, family, 0
        )
        f.sentences_to_best = Value(bin_of(m.segment - a.segment), matches, 0)
        agreeing, matching = agreeing + agrees, matching + matches
        best_wording = max(best_wording, members.wording)
        summarise_prominence(k, t.mentions, option, cluster, f)
        summarise_roles(m, t.mentions, option, members, r, f)
        summarise_agreement(m, cluster, f)
        summarise_wording(m, a, members, t.vectors, f)
        summarise_dialogue(k, t.mentions, option, o.state, f)
    return NULL_MATCH_BASE + N_KINDS * best_wording + look_up(&UNGENDERED, m.kind)


cdef void summarise_prominence(
    Int k, Mention* mentions, Option* option, State* cluster, Summary* f
) noexcept nogil:
    m, near, first = &mentions[k], &mentions[option.nearest], &mentions[option.cluster]
    cdef Int family = look_up(&FAMILY_OF_KIND, m.kind), sentences = m.segment - near.segment
    cdef Int place = capped(bin_of(option.cluster - m.document_start), MAX_PLACE)
    f.mentions_between = Value(bin_of(k - option.nearest - 1), 0, 0)
    f.words_between = Value(bin_of(m.start - near.end), not has(HAS_WORDING, m.kind), 0)
    f.sentences_between = Value(bin_of(sentences), family, 0)
    f.turns_between = Value(turns_between(near, m), look_up(&PERSON_OF_KIND, m.kind), 0)
    f.cluster_size = Value(bin_of(cluster.size), family, 0)
    f.salience = Value(bin_of(faded(cluster.salience, sentences)), 0, 0)
    f.subjects = Value(capped(cluster.subjects, MAX_SUBJECTS), 0, 0)
    f.place_of_first = Value(place, first.in_title, 0)


cdef void summarise_roles(
    Mention* m, Mention* mentions, Option* option, Members members, Relations* r, Summary* f
) noexcept nogil:
    near, first, a = &mentions[option.nearest], &mentions[option.cluster], &mentions[option.anchor]
    cdef Int family = look_up(&FAMILY_OF_KIND, m.kind), kind = look_up(&UNGENDERED, m.kind)
    cdef Int distance = capped(m.segment - near.segment, MAX_ROLE_DISTANCE)
    cdef Int role = (
        1 if m.role == s.SUBJECT else 2 if m.role == s.POSSESSOR else 3 * (m.role == s.REFLEXIVE)
    )
    cdef bint later_agrees = m.awaits >= 0 and not disagree(m, &mentions[m.awaits])
    f.nearest_kind = Value(look_up(&UNGENDERED, near.kind), kind, 0)
    f.first_kind = Value(look_up(&UNGENDERED, first.kind), family, 0)
    f.nearest_role = Value(near.role, m.role, 0)
    f.best_role = Value(a.role, family, 0)
    f.role_and_distance = Value(near.role, distance, near.outer < 0)
    f.nearest_syntax = Value(r.syntax, role, 0)
    f.following_subject = Value(members.awaited, later_agrees, family)
    f.subject_in_reach = Value(MAX_SUBJECT_DISTANCE, NO_SUBJECT, family)
    if members.subject >= 0:
        subject = &mentions[members.subject]
        f.subject_in_reach.first = capped(m.segment - subject.segment, MAX_SUBJECT_DISTANCE)
        f.subject_in_reach.second = MAIN_CLAUSE if subject.upper_verb < 0 else OTHER_CLAUSE


cdef void summarise_agreement(Mention* m, State* cluster, Summary* f) noexcept nogil:
    cdef Int fit, share = cluster.female_share, gender = m.gender
    if cluster.gender == 0 or m.gender == 0:
        fit = c.FIT_UNKNOWN
    elif cluster.gender == m.gender:
        fit = c.FITS
    else:
        fit = c.NEUTER_MISFIT if cluster.gender == NEUTER or m.gender == NEUTER else c.OPPOSITE
    f.cluster_gender = Value(fit, look_up(&FAMILY_OF_KIND, m.kind), 0)
    f.cluster_number = Value(cluster.number, look_up(&UNGENDERED, m.kind), 0)
    f.cluster_pronouns = Value(cluster.pronouns, look_up(&PERSON_OF_KIND, m.kind), 0)
    # One side's first name is weighed against the other side's gender.
    if m.kind == s.NAME and (cluster.gender == MALE or cluster.gender == FEMALE):
        share, gender = m.female_share, cluster.gender
    fit = share if gender == FEMALE else SHARES - share if share and gender == MALE else 0
    f.first_name_fit = Value(fit, 0, 0)


cdef void summarise_wording(
    Mention* m, Mention* a, Members members, Matrix vectors, Summary* f
) noexcept nogil:
    cdef Int similarity = UNKNOWN_LEVEL
    f.best_wording = Value(members.wording, look_up(&UNGENDERED, m.kind), 0)
    f.best_name = Value(members.name, m.personal_name, 0)
    f.new_words = Value(
        m.word_mask & ~a.word_mask != 0,
        a.modifier_mask & ~m.word_mask != 0,
        <Int>(members.wording != c.NO_WORDING) + has(LEMMAS_MATCH, members.wording),
    )
    if m.vector and a.vector and has(IS_NOMINAL, a.kind):
        similarity = level_of(10 * cosine_of(vectors, m.vector, a.vector), MAX_LEVEL)
    f.similarity = Value(similarity, <Int>has(IS_NOMINAL, m.kind) + has(IS_DESCRIPTION, m.kind), 0)


cdef inline Int turns_between(Mention* earlier, Mention* later) noexcept nogil:
    return capped(later.turn - earlier.turn, MAX_TURNS)


cdef void summarise_dialogue(
    Int k, Mention* mentions, Option* option, State* state, Summary* f
) noexcept nogil:
    m, near, cluster = &mentions[k], &mentions[option.nearest], &state[option.cluster]
    cdef Int person = look_up(&PERSON_OF_KIND, m.kind)
    cdef Int quoted = bits(m.quote > 0, near.quote > 0, 0) + (m.quote > 0 and m.quote == near.quote)
    cdef bint speaks = option.cluster == cluster_of(m.speaker, k, state)
    cdef bint listens = option.cluster == cluster_of(m.addressee, k, state)
    f.quotation = Value(quoted, look_up(&PERSON_OF_KIND, near.kind), person)
    f.holds = Value(bits(speaks, listens, False), person, m.quote > 0)
    f.turns_since_I = f.turns_since_you = Value(NEVER, person, 0)
    if cluster.last_I >= 0:
        f.turns_since_I.first = turns_between(&mentions[cluster.last_I], m)
    if cluster.last_you >= 0:
        f.turns_since_you.first = turns_between(&mentions[cluster.last_you], m)
