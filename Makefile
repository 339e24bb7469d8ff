PYTHON ?= python3
EXTRAS ?= dev
BIN := .venv/bin
TOOLS := .venv/installed-$(EXTRAS)

.PHONY: run test test-slow lint models setup

run: .venv/installed
	$(BIN)/gesture app

test: $(TOOLS)
	$(BIN)/python -m pytest

test-slow: $(TOOLS)
	$(BIN)/python -m pytest -m slow

lint: $(TOOLS)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

models: .venv/installed
	$(BIN)/python -m rebuild

setup: $(TOOLS)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --editable .
	touch $@

$(TOOLS): pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --editable ".[$(EXTRAS)]"
	touch $@ .venv/installed
