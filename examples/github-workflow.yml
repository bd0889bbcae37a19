# Copy this to .github/workflows/theory.yml in a paper's repository. It expects the theorem files in theorems/, and
# a baseline made by `boundcheck verify theorems --save-baseline theorems/baseline.json`.
#
# Commit a file theorems/requirements.txt with one line, which says where pip finds the boundcheck that made the
# baseline. A file reaches pull requests from forks, as repository variables and secrets do not. Either line will do:
#
#     wheels/boundcheck-0.1.0-cp310-abi3-linux_x86_64.whl     a wheel from `make wheel`, by its path or its URL
#     git+GIT_URL@COMMIT                                      built here once, and then cached
name: theory

on: [push, pull_request]

permissions:
  contents: read

jobs:
  verify:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false

      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"

      - uses: actions/cache/restore@v6
        id: cache
        with:
          path: ${{ runner.temp }}/wheel
          key: boundcheck-ubuntu-24.04-${{ runner.arch }}-${{ hashFiles('theorems/requirements.txt', '**/boundcheck-*.whl') }}

      - name: Fetch or build the wheel
        if: steps.cache.outputs.cache-hit != 'true'
        run: |
          if grep --quiet '^[^#]*git+' theorems/requirements.txt; then
            sudo apt-get update
            sudo apt-get install --yes m4
            rustup update stable
          fi
          pip wheel --no-deps --wheel-dir "$RUNNER_TEMP/wheel" --requirement theorems/requirements.txt

      # Saved here, so that a failing theorem does not cost the build.
      - uses: actions/cache/save@v6
        if: steps.cache.outputs.cache-hit != 'true'
        with:
          path: ${{ runner.temp }}/wheel
          key: ${{ steps.cache.outputs.cache-primary-key }}

      - name: Install boundcheck
        run: pip install "$RUNNER_TEMP"/wheel/boundcheck-*.whl

      - name: Verify the theorems
        run: >-
          boundcheck verify theorems --baseline theorems/baseline.json --junit results.xml --report report.html
          --format markdown >> "$GITHUB_STEP_SUMMARY"

      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: theory
          path: |
            results.xml
            report.html
