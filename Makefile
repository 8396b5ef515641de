PYTHON ?= python3
BIN := .venv/bin
QUESTION := Show me fires near PCT Washington section J

# What builds for Lambda lives in .tools: SAM needs older libraries than the service does.
LAMBDA_PYTHON := 3.13
UV := .tools/uv/bin/uv
UV_VERSION := 0.13.15
SAM := .tools/sam/bin/sam
COMPILE := $(UV) pip compile --quiet --no-header --no-annotate
export SAM_CLI_TELEMETRY := 0

.PHONY: demo serve test test-long lint build validate test-lambda pin catalogues

demo: .venv/installed
	@$(BIN)/trailtext ask --demo "$(QUESTION)"

serve: .venv/installed
	@$(BIN)/trailtext serve --demo

test: .venv/installed-test
	$(BIN)/pytest -q -n auto --dist loadfile -m "not long"

test-long: .venv/installed-test
	$(BIN)/pytest -q -n auto --dist loadfile -m long

lint: .venv/installed-test .venv/installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/cfn-lint template.yaml

build: .tools/sam/installed .tools/python/installed
	$(SAM) build

validate: .tools/sam/installed
	$(SAM) validate --lint --region us-east-1

test-lambda: build .tools/runtime/installed .venv/installed-test
	$(BIN)/pytest -q -n auto --dist loadfile tests/built

invoke-%: .tools/sam/installed .venv/installed
	@$(BIN)/python -m infra.local.sam_local $* $(SAM)

bench-start: build .tools/runtime/installed .venv/installed
	@$(BIN)/python -m bench.start

bench-routes: .tools/routes/installed
	@.tools/routes/bin/python -m bench.routes

bench-%: .venv/installed-test .venv/installed-bench
	@$(BIN)/python -m bench.$*

catalogues: .venv/installed
	@$(BIN)/python -m scripts.catalogues

pin: $(UV)
	$(COMPILE) --universal --python-version 3.11 --all-extras pyproject.toml -o constraints.txt
	for wanted in requirements/*.in; do \
		$(COMPILE) --python-version $(LAMBDA_PYTHON) --python-platform x86_64-manylinux_2_34 \
			--only-binary :all: --constraint constraints.txt $$wanted -o $${wanted%.in}.txt || exit; \
	done
	for wanted in requirements/tools/*.in; do \
		$(COMPILE) --python-version $(LAMBDA_PYTHON) --universal $$wanted -o $${wanted%.in}.txt || exit; \
	done

# `sam build` comes here for each function, by way of requirements/Makefile.
artefact-%: .tools/python/installed
	@.tools/python/bin/python -m infra.aws.build $* "$(ARTIFACTS_DIR)"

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

$(UV):
	$(PYTHON) -m venv .tools/uv
	.tools/uv/bin/pip install --quiet uv==$(UV_VERSION)

# pyenv hides the versions that it has not been told to use. With none at all, uv downloads one.
.tools/python/installed: | $(UV)
	PYENV_VERSION=$(LAMBDA_PYTHON) $(UV) venv --quiet --clear --no-python-downloads \
		--python $(LAMBDA_PYTHON) $(@D) 2>/dev/null || \
		$(UV) venv --quiet --clear --python $(LAMBDA_PYTHON) $(@D)
	$(UV) pip install --quiet --python $(@D) --constraint constraints.txt pyyaml
	@touch $@

.tools/sam/installed: requirements/tools/sam.txt | .tools/python/installed
	$(UV) venv --quiet --clear --python .tools/python $(@D)
	$(UV) pip install --quiet --compile-bytecode --python $(@D) --requirement $<
	@touch $@

# Valhalla has no wheel for Python 3.11.
.tools/routes/installed: pyproject.toml constraints.txt | .tools/python/installed
	$(UV) venv --quiet --clear --python .tools/python $(@D)
	$(UV) pip install --quiet --compile-bytecode --python $(@D) --constraint constraints.txt \
		--editable ".[bench-routes]"
	@touch $@

.tools/runtime/installed: requirements/tools/runtime.txt | .tools/python/installed
	$(UV) pip install --quiet --compile-bytecode --python .tools/python --requirement $< --target $(@D)
	@touch $@
