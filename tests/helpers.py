import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
import spacy

from spacy_coref_rank.annotations import storage
from workflow.drills import marked_document

ROOT = Path(__file__).parents[1]
STORY = (
    "Helen Marsh grew up on a farm. Her first novel sold badly, but she kept writing. "
    "The farmers sold their apples at a loss. The ferry left at six. It reached the island by nine."
)
LAMP = "Nora bought a lamp. She carried it home."
LAMP_CLUSTERS = [["Nora", "She"], ["a lamp", "it"]]


def need(present, what):
    """Skip without it, except in CI, which installs everything."""
    if not present:
        assert not os.environ.get("COREF_TEST_ALL"), f"{what} is missing"
        pytest.skip(f"needs {what}", allow_module_level=True)


def need_package(name):
    need(find_spec(name), name)


def pipeline(base="en_core_web_sm", component="coref_ranker", **config):
    """The model is ``fast`` unless one is named, since most tests need no encoder."""
    nlp = spacy.load(base)
    model = {"pretrained": "fast"} if component == "coref_ranker" else {}
    nlp.add_pipe(component, config={**model, **config})
    return nlp


def texts(doc):
    return [[mention.text for mention in cluster] for cluster in doc._.coref_clusters]


def offsets(doc):
    return [cluster.offsets for cluster in doc._.coref_clusters]


def unmark(marked):
    document = marked_document("", marked)
    return document.text, document.clusters


def with_clusters(base, marked):
    """A parsed Doc with the marked clusters, whatever the model would say."""
    text, clusters = unmark(marked)
    doc = base(text)
    storage.write_clusters(doc, [[doc.char_span(*at) for at in cluster] for cluster in clusters])
    return doc


def python(*arguments, check=True, **options):
    done = subprocess.run(
        [sys.executable, *map(str, arguments)], capture_output=True, encoding="utf-8", **options
    )
    assert not check or done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done
