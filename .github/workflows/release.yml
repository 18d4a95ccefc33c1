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
  build:
    name: ${{ matrix.platform }}
    strategy:
      matrix:
        include:
          # The oldest Ubuntu on offer, so that the program runs with older C libraries too.
          - { platform: linux-x64, os: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { platform: linux-arm64, os: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { platform: darwin-x64, os: macos-15-intel, target: x86_64-apple-darwin }
          - { platform: darwin-arm64, os: macos-15, target: aarch64-apple-darwin }
          - { platform: win32-x64, os: windows-latest, target: x86_64-pc-windows-msvc, suffix: .exe }
    runs-on: ${{ matrix.os }}
    env:
      PLATFORM: ${{ matrix.platform }}
      PROGRAM: target/${{ matrix.target }}/release/wheels-lsp${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: cargo build --release --locked --bin wheels-lsp --target ${{ matrix.target }}
      - name: Check that it runs, and has the tag's version
        run: test "$("$PROGRAM" --version)" = "wheels-lsp ${GITHUB_REF_NAME#v}"
      - name: Pack the program
        run: |
          mkdir stage dist
          cp "$PROGRAM" LICENSE README.md stage
          case "$PLATFORM" in
            win32-*) 7z a "dist/wheels-lsp-$PLATFORM.zip" ./stage/* ;;
            *) tar -czf "dist/wheels-lsp-$PLATFORM.tar.gz" -C stage . ;;
          esac
      - name: Pack the VS Code extension
        run: |
          npm ci --prefix extension/vscode
          npm run package --prefix extension/vscode -- \
            --binary "$PROGRAM" --target "$PLATFORM" --out "dist/wheels-lsp-$PLATFORM.vsix"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: dist/*
          if-no-files-found: error

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum wheels-lsp-* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes wheels-lsp-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
