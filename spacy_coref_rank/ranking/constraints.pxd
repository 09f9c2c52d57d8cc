# The bits of ``Constraint`` in constraints.py. A test holds the two files together.

cdef enum:
    PRONOUNS_DISAGREE = 1 << 0
    NAMES_CLASH = 1 << 1
    NAMES_UNRELATED = 1 << 2
    NUMBERS_DIFFER = 1 << 3
    IDENTITIES_DIFFER = 1 << 4
    SPEAKERS_DIFFER = 1 << 5
    COUNTED_THEY = 1 << 6
    BOUND_BY_SUBJECT = 1 << 7
    SPEAKER_IN_THIRD_PERSON = 1 << 8
    SPEAKER_ADDRESSED = 1 << 9
    VERB_AS_ANAPHOR = 1 << 10
    VERB_AS_ANTECEDENT = 1 << 11
    DUMMY = 1 << 12
    PLURAL_NOUN = 1 << 13
    ONE_OF_TWO = 1 << 14
    PART_OF_PHRASE = 1 << 15
    FORCED_BY_NAME = 1 << 16
    FORCED_BY_REFLEXIVE = 1 << 17
    FORCED_BY_SPEAKER = 1 << 18
