PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
CORPUS ?= $(or $(MEDCAP_CORPUS),$(wildcard ../shared/corpus))
MODELS := default paper paper-no-concepts

ifneq ($(CORPUS),)
export MEDCAP_CORPUS := $(CORPUS)
endif

.PHONY: run test lint bench results screenshots

run: $(VENV)/.installed
	$(BIN)/medcap app $(ARGS)

test: $(VENV)/.installed-dev
	$(BIN)/pytest $(ARGS)

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: $(VENV)/.installed-dev
	$(BIN)/python -m benchmarks $(ARGS)

results: $(VENV)/.installed
	set -e; for model in $(MODELS); do $(BIN)/medcap evaluate "$(CORPUS)" --model $$model --out assets/results/$$model.json; done
	$(BIN)/python -m scripts.score_tables

screenshots: $(VENV)/.installed-dev
	$(BIN)/python -m scripts.screenshots

$(VENV)/.installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --editable .
	touch $@

$(VENV)/.installed-dev: $(VENV)/.installed requirements-dev.txt
	$(BIN)/pip install --requirement requirements-dev.txt
	touch $@
