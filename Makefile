PYTHON ?= python3
BIN := .venv/bin

# The tests start hundreds of processes, which would each compile the project afresh.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-slow lint requirements

# Options go in ARGS: make run ARGS="--port 9000", make test ARGS="tests/core -x".
run: .venv/installed
	@$(BIN)/goldsmith serve $(ARGS)

# A process for each core, unless -s asks to see what the tests print.
PYTEST := $(BIN)/pytest $(if $(filter -s,$(ARGS)),,-n auto)

# Tests that ARGS names are run even if they are slow.
test: .venv/installed-dev
	$(PYTEST) $(if $(filter tests% ./tests%,$(ARGS)),,-m "not slow and not postgresql") $(ARGS)

# What `make test` leaves out, and then every test that uses a database again, on PostgreSQL and Redis.
# Status 5 says that ARGS left no test for one of the two runs.
test-slow: .venv/installed-dev
	DATABASE_URL= REDIS_URL= $(PYTEST) -m "slow and not postgresql" $(ARGS) || [ $$? = 5 ]
	.ci/with-servers $(PYTEST) -m database $(ARGS) || [ $$? = 5 ]

# mypy loads the settings, which make a home, so it gets one of its own.
lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	GOLDSMITH_HOME=.venv/lint-home $(BIN)/mypy
	$(BIN)/lint-imports

# After changing the dependencies in pyproject.toml. Existing pins stay unless ARGS=--upgrade.
COMPILE := $(BIN)/uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --no-annotate \
	--custom-compile-command "make requirements" $(ARGS)
requirements: .venv/installed-dev
	$(COMPILE) --output-file requirements.txt
	$(COMPILE) --output-file requirements-dev.txt --extra dev --constraint requirements.txt

.venv/installed: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Goldsmith needs Python 3.11 or later. Name one with PYTHON=python3.11.")'
	@echo "Installing Goldsmith into .venv. This takes a minute the first time."
	@test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --requirement requirements.txt --editable .
	@touch $@

.venv/installed-dev: requirements-dev.txt .venv/installed
	$(BIN)/pip install --quiet --disable-pip-version-check --requirement requirements-dev.txt
	@touch $@
