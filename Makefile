PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-slow test-windows lint

# The sample has a typo, so grade exits 1; any other status is a real failure.
demo: .venv/.grade
	@$(BIN)/grade student_samples/wordle/J/misspelt_win/Project4.py || [ $$? -eq 1 ]

test: .venv/.tools
	$(BIN)/python -m pytest -n auto -m "not slow"

test-slow: .venv/.tools
	$(BIN)/python -m pytest -n auto -m slow

# Real Windows Python, in Wine. The script says what it needs.
test-windows: .venv/.grade
	PYTHON=$(BIN)/python .ci/windows

lint: .venv/.tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

.venv/.grade: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

.venv/.tools: .venv/.grade
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	@touch $@
