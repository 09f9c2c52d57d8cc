"""The features of the papers' SVMs that describe one mention; the rest are in ``catalogue``."""

import numpy as np

from ...core.arrays import Array, mix, offsets_of, ranges
from ...core.hashing import previous_equal
from ...learning.features import Templates, Vocabulary
from ...learning.layers import Bags, summed
from ...mentions import schema as s
from ..analysis import Analysis
from ..options import Options
from .catalogue import COMPATIBLE, INCOMPATIBLE, NOT_APPLICABLE

# Rahman and Ng's features 4-10, and 1-3.
_OF_MENTION = Templates(
    ["number", "gender", "pronoun", "nested", "semclass", "animacy", "pronoun_type"]
)
_OF_CANDIDATE = Templates(["pronoun", "subject", "nested"])
N_ATTRIBUTES = len(_OF_MENTION.names)
# Each use has keys of its own. Shared ones would cancel when NULL is subtracted from a cluster.
AS_ANAPHOR, AS_NULL, AS_CANDIDATE, AS_UNIGRAM = range(4)


def attribute_keys(mentions: Array, use: int) -> Array:
    """Return the keys of each mention's attributes, in one of their uses."""
    atoms = {name: mentions[name] for name in ("number", "gender", "semclass", "pronoun_type")}
    atoms.update(
        pronoun=s.IS_PERSONAL[mentions["kind"]],
        nested=mentions["outer"] >= 0,
        subject=mentions["role"] == s.SUBJECT,
        animacy=mentions["animacy"] == s.ANIMATE,
    )
    return mix((_OF_CANDIDATE if use == AS_CANDIDATE else _OF_MENTION).keys(atoms), use)


def null_keys(analysis: Analysis, unigrams: bool) -> tuple[Array, Array]:
    """Return NULL's flat features for each mention, as keys and offsets."""
    mentions = analysis.mentions
    owner, keys = (
        np.repeat(np.arange(len(mentions), dtype=np.int64), N_ATTRIBUTES),
        attribute_keys(mentions, AS_NULL).ravel(),
    )
    if unigrams:
        of_word, word = ranges(mentions["start"], mentions["end"])
        owner, keys = (
            np.append(owner, of_word),
            np.append(keys, mix(analysis.words.lower[word], AS_UNIGRAM)),
        )
    owner, keys = np.unique(np.stack([owner, keys]), axis=1)
    return keys, offsets_of(np.bincount(owner, minlength=len(mentions)))


def bag_sums(bags: Bags, weights: Array) -> Array:
    """Return the sum of the weights of each bag's features."""
    return summed(bags, weights.reshape(-1, 1))[:, 0]


def attribute_sums(mentions: Array, use: int, vocabulary: Vocabulary, weights: Array) -> Array:
    """Return what its attributes add to each mention's score."""
    return bag_sums(Bags.of_rows(vocabulary.rows(attribute_keys(mentions, use))), weights)


YANG_FEATURES = (
    "candidate definite",
    "candidate indefinite",
    "candidate pronoun",
    "candidate proper",
    "candidate mentioned before",
    "candidate proper with apposition",
    "candidate in apposition",
    "candidate embedded",
    "candidate in title",
    "definite",
    "indefinite",
    "pronoun",
    "proper",
    "pronoun type",
    "reflexive",
    "nearest candidate",
    "string match",
    "gender agreement",
    "number agreement",
    "apposition",
    "alias",
)
PRONOUN_WINDOW = 2  # sentences
_AGREEMENT = np.zeros(3, np.int8)
_AGREEMENT[[INCOMPATIBLE, COMPATIBLE, NOT_APPLICABLE]] = 0, 1, -1


class YangFeatures:
    """The 21 features of Yang et al.'s (2003) single-candidate resolver."""

    def __init__(self, mentions: Array) -> None:
        kind, self._sentence = mentions["kind"], mentions["segment"]
        proper, self._pronoun = kind == s.NAME, s.IS_PERSONAL[kind]
        form = [
            np.isin(kind, (s.DEFINITE, s.DEMONSTRATIVE, s.POSSESSED)),
            np.isin(kind, (s.INDEFINITE, s.BARE_PLURAL)),
            self._pronoun,
            proper,
        ]
        repeated = previous_equal(mix(mentions["string"], mentions["document_start"])) >= 0
        apposed = mentions["has_apposition"] > 0
        self._candidate = np.array(
            [
                *form,
                proper & repeated,
                proper & apposed,
                apposed | (mentions["apposed_to"] >= 0),
                mentions["outer"] >= 0,
                mentions["in_title"],
            ],
            np.int8,
        ).T
        pronoun_type = np.select(
            [s.IS_GENDERED[kind], kind == s.IT, kind == s.THEY, self._pronoun],
            [1, 2, 3, 4],
        )
        self._anaphor = np.array([*form, pronoun_type, mentions["role"] == s.REFLEXIVE], np.int8).T

    def __call__(self, k: int, options: Options) -> tuple[Array, Array]:
        """Return the options that are candidates, nearest first, and their features."""
        pairs, earlier = options.relations[: options.n_pairs], options.members[: options.n_pairs]
        kept = np.arange(len(pairs), dtype=np.int64)
        if self._pronoun[k]:
            kept = kept[
                (self._sentence[k] - self._sentence[earlier] <= PRONOUN_WINDOW)
                & (pairs["gender"] != INCOMPATIBLE)
                & (pairs["number"] != INCOMPATIBLE)
            ]
        table = np.zeros((len(kept), len(YANG_FEATURES)), np.int8)
        table[:, :9], table[:, 9:15], table[:1, 15] = (
            self._candidate[earlier[kept]],
            self._anaphor[k],
            1,
        )
        for column, field in enumerate(
            ("str_match", "gender", "number", "appositive", "alias"), 16
        ):
            values = pairs[field][kept]
            table[:, column] = _AGREEMENT[values] if field in ("gender", "number") else values
        return kept + 1, table
