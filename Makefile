PYTHON ?= python3
VENV := .venv
BIN := $(abspath $(VENV))/bin
INSTALLED := $(VENV)/.installed
PACKAGES := agent evaluation exygen grammar kg
# The folder of benchmark data; see docs/benchmarks.md.
DATA ?= ../shared/benchmarks

.PHONY: run test lint bench install constraints

run: $(INSTALLED)
	$(BIN)/lexygen chat $(ARGS)

test: $(INSTALLED)
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile $(ARGS)

# mypy and the import check need a folder named lexygen, which the link supplies.
lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	mkdir -p .typecheck && ln -sfn .. .typecheck/lexygen
	cd .typecheck && $(BIN)/mypy --config-file ../pyproject.toml $(PACKAGES:%=-p lexygen.%)
	cd .typecheck && $(BIN)/lint-imports --config ../pyproject.toml --no-cache

bench: $(INSTALLED)
	$(BIN)/python -m benchmarks.run $(DATA) $(ARGS)

install: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Lexygen needs Python 3.11 or later: make PYTHON=python3.11")'
	@echo "Installing into $(VENV). The first time, this takes some minutes."
	test -x $(BIN)/pip || $(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --disable-pip-version-check --no-compile -c constraints.txt -e '.[dev]'
	@# The tests' TEXT2SPARQL client pins other versions of our libraries, so it stands apart.
	$(BIN)/pip install --quiet --disable-pip-version-check --no-deps --upgrade \
		--target $(VENV)/text2sparql text2sparql-client==2.1.0 loguru==0.7.3 pytrec-eval-terrier==0.5.11
	@# pip would compile on one core, and not the checkout. Some packages hold files that are not Python.
	$(BIN)/python -m compileall -qq -j 0 $(VENV)/lib $(PACKAGES) >/dev/null 2>&1 || true
	touch $@

# Pin what is installed now. The CPU and CUDA builds of torch share one pin.
constraints:
	$(BIN)/pip freeze --exclude-editable | sed 's/+cpu$$//' > constraints.txt
