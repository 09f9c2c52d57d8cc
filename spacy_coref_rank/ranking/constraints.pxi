# The links that no evidence should outweigh, or bring about. constraints.py gives each its reason.

cdef enum:
    NEAR = 3  # sentences
    # A name whose female share lies between these is unisex: over 2% of its bearers are exceptions.
    ONLY_MEN = 1, ONLY_WOMEN = 7

cdef double COST_OF_DOUBT = DOUBT
cdef CodeSet SURE_DUMMY = code_set(IS_SURE_DUMMY)
cdef CodeSet TAKES_EVENTS = code_set(
    schema.kinds_among(s.IT, s.THIS, s.DEFINITE, s.DEMONSTRATIVE, s.POSSESSED)
)


cdef inline bint is_one_person(State* cluster, Mention* first) noexcept nogil:
    return cluster.number == s.SINGULAR and first.semclass == s.PERSON


cdef inline bint holds_own_subject(Int k, Mention* m, Option* option, Options* o) noexcept nogil:
    """Whether the mention is an object pronoun, and the option has the subject of its verb."""
    return has(IS_PERSONAL, m.kind) and option.cluster == cluster_of(m.co_subject, k, o.state)


cdef Int barred_by_wording(Option* option, Relations* relations) noexcept nogil:
    cdef Int barred = 0, best_name = c.NO_NAMES
    cdef bint tied = False
    for pair in range(option.first_pair, option.end_pair):
        r = &relations[pair]
        if r.names == c.CLASH:
            barred |= bar.NAMES_CLASH
        if r.numbers == c.DIFFERENT:
            barred |= bar.NUMBERS_DIFFER
        best_name = max(best_name, r.names)
        tied |= r.appositive != 0 or r.copular != 0
    if best_name == c.UNRELATED and not tied:
        barred |= bar.NAMES_UNRELATED
    return barred


cdef Int barred_by(Int k, Tables* t, Option* option, Options* o) noexcept nogil:
    """Return the bits of the constraints that keep mention k out of an option."""
    m, cluster = &t.mentions[k], &o.state[option.cluster]
    first, last = &t.mentions[option.cluster], &t.mentions[cluster.last]
    cdef bint is_spoken = m.voice != 0 and m.quote == 0
    cdef Int barred = barred_by_wording(option, o.relations)
    if m.takes & cluster.refuses or m.refuses & cluster.takes:
        barred |= bar.PRONOUNS_DISAGREE
    if clash(m.identity, cluster.identity):
        barred |= bar.IDENTITIES_DIFFER
    if clash(m.party, cluster.party):
        barred |= bar.SPEAKERS_DIFFER
    if m.kind == s.THEY and m.several and is_one_person(cluster, first):
        barred |= bar.COUNTED_THEY
    if has(IS_THIRD_PERSON, m.kind) and m.role != s.REFLEXIVE:
        if holds_own_subject(k, m, option, o):
            barred |= bar.BOUND_BY_SUBJECT
    if is_spoken and has(IS_GENDERED, m.kind) and cluster.party == m.voice:
        barred |= bar.SPEAKER_IN_THIRD_PERSON
    if is_spoken and m.kind == s.I_ and has(IS_GENDERED, last.kind) and last.voice == m.voice:
        barred |= bar.SPEAKER_IN_THIRD_PERSON
    if m.role == s.VOCATIVE and m.quote > 0 and option.cluster == cluster_of(m.speaker, k, o.state):
        barred |= bar.SPEAKER_ADDRESSED
    if m.is_event:
        barred |= bar.VERB_AS_ANAPHOR
    if first.is_event and cluster.size == 1 and not has(TAKES_EVENTS, m.kind):
        barred |= bar.VERB_AS_ANTECEDENT
    if m.is_empty or first.is_empty:
        barred |= bar.DUMMY
    # A model that has not learned to judge the other dummies never links the surest of them.
    if not t.learns_dummies and (has(SURE_DUMMY, m.dummy) or has(SURE_DUMMY, first.dummy)):
        barred |= bar.DUMMY
    return barred


cdef Int constrain(Int k, Tables* t, Options* o) noexcept nogil:
    """Bar the options that are ruled out. Return the one that the mention's name forces, or 0.

    These are always linked, which bars every other option: the mentions of a settled identity, a
    reflexive object and its subject, and the mentions of a known speaker.
    """
    m = &t.mentions[k]
    cdef Int forced = 0, cause = 0
    cdef bint same_identity, same_party
    for i in range(1, o.n):
        option = &o.table[i]
        cluster = &o.state[option.cluster]
        option.barred = barred_by(k, t, option, o)
        same_identity = m.identity_is_sure != 0 and m.identity == cluster.identity
        if forced == 0 and same_identity and not clash(m.party, cluster.party):
            forced, cause = i, bar.FORCED_BY_NAME
        elif forced == 0 and m.role == s.REFLEXIVE and not option.barred:
            if holds_own_subject(k, m, option, o):
                forced, cause = i, bar.FORCED_BY_REFLEXIVE
        same_party = m.party_is_sure != 0 and m.party != 0 and m.party == cluster.party
        if same_party and (not option.barred or m.kind == s.I_):
            # A stray "you" may carry the party too; the cluster that says "I" comes first.
            if forced == 0 or (cluster.last_I >= 0 and o.state[o.table[forced].cluster].last_I < 0):
                forced, cause = i, bar.FORCED_BY_SPEAKER
    for i in range(o.n if forced else 0):
        o.table[i].barred = 0 if i == forced else o.table[i].barred or cause
    return forced if cause == bar.FORCED_BY_NAME and not m.is_term else 0


cdef void overrule(Int k, Tables* t, Options* o) noexcept nogil:
    """Doubt or bar the options that the network was trained with, but is not trusted with.

    The tables' genders and numbers are wrong just often enough that it learns to let recency beat
    them. So a likely woman is doubted for *he* if she has a woman's name or a likely man is near,
    and the reverse. *He*, *she* and *it* are no plural common noun, and *they* is not one of two
    people who stand in one sentence. Also, *John Paul* in *John Paul Smith* is no second mention.
    """
    m = &t.mentions[k]
    cdef Int people = 0, latest = -1, segment, opposite = FEMALE if m.gender == MALE else MALE
    cdef bint agreeing_is_near = False, unisex, untried, common_plural, in_pair
    cdef bint is_opposite, has_given_name
    cdef bint is_singular = has(IS_THIRD_PERSON, m.kind) and m.kind != s.THEY
    cdef bint is_inner = m.role == s.MODIFIER and m.outer >= 0 and not has(IS_GENDERED, m.kind)
    if o.table[0].barred:
        return
    for i in range(1, o.n if has(IS_THIRD_PERSON, m.kind) else 0):
        option = &o.table[i]
        cluster, first = &o.state[option.cluster], &t.mentions[option.cluster]
        segment = t.mentions[cluster.last].segment
        agreeing_is_near |= (
            has(IS_GENDERED, m.kind)
            and not option.barred
            and cluster.gender == m.gender
            and cluster.number != s.PLURAL
            and m.segment - segment <= NEAR
        )
        if is_one_person(cluster, first) and has(IS_NOMINAL, first.kind):
            if latest < 0 or latest == segment:
                people, latest = people + 1, segment
    for i in range(1, o.n):
        option = &o.table[i]
        cluster, first = &o.state[option.cluster], &t.mentions[option.cluster]
        unisex = ONLY_MEN < cluster.female_share < ONLY_WOMEN
        untried = cluster.takes == 0 and first.known == 0  # no pronoun or lexicon has settled it
        common_plural = cluster.number == s.PLURAL and cluster.named < 0 and first.entity == 0
        in_pair = people > 1 and t.mentions[cluster.last].segment == latest
        is_opposite = has(IS_GENDERED, m.kind) and cluster.gender == opposite and not unisex
        has_given_name = cluster.named >= 0 and untried
        option.doubted = is_opposite and (agreeing_is_near or has_given_name)
        if is_singular and untried and common_plural:
            option.barred |= bar.PLURAL_NOUN
        if m.kind == s.THEY and in_pair and is_one_person(cluster, first):
            if not cluster.takes & s.TAKES_THEY:
                option.barred |= bar.ONE_OF_TWO
        if is_inner and option.cluster == o.state[m.outer].cluster:
            option.barred |= bar.PART_OF_PHRASE


cdef void penalise_doubted(Options* o) noexcept nogil:
    """Lower the scores of the options that ``overrule`` has doubted."""
    for i in range(1, o.n):
        o.scores[i] -= COST_OF_DOUBT * o.table[i].doubted
