PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint

# The sample has a typo, so grade exits 1; any other status is a real failure.
demo: .venv/.installed
	@$(BIN)/grade student_samples/wordle/J/misspelt_win/Project4.py || [ $$? -eq 1 ]

test: .venv/.installed
	$(BIN)/python -m pytest -n auto

lint: .venv/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

.venv/.installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	@touch $@
