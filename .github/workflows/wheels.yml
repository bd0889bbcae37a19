# Builds and tries the wheels and the source distribution, and keeps them as artifacts. It publishes nothing.
name: wheels

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  wheel:
    strategy:
      fail-fast: false
      matrix:
        # GMP's build runs programs that it has compiled, so each wheel is built on a machine of its own kind.
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runner: macos-15, target: aarch64-apple-darwin }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.10"

      - name: Install m4
        if: runner.os == 'macOS'
        run: |
          brew install m4
          echo "$(brew --prefix m4)/bin" >> "$GITHUB_PATH"

      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: "2_28"
          rust-toolchain: "1.95"
          before-script-linux: command -v m4 || dnf install --assumeyes m4
          args: --release --out dist

      - name: Try the wheel in a new environment
        run: sh scripts/try-wheel.sh dist/*.whl

      - uses: actions/upload-artifact@v5
        with:
          name: wheel-${{ matrix.target }}
          path: dist/*.whl

  sdist:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: PyO3/maturin-action@v1
        with:
          command: sdist
          rust-toolchain: "1.95"
          args: --out dist

      - name: Build a wheel from it, and try that
        run: |
          sudo apt-get update
          sudo apt-get install --yes m4
          pip wheel --wheel-dir built dist/*.tar.gz
          sh scripts/try-wheel.sh built/*.whl

      - uses: actions/upload-artifact@v5
        with:
          name: sdist
          path: dist/*.tar.gz
