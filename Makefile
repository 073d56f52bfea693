PYTHON ?= python3
VENV ?= .venv
FILE ?= examples/inventory.py
BIN := $(VENV)/bin
# The version that the shipped weights were trained and exported with.
TORCH := torch==2.13.0

.PHONY: demo test lint test-wheel

demo: $(VENV)/.base
	$(BIN)/sscs summarize $(FILE)

test: $(VENV)/.dev
	$(BIN)/pytest -q

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/sscs check sscs_core sscs_lsp

# The wheel alone, in a new environment outside the checkout and without torch.
test-wheel: $(VENV)/.dev
	PATH="$(abspath $(BIN)):$$PATH" sh tests/install/run.sh

$(VENV)/.base: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/.dev: $(VENV)/.base
	$(BIN)/pip install --quiet $(TORCH) --editable '.[train,dev]'
	touch $@
