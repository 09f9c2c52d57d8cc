"""From an example's rewrite or marks to the right outcome of each of its decisions."""

import re
from difflib import SequenceMatcher
from typing import NamedTuple

from spacy_coref_rank.chat.anaphors import DESCRIPTION, ONE, TOPIC, Anaphor
from spacy_coref_rank.chat.conversation import Conversation, stems
from spacy_coref_rank.chat.model import Decision
from spacy_coref_rank.core.spans import Offsets

from .follow_up_data import Example

_NEARLY_AS_GOOD = 0.15  # in F1, by which a right candidate may fall short of the best

Words = frozenset[str]


class Label(NamedTuple):
    """Whether an anaphor refers back, and the options that are right if it does."""

    refers: bool
    right: list[int]  # the option after the candidates is "something else"


LEFT_ALONE = Label(False, [])


def label_of(example: Example, conversation: Conversation, decision: Decision) -> Label | None:
    """Return the right outcome, or None if the example does not tell."""
    if example.rewrite is None:
        return _by_marks(example, conversation, decision)
    return _by_rewrite(example, example.rewrite, conversation, decision)


def _place(conversation: Conversation, anaphor: Anaphor) -> Offsets:
    return conversation.question.to_source(anaphor.head.idx, anaphor.head.idx + len(anaphor.head))


def _by_marks(example: Example, conversation: Conversation, decision: Decision) -> Label | None:
    anaphor = decision.anaphor
    if anaphor.kind == TOPIC:
        if example.marks or example.corpus == "gum":
            return None
        wordings = list(example.topics) or None
    else:
        at = _place(conversation, anaphor)[0]
        wordings = next((meant for (a, b), meant in example.marks if a <= at < b), None)
    if wordings is None:
        return LEFT_ALONE
    right = _matching(decision, [stems(wording) for wording in wordings], frozenset(), 0.5)
    return Label(True, right or [len(decision.sources)])


def _by_rewrite(
    example: Example, rewrite: str, conversation: Conversation, decision: Decision
) -> Label | None:
    *history, question = (message["content"] for message in example.messages)
    anaphor, asked = decision.anaphor, conversation.asked
    added = (stems(rewrite) - asked) & stems(" ".join(history))
    dropped = _dropped(question, rewrite)
    if anaphor.kind != TOPIC:  # the words in its place say most exactly what it means
        added = dropped.get(_place(conversation, anaphor), frozenset()) - asked or added
    right = _matching(decision, [added], asked, 0.0)
    referring = Label(True, right or [len(decision.sources)])
    if anaphor.kind == TOPIC:
        if any(_is_pronoun(question[start:end]) for start, end in dropped):
            return None
        return referring if added else LEFT_ALONE
    is_dropped = _place(conversation, anaphor) in dropped
    if anaphor.kind == DESCRIPTION:
        noun = stems(anaphor.head.text)
        right = [i for i in right if is_dropped or noun <= decision.sources[i].stems]
        is_unclear = any(noun == stems(source.head.text) for source in decision.sources)
        return Label(True, right) if right else None if is_unclear else LEFT_ALONE
    start = _place(conversation, anaphor)[0]
    if not is_dropped:  # a person names a thing once, and then keeps its pronouns
        return (
            None
            if any(b <= start and _is_pronoun(question[a:b]) for a, b in dropped)
            else LEFT_ALONE
        )
    is_reworded = len(dropped) > 4 or (
        not dropped[_place(conversation, anaphor)] - asked
        and sum(_is_pronoun(question[a:b]) for a, b in dropped) > 1
    )
    return None if is_reworded else referring if added else LEFT_ALONE


def _is_pronoun(word: str) -> bool:
    return bool(
        re.fullmatch(
            "(?i)he|him|his|she|her|its?|they|them|their|this|that|these|those|ones?", word
        )
    )


def _dropped(question: str, rewrite: str) -> dict[Offsets, Words]:
    """Return the words of the question that the rewrite does not keep, and what it has there."""
    words = list(re.finditer(r"\w+", question))
    theirs = re.findall(r"\w+", rewrite.lower())
    matcher = SequenceMatcher(None, [word[0].lower() for word in words], theirs)
    return {
        word.span(): stems(" ".join(theirs[start:end]))
        for operation, first, last, start, end in matcher.get_opcodes()
        if operation != "equal"
        for word in words[first:last]
    }


def _matching(decision: Decision, targets: list[Words], asked: Words, recall: float) -> list[int]:
    """Return the candidates whose words are mostly a target's, and that cover it best."""
    right: set[int] = set()
    for target in targets:
        scores = {}
        for i, source in enumerate(decision.sources):
            own = stems(source.head.text) if decision.anaphor.kind == ONE else source.stems - asked
            shared = len(own & target)
            is_mostly = 2 * shared > len(own) or (recall and shared == len(target) == len(own) - 1)
            if shared and is_mostly and shared >= recall * len(target):
                scores[i] = 2 * shared / (len(own) + len(target))
        right |= {i for i in scores if scores[i] >= max(scores.values()) - _NEARLY_AS_GOOD}
    return sorted(right)
