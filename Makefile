PYTHON ?= python3
BIN := .venv/bin
# More options for Snakemake: make study ARGS="--configfile mine.yaml"
ARGS ?=
STUDY := $(BIN)/splitweight study .

.PHONY: study paper unlock redraw reference test lint test-slurm test-install test-faults benchmark

study: .venv/installed
	$(STUDY) $(ARGS)

paper: .venv/installed
	$(STUDY) --config replicates=100 --rerun-incomplete $(ARGS)

# After a run was killed outright, and before it is started again.
unlock: .venv/installed
	$(STUDY) --unlock $(ARGS)

# Every figure of the full study, from the committed summaries alone.
redraw: .venv/installed
	$(STUDY) figures --config outdir=results/redrawn summaries=results/reference/tables

# Run the full study and make its results the committed reference.
reference: .venv/installed
	$(BIN)/python benchmarks/reference.py

test: .venv/installed-dev
	$(BIN)/pytest --numprocesses 2

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/snakemake --lint

# Slower checks, each of which needs more of the machine than `make test` may ask.
test-slurm test-install test-faults: test-%: .venv/installed-dev
	PATH="$(CURDIR)/$(BIN):$$PATH" bash tests/system/$*.sh

benchmark: .venv/installed-dev
	$(BIN)/python benchmarks/run.py $(ARGS)

.venv/installed: envs/requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(None if (3, 11) <= sys.version_info < (3, 14) else \
		"The pinned packages need Python 3.11, 3.12 or 3.13: make PYTHON=python3.13")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --requirement envs/requirements.txt
	$(BIN)/python -m pip install --quiet --no-deps --editable .
	$(BIN)/python -m compileall -q src
	touch $@

.venv/installed-dev: envs/requirements-dev.txt .venv/installed
	$(BIN)/python -m pip install --quiet --requirement envs/requirements-dev.txt
	touch $@
