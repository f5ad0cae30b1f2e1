PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench

run: .venv/.app
	$(BIN)/nfa-relu $(ARGS)

test: .venv/.dev
	$(BIN)/pytest $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv/.bench
	$(BIN)/python -m benchmarks $(ARGS)

.venv/.app: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed: make PYTHON=python3.12 ...")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install -r requirements.txt
	$(BIN)/pip install --no-deps -e .
	touch $@

.venv/.dev: .venv/.app requirements-dev.txt
	$(BIN)/pip install -r requirements-dev.txt
	touch $@

.venv/.bench: .venv/.dev benchmarks/requirements.txt
	$(BIN)/pip install -r benchmarks/requirements.txt
	touch $@
