"""How a pronoun is used in its sentence: whether a noun could stand there, and in which case."""

import re
from itertools import chain, islice

from spacy.tokens import Token

from ..english.edit_words import (
    ACTS,
    ADDRESSED_GROUPS,
    FILLER_PHRASES,
    FORMULAS,
    GENDERED_PRONOUNS,
    IMPERSONAL_VERBS,
    MASS_NOUNS,
    MOVE_SOMEONE,
    NEED_RECIPIENT,
    NEVER_OWNED,
    PARTITIVES,
    TAKE_COMPLEMENT,
    TAKE_INFINITIVE,
    TAKE_RECIPIENT,
)
from ..english.pronouns import (
    DETERMINER,
    POSSESSIVE,
    REFLEXIVE,
    SUBJECT,
    Pronoun,
    plain,
    pronoun_of,
)
from ..english.wordlists import FLOATING_QUANTIFIERS
from .agreement import is_contraction
from .casing import neighbours
from .quoted_words import is_in_title, is_spoken_of

_REST_OF_WORD = re.compile(r"[-'’‘\"´`.]?[^\W\d_]|-\d")
_MAX_ECHO = 30  # tokens
_MAX_CLAUSES = 8  # that share one subject
_DETERMINERS = ("det", "predet")


def is_possessive(token: Token, pronoun: Pronoun, is_subjects: bool = False) -> bool | None:
    """Return whether the pronoun is possessive, or None for a *her* that can be read both ways.

    ``is_subjects`` says that it means the subject of its verb, whose object would be *herself*.
    """
    if token.lower_ != "her":
        return pronoun.case in (DETERMINER, POSSESSIVE)
    before, after = (next(neighbours(token, step, 1), token) for step in (-1, 1))
    is_one_of = [word.lower_ for word in neighbours(token, 1, 2)] == ["one", "of"]
    if is_one_of or after.lower_ in NEVER_OWNED or after.text in ".,;:!?)" or after == token:
        return False
    governor = before.lemma_.lower() if before.tag_.startswith("VB") else ""
    if token.dep_ != "poss":
        if token.dep_ == "dative" and is_subjects:
            return True
        if token.dep_ not in ("dobj", "pobj", "dative"):
            return None if token.tag_ == "PRP$" and governor else token.tag_ == "PRP$"
        takes_two = governor in NEED_RECIPIENT | TAKE_RECIPIENT | TAKE_COMPLEMENT
        is_before_noun = after.tag_ in ("NN", "NNS") and after.ent_type_ not in ("DATE", "TIME")
        return None if is_before_noun and not takes_two else False
    if not is_subjects and _may_be_object(token, governor):
        return None
    noun, verb = token.head, token.head.head
    needs_no_determiner = noun.tag_ == "NNS" or noun.lower_ in MASS_NOUNS
    if is_subjects or noun.dep_ != "dobj" or not needs_no_determiner or _has_recipient(verb):
        return True
    lemma = verb.lemma_.lower() or verb.lower_
    if lemma in NEED_RECIPIENT:
        return False  # "giving her drops"
    return None if lemma in TAKE_RECIPIENT else True


def _may_be_object(her: Token, governor: str) -> bool:
    """Return whether the words that the parser gave to *her* could be said of her instead."""
    noun = her.head
    if noun.lower_ == "home" and governor in MOVE_SOMEONE:
        return True
    if governor in TAKE_INFINITIVE and noun.i == her.i + 1:
        return noun.lower_ in ACTS or noun.lower_.endswith("ing")
    return governor in TAKE_COMPLEMENT or noun.tag_[:2] not in ("NN", "VB", "CD")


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
    ``thank you``, a tag question, a title or a longer word.
    """
    if pronoun.case == REFLEXIVE or plain(token) in ("'s", "y'all") or token.dep_ == "expl":
        return False
    before = [plain(word) for word in neighbours(token, -1, 1)]
    after = [plain(word) for word in neighbours(token, 1, 2)]
    is_formula = (*before, plain(token)) in FORMULAS or (plain(token), *after[:1]) in FORMULAS
    is_filler = (plain(token), *after[:1]) in FILLER_PHRASES and not any(
        map(str.isalpha, after[1:])
    )
    return not (
        after[:1] == ["own"]
        or "/" in before + after[:1]
        or _is_he_or_she(token)
        or is_formula
        or is_filler
        or _is_modified(token, pronoun, after)
        or _ends_tag_question(token)
        or _is_dummy(token)
        or _is_part_of_word(token)
        or is_in_title(token)
        or is_spoken_of(token.doc[token.i : token.i + 1])
    )


def is_counted(token: Token) -> bool:
    """Return whether it stands as in ``one of them`` or ``both of you``."""
    before = [word.lower_ for word in neighbours(token, -1, 2)]
    return len(before) == 2 and before[0] == "of" and before[1] in PARTITIVES


def has_echo(subject: Token, pronoun: Pronoun) -> bool:
    """Return whether a pronoun that must stay repeats it, as in ``I hurt myself``."""
    for word in subject.doc[subject.i + 1 : subject.i + _MAX_ECHO]:
        if word.is_sent_start:
            break
        other = pronoun_of(word)
        if other is None or other.base != pronoun.base:
            continue
        is_own = any(after.lower_ == "own" for after in neighbours(word, 1, 1))
        if other.case == REFLEXIVE or is_own or _ends_tag_question(word):
            return True
        if word.dep_.startswith("nsubj"):
            break
    return False


def _is_dummy(it: Token) -> bool:
    """Return whether *it* is empty, as in ``it struck me that`` and ``when it comes to``."""
    if it.lower_ != "it" or it.dep_ != "nsubj":
        return False
    verb = it.head
    if verb.lemma_ == "come":
        return it.doc[max(it.i - 1, 0) : it.i + 3].text.lower() == "when it comes to"
    return verb.lemma_ in IMPERSONAL_VERBS and any(
        clause.dep_ == "ccomp" and any(word.lower_ == "that" for word in clause.lefts)
        for clause in verb.rights
    )


def _is_part_of_word(token: Token) -> bool:
    """Return whether it lies in a word, as in ``he-man``. A contraction is a word of its own."""
    doc, i = token.doc, token.i
    if i and not doc[i - 1].whitespace_:
        is_hyphened = i > 1 and doc[i - 1].text == "-" and not doc[i - 2].whitespace_
        if doc[i - 1].text[-1].isalnum() or is_hyphened and doc[i - 2].is_alpha:
            return True
    if token.whitespace_ or i + 1 == len(doc) or is_contraction(doc[i + 1]):
        return False
    rest = "".join(word.text_with_ws for word in doc[i + 1 : i + 3])
    return bool(_REST_OF_WORD.match(rest))


def _is_he_or_she(token: Token) -> bool:
    """Return whether it is one half of ``he or she``, ``his or her`` or the like."""
    if token.lower_ not in GENDERED_PRONOUNS:
        return False
    sides = ([word.lower_ for word in neighbours(token, step, 2)] for step in (-1, 1))
    return any(
        len(side) == 2 and side[0] == "or" and side[1] in GENDERED_PRONOUNS for side in sides
    )


def _is_modified(token: Token, pronoun: Pronoun, after: list[str]) -> bool:
    """Return whether it is modified, as in ``he who waits``, ``ate it all`` and ``you guys``."""
    if pronoun.case == DETERMINER or not after:
        return False
    is_cleft = any(word.lemma_ == "be" for word in neighbours(token, -1, 1))  # "it was he who"
    if after[0] in ("who", "whom", "whose") and pronoun.case == SUBJECT and not is_cleft:
        return pronoun.base not in ("it", "you")
    following = list(neighbours(token, 1, 2))
    if after[0] in "([" and following[-1].is_title:
        return True
    if pronoun.base == "you" and after[0] in ADDRESSED_GROUPS:
        return True
    if after[0] in FLOATING_QUANTIFIERS:
        opens_phrase = following[0].head.i > following[0].i and following[0].dep_ in _DETERMINERS
        floats = pronoun.base in ("we", "they") and pronoun.case == SUBJECT
        return not (floats or opens_phrase and not token.dep_.startswith("nsubj"))
    return any(
        child.dep_ in ("appos", "nummod") and child.i == token.i + 1 for child in token.rights
    )


def _ends_tag_question(token: Token) -> bool:
    if [word.text for word in neighbours(token, 1, 1)] != ["?"]:
        return False
    before = [word for word in neighbours(token, -1, 3) if plain(word) not in ("n't", "not")]
    return len(before) > 1 and before[1].text == "," and before[0].tag_.startswith(("VB", "MD"))
