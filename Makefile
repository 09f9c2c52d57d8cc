PYTHON ?= python3
# The extras that `make setup` installs; the tests of an extra that is left out are skipped.
EXTRAS ?= dev,dask
TEXT ?= Nora bought a lamp. She carried it home.
override TEXT := $(value TEXT)
export TEXT

BIN := .venv/bin
comma := ,
INSTALLED := .venv/installed-$(subst $(comma),-,$(EXTRAS))

BUILT := .venv/built
COMPILED_SOURCES := setup.py $(shell find spacy_coref_rank -name '*.pyx' -o -name '*.px[di]' -o -name '*.h')

# The tests that `make test-memory` runs; TESTS=tests runs all.
TESTS ?= tests/test_loops.py tests/test_odd_input.py tests/ranking tests/kernels
CHECKED := build/checked
# Python is not built with AddressSanitizer, so its library is loaded first. spaCy is in C++.
SANITIZER ?= $(shell gcc -print-file-name=libasan.so) $(shell gcc -print-file-name=libstdc++.so.6)

.PHONY: setup setup-training demo test test-memory lint

setup: $(BUILT)
	@$(BIN)/python scripts/install_models.py en_core_web_sm

setup-training: setup
	@$(BIN)/python scripts/install_models.py en_core_web_md

demo: setup
	@$(BIN)/python scripts/demo.py "$$TEXT"

test: setup lint
	$(BIN)/pytest --numprocesses 2 --dist loadfile

# Builds a second copy of the package, with bounds checks and the sanitizers, and tests that.
test-memory: setup
	COREF_CHECKED_BUILD=1 $(BIN)/python setup.py --quiet build --build-base $(CHECKED) --build-lib $(CHECKED)/lib
	COREF_CHECKED_BUILD=1 PYTHONPATH=$(abspath $(CHECKED)/lib) PYTHONMALLOC=malloc \
		LD_PRELOAD="$(SANITIZER)" ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1 \
		$(BIN)/pytest --capture=sys $(TESTS)

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy

$(BIN)/python:
	$(PYTHON) -m venv .venv

# scorch, the scorer that ours is tested against, pins versions that its metrics do not need.
$(INSTALLED): setup.cfg pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[$(EXTRAS)]"
	$(BIN)/python -m pip install --quiet --no-deps scorch
	@touch $@ $(BUILT)

# Installing has compiled everything. The first change compiles it all into build/, and each later
# one only the extensions that it touches.
$(BUILT): $(COMPILED_SOURCES) | $(INSTALLED)
	@[ -z "$$(find $(COMPILED_SOURCES) -newer $@ 2>&1)" ] || $(BIN)/python setup.py --quiet build_ext --inplace
	@touch $@
