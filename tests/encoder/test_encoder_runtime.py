"""The runtime, on a tiny random encoder: its arithmetic, its windows, its cache and its errors."""

import json
import multiprocessing
import os
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from helpers import LAMP, STORY, need_package, python

from spacy_coref_rank.encoder import pieces, public, sessions
from spacy_coref_rank.encoder.checkpoint import Checkpoint, Delta
from spacy_coref_rank.encoder.public import public_transformer
from spacy_coref_rank.encoder.runtime import Input
from spacy_coref_rank.syntax.forms import LOWER, TITLE, UPPER
from spacy_coref_rank.syntax.words import Words

need_package("onnx")
from tiny_encoder import LAYERS, write_encoder  # noqa: E402


def window(first, n):
    """One that asks for the attention between all its pieces."""
    return Input(
        np.array([0, *range(first, first + n), 2]), None, np.indices((n + 2,) * 2).reshape(2, -1)
    )


WINDOWS = [window(5, 3), window(5, 40), window(5, 17), window(30, 17)]


@pytest.fixture(scope="module")
def checkpoint(tmp_path_factory):
    return Checkpoint(str(write_encoder(tmp_path_factory.mktemp("encoder"))))


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(public, "cache_folder", lambda: tmp_path / "cache")
    return tmp_path / "cache"


def states(checkpoint, windows=WINDOWS, **settings):
    outputs = public_transformer(checkpoint, [LAYERS], **settings)(windows)
    return np.concatenate([output.states[LAYERS] for output in outputs])


@pytest.mark.parametrize("model_type", ["roberta", "bert"])
def test_float32_computes_what_torch_does(tmp_path, model_type):
    transformers, torch = pytest.importorskip("transformers"), pytest.importorskip("torch")
    folder = write_encoder(tmp_path / "encoder")
    settings = json.loads((folder / "config.json").read_text()) | {"model_type": model_type}
    config = transformers.AutoConfig.for_model(**settings, initializer_range=0.2)
    model = transformers.AutoModel.from_config(config, attn_implementation="eager").eval()
    model.save_pretrained(folder)
    ours = public_transformer(Checkpoint(str(folder)), [0, 2], [1, 3], int8=False)
    for window, output in zip(WINDOWS, ours(WINDOWS), strict=True):
        with torch.no_grad():
            theirs = model(
                torch.tensor(window.ids)[None], output_hidden_states=True, output_attentions=True
            )
        for layer, state in output.states.items():
            np.testing.assert_allclose(state, theirs.hidden_states[layer][0], atol=1e-4)
        for layer, maps in output.attention.items():
            np.testing.assert_allclose(maps, theirs.attentions[layer - 1][0].flatten(1), atol=1e-4)


def test_int8_is_close_to_float32(checkpoint):
    error = states(checkpoint, int8=True) - states(checkpoint, int8=False)
    assert 0 < error.std() < 0.04


def test_a_window_does_not_depend_on_its_batch(checkpoint):
    alone = np.concatenate([states(checkpoint, [window], int8=True) for window in WINDOWS])
    assert np.median(np.abs(alone - states(checkpoint, int8=True))) < 1e-5


@pytest.mark.parametrize("damage", [b"", b"junk", "one byte"])
def test_a_damaged_cache_is_rebuilt(checkpoint, cache, damage):
    expected = states(checkpoint, int8=True)
    (file,) = cache.iterdir()
    whole = file.read_bytes()
    flipped = whole[:5000] + bytes([whole[5000] ^ 1]) + whole[5001:]
    file.write_bytes(flipped if damage == "one byte" else damage)
    np.testing.assert_array_equal(states(checkpoint, int8=True), expected)
    assert file.read_bytes() == whole


def test_a_cached_graph_is_not_built_again(checkpoint, monkeypatch):
    expected = states(checkpoint, int8=True)
    monkeypatch.setitem(sys.modules, "spacy_coref_rank.encoder.graph", None)
    np.testing.assert_array_equal(states(checkpoint, int8=True), expected)


def test_other_weights_in_the_same_folder_get_another_graph(tmp_path):
    first, second = (
        states(Checkpoint(str(write_encoder(tmp_path / "encoder", seed))), int8=True)
        for seed in (0, 1)
    )
    assert np.abs(first - second).mean() > 0.5


def test_an_unwritable_cache_only_warns(checkpoint, cache):
    cache.write_text("a file in the folder's place")
    with pytest.warns(UserWarning, match="HF_ASSETS_CACHE"):
        assert np.isfinite(states(checkpoint, int8=True)).all()


def test_a_delta_refuses_another_encoder(checkpoint, tmp_path):
    delta = Delta({}, checkpoint.checksum(LAYERS))
    states(checkpoint, delta=delta)
    with pytest.raises(OSError, match="not those that the model was tuned on"):
        states(Checkpoint(str(write_encoder(tmp_path / "other", seed=1))), delta=delta)


@pytest.mark.parametrize("file", ["config.json", "tokenizer.json", "model.safetensors"])
@pytest.mark.parametrize("fault", ["missing", "cut short"])
def test_a_bad_folder_is_named_with_its_file(tmp_path, file, fault):
    path = write_encoder(tmp_path / "encoder") / file
    path.write_bytes(path.read_bytes()[:100])
    if fault == "missing":
        path.unlink()
    with pytest.raises(OSError, match=f"encoder' could not be loaded: .*{file}"):
        states(Checkpoint(str(path.parent)), int8=True)


def test_offline_the_error_says_what_to_do(tmp_path):
    """In a process of its own, since Hugging Face's client reads its settings only once."""
    code = "from spacy_coref_rank.encoder.checkpoint import *\n"
    code += "Checkpoint('FacebookAI/roberta-base').config"
    offline = {**os.environ, "HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path)}
    error = python("-c", code, env=offline, check=False).stderr
    assert "roberta-base' could not be loaded" in error and "give their folder" in error


def test_a_download_that_breaks_off_is_an_error_that_says_so(monkeypatch):
    class RemoteProtocolError(Exception):  # as in httpx, it is no OSError
        pass

    def break_off(*arguments, **options):
        raise RemoteProtocolError("peer closed connection")

    monkeypatch.setattr("huggingface_hub.hf_hub_download", break_off)
    with pytest.raises(OSError, match="fetching model.safetensors failed .*peer closed.*try again"):
        Checkpoint("nobody/nothing").file("model.safetensors")


@pytest.mark.parametrize(("value", "int8"), [("int8", True), ("float32", False)])
def test_the_precision_variable(monkeypatch, value, int8):
    monkeypatch.setenv(public.PRECISION_VARIABLE, value)
    assert public.wants_int8() is int8


def test_an_unknown_precision(checkpoint, monkeypatch):
    monkeypatch.setenv(public.PRECISION_VARIABLE, "int4")
    with pytest.raises(ValueError, match="use float32 or int8"):
        public_transformer(checkpoint, [1])


@pytest.mark.parametrize(
    ("started", "int8"),
    [(["CUDAExecutionProvider", sessions.CPU], False), ([sessions.CPU], True), (None, True)],
)
def test_only_a_gpu_that_starts_makes_float32_the_default(monkeypatch, started, int8):
    def start(*arguments, **options):
        if started is None:
            raise RuntimeError("CUDA failure 100: no CUDA-capable device is detected")
        return SimpleNamespace(get_providers=lambda: started)

    monkeypatch.delenv(public.PRECISION_VARIABLE, raising=False)
    monkeypatch.setattr(public, "working_gpus", sessions.working_gpus.__wrapped__)
    runtime = sessions._runtime()
    monkeypatch.setattr(runtime, "get_available_providers", lambda: ["CUDAExecutionProvider"])
    monkeypatch.setattr(runtime, "InferenceSession", start)
    assert public.wants_int8() is int8


@pytest.fixture
def eight_cores(monkeypatch):
    pools = SimpleNamespace(info=lambda: [{"num_threads": 8}])
    monkeypatch.setattr(sessions, "_thread_pools", lambda: pools)
    monkeypatch.setattr(multiprocessing, "parent_process", lambda: None)
    monkeypatch.delenv("OMP_NUM_THREADS")


def test_the_users_thread_limits_hold(monkeypatch):
    from threadpoolctl import threadpool_limits

    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    with threadpool_limits(1):
        assert sessions.allowed_threads() == 1


def test_a_worker_takes_one_thread_unless_it_is_given_more(eight_cores, monkeypatch):
    assert sessions.allowed_threads() == 8
    monkeypatch.setattr(multiprocessing, "parent_process", object)
    assert sessions.allowed_threads() == 1
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    assert sessions.allowed_threads() == 2


FORKS = """
import os, signal, sys
import numpy as np
from spacy_coref_rank.encoder import checkpoint, public, runtime, sessions

sessions.allowed_threads = lambda: 3
transformer = public.public_transformer(checkpoint.Checkpoint(sys.argv[1]), [1], int8=False)
windows = [runtime.Input(np.arange(30))]
list(transformer(windows))
for runs_it in (False, True):
    if not os.fork():
        signal.alarm(30)
        list(transformer(windows * runs_it))
        del transformer
        sys.exit()
    print(os.wait()[1], flush=True)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
def test_a_worker_forked_after_the_first_call_runs_and_exits(checkpoint):
    assert python("-c", FORKS, checkpoint.name).stdout.split() == ["0", "0"]


def test_a_words_case_and_a_new_paragraph_are_marked(base, checkpoint):
    words = Words.from_docs([base("Nora left\n\nNASA")])
    marked = pieces.to_pieces(words, slice(0, 3), checkpoint.tokenizer)
    assert marked.marks[marked.first].tolist() == [TITLE, LOWER, UPPER + pieces.N_SHAPES]
    assert np.count_nonzero(marked.marks) == 3 < len(marked.marks)


def test_each_word_is_given_its_own_pieces(base, checkpoint, monkeypatch):
    words = Words.from_docs([base(f"{LAMP}\n\n“Zoë’s  <s> 🙂,” I said. {STORY}")])
    whole = pieces.to_pieces(words, slice(0, len(words)), checkpoint.tokenizer)
    spelled = [
        checkpoint.tokenizer.decode(whole.ids[first : last + 1].tolist()).strip()
        for first, last in zip(whole.first, whole.last, strict=True)
    ]
    assert spelled[9:18] == [".", '"', "Zoë", "'s", "<", "s", ">", "🙂", ","]
    monkeypatch.setattr(pieces, "_WORDS_AT_ONCE", 3)
    np.testing.assert_equal(
        pieces.to_pieces(words, slice(0, len(words)), checkpoint.tokenizer), whole
    )


@pytest.mark.parametrize("n_pieces", [0, 1, 10, 11, 95])
def test_each_piece_is_one_windows_own(n_pieces):
    windows = list(pieces.windows(n_pieces, pieces.Windowing(10, 3, 1)))
    assert [i for w in windows for i in range(w.own_start, w.own_end)] == list(range(n_pieces))
    assert all(w.end - w.start <= 10 for w in windows)
