"""``coref-rank chunks``."""

import json
from pathlib import Path

import pytest

FIRST, SECOND = "Hilda Marsh lives by a lake.", "She bought a boat, and she painted it."
TEXT, LINE = f"{FIRST}\n\n{SECOND}", "Context: Hilda Marsh (she)."


def chunks(cli, *arguments, stdin=TEXT):
    run = cli("chunks", "--size", 40, "--pretrained", "fast", *arguments, stdin=stdin.encode())
    assert run.status == 0, run.err
    return [json.loads(line) for line in run.out.splitlines()]


@pytest.mark.parametrize(
    ("mode", "text", "context"),
    [
        ("replace", SECOND.replace("She", "Hilda Marsh"), None),
        ("context", f"{LINE}\n{SECOND}", LINE),
        ("metadata", SECOND, LINE),
    ],
)
def test_the_modes(cli, mode, text, context):
    first, second = chunks(cli, "--mode", mode)
    assert (first["text"], second["text"], second.get("context")) == (FIRST, text, context)
    assert TEXT[second["start"] : second["end"]] == SECOND
    assert second["entities"] == ["Hilda Marsh"]


def test_a_record_gives_its_id_and_fields_to_its_chunks(cli):
    Path("a.jsonl").write_text(json.dumps({"id": "d7", "url": "a.org", "text": TEXT}))
    found = chunks(cli, "a.jsonl", "--mode", "context", "--budget", 21)
    assert [(chunk["document"], chunk["metadata"]) for chunk in found] == [
        ("d7", {"url": "a.org"})
    ] * 2
    assert found[1]["context"] == "Context: Hilda Marsh."


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["--budget", 9], "--mode context"), (["-o", "a.csv"], "jsonl"), (["-o", "a/"], "one file")],
)
def test_wrong_options(cli, arguments, cause):
    run = cli("chunks", *arguments, stdin=b"Rain fell.")
    assert run.status == 2 and cause in " ".join(run.err.replace("│", "").split())
