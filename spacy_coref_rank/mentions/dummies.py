"""The constructions in which *it* may refer to nothing."""

import numpy as np

from ..core.arrays import Records, empty_table, record_type
from ..core.jit import compiled, step
from ..syntax.labels import DEP, ENTITY, TAG
from . import schema as s
from .function_words import listed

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
_WEATHER, _RAISING, _CLAUSE_AFTER, _INFINITIVE_AFTER, _INFINITIVE_UNDER, _CLEFT, _SMALL_CLAUSE = (
    range(1, len(DUMMIES))
)
IS_SURE_DUMMY = np.isin(DUMMIES, ("weather or time", "it seems that"))
_AUXILIARY, _PREDICATE = DEP.among("aux auxpass"), DEP.among("acomp attr oprd")
_MAY_BE_INFINITIVE = DEP.among("xcomp advcl relcl")
_CCOMP, _XCOMP, _RELCL = DEP.codes("ccomp xcomp relcl")
_TO, _ADJECTIVE = TAG.codes("TO JJ")
_TIME = ENTITY["TIME"]
# A word's first dependent of each kind, or -1.
_DEPENDENTS = record_type("to", "predicate", "ccomp", "xcomp", "relcl", "infinitive")


def add_dummies(mentions: Records, words: Records) -> None:
    """Write ``dummy`` and ``is_empty`` for each *it* that is a subject.

    Its verb alone makes it a dummy in "it rains" and "it seems that", but not in "it is cloudy",
    which water can be.
    """
    _match(mentions, words, empty_table(len(words), _DEPENDENTS))


@step
def _list_dependents(words: Records, dependents: Records) -> None:
    for word in range(len(words)):
        own = dependents[word]
        own.to = own.predicate = own.ccomp = own.xcomp = own.relcl = own.infinitive = -1
    for word in range(len(words) - 2, -1, -1):  # from the right, so that the first one stays
        if words[word].tag == _TO and words[word].parent >= 0:
            dependents[words[word].parent].to = word
    for word in range(len(words) - 2, -1, -1):
        dep, above = words[word].dep, dependents[words[word].parent]  # no root has these relations
        above.predicate = word if _PREDICATE[dep] else above.predicate
        above.ccomp = word if dep == _CCOMP else above.ccomp
        above.xcomp = word if dep == _XCOMP else above.xcomp
        above.relcl = word if dep == _RELCL else above.relcl
        if _MAY_BE_INFINITIVE[dep] and dependents[word].to >= 0:
            above.infinitive = word


@compiled
def _match(mentions: Records, words: Records, dependents: Records) -> None:
    _list_dependents(words, dependents)
    for k in range(len(mentions)):
        m = mentions[k]
        if m.kind != s.IT or m.role != s.SUBJECT:
            continue
        # The parser sometimes hangs a subject on its auxiliary.
        at = words[m.governor].parent if _AUXILIARY[words[m.governor].dep] else m.governor
        verb, of_verb = words[at], dependents[at]
        predicate, of_predicate = words[of_verb.predicate], dependents[of_verb.predicate]
        linked = of_verb.predicate >= 0
        is_weather = listed(verb).is_weather | listed(words[of_verb.xcomp]).is_weather
        is_time = listed(predicate).is_clock | (predicate.entity == _TIME)
        if is_weather | listed(predicate).is_weather | is_time & verb.is_be:
            m.dummy = _WEATHER
        elif listed(verb).is_raising and of_verb.ccomp > at and not linked:
            m.dummy = _RAISING
        elif linked and max(of_verb.ccomp, of_predicate.ccomp) > of_verb.predicate:
            m.dummy = _CLAUSE_AFTER
        elif linked and of_verb.infinitive > of_verb.predicate:
            m.dummy = _INFINITIVE_AFTER
        elif of_predicate.infinitive >= 0:
            m.dummy = _INFINITIVE_UNDER
        elif of_predicate.relcl >= 0:
            m.dummy = _CLEFT
        elif verb.tag == _ADJECTIVE and max(of_verb.infinitive, of_verb.ccomp) >= 0:
            m.dummy = _SMALL_CLAUSE
        m.is_empty = IS_SURE_DUMMY[m.dummy] and not linked
