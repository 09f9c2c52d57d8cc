"""The retrieval benchmark's questions and arithmetic."""

import json
import math

import numpy as np
import pytest

from benchmarks.collection import QUESTIONS, Question, Source, read_half
from benchmarks.retrieval import Chunk, count_hits, gain, holds
from benchmarks.search import K1, B, bm25


def test_the_size_of_the_collection():
    records = [json.loads(line) for line in QUESTIONS.read_text(encoding="utf-8").splitlines()]
    assert len({record["file"] for record in records}) == len(records) >= 100
    assert sum(len(record["questions"]) for record in records) >= 1000


def test_every_answer_lies_in_its_document(data):
    for source in (*read_half(data, "tune"), *read_half(data, "test")):
        answers = [answer for question in source.questions for answer in question.answers]
        assert answers and all(source.text[start:end].strip() for start, end in answers)


def test_bm25_against_a_worked_example():
    scores = bm25(["the boat, the boat"], ["boat boat oar", "lake"])
    expected = math.log(2) * 2 * (K1 + 1) / (2 + K1 * (1 - B + B * 3 / 2))
    assert scores.tolist() == [[pytest.approx(expected), 0]]


def test_a_hit_is_the_answers_chunk_in_the_answers_document(monkeypatch):
    monkeypatch.setattr("benchmarks.retrieval.TOP", 1)
    sources = [Source("news", "", "", [Question("boat", [(0, 8)])]), Source("news", "", "", [])]
    chunks = [Chunk(0, (0, 10), ("lake", "boat")), Chunk(1, (0, 10), ("boat", "lake"))]
    assert count_hits(bm25, sources, chunks).tolist() == [[0, 0], [1, 0]]
    assert holds((0, 10), (6, 14)) and not holds((0, 10), (7, 15)) and holds((5, 9), (0, 99))


def test_the_interval_resamples_documents():
    questions, none = np.full(20, 10), np.zeros(20)
    assert gain(none + 1, none, questions) == "+10.0 (+10.0 to +10.0)"
    assert gain(np.repeat([10, 0], [2, 18]), none, questions) == "+10.0 (+0.0 to +25.0)"
