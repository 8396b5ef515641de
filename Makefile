PYTHON ?= python3
BIN := .venv/bin
QUESTION := Show me fires near PCT Washington section J

.PHONY: demo test lint pin

demo: .venv/installed
	@$(BIN)/trailtext ask --demo "$(QUESTION)"

test: .venv/installed-test
	$(BIN)/pytest -q -n auto

lint: .venv/installed-test .venv/installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/cfn-lint template.yaml

bench-%: .venv/installed-test .venv/installed-bench
	@$(BIN)/python -m bench.$*

pin: .venv/installed
	$(BIN)/pip install --quiet uv
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --all-extras \
		--no-header --no-annotate pyproject.toml -o constraints.txt

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("TrailText needs Python 3.11 or newer. Try: make PYTHON=python3.13")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing TrailText into .venv. The first time takes a minute or two."
	@$(BIN)/pip install --quiet --constraint constraints.txt --editable .
	@touch $@

.PRECIOUS: .venv/installed-%
.venv/installed-%: .venv/installed
	@echo "Installing the $* tools."
	@$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[$*]"
	@touch $@
