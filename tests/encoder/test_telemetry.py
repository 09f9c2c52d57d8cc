"""No dependency sends usage reports on our account. Stub modules stand in for them."""

import sys
from types import SimpleNamespace

import pytest
from helpers import ROOT

from spacy_coref_rank.core.telemetry import HUB_VARIABLE, RUNTIME_VARIABLE
from spacy_coref_rank.encoder import public, sessions
from spacy_coref_rank.encoder.checkpoint import Checkpoint
from spacy_coref_rank.syntax.benepar_backend import Benepar

STUB = """
import os
from types import SimpleNamespace

at_import, calls = dict(os.environ), []
constants = SimpleNamespace(HF_ASSETS_CACHE="")
SessionOptions = lambda: SimpleNamespace(add_session_config_entry=lambda *_: None)
InferenceSession = try_to_load_from_cache = hf_hub_download = lambda *_, **__: ""
GraphOptimizationLevel = SimpleNamespace(ORT_DISABLE_ALL=0)
get_available_providers = list
disable_telemetry_events = lambda: calls.append("disabled")
"""
USES = [
    ("onnxruntime", RUNTIME_VARIABLE, lambda: sessions.new_session(b"")),
    ("onnxruntime", RUNTIME_VARIABLE, sessions.working_gpus.__wrapped__),
    ("huggingface_hub", HUB_VARIABLE, lambda: Checkpoint("some/model").file("config.json")),
    ("huggingface_hub", HUB_VARIABLE, public.cache_folder),
    ("benepar", HUB_VARIABLE, lambda: Benepar("benepar_en3")),
]


@pytest.fixture
def stubs(tmp_path, monkeypatch):
    for module, variable, _ in USES:
        (tmp_path / f"{module}.py").write_text(STUB)
        # Setting each first makes monkeypatch undo what the test adds.
        monkeypatch.setitem(sys.modules, module, None)
        monkeypatch.delitem(sys.modules, module)
        monkeypatch.setenv(variable, "")
        monkeypatch.delenv(variable)
    monkeypatch.syspath_prepend(tmp_path)


@pytest.mark.parametrize(("module", "variable", "use"), USES)
def test_telemetry_is_off_before_the_library_starts(stubs, module, variable, use):
    use()
    assert sys.modules[module].at_import[variable] == "1"


@pytest.mark.parametrize(("module", "variable", "use"), USES)
def test_a_user_may_leave_it_on(stubs, monkeypatch, module, variable, use):
    monkeypatch.setenv(variable, "0")
    use()
    assert sys.modules[module].at_import[variable] == "0" and not sys.modules[module].calls


def test_a_library_that_another_has_started_is_silenced_too(stubs, monkeypatch):
    import onnxruntime

    constants = SimpleNamespace(HF_HUB_DISABLE_TELEMETRY=False)
    monkeypatch.setitem(sys.modules, "huggingface_hub.constants", constants)
    public.cache_folder()
    sessions.new_session(b"")
    assert constants.HF_HUB_DISABLE_TELEMETRY and onnxruntime.calls == ["disabled"]


def test_one_module_imports_the_runtime():
    files = (ROOT / "spacy_coref_rank").rglob("*.py")
    sources = {
        file.name: file.read_text(encoding="utf-8") for file in files if file.stem != "__init__"
    }
    importers = [
        n for n, s in sources.items() if "import onnxruntime" in s or "from onnxruntime" in s
    ]
    assert importers == ["sessions.py"]
