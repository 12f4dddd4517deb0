name: Test

on:
  push:
  pull_request:
  schedule:
    - cron: "17 5 * * 1" # weekly, to catch a new release of a dependency

permissions:
  contents: read

jobs:
  systems:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.12", "3.13", "3.14"]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
      - run: python run.py test

  oldest:
    name: Lowest versions, ASCII locale
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - run: pip install uv && uv venv --seed && uv pip install --resolution lowest-direct -e ".[dev]"
      - run: .venv/bin/python -m pytest -n auto
        env:
          LC_ALL: C
          PYTHONCOERCECLOCALE: "0"
          PYTHONUTF8: "0"

  everything:
    name: Lint, types, installs and the browser edition
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - run: bash .ci/run
