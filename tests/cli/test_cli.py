import csv
import io
import json
import os
import sys
import textwrap
from pathlib import Path

import pytest
from helpers import LAMP, LAMP_CLUSTERS, STORY, python

from spacy_coref_rank.corpora.files import read_corpus

RESOLVED = "Nora bought a lamp. Nora carried the lamp home."
GOLD = {"id": "a", "text": LAMP, "clusters": [[[0, 4], [20, 23]], [[12, 18], [32, 34]]]}


def write_lines(name, *records):
    lines = (record if isinstance(record, str) else json.dumps(record) for record in records)
    Path(name).write_text("\n".join(lines) + "\n")


def mentions(record):
    return [[record["text"][start:end] for start, end in c] for c in record["clusters"]]


def test_the_installed_command_reads_standard_input():
    done = python(Path(sys.executable).with_name("coref-rank"), "resolve", "-q", input=LAMP)
    assert done.stdout == RESOLVED
    assert not done.stderr


@pytest.mark.parametrize(
    "command", ["resolve", "entities", "quotes", "convert", "evaluate", "train"]
)
def test_help_has_examples(cli, command):
    status, out, _ = cli(command, "--help")
    assert status == 0 and f"  coref-rank {command} " in out


def test_json_lines_pass_their_fields_through(cli):
    write_lines("in.jsonl", {"n": [1], "body": LAMP}, "", {"body": ""})
    first, second = map(
        json.loads, cli("resolve", "in.jsonl", "--text-field", "body").out.splitlines()
    )
    assert [entity["offsets"] for entity in first.pop("entities")] == GOLD["clusters"]
    assert first == {
        "n": [1],
        "body": LAMP,
        "clusters": GOLD["clusters"],
        "main": [[0, 4], [12, 18]],
        "resolved": RESOLVED,
        "quotes": [],
    }
    assert second["clusters"] == []


def test_speaker_turns(cli):
    turns = [("Ann", "I fixed the gate."), ("Ben", "I saw you."), ("Ann", "I waved.")]
    write_lines("in.jsonl", {"turns": [{"speaker": who, "text": text} for who, text in turns]})
    assert mentions(json.loads(cli("resolve", "in.jsonl").out)) == [["I", "you", "I"]]


def test_bad_records_are_reported_and_the_run_goes_on(cli):
    write_lines("in.jsonl", "{oops", {"text": LAMP}, {"text": 3}, "[]", {"turns": 4})
    status, _, err = cli("resolve", "in.jsonl", "-o", "out.txt")
    assert status == 1 and Path("out.txt").read_text() == RESOLVED + "\n"
    assert [line.split(":")[2] for line in err.splitlines()[:-1]] == ["1", "3", "4", "5"]
    assert "Documents resolved: 1. Bad records: 4." in err


def test_csv_is_safe_to_open(cli):
    write_lines("in.jsonl", {"id": "=1+1", "text": LAMP})
    cli("resolve", "in.jsonl", "-o", "out.csv")
    rows = list(csv.DictReader(io.StringIO(Path("out.csv").read_text("utf-8-sig"))))
    assert {row["document"] for row in rows} == {"'=1+1"}
    assert [(row["cluster"], row["start"], row["mention"], row["main"]) for row in rows[2:]] == [
        ("1", "12", "a lamp", "a lamp"),
        ("1", "32", "it", "a lamp"),
    ]


@pytest.mark.parametrize("format", ["conll", "conllu", "jsonl"])
def test_corpus_outputs_read_back(cli, format):
    assert cli("resolve", "-o", f"out.{format}", stdin=LAMP.encode()).status == 0
    (document,) = read_corpus(Path(f"out.{format}"))
    assert mentions(vars(document)) == LAMP_CLUSTERS


def test_html(cli):
    out = cli("resolve", "--to", "html", stdin=LAMP.encode()).out
    assert out.startswith("<!DOCTYPE html>") and out.count('class="mention"') == 4


SOURCE = f'{STORY}\n\n"I can\'t find the café," Oliver said. He looked tired.\n'
CURLY = SOURCE.replace('"I', "“I").replace(',"', ",”").replace("'", "’")
WRAPPED = "\n\n".join(textwrap.fill(part, 23) for part in SOURCE.split("\n\n"))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (SOURCE, "utf-8-sig"),
        (SOURCE, "utf-16"),
        (CURLY, "cp1252"),
        (WRAPPED.replace("\n", "\r\n"), "utf-8"),
        (SOURCE.replace(" ", "  "), "utf-8"),
        ("\n  " + SOURCE.replace(" ", "\xa0"), "utf-8"),
    ],
    ids=["bom", "utf-16", "curly cp1252", "wrapped crlf", "doubled spaces", "no-break spaces"],
)
def test_files_as_people_save_them_give_the_same_clusters(cli, text, encoding):
    expected = mentions(json.loads(cli("resolve", "--to", "jsonl", stdin=SOURCE.encode()).out))
    Path("in.txt").write_bytes(text.encode(encoding))
    status, out, err = cli("resolve", "in.txt", "--to", "jsonl")
    record = json.loads(out)
    assert status == 0 and record["text"] == text and len(expected) >= 4
    assert [[" ".join(m.split()) for m in c] for c in mentions(record)] == expected
    assert ("--encoding" in err) == (encoding == "cp1252")


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("resolve absent.txt", 2, "does not exist"),
        ("resolve a.jsonl -o a.jsonl", 2, "one of the inputs"),
        ("resolve a.jsonl --workers 2", 2, "folder of shards"),
        ("resolve a.jsonl --persons 4", 2, "1,2,3"),
        ("resolve a.jsonl --encoding klingon", 2, "is no encoding"),
        ("resolve a.jsonl --base en_absent", 1, "spacy download en_absent"),
        ("resolve a.jsonl --pretrained absent", 1, "neither a folder"),
        ("convert a.jsonl out.xyz", 2, "--to"),
        ("convert a.jsonl out.spacy --from conll", 1, "a.jsonl:1: "),
    ],
)
def test_exit_codes(cli, arguments, status, message):
    write_lines("a.jsonl", GOLD)
    run = cli(*arguments.split())
    assert run.status == status and message in run.err and not run.out
    assert [path.name for path in Path().iterdir()] == ["a.jsonl"]


@pytest.mark.parametrize("content", [b"\xff\xfe\x00\xd8", b'{"text": 3}'])
def test_an_input_that_gives_nothing_leaves_the_old_output(cli, content):
    Path("bad.txt").write_bytes(content)
    Path("good.txt").write_text("last week's")
    assert cli("resolve", "bad.txt", "-o", "good.txt", "--encoding", "utf-8").status == 1
    assert Path("good.txt").read_text() == "last week's" and len(list(Path().iterdir())) == 2


@pytest.mark.parametrize(
    "arguments",
    ["in/a.txt -o link.txt", "in -o in/a.txt --overwrite", "- --lexicon in/a.txt -o in/a.txt"],
)
def test_an_input_by_another_name_is_not_overwritten(cli, arguments):
    Path("in").mkdir()
    for name in "ab":
        Path(f"in/{name}.txt").write_text("Nora,female")
    os.link("in/a.txt", "link.txt")
    run = cli("resolve", *arguments.split())
    assert run.status == 2 and "one of the inputs" in run.err
    assert Path("in/a.txt").read_text() == "Nora,female"


def test_an_earlier_output_in_the_input_folder_is_no_input(cli):
    Path("a.txt").write_text(LAMP)
    for _ in range(2):
        assert cli("resolve", ".", "-o", "all.txt").status == 0
        assert Path("all.txt").read_text() == RESOLVED


def test_convert_there_and_back_and_skipping(cli):
    write_lines("a.jsonl", {**GOLD, "clusters": [*GOLD["clusters"], [[90, 99]]]})
    assert cli("convert", "a.jsonl", "a.spacy").status == 1
    assert "Skipped 1 broken mention." in cli("convert", "a.jsonl", "a.spacy", "--skip-broken").err
    assert json.loads(cli("convert", "a.spacy", "-", "--to", "jsonl").out) == GOLD


def test_evaluate_a_model_or_a_second_file(cli):
    write_lines("gold.jsonl", GOLD)
    assert cli("evaluate", "gold.jsonl").out.split()[-4:] == ["CoNLL", *["100.00"] * 3]
    write_lines("half.jsonl", {**GOLD, "clusters": GOLD["clusters"][:1]})
    cli("convert", "half.jsonl", "half.conll")
    scores = json.loads(cli("evaluate", "gold.jsonl", "half.conll", "--json").out)
    assert (scores["coref_muc_p"], scores["coref_muc_r"]) == (1, 0.5)
    write_lines("other.jsonl", {**GOLD, "text": LAMP.upper()})
    assert "another text" in cli("evaluate", "gold.jsonl", "other.jsonl").err
