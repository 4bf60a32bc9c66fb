# Run each lesson once, on the runner that the GPU_RUNNER variable names (else on a CPU), then
# publish from a machine without TensorFlow. Only code that has reached main ever gets here.
name: Publish

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions: {}

concurrency: publish

defaults:
  run:
    shell: bash

env:
  PYTHON_VERSION: "3.14" # as in the other workflows, where records made on another are stale

jobs:
  plan:
    if: github.ref == 'refs/heads/main' # a run started by hand may name any branch
    runs-on: ubuntu-latest
    timeout-minutes: 5
    permissions:
      pages: read
    outputs:
      address: ${{ steps.pages.outputs.base_url }}/
      shards: ${{ steps.shards.outputs.list }}
    steps:
      # Fails, before anything has run, if Pages is off. It knows a custom domain too.
      - id: pages
        uses: actions/configure-pages@v6
      - id: shards
        name: List the shards
        env:
          SHARDS: ${{ vars.SHARDS || '1' }}
        run: |
          if [[ ! $SHARDS =~ ^[1-9][0-9]?$ ]]; then
            echo "::error::The variable SHARDS must be a whole number from 1 to 99"
            exit 1
          fi
          echo "list=[$(seq -s , "$SHARDS")]" >> "$GITHUB_OUTPUT"

  record:
    needs: plan
    runs-on: ${{ vars.GPU_RUNNER || 'ubuntu-latest' }}
    timeout-minutes: 60
    permissions:
      contents: read
    strategy:
      fail-fast: false
      matrix:
        shard: ${{ fromJSON(needs.plan.outputs.shards) }}
    outputs:
      folder: ${{ steps.records.outputs.folder }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      # It has no builds for Debian. There, the machine's own Python serves.
      - uses: actions/setup-python@v7
        continue-on-error: true
        with:
          python-version: ${{ env.PYTHON_VERSION }}
      - name: Install in a fresh environment # a runner of your own keeps its Python from job to job
        env:
          EXTRA: ${{ vars.GPU_RUNNER && 'gpu' || 'tensorflow' }}
        run: |
          # An old pip would look for tfguide's extra in the package index.
          "python$PYTHON_VERSION" -m venv --clear --upgrade-deps "$RUNNER_TEMP/venv"
          "$RUNNER_TEMP/venv/bin/python" -m pip install -r requirements.txt "tfguide[$EXTRA]"
          echo "$RUNNER_TEMP/venv/bin" >> "$GITHUB_PATH"
      - id: records
        name: Start without records # committed ones would overwrite those of the other shards
        run: |
          folder=$(python -c "from tfguide.course import Course; print(Course.find().records)")
          folder=$(realpath -m --relative-to=. "$folder")
          git rm --quiet --ignore-unmatch -- "$folder/*.json"
          echo "folder=$folder" >> "$GITHUB_OUTPUT"
      - name: Test and record
        env:
          DEVICE: ${{ vars.GPU_RUNNER && 'gpu' || 'cpu' }}
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        run: pytest . --ignore tests --record --device "$DEVICE" --shard "$SHARD"
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: records-${{ matrix.shard }}
          path: ${{ steps.records.outputs.folder }}
          include-hidden-files: true
          if-no-files-found: ignore # there may be more shards than lessons
          overwrite: true
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: failures-${{ github.run_attempt }}-${{ matrix.shard }} # a second try may pass
          path: .tfguide/failures
          include-hidden-files: true
          if-no-files-found: ignore

  report:
    needs: record
    if: ${{ !cancelled() && needs.record.outputs.folder }} # also after a lesson has failed
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # for the branch published-records
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ env.PYTHON_VERSION }}
      - run: python -m pip install -r requirements.txt
      - uses: actions/download-artifact@v8
        with:
          pattern: records-*
          merge-multiple: true
          path: ${{ needs.record.outputs.folder }}
      - uses: actions/download-artifact@v8
        with:
          pattern: failures-${{ github.run_attempt }}-*
          merge-multiple: true
          path: .tfguide/failures
      - name: Say what changes on the site
        run: |
          if git show-ref --quiet origin/published-records; then
            tfguide diff origin/published-records --frozen --format markdown >> "$GITHUB_STEP_SUMMARY"
            tfguide diff origin/published-records --frozen --format html > "$RUNNER_TEMP/report.html"
          fi
      - uses: actions/upload-artifact@v7
        with:
          name: report
          path: ${{ runner.temp }}/report.html
          if-no-files-found: ignore # nothing has been published yet
          overwrite: true

  publish:
    needs: [plan, record, report] # it overwrites the records that the report compares with
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: write
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    env:
      RECORDS: ${{ needs.record.outputs.folder }}
      SITE_URL: ${{ vars.SITE_URL || needs.plan.outputs.address }}
      REPO_URL: ${{ github.server_url }}/${{ github.repository }}
      GIT_COMMITTER_NAME: github-actions[bot]
      GIT_COMMITTER_EMAIL: github-actions[bot]@users.noreply.github.com
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # for the two branches below
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ env.PYTHON_VERSION }}
      - run: python -m pip install -r requirements.txt
      - uses: actions/download-artifact@v8
        with:
          pattern: records-*
          merge-multiple: true
          path: ${{ env.RECORDS }}
      - run: tfguide build --frozen
      - uses: actions/upload-pages-artifact@v5
        with:
          name: site-${{ github.run_attempt }} # a second try must not find two
          path: site
          include-hidden-files: true
      - id: deploy
        uses: actions/deploy-pages@v5
        with:
          artifact_name: site-${{ github.run_attempt }}
      - name: Push the site to gh-pages, where Colab finds the notebooks
        run: |
          if [[ ! -e site/CNAME ]] && domain=$(git show origin/gh-pages:CNAME 2> /dev/null); then
            echo "$domain" > site/CNAME
          fi
          ghp-import --no-jekyll --no-history --push --message "Publish $GITHUB_SHA" site
      - name: Push the records, for pull requests to start from
        run: >
          ghp-import --branch published-records --no-history --push
          --message "Publish $GITHUB_SHA" --prefix "$RECORDS" "$RECORDS"
