# $(call find_python,VERSIONS) is the path of the first of those interpreters that runs. A pyenv shim runs only the
# version that is selected, so each is selected in turn, and outside this directory, whose .python-version may be missing.
find_python = $(shell cd / && for version in $(1); do for selected in $$version ''; do \
	PYENV_VERSION=$$selected python$$version -c 'import sys; print(sys.executable)' 2>/dev/null && exit; done; done)

PYTHON_VERSION := $(shell cat .python-version)
PYTHON ?= $(or $(call find_python,$(PYTHON_VERSION) 3.15 3),python3)
# spconv has no build for 3.14. uv downloads 3.12 if no interpreter is found.
SPCONV_PYTHON ?= $(or $(call find_python,3.12 3.13),3.12)
BIN := .venv/bin
UV := $(BIN)/uv --quiet --system-certs
INSTALL := $(UV) pip install --constraint constraints.txt
# Two processes share the cores, so idle OpenMP threads must not spin.
PYTEST := OMP_WAIT_POLICY=PASSIVE $(BIN)/pytest --numprocesses 2 --dist loadfile
IS_SUPPORTED := -c 'import sys; sys.exit(sys.version_info < (3, 14))'
HAS_ALL_WHEELS := $(BIN)/python -c 'import sys; sys.exit(sys.version_info >= (3, 15))'
# The tests use mamba-ssm's plain PyTorch scan as an oracle, so its CUDA extension is left unbuilt.
INSTALL_MAMBA := MAMBA_SKIP_CUDA_BUILD=TRUE MAMBA_FORCE_BUILD=TRUE $(INSTALL) --no-deps --no-build-isolation mamba-ssm

.PHONY: install serve test test-unit lint spconv bench load gpu-check lock

install: .venv/.installed
	@echo 'Compiling the kernels for this processor.'
	$(BIN)/python -m meepo_service.engine.warm_up
	@$(HAS_ALL_WHEELS) || echo 'Left out the extras e57 (E57 files) and lzf (writing compressed PCD), which have no' \
		'build for this Python. Nor has the extra ray. For those, install Python $(PYTHON_VERSION), delete .venv and run' \
		'`make install` again.'

serve: .venv/.installed
	$(BIN)/meepo serve $(ARGS)

test: lint
	$(PYTEST) $(ARGS)

test-unit: .venv/.developing
	$(PYTEST) tests/unit $(ARGS)

lint: .venv/.developing
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

spconv: .venv-spconv/.installed

bench: .venv/.benchmarking spconv
	$(BIN)/python -m loadtest $(ARGS)

gpu-check: .venv/.installed
	$(BIN)/python -m meepo.gpu $(ARGS)

load: .venv/.benchmarking
	$(BIN)/python -m loadtest.load $(ARGS)

lock: .venv/.benchmarking spconv
	{ head -n 1 constraints.txt; for environment in .venv .venv-spconv; do \
		$(UV) pip freeze --python $$environment --exclude-editable --exclude pip; done | sed 's/+cpu//' | LC_ALL=C sort -u; \
	} > .venv/constraints.txt
	mv .venv/constraints.txt constraints.txt

.venv/.installed: pyproject.toml constraints.txt
	@$(PYTHON) $(IS_SUPPORTED) || { echo 'MEEPO needs Python $(PYTHON_VERSION) or later. Name it as in `make install PYTHON=/path/to/python`.'; exit 1; }
	@echo 'Installing into .venv. The first time, this takes a few minutes.'
	$(BIN)/python $(IS_SUPPORTED) 2>/dev/null || $(PYTHON) -m venv --clear .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt uv
	$(INSTALL) --python .venv --editable ".[plots$$($(HAS_ALL_WHEELS) && echo ,e57)]"
	touch $@

.venv/.developing: .venv/.installed
	$(INSTALL) --python .venv --editable '.[dev]'
	$(INSTALL_MAMBA) --python .venv
	touch $@

.venv/.benchmarking: .venv/.developing
	$(INSTALL) --python .venv --editable '.[bench]'
	touch $@

# The source runs on 3.12, although the package requires 3.14.
.venv-spconv/.installed: .venv/.installed
	$(UV) venv --clear --no-project --python $(SPCONV_PYTHON) .venv-spconv
	$(INSTALL) --python .venv-spconv --requirements pyproject.toml --extra plots --group spconv-cpu
	$(INSTALL_MAMBA) --python .venv-spconv
	$(BIN)/python -m pip --python .venv-spconv install --quiet --disable-pip-version-check --no-deps --ignore-requires-python --editable .
	touch $@
