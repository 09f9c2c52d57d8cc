"""Every trainer's settings and their defaults. Each ``spacy.load`` imports this, so it is light.

No ``from __future__ import annotations`` here: spaCy checks a config against these types.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any


@dataclass
class ParserSettings:
    """The constituency parser."""

    width: int = 64
    epochs: int = 4
    learn_rate: float = 0.003
    dropout: float = 0.2
    min_count: int = 60  # occurrences of a feature; it is lowered for a small corpus
    batch_size: int = 1024  # spans


NEW_FINDER_WIDTH = 64


@dataclass
class FinderSettings:
    """The mention finder. One that is already there is continued, and keeps its width."""

    width: int | None = None
    epochs: int = 6
    learn_rate: float = 0.003
    dropout: float = 0.35
    min_count: int = 80
    min_corefers: float = 0.008  # keeps a doubtful mention that may corefer
    batch_size: int = 256  # edges to choose


@dataclass
class AnaphoricitySettings:
    """Kong and Zhou's classifier.

    The Gram matrix grows with the square of ``max_mentions`` (12 bytes a pair), and prediction
    time with the support vectors. With ``folds`` = 1 the probability is not calibrated.
    """

    kernel: str = "drt+dcpt"
    cost: float = 2.4
    decay: float = 0.4
    max_mentions: int = 16_000
    folds: int = 4


# The settings that fix a network's shape, with their values for a new one.
NEW_NETWORK: dict[str, Any] = {
    "networks": 3,  # trained apart and averaged
    "width": 64,
    "hidden": 64,
    "mention_width": 64,
}
# The settings that a trained network also stores, and that can be changed when it is continued.
NEW_DECODING: dict[str, Any] = {
    "recent_for_pronouns": 32,  # recent clusters that are options
    "recent_for_others": 16,
    "unlikely_under": 0.0,  # the anaphoricity under which a noun phrase has only two of them
    "members": 4,  # a cluster's latest members that are compared; 0 ranks mentions
    "link_bias": 0.0,  # taken from NULL's score at prediction
    "temperature": 1.0,
}


@dataclass
class NetworkSettings:
    """The ranker. One that is already there is continued.

    A setting that is None keeps a continued ranker's value, and gives a new one the value above.
    """

    networks: int | None = None
    width: int | None = None
    hidden: int | None = None
    mention_width: int | None = None
    recent_for_pronouns: int | None = None
    recent_for_others: int | None = None
    unlikely_under: float | None = None
    members: int | None = None
    link_bias: float | None = None
    temperature: float | None = None

    # For a new ranker only.
    anaphoricity: dict[str, Any] | bool | None = True  # or the SVM's settings, or null for none
    min_count: int = 40  # occurrences of a mention's feature
    max_paths: int = 1500
    events: bool = True  # whether verbs may be antecedents

    epochs: int = 10
    gold_epochs: int = 1  # that follow the gold links; the others follow the ranker's own
    learn_rate: float = 0.002
    weight_decay: float = 0.0
    dropout: float = 0.2
    mention_dropout: float = 0.4
    average: float = 0.5  # the last share of the epochs, over which the weights are averaged
    keep: float = 0.0  # the share of a continued ranker's old weights in its new ones
    batch_size: int = 256  # mentions
    max_wrong: int = 6  # the best of a mention's wrong options that it is trained against
    side_weight: float = 0.3  # of the auxiliary losses, such as that for entity types
    partial_weight: float = 0.5  # of the loss on partly labelled documents
    pairs_weight: float = 2.0  # of the loss on GAP
    pronoun_weight: float = 1.0  # of the loss on he, she, it and they
    missed_link_cost: float = 0.0  # margins, by kind of error
    wrong_link_cost: float = 0.0
    swap: bool = True  # adds copies with genders swapped, except of documents in other schemes
    excerpts: int = 0  # how many short passages are cut from the documents, as texts of their own
    # For documents whose "scheme" field says that they were labelled by other rules than ours:
    foreign_share: float = 0.35  # of them that an epoch takes
    foreign_flag: float = 0.5  # how often the network is told their scheme
    foreign_new_weight: float = 0.3  # of the loss where they say "new", when it is not told
    without: Sequence[str] = ()  # regular expressions for option features to leave out


@dataclass
class ClusterRankerSettings:
    """Rahman and Ng's ranker. With ``pipeline``, unigrams and trees go to a filter before it."""

    paths: bool = False
    unigrams: bool = False
    trees: bool = False
    pipeline: bool = False
    min_path_count: int = 7
    alphas: Sequence[float] = (0.1, 0.25, 0.5, 1.0, 2.0, 4.0)  # weights of the trees to try
    decay: float = 0.4
    cost: float | None = None  # None is SVM-light's default
    epochs: int = 30


@dataclass
class MentionPairSettings:
    """Rahman and Ng's baseline: a linear SVM over the 39 features."""

    cost: float | None = None


@dataclass
class SingleCandidateSettings:
    """Kong and Zhou's resolver, behind the anaphoricity kernel that ``filter`` names."""

    filter: str | None = None
    filter_threshold: float = 0.15  # the least probability that is passed
    cost: float = 1.0
    gamma: float = 1.0
