name: Checks

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  checks:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
        python: ["3.11"]
        include:
          - os: ubuntu-latest
            python: "3.14"
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    env:
      OMP_NUM_THREADS: "1"
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
          cache: pip
      - name: Run the demo as a player installs it
        run: |
          python -m pip install .
          longgame demo --out "$RUNNER_TEMP/demo"
      - name: Install for development
        run: python -m pip install --editable ".[dev]"
      - name: Lint
        run: |
          ruff check .
          ruff format --check .
          lint-imports --no-cache
          mypy
      - name: Test
        run: pytest --numprocesses auto --dist loadfile --no-loadscope-reorder
