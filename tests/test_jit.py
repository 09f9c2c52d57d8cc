"""The compilation cache never ends a run, and never serves old code."""

import os

import pytest
from helpers import python

MODULE = """
from spacy_coref_rank.core.jit import compiled
from constants import STEP

@compiled
def advance(x):
    return x + STEP

print(advance(1))
"""


@pytest.fixture
def run(tmp_path):
    (tmp_path / "loop.py").write_text(MODULE)
    (tmp_path / "constants.py").write_text("STEP = 1")
    env = {key: value for key, value in os.environ.items() if not key.startswith("NUMBA")}
    env.update(NUMBA_CACHE_DIR=str(tmp_path / "cache"), PYTHONDONTWRITEBYTECODE="1")
    return lambda: python(tmp_path / "loop.py", env=env)


def test_a_damaged_unwritable_or_outdated_cache_is_compiled_anew(run, tmp_path):
    def outcome():
        done = run()
        return done.stdout.strip(), "compiling" in done.stderr

    assert [outcome(), outcome()] == [("2", True), ("2", False)]
    for ending in ("nbc", "nbi"):
        (file,) = tmp_path.glob(f"cache/*/*.{ending}")
        file.write_bytes(b"")
        assert outcome() == ("2", True)
    assert outcome() == ("2", False)
    (tmp_path / "constants.py").write_text("STEP = 2")
    assert outcome() == ("3", True)
    file.unlink()
    file.mkdir()  # which not even root can write
    assert outcome() == ("3", True)
