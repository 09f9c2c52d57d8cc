"""No record is lost or misread, and no field of one."""

import json
from pathlib import Path

import pytest
from helpers import LAMP

from spacy_coref_rank.corpora.files import read_corpus

RESOLVED = "Nora bought a lamp. Nora carried the lamp home."
CLUSTERS = [[[0, 4], [20, 23]], [[12, 18], [32, 34]]]


@pytest.fixture
def resolve(cli):
    def resolve(*records, status=0):
        Path("a.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
        run = cli("resolve", "a.jsonl")
        assert run.status == status, run.err
        return [json.loads(line) for line in run.out.splitlines()]

    return resolve


@pytest.mark.parametrize(
    "own",
    [
        {"resolved": True, "main": "yes", "clusters": [3]},
        {"resolved": None, "coref_resolved": "mine"},
        {"resolved": "no", "entities": [], "quotes": []},
    ],
)
def test_a_records_own_fields_are_kept(resolve, own):
    (record,) = resolve({"text": LAMP, **own})
    assert {name: record[name] for name in own} == own and RESOLVED in record.values()
    assert resolve(record) == [record]


def test_a_tables_own_columns_are_kept(cli):
    Path("a.csv").write_text(f"text,resolved,main,clusters\n{LAMP},yes,1,2\n{LAMP},no\n")
    run = cli("resolve", "a.csv")
    rows = [json.loads(line) for line in run.out.splitlines()]
    assert [(row["resolved"], row["main"], row["coref_resolved"]) for row in rows] == [
        ("yes", "1", RESOLVED),
        ("no", "", RESOLVED),
    ]
    assert run.err.count("a.csv:2: its own 'resolved' is kept") == 1


def test_a_resolved_corpus_is_scored_by_our_clusters_and_not_its_own(cli, resolve):
    (record,) = resolve({"text": LAMP, "clusters": CLUSTERS[:1]})
    Path("b.jsonl").write_text(json.dumps(record))
    assert json.loads(cli("evaluate", "a.jsonl", "b.jsonl", "--json").out)["coref_muc_p"] == 0.5


@pytest.mark.parametrize(
    "own",
    [
        {"turns": None},
        {"turns": 4},
        {"turns": ["left", "right"]},
        {"speakers": ["Ann", "Ben"]},
        {"speakers": 2, "messages": 7},
    ],
)
def test_other_values_of_turns_and_speakers_are_the_records_own(cli, resolve, own):
    (record,) = resolve({"text": LAMP, **own})
    assert record["resolved"] == RESOLVED and own.items() <= record.items()
    Path("b.jsonl").write_text(json.dumps(record))
    converted = json.loads(cli("convert", "b.jsonl", "-", "--to", "jsonl").out)
    assert {name: converted.get(name) for name in own} == own


def said(content, role="user", **fields):
    return {"role": role, "content": content, **fields}


@pytest.mark.parametrize("own", [{"text": None}, {"text": ""}, {"turns": 2}, {"resolved": False}])
def test_a_chat_among_a_data_frames_other_columns(resolve, own):
    (record,) = resolve({"messages": [said("Nora bought a lamp."), said("Did she pay?")], **own})
    assert own.items() <= record.items() and "Did Nora pay?" in record.values()


@pytest.mark.parametrize("field", ["conversation_id", "sessionId", "user_id", "id"])
def test_the_conversations_of_a_log_stay_apart(resolve, field):
    log = [
        said("My sister Nora bought a lamp.", **{field: "a"}),
        said("My sister Hilda sold a boat.", **{field: "b"}),
        said("Good.", "assistant", **{field: "a"}),
        said("Did she pay?", **{field: "a"}),
        said("Is she well?", **{field: "c"}),
    ]
    first, second, third = resolve(*log)
    assert first[field] == "a" and first["messages"] == [log[0], *log[2:4]]
    assert "Nora" in first["resolved"] and third["resolved"] == "Is she well?"


def test_a_message_of_no_conversation_is_reported(resolve):
    log = [said("Nora left.", thread_id=1), said("Hilda came."), said("Is she ill?", thread_id=1)]
    assert [record["resolved"] for record in resolve(*log, status=1)] == ["Is Nora ill?"]


@pytest.mark.parametrize("format", ["jsonl", "spacy", "conllu", "conll"])
def test_convert_keeps_every_field_or_says_that_it_cannot(cli, format):
    turns = [{"speaker": "Ann", "text": LAMP, "at": 1.5}]
    record = {"turns": turns, "clusters": CLUSTERS, "coverage": "partial", "page": 3}
    Path("a.jsonl").write_text(json.dumps(record))
    run = cli("convert", "a.jsonl", f"b.{format}")
    if format == "conll":
        assert "no place for 'coverage', 'page', 'turns'" in run.err
    else:
        back = json.loads(cli("convert", f"b.{format}", "-", "--to", "jsonl").out)
        assert {name: back.get(name) for name in record} == record


@pytest.mark.parametrize(
    ("command", "name", "content"),
    [
        ("resolve {} -o", "a.txt", "\n"),
        ("resolve {} -o", "a.csv", "id,text\n"),
        ("entities {} -o", "a.jsonl", ""),
        ("convert {}", "a.conllu", "# newdoc id = a\n"),
        ("convert {}", "a.jsonl", ""),
    ],
)
def test_an_empty_input_leaves_the_old_output(cli, command, name, content):
    Path(name).write_text(content)
    Path("old.jsonl").write_text("last week's")
    run = cli(*command.format(name).split(), "old.jsonl")
    assert run.status == 1 and name in run.err and Path("old.jsonl").read_text() == "last week's"


def test_a_file_for_the_corefud_scorer_marks_heads(cli):
    gold = {"text": LAMP, "clusters": CLUSTERS}
    Path("a.jsonl").write_text(json.dumps(gold))
    assert cli("evaluate", "a.jsonl", "--match", "head", "-o", "b.conllu").status == 0
    (document,) = read_corpus(Path("b.conllu"))
    assert document.mention_heads[12, 18] == (14, 18)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "id,type,body\n1,text,Hi\n2,text,Ho\n", "no header has the column 'text'"),
        ("a.eml", "Subject: Hi\n\nShe left.", ".eml files are not read"),
        ("a.py", "for row in it:\n", "code would be rewritten"),
        ("-", "To: Ann\r\nMIME-Version: 1.0\r\n\r\nShe=20left.", "an e-mail"),
        ("-", "%PDF-1.4\n1 0 obj\n", "a PDF file"),
        ("-", "%PDF-1.4\n%\xe2\xe3\n1 0 obj\n", "application/pdf"),
    ],
)
def test_what_is_not_read_is_refused_by_name(cli, name, content, message):
    if name != "-":
        Path(name).write_text(content)
    run = cli("resolve", name, stdin=content.encode("latin-1"))
    assert run.status == 1 and message in run.err and not run.out


FENCE = "```python\nfor row in it:\n    pass\n```\n"


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.rst", "{}\n\n.. code:: python\n\n   for row in it:\n      pass\n"),
        ("a.Rmd", "{}\n\n    for row in it:\n"),
        ("a.txt", "{}\n\n" + FENCE),
        ("README", '<p align="center">Lamps</p>\n\n{}\n\n    for row in it:\n'),
        ("-", "# Lamps\n\n{}\n\n    for row in it:\n"),
    ],
)
def test_code_stays(cli, name, source):
    if name != "-":
        Path(name).write_text(source.format(LAMP))
    run = cli("resolve", name, stdin=source.format(LAMP).encode())
    assert run.out == source.format(RESOLVED)


def test_a_page_is_read_in_the_encoding_that_it_declares(cli):
    page = '<meta charset="iso-8859-2"><p>We met Łukasz Wałęsa at the station.'
    Path("a.html").write_bytes(page.encode("iso-8859-2"))
    assert cli("resolve", "a.html", "-q")[1:] == ("\ufeff" + page, "")


def test_half_a_surrogate_pair_stays_where_it_is(resolve):
    assert resolve({"text": LAMP + " \ud83d"})[0]["resolved"] == RESOLVED + " \ud83d"


@pytest.mark.parametrize("output", ["-", "out/"])
def test_a_warning_is_one_line_that_names_each_file(cli, output):
    text = "Ayer he visto a María en el mercado, y he hablado con ella de los niños y de la casa."
    for name in ("a.txt", "b.txt"):
        Path(name).write_text(text, encoding="utf-8")
    notes = cli("resolve", "a.txt", "b.txt", "-q", "-o", output).err.splitlines()
    assert [note[:16] for note in notes] == ["warning: a.txt: ", "warning: b.txt: "]
