"""Compile every ``.pyx`` file of the package. The rest of the build is declared in setup.cfg."""

import os
import sysconfig
from pathlib import Path

import numpy
from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

PACKAGE = Path("spacy_coref_rank")
STABLE_ABI = not sysconfig.get_config_var("Py_GIL_DISABLED")  # one wheel for Python 3.10 and later
CHECKED = bool(os.environ.get("COREF_CHECKED_BUILD"))  # see `make test-memory`

DIRECTIVES = {
    "language_level": 3,
    "infer_types": True,
    "cdivision": True,
    # These only make the modules smaller, and so quicker to build.
    "auto_pickle": False,
    "binding": False,
    "emit_code_comments": False,
}
# For GCC and Clang. Sums may be reordered so that they vectorise, but infinities stay exact. No
# flag names a processor: learning/sums.h chooses its instructions when it runs.
FLAGS = "-O2 -g0 -ftree-vectorize -fassociative-math -fno-signed-zeros -fno-trapping-math".split()
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
CHECKED_FLAGS = ["-Og", "-g", "-fno-wrapv", "-DCHECK_BOUNDS", *SANITIZERS]


class Build(build_ext):
    """Translates the sources that have changed into C, and compiles them side by side."""

    def build_extensions(self) -> None:
        translated = cythonize(
            self.extensions, build_dir=self.build_temp, compiler_directives=DIRECTIVES
        )
        for extension, in_c in zip(self.extensions, translated, strict=True):
            extension.sources, extension.depends = in_c.sources, [*in_c.depends, "setup.py"]
            if self.compiler.compiler_type != "msvc":
                extension.extra_compile_args = CHECKED_FLAGS if CHECKED else FLAGS
                extension.extra_link_args = SANITIZERS if CHECKED else []
        self.parallel = self.parallel or os.cpu_count()
        super().build_extensions()


setup(
    ext_modules=[
        Extension(
            ".".join(source.with_suffix("").parts),
            [source.as_posix()],
            include_dirs=[str(source.parent), numpy.get_include()],
            define_macros=[("Py_LIMITED_API", "0x030A0000")] if STABLE_ABI else [],
            py_limited_api=STABLE_ABI,
        )
        for source in sorted(PACKAGE.rglob("*.pyx"))
    ],
    cmdclass={"build_ext": Build},
    options={"bdist_wheel": {"py_limited_api": "cp310"}} if STABLE_ABI else {},
)
