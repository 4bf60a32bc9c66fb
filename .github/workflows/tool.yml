# The tests of tfguide itself. A course made with `tfguide new` has no need of this one.
name: Tool

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
          cache: pip
      - uses: actions/setup-node@v7
        with:
          node-version-file: package.json
      - run: sudo apt-get update && sudo apt-get install -y --no-install-recommends poppler-utils
      - run: make browser
      - run: make test

  lowest-versions:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: pipx install uv && .ci/lowest

  slow-matrix:
    runs-on: ubuntu-latest
    timeout-minutes: 150
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
          cache: pip
      # The runner comes with Firefox and geckodriver.
      - run: sudo apt-get update && sudo apt-get install -y --no-install-recommends poppler-utils webkitgtk-webdriver xvfb
      - run: make browser
      - run: make matrix
