"""The features of an option, their values, and the number that each value has in a model.

A *relation* holds between the mention and one member of a cluster; a cluster has, for each value
of each relation, the predicate that says of how many members it holds. A *summary* feature
describes the option as a whole. Weights depend on this numbering: add at the end of
``SUMMARY`` only, and of ``Summary`` in catalogue.pxd.
"""

from collections.abc import Sequence
from itertools import product
from math import prod

import numpy as np

from ...core.arrays import BIN_NAMES, offsets_of
from ...english.word_tables import SUPERSENSES
from ...mentions.schema import ANIMACIES, CLASSES, GENDERS, KINDS, NUMBERS, PRONOUN_TYPES, ROLES
from ...syntax.labels import ENTITY


class _Crossed(tuple[str, ...]):
    """The values of a feature that combines several axes; the last axis varies fastest."""

    sizes: tuple[int, ...]


def _cross(*axes: Sequence[str]) -> tuple[str, ...]:
    values = _Crossed(", ".join(values) for values in product(*axes))
    values.sizes = tuple(map(len, axes))
    return values


def _upto(n: int) -> tuple[str, ...]:
    return (*map(str, range(n)), f"{n}+")


INCOMPATIBLE, COMPATIBLE, NOT_APPLICABLE = range(3)
# How two values compare where either may be missing.
_COMPARISONS = ("none", "same", "differ", "only one has")
NEITHER_HAS, EQUAL, DIFFERENT, ONE_HAS = range(len(_COMPARISONS))
_NO_YES = ("no", "yes")
_TERNARY = (*_NO_YES, "n/a")

MAX_DISTANCE = 5  # sentences

# Rahman and Ng's features 11-39. Pairs of values list the earlier mention's first.
PAPER_RELATIONS = {
    "head_match": _NO_YES,
    "str_match": _NO_YES,
    "substr_match": _NO_YES,
    "pro_str_match": _NO_YES,
    "pn_str_match": _NO_YES,
    "nonpro_str_match": _NO_YES,
    "modifier_match": _TERNARY,
    "pro_type_match": _TERNARY,
    "number": _TERNARY,
    "gender": _TERNARY,
    "agreement": _TERNARY,
    "animacy": _TERNARY,
    "both_pronouns": _TERNARY,
    "both_proper_nouns": _TERNARY,
    "maximalnp": _NO_YES,
    "span": _NO_YES,
    "indefinite": _NO_YES,
    "appositive": _NO_YES,
    "copular": _NO_YES,
    "semclass": _TERNARY,
    "alias": _NO_YES,
    "distance": _upto(MAX_DISTANCE),
    "number_pair": _cross(NUMBERS, NUMBERS),
    "gender_pair": _cross(GENDERS, GENDERS),
    "pronoun_pair": _cross(_NO_YES, _NO_YES),
    "nested_pair": _cross(_NO_YES, _NO_YES),
    "semclass_pair": _cross(CLASSES, CLASSES),
    "animacy_pair": _cross(ANIMACIES, ANIMACIES),
    "pro_type_pair": _cross(PRONOUN_TYPES, PRONOUN_TYPES),
}

NAMES = (
    "none",
    "clash",
    "unrelated",
    "share a word",
    "nickname",
    "alias",
    "longer",
    "shorter",
    "same",
)
# In order of strength: a cluster's best name is the highest. The same goes for the wordings.
NO_NAMES, CLASH, UNRELATED, OVERLAP, NICKNAME, ALIAS, LONGER, SHORTER, SAME = range(len(NAMES))
WORDINGS = (
    "none",
    "a shared word",
    "its head modifies the earlier one",
    "a more general noun",
    "a synonym",
    "same head, other number",
    "same head, new modifiers",
    "same head, no new modifier",
    "same up to the head",
    "same words",
)
(
    NO_WORDING,
    SHARED_WORD,
    HEAD_MODIFIES,
    MORE_GENERAL,
    SYNONYM,
    OTHER_NUMBER,
    NEW_MODIFIERS,
    NO_NEW_MODIFIER,
    SAME_TO_HEAD,
    SAME_WORDS,
) = range(len(WORDINGS))
NAMES_MATCH = np.isin(
    np.arange(len(NAMES), dtype=np.int64), (OVERLAP, NICKNAME, ALIAS, LONGER, SHORTER, SAME)
)
HEADS_MATCH = np.isin(
    np.arange(len(WORDINGS), dtype=np.int64),
    (NEW_MODIFIERS, NO_NEW_MODIFIER, SAME_TO_HEAD, SAME_WORDS),
)
LEMMAS_MATCH = HEADS_MATCH | (np.arange(len(WORDINGS), dtype=np.int64) == OTHER_NUMBER)
HEADS_ARE_RELATED = LEMMAS_MATCH | np.isin(
    np.arange(len(WORDINGS), dtype=np.int64), (MORE_GENERAL, SYNONYM)
)
LINKS = (
    "none",
    "same governor",
    "same verb",
    "in a clause under its verb",
    "in a clause above its verb",
    "inside it",
    "under its governor",
    "same sentence",
)
(
    NO_LINK,
    SAME_GOVERNOR,
    SAME_VERB,
    IN_LOWER_CLAUSE,
    IN_UPPER_CLAUSE,
    INSIDE_IT,
    UNDER_GOVERNOR,
    SAME_SENTENCE,
) = range(len(LINKS))
_PARTICIPANTS = ("I", "we", "you")
PERSONS = (*_PARTICIPANTS, "other")
PERSON_OF_KIND = np.array([PERSONS.index(k if k in PERSONS else "other") for k in KINDS], np.int64)

# Ours. The first value of each is the default, which gets no feature.
EXTRA_RELATIONS = {
    "names": NAMES,
    "wording": WORDINGS,
    "numbers": _COMPARISONS,
    "titles": _COMPARISONS,
    "possessors": ("none", "corefer", "differ", "only one has"),
    "syntax": _cross(LINKS, ("not a subject", "subject")),
    "parallel": ("none", "same role", "same verb", "same verb and role"),
    "voices": ("none", *_cross(("same", "other"), _PARTICIPANTS, _PARTICIPANTS)),
    "dialogue": ("none", *_cross(("speaks it", "is addressed by it"), PERSONS)),
    "parties": ("none", "same", "differ"),
    "cataphora": ("none", "a fronted phrase of its clause", "a fronted pronoun of its clause"),
    "surroundings": (
        "none",
        "inside different phrases",
        "inside like phrases",
        "modifies like phrases",
    ),
}
NOT_INSIDE, INSIDE_DIFFERENT, INSIDE_LIKE, MODIFIES_LIKE = range(4)  # the surroundings
RELATIONS = {**PAPER_RELATIONS, **EXTRA_RELATIONS}

_KINDS = tuple("he or she" if kind == "he" else kind for kind in KINDS)  # "she" counts as "he"
_FAMILY_MEMBERS = {
    "I, we or you": _PARTICIPANTS,
    "he or she": ("he", "she"),
    "it": ("it",),
    "they": ("they",),
    "this": ("this", "these"),
    "name": ("name",),
    "definite": ("definite", "demonstrative", "possessed"),
}
_FAMILY = {kind: family for family, kinds in _FAMILY_MEMBERS.items() for kind in kinds}
_FAMILIES = (*_FAMILY_MEMBERS, "other nominal")
FAMILY_OF_KIND = np.array(
    [_FAMILIES.index(_FAMILY.get(kind, "other nominal")) for kind in KINDS], np.int64
)
_PRONOUN_BITS = ("I", "we", "you", "he or she", "it", "they")
PRONOUN_BIT = np.array(
    [
        1 << _PRONOUN_BITS.index(name) if name in _PRONOUN_BITS else 0
        for name in ("he or she" if kind == "she" else _KINDS[i] for i, kind in enumerate(KINDS))
    ],
    np.int64,
)
_QUOTES = (
    "no quotation",
    "only this quoted",
    "only that quoted",
    "other quotation",
    "same quotation",
)
_TURNS = (*_upto(7), "never")
_FIT = ("unknown", "fits", "opposite", "neuter")
FIT_UNKNOWN, FITS, OPPOSITE, NEUTER_MISFIT = range(len(_FIT))
SCHEMES = ("ours", "tne", "craft", "other")  # of a training document's labels
SUMMARY = {
    "recency": _cross(BIN_NAMES, _FAMILIES),
    "rank_among_agreeing": _cross((*_upto(5), "disagrees"), _FAMILIES),
    "rank_among_matching": _cross((*_upto(3), "no match"), _FAMILIES),
    "mentions_between": BIN_NAMES,
    "words_between": _cross(BIN_NAMES, _NO_YES),
    "sentences_between": _cross(BIN_NAMES, _FAMILIES),
    "turns_between": _cross(_upto(7), PERSONS),
    "cluster_size": _cross(BIN_NAMES, _FAMILIES),
    "salience": BIN_NAMES,
    "subjects": _upto(4),
    "nearest_kind": _cross(_KINDS, _KINDS),
    "first_kind": _cross(_KINDS, _FAMILIES),
    "nearest_role": _cross(ROLES, ROLES),
    "role_and_distance": _cross(ROLES, _upto(2), ("nested", "outermost")),
    "cluster_gender": _cross(_FIT, _FAMILIES),
    "first_name_fit": _upto(7),
    "cluster_number": _cross(NUMBERS, _KINDS),
    "cluster_pronouns": _cross(_cross(*[("-", kind) for kind in reversed(_PRONOUN_BITS)]), PERSONS),
    "best_wording": _cross(WORDINGS, _KINDS),
    "best_name": _cross(NAMES, ("a thing", "a person")),
    "sentences_to_best": _cross(BIN_NAMES, _NO_YES),
    "new_words": _cross(("none", "some"), ("none dropped", "some dropped"), _upto(2)),
    "similarity": _cross((*_upto(9), "unknown"), ("pronoun", "name", "nominal")),
    "nearest_syntax": _cross(
        EXTRA_RELATIONS["syntax"], ("other", "subject", "possessor", "reflexive")
    ),
    "quotation": _cross(_QUOTES, PERSONS, PERSONS),
    "turns_since_I": _cross(_TURNS, PERSONS),
    "turns_since_you": _cross(_TURNS, PERSONS),
    "holds": _cross(("neither", "the speaker", "the addressee", "both"), PERSONS, ("", "quoted")),
    "place_of_first": _cross(BIN_NAMES[:6], ("", "in a title")),
    "following_subject": _cross(
        ("none", "is another", "is in this cluster"), ("", "and agrees"), _FAMILIES
    ),
    "subject_in_reach": _cross(_upto(3), ("main clause", "other clause", "none"), _FAMILIES),
    "best_role": _cross(ROLES, _FAMILIES),
    "scheme": _cross(SCHEMES, WORDINGS, _KINDS),
    "meaning_of_cluster": _cross(SUPERSENSES, ("", "named"), _FAMILIES),
    "entity_and_meaning": _cross(ENTITY.names, SUPERSENSES, ("", "definite")),
    "rank_in_class": _cross((*_upto(3), "other class"), ("", "named"), _FAMILIES),
    "likeness_to_name": _cross((*_upto(9), "unknown"), ("", "definite")),
    "preference": _cross((*_upto(9), "unknown"), _FAMILIES),
    "conjuncts": _cross(
        ("neither", "that", "this", "both"), ("no word", "some words", "all words")
    ),
    "event": _cross(("no verb", "a verb", "a main verb"), _upto(2), _KINDS),
    "could_be_person": _cross(ANIMACIES, ("", "may be one"), _KINDS),
    "number_of_noun": _cross(NUMBERS, ("no person", "a person"), _KINDS),
}

PREDICATES = ("some members", "most members", "all members")  # MOST-FALSE, MOST-TRUE, ALL
RELATION = np.dtype([(name, np.int64) for name in RELATIONS])
# A summary row holds each feature's value on each of its axes; the strides number their product.
N_AXES = 3
SUMMARY_ROW = np.dtype([(name, np.int64, N_AXES) for name in SUMMARY])
_SIZES = [getattr(values, "sizes", (len(values),)) for values in SUMMARY.values()]
SUMMARY_STRIDES = np.array(
    [[prod(sizes[axis + 1 :]) for axis in range(N_AXES)] for sizes in _SIZES], np.int64
)
RELATION_OFFSETS = offsets_of([len(values) for values in RELATIONS.values()])
N_PAPER_RELATIONS = len(PAPER_RELATIONS)

# The numbering: predicates, NULL's own features, summary features; then a model's paths.
NULL_BASE = len(PREDICATES) * int(RELATION_OFFSETS[-1])
ANAPHORICITY_EDGES = np.array([0.02, 0.05, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 0.95], np.float64)
_ANAPHORICITY = ("not used", *(f"under {edge}" for edge in ANAPHORICITY_EDGES), "0.95 or more")
NULL_MATCH_BASE = NULL_BASE + len(_ANAPHORICITY)
_NULL_MATCH = _cross(WORDINGS, _KINDS)
SUMMARY_OFFSETS = (
    NULL_MATCH_BASE + len(_NULL_MATCH) + offsets_of([len(v) for v in SUMMARY.values()])
)
# A model knows the summary features that there were when it was trained, and its paths follow them.
FIRST_SUMMARIES = list(SUMMARY).index("best_role") + 1
PATH_BASE = int(SUMMARY_OFFSETS[FIRST_SUMMARIES])  # of the papers' systems


def feature_names() -> list[str]:
    """Return the name of each feature but the paths, in the order of their numbers."""
    return [
        *(
            f"{name}: {value} ({predicate})"
            for name, values in RELATIONS.items()
            for value in values
            for predicate in PREDICATES
        ),
        *(f"anaphoricity: {value}" for value in _ANAPHORICITY),
        *(f"best wording of any option: {value}" for value in _NULL_MATCH),
        *(f"{name}: {value.rstrip(', ')}" for name, values in SUMMARY.items() for value in values),
    ]
