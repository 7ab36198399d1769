PYTHON ?= python3
BIN := .venv/bin
# For `make site`. They count on the command line only, since a shell may use these names too.
export ADDRESS =
export REPOSITORY =

.PHONY: lab edit test test-browser lint site chapters bench pins

lab: .venv/reader.stamp
	$(BIN)/python -m tools.bring_work my-work
	$(BIN)/bayeslab start my-work

edit: .venv/reader.stamp
	$(BIN)/python -c 'from bayeslab._command.start import launch; launch("notebooks")'

# Loaded first, that module spares each process a slow import which nothing here uses.
test: .venv/test.stamp
	$(BIN)/pytest -n logical --maxprocesses 6 -p bayeslab_teach.course

test-browser: .venv/browser.stamp site
	$(BIN)/pytest tests/browser teach/tests/browser

lint: .venv/dev.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/check-jsonschema --builtin-schema github-workflows .github/workflows/*.yml

site: .venv/site.stamp
	$(BIN)/python -m tools.site --address="$$ADDRESS" --repository="$$REPOSITORY"

chapters: .venv/reader.stamp
	$(BIN)/python -m tools.execute $(ONLY)

bench: .venv/bench.stamp
	$(BIN)/python -m benchmarks $(ONLY)

pins: .venv/dev.stamp
	{ echo '# Written by `make pins` from the ranges in pyproject.toml.'; echo '-e .'; \
	  $(BIN)/uv pip compile -q pyproject.toml --extra nbval --universal --python-version 3.11 --no-header --no-annotate; \
	} > .venv/pins.txt
	mv .venv/pins.txt requirements.txt

.venv/reader.stamp: requirements.txt pyproject.toml
	$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Bayes Lab needs Python 3.11 or later: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -q -r requirements.txt
	touch $@

# One stamp for each extra in pyproject.toml. Each comes with the teacher's kit.
.venv/%.stamp: .venv/reader.stamp teach/pyproject.toml
	$(BIN)/python -m pip install -q -r requirements.txt -e '.[$*]' -e teach
	touch $@
