"""The summary features of what an option means: its class, its name's words, and a pronoun's verb.

In the loop ``m`` is the mention, ``a`` the option's anchor and ``f`` its row, as in ``summary``.
"""

from ...core.arrays import Array
from ...core.jit import step
from ...mentions import schema as s
from . import catalogue as c

_MAX_RANK, _OTHER_CLASS = 3, 4
_MAX_LEVEL, _UNKNOWN_LEVEL = 9, 10
_MAX_DISTANCE = 2  # sentences
_NEUTRAL_PREFERENCE, _LEVELS_PER_NAT = 4.0, 1.5


@step
def dot(first: Array, second: Array) -> float:
    """Return the product of two vectors, over the length of the first."""
    total = 0.0
    for axis in range(len(first)):
        total += first[axis] * second[axis]
    return total


@step
def summarise_meaning(
    k: int,
    mentions: Array,
    state: Array,
    vectors: Array,
    word_vector: Array,
    expected: Array,
    scheme: int,
    options: Array,
    n: int,
    summaries: Array,
) -> None:
    """Complete the rows that ``summarise`` has begun."""
    m = mentions[k]
    kind, family = s.UNGENDERED[m.kind], c.FAMILY_OF_KIND[m.kind]
    definite, in_class = (m.kind == s.DEFINITE) | (m.kind == s.DEMONSTRATIVE), 0
    for o in range(1, n):
        option, f = options[o], summaries[o]
        if not option.allowed:
            continue
        cluster, a = state[option.cluster], mentions[option.anchor]
        named = cluster.named >= 0
        f.scheme, f.scheme_by, f.scheme_and = scheme, f.best_wording, kind
        f.meaning_of_cluster, f.meaning_of_cluster_by, f.meaning_of_cluster_and = (
            a.supersense,
            named,
            family,
        )
        f.entity_and_meaning, f.entity_and_meaning_by, f.entity_and_meaning_and = (
            a.entity,
            m.supersense,
            definite,
        )
        same_class = (a.semclass == m.semclass) & s.IS_NOMINAL[a.kind]
        f.rank_in_class = min(in_class, _MAX_RANK) if same_class else _OTHER_CLASS
        f.rank_in_class_by, f.rank_in_class_and = named, family
        in_class += same_class
        f.could_be_person, f.could_be_person_by, f.could_be_person_and = (
            a.animacy,
            a.may_be_person != 0,
            kind,
        )
        f.number_of_noun = a.number if s.IS_NOMINAL[a.kind] else 0
        f.number_of_noun_by, f.number_of_noun_and = a.semclass == s.PERSON, kind
        f.conjuncts = (a.kind == s.COORDINATION) + 2 * (m.kind == s.COORDINATION)
        f.conjuncts_by = (m.word_mask & a.word_mask != 0) + (m.word_mask & ~a.word_mask == 0)
        f.event = a.is_event * (1 + (a.governor < 0))
        f.event_by, f.event_and = min(m.segment - a.segment, _MAX_DISTANCE), kind

        f.likeness_to_name, f.likeness_to_name_by = _UNKNOWN_LEVEL, definite
        if (m.vector != 0) & s.IS_DESCRIPTION[m.kind] & (a.name != 0) & (a.personal_name == 0):
            cosine = 0.0
            for word in range(a.name_start, a.name_end):
                cosine = max(cosine, dot(vectors[m.vector], vectors[word_vector[word]]))
            f.likeness_to_name = min(int(10 * cosine), _MAX_LEVEL)
        f.preference, f.preference_by = _UNKNOWN_LEVEL, family
        if (a.vector != 0) & s.IS_NOMINAL[a.kind] & (expected[k, 0] != 0):
            level = _NEUTRAL_PREFERENCE + _LEVELS_PER_NAT * dot(expected[k], vectors[a.vector])
            f.preference = min(max(int(level), 0), _MAX_LEVEL)
