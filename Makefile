PYTHON ?= python3
# The extras that `make setup` installs; the tests of an extra that is left out are skipped.
EXTRAS ?= dev,dask
TEXT ?= Nora bought a lamp. She carried it home.
override TEXT := $(value TEXT)
export TEXT

BIN := .venv/bin
comma := ,
INSTALLED := .venv/installed-$(subst $(comma),-,$(EXTRAS))

.PHONY: setup setup-training demo test lint compile

setup: $(INSTALLED)
	@$(BIN)/python scripts/install_models.py en_core_web_sm

setup-training: setup
	@$(BIN)/python scripts/install_models.py en_core_web_md

demo: setup
	@$(BIN)/python scripts/demo.py "$$TEXT"

test: setup
	@$(MAKE) --no-print-directory --jobs 2 lint compile
	$(BIN)/pytest --numprocesses 2 --dist loadfile

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy

# Once, for both test processes.
compile: setup
	@$(BIN)/python scripts/demo.py "$$TEXT" >/dev/null

$(BIN)/python:
	$(PYTHON) -m venv .venv

# scorch, the scorer that ours is tested against, pins versions that its metrics do not need.
$(INSTALLED): setup.cfg pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[$(EXTRAS)]"
	$(BIN)/python -m pip install --quiet --no-deps scorch
	@touch $@
