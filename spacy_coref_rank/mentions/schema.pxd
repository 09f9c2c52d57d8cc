# The mention table for compiled loops. schema.py describes it, and a test holds the two together.

from ..core._loops cimport Int

cdef enum:
    I_, WE, YOU, HE, SHE, IT, THEY, THIS, THESE, ONE, NAME, DEFINITE, DEMONSTRATIVE, POSSESSED
    INDEFINITE, QUANTIFIED, BARE_SINGULAR, BARE_PLURAL, NUMBERED, COORDINATION

cdef enum:
    OTHER_ROLE, SUBJECT, OBJECT, PREPOSITIONAL, POSSESSOR, PREDICATE, APPOSITION, CONJUNCT
    MODIFIER, REFLEXIVE, VOCATIVE

cdef enum:
    SINGULAR = 1, PLURAL = 2
    ANIMATE = 1, INANIMATE = 2
    PERSON = 1
    TAKES_HE = 1, TAKES_SHE = 2, TAKES_IT = 4, TAKES_THEY = 8

cdef struct Mention:
    Int start, end, head, node, segment, turn, document_start, outer, outermost
    Int kind, role, number, gender, semclass, animacy, pronoun_type, takes, refuses, entity
    Int supersense, female_share, may_be_person, dummy, several, is_empty, is_event, in_title
    Int refers
    Int string, bare, core, lemma, modifiers, numbers, word_mask, modifier_mask, number_mask
    Int determiner, possessor, vector, known, sense, second_sense
    Int hypernym_1, hypernym_2, hypernym_3, hypernym_4
    Int name_start, name_end, name, title, generation, acronym, personal_name, given_row, initial
    Int formal_1, formal_2, formal_3
    Int identity, identity_is_sure, is_term
    Int governor, verb, upper_verb, verb_word, apposed_to, subject_of_predicate, has_apposition
    Int scope_start, scope_end, co_subject, awaits
    Int quote, voice, party, party_is_sure, speaker, addressee
