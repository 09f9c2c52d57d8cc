"""The documents and questions of the retrieval benchmark.

``questions.jsonl`` has a line for each document: its file in the data folder, the start of that
file's SHA-256, its kind, its half, its title and its questions. A question is a list of its text
and the start and end character of the sentence that answers it. These questions are
model-labelled. A meeting has none there, since QMSum's own file has people's queries.
"""

import json
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

from spacy_coref_rank.core.spans import Offsets
from workflow.long_texts import read_long

QUESTIONS = Path(__file__).with_name("questions.jsonl")
_MARKDOWN = ("encyclopedia", "textbook", "policy")


class Question(NamedTuple):
    text: str
    answers: list[Offsets]


class Source(NamedTuple):
    """A document, and the questions that it answers."""

    kind: str
    title: str
    text: str
    questions: list[Question]

    @property
    def format(self) -> str:
        return "markdown" if self.kind in _MARKDOWN else "text"


def read_half(data: Path, half: str) -> Iterator[Source]:
    """Yield the documents of the half "tune" or "test"."""
    for record in map(json.loads, QUESTIONS.read_text(encoding="utf-8").splitlines()):
        if record["half"] == half:
            yield _source(read_long(data, record), record)


def _source(text: str, record: dict[str, Any]) -> Source:
    kind = record["kind"]
    if kind == "meeting":
        return Source(kind, record["title"], *_meeting(json.loads(text)))
    questions = [Question(words, [(start, end)]) for words, start, end in record["questions"]]
    return Source(kind, record["title"], text, questions)


def _meeting(meeting: dict[str, Any]) -> tuple[str, list[Question]]:
    """Return the transcript, and the specific queries with the turns that answer them."""
    turns = [f"{turn['speaker']}: {turn['content']}\n\n" for turn in meeting["meeting_transcripts"]]
    starts = [0, *accumulate(map(len, turns))]
    questions = [
        Question(
            query["query"],
            [(starts[int(a)], starts[int(b) + 1]) for a, b in query["relevant_text_span"]],
        )
        for query in meeting["specific_query_list"]
    ]
    return "".join(turns), questions
