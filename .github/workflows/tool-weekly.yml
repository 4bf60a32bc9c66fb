# tfguide itself, on the newest libraries that pyproject.toml allows, with nothing pinned.
# A course made with `tfguide new` has no need of this one.
name: Tool, weekly

on:
  schedule:
    - cron: "47 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      # The runner comes with Firefox and geckodriver.
      - run: sudo apt-get update && sudo apt-get install -y --no-install-recommends webkitgtk-webdriver xvfb
      - run: python -m pip install --editable ".[dev]"
      - run: playwright install chromium
      - run: pytest tests --ignore tests/course --ignore tests/labs --numprocesses 2 --dist worksteal

  elsewhere:
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        system: [macos-latest, windows-latest]
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      - name: Make an environment # the tests look for programs beside Python, as they are in one
        shell: bash
        run: |
          python -m venv "$RUNNER_TEMP/venv"
          printf '%s\n' "$RUNNER_TEMP"/venv/{bin,Scripts} >> "$GITHUB_PATH"
      - run: python -m pip install --editable ".[dev]"
      # These need no browser, no shell and nothing that only Linux has.
      - run: >
          pytest tests/test_manual.py tests/model/test_claims.py tests/integrations/test_pytest_plugin.py
          tests/render/test_values.py tests/render/test_pages.py tests/runtime/test_repeatable.py
      - run: pytest snippets docs exercises --record --device cpu
      - run: tfguide build --frozen
