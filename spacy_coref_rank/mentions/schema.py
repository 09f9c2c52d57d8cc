"""The mention table: a record of integers per mention, which is all that the ranker reads."""

import numpy as np

KINDS = (
    "I",
    "we",
    "you",
    "he",
    "she",
    "it",
    "they",
    "this",
    "these",
    "one",
    "name",
    "definite",
    "demonstrative",
    "possessed",
    "indefinite",
    "quantified",
    "bare singular",
    "bare plural",
    "numbered",
    "coordination",
)
(
    I_,
    WE,
    YOU,
    HE,
    SHE,
    IT,
    THEY,
    THIS,
    THESE,
    ONE,
    NAME,
    DEFINITE,
    DEMONSTRATIVE,
    POSSESSED,
    INDEFINITE,
    QUANTIFIED,
    BARE_SINGULAR,
    BARE_PLURAL,
    NUMBERED,
    COORDINATION,
) = range(len(KINDS))

ROLES = (
    "other",
    "subject",
    "object",
    "prepositional",
    "possessor",
    "predicate",
    "apposition",
    "conjunct",
    "modifier",
    "reflexive",
    "vocative",
)
(
    OTHER_ROLE,
    SUBJECT,
    OBJECT,
    PREPOSITIONAL,
    POSSESSOR,
    PREDICATE,
    APPOSITION,
    CONJUNCT,
    MODIFIER,
    REFLEXIVE,
    VOCATIVE,
) = range(len(ROLES))

NUMBERS = ("unknown", "singular", "plural")
SINGULAR, PLURAL = 1, 2
GENDERS = ("unknown", "male", "female", "neuter")
ANIMACIES = ("unknown", "animate", "inanimate")
ANIMATE, INANIMATE = 1, 2
CLASSES = (
    "others",
    "person",
    "location",
    "organization",
    "date",
    "time",
    "money",
    "percent",
    "object",
)
PERSON = 1
PRONOUN_TYPES = ("none", *KINDS[:THIS])

# A mention that is sure of its pronoun `takes` one of these bits and `refuses` others.
TAKES_HE, TAKES_SHE, TAKES_IT, TAKES_THEY = 1, 2, 4, 8

MENTION = np.dtype(
    [
        (name, np.int64)
        for name in (
            # Place. Words and mentions are indices into the batch; -1 is none.
            "start",
            "end",
            "head",
            "node",
            "segment",
            "turn",
            "document_start",
            "outer",
            "outermost",
            # Rahman and Ng's attributes, and finer ones.
            "kind",
            "role",
            "number",
            "gender",
            "semclass",
            "animacy",
            "pronoun_type",
            "takes",
            "refuses",
            "entity",
            "supersense",
            "female_share",
            "may_be_person",
            "dummy",  # for "it", an index into DUMMIES
            "several",  # a pronoun that is counted, so no singular they: "they both", "two of them"
            "in_title",
            "refers",
            # Wording, as hashes; 0 is none. A mask has one bit per word.
            "string",
            "bare",
            "core",
            "lemma",
            "modifiers",
            "numbers",
            "word_mask",
            "modifier_mask",
            "number_mask",
            "determiner",
            "possessor",
            "vector",
            "known",
            "sense",
            "second_sense",
            "hypernym_1",
            "hypernym_2",
            "hypernym_3",
            "hypernym_4",
            # The name that it is or stands in apposition to, less titles.
            "name_start",
            "name_end",
            "name",
            "title",
            "generation",
            "acronym",
            "personal_name",
            "given_row",
            "initial",
            "formal_1",
            "formal_2",
            "formal_3",
            # The entity that its name was settled to mean, unique in the batch; 0 is none. Two
            # identities never share a cluster, and a sure one joins its own at any distance.
            "identity",
            "identity_is_sure",
            # Syntax: words.
            "governor",
            "verb",
            "upper_verb",
            "verb_word",
            "apposed_to",
            "subject_of_predicate",
            "has_apposition",
            "scope_start",
            "scope_end",
            "co_subject",  # a mention: for an object, the subject of its verb
            "awaits",  # a mention: for a pronoun in a fronted phrase, the subject that follows
            # Dialogue. The voice is the known speaker who says it; the party, the one it refers to.
            "quote",
            "voice",
            "party",
            "party_is_sure",
            "speaker",
            "addressee",
        )
    ]
)
