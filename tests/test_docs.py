"""The docs' examples run, and print what they show."""

import re
import shlex
from dataclasses import replace
from pathlib import Path

import pytest
from helpers import ROOT, need_package
from tiny_corpus import story

from spacy_coref_rank.corpora.files import read_corpus, write_corpus

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), ROOT / "assets/README.md"]


def blocks(page, language):
    text = (ROOT / page).read_text(encoding="utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "python")], ids=lambda p: p.name)
def test_python_examples(page, capsys, monkeypatch, tmp_path):
    for package in ("langchain_text_splitters", "llama_index"):
        if package in "".join(blocks(page, "python")):
            need_package(package)
    monkeypatch.chdir(tmp_path)
    names, examples = {}, list(zip(blocks(page, "python"), blocks(page, "text"), strict=True))
    assert examples
    for code, output in examples:
        exec(code, names)
        assert capsys.readouterr().out == output


def test_the_json_lines_examples(tmp_path):
    (tmp_path / "a.jsonl").write_text(blocks("docs/formats.md", "json")[0])
    found = [
        [document.text[start:end] for start, end in document.clusters[0]]
        for document in read_corpus(tmp_path / "a.jsonl")
    ]
    assert found == [["Nora", "She"], ["I", "You"]]


@pytest.mark.parametrize("options", [[], ["--from-scratch"]])
def test_the_own_data_guide(cli, options):
    """In this corpus only people corefer, which the bundled model cannot know."""
    for split, count in (("train", 60), ("dev", 5)):
        documents = []
        for i in range(count):
            document = story(f"{split}{i}")[1]
            people = [c for c in document.clusters if document.types[c[0]] == "person"]
            documents.append(replace(document, clusters=people))
        documents[0].clusters.append([(0, 2)])  # part of a word
        write_corpus(Path(f"{split}.jsonl"), documents, "jsonl")
    before, training, after = (
        cli(*shlex.split(line)[1:], *options * (" train " in line))
        for line in blocks("docs/own-data.md", "sh")[0].splitlines()
    )
    assert training.status == 0 and ", 1 fit no tokens" in training.err
    assert float(after.out.split()[-1]) > float(before.out.split()[-1]) + 5


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            titles = re.findall(r"^#+ (.*)", file.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", t).lower().replace(" ", "-") for t in titles]
