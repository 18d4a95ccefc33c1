name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: test-${{ github.ref }}
  cancel-in-progress: true

jobs:
  everything:
    name: Linux, with real editors, agents and Wheels
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 21
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: ${{ runner.temp }}/bin/micromamba
          init-shell: none
      - name: Fetch Wheels
        run: |
          git clone --depth 1 --branch v4.0.5 https://github.com/wheels-dev/wheels "$RUNNER_TEMP/wheels"
          echo "WHEELS_FRAMEWORK_PATH=$RUNNER_TEMP/wheels/vendor/wheels" >> "$GITHUB_ENV"
      - run: .ci/run

  portable:
    name: Unit, rule and end-to-end tests on ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 120
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 21
      - name: Fetch Wheels
        run: |
          git clone --config core.longpaths=true --depth 1 --branch v4.0.5 \
            https://github.com/wheels-dev/wheels "$RUNNER_TEMP/wheels"
          echo "WHEELS_FRAMEWORK_PATH=$RUNNER_TEMP/wheels/vendor/wheels" >> "$GITHUB_ENV"
      - run: cargo build --locked --all-targets
      - run: cargo run --locked -- engine install
      # Without CI set, the tests that need an editor, an agent or a database server are ignored where it is missing.
      - run: CI='' cargo test --locked --no-fail-fast --lib --test rules --test e2e

  zed:
    name: Zed extension
    runs-on: ubuntu-24.04
    defaults:
      run:
        working-directory: extension/zed
    steps:
      - uses: actions/checkout@v4
      - run: rustup target add wasm32-wasip2
      - run: cargo build --locked --target wasm32-wasip2
