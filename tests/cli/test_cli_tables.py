"""``coref-rank entities`` and ``quotes``."""

import csv
import io
import json
from pathlib import Path

import pytest

SAID = '"The ferry is late," said Helen Marsh.'


def table(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_a_full_name_is_one_row_over_all_files(cli):
    Path("a.txt").write_text("Helen Marsh bought a lamp. She smiled.")
    Path("b.md").write_text("**Helen Marsh** sold the farm.")
    for _ in range(2):  # the table now lies among the inputs
        assert cli("entities", ".", "-o", "cast.csv").status == 0
        first = table(Path("cast.csv").read_text("utf-8-sig"))[0]
        assert first == {
            "name": "Helen Marsh",
            "type": "person",
            "pronoun": "she",
            "aliases": "",
            "mentions": "3",
            "documents": "2",
            "entity": "0",
            "descriptions": "",
            "known_id": "",
            "named": "yes",
            "found_as": "Helen Marsh",
        }
    row = json.loads(cli("entities", "a.txt", "b.md", "--to", "jsonl").out.splitlines()[0])
    typed = {"aliases": [], "mentions": 3, "documents": 2, "entity": 0, "descriptions": []}
    assert row == {**first, **typed, "known_id": None, "named": True}


def test_a_quotation_has_its_speaker_and_its_place_in_the_source(cli):
    page = "<p>&quot;The <em>ferry</em> is late,&quot; said Helen Marsh."
    Path("a.html").write_text(page)
    (row,) = table(cli("quotes", "a.html").out)
    assert (row["speaker"], row["quote"]) == ("Helen Marsh", '"The ferry is late,"')
    assert page[int(row["start"]) : int(row["end"])] == page[3 : page.index(" said")]


def test_resolve_gives_both(cli):
    record = json.loads(cli("resolve", "--to", "jsonl", stdin=SAID.encode()).out)
    (quote,) = record["quotes"]
    assert SAID[quote["start_char"] : quote["end_char"]] == '"The ferry is late,"'
    assert record["entities"][quote["entity"]]["name"] == quote["speaker"] == "Helen Marsh"


@pytest.mark.parametrize("output", ["cast.xlsx", "cast.html", "out/", "a.txt"])
def test_an_output_that_cannot_hold_the_table_is_refused(cli, output):
    Path("a.txt").write_text(SAID)
    assert cli("entities", "a.txt", "-o", output).status == 2
    assert [path.read_text() for path in Path().iterdir()] == [SAID]
