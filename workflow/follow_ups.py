"""Fit a model's part ``follow_ups``: ``python -m workflow.follow_ups MODEL ASSETS CORPUS OUTPUT``.

It prints figures on TREC CAsT that are cross-validated by conversation.
"""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import spacy
import typer
from spacy.language import Language
from spacy.tokens import Doc

from spacy_coref_rank.chat.conversation import Conversation, stems
from spacy_coref_rank.chat.model import PART, Decision, Judgement, decisions
from spacy_coref_rank.chat.rewriting import FollowUp, decide, read_chat
from spacy_coref_rank.cli.app import run
from spacy_coref_rank.core.files import write_file
from spacy_coref_rank.pipeline import as_saved

from .follow_up_data import FOLDS, Example, read_cast, read_gecor, read_gum, read_own
from .follow_up_fitting import Lesson, Trainer
from .follow_up_labels import label_of
from .sources import data_folder

MIN_SCORE, MIN_TOPIC_SCORE = 0.65, 0.4
THRESHOLDS = (0.5, 0.65, 0.8, 0.9)

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


class Analysed(NamedTuple):
    """An example with the evidence for its decisions."""

    example: Example
    conversation: Conversation
    decisions: list[Decision]


class _ParsedOnce:
    """Parses a message once, although each later turn of its conversation has it too."""

    def __init__(self) -> None:
        self._docs: dict[str, Doc] = {}

    def __call__(self, nlp: Language, pieces: Sequence[as_saved.Piece]) -> list[Doc]:
        keys = [repr(piece) for piece in pieces]
        new = {key: p for key, p in zip(keys, pieces, strict=True) if key not in self._docs}
        self._docs.update(zip(new, as_saved.parse(nlp, list(new.values())), strict=True))
        # A message that is said twice in one chat needs two Docs.
        return [
            self._docs[k].copy() if k in keys[:i] else self._docs[k] for i, k in enumerate(keys)
        ]


def analyse(nlp: Language, examples: Iterable[Example]) -> tuple[list[Lesson], list[Analysed]]:
    """Return the labelled decisions of all examples, and CAsT's examples to be measured on."""
    parse, lessons, measured = _ParsedOnce(), [], []
    for example in examples:
        conversation = read_chat(nlp, example.messages, parse)[1]
        if conversation is None:
            continue
        own = list(decisions(conversation))
        for decision in own:
            if label := label_of(example, conversation, decision):
                evidence = decision.anaphor.kind, decision.anaphoricity, decision.options
                lessons.append(Lesson(example.corpus, example.fold, *evidence, label))
        if example.corpus == "cast":
            measured.append(Analysed(example, conversation, own))
    return lessons, measured


def judge(example: Example, ours: str) -> tuple[bool, bool, float | None]:
    """Return whether our text is a change, whether that is right, and its share of what is needed.

    A change is right if the person's rewrite adds most of the content words that it adds, and it
    drops none that the person keeps. What is needed is the words that the person takes from the
    history; the share is None if there are none.
    """
    *history, question = (message["content"] for message in example.messages)
    asked, theirs = stems(question), stems(example.rewrite or "")
    added, dropped = stems(ours) - asked, (asked & theirs) - stems(ours)
    is_right = 2 * len(added & theirs) > len(added) and not dropped
    wanted = (theirs - asked) & stems(" ".join(history))
    share = is_right * len(added & wanted) / len(wanted) if wanted else None
    return bool(added or dropped), is_right, share


def _precision_and_recall(texts: Iterable[tuple[Example, str]]) -> list[float]:
    changed, right, shares = zip(*(judge(*pair) for pair in texts), strict=True)
    needed = [share for share in shares if share is not None]
    precision, recall = sum(right) / max(sum(changed), 1), sum(needed) / max(len(needed), 1)
    return [precision, recall, 1.25 * precision * recall / (precision / 4 + recall or 1)]


def cross_validated(
    trainer: Trainer, measured: Sequence[Analysed]
) -> dict[float, list[tuple[Example, FollowUp]]]:
    """Return each question's result at each threshold, by a model that has not seen its fold."""
    models = [trainer.fit(MIN_SCORE, MIN_TOPIC_SCORE, without=fold) for fold in range(FOLDS)]
    results: dict[float, list[tuple[Example, FollowUp]]] = {least: [] for least in THRESHOLDS}
    for example, conversation, own in measured:
        judged: list[tuple[Decision, Judgement]] = [(d, models[example.fold].judge(d)) for d in own]
        for least in THRESHOLDS:
            results[least].append((example, decide(conversation, judged, least, MIN_TOPIC_SCORE)))
    return results


def as_table(results: dict[float, list[tuple[Example, FollowUp]]]) -> str:
    """Return the figures in percent, for the text and for the text followed by the topic."""
    lines = ["min_score  right  recall  F0.5 | with topic: right  recall  F0.5 | none unresolved"]
    for least, pairs in results.items():
        figures = [
            *_precision_and_recall((example, ours.text) for example, ours in pairs),
            *_precision_and_recall((example, ours.query) for example, ours in pairs),
            sum(not ours.unresolved for _, ours in pairs) / len(pairs),
        ]
        lines.append(f"{least:9}" + "".join(f"{100 * figure:9.1f}" for figure in figures))
    return "\n".join(lines)


@app.command()
def fit(model: str, assets: Path, corpus: Path, output: Path, base: str = "en_core_web_sm") -> None:
    """Fit on what MODEL says of the examples, and write the part into the folder OUTPUT."""
    nlp = spacy.load(base)
    nlp.add_pipe("coref_ranker", config={"pretrained": model})
    data = data_folder(assets)
    examples = [*read_cast(data), *read_own(), *read_gecor(data), *read_gum(corpus)]
    lessons, measured = analyse(nlp, examples)
    trainer = Trainer(lessons)
    print(as_table(cross_validated(trainer, measured)))
    write_file(output / f"{PART}.npz", trainer.fit(MIN_SCORE, MIN_TOPIC_SCORE).to_part().to_bytes())


if __name__ == "__main__":
    run(app)
