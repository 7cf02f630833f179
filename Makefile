# Each target sets up what it needs, in .venv and .cache. To use another Python: make test PYTHON=python3.12
PYTHON ?= python3
BIN := .venv/bin
PLUGIN := exporters/obsidian-plugin
PAGE_TESTS := $(patsubst %,tests/integration/test_%.py,browser explorer mission_control panels reading obsidian_plugin)
CLAUDE_VERSION := 2.1.358
CLAUDE := .cache/claude/fetched-$(CLAUDE_VERSION)
WINE := </dev/null tests/windows/wine
# Wine searches a folder for each name that it lacks, so the tests' folders must not pile up.
WINDOWS_PYTEST := $(WINE) python -m pytest -p no:cacheprovider -o tmp_path_retention_policy=failed

.PHONY: demo test lint plugin integration services pages time-limits wheel windows windows-core windows-wheel benchmark

demo: export GRAPHIFY_HOME := $(CURDIR)/.cache/demo
demo: .venv/installed
	$(BIN)/graphify build examples/vault
	$(BIN)/graphify recall "why do users get signed out at random?" -k 5 --vault examples/vault

test: .venv/installed-dev
	$(BIN)/pytest --numprocesses auto

# Also needs npm on the PATH.
lint: .venv/installed-dev node_modules/installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	npx eslint --max-warnings 0
	cd $(PLUGIN) && npx tsc && npx eslint --max-warnings 0
	node $(PLUGIN)/bundle.mjs --check

# The Obsidian plugin's main.js is committed, so that installing graphify needs no Node.
plugin: node_modules/installed
	node $(PLUGIN)/bundle.mjs

# Also needs Chromium, Firefox, Ollama, ffmpeg, espeak-ng, systemd-analyze, npm, ip, openssl, Maven and a JDK (17 or 21).
# It gets Postgres and SQLite 3.34 with micromamba, and downloads four small models and Claude Code.
integration: .venv/installed-dev wheel $(patsubst %,.cache/%/fetched,neo4j gephi postgres sqlite) $(CLAUDE)
	$(MAKE) --no-print-directory --jobs 2 services pages time-limits

services:
	$(BIN)/pytest -m integration $(addprefix --ignore ,tests/limits $(PAGE_TESTS))

# These two run beside the services, one after the other.
pages:
	$(BIN)/pytest -m integration $(PAGE_TESTS) --quiet

time-limits:
	$(BIN)/pytest -m integration tests/limits --quiet

# As a user gets it: built from the source archive, and installed with no extras in an environment of its own.
wheel: .venv/installed-dev
	rm -rf .cache/wheel
	$(BIN)/python -m build --outdir .cache/wheel/dist . >/dev/null
	$(PYTHON) -m venv .cache/wheel/venv
	.cache/wheel/venv/bin/python -m pip install --quiet .cache/wheel/dist/*.whl

# The tests on Windows Python, under Wine. These need micromamba, and on Debian install Wine if run as root.
windows: windows-wheel
	$(WINDOWS_PYTEST) $(ARGS)

windows-core: windows-wheel
	$(WINDOWS_PYTEST) tests/windows

# Windows' own pip installs it, since that is what makes graphify.exe.
windows-wheel: .cache/windows/fetched
	$(BIN)/python -m uv build --quiet --clear --out-dir .cache/windows/dist
	$(WINE) python -m pip install --quiet --no-deps --no-index --force-reinstall .cache/windows/dist/*.whl

benchmark: .venv/installed-dev
	$(BIN)/python benchmarks/run.py $(ARGS)

.venv/created:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || { \
		echo "graphify needs Python 3.11 or later, and $(PYTHON) is $$($(PYTHON) -V 2>&1 | grep ^Python || echo missing)."; \
		echo "Name a newer one, as in: make $(MAKECMDGOALS) PYTHON=python3.12"; exit 1; } >&2
	$(PYTHON) -m venv .venv
	@touch $@

.venv/installed: pyproject.toml .venv/created
	$(BIN)/python -m pip install --quiet -e .
	@touch $@

.venv/installed-dev: pyproject.toml .venv/created
	$(BIN)/python -m pip install --quiet -e '.[dev]'
	@touch $@ .venv/installed

# A lock file would record the registry's address, so package.json pins exact versions.
node_modules/installed: package.json
	npm install --no-package-lock --ignore-scripts --no-audit --no-fund --loglevel error
	@touch $@

# Fetched here, since tests have a scratch home and so none of Maven's settings.
.cache/neo4j/fetched: tests/integration/server/pom.xml
.cache/gephi/fetched: tests/integration/gephi/pom.xml
.cache/neo4j/fetched .cache/gephi/fetched:
	rm -rf $(@D)
	mvn --batch-mode --quiet -f $< dependency:copy-dependencies -DincludeScope=runtime -DoutputDirectory="$(CURDIR)/$(@D)"
	@touch $@

.cache/postgres/fetched: PACKAGES := postgresql=18 pgvector=0.8
.cache/sqlite/fetched: PACKAGES := --no-deps sqlite=3.34
.cache/postgres/fetched .cache/sqlite/fetched:
	rm -rf $(@D)
	CONDA_PKGS_DIRS="$(CURDIR)/$(@D)/packages" \
		micromamba create -q -y -p "$(CURDIR)/$(@D)/programs" -c conda-forge $(PACKAGES)
	@touch $@

.cache/windows/fetched: .venv/installed-dev $(addprefix tests/windows/,set_up *.def sitecustomize.py git_bridge/*.py)
	tests/windows/set_up
	@touch $@

# The tests' own copy of Claude Code. They run its binary as it comes, so no install script is needed.
$(CLAUDE):
	rm -rf $(@D)
	npm install --prefix $(@D) --ignore-scripts --no-audit --no-fund --loglevel error @anthropic-ai/claude-code@$(CLAUDE_VERSION)
	@touch $@
