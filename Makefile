PYTHON ?= python3
PYTEST_OPTIONS ?= -n auto --maxprocesses 4
BIN := .venv/bin

.PHONY: demo test lint reports

# The games go to runs/demo. If that already exists, it is left alone and they are not kept.
demo: .venv/.installed
	@set -e; run=runs/demo; \
	if [ -e $$run ]; then scratch=$$(mktemp -d); trap 'rm -rf "$$scratch"' EXIT; run=$$scratch/demo; fi; \
	echo "splendor-sim simulate engine nobles -n 1M -o $$run"; \
	$(BIN)/splendor-sim simulate engine nobles -n 1M -o "$$run" > /dev/null; \
	$(BIN)/splendor-sim report "$$run"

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
