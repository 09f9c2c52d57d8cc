"""The names of the links that no evidence should outweigh. constraints.pxi applies them."""

from enum import IntFlag, auto

DOUBT = 2.5  # what a doubted option's score loses, which makes it twelve times less likely


class Constraint(IntFlag):
    """What can bar a mention from joining a cluster. An option's ``barred`` holds these bits."""

    PRONOUNS_DISAGREE = auto()
    NAMES_CLASH = auto()
    NAMES_UNRELATED = auto()
    NUMBERS_DIFFER = auto()
    IDENTITIES_DIFFER = auto()
    SPEAKERS_DIFFER = auto()
    COUNTED_THEY = auto()
    BOUND_BY_SUBJECT = auto()
    SPEAKER_IN_THIRD_PERSON = auto()
    SPEAKER_ADDRESSED = auto()
    VERB_AS_ANAPHOR = auto()
    VERB_AS_ANTECEDENT = auto()
    DUMMY = auto()
    # The network is trained without these three.
    PLURAL_NOUN = auto()
    ONE_OF_TWO = auto()
    PART_OF_PHRASE = auto()
    # A link that is forced bars every other option.
    FORCED_BY_NAME = auto()
    FORCED_BY_REFLEXIVE = auto()
    FORCED_BY_SPEAKER = auto()


REASONS = {
    Constraint.PRONOUNS_DISAGREE: "the two take different pronouns",
    Constraint.NAMES_CLASH: "their names are those of different people",
    Constraint.NAMES_UNRELATED: "their names share nothing",
    Constraint.NUMBERS_DIFFER: "they contain different numbers",
    Constraint.IDENTITIES_DIFFER: "their names were settled to mean different entities",
    Constraint.SPEAKERS_DIFFER: "they are different speakers",
    Constraint.COUNTED_THEY: "a they that is counted is not one person",
    Constraint.BOUND_BY_SUBJECT: "an object that meant its own subject would be reflexive",
    Constraint.SPEAKER_IN_THIRD_PERSON: "speakers do not call themselves he or she",
    Constraint.SPEAKER_ADDRESSED: "speakers do not address themselves",
    Constraint.VERB_AS_ANAPHOR: "a verb does not refer back",
    Constraint.VERB_AS_ANTECEDENT: "only it, this or a definite phrase takes up a verb",
    Constraint.DUMMY: "one of the two is an it that refers to nothing",
    Constraint.PLURAL_NOUN: "he, she and it do not stand for a plural noun",
    Constraint.ONE_OF_TWO: "they does not stand for just one of two people in a sentence",
    Constraint.PART_OF_PHRASE: "a modifier is no second mention of the phrase around it",
    Constraint.FORCED_BY_NAME: "the mention's name ties it to another cluster",
    Constraint.FORCED_BY_REFLEXIVE: "a reflexive is tied to its subject",
    Constraint.FORCED_BY_SPEAKER: "the mention is tied to a known speaker",
}


def reasons_for(barred: int) -> dict[str, str]:
    """Return the name of each constraint among these bits, in lower case, with its reason."""
    return {str(each.name).lower(): reason for each, reason in REASONS.items() if each & barred}
