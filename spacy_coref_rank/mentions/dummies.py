"""The constructions in which *it* may refer to nothing."""

import numpy as np

from ..core.arrays import Array
from ..english import wordlists
from ..syntax.labels import DEP, ENTITY, TAG
from ..syntax.words import Words

DUMMIES = (
    "none",
    "weather or time",
    "it seems that",
    "a clause after the predicate",
    "an infinitive after the predicate",
    "an infinitive under the predicate",
    "cleft",
    "small clause",
)
IS_SURE_DUMMY = np.isin(DUMMIES, ("weather or time", "it seems that"))
_AUXILIARY = DEP.among("aux auxpass")


def dummy_patterns(words: Words, head: Array, is_be: Array) -> tuple[Array, Array]:
    """Return each subject's index into ``DUMMIES``, and whether its verb alone makes it a dummy.

    That is so in "it rains" and "it seems that", but not in "it is cloudy", which water can be.
    """
    tree = words.dependencies

    def padded(values: Array, none: int = 0) -> Array:
        return np.append(values, np.array(none, values.dtype))

    def child(chosen: Array) -> Array:
        return padded(tree.first_child(chosen), -1)

    def among(forms: frozenset[str]) -> Array:
        return padded(words.has_form(forms))

    verb = tree.parent[head]
    # The parser sometimes hangs a subject on its auxiliary.
    verb = np.where(_AUXILIARY[words.dep[verb]], tree.parent[verb], verb)
    infinitive = child(
        DEP.among("xcomp advcl relcl")[words.dep] & (child(words.tag == TAG["TO"])[:-1] >= 0)
    )
    clause, relative = child(words.dep == DEP["ccomp"]), child(words.dep == DEP["relcl"])
    predicate = child(DEP.among("acomp attr oprd")[words.dep])[verb]
    weather, linked = among(wordlists.WEATHER_WORDS), predicate >= 0
    clock = among(wordlists.CLOCK_WORDS) | padded(words.entity == ENTITY["TIME"])
    lower = child(words.dep == DEP["xcomp"])[verb]
    pattern = np.select(
        [
            weather[verb] | weather[predicate] | weather[lower] | clock[predicate] & is_be[verb],
            among(wordlists.RAISING_VERBS)[verb] & (clause[verb] > verb) & ~linked,
            linked & ((clause[verb] > predicate) | (clause[predicate] > predicate)),
            linked & (infinitive[verb] > predicate),
            linked & (infinitive[predicate] >= 0),
            linked & (relative[predicate] >= 0),
            (words.tag[verb] == TAG["JJ"]) & ((infinitive[verb] >= 0) | (clause[verb] >= 0)),
        ],
        range(1, len(DUMMIES)),
    )
    return pattern, IS_SURE_DUMMY[pattern] & ~linked
