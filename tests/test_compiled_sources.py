"""What ruff, mypy and import-linter check in Python, for the Cython files that they cannot read."""

import ast
import re
from enum import IntFlag
from importlib import import_module
from importlib.util import resolve_name

import pytest
from helpers import ROOT

PACKAGE = ROOT / "spacy_coref_rank"
EXTENSIONS = sorted(PACKAGE.rglob("*.pyx"))
SOURCES = sorted([*EXTENSIONS, *PACKAGE.rglob("*.px[di]"), *PACKAGE.rglob("*.h")])
MIRRORS = [path for path in PACKAGE.rglob("*.pxd") if path.with_suffix(".py").exists()]


def module_name(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts)


def constants_of(path):
    """The members of a file's enums, numbered as in C."""
    found = {}
    for body in re.findall(r"^cdef enum:\n((?: +.+\n)+)", path.read_text("utf-8"), re.MULTILINE):
        value = -1
        for member in re.split(r"[,\n]", body.strip()):
            name, _, given = member.partition("=")
            value = found[name.strip()] = eval(given) if given else value + 1
    return found


@pytest.mark.parametrize("path", sorted(MIRRORS), ids=module_name)
def test_a_pxd_file_has_the_constants_of_its_python_module(path):
    names = dict(vars(import_module(module_name(path))))
    for value in list(names.values()):
        if isinstance(value, type) and issubclass(value, IntFlag):
            names.update(value.__members__)
    constants = constants_of(path)
    assert constants and constants == {name: names.get(name) for name in constants}


@pytest.mark.parametrize("path", EXTENSIONS, ids=module_name)
def test_a_stub_lists_the_functions_and_classes_of_its_extension(path):
    module = import_module(module_name(path))
    nodes = ast.parse(path.with_suffix(".pyi").read_text("utf-8")).body
    defined = {node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)}
    own = {
        name
        for name, value in vars(module).items()
        if callable(value) and value.__module__ == module.__name__
    }
    assert defined == own
    assert all(hasattr(module, node.target.id) for node in nodes if isinstance(node, ast.AnnAssign))


def test_no_extension_imports_upwards():
    listed = re.search(r"^layers = (\[.*?\])", (ROOT / "pyproject.toml").read_text(), re.M | re.S)
    lines = ast.literal_eval(listed[1])
    depth = {name: i for i, line in enumerate(lines) for name in re.findall(r"\w+", line)}
    imports = {
        (module_name(path), resolve_name(target, module_name(path.parent)))
        for path in SOURCES
        for target in re.findall(r"^from (\.\S*) c?import", path.read_text("utf-8"), re.MULTILINE)
    }
    layers = {(source.split(".")[1], target.split(".")[1]) for source, target in imports}
    assert ("ranking", "core") in layers
    assert [(a, b) for a, b in layers if a != b and depth[a] >= depth[b]] == []


def test_no_line_is_too_long():
    lines = [(path.name, line) for path in SOURCES for line in path.read_text("utf-8").splitlines()]
    assert [(name, line) for name, line in lines if len(line) > 100] == []
