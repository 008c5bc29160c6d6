# Searches the whole suite for races every night. Copy this file to .github/workflows/nightly.yml.
name: Search for races

on:
  schedule:
    - cron: '17 2 * * *'
  workflow_dispatch:

permissions:
  contents: read

jobs:
  search:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24
          cache: npm
      - run: npm ci
      - run: npx playwright install --with-deps --only-shell chromium
      - env:
          SHARD: ${{ matrix.shard }}
          SHARDS: ${{ strategy.job-total }}
        # The merge job judges the findings. A shard fails only if it leaves none.
        run: |
          npx holdframe explore --faults all --depth 2 --time 40m --shard "$SHARD/$SHARDS" \
            --out "artifacts/shard-$SHARD" || test -f "artifacts/shard-$SHARD/findings.json"
      - uses: actions/upload-artifact@v7
        with:
          name: shard-${{ matrix.shard }}
          # With a wildcard the folder itself goes along, so one shard unpacks just as several do.
          path: artifacts/shard-*
          overwrite: true
          retention-days: 1

  merge:
    name: Findings
    needs: search
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24
          cache: npm
      - run: npm ci
      - uses: actions/download-artifact@v7
        with:
          pattern: shard-*
          merge-multiple: true
          path: artifacts
      # Exit 1 is a finding. Exit 3 is a partial search: to allow that, add `|| test $? -eq 3`.
      - run: npx holdframe merge artifacts/shard-* --out artifacts/explore
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: holdframe-findings
          path: artifacts/explore
          overwrite: true
