"""The guide from a PDF to a query runs, with real embeddings in an embedded Chroma."""

import re
import shutil

from helpers import ROOT, need_package

for package in ("langchain_text_splitters", "langchain_chroma", "pypdf"):
    need_package(package)


def test_from_a_pdf_to_a_query(capsys, monkeypatch, tmp_path):
    page = (ROOT / "docs/retrieval.md").read_text(encoding="utf-8")
    shutil.copy(ROOT / "docs/report.pdf", tmp_path)
    monkeypatch.chdir(tmp_path)
    exec("\n".join(re.findall(r"```py\n(.*?)```", page, re.DOTALL)), {})
    assert [capsys.readouterr().out] == re.findall(r"```output\n(.*?)```", page, re.DOTALL)
    assert (tmp_path / "index/chroma.sqlite3").exists()
