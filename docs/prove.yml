# Proves a pull request against its base. Copy this file to .github/workflows/prove.yml.
name: Prove

on:
  pull_request:

permissions:
  contents: read

concurrency:
  group: prove-${{ github.ref }}
  cancel-in-progress: true

jobs:
  select:
    name: Find the specs that changed
    runs-on: ubuntu-latest
    timeout-minutes: 5
    outputs:
      specs: ${{ steps.changed.outputs.specs }}
    steps:
      - uses: actions/checkout@v6
        with:
          # The checkout is the pull request merged into its base, so HEAD^1 is the base.
          fetch-depth: 2
          persist-credentials: false
      - id: changed
        env:
          SPECS: specs/*.spec.ts
        # File names are written by the author of the pull request. They travel as JSON, and never as shell text.
        run: |
          specs=$(git diff --name-only -z -M100% --diff-filter=AM HEAD^1 HEAD -- "$SPECS" |
            jq -Rsc 'split("\u0000") - [""]')
          echo "specs=$specs" >> "$GITHUB_OUTPUT"

  prove:
    name: Shard ${{ matrix.shard }}
    needs: select
    if: needs.select.outputs.specs != '[]'
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2]
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 2
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24
          cache: npm
      - run: npm ci
      - run: npx playwright install --with-deps --only-shell chromium
      - id: prove
        env:
          SPECS: ${{ needs.select.outputs.specs }}
          SHARD: ${{ matrix.shard }}
          SHARDS: ${{ strategy.job-total }}
        # The merge job writes the summary and judges the verdicts. A shard fails only if it leaves no results.
        run: |
          unset GITHUB_STEP_SUMMARY
          # Playwright reads a file filter as a regular expression.
          mapfile -t filters < <(jq -r '.[] | gsub("(?<c>[\\[\\](){}.*+?^$|\\\\])"; "\\\(.c)")' <<< "$SPECS")
          npx holdframe prove --before "$(git rev-parse HEAD^1)" --shard "$SHARD/$SHARDS" \
            --out "artifacts/shard-$SHARD" "${filters[@]}" || test -f "artifacts/shard-$SHARD/results.json"
      - uses: actions/upload-artifact@v7
        with:
          name: shard-${{ matrix.shard }}
          # With a wildcard the folder itself goes along, so one shard unpacks just as several do.
          path: artifacts/shard-*
          overwrite: true
          retention-days: 1

  merge:
    name: Verdicts
    needs: [select, prove]
    # It runs after a failed shard too, and fails: GitHub counts a skipped job as a passed check.
    if: ${{ !cancelled() && needs.select.outputs.specs != '[]' }}
    runs-on: ubuntu-latest
    timeout-minutes: 10
    env:
      # Where comment.yml puts the pictures.
      ASSETS_URL: ${{ github.server_url }}/${{ github.repository }}/raw/holdframe-pr-${{ github.event.number }}/${{ github.run_id }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24
          cache: npm
      - run: npm ci
      # A browser draws the picture of a spec whose widths ran in different shards.
      - run: npx playwright install --with-deps --only-shell chromium
      - uses: actions/download-artifact@v7
        with:
          pattern: shard-*
          merge-multiple: true
          path: artifacts
      - id: merge
        run: |
          flags=(--out artifacts/latest)
          if [ -f .github/workflows/comment.yml ]; then flags+=(--assets-url "$ASSETS_URL"); fi
          npx holdframe merge artifacts/shard-* "${flags[@]}"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: holdframe-report
          path: artifacts/latest
          overwrite: true
