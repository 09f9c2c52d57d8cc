# The relations between a mention and each member of its options; see catalogue.py.
#
# Here ``m`` is the mention, ``a`` the earlier member, and ``r`` the row of their relations.

cdef enum:
    MAX_PATH = 48  # nodes; a longer path has no feature
    MAX_SUBSTRING = 60  # words of the longer mention that are searched
    ROOT_LABEL = 1  # of R, the node above all sentences

cdef Int N_NUMBERS = len(schema.NUMBERS), N_GENDERS = len(schema.GENDERS)
cdef Int N_CLASSES = len(schema.CLASSES), N_ANIMACIES = len(schema.ANIMACIES)
cdef Int N_PRONOUN_TYPES = len(schema.PRONOUN_TYPES), N_PERSONS = len(catalogue.PERSONS)
cdef Int N_PARTICIPANTS = int(schema.IS_PARTICIPANT.sum())
cdef CodeSet NAMES_MATCH = code_set(catalogue.NAMES_MATCH)
cdef CodeSet HEADS_MATCH = code_set(catalogue.HEADS_MATCH)
cdef CodeSet HEADS_ARE_RELATED = code_set(catalogue.HEADS_ARE_RELATED)
cdef CodeMap PERSON_OF_KIND = code_map(catalogue.PERSON_OF_KIND)


cdef void relate(Int k, Tables* t, Options* o) noexcept nogil:
    """Fill in the relations and the path of every pair."""
    m = &t.mentions[k]
    for pair in range(o.n_pairs):
        a, r = &t.mentions[o.members[pair]], &o.relations[pair]
        paper_relations(m, a, t.lower, r)
        o.path_keys[pair] = path_key(m.node, a.node, t.node_parent, t.node_label)
        if t.extended:
            r.names = c.NO_NAMES
            if a.name and m.name:
                r.names = compare_names(m, a, t.lower, r.alias != 0)
            wording_relations(k, a, t.mentions, o.state, r)
            discourse_relations(k, a, t.mentions, o.state, r)
    probe(t.paths, o.path_keys, o.n_pairs, o.path_rows)


cdef inline Int agree(Int a, Int b) noexcept nogil:
    """Compatible, incompatible, or not applicable if either is unknown (0)."""
    return c.NOT_APPLICABLE if a == 0 or b == 0 else c.COMPATIBLE if a == b else c.INCOMPATIBLE


cdef inline Int compare(Int a, Int b) noexcept nogil:
    if a == 0 or b == 0:
        return c.NEITHER_HAS if a == b else c.ONE_HAS
    return c.EQUAL if a == b else c.DIFFERENT


cdef inline Int both(Int count) noexcept nogil:
    """Return the value of "both pronouns" or "both names", by how many of the two are."""
    return c.COMPATIBLE if count == 2 else c.NOT_APPLICABLE if count == 1 else c.INCOMPATIBLE


cdef bint contains(Mention* outer, Mention* inner, Int* lower) noexcept nogil:
    cdef Int length = inner.end - inner.start, i
    if not inner.word_mask & outer.word_mask:
        return False
    for at in range(outer.start, min(outer.end, outer.start + MAX_SUBSTRING) - length + 1):
        i = 0
        while i < length and lower[at + i] == lower[inner.start + i]:
            i += 1
        if i == length:
            return True
    return False


cdef void paper_relations(Mention* m, Mention* a, Int* lower, Relations* r) noexcept nogil:
    """Fill in Rahman and Ng's relations."""
    cdef Int is_pronoun = has(IS_PERSONAL, m.kind), follows_pronoun = has(IS_PERSONAL, a.kind)
    cdef Int n_pronouns = is_pronoun + follows_pronoun
    cdef Int n_names = <Int>(m.kind == s.NAME) + <Int>(a.kind == s.NAME)
    cdef bint equal = a.string == m.string, is_longer = a.end - a.start < m.end - m.start
    r.head_match, r.str_match = a.lemma == m.lemma, equal
    r.substr_match = equal or (contains(m, a, lower) if is_longer else contains(a, m, lower))
    r.pro_str_match = equal and n_pronouns == 2
    r.pn_str_match = equal and n_names == 2
    r.nonpro_str_match = equal and n_pronouns == 0
    r.modifier_match = agree(a.modifiers, m.modifiers)
    r.pro_type_match = agree(a.pronoun_type, m.pronoun_type)
    r.number, r.gender = agree(a.number, m.number), agree(a.gender, m.gender)
    r.agreement = r.number if r.number == r.gender else c.NOT_APPLICABLE
    r.animacy, r.semclass = agree(a.animacy, m.animacy), agree(a.semclass, m.semclass)
    r.both_pronouns, r.both_proper_nouns = both(n_pronouns), both(n_names)
    r.maximalnp, r.span = a.outermost != m.outermost, a.end < m.end and a.start < m.start
    r.appositive = m.apposed_to == a.head
    r.indefinite = (m.kind == s.INDEFINITE or m.kind == s.BARE_PLURAL) and m.apposed_to < 0
    r.copular = m.subject_of_predicate == a.head or a.subject_of_predicate == m.head
    r.alias = a.name != 0 and m.name != 0 and (a.acronym == m.name or m.acronym == a.name)
    r.distance = capped(m.segment - a.segment, c.MAX_DISTANCE)
    r.number_pair = N_NUMBERS * a.number + m.number
    r.gender_pair = N_GENDERS * a.gender + m.gender
    r.pronoun_pair = 2 * follows_pronoun + is_pronoun
    r.nested_pair = bits(m.outer >= 0, a.outer >= 0, False)
    r.semclass_pair = N_CLASSES * a.semclass + m.semclass
    r.animacy_pair = N_ANIMACIES * a.animacy + m.animacy
    r.pro_type_pair = N_PRONOUN_TYPES * a.pronoun_type + m.pronoun_type


cdef inline bint is_nickname_of(Mention* one, Mention* other) noexcept nogil:
    return other.given_row in (one.formal_1, one.formal_2, one.formal_3)


cdef inline bint share_a_sense(Mention* m, Mention* a) noexcept nogil:
    return m.sense != 0 and (
        m.sense in (a.sense, a.second_sense) or (a.sense != 0 and m.second_sense == a.sense)
    )


cdef Int compare_names(Mention* m, Mention* a, Int* lower, bint is_acronym) noexcept nogil:
    """Return how the names of two mentions that both have one compare."""
    cdef Int shared = 0, own = name_length(m), other = name_length(a)
    for i in range(m.name_start, m.name_end):
        for j in range(a.name_start, a.name_end):
            if lower[i] == lower[j]:
                shared += 1
                break
    cdef bint people = a.personal_name != 0 or m.personal_name != 0
    cdef bint same_formal = a.formal_1 != 0 and a.formal_1 == m.formal_1
    cdef bint short_for = (
        people
        and a.given_row != 0
        and m.given_row != 0
        and (is_nickname_of(m, a) or is_nickname_of(a, m) or same_formal)
    )
    cdef bint same_family = lower[a.name_end - 1] == lower[m.name_end - 1]
    cdef bint same_ends = same_family and lower[a.name_start] == lower[m.name_start]
    if clash(a.generation, m.generation):
        return c.CLASH
    if a.name == m.name:
        return c.SAME
    if is_acronym or (a.sense != 0 and share_a_sense(m, a) and shared == 0 and not people):
        return c.ALIAS
    if shared >= min(own, other):
        return c.SHORTER if own < other else c.LONGER
    if min(own, other) == 1:
        return c.NICKNAME if short_for else c.UNRELATED
    if same_family and (short_for or a.initial == -m.initial):
        return c.NICKNAME
    if a.personal_name and m.personal_name and not same_ends:
        return c.CLASH
    return c.OVERLAP if shared else c.UNRELATED


cdef inline bint is_more_general(Mention* m, Mention* a) noexcept nogil:
    return m.sense != 0 and (
        m.sense in (a.hypernym_1, a.hypernym_2, a.hypernym_3, a.hypernym_4)
        or (m.second_sense != 0 and m.second_sense in (a.hypernym_1, a.hypernym_2))
        or (a.sense != 0 and m.hypernym_1 == a.sense)
    )


cdef Int compare_wording(Mention* m, Mention* a) noexcept nogil:
    if not (has(HAS_WORDING, a.kind) and has(HAS_WORDING, m.kind)):
        return c.NO_WORDING
    if a.bare == m.bare:
        return c.SAME_WORDS
    if a.core == m.core:
        return c.SAME_TO_HEAD
    if a.lemma == m.lemma:
        if a.number != m.number:
            return c.OTHER_NUMBER
        return c.NEW_MODIFIERS if m.modifier_mask & ~a.word_mask else c.NO_NEW_MODIFIER
    if share_a_sense(m, a):
        return c.SYNONYM
    if is_more_general(m, a):
        return c.MORE_GENERAL
    if not m.word_mask & ~(a.modifier_mask | m.modifier_mask):
        return c.HEAD_MODIFIES
    return c.SHARED_WORD if m.modifier_mask & a.modifier_mask else c.NO_WORDING


cdef Int compare_possessors(Int k, Mention* a, Mention* mentions, State* state) noexcept nogil:
    m = &mentions[k]
    if a.possessor < 0 or m.possessor < 0:
        return c.NEITHER_HAS if a.possessor == m.possessor else c.ONE_HAS
    mine, theirs = &mentions[m.possessor], &mentions[a.possessor]  # mine is not yet resolved
    # "Tim washed his car. Bill washed his car": each is likely its subject's.
    if has(IS_THIRD_PERSON, mine.kind) and a.possessor < k and 0 <= m.co_subject < k:
        subject = &mentions[m.co_subject]
        if (
            not clash(subject.gender, mine.gender)
            and subject.number == mine.number
            and state[m.co_subject].cluster != state[a.possessor].cluster
        ):
            return c.DIFFERENT
    if has(IS_PERSONAL, mine.kind) and mine.gender != 0 and mine.gender == theirs.gender:
        return c.EQUAL
    return c.EQUAL if mine.string == theirs.string else c.DIFFERENT


cdef void wording_relations(
    Int k, Mention* a, Mention* mentions, State* state, Relations* r
) noexcept nogil:
    """Fill in how the heads, numbers, titles, possessors and surrounding phrases compare."""
    m = &mentions[k]
    cdef Int common = a.number_mask & m.number_mask
    r.wording, r.numbers = compare_wording(m, a), compare(a.numbers, m.numbers)
    if r.numbers == c.DIFFERENT and (common == a.number_mask or common == m.number_mask):
        r.numbers = c.ONE_HAS
    r.titles = r.possessors = c.NEITHER_HAS
    if has(NAMES_MATCH, r.names):
        r.titles = compare(a.title, m.title)
    if has(HEADS_ARE_RELATED, r.wording):
        r.possessors = compare_possessors(k, a, mentions, state)
    if not has(HEADS_MATCH, r.wording) or a.outer < 0 or m.outer < 0:
        r.surroundings = c.NOT_INSIDE
    elif mentions[a.outer].core != mentions[m.outer].core:
        r.surroundings = c.INSIDE_DIFFERENT
    else:
        r.surroundings = c.MODIFIES_LIKE if m.role == s.MODIFIER else c.INSIDE_LIKE


cdef Int link_in_sentence(Mention* m, Mention* a) noexcept nogil:
    if a.end >= m.end:
        return c.INSIDE_IT
    if a.governor == m.governor:
        return c.SAME_GOVERNOR
    if a.verb == m.verb:
        return c.SAME_VERB
    if a.verb == m.upper_verb:
        return c.IN_LOWER_CLAUSE
    if a.upper_verb == m.verb:
        return c.IN_UPPER_CLAUSE
    return c.UNDER_GOVERNOR if a.scope_start <= m.head < a.scope_end else c.SAME_SENTENCE


cdef void discourse_relations(
    Int k, Mention* a, Mention* mentions, State* state, Relations* r
) noexcept nogil:
    """Fill in how the two stand in their sentence and in a dialogue. 0 is none throughout."""
    m = &mentions[k]
    cdef Int earlier = look_up(&PERSON_OF_KIND, a.kind), later = look_up(&PERSON_OF_KIND, m.kind)
    cdef Int persons = 1 + N_PARTICIPANTS * earlier + later, mine, theirs
    cdef bint other_voice
    r.syntax = r.voices = r.dialogue = r.cataphora = 0
    if a.segment == m.segment:
        r.syntax = 2 * link_in_sentence(m, a) + (a.role == s.SUBJECT)
    r.parallel = bits(a.role == m.role, a.verb_word == m.verb_word and a.verb != m.verb, False)
    if has(IS_PARTICIPANT, a.kind) and has(IS_PARTICIPANT, m.kind):
        if m.quote == 0 and a.quote == 0 and a.voice != 0 and m.voice != 0:
            r.voices = persons + N_PARTICIPANTS * N_PARTICIPANTS * (a.voice != m.voice)
        elif m.quote > 0 and a.quote > 0 and a.speaker >= 0 and m.speaker >= 0:
            mine = state[m.speaker].cluster if m.speaker < k else m.speaker
            theirs = state[a.speaker].cluster if a.speaker < k else a.speaker
            other_voice = mine != theirs
            other_voice &= mentions[a.speaker].string != mentions[m.speaker].string
            r.voices = persons + N_PARTICIPANTS * N_PARTICIPANTS * other_voice
    if a.speaker == k:
        r.dialogue = 1 + earlier
    elif a.addressee == k:
        r.dialogue = 1 + N_PERSONS + earlier
    r.parties = compare(a.party, m.party) if a.party and m.party else c.NEITHER_HAS
    if a.awaits == k:
        r.cataphora = 1 + has(IS_PERSONAL, a.kind)


cdef Int path_key(Int source, Int target, Int* parent, Int* label) noexcept nogil:
    """Hash the labels from one node to another, with no mark of direction."""
    cdef Hash up = 0, down = 0, scale = 1
    for _ in range(<Int>MAX_PATH):
        if source > target:  # nodes are in pre-order, so the later one is no ancestor
            up, source = up * MULTIPLIER + <Hash>label[source], parent[source]
        elif source < target:
            down, target = down + <Hash>label[target] * scale, parent[target]
            scale *= MULTIPLIER
        else:
            break
    if source != target:
        return 0
    up = up * MULTIPLIER + <Hash>(label[source] if source >= 0 else ROOT_LABEL)
    return <Int>(up * scale + down)
