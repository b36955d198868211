# Gates a large catalogue in four jobs, and gives one verdict in a fifth. Copy this file to
# .github/workflows/offbook.yml, and change the places marked EDIT.
name: Offbook

on: pull_request

permissions:
  contents: read

concurrency:
  group: offbook-${{ github.event.pull_request.number }}
  cancel-in-progress: true

env:
  # EDIT: where your copy of Offbook is. Anything that pip installs: a folder, a wheel, a git URL.
  OFFBOOK_SOURCE: ./vendor/offbook
  # EDIT: a model pack in offbook.toml.
  PACK: ship
  # EDIT: the number of shards, here and in the matrix.
  SHARDS: "4"

defaults:
  run:
    shell: bash

jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false # The verdict needs the other shards too.
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # The baseline is read from the base branch.
          persist-credentials: false

      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"

      - name: Install Offbook
        run: python -m pip install "$OFFBOOK_SOURCE"

      - name: Restore this shard's evidence
        id: restore
        uses: actions/cache/restore@v5
        with:
          path: evidence
          key: offbook-shard-${{ matrix.shard }}-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: offbook-shard-${{ matrix.shard }}-

      - name: Gate this shard's cards
        id: gate
        timeout-minutes: 60
        env:
          SHARD: ${{ matrix.shard }}
          # A commit, since a branch can move between one job's start and another's.
          BASE: ${{ github.event.pull_request.base.sha }}
          # EDIT: the variable that the pack's api_key_env names, and your secret.
          SHIP_API_KEY: ${{ secrets.SHIP_API_KEY }}
        # EDIT: your cards. Every job names them all.
        run: |
          exec offbook gate characters/*.yaml --model "$PACK" --against "$BASE" \
            --allow-new --retry-errors --shard "$SHARD/$SHARDS" --store "evidence/$SHARD"

      - name: Save this shard's evidence
        if: always() && steps.restore.outcome == 'success'
        uses: actions/cache/save@v5
        with:
          path: evidence
          key: ${{ steps.restore.outputs.cache-primary-key }}

      # It holds the cards and the model's replies. `--keep failures` on the gate stores fewer.
      - name: Hand it to the verdict
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: offbook-evidence-${{ matrix.shard }}
          path: evidence
          overwrite: true
          retention-days: 1

  # Make this job the required check. It must run whatever the shards did: a skipped job passes.
  verdict:
    needs: shard
    if: always()
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7 # So that shards from another commit are noticed.
        with:
          persist-credentials: false

      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"

      - name: Install Offbook
        run: python -m pip install "$OFFBOOK_SOURCE"

      - uses: actions/download-artifact@v7
        with:
          pattern: offbook-evidence-*
          path: evidence
          merge-multiple: true

      - name: Merge the shards
        id: merge
        run: |
          mkdir -p offbook-reports
          offbook merge evidence/* --shards "$SHARDS" \
            --junit offbook-reports/junit.xml \
            --markdown offbook-reports/summary.md \
            --html offbook-reports/report.html

      - name: Write the job summary
        id: summary
        if: ${{ !cancelled() && hashFiles('offbook-reports/summary.md') != '' }}
        run: cat offbook-reports/summary.md >> "$GITHUB_STEP_SUMMARY"

      - name: Upload the reports
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: offbook-reports-${{ github.run_attempt }}
          path: offbook-reports
          retention-days: 14
