PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: demo test lint benchmark

demo: .venv/.local
	$(BIN)/offbook demo --gate

test: .venv/.dev
	$(BIN)/python -m pytest --numprocesses 2 --dist worksteal

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmark: .venv/.benchmark
	$(BIN)/python -m benchmarks.speed

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Offbook needs Python 3.11 or later: run make with PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

# One stamp for each extra that has been installed.
.venv/.%: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing Offbook into .venv; the first time takes a few minutes."
	$(INSTALL) -e ".[all,$*]"
	@touch $@
