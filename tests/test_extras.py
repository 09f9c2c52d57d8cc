import sys
from pathlib import Path

import pytest
from helpers import pipeline


@pytest.mark.parametrize(
    ("module", "extra", "config"),
    [
        ("onnxruntime", "accurate", {"pretrained": "accurate"}),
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
