PYTHON ?= python3
BIN := .venv/bin

.PHONY: install demo web up test test-fast test-long lint docs pins bench

install: .venv/.product  ## the product, as .venv/bin/hdis

demo: install  ## a decision from the synthetic sample
	@$(BIN)/hdis decide --sample
	@echo
	@echo "To see it all as a web page, run 'make web' and open http://127.0.0.1:8470"

web: install  ## the web page, which offers the sample or real data
	@$(BIN)/hdis web $(ARGS)

up: install  ## the services without Docker; `make up ARGS=--sample` for the sample
	PATH="$$PATH:$(CURDIR)/.tools/usr/sbin" $(BIN)/hdis up $(ARGS)

test: .venv/.dev
	$(BIN)/pytest -n 2 --dist loadfile --no-loadscope-reorder -m 'not long' $(ARGS)

test-long: .venv/.dev  ## before a release: a simulated year, 200 runs with kills, the image's install steps, Wine and the oldest JAX
	$(BIN)/pytest -n 2 --dist loadfile -m long $(ARGS)
	HDIS_FAULT_RUNS=200 $(BIN)/pytest tests/e2e/test_faults.py $(ARGS)

test-fast: .venv/.dev  ## the rules, the services and `hdis decide`; no installs, browser or kills
	$(BIN)/pytest -n 2 --dist loadfile -q -m 'not slow' tests/shared tests/services tests/app/features/call/test_decide.py $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy examples infra
	$(BIN)/lint-imports --no-logo

docs: install  ## the generated files, which tests keep current
	$(BIN)/python -m hdis.operate.asyncapi > docs/asyncapi.json
	$(BIN)/python infra/grafana/build_dashboards.py

bench: .venv/.dev
	status=0; for name in montecarlo backtest ingest bus memo web evidence value properties local plan; do $(BIN)/python -m tests.benchmarks.$$name || status=1; done; exit $$status

EXPORT := $(BIN)/uv export --quiet --no-hashes --no-emit-project --no-header --no-annotate
pins: .venv/.dev  ## pin the newest versions that pyproject.toml allows
	$(EXPORT) --no-dev > requirements.txt
	$(EXPORT) --group dev > requirements-dev.txt
	rm uv.lock

$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=/path/to/it")'
	@$(PYTHON) -m venv .venv || { echo "Could not make .venv. On Debian or Ubuntu, install python3-venv."; exit 1; }
	@$(BIN)/pip install --quiet --disable-pip-version-check -c requirements-dev.txt uv

INSTALL := $(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode --editable .
.venv/.product: pyproject.toml requirements.txt | $(BIN)/uv
	@echo "Installing into .venv" >&2
	@$(INSTALL) -r requirements.txt
	@touch $@

.venv/.dev: pyproject.toml requirements-dev.txt | $(BIN)/uv
	@echo "Installing into .venv, with the test tools" >&2
	@$(INSTALL) -r requirements-dev.txt
	@touch $@ .venv/.product
