name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  check:
    name: The tag and the address
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - name: The tag has the version in Cargo.toml
        run: grep --line-regexp --fixed-strings "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - name: The address in Cargo.toml is this repository's, from which the install scripts and Zed will download
        run: grep --line-regexp --fixed-strings --ignore-case "repository = \"$GITHUB_SERVER_URL/$GITHUB_REPOSITORY\"" Cargo.toml

  build:
    name: ${{ matrix.target }}
    needs: check
    strategy:
      matrix:
        include:
          # The oldest Ubuntu on offer, so that the program runs with older C libraries too.
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          - { os: macos-15, target: aarch64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
          - { os: windows-11-arm, target: aarch64-pc-windows-msvc, java: 21 }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      # Unlike the Java of a Linux distribution, Temurin brings its own libraries for images and fonts.
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          # A download starts fastest with 25, where Temurin has it.
          java-version: ${{ matrix.java || 25 }}
      - uses: actions-rust-lang/setup-rust-toolchain@v1
        with:
          cache: false
          # The action's own flags would replace those of .cargo/config.toml.
          rustflags: ""
      - run: scripts/package dist --target ${{ matrix.target }}
      - name: Install it, and run the main job
        run: |
          if [ "$RUNNER_OS" = Windows ]; then
            powershell -ExecutionPolicy Bypass -File dist/install.ps1 -Folder "$RUNNER_TEMP/installed/bin"
          else
            sh dist/install.sh --prefix "$RUNNER_TEMP/installed"
          fi
          cd "$RUNNER_TEMP"
          "$GITHUB_WORKSPACE/tests/downloads/main-job" "$PWD/installed/bin/wheels-lsp"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist/*
          if-no-files-found: error

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
      - name: Join the checksums, and check them
        run: |
          mkdir release
          mv ./*/wheels-lsp-* x86_64-unknown-linux-gnu/install.* release
          sums="$(cat ./*/SHA256SUMS)"
          cd release
          echo "$sums" > SHA256SUMS
          sha256sum --check --strict SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes release/*
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
