# `make book` reads the book; `make test` checks everything. Each sets up .venv first.
PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin
READY := .venv/.ready
NODE_READY := web/node_modules/.package-lock.json

.PHONY: book site lab bench test browser firefox pins

book: $(READY)
	@$(BIN)/logreg-book serve --port $(PORT)

site: $(READY)
	@$(BIN)/logreg-book build

lab: $(READY)
	@$(BIN)/logreg-book lab

bench: browser
	$(BIN)/python -m benchmarks

test: browser firefox $(NODE_READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	cd web && npm run --silent check
	$(BIN)/logreg-book build
	OMP_NUM_THREADS=1 $(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile

# Compiles both pinned sets from pyproject.toml. For newer versions, add PIN_FLAGS=--upgrade.
PIN = $(BIN)/uv pip compile pyproject.toml --quiet --universal --python-version 3.13 \
	--fork-strategy fewest --no-annotate --custom-compile-command "make pins" $(PIN_FLAGS)
pins:
	@test -x $(BIN)/uv || $(MAKE) $(READY)-to-test
	$(PIN) --extra test -o tests/requirements.txt
	$(PIN) --constraints tests/requirements.txt -o requirements.txt

browser: $(READY)-to-test
	@sh .ci/install-browser $(BIN)/python

firefox:
	@sh .ci/install-firefox

$(NODE_READY): web/package-lock.json
	@command -v npm >/dev/null || { echo "No npm was found. Install Node.js 26."; exit 1; }
	cd web && npm ci --no-audit --no-fund

$(READY): requirements.txt pyproject.toml
	@command -v $(PYTHON) >/dev/null || \
		{ echo "No $(PYTHON) was found. Install Python 3.15, or name it: make PYTHON=python3.15"; exit 1; }
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 13))' || \
		{ echo "The book needs Python 3.13 or later, not $$($(PYTHON) -V). Name another: make PYTHON=python3.15"; exit 1; }
	@echo "Setting up .venv (a few minutes, the first time)"
	@$(BIN)/python -m pip --version >/dev/null 2>&1 || $(PYTHON) -m venv --clear .venv || \
		{ echo "Python could not make .venv. On Debian or Ubuntu: sudo apt install python3-venv"; exit 1; }
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -r requirements.txt -e .
	@touch $@

$(READY)-to-test: $(READY) tests/requirements.txt
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -r tests/requirements.txt
	@touch $@
