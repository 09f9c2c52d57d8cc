"""``--known``, and the table of entities given back."""

import csv
import io
import json
import re
import shlex
from pathlib import Path

import pytest
from helpers import ROOT

FIRST = (
    "Edgar Lowe runs the mill. He hired Martin Gale. Sparrow paid the wages. "
    "Rex Lomax was a name that he liked. The old cart broke, and it stayed in the yard."
)
SECOND = "Sparrow visited Lisbon. He liked the city."


def table(text):
    return list(csv.DictReader(io.StringIO(text)))


@pytest.fixture
def run(cli):
    Path("texts").mkdir()
    Path("texts/a.txt").write_text(FIRST)
    Path("texts/b.txt").write_text(SECOND)
    return lambda command, *options: cli(command, "texts", "--pretrained", "fast", *options)


def test_an_unchanged_table_changes_no_name(run):
    run("entities", "-o", "cast.csv")
    again = run("entities", "--known", "cast.csv")
    before, after = table(Path("cast.csv").read_text("utf-8-sig")), table(again.out)
    assert {(r["name"], r["type"]) for r in before} == {(r["name"], r["type"]) for r in after}
    assert len(before) == len(after)
    assert "note" not in again.err and "warning" not in again.err


def test_rows_are_merged_renamed_retyped_and_struck_out(run):
    rows = table(run("entities").out)
    edits = {
        "Sparrow": {"name": "Edgar Lowe"},
        "Lisbon": {"name": "=Lisboa"},
        "Martin Gale": {"type": "organization"},
        "Rex Lomax": {"type": "none"},
        "The old cart": {"type": "event"},
    }
    assert edits.keys() <= {row["name"] for row in rows}
    with open("texts/cast.csv", "w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, rows[0], delimiter=";")
        writer.writeheader()
        writer.writerows({**row, **edits.get(row["name"], {})} for row in rows)
    found = {row["name"]: row for row in table(run("entities", "--known", "texts/cast.csv").out)}
    assert found.keys() == {"Edgar Lowe", "'=Lisboa", "Martin Gale", "The old cart"}
    assert (found["Edgar Lowe"]["aliases"], found["Edgar Lowe"]["documents"]) == ("Sparrow", "2")
    assert [found[name]["type"] for name in ("Martin Gale", "The old cart")] == [
        "organization",
        "event",
    ]
    assert "Edgar Lowe liked the city" in run("resolve", "--known", "texts/cast.csv").out


def test_the_tables_share_their_ids(run):
    Path("texts/c.md").write_text('"Come in, Martin Gale," said **Edgar Lowe**.')
    names = {row["entity"]: row for row in table(run("entities").out)}
    mentions, (quote,) = table(run("mentions").out), table(run("quotes").out)
    for id, row in names.items():
        assert sum(mention["entity"] == id for mention in mentions) == int(row["mentions"])
    assert names[quote["speaker_entity"]]["name"] == quote["speaker"] == "Edgar Lowe"
    assert [(m["mention"], m["kind"]) for m in mentions if m["entity"] == "0"][:2] == [
        ("Edgar Lowe", "name"),
        ("He", "pronoun"),
    ]


def test_workers_get_the_entries_and_a_changed_file_renews_the_outputs(run):
    def resolve(name, *options):
        entries = [{"name": name, "aliases": ["Sparrow"], "pronoun": "he"}, {"name": "Lisbon"}]
        Path("cast.json").write_text(json.dumps([*entries, {"name": "Nobody Atall"}]))
        return run("resolve", "-o", "out/", "--known", "cast.json", *options)

    done = resolve("Tom Wren", "--workers", "2")
    assert "note: cast.json: 1 known entry never matched: 'Nobody Atall'" in done.err
    assert "Tom Wren liked" in Path("out/b.txt").read_text()
    done = resolve("Tom Wren")
    assert "already done: 2" in done.err and "never matched" not in done.err
    resolve("Ben Finch")
    assert "Ben Finch liked" in Path("out/b.txt").read_text()


def test_a_faulty_file_stops_the_run_before_any_output(run):
    Path("cast.csv").write_text("name,type\nSparrow,bird\n")
    status, _, err = run("resolve", "-o", "out/", "--known", "cast.csv")
    assert status == 1 and "cast.csv:2: 'bird' is no type" in err and not Path("out").exists()


def test_the_corrected_table_is_not_overwritten(run):
    Path("cast.csv").write_text("name\nSparrow\n")
    assert run("entities", "--known", "cast.csv", "-o", "cast.csv").status == 2


def test_the_commands_of_the_guide_to_novels(cli):
    guide = (ROOT / "docs/novels.md").read_text(encoding="utf-8")
    Path("novel.txt").write_text(re.search(r'novel = """(.*?)"""', guide, re.DOTALL)[1])
    first, *others = re.search(r"```sh\n(.*?)```", guide, re.DOTALL)[1].splitlines()
    assert cli(*shlex.split(first)[1:]).status == 0
    cast = Path("cast.csv")
    cast.write_bytes(cast.read_bytes().replace(b"\nMr. Pardoe,", b"\nJohn Pardoe,"))
    assert [cli(*shlex.split(line)[1:]).status for line in others] == [0] * 4
    names = {r["entity"]: r["name"] for r in table(Path("characters.csv").read_text("utf-8-sig"))}
    quote = table(Path("quotes.csv").read_text("utf-8-sig"))[0]
    assert [names[quote[f"{role}_entity"]] for role in ("speaker", "addressee")] == [
        "John Pardoe",
        "Elizabeth Pardoe",
    ]


def test_evaluate_takes_entries(cli):
    record = {"text": "Edgar Lowe left. Sparrow stayed.", "clusters": [[[0, 10], [17, 24]]]}
    Path("gold.jsonl").write_text(json.dumps(record))
    Path("cast.csv").write_text("name,aliases\nEdgar Lowe,Sparrow\n")
    out = cli("evaluate", "gold.jsonl", "--pretrained", "fast", "--known", "cast.csv").out
    assert float(out.split()[-1]) == 100
