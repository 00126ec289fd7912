PYTHON ?= python3
BIN := .venv/bin
QUESTION := Who directed the film that won Best Picture the year the Berlin Wall fell?

.PHONY: install demo test check-install

install: .venv/installed

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	sh scripts/install-engines.sh $(BIN)/python
	$(BIN)/python -m pip install --editable '.[dev,ocr]'
	touch $@

demo: install
	$(BIN)/realm index sample_corpus
	$(BIN)/realm ask "$(QUESTION)"

test: install
	sh scripts/install-servers.sh "$(CURDIR)/.venv/servers"
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest

check-install: install
	sh scripts/check-install.sh $(BIN)/python
