"""The words that a candidate contributes to a question, and the changes that put them in."""

import re

from spacy.tokens import Span, Token

from ..english.conversation_words import AS_THE_USER_SAYS, CLASS_NOUNS, VERBS_OF_MOTION
from ..english.pronouns import DETERMINER, OBJECT, POSSESSIVE, SUBJECT, Pronoun, pronoun_of
from ..english.wordlists import DEMONSTRATIVES
from ..output.casing import is_capitalised_by_position
from ..output.edits import Change
from ..output.grammar import change, pronoun_changes
from ..output.noun_phrases import definite
from ..output.pronoun_uses import is_possessive
from ..output.wording import Phrase
from .anaphors import CHOICE, DESCRIPTION, ONE, THERE, THESE, THIS, TOPIC, Anaphor
from .candidates import Candidate, Mention
from .conversation import stems

_REGIONS = ("GPE", "LOC")
_TAKE_A_SINGULAR_VERB = ("ORG", "GPE", "PERSON")


def source_for(anaphor: Anaphor, candidate: Candidate) -> Mention | None:
    """Return the mention whose words could stand for an anaphor, if the candidate has one."""
    main = candidate.main
    if anaphor.kind == ONE:
        nouns = (m for m in candidate.wordings if not m.is_name and m.head.tag_ in ("NN", "NNS"))
        return next(nouns, None)
    if anaphor.kind == DESCRIPTION:
        own = stems(anaphor.span.text)
        noun = anaphor.head.lemma_.lower()
        is_so_called = noun in CLASS_NOUNS or any(m.head.lemma_ == noun for m in candidate.wordings)
        says_more = own < main.stems or (
            main.is_name and is_so_called and len(own - main.stems) == len(own) == 1
        )
        return main if says_more else None
    if anaphor.kind == TOPIC:
        return main
    wants_plural = anaphor.kind in ("they", THESE)
    alike = (m for m in candidate.mentions if m.stems == main.stems and m.is_plural == wants_plural)
    return main if main.is_plural == wants_plural else next(alike, main)


def phrase_of(mention: Mention) -> str:
    """Return a mention as the user would say it in mid-sentence."""
    span = mention.span
    # "What is a heat pump?" is about any, and "I bought a heat pump" about a particular one.
    is_generic = mention.excerpt.is_users and span.sent.text.rstrip().endswith("?")
    words = []
    for token in span:
        text = token.text if is_generic or mention.is_name else definite(token, span)
        pronoun = pronoun_of(token)
        if token.is_sent_end and token.shape_ == "X.":
            text = text[:-1]  # the tokenizer took the end of "vitamin K." for an initial
        elif token.i > span.start and token.is_title:
            pass  # part of a title
        elif token.lower_ in AS_THE_USER_SAYS and not mention.excerpt.is_users:
            text = AS_THE_USER_SAYS[token.lower_]
        elif token.i == span.start and _points(token, pronoun) and len(span) > 1:
            text = "the"
        elif token.i == span.start and text == token.text and _is_capital_by_place(mention):
            text = text.lower()
        words += [text, token.whitespace_]
    return " ".join("".join(words).split())


def _points(determiner: Token, pronoun: Pronoun | None) -> bool:
    """Return whether a determiner would itself need the history."""
    if pronoun:
        return pronoun.person == 3 and (pronoun.case == DETERMINER or determiner.lower_ == "her")
    return determiner.lower_ in DEMONSTRATIVES


def _is_capital_by_place(mention: Mention) -> bool:
    first = mention.span[0]
    return is_capitalised_by_position(first) and (not mention.is_name or first.is_stop)


def changes_for(anaphor: Anaphor, mention: Mention) -> list[Change]:
    """Return the changes to the anaphor's Doc. Where the grammar is in doubt there are none."""
    span, word, text = anaphor.span, anaphor.head, phrase_of(mention)
    keeps_case = mention.is_name and not mention.span[0].is_stop
    phrase = Phrase(text, mention.is_plural, keeps_case=keeps_case)
    if anaphor.kind == ONE:
        return [change(span, _as_noun(word, mention), phrase)]
    if anaphor.kind == THERE:
        return [change(span, _preposition(word, mention) + text, phrase)]
    if anaphor.kind in (CHOICE, DESCRIPTION):
        return [change(span, text, phrase)]
    pronoun = pronoun_of(word) or Pronoun(
        "it" if anaphor.kind == THIS else "they", SUBJECT if "subj" in word.dep_ else OBJECT
    )
    owns = is_possessive(word, pronoun)
    if owns is None or pronoun.case == POSSESSIVE:  # "theirs" also leaves a noun out
        return []
    if owns:
        ending = "'" if text.endswith("s") and _ends_in_plural(mention) else "'s"
        return [change(span, text + ending, phrase)]
    return _with_verbs(word, pronoun, phrase, mention)


def _ends_in_plural(mention: Mention) -> bool:
    last = mention.span[-1]
    return last.tag_ in ("NNS", "NNPS") or (len(last) > 2 and last.text[:-1].isupper())  # "PDFs"


def _with_verbs(word: Token, pronoun: Pronoun, phrase: Phrase, mention: Mention) -> list[Change]:
    """Keep the user's number, as for headphones with a singular name, unless it is surely wrong."""
    as_said = phrase._replace(is_plural=pronoun.base == "they")
    is_one = not mention.is_name or mention.head.ent_type_ in _TAKE_A_SINGULAR_VERB
    has_model_number = any(map(str.isdigit, phrase.text))
    is_mended = as_said.is_plural and is_one and not has_model_number
    mended = pronoun_changes(word, pronoun, phrase, mention.span) if is_mended else []
    disagrees = not mention.is_name and phrase.is_plural != as_said.is_plural
    if mended or (disagrees and "subj" in word.dep_):
        return mended
    return pronoun_changes(word, pronoun, as_said, mention.span)


def _as_noun(one: Token, mention: Mention) -> str:
    """Return the noun that *one* or *ones* stands for, with an article if it needs one."""
    head, start = mention.head, mention.head.i
    while start > mention.span.start and head.doc[start - 1].dep_ == "compound":
        start -= 1
    noun = head.lower_
    if one.lower_ == "one" and head.tag_ == "NNS":
        noun = head.lemma_.lower() or noun
    elif one.lower_ == "ones" and head.tag_ == "NN":
        noun = _plural(noun)
    text = " ".join([*map(_uncapitalised, head.doc[start : head.i]), noun])
    if one.lower_ == "ones" or _is_determined(one):
        return text
    return f"{'an' if text[0].lower() in 'aeio' else 'a'} {text}"


def _is_determined(one: Token) -> bool:
    before: Span = one.doc[max(one.i - 1, 0) : one.i]
    return one.n_lefts > 0 or any(w.tag_.startswith(("JJ", "DT", "WDT")) for w in before)


def _uncapitalised(word: Token) -> str:
    return word.lower_ if is_capitalised_by_position(word) else word.text


def _plural(noun: str) -> str:
    if noun.endswith(("s", "x", "z", "ch", "sh")):
        return noun + "es"
    return re.sub(r"(?<=[^aeiou])y$", "ie", noun) + "s"


def _preposition(there: Token, place: Mention) -> str:
    if there.i and there.nbor(-1).tag_ == "IN":  # "from there"
        return ""
    if there.i and there.head.lemma_.lower() in VERBS_OF_MOTION and there.head.i >= there.i - 2:
        return "to "
    return "in " if place.head.ent_type_ in _REGIONS else "at "
