"""The changes that fit a phrase into its sentence. Where the grammar is in doubt there are none."""

from spacy.tokens import Span, Token

from ..english.main_mention import conjoined_heads, trimmed
from ..english.pronouns import SUBJECT, Pronoun, plain
from . import agreement
from .casing import cased_like, neighbours
from .edits import Change
from .noun_phrases import is_plural
from .noun_uses import can_be_replaced, says_more
from .pronoun_uses import has_echo, is_counted
from .wording import Phrase

_OBJECTS = ("dobj", "pobj", "dative")
_FINITE = ("VBP", "VBZ", "VBD", "MD")
_MAX_CLAUSE = 30  # tokens


def change(old: Span, text: str, phrase: Phrase) -> Change:
    """Return the change of a span to a form of the phrase, with its place's capital and stop."""
    if old.doc[old.end : old.end + 1].text == "." and not old[-1].whitespace_:
        text = text.removesuffix(".")  # "Acme Inc."
    elif old.text.endswith(".") and not text.endswith(".") and _ends_sentence(old[-1]):
        text += "."  # "the U.S."
    return old.start_char, old.end_char, text if phrase.keeps_case else cased_like(old[0], text)


def has_no_possessive(main: Span) -> bool:
    """Return whether one would mislead ("members of the party's") or say nothing ("people's")."""
    root = main.root
    prepositions = {w.lower_ for w in root.rights if w.dep_ == "prep" and w.i < main.end}
    if root.tag_ == "NN" and prepositions:  # "the mayor of Leeds's" is clear
        is_long = any(word.tag_ == "DT" for word in main.doc[root.i + 1 : main.end])
        return (is_long and prepositions != {"of"}) or main[-1].tag_ in ("CD", "PRP")
    return (root.tag_ == "NNS" and bool(prepositions)) or main.text.lower() in ("people", "others")


def noun_changes(mention: Span, phrase: Phrase, is_name: bool) -> list[Change]:
    """Return the change that puts a phrase for a noun phrase."""
    core = trimmed(mention)
    if is_plural(core) != phrase.is_plural or not says_more(phrase.text, is_name, core):
        return []
    if not can_be_replaced(core) or _is_said_to_be(core.root, phrase):
        return []
    return [change(core, phrase.text, phrase)]


def pronoun_changes(token: Token, pronoun: Pronoun, phrase: Phrase, main: Span) -> list[Change]:
    """Return the changes that put a phrase for a subject or an object, and mend its verbs."""
    if _is_said_to_be(token, phrase) or is_counted(token) and not _can_be_counted(phrase, main):
        return []
    doc = token.doc
    following = doc[min(token.i + 1, len(doc) - 1)]
    contracted = (
        following != token and not token.whitespace_ and agreement.is_contraction(following)
    )
    verbs = {verb: plain(verb) for verb in agreement.finite_verbs(token)}
    if contracted:
        verbs[following] = agreement.spelled_out(following)
    differs = pronoun.base in ("I", "you") or phrase.is_plural != (pronoun.base in ("we", "they"))
    mends = differs and not _is_conjoined(token)
    if mends and _is_agreement_unclear(token, pronoun, bool(verbs)):
        return []
    start, end, text = change(doc[token.i : token.i + 1], phrase.text, phrase)
    changes = []
    for verb, word in verbs.items():
        if mends and agreement.is_contraction(verb) and verb != following:
            word = agreement.spelled_out(verb)
        mended = agreement.agreeing(word, verb, phrase.is_plural) if mends else word
        if mended is None or mended != word and _is_number_unclear(pronoun, word, main):
            return []
        if mended != word and _may_have_other_subject(verb, token):
            return []
        if contracted and verb == following:
            mended = mended.upper() if token.is_upper and verb.is_upper else mended
            text, end = f"{text} {mended}", verb.idx + len(verb)
        elif mended != word:
            gap = " " if agreement.is_contraction(verb) else ""
            changes.append((verb.idx, verb.idx + len(verb), gap + _cased_as(verb, mended)))
    return [(start, end, text), *changes]


def _ends_sentence(token: Token) -> bool:
    after = next(neighbours(token, 1, 1), None)
    return after is None or bool(after.is_sent_start)


def _cased_as(verb: Token, word: str) -> str:
    if verb.is_upper:
        return word.upper()
    return word.capitalize() if verb.text[0].isupper() else word


def _is_said_to_be(word: Token, phrase: Phrase) -> bool:
    """Return whether its clause gives it the very name, as in "I am Mira" or "call her Mira"."""
    if word.dep_ not in ("nsubj", "nsubjpass", "dobj"):
        return False
    name = phrase.text.lower().split()
    return any(
        other.dep_ in ("attr", "oprd") and other.tag_ == "NNP" and other.lower_ in name
        for other in word.head.rights
    )


def _can_be_counted(phrase: Phrase, main: Span) -> bool:
    """Return whether a phrase can follow "one of".

    ``one of the pupils`` is English, but not ``one of pupils`` or ``one of Tom and Ann``.
    """
    if main.root.tag_ in ("PRP", "PRP$") or len(conjoined_heads(main)) > 1:
        return False
    if not phrase.is_plural:
        return main.root.ent_type_ != "PERSON" and main.root.tag_ != "NNP"
    first = phrase.text.split()[0].lower()
    return first in ("the", "these", "those") or any(w.dep_ == "poss" for w in main.root.lefts)


def _is_conjoined(token: Token) -> bool:
    """Return whether a pronoun is joined to another phrase.

    The verb of "you and I" stays plural.
    """
    return any(word.dep_ == "conj" for word in token.rights)


def _is_agreement_unclear(token: Token, pronoun: Pronoun, has_verbs: bool) -> bool:
    """Return whether words that agree with the pronoun may be missed, or be another subject's."""
    if has_echo(token, pronoun):
        return True
    if pronoun.case != SUBJECT or token.dep_ in _OBJECTS:
        return False
    before = list(neighbours(token, -1, _MAX_CLAUSE))
    is_last_conjunct = bool(before) and before[0].lower_ in ("and", "or")
    if not has_verbs:
        follows_verb = bool(before) and before[0].tag_.startswith("VB")  # "let you go"
        can_be_object = pronoun.base in ("you", "it") and follows_verb
        return not (can_be_object or token.dep_ == "conj" and is_last_conjunct)
    if not is_last_conjunct or len(before) < 2 or before[1].tag_[:2] not in ("NN", "PR"):
        return False
    # In "Tom and I have", only an earlier verb can show that "Tom" ends a clause of its own.
    for word in before[1:]:
        if word.tag_ in _FINITE:
            return False
        if word.is_sent_start or word.is_punct:
            break
    return True


def _may_have_other_subject(verb: Token, subject: Token) -> bool:
    """Return whether another clause opens between a subject and a conjunct of its verb."""
    is_own = subject.head in (verb, verb.head) and verb.dep_ != "conj"
    between = verb.doc[subject.head.i + 1 : verb.i]
    return not is_own and any(w.dep_.startswith("nsubj") or w.tag_[:1] == "W" for w in between)


def _is_number_unclear(pronoun: Pronoun, verb: str, main: Span) -> bool:
    """Return whether a verb that seems to need another form may be right as it stands."""
    if pronoun.base == "I":
        return verb in ("were", "are")  # "if I were", or the verb of "Tom and I"
    if pronoun.base == "they":
        root = main.root
        looks_plural = root.text.endswith("s") and not root.text.endswith(("ss", "us", "is", "os"))
        return root.tag_ == "NNPS" or looks_plural and root.ent_type_ != "PERSON"
    return pronoun.base == "it"
