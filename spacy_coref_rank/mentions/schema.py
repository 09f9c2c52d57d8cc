"""The mention table: a record of integers per mention, which is all that the ranker reads.

Stored weights depend on the numbers of the kinds, roles and classes, so none of them may change.
schema.pxd repeats the fields and the numbers for the compiled loops.
"""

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


def kinds_among(*kinds: int) -> np.ndarray:
    """Return a table from each kind to whether it is one of these."""
    return np.isin(np.arange(len(KINDS), dtype=np.int64), kinds)


# Predicates of a kind, as tables: index one with a kind or an array of kinds.
IS_PARTICIPANT = kinds_among(I_, WE, YOU)
IS_GENDERED = kinds_among(HE, SHE)
IS_THIRD_PERSON = kinds_among(HE, SHE, IT, THEY)
IS_PERSONAL = IS_PARTICIPANT | IS_THIRD_PERSON
IS_PRONOUN = IS_PERSONAL | kinds_among(THIS, THESE, ONE)
IS_NOMINAL = ~IS_PRONOUN
IS_DESCRIPTION = IS_NOMINAL & ~kinds_among(NAME)
HAS_WORDING = IS_NOMINAL | kinds_among(ONE)  # its words can match another mention's
# The kind that features see, to which he and she are alike.
UNGENDERED = np.array([HE if kind == SHE else kind for kind in range(len(KINDS))], np.int64)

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
PRONOUN_TYPES = ("none", "I", "we", "you", "he", "she", "it", "they")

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
            "segment",  # its sentence, or the part of it between blank lines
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
            "is_empty",  # a dummy whose verb takes no other subject
            "is_event",  # a verb, which only a later mention can take up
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
            "is_term",  # whether a definition gave it its identity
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
