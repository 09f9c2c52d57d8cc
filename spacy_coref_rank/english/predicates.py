"""The verbs by which a text says what someone or something is. They are given as lemmas."""

COPULAS = frozenset("be become remain".split())
VERBS_WITH_AS = frozenset("work serve act train qualify".split())  # "she worked as a nurse"
# "They elected her mayor", "she was hired as a nurse"
NAMING_VERBS = frozenset(
    "elect appoint name crown ordain hire employ recruit describe know regard".split()
)
# A clause that has one of these as a dependent of its verb asserts nothing.
DOUBTING_WORDS = frozenset("if unless whether ? hardly scarcely neither nor perhaps maybe".split())
