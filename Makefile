PYTHON ?= python3
PYTEST_OPTIONS ?= -n auto --maxprocesses 4
BIN := .venv/bin

.PHONY: demo test lint reports

demo: .venv/.installed
	rm -rf runs/demo
	$(BIN)/splendor-sim simulate engine nobles -n 1M -o runs/demo > /dev/null
	$(BIN)/splendor-sim report runs/demo

test: .venv/.installed-dev
	$(BIN)/pytest $(PYTEST_OPTIONS)

lint: .venv/.installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

reports: .venv/.installed
	$(BIN)/splendor-sim run experiments --format markdown -o reports/README.md

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	touch $@

.venv/.installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	touch $@ .venv/.installed
