PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test test-slow lint bench screenshot

run: .venv/.app
	$(BIN)/streamlit run serve.py

test: .venv/.dev node_modules
	$(BIN)/pytest -m "not slow"

test-slow: .venv/.dev node_modules
	$(BIN)/pytest -m slow

lint: .venv/.dev node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npx eslint .
	npx prettier --check "nnlib/**/*.{js,css,html}" benchmarks/*.js eslint.config.mjs

# `make bench ONLY=engine` runs one of: engine, cars, scaling, sliders, pages, talks, phones, room.
bench: .venv/.bench
	$(BIN)/python -m benchmarks $(ONLY)

screenshot: .venv/.dev
	$(BIN)/python -m docs.screenshot

.venv/.app: requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -r requirements.txt
	touch $@

.venv/.dev: .venv/.app pyproject.toml
	$(BIN)/pip install -e ".[dev]"
	touch $@

.venv/.bench: .venv/.dev
	$(BIN)/pip install -e ".[bench]"
	touch $@

node_modules: package.json
	npm install --no-package-lock
	touch $@
