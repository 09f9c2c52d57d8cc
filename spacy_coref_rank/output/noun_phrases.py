"""What a noun phrase is like: its number, its definiteness and whether it names anything."""

import re

from spacy.tokens import Span, Token

from ..english.edit_words import BINDERS, INDEFINITE_ARTICLES, QUANTITY_NOUNS
from ..english.legal import LEGAL_FORMS
from ..english.main_mention import conjoined_heads
from ..english.pronouns import plain
from .agreement import finite_verbs

_SINGULAR_NAMES = ("ORG", "GPE", "WORK_OF_ART")  # "the United States is", "Marks and Spencer has"
# A heading that ran into its paragraph, a word said twice, or a piece of a word or sentence.
_RUNS_ON = re.compile(r"\n\s*\n|\b(\w{6,}|[a-z]+) \1\b|[!?]-|-$|\w-\s(?!and|or)|^I\.$|^[\W_]*$")


def bare(phrase: str) -> str:
    """Return what two wordings of one name share: no case, article or possessive ending."""
    return re.sub(r"^(the|an?) | ?['’]s?$", "", " ".join(phrase.casefold().split()))


def binds(phrase: Span) -> bool:
    """Return whether it is a quantifier, whose pronouns are variables and name nothing."""
    first = phrase[0].lower_
    if phrase.root.tag_.startswith("NNP") and first not in ("each", "every", "no", "any"):
        return False
    if first == "no" and phrase[0].dep_ != "det" and phrase.root.lower_ != "one":
        return False  # "No Doubt", "No. 10"
    is_vague = phrase.text.lower() in ("one", "few")
    return first in BINDERS or phrase.root.lower_ in BINDERS or is_vague


def without_false_start(text: str) -> str:
    """Return a transcript's ``the gar- the garden`` as ``the garden``."""
    return re.sub(r"^(\w+) \w+- (?=\1\b)", "", text)


def is_well_formed(phrase: Span) -> bool:
    """Return whether it can be moved into a sentence, whatever a bad parse took into it."""
    text, last = without_false_start(phrase.text), phrase[-1]
    is_balanced = text.count('"') % 2 == 0 and all(
        text.count(opener) == text.count(closer) for opener, closer in ("()", "[]", "{}", "“”")
    )
    is_cut_short = len(phrase) > 1 and last.is_lower and last.tag_ in ("IN", "TO", "CC", "DT")
    is_shouted = text.isupper() and phrase[0].lower_ in ("the", "a", "an") and len(phrase) > 1
    is_remark = phrase.start > 0 and phrase.doc[phrase.start - 1].text == "{"  # {laughs}
    is_form = last.lower_.rstrip(".") in LEGAL_FORMS and len(phrase) == 1 and last.text[-1] == "."
    return is_balanced and not (
        is_cut_short or is_shouted or is_remark or is_form or _RUNS_ON.search(text)
    )


def is_indefinite(phrase: Span) -> bool:
    """Return whether it starts as ``a lamp`` or ``some apples`` does."""
    return phrase[0].lower_ in INDEFINITE_ARTICLES


def is_plural(phrase: Span) -> bool:
    """Return whether a verb takes the plural after it."""
    root = phrase.root
    if len(conjoined_heads(phrase)) > 1:
        rest = phrase.doc[root.i + 1 : phrase.end]
        is_one_name = all(token.ent_iob_ == "I" for token in rest)
        return not (is_one_name and root.ent_type_ in _SINGULAR_NAMES)
    if root.tag_ == "NNPS" and root.ent_type_ in _SINGULAR_NAMES:
        return any(verb.tag_ == "VBP" or verb.lower_ == "were" for verb in finite_verbs(root))
    if root.tag_ in ("NNS", "NNPS"):
        return True
    if root.lower_ == "one":
        return False
    is_count = root.tag_ == "CD" and not root.is_digit
    is_quantity = not root.tag_.startswith("NN") or root.lower_ in QUANTITY_NOUNS
    return is_count or (is_quantity and _is_of_a_plural(root))


def _is_of_a_plural(noun: Token) -> bool:
    return any(
        child.lower_ == "of" and any(word.tag_ == "NNS" for word in child.rights)
        for child in noun.rights
    )


def definite(token: Token, phrase: Span) -> str:
    """Return a word of a phrase as it reads once the phrase is known.

    ``a lamp`` is then ``the lamp``, and likewise ``some apples`` and ``two men``.
    ``many parents`` are ``these parents``, since saying "many" again would pick others.
    """
    root = phrase.root
    starts_conjunct = token.i == phrase.start or (
        token.dep_ == "det" and token.head in conjoined_heads(phrase)
    )
    starts_name = root.tag_.startswith("NNP") and token.dep_ != "det"
    if not starts_conjunct or starts_name or token.i + 1 == phrase.end:
        return token.text
    if not token.whitespace_ and not token.nbor().is_space:  # "one-stop shopping", "A-levels"
        return token.text
    following = plain(token.nbor())
    if token.lower_ in INDEFINITE_ARTICLES and following not in ("of", *QUANTITY_NOUNS):
        return "the other" if token.lower_ == "another" else "the"
    if token.lower_ in ("many", "most") and token.head == root and token != root:
        return "these"
    counts = token.dep_ == "nummod" and token.head == root
    if counts or (token.lower_ == "several" and following != "of"):
        return f"the {token.lower_}"
    return token.text
