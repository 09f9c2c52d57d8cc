"""The links that no evidence should outweigh, or bring about."""

from ..core.arrays import Array
from ..core.jit import compiled
from ..mentions.dummies import LAST_SURE_DUMMY
from ..mentions.schema import HE, I_, PERSON, PLURAL, REFLEXIVE, SINGULAR, THEY
from ..mentions.word_tables import FEMALE, MALE
from .catalogue import CLASH, UNRELATED

NEAR = 3  # sentences


@compiled
def constrain(
    k: int, mentions: Array, state: Array, options: Array, n: int, members: Array, relations: Array
) -> None:
    """Set which options are allowed.

    Never linked: he and she, two names, two numbers, two speakers, a counted *they* and one person,
    an object pronoun and its own subject, a dummy *it* and anything.
    Always linked: a reflexive object and its subject, and the mentions of a known speaker.
    """
    m, forced = mentions[k], 0
    own_subject = state[m.co_subject].cluster if m.kind <= THEY and 0 <= m.co_subject < k else -1
    for o in range(1, n):
        option, cluster = options[o], state[options[o].cluster]
        first = mentions[option.cluster]
        clash, best_name, tied = False, 0, False
        for pair in range(option.first_pair, option.end_pair):
            r = relations[pair]
            clash |= (r.names == CLASH) | (r.numbers == 2)
            best_name = max(best_name, r.names)
            tied |= (r.appositive | r.copular) != 0
        bound = option.cluster == own_subject
        one_person = (cluster.number == SINGULAR) & (first.semclass == PERSON)
        option.allowed = not (
            m.takes & cluster.refuses
            or m.refuses & cluster.takes
            or clash
            or (m.identity != cluster.identity and m.identity != 0 and cluster.identity != 0)
            or (best_name == UNRELATED and not tied)
            or (m.party != cluster.party and m.party != 0 and cluster.party != 0)
            or (m.kind == THEY and m.several != 0 and one_person)
            or (bound and m.kind >= HE and m.role != REFLEXIVE)
            or 0 < m.dummy <= LAST_SURE_DUMMY
            or 0 < first.dummy <= LAST_SURE_DUMMY
        )
        if m.identity_is_sure != 0 and m.identity == cluster.identity:
            forced = forced or o
        if bound and m.role == REFLEXIVE and option.allowed:
            forced = forced or o
        same_party = m.party_is_sure != 0 and m.party != 0 and m.party == cluster.party
        # A stray "you" may carry the party too; the cluster that says "I" comes first.
        if same_party and (
            not forced or state[options[forced].cluster].last_I < 0 <= cluster.last_I
        ):
            forced = o if option.allowed or m.kind == I_ else forced
    options[0].allowed = 1
    for o in range(n if forced else 0):
        options[o].allowed = o == forced


@compiled
def prefer_agreeing(k: int, mentions: Array, state: Array, options: Array, n: int) -> None:
    """Keep *he* from a likely woman while a likely man is near, and the reverse.

    The tables' genders are wrong just often enough that the network learns to let recency beat
    them. Training goes without this rule, so that it still sees those cases.
    """
    m, near = mentions[k], False
    for o in range(1, n):
        cluster = state[options[o].cluster]
        if options[o].allowed and cluster.gender == m.gender and cluster.number != PLURAL:
            near |= m.segment - mentions[cluster.last].segment <= NEAR
    for o in range(1, n if near and options[0].allowed else 0):
        cluster = state[options[o].cluster]
        unisex = 1 < cluster.female_share < 7  # over 2% of the name's bearers are the exception
        if cluster.gender == MALE + FEMALE - m.gender and not unisex:
            options[o].allowed = 0


@compiled
def keep_from_outer(k: int, mentions: Array, state: Array, options: Array, n: int) -> None:
    """*John Paul* in *John Paul Smith* is no second mention. Training goes without this too."""
    outer = state[mentions[k].outer].cluster
    for o in range(1, n if options[0].allowed else 0):
        if options[o].cluster == outer:
            options[o].allowed = 0
