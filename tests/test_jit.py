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


ONE_TEXT_COMPILES_ALL = """
import gc, spacy
from collections import Counter
from numba.core.registry import CPUDispatcher

def compiled():
    dispatchers = [each for each in gc.get_objects() if type(each) is CPUDispatcher]
    return sorted(each.__name__ for each in dispatchers for _ in each.overloads)

nlp = spacy.load("en_core_web_sm")
nlp.add_pipe("coref_ranker")
nlp("Nora bought a lamp. She carried it home.")
before = compiled()
texts = [
    "Run!",
    "She left.",
    "It rains. He left, and that was odd.",
    "Tom: Hello, Ann.\\nAnn: I know you.\\nTom: Do you?",
    '"Come, Tom," said Mrs. Hale. "I am here," he said. They left together.',
    'Acme Ltd (the "Supplier") met US President Bush. The Supplier paid him. ' * 50,
]
list(map(nlp, texts)), list(nlp.pipe(texts))
print("_walk" in before, *(Counter(compiled()) - Counter(before)))
"""


def test_one_text_with_a_pronoun_compiles_all_that_prediction_needs():
    assert python("-c", ONE_TEXT_COMPILES_ALL).stdout.split() == ["True"]
