PYTHON ?= python3
KAFKA_PORT ?= 9092
DATA ?=
PEER ?=
BENCH_FLAGS ?=
BIN := .venv/bin
COMPILE := $(BIN)/uv pip compile pyproject.toml --quiet --universal --python-version 3.11 \
	--extra knowledge --group dev --no-header --no-annotate

.PHONY: help setup demo test lint test-models kafka bench stress lock java programs

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "make %-12s %s\n", $$1, $$2}' Makefile

setup: .venv/.installed ## Install into .venv, and get the models ready
	$(BIN)/verdictgate warm-up

demo: setup ## Serve embedded, play the examples and print their verdicts
	$(BIN)/verdictgate demo examples/cases.jsonl

test: java programs setup lint ## Lint, types and all tests, those on real Kafka included
	$(BIN)/verdictgate warm-up --entailment
	$(BIN)/pytest

lint: .venv/.installed ## Only the style, type and layer checks
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

test-models: .venv-models/.installed ## The tests that need PyTorch (several GB), in .venv-models
	.venv-models/bin/pytest -m models

kafka: java ## A throwaway Apache Kafka on 127.0.0.1:KAFKA_PORT, in the foreground
	@exec $(PYTHON) -m tools.broker $(KAFKA_PORT)

bench: java setup $(if $(PEER),,.venv-peer/.installed) ## Side by side with the peers, on the public data in the folder DATA
	$(BIN)/verdictgate warm-up --entailment
	$(BIN)/python -m benchmarks.peers $(DATA) $(PEER:%=--peer-python=%) $(BENCH_FLAGS)

stress: java setup ## The long fault test and the load test
	$(BIN)/python -m benchmarks.faults
	$(BIN)/python -m benchmarks.load

lock: .venv/.installed ## Pin the dependencies again, after a change to pyproject.toml
	$(COMPILE) --output-file requirements/dev.txt
	$(COMPILE) --output-file requirements/models.txt --extra sentence-transformers

java:
	@tools/need java mvn

programs:
	@tools/need redis-server chromium helm prometheus promtool

# With uv, since pip searches for a quarter of an hour without finding versions that fit together.
.venv-peer/.installed: requirements/peer.txt | .venv/.installed
	test -x $(@D)/bin/python || $(PYTHON) -m venv $(@D)
	$(BIN)/uv pip install --quiet --python $(@D)/bin/python -r $<
	@touch $@

.venv/.installed: requirements/dev.txt pyproject.toml
.venv-models/.installed: requirements/models.txt pyproject.toml
.venv/.installed .venv-models/.installed:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' \
		|| { echo "Python 3.11 or later is needed. Name one: make PYTHON=python3.11"; exit 1; }
	test -x $(@D)/bin/pip || $(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install --quiet --disable-pip-version-check -r $(filter requirements/%,$^)
	$(@D)/bin/pip install --quiet --disable-pip-version-check --no-deps --editable .
	@touch $@
