import io
import os
import sys
from pathlib import Path
from typing import NamedTuple

for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ.setdefault(variable, "1")  # before numpy loads: the tests run side by side
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # a test's other libraries may start it first
# For the workflow, which is not installed. It goes last, so that it hides no build of the package.
sys.path.append(str(Path(__file__).parents[1]))

import pytest  # noqa: E402
import spacy  # noqa: E402
from helpers import pipeline  # noqa: E402
from hypothesis import settings  # noqa: E402

from spacy_coref_rank.cli.app import main  # noqa: E402
from spacy_coref_rank.pipeline import extensions  # noqa: E402

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def base():
    extensions.register()
    return spacy.load("en_core_web_sm")


@pytest.fixture(scope="session")
def nlp():
    return pipeline()


@pytest.fixture(scope="session")
def data():
    if not os.environ.get("COREF_DATA"):
        pytest.skip("needs COREF_DATA")
    return Path(os.environ["COREF_DATA"])


class Run(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsysbinary, monkeypatch, tmp_path):
    """Run ``coref-rank`` in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(stdin))))
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Run(stop.value.code, *(text.decode() for text in capsysbinary.readouterr()))

    return run
