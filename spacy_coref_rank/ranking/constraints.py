"""The links that no evidence should outweigh, or bring about."""

from ..core.arrays import Array
from ..core.jit import step
from ..mentions import schema as s
from ..mentions.dummies import IS_SURE_DUMMY
from ..mentions.word_tables import FEMALE, MALE
from .features.catalogue import CLASH, DIFFERENT, NO_NAMES, UNRELATED
from .features.summary import clash

NEAR = 3  # sentences
DOUBT = 2.5  # what a doubted option's score loses, which makes it twelve times less likely
# A name whose female share lies between these is unisex: over 2% of its bearers are the exception.
ONLY_MEN, ONLY_WOMEN = 1, 7
_TAKES_EVENTS = s.kinds_among(s.IT, s.THIS, s.DEFINITE, s.DEMONSTRATIVE, s.POSSESSED)


@step
def constrain(
    k: int,
    mentions: Array,
    state: Array,
    options: Array,
    n: int,
    relations: Array,
    learns_dummies: bool,
) -> int:
    """Set which options are allowed. Return the one that the mention's name forces, or else 0.

    Never linked: he and she, two names, two identities, two numbers, two speakers, *he*, *she* or a
    vocative and who says it, a counted *they* and one person, an object pronoun and its own
    subject, a verb and anything but a later *it*, *this* or definite phrase, and the *it* of "it
    rains" or "it seems that". A model that has not learned to judge the other dummies never links
    the surest of them either.
    Always linked: a reflexive object and its subject, the mentions of a known speaker, and those of
    a settled identity.
    """
    m, forced, named = mentions[k], 0, 0
    is_spoken = (m.voice != 0) & (m.quote == 0)
    has_subject = s.IS_PERSONAL[m.kind] & (m.co_subject >= 0) & (m.co_subject < k)
    own_subject = state[m.co_subject].cluster if has_subject else -1
    speaker = state[m.speaker].cluster if (m.speaker >= 0) & (m.speaker < k) & (m.quote > 0) else -1
    for o in range(1, n):
        option, cluster = options[o], state[options[o].cluster]
        first, last = mentions[option.cluster], mentions[cluster.last]
        differs, best_name, tied = False, NO_NAMES, False
        for pair in range(option.first_pair, option.end_pair):
            r = relations[pair]
            differs |= (r.names == CLASH) | (r.numbers == DIFFERENT)
            best_name = max(best_name, r.names)
            tied |= (r.appositive | r.copular) != 0
        bound = option.cluster == own_subject
        one_person = (cluster.number == s.SINGULAR) & (first.semclass == s.PERSON)
        option.allowed = not (
            ((m.takes & cluster.refuses | m.refuses & cluster.takes) != 0)
            | differs
            | (best_name == UNRELATED) & ~tied
            | clash(m.identity, cluster.identity)
            | clash(m.party, cluster.party)
            | (m.kind == s.THEY) & (m.several != 0) & one_person
            | bound & s.IS_THIRD_PERSON[m.kind] & (m.role != s.REFLEXIVE)
            | s.IS_GENDERED[m.kind] & is_spoken & (cluster.party == m.voice)
            | (m.kind == s.I_) & is_spoken & s.IS_GENDERED[last.kind] & (last.voice == m.voice)
            | (m.role == s.VOCATIVE) & (option.cluster == speaker)
            | (m.is_event != 0)
            | (first.is_event != 0) & (cluster.size == 1) & ~_TAKES_EVENTS[m.kind]
            | ((m.is_empty | first.is_empty) != 0)
            | ~learns_dummies & (IS_SURE_DUMMY[m.dummy] | IS_SURE_DUMMY[first.dummy])
        )
        same_identity = (m.identity_is_sure != 0) & (m.identity == cluster.identity)
        same_identity &= ~clash(m.party, cluster.party)
        reflects = bound & (m.role == s.REFLEXIVE) & (option.allowed != 0)
        if (forced == 0) & (same_identity | reflects):
            forced, named = o, o * same_identity
        same_party = (m.party_is_sure != 0) & (m.party != 0) & (m.party == cluster.party)
        if same_party & ((option.allowed != 0) | (m.kind == s.I_)):
            # A stray "you" may carry the party too; the cluster that says "I" comes first.
            says_i_first = (cluster.last_I >= 0) & (state[options[forced].cluster].last_I < 0)
            forced = o if (forced == 0) | says_i_first else forced
    options[0].allowed = 1
    for o in range(n if forced else 0):
        options[o].allowed = o == forced
    return named if (named == forced) & (m.is_term == 0) else 0


@step
def overrule(k: int, mentions: Array, state: Array, options: Array, n: int) -> None:
    """Doubt or rule out the options that the network was trained with, but is not trusted with.

    The tables' genders and numbers are wrong just often enough that it learns to let recency beat
    them. So a likely woman is doubted for *he* while a likely man is near, and the reverse. *He*,
    *she* and *it* are no plural common noun, and *they* is not one of two people who stand in one
    sentence. Also, *John Paul* in *John Paul Smith* is no second mention.
    """
    m = mentions[k]
    if not options[0].allowed:
        return
    agreeing_is_near, people, latest = False, 0, -1
    for o in range(1, n if s.IS_THIRD_PERSON[m.kind] else 0):
        cluster, first = state[options[o].cluster], mentions[options[o].cluster]
        segment = mentions[cluster.last].segment
        agreeing_is_near |= (
            s.IS_GENDERED[m.kind]
            & (options[o].allowed != 0)
            & (cluster.gender == m.gender)
            & (cluster.number != s.PLURAL)
            & (m.segment - segment <= NEAR)
        )
        is_person = (cluster.number == s.SINGULAR) & (first.semclass == s.PERSON)
        if is_person & s.IS_NOMINAL[first.kind] & ((latest < 0) | (latest == segment)):
            people, latest = people + 1, segment
    opposite = FEMALE if m.gender == MALE else MALE
    is_inner = (m.role == s.MODIFIER) & (m.outer >= 0) & ~s.IS_GENDERED[m.kind]
    outer = state[m.outer].cluster if is_inner else -1
    is_singular = s.IS_THIRD_PERSON[m.kind] & (m.kind != s.THEY)
    for o in range(1, n):
        cluster, first = state[options[o].cluster], mentions[options[o].cluster]
        unisex = (cluster.female_share > ONLY_MEN) & (cluster.female_share < ONLY_WOMEN)
        untried = (cluster.takes == 0) & (first.known == 0)  # no pronoun or lexicon has settled it
        common_plural = (cluster.number == s.PLURAL) & (cluster.named < 0) & (first.entity == 0)
        is_person = (cluster.number == s.SINGULAR) & (first.semclass == s.PERSON)
        in_pair = (people > 1) & (mentions[cluster.last].segment == latest)
        options[o].doubted = agreeing_is_near & (cluster.gender == opposite) & ~unisex
        if (
            is_singular & untried & common_plural
            | (m.kind == s.THEY) & (cluster.takes & s.TAKES_THEY == 0) & is_person & in_pair
            | (options[o].cluster == outer)
        ):
            options[o].allowed = 0


@step
def penalise_doubted(options: Array, n: int, scores: Array) -> None:
    """Lower the scores of the options that ``overrule`` has doubted."""
    for o in range(1, n):
        scores[o] -= DOUBT * options[o].doubted
