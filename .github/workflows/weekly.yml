# Learn that a new release breaks or weakens a lesson before a reader does.
# In a fork this starts switched off: enable it on the Actions tab.
name: Weekly

on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  newest:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # for the branch published-records
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.14"
      - run: python -m pip install -r requirements.txt "tfguide[tensorflow]"
      - run: python -m pip install --upgrade tensorflow keras plotly
      - run: pytest . --ignore tests --record --device cpu --seeds 20
      - name: Say what changed
        if: ${{ !cancelled() }}
        run: |
          if git show-ref --quiet origin/published-records; then
            tfguide diff origin/published-records --frozen --format markdown >> "$GITHUB_STEP_SUMMARY"
            tfguide diff origin/published-records --frozen --format html > "$RUNNER_TEMP/report.html"
          fi
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: report
          path: ${{ runner.temp }}/report.html
          if-no-files-found: ignore # nothing has been published yet
          overwrite: true
