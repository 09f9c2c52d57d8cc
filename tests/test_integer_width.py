"""NumPy 1 on Windows gives an integer array 32 bits unless it is told otherwise."""

import ast
import sys

import numpy as np
from helpers import ROOT, STORY

# The functions whose result can be the default integer, and where each takes its dtype.
DTYPE_POSITION = {"full": 2, "array": 1, "arange": 3, "cumsum": 2, "where": None, "select": None}
TEXT = (
    f'{STORY}\n\nDr. Tom Jones, a surgeon at Acme Inc., met Anna and Paul. "I like you," he said. '
    "It seems that they both left.\nANNA: Did you see Jones?\nPAUL: I saw the surgeon."
)


def has_64_bits(value):
    if isinstance(value, list | tuple):
        return any(map(has_64_bits, value))
    return getattr(value, "dtype", None) == np.int64


def as_on_windows(function, position):
    def narrow(*arguments, **options):
        result = function(*arguments, **options)
        given = options.get("dtype", dict(enumerate(arguments)).get(position))
        is_default = given is int or (given is None and not has_64_bits(arguments))
        is_ours = sys._getframe(1).f_globals["__name__"].startswith("spacy_coref_rank")
        if is_ours and is_default and has_64_bits(result) and not isinstance(result, tuple):
            narrowed = result.astype(np.int32)
            return narrowed if (narrowed == result).all() else result
        return result

    return narrow


def test_results_do_not_depend_on_the_default_integer(nlp, monkeypatch):
    expected = nlp(TEXT)
    for name, position in DTYPE_POSITION.items():
        monkeypatch.setattr(np, name, as_on_windows(getattr(np, name), position))
    found = nlp(TEXT)
    assert len(expected._.coref_clusters) > 3
    assert found.to_bytes() == expected.to_bytes()  # the clusters with all their scores


def lacks_a_width(call):
    """Whether a call makes an array of no stated dtype, or of Python's ``int``."""
    if not isinstance(call, ast.Call) or not isinstance(call.func, ast.Attribute):
        return False
    name, is_numpy = call.func.attr, ast.unparse(call.func.value) == "np"
    arguments = [*call.args, *(keyword.value for keyword in call.keywords)]
    if (is_numpy or name == "astype") and "int" in map(ast.unparse, arguments):
        return True
    return (
        is_numpy
        and name in ("full", "array", "arange")
        and len(call.args) <= DTYPE_POSITION[name]
        and not any(keyword.arg == "dtype" for keyword in call.keywords)
    )


def test_every_array_is_given_its_dtype():
    """This reaches the tables that are built on import, and training, as the test above cannot."""
    faults = [
        f"{path.relative_to(ROOT)}:{node.lineno}"
        for path in sorted((ROOT / "spacy_coref_rank").rglob("*.py"))
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if lacks_a_width(node)
    ]
    assert not faults, "\n".join(faults)
