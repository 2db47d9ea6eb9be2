# Each target sets up the virtual environment that it needs.
PYTHON ?= python3
DEMO_ENV ?= .venv-demo
DEV_ENV ?= .venv
PYTEST = OMP_NUM_THREADS=1 $(DEV_ENV)/bin/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder
SHIPPED = src/longgame/sc2/models/shipped
# The shared code, each game's rules and readers, and the API. None of them trains or opens a browser.
QUICK_TESTS = tests/core tests/test_api.py tests/test_docs.py tests/rl/test_formulas.py \
	tests/pendragon/game/test_rules.py tests/fgo/battle/test_battle.py tests/fgo/fga tests/fgo/teams \
	tests/sc2/gamedata tests/sc2/replay/test_reader.py tests/sc2/replay/test_units.py \
	tests/sc2/coach tests/sc2/review/test_verdict.py

.PHONY: demo test test-quick lint sc2-weights

demo: $(DEMO_ENV)/installed
	$(DEMO_ENV)/bin/longgame demo

test: $(DEV_ENV)/installed
	$(PYTEST)

test-quick: $(DEV_ENV)/installed
	$(PYTEST) $(QUICK_TESTS)

lint: $(DEV_ENV)/installed
	$(DEV_ENV)/bin/ruff check .
	$(DEV_ENV)/bin/ruff format --check .
	$(DEV_ENV)/bin/lint-imports --no-cache
	$(DEV_ENV)/bin/mypy

# Rebuilds the shipped StarCraft model. It downloads the corpus, unless REPLAYS lists folders that hold it.
sc2-weights: $(DEV_ENV)/installed
	$(DEV_ENV)/bin/longgame sc2 fetch --out data/shipped $(addprefix --replays ,$(REPLAYS))
	$(DEV_ENV)/bin/longgame sc2 train data/shipped --out runs/shipped --resume
	cp $(addprefix runs/shipped/,run.json model.onnx baselines.json forecast_table.npz games.json) $(SHIPPED)

$(DEMO_ENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(DEMO_ENV)
	$(DEMO_ENV)/bin/pip install --quiet --editable .
	touch $@

$(DEV_ENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(DEV_ENV)
	$(DEV_ENV)/bin/pip install --quiet --editable ".[dev]"
	touch $@
