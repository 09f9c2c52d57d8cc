"""How a pronoun is used in its sentence: whether a noun could stand there, and in which case."""

from itertools import chain, islice

from spacy.tokens import Token

from .casing import neighbours
from .pronouns import DETERMINER, POSSESSIVE, REFLEXIVE, Pronoun, plain
from .wordlists import FLOATING_QUANTIFIERS

# Verbs that are hardly used without a recipient, and verbs that can take one.
_NEED_RECIPIENT = frozenset("give offer hand lend grant owe wish award tell teach".split())
_TAKE_RECIPIENT = frozenset(
    "show send bring buy pay serve feed sell promise deny ask cook bake read fetch pass cost "
    "cause prescribe allow spare".split()
)
_MASS_NOUNS = frozenset(
    "advice information money cash food water tea coffee milk medicine medication permission "
    "access credit hope time help support treatment trouble pain luck work custody asylum "
    "confidence strength courage comfort feedback breakfast lunch dinner oxygen control".split()
)
_MAX_CLAUSES = 8  # that share one subject
_GENDERED = frozenset("he she him her his hers".split())
# Set phrases in which "I" and "you" are no longer about anyone.
_FORMULAS = frozenset({("thank", "you"), ("mind", "you"), ("bless", "you"), ("excuse", "me")})
_FILLERS = frozenset({("you", "know"), ("you", "see"), ("i", "mean")})


def is_possessive(token: Token, pronoun: Pronoun, is_subjects: bool = False) -> bool | None:
    """Return whether the pronoun is possessive, or None for a *her* that can be read both ways.

    ``is_subjects`` says that it means the subject of its verb, whose object would be *herself*.
    """
    if token.lower_ != "her":
        return pronoun.case in (DETERMINER, POSSESSIVE)
    if token.dep_ != "poss":
        if token.dep_ == "dative" and is_subjects:
            return not any(word.tag_ == "DT" for word in neighbours(token, 1, 1))
        return token.tag_ == "PRP$" and token.dep_ not in ("dobj", "pobj", "dative")
    noun, verb = token.head, token.head.head
    needs_no_determiner = noun.tag_ == "NNS" or noun.lower_ in _MASS_NOUNS
    if is_subjects or noun.dep_ != "dobj" or not needs_no_determiner or _has_recipient(verb):
        return True
    lemma = verb.lemma_.lower() or verb.lower_
    if lemma in _NEED_RECIPIENT:
        return False  # "giving her drops"
    return None if lemma in _TAKE_RECIPIENT else True


def _has_recipient(verb: Token) -> bool:
    return any(
        child.dep_ in ("dative", "prt") or child.lower_ in ("to", "for", "away", "back")
        for child in verb.rights
    )


def subject_of_clause(token: Token) -> Token | None:
    """Return the subject of the verb whose object the token is or modifies."""
    verb = token.head.head if token.dep_ == "poss" else token.head
    for clause in islice(chain([verb], verb.ancestors), _MAX_CLAUSES):
        subject = next((word for word in clause.lefts if word.dep_.startswith("nsubj")), None)
        if subject is not None or clause.dep_ not in ("xcomp", "conj", "advcl"):
            return subject
    return None


def looks_ahead(it: Token) -> bool:
    """Return whether a clause follows that *it* could stand for: "it is easy to see"."""
    if not it.dep_.startswith("nsubj"):
        return False
    head = it.head  # the adjective itself in "make it easy to see"
    predicates = [head] if head.tag_.startswith("JJ") else []
    predicates += [
        word for word in head.rights if word.dep_ in ("acomp", "attr") or word.lower_ == "up"
    ]
    return any(
        word.dep_ in ("ccomp", "advcl", "csubj")
        and _is_that_or_to_clause(word)
        or word.dep_ == "xcomp"
        and word.head == head
        for above in ([head, *predicates] if predicates else [])
        for word in above.rights
    )


def _is_that_or_to_clause(verb: Token) -> bool:
    return any(word.lower_ in ("that", "whether", "for", "to") for word in verb.lefts)


def can_be_a_noun(token: Token, pronoun: Pronoun) -> bool:
    """Return whether a noun could stand in the pronoun's place.

    None can for a reflexive, nor in ``let's``, ``his own``, ``we teachers``, ``he/she``,
    ``thank you`` or a tag question.
    """
    if pronoun.case == REFLEXIVE or plain(token) in ("'s", "y'all") or token.dep_ == "expl":
        return False
    before = [plain(word) for word in neighbours(token, -1, 1)]
    after = [plain(word) for word in neighbours(token, 1, 2)]
    is_formula = (*before, plain(token)) in _FORMULAS
    is_filler = (plain(token), *after[:1]) in _FILLERS and not any(map(str.isalpha, after[1:]))
    return not (
        after[:1] == ["own"]
        or "/" in before + after[:1]
        or _is_he_or_she(token)
        or is_formula
        or is_filler
        or _has_apposition(token)
        or _ends_tag_question(token)
    )


def _is_he_or_she(token: Token) -> bool:
    """Return whether it is one half of ``he or she``, ``his or her`` or the like."""
    if token.lower_ not in _GENDERED:
        return False
    sides = ([word.lower_ for word in neighbours(token, step, 2)] for step in (-1, 1))
    return any(len(side) == 2 and side[0] == "or" and side[1] in _GENDERED for side in sides)


def _has_apposition(token: Token) -> bool:
    return any(
        child.dep_ in ("appos", "nummod")
        and child.i == token.i + 1
        and child.lower_ not in FLOATING_QUANTIFIERS
        for child in token.rights
    )


def _ends_tag_question(token: Token) -> bool:
    if [word.text for word in neighbours(token, 1, 1)] != ["?"]:
        return False
    before = [word for word in neighbours(token, -1, 3) if plain(word) not in ("n't", "not")]
    return len(before) > 1 and before[1].text == "," and before[0].tag_.startswith(("VB", "MD"))
