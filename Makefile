PYTHON ?= python3
CORES ?= all
BIN := .venv/bin
READY := .venv/.ready

.PHONY: setup demo test lint test-faults test-wheel test-slurm benchmark

setup: $(READY)

$(READY): envs/requirements.txt envs/development.txt pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --requirement envs/development.txt
	$(BIN)/python -m pip install --quiet --no-deps --editable .
	touch $@

demo: $(READY)
	$(BIN)/unilemma study demo --cores $(CORES) --quiet rules host

test: $(READY)
	$(BIN)/pytest

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/snakefmt --check Snakefile workflow/rules
	$(BIN)/snakemake --lint

# The slow tests, which `make test` leaves out.
test-faults: $(READY)
	$(BIN)/pytest -m faults

test-wheel: $(READY)
	$(BIN)/pytest -m wheel

test-slurm: demo
	tests/with_slurm.sh $(BIN)/pytest -m slurm

benchmark: $(READY)
	$(BIN)/python benchmarks/run.py $(ARGS)
