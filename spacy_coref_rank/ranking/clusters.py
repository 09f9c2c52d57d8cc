"""The clusters so far, and which of them a mention may join.

A cluster is named by its first mention. Candidates are the recent clusters plus those that an
index by head, name and speaker finds at any distance, so the work per mention is bounded.
"""

import numpy as np

from ..core.arrays import Array, mix, previous_equal
from ..core.jit import compiled
from ..mentions import schema as s
from ..mentions.schema import HE, I_, NAME, SHE, SUBJECT, THIS, YOU
from ..mentions.word_tables import FEMALE, MALE

MAX_STEPS = 300  # mentions walked back for recent clusters
PER_KEY, KEY_STEPS = 5, 25  # clusters found, and mentions visited, through one index key
N_KEYS = 7
MAX_INDEXED = N_KEYS * PER_KEY + 2

# Per mention. The fields after ``previous`` describe the cluster that the mention starts.
STATE = np.dtype(
    [
        (name, np.int64)
        for name in (
            "cluster",
            "previous",
            "last",
            "size",
            "named",
            "nominal",
            "takes",
            "refuses",
            "gender",
            "number",
            "female_share",
            "party",
            "identity",
            "pronouns",
            "last_I",
            "last_you",
            "salience",
            "subjects",
            "seen_by",
        )
    ]
)
# Per option; the first is NULL. Its members are ``first_pair:end_pair`` of the pair buffers.
OPTION = np.dtype(
    [
        (name, np.int64)
        for name in (
            "cluster",
            "via",
            "first_pair",
            "end_pair",
            "nearest",
            "anchor",
            "allowed",
        )
    ]
)


def index_links(mentions: Array, lower: Array) -> Array:
    """For each mention and key, the previous entry with that key, as ``mention * N_KEYS + key``."""
    kind, named = mentions["kind"], mentions["name"] != 0
    gendered = (mentions["gender"] == MALE) | (mentions["gender"] == FEMALE)
    keys = np.stack(
        [
            np.where(
                mentions["identity"] != 0, mentions["identity"], mentions["bare"] * (kind >= s.ONE)
            ),
            mentions["lemma"] * (kind >= s.ONE),
            np.where(mentions["acronym"] != 0, mentions["acronym"], mentions["name"]),
            lower[mentions["name_end"] - 1] * named,
            np.where(
                mentions["given_row"] > 0, mentions["given_row"], lower[mentions["name_start"]]
            )
            * named,
            np.select(
                [kind <= YOU, gendered & (kind != NAME), kind >= NAME],
                [-1 - kind, -4 - mentions["gender"], -mentions["sense"] * 8],
            ),
            np.where(mentions["party"] != 0, mentions["party"], mentions["formal_1"]),
        ],
        axis=1,
    )
    links = previous_equal(mix(keys, mentions["document_start"][:, None]).ravel())
    return np.where(keys.ravel() == 0, -1, links)


@compiled
def gather(
    k: int,
    mentions: Array,
    state: Array,
    links: Array,
    recent: int,
    max_members: int,
    options: Array,
    members: Array,
) -> int:
    """List mention k's options and their members; return the number of options.

    ``recent`` < 0 takes every earlier cluster. ``max_members`` < 0 takes all members, and 0
    makes each earlier mention an option of its own.
    """
    mention, n = mentions[k], 1
    lowest = mention.document_start if recent < 0 else max(mention.document_start, k - MAX_STEPS)
    for j in range(k - 1, lowest - 1, -1):
        cluster = state[j].cluster
        if max_members == 0 or state[cluster].seen_by != k:
            if n - 1 == recent:
                break
            state[cluster].seen_by = k
            options[n].cluster, options[n].via = cluster, j
            n += 1
    for key in range(N_KEYS + 2 if recent >= 0 else 0):
        if key < N_KEYS:
            entry = links[k * N_KEYS + key]
        else:
            entry = (mention.speaker if key == N_KEYS else mention.addressee) * N_KEYS
        found = 0
        for _ in range(KEY_STEPS if key < N_KEYS else 1):
            if entry < 0 or found == PER_KEY:
                break
            j = entry // N_KEYS
            if j < k and state[state[j].cluster].seen_by != k:
                state[state[j].cluster].seen_by = k
                options[n].cluster, options[n].via = state[j].cluster, j
                n += 1
                found += 1
            entry = links[entry]
    pairs = 0
    for o in range(1, n):
        option, cluster = options[o], state[options[o].cluster]
        option.first_pair = pairs
        j = option.nearest = option.via if max_members == 0 else cluster.last
        while True:
            members[pairs] = j
            pairs += 1
            if state[j].previous < 0 or 0 <= max_members <= pairs - option.first_pair:
                break
            j = state[j].previous
        if max_members > 0:  # beyond the latest members, the telling ones
            for extra in (option.via, cluster.nominal, cluster.named, option.cluster):
                if 0 <= extra < j:
                    for pair in range(option.first_pair, pairs):
                        if members[pair] == extra:
                            break
                    else:
                        members[pairs] = extra
                        pairs += 1
        option.end_pair = pairs
    return n


@compiled
def join(k: int, target: int, mentions: Array, state: Array) -> None:
    """Add mention k to a cluster; ``target == k`` starts one."""
    mention, cluster = mentions[k], state[target]
    state[k].cluster = target
    if target == k:
        cluster.last = cluster.named = cluster.nominal = cluster.last_I = cluster.last_you = -1
    else:  # salience halves with each sentence
        cluster.salience >>= min(mention.segment - mentions[cluster.last].segment, 30)
    state[k].previous, cluster.last = cluster.last, k
    cluster.size += 1
    cluster.salience += 32 if mention.role == SUBJECT else 16 if mention.outer < 0 else 8
    cluster.subjects += mention.role == SUBJECT
    cluster.takes |= mention.takes
    cluster.refuses |= mention.refuses
    if mention.gender and (cluster.gender == 0 or HE <= mention.kind <= SHE):
        cluster.gender = mention.gender
    if cluster.number == 0:
        cluster.number = mention.number
    if cluster.female_share == 0:
        cluster.female_share = mention.female_share
    if cluster.party == 0:
        cluster.party = mention.party
    if cluster.identity == 0:
        cluster.identity = mention.identity
    if mention.kind < THIS:
        cluster.pronouns |= 1 << (mention.kind - (mention.kind >= SHE))
    elif mention.kind >= NAME:
        cluster.nominal = k
    if mention.kind == I_:
        cluster.last_I = k
    elif mention.kind == YOU:
        cluster.last_you = k
    if mention.name != 0 and (
        cluster.named < 0
        or mention.name_end - mention.name_start
        > mentions[cluster.named].name_end - mentions[cluster.named].name_start
    ):
        cluster.named = k
