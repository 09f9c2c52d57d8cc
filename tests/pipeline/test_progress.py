"""A long document shows its progress to a person, and writes nothing into a log."""

import io
import sys
from pathlib import Path

import pytest
from helpers import LAMP, need_package, pipeline

from spacy_coref_rank.core import progress
from spacy_coref_rank.pipeline.reading import read_mapped
from spacy_coref_rank.readers.plain import read_plain


@pytest.fixture(autouse=True)
def every_text_is_long(monkeypatch):
    monkeypatch.setattr(progress, "DELAY", 0)
    monkeypatch.setattr(progress, "LEAST_WORDS", 5)
    progress.hide(False)


def shown(monkeypatch, work, is_terminal=True):
    monkeypatch.setattr(sys, "stderr", stream := io.StringIO())
    stream.isatty = lambda: is_terminal
    work()
    return stream.getvalue()


def test_parsing_a_book_shows_in_a_terminal_only(nlp, monkeypatch):
    def work():
        read_mapped(nlp, read_plain(f"{LAMP}\n\n" * 3), 40)

    assert "Parsing" in shown(monkeypatch, work)
    assert not shown(monkeypatch, work, is_terminal=False)


def test_so_does_the_encoder_unless_a_command_is_quiet(cli, monkeypatch):
    need_package("onnxruntime")
    accurate = pipeline(pretrained="accurate")
    assert "Encoding" in shown(monkeypatch, lambda: accurate(LAMP))
    Path("a.txt").write_text(LAMP)
    arguments = "resolve", "a.txt", "--pretrained", "accurate"
    assert "Encoding" in shown(monkeypatch, lambda: cli(*arguments))
    assert not shown(monkeypatch, lambda: cli(*arguments, "--quiet"))
