"""The module paths of version 0.1, which its pickles and its ``project.yml`` still name."""

import sys
from importlib.abc import InspectLoader, MetaPathFinder
from importlib.machinery import ModuleSpec
from typing import Any

_PACKAGE = __name__.partition(".")[0]
_MOVED = {
    "errors": "core.errors",
    "weights": "core.weights",
    "long_text": "pipeline.reading",
    "pipeline.views": "annotations.views",
    "pipeline.trees": "annotations.trees",
    "output.explanation": "pipeline.explanation",
    "training.workflow": "workflow.__main__",
}
_FORWARD = """
import importlib, runpy, sys
if __name__ == "__main__":
    runpy.run_module({new!r}, run_name="__main__", alter_sys=True)
else:
    sys.modules[__name__] = importlib.import_module({new!r})
"""


class _MovedModules(MetaPathFinder, InspectLoader):
    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        package, _, old = name.partition(".")
        return ModuleSpec(name, self) if package == _PACKAGE and old in _MOVED else None

    def get_source(self, name: str) -> str:
        return _FORWARD.format(new=f"{_PACKAGE}.{_MOVED[name.partition('.')[2]]}")


def forward_old_paths() -> None:
    """Make importing an old path give the module's successor."""
    sys.meta_path.append(_MovedModules())
