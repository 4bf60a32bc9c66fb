# Run what a pull request touches, and say how the results differ from those that are published.
# It may come from a fork, so this runs only on GitHub's machines, and can only read.
name: Pull request

on: pull_request

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # for the branch published-records
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.14"
          cache: pip
      - run: python -m pip install -r requirements.txt "tfguide[tensorflow]"
      - id: published
        name: Start from the published records
        run: |
          if git show-ref --quiet origin/published-records; then
            git archive origin/published-records | tar -x
            echo "found=true" >> "$GITHUB_OUTPUT"
          fi
      # With `auto`, a record that was made on a GPU is fresh here too.
      - run: pytest . --ignore tests --stale --record --device auto --junitxml "$RUNNER_TEMP/claims.xml"
      - name: Say what changed
        if: ${{ !cancelled() && steps.published.outputs.found }}
        # Without --frozen, a lesson that starts a program is stale: each step has other variables.
        run: |
          tfguide diff origin/published-records --frozen --format markdown >> "$GITHUB_STEP_SUMMARY"
          tfguide diff origin/published-records --frozen --format html > "$RUNNER_TEMP/report.html"
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: report
          path: ${{ runner.temp }}/report.html
          if-no-files-found: ignore # nothing has been published yet
          overwrite: true
      - run: tfguide build --frozen
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: claims
          path: ${{ runner.temp }}/claims.xml
