import shutil
import sys
from pathlib import Path

import pytest
import spacy
from helpers import ROOT, need_package, pipeline
from spacy.cli.package import get_meta
from spacy.util import load_meta

from spacy_coref_rank.core.weights import Weights


@pytest.mark.parametrize(
    ("module", "extra", "config"),
    [
        ("onnx", "accurate", {"pretrained": "accurate"}),
        ("benepar", "benepar", {"component": "constituency_parser", "backend": "benepar"}),
    ],
)
def test_a_missing_extra_gets_its_install_command(monkeypatch, module, extra, config):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(ImportError, match=rf'pip install "\.\[{extra}\]"'):
        pipeline(**config)


def test_so_does_dask(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    Path("a.txt").write_text("Hello")
    status, _, err = cli("resolve", "a.txt", "-o", "out/", "--scheduler", "unused")
    assert status == 1 and 'pip install ".[dask]"' in err


@pytest.mark.parametrize(
    ("config", "extra"),
    [
        ({}, ""),
        ({"pretrained": "accurate"}, "[accurate]"),
        ({"pretrained": "own"}, "[accurate]"),
        ({"component": "constituency_parser", "backend": "benepar"}, "[benepar]"),
    ],
)
def test_a_packaged_pipeline_asks_for_the_extra_that_it_needs(tmp_path, monkeypatch, config, extra):
    need_package("benepar" if "backend" in config else "onnx")
    monkeypatch.chdir(tmp_path)
    Weights.open("fast").to_disk(Path("own"), ["lexicon", "parser"])
    shutil.copytree(ROOT / "tests/fixtures/frozen-encoder", "own", dirs_exist_ok=True)
    nlp, settings = spacy.blank("en"), dict(config)
    nlp.add_pipe(settings.pop("component", "coref_ranker"), config=settings)
    nlp.to_disk("saved")
    requirements = get_meta("saved", load_meta("saved/meta.json"))["requirements"]
    assert [line.partition(">")[0] for line in requirements] == [f"spacy-coref-rank{extra}"]
