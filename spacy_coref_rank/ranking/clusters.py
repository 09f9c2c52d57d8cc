"""The clusters so far, and which of them a mention may join.

A cluster is named by its first mention. Candidates are the recent clusters plus those that an
index by head, name and speaker finds at any distance, so the work per mention is bounded.
"""

import numpy as np

from ..core.arrays import MULTIPLIER, Array
from ..core.hashing import previous_equal
from ..core.jit import compiled, step
from ..mentions.schema import (
    HAS_WORDING,
    I_,
    IS_GENDERED,
    IS_NOMINAL,
    IS_PARTICIPANT,
    NAME,
    SUBJECT,
    YOU,
)
from ..mentions.word_tables import FEMALE, MALE
from .features.catalogue import PRONOUN_BIT

MAX_STEPS = 300  # mentions walked back for recent clusters
PER_KEY, KEY_STEPS = 5, 25  # clusters found, and mentions visited, through one index key
N_KEYS = 7
N_SUGGESTED = 8  # of the pair scores' antecedents, the best are always options
MAX_INDEXED = N_KEYS * PER_KEY + 2 + N_SUGGESTED  # the two are the speaker and the addressee
MAX_TELLING = 4  # members that are compared beyond the latest ones
ALL = -1  # in place of a number of clusters or members
# What a mention adds to its cluster's salience, which halves with each sentence.
SUBJECT_SALIENCE, OUTERMOST_SALIENCE, NESTED_SALIENCE = 32, 16, 8
MAX_HALVINGS = 30

# Per mention. The fields from ``last`` on describe the cluster that the mention starts.
STATE = np.dtype(
    [
        (name, np.int64)
        for name in (
            "cluster",
            "previous",  # the member before it, or -1
            "last",  # its latest member
            "size",
            "named",  # the member with the fullest name, or -1
            "nominal",  # the latest member that is no pronoun, or -1
            "takes",
            "refuses",
            "gender",
            "number",
            "female_share",
            "party",
            "identity",
            "pronouns",  # a PRONOUN_BIT for each kind among its members
            "last_I",
            "last_you",
            "salience",
            "subjects",
            "seen_by",  # the latest mention that listed it as an option
        )
    ]
)
# Per option; the first is NULL. Its members are ``first_pair:end_pair`` of the pair buffers.
OPTION = np.dtype(
    [
        (name, np.int64)
        for name in (
            "cluster",
            "via",  # the member through which it was found
            "first_pair",
            "end_pair",
            "nearest",  # its latest member
            "anchor",  # the member that matches best, or else names it
            "allowed",
            "doubted",  # see constraints.overrule
        )
    ]
)


def index_links(mentions: Array, lower: Array) -> Array:
    """For each mention and key, the previous entry with that key, as ``mention * N_KEYS + key``."""
    keys = np.zeros(len(mentions) * N_KEYS, np.int64)
    _index_keys(mentions, lower, keys)
    return previous_equal(keys)


@compiled
def _index_keys(mentions: Array, lower: Array, keys: Array) -> None:
    """Write each mention's keys, which no other document shares. A missing key equals no other."""
    for k in range(len(mentions)):
        m, at = mentions[k], k * N_KEYS
        if HAS_WORDING[m.kind]:
            keys[at], keys[at + 1] = m.bare, m.lemma
        if m.identity:
            keys[at] = m.identity
        keys[at + 2] = m.acronym or m.name
        if m.name:
            keys[at + 3], keys[at + 4] = lower[m.name_end - 1], m.given_row or lower[m.name_start]
        # Small negative numbers stand for a participant, a gender, or a sense of a word.
        if IS_PARTICIPANT[m.kind]:
            keys[at + 5] = -1 - m.kind
        elif (m.gender == MALE or m.gender == FEMALE) and m.kind != NAME:
            keys[at + 5] = -4 - m.gender
        elif IS_NOMINAL[m.kind]:
            keys[at + 5] = -8 * m.sense
        keys[at + 6] = m.party or m.formal_1
        for key in range(at, at + N_KEYS):
            keys[key] = keys[key] * MULTIPLIER + m.document_start if keys[key] else key


@step
def gather(
    k: int,
    mentions: Array,
    state: Array,
    links: Array,
    suggested: Array,
    recent: int,
    max_members: int,
    options: Array,
    members: Array,
) -> int:
    """List mention k's options and their members; return the number of options.

    ``recent`` and ``max_members`` may be ``ALL``. With ``max_members`` at 0, each earlier mention
    is an option of its own. ``suggested`` has a row of likely antecedents for each mention.
    """
    mention, n = mentions[k], 1
    lowest = mention.document_start if recent == ALL else max(mention.document_start, k - MAX_STEPS)
    for j in range(k - 1, lowest - 1, -1):
        cluster = state[j].cluster
        if max_members == 0 or state[cluster].seen_by != k:
            if n - 1 == recent:
                break
            state[cluster].seen_by = k
            options[n].cluster, options[n].via = cluster, j
            n += 1
    for key in range(N_KEYS + 2 + min(suggested.shape[1], N_SUGGESTED) if recent != ALL else 0):
        if key < N_KEYS:
            entry = links[k * N_KEYS + key]
        elif key < N_KEYS + 2:
            entry = (mention.speaker if key == N_KEYS else mention.addressee) * N_KEYS
        else:
            entry = suggested[k, key - N_KEYS - 2] * N_KEYS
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
        option.first_pair, option.doubted = pairs, 0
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


@step
def join(k: int, target: int, mentions: Array, state: Array) -> None:
    """Add mention k to a cluster; ``target == k`` starts one."""
    mention, cluster = mentions[k], state[target]
    state[k].cluster = target
    if target == k:
        cluster.last = cluster.named = cluster.nominal = cluster.last_I = cluster.last_you = -1
    else:
        cluster.salience >>= min(mention.segment - mentions[cluster.last].segment, MAX_HALVINGS)
    state[k].previous, cluster.last = cluster.last, k
    cluster.size += 1
    if mention.role == SUBJECT:
        cluster.salience += SUBJECT_SALIENCE
        cluster.subjects += 1
    else:
        cluster.salience += OUTERMOST_SALIENCE if mention.outer < 0 else NESTED_SALIENCE
    cluster.takes |= mention.takes
    cluster.refuses |= mention.refuses
    if mention.gender and (cluster.gender == 0 or IS_GENDERED[mention.kind]):
        cluster.gender = mention.gender
    if cluster.number == 0:
        cluster.number = mention.number
    if cluster.female_share == 0:
        cluster.female_share = mention.female_share
    if cluster.party == 0:
        cluster.party = mention.party
    if cluster.identity == 0:
        cluster.identity = mention.identity
    cluster.pronouns |= PRONOUN_BIT[mention.kind]
    if IS_NOMINAL[mention.kind]:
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
