"""The words of a question that may refer back to the history."""

from collections.abc import Iterator
from typing import NamedTuple

from spacy.tokens import Doc, Span, Token

from ..english.conversation_words import ORDINALS
from ..english.pronouns import pronoun_of
from ..english.wordlists import DEMONSTRATIVES
from ..output.languages import foreign_tokens
from ..output.pronoun_uses import can_be_a_noun
from .conversation import Conversation

# The kinds, beside the personal pronouns "he", "she", "it" and "they".
THIS, THESE = "this", "these"  # also "that" and "those", without a noun
ONE = "one"  # stands for a noun: "a cheaper one"
CHOICE = "choice"  # "that one", "the second one", "the latter"
THERE = "there"
DESCRIPTION = "description"  # "the experiment", "that film"
TOPIC = "topic"  # the question as a whole, which may leave its subject out

_MAX_DESCRIPTION = 3  # tokens
_NOT_A_PHRASE = ("mark", "det", "advmod")


class Anaphor(NamedTuple):
    """Some words of the last message, and their row in the mention table if they have one."""

    kind: str
    span: Span
    head: Token
    row: int | None


def find_anaphors(conversation: Conversation) -> list[Anaphor]:
    """Return them in text order, and last the question as a whole. Other languages have none."""
    docs, prediction = conversation.question_docs, conversation.prediction
    rows: dict[tuple[Doc, int], int] = {}
    for row in range(conversation.first_own, len(prediction.doc)):
        mention = prediction.span(row)
        rows[mention.doc, mention.root.i] = row
    # A short message shows its language better beside the user's earlier words.
    asked = [doc for excerpt, doc in conversation.history_docs if excerpt.is_users][-2:]
    foreign, found = foreign_tokens([*asked, *docs]), []
    for doc in docs:
        at = conversation.starts[doc]
        for kind, span, head in _in_doc(doc):
            is_prose = conversation.question.is_editable(at + span.start_char, at + span.end_char)
            if is_prose and not foreign[doc][head.i]:
                found.append(Anaphor(kind, span, head, rows.get((doc, head.i))))
    if not foreign[docs[-1]].all():
        found.append(Anaphor(TOPIC, docs[-1][:], docs[-1][-1], None))
    return found


def _in_doc(doc: Doc) -> Iterator[tuple[str, Span, Token]]:
    for word in doc:
        alone, lower = doc[word.i : word.i + 1], word.lower_
        if pronoun := pronoun_of(word):
            if pronoun.person == 3 and can_be_a_noun(word, pronoun):
                yield pronoun.base, alone, word
        elif lower in DEMONSTRATIVES:
            if _is_pronoun(word):
                yield THIS if lower in ("this", "that") else THESE, alone, word
        elif lower == "there":
            beside = doc[max(word.i - 1, 0) : word.i + 2]
            if word.dep_ != "expl" and all(other.lemma_ != "be" for other in beside):
                yield THERE, alone, word
        elif choice := _choice_ending_in(word):
            yield CHOICE, choice, word
        elif lower in ("one", "ones"):
            follows_adjective = word.i > 0 and word.nbor(-1).tag_.startswith("JJ")
            if (
                follows_adjective or word.dep_ not in ("nummod", "compound")
            ) and not _is_hyphenated(word):
                yield ONE, alone, word
        elif description := _description_of(word):
            yield DESCRIPTION, description, word


def _is_pronoun(word: Token) -> bool:
    """Return whether a demonstrative is a phrase by itself, and opens no clause.

    In "Is that safe?" the parser often takes it for a determiner or an adverb.
    """
    if word.tag_ == "WDT" and word.head.dep_ == "relcl":
        return False
    if any(child.dep_ in ("relcl", "prep", "acl") for child in word.rights):
        return False  # "those who wait"
    follows_auxiliary = word.i > 0 and word.nbor(-1).pos_ == "AUX"
    has_noun = word.dep_ == "det" and word.head.tag_.startswith(("NN", "CD"))
    return word.dep_ not in _NOT_A_PHRASE or (follows_auxiliary and not has_noun)


def _is_hyphenated(word: Token) -> bool:
    return "-" in (w.text for w in word.doc[max(word.i - 1, 0) : word.i + 2] if not w.whitespace_)


def _choice_ending_in(word: Token) -> Span | None:
    doc, i = word.doc, word.i
    before = [token.lower_ for token in doc[max(i - 2, 0) : i]]
    if word.lower_ in ("one", "option") and before:
        if before[-1] in ("this", "that"):
            return doc[i - 1 : i + 1]
        if before[0] == "the" and before[-1] in ORDINALS:
            return doc[i - 2 : i + 1]
    is_alone = word.dep_ not in ("amod", "advmod", "compound") and word.n_rights == 0
    if word.lower_ in ORDINALS and before[-1:] == ["the"] and is_alone:
        has_one = doc[i + 1 : i + 2].text.lower() in ("one", "option")
        return None if has_one else doc[i - 1 : i + 1]
    return None


def _description_of(noun: Token) -> Span | None:
    """Return the short definite phrase that a noun heads, if nothing after it says which."""
    first = noun.left_edge
    is_definite = first.lower_ == "the" or first.lower_ in DEMONSTRATIVES
    if not noun.tag_.startswith("NN") or not is_definite or first.head != noun:
        return None
    is_bare = all(child.dep_ in ("case", "punct", "cc", "conj") for child in noun.rights)
    span = noun.doc[first.i : noun.i + 1]
    return span if is_bare and len(span) <= _MAX_DESCRIPTION else None
