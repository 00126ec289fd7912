PYTHON ?= python3
BIN := .venv/bin
SEARCH := When did the Berlin Wall fall?
QUESTION := In which month does the supplier of the part that failed at Skerrow Point close?

# The tests start hundreds of processes, and each would compile realm anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: install demo demo-notice lint quick test test-thinking check-install check-lower-bounds

install: .venv/installed

# The first search does not wait for llama.cpp.
demo: demo-notice .venv/can-search
	$(BIN)/realm index sample_corpus
	$(BIN)/realm search "$(SEARCH)"
	@$(MAKE) --no-print-directory install
	$(BIN)/realm ask "$(QUESTION)"

demo-notice:
	@echo "Where they are not on this machine yet, the demo takes:"
	@echo "  realm's libraries   1.6 GB in .venv"
	@echo "  llama.cpp           prebuilt if your platform has it, or else compiled: 4 to 8 minutes on two cores"
	@echo "  three small models  0.6 GB from huggingface.co, for searching and checking"
	@echo "  the language model  2.5 GB from huggingface.co; if that one is refused, 6.2 GB for another"

lint: .venv/tools-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

quick: lint
	$(BIN)/pytest -q -n auto --dist worksteal -m "not slow"

test: quick
	sh scripts/install-servers.sh "$(CURDIR)/.venv/servers"
	$(BIN)/pytest -q -m slow

test-thinking: .venv/tools-installed
	$(BIN)/pytest tests/reasoning/test_recorded.py --real-thinking

check-install: .venv/tools-installed
	sh scripts/check-install.sh $(BIN)/python

check-lower-bounds:
	sh scripts/check-lower-bounds.sh $(PYTHON)

.venv/can-search: pyproject.toml
	$(PYTHON) -m venv .venv
	sh scripts/install-for-search.sh $(BIN)/python
	touch $@

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	sh scripts/install-engines.sh $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/tools-installed: .venv/installed
	$(BIN)/python -m pip install --quiet --editable '.[dev,ocr]'
	touch $@
