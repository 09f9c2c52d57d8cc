"""What passes the limit is refused before it is read whole."""

import gzip
import io
import json
import sys
from pathlib import Path

import pytest
from helpers import LAMP

from spacy_coref_rank import CorpusError, read
from spacy_coref_rank.corpora import files
from spacy_coref_rank.corpora.json_records import read_objects
from spacy_coref_rank.readers import encoding
from spacy_coref_rank.readers.encoding import TextFile, raise_error
from spacy_coref_rank.readers.size import MAX_CHARACTERS

MEGABYTE = gzip.compress(b"it " * 333_333)
LIMIT = "longer than the limit of 20,000,000 characters"


def bomb(start, megabytes=4000, end="", filling=MEGABYTE):
    return gzip.compress(start.encode()) + filling * megabytes + gzip.compress(end.encode())


@pytest.mark.parametrize(
    ("name", "start"),
    [("a.txt", ""), ("a.json", '[{"text": "'), ("a.jsonl", '{"text": "'), ("a.csv", 'text\n"')],
)
def test_the_other_files_are_done(cli, name, start):
    Path(f"{name}.gz").write_bytes(bomb(start))
    Path("b.txt").write_text(LAMP)
    run = cli("resolve", f"{name}.gz", "b.txt", "--to", "text")
    assert run.status == 1 and name in run.err and LIMIT in run.err and "the lamp" in run.out


def test_a_cell_of_endless_lines(cli):
    Path("a.csv.gz").write_bytes(
        bomb('id,text\n1,"', filling=gzip.compress(b"i" * 999_999 + b"\n"))
    )
    assert f"a.csv.gz:2: the row is {LIMIT}" in cli("resolve", "a.csv.gz").err


def test_the_records_after_a_long_one_are_done(cli):
    Path("a.jsonl.gz").write_bytes(bomb('{"text": "', 21, '"}\n' + json.dumps({"text": LAMP})))
    run = cli("resolve", "a.jsonl.gz", "--to", "text")
    assert f"a.jsonl.gz:1: the line is {LIMIT}" in run.err and "the lamp" in run.out


def test_endless_standard_input(monkeypatch):
    class Endless(io.RawIOBase):
        def readable(self):
            return True

        def readinto(self, buffer):
            buffer[:] = b"\n" * len(buffer)
            return len(buffer)

    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(Endless())))
    with pytest.raises(CorpusError, match=f"<stdin>: the text is {LIMIT}"):
        encoding.read_text("-")


@pytest.mark.parametrize("format", ["text", "markdown", "rst", "html", "vtt"])
def test_read(nlp, format):
    with pytest.raises(ValueError, match=LIMIT):
        read(nlp, "a" * (MAX_CHARACTERS + 1), format)


def test_an_array_on_one_line_may_be_longer_than_a_record(tmp_path):
    (tmp_path / "a.json").write_text(json.dumps([{"text": "a" * 1_000_000}] * 21))
    assert len(list(read_objects(TextFile(tmp_path / "a.json"), False, raise_error))) == 21


@pytest.mark.parametrize("size", range(12, 40, 3))
def test_json_may_be_cut_into_blocks_anywhere(tmp_path, monkeypatch, size):
    monkeypatch.setattr(encoding, "_BLOCK", size)
    records = [{"text": "Zoë\n😀" * n, "n": [-1.5e10, None, False]} for n in range(9)]
    text = json.dumps(records, indent=1).replace("\\u00eb", "ë").replace("\n", "\r\n")
    (tmp_path / "a.json").write_bytes(text.encode())
    found = read_objects(TextFile(tmp_path / "a.json"), False, raise_error)
    assert list(found) == [(2 + 8 * n, record) for n, record in enumerate(records)]


def test_a_conll_document_without_an_end(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_ROWS", 10)
    document = "#begin document (a)\n" + "a\t-\n" * 6
    (tmp_path / "a.conll").write_text(f"{document}#end document\n" * 3 + document + "a\t-\n" * 9)
    with pytest.raises(CorpusError, match="a.conll:35: the document passes the limit"):
        list(files.read_corpus(tmp_path / "a.conll"))
