# What compiled loops use of catalogue.py, which describes it. A test holds the two together.

from ...core._loops cimport Int

cdef enum:
    INCOMPATIBLE, COMPATIBLE, NOT_APPLICABLE

cdef enum:
    NEITHER_HAS, EQUAL, DIFFERENT, ONE_HAS

cdef enum:
    NO_NAMES, CLASH, UNRELATED, OVERLAP, NICKNAME, ALIAS, LONGER, SHORTER, SAME

cdef enum:
    NO_WORDING, SHARED_WORD, HEAD_MODIFIES, MORE_GENERAL, SYNONYM, OTHER_NUMBER, NEW_MODIFIERS
    NO_NEW_MODIFIER, SAME_TO_HEAD, SAME_WORDS

cdef enum:
    NO_LINK, SAME_GOVERNOR, SAME_VERB, IN_LOWER_CLAUSE, IN_UPPER_CLAUSE, INSIDE_IT, UNDER_GOVERNOR
    SAME_SENTENCE

cdef enum:
    NOT_INSIDE, INSIDE_DIFFERENT, INSIDE_LIKE, MODIFIES_LIKE

cdef enum:
    FIT_UNKNOWN, FITS, OPPOSITE, NEUTER_MISFIT

cdef enum:
    MAX_DISTANCE = 5
    N_AXES = 3

cdef struct Relations:  # RELATIONS
    Int head_match, str_match, substr_match, pro_str_match, pn_str_match, nonpro_str_match
    Int modifier_match, pro_type_match, number, gender, agreement, animacy, both_pronouns
    Int both_proper_nouns, maximalnp, span, indefinite, appositive, copular, semclass, alias
    Int distance, number_pair, gender_pair, pronoun_pair, nested_pair, semclass_pair, animacy_pair
    Int pro_type_pair
    Int names, wording, numbers, titles, possessors, syntax, parallel, voices, dialogue, parties
    Int cataphora, surroundings

cdef struct Value:  # of a summary feature, on each of its axes; an axis that it lacks is 0
    Int first, second, third

cdef struct Summary:  # SUMMARY
    Value recency, rank_among_agreeing, rank_among_matching, mentions_between, words_between
    Value sentences_between, turns_between, cluster_size, salience, subjects, nearest_kind
    Value first_kind, nearest_role, role_and_distance, cluster_gender, first_name_fit
    Value cluster_number, cluster_pronouns, best_wording, best_name, sentences_to_best, new_words
    Value similarity, nearest_syntax, quotation, turns_since_I, turns_since_you, holds
    Value place_of_first, following_subject, subject_in_reach, best_role
    Value scheme, meaning_of_cluster, entity_and_meaning, rank_in_class, likeness_to_name
    Value preference, conjuncts, event, could_be_person, number_of_noun
