"""The command reads input as people have it, or says why it does not."""

import gzip
import json
from pathlib import Path

import pytest
from helpers import LAMP

RESOLVED = "Nora bought a lamp. Nora carried the lamp home."
SECOND = "She waved, and left."
RECORDS = [{"id": "a", "text": LAMP}, {"id": "b", "text": SECOND}]
LINES = "".join(json.dumps(record) + "\n" for record in RECORDS)
TABLE = f'id,text\na,{LAMP}\nb,"{SECOND}"\n'


def resolved(run):
    return [(row["id"], row["resolved"]) for row in map(json.loads, run.out.splitlines())]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("lines.json", LINES),
        ("array.json", json.dumps(RECORDS)),
        ("indented.JSON", "\n" + json.dumps(RECORDS, indent=2)),
        ("objects.json", "\n".join(json.dumps(record, indent=1) for record in RECORDS)),
        ("array.jsonl", json.dumps(RECORDS, indent=2)),
        ("capitals.jsonl", LINES.replace('"text"', '"Text"')),
        ("plain.csv", TABLE),
        ("pandas.csv", f',id,text\n0,a,{LAMP}\n1,b,"{SECOND}"\n'),
        ("excel.csv", f"sep=;\r\nNotes;;\r\n;;\r\nid;Text ;\r\na;{LAMP};\r\n;;\r\nb;{SECOND};\r\n"),
        ("spaced.csv", f'id, text\na, {LAMP}\nb, "{SECOND}"'),
        ("tabs.tsv", f"text\tid\n{LAMP}\ta\n{SECOND}\tb\n"),
    ],
)
def test_each_record_is_a_document_of_its_own(cli, name, content):
    Path(name).write_bytes(content.encode())
    run = cli("resolve", name)
    assert run.status == 0 and resolved(run) == [("a", RESOLVED), ("b", SECOND)]


@pytest.mark.parametrize(
    ("name", "content"), [("a.txt", LAMP), ("a.jsonl", LINES), ("a.csv", TABLE)]
)
def test_gzip_changes_nothing(cli, name, content):
    Path(name).write_text(content)
    Path("in").mkdir()
    Path(f"in/{name}.gz").write_bytes(gzip.compress(content.encode()))
    assert cli("resolve", "in", "--to", "text", "-o", "out/").status == 0
    assert Path("out/a.txt").read_text() == cli("resolve", name, "--to", "text").out
    cli("resolve", name, "-o", "b.txt.gz")
    assert gzip.decompress(Path("b.txt.gz").read_bytes()) == Path("out/a.txt").read_bytes()


def test_a_table_of_one_column_keeps_its_commas_and_a_tsv_its_quotation_marks(cli):
    Path("a.csv").write_text(f"body\n{SECOND}\n")
    Path("b.tsv").write_text('n\tbody\n1\t"Hi," I said.\n2\t"Open\n3\tShut\n')
    run = cli("resolve", "a.csv", "b.tsv", "--text-field", "body", "--to", "text")
    assert run.out.splitlines() == [SECOND, '"Hi," I said.', '"Open', "Shut"]


def test_a_bad_row_spoils_no_other(cli):
    Path("a.csv").write_text('id,text\na,one, two\nb,"open\nc,"Two\nlines"\nd\n')
    run = cli("resolve", "a.csv")
    assert run.status == 1 and resolved(run) == [("c", "Two\nlines")]
    assert [line.split(":")[2] for line in run.err.splitlines()[:-1]] == ["2", "3", "6"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "id,body\n1,Hi\n", "--text-field"),
        ("a.csv", "text,text\nHi,Ho\n", "two columns"),
        ("a.json", '[\n{"text": "Hi"\n{"text": "Ho"}]', "a.json:3: not valid JSON"),
        ("a.conll", "#begin document (a); part 000\n", "annotated corpus"),
        ("a.spacy", "x", "annotated corpus"),
        ("a.docx", "x", ".docx files are not read"),
        ("a.txt", LINES, "--from jsonl"),
        ("-", "# newdoc id = a\n1\tHi\n", "annotated corpus"),
        ("-", LINES, "--from jsonl"),
        ("-", json.dumps(RECORDS, indent=1), "--from json"),
        ("-", TABLE, "--from csv"),
    ],
)
def test_what_would_be_misread_gets_a_message_unless_prose_is_forced(cli, name, content, message):
    if name != "-":
        Path(name).write_text(content)
    run = cli("resolve", name, stdin=content.encode())
    assert run.status == 1 and message in run.err and not run.out
    assert cli("resolve", name, "--from", "text", stdin=content.encode()).status == 0


@pytest.mark.parametrize("start", ["[1] ", "{sic} ", "Text, ", "# "])
def test_prose_is_not_taken_for_records(cli, start):
    assert cli("resolve", stdin=(start + LAMP).encode()).status == 0


@pytest.mark.parametrize("name", ["o.xlsx", "o.json", "o.xml.gz", "o.spacy", "o.srt", "o.tsv"])
def test_an_ending_that_is_not_written_is_refused(cli, name):
    run = cli("resolve", "-o", name, stdin=LAMP.encode())
    assert run.status == 2 and "--to" in run.err and not Path(name).exists()


def test_turns_come_back_as_turns(cli):
    turns = [
        {"speaker": "Ann", "text": "Nora bought a lamp.", "at": 1},
        {"speaker": None, "text": ""},
        {"speaker": "Ben", "text": "She carried it home."},
    ]
    Path("a.json").write_text(json.dumps({"turns": turns}, indent=1))
    record = json.loads(cli("resolve", "a.json").out)
    assert record["turns"] == turns
    assert record["resolved_turns"] == [
        *turns[:2],
        {"speaker": "Ben", "text": "Nora carried the lamp home."},
    ]


def test_a_records_own_entities_are_kept(cli):
    Path("a.jsonl").write_text(json.dumps({"text": LAMP, "entities": {"urls": []}}))
    cli("resolve", "a.jsonl", "-o", "b.jsonl")
    record = json.loads(Path("b.jsonl").read_text())
    assert record["entities"] == {"urls": []} and record["coref_entities"][0]["name"] == "Nora"
    assert json.loads(cli("resolve", "b.jsonl").out) == record


@pytest.mark.parametrize(
    ("ending", "format", "template"),
    [
        ("md", "markdown", "# Notes\r\n\r\n{}\r\n\r\n```\r\nshe = it\r\n```\r\n"),
        ("html", "html", "<p title='She'>{}<script>she(it)</script>"),
        ("vtt", "vtt", "WEBVTT\n\n00:01.000 --> 00:02.000\n{}\n"),
        ("srt", "srt", "1\n00:00:01,000 --> 00:00:02,000\n{}\n"),
    ],
    ids=["markdown", "html", "vtt", "srt"],
)
def test_a_marked_up_source_keeps_its_format(cli, ending, format, template):
    source, expected = template.format(LAMP).encode(), template.format(RESOLVED).encode()
    Path(f"a.{ending}").write_bytes(source)
    for output, file in ((f"b.{ending}", f"b.{ending}"), ("out/", f"out/a.{ending}")):
        assert cli("resolve", f"a.{ending}", "-o", output).status == 0
        assert Path(file).read_bytes() == expected
    assert cli("resolve", "--from", format, stdin=source).out.encode() == expected
    rows = cli("resolve", f"a.{ending}", "--to", "conllu").out.splitlines()
    words = [row.split("\t")[1] for row in rows if "Entity=" in row]
    assert words == ["Nora", "a", "lamp", "She", "it"]


def test_a_page_that_declares_another_encoding_is_marked_as_utf_8(cli):
    page = '<meta charset="windows-1252"><p>Café'
    Path("a.html").write_bytes(page.encode("cp1252"))
    assert cli("resolve", "a.html").out == "\ufeff" + page


CHAT = [
    {"role": "user", "content": "Nora bought a lamp."},
    {"role": "user", "content": "Did she like it?"},
]


def test_a_chats_last_message_is_rewritten_among_other_records(cli):
    records = [{"id": "a", "messages": CHAT}, {"messages": [3]}, RECORDS[0], {"messages": "Hi"}]
    Path("a.jsonl").write_text("\n".join(map(json.dumps, records)))
    run = cli("resolve", "a.jsonl")
    assert resolved(run) == [("a", "Did Nora like the lamp?"), ("a", RESOLVED)]
    assert run.status == 1 and "a.jsonl:2: " in run.err and "a.jsonl:4: " in run.err


def test_a_file_of_messages_is_one_chat(cli):
    Path("a.json").write_text(json.dumps(CHAT))
    assert cli("resolve", "a.json", "--to", "text").out == "Did Nora like the lamp?\n"
