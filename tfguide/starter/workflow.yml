# Run the project's tests and the docs' lessons, and report what a pull request changes in their
# results. This deploys nothing, and can only read.
name: tfguide

on:
  pull_request:
  push:
    branches: [main, master]

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  # What the tests and the docs need. On a pull request, it runs for the base too.
  INSTALL: |
    <INSTALL>

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "<PYTHON>"
      - name: Install tfguide # from a URL such as git+https://github.com/OWNER/tfguide
        run: |
          python -m pip install --upgrade pip <TFGUIDE>
      - name: Record the lessons of the base
        if: github.base_ref
        env:
          BASE: origin/${{ github.base_ref }}
        run: |
          mkdir "$RUNNER_TEMP/records"
          git worktree add --detach "$RUNNER_TEMP/base" "$(git merge-base HEAD "$BASE")"
          cd "$RUNNER_TEMP/base"
          grep --quiet --no-messages tool.tfguide pyproject.toml || exit 0
          bash -c "$INSTALL" || true # the base may lack a group or a file that it names
          tfguide record || echo "The base failed, so lessons may show as new." >> "$GITHUB_STEP_SUMMARY"
          code="from tfguide.course import Course; print(Course.find().records)"
          records=$(python -c "$code") && cp -r "$records/." "$RUNNER_TEMP/records" || true
      - id: install
        name: Install the project
        run: |
          bash -ec "$INSTALL"
          echo "done=true" >> "$GITHUB_OUTPUT"
      - name: Run the project's tests # pytest exits with 5 if there are none
        run: python -m pytest -p no:tfguide || [[ $? == 5 ]]
      - name: Run the lessons, without the project's tests and their options
        if: ${{ !cancelled() && steps.install.outputs.done }}
        run: >
          pytest . --stale --record --noconftest -p no:doctest -o addopts= -o python_files=
          || [[ $? == 5 ]]
      - name: Report what changed
        if: ${{ !cancelled() && steps.install.outputs.done && github.base_ref }}
        run: |
          tfguide diff "$RUNNER_TEMP/records" --frozen --format markdown >> "$GITHUB_STEP_SUMMARY"
          tfguide diff "$RUNNER_TEMP/records" --frozen --format html > "$RUNNER_TEMP/report.html"
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() && steps.install.outputs.done && github.base_ref }}
        with:
          name: report
          path: ${{ runner.temp }}/report.html
      - run: mkdocs build
