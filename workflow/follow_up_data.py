"""Labelled follow-up questions from TREC CAsT, GECOR, GUM's dialogues and our conversations."""

import json
import random
import re
from collections.abc import Iterator
from itertools import islice, pairwise
from pathlib import Path
from typing import NamedTuple

from spacy_coref_rank.chat.conversation import stems
from spacy_coref_rank.core.spans import Offsets
from spacy_coref_rank.corpora.document import Document
from spacy_coref_rank.corpora.files import read_corpus
from spacy_coref_rank.english.pronouns import is_pronoun_word
from spacy_coref_rank.readers.encoding import read_text

from .sources import genre

OWN = Path(__file__).parent / "conversations"
FOLDS = 5
CAST_2019 = "chat/cast/2019/data/evaluation/evaluation_topics_"
CAST_2021 = "chat/cast/2021/2021_manual_evaluation_topics_v1.0.json"
GECOR = "chat/gecor/CamRest676_for_coreference_and_ellipsis_resolution/CamRest676_annotated.json"
GECOR_DIALOGUES = 60  # all are about one town's restaurants, so more would teach nothing
GUM_TURNS = 8  # of each dialogue
_SHORT_TURN = 120  # characters

_MARK = re.compile(r"\[([^]|]+)(?:\|([^]]+))?]| \{([^}]*)}$")
_THIRD_PERSON = re.compile(r"\b(he|him|his|she|her|its?|they|them|their)\b", re.IGNORECASE)

Message = dict[str, str]


class Example(NamedTuple):
    """A chat whose last message is labelled, either by a rewrite or by marks."""

    corpus: str
    fold: int  # the same for all examples of a conversation
    messages: list[Message]
    rewrite: str | None = None
    # The words that refer back, each with the wordings of what it means; none if no phrase does.
    marks: tuple[tuple[Offsets, list[str]], ...] = ()
    topics: tuple[str, ...] = ()  # the wordings of what it leaves out


def _said(role: str, text: str) -> Message:
    return {"role": role, "content": text}


def read_cast(data: Path) -> Iterator[Example]:
    """Yield all but the first question of each topic. Only those of 2021 have answers."""
    lines = read_text(data / f"{CAST_2019}annotated_resolved_v1.0.tsv").splitlines()
    rewrites = dict(line.split("\t") for line in lines if line)
    for file in (f"{CAST_2019}v1.0.json", CAST_2021):
        for topic in json.loads(read_text(data / file)):
            history: list[Message] = []
            for turn in topic["turn"]:
                question = _said("user", turn["raw_utterance"].strip())
                key = f"{topic['number']}_{turn['number']}"
                rewrite = turn.get("manual_rewritten_utterance") or rewrites[key]
                if history:
                    yield Example("cast", topic["number"] % FOLDS, [*history, question], rewrite)
                history.append(question)
                if "passage" in turn:
                    history.append(_said("assistant", turn["passage"]))


def read_gecor(data: Path) -> Iterator[Example]:
    """Yield the user's later turns, in their version with a pronoun where they have one."""
    for number, dialogue in enumerate(json.loads(read_text(data / GECOR))[:GECOR_DIALOGUES]):
        history: list[Message] = []
        for turn in dialogue["dial"]:
            user = turn["usr"]
            question = _said("user", user["transcript_with_coreference"] or user["transcript"])
            if history:
                rewrite = user["transcript_complete"]
                yield Example("gecor", number % FOLDS, [*history, question], rewrite)
            history += [_said("user", user["transcript"]), _said("assistant", turn["sys"]["sent"])]


def read_gum(corpus: Path) -> Iterator[Example]:
    """Yield short turns with a pronoun. Whoever speaks the turn is taken for the user."""
    documents = read_corpus(corpus / "ontogum/train-commercial.spacy")
    dialogues = (d for d in documents if genre(d.id) in ("conversation", "interview"))
    for number, dialogue in enumerate(dialogues):
        yield from islice(_gum_turns(dialogue, number % FOLDS), GUM_TURNS)


def _gum_turns(dialogue: Document, fold: int) -> Iterator[Example]:
    text, turns = dialogue.text, sorted(dialogue.speakers)
    for number, (start, end, speaker) in enumerate(turns):
        if not number or end - start > _SHORT_TURN or not _THIRD_PERSON.search(text[start:end]):
            continue
        recent, marks = turns[max(number - 4, 0) : number + 1], []
        for cluster in dialogue.clusters:
            nouns = [(a, b) for a, b in sorted(cluster) if not is_pronoun_word(text[a:b])]
            earlier = [text[a:b] for a, b in nouns if recent[0].start <= a < start]
            for a, b in cluster:
                is_named = any(start <= at < a for at, _ in nouns)
                if start <= a < end and min(cluster)[0] < start and not is_named:
                    marks.append(((a - start, b - start), earlier))
        roles = ("user" if turn.speaker == speaker else "assistant" for turn in recent)
        messages = [_said(role, text[a:b]) for role, (a, b, _) in zip(roles, recent, strict=True)]
        yield Example("gum", fold, messages, marks=tuple(marks))


def read_own() -> Iterator[Example]:
    """Yield our conversations' turns, and each interruption after a part of some conversation.

    Every third conversation follows the start of another, so that the first topic is not always
    the one that is meant.
    """
    files = sorted(set(OWN.glob("*.txt")) - {OWN / "interruptions.txt"})
    texts = [text for file in files for text in read_text(file).strip().split("\n---\n")]
    conversations = [list(_own_turns(text, number % FOLDS)) for number, text in enumerate(texts)]
    chance = random.Random(0)
    for number, turns in enumerate(conversations):
        others = [other for other in conversations[number % FOLDS :: FOLDS] if other is not turns]
        before = chance.choice(chance.choice(others)[1:3]).messages[:-1] if number % 3 == 0 else []
        for turn in turns if before else turns[1:]:
            yield turn._replace(messages=[*before, *turn.messages])
    for line in read_text(OWN / "interruptions.txt").splitlines():
        turn = chance.choice(chance.choice(conversations)[1:])
        yield Example("own", turn.fold, [*turn.messages[:-1], _said("user", line)])


def _own_turns(conversation: str, fold: int) -> Iterator[Example]:
    """Yield each message of the user's; see conversations/README.md for the marks."""
    history: list[Message] = []
    label: list[str] = []
    starts = [match.start() for match in re.finditer("^[UA]: ", conversation, re.MULTILINE)]
    for start, end in pairwise([*starts, len(conversation)]):
        marked = conversation[start + len("U: ") : end].rstrip()
        if conversation[start] == "A":
            history.append(_said("assistant", marked))
            continue
        text, position, marks, topics = "", 0, [], []
        for match in _MARK.finditer(marked):
            text, position = text + marked[position : match.start()], match.end()
            if given := match[2] or match[3]:
                label = [wording for wording in given.split(";") if stems(wording)]
            if match[1]:
                marks.append(((len(text), len(text) + len(match[1])), label))
                text += match[1]
            else:
                topics = label
        history.append(_said("user", text + marked[position:]))
        yield Example("own", fold, list(history), None, tuple(marks), tuple(topics))
