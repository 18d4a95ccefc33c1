#!/bin/sh
# Installs wheels-lsp for one user on Linux or macOS, after checking the archive against SHA256SUMS.
#
#   sh install.sh [--from FOLDER_OR_ADDRESS] [--prefix FOLDER]
#
# The files go to PREFIX/lib/wheels-lsp, with a link in PREFIX/bin. PREFIX is ~/.local unless you name another.
set -eu

# scripts/package fills these in.
version='@VERSION@'
address='@ADDRESS@'

fail() {
  echo "$1" >&2
  exit 1
}

read_arguments() {
  from='' prefix="$HOME/.local"
  while [ $# -gt 0 ]; do
    case "$1" in
      --from) from="${2:?needs a folder or an address after --from}" ;;
      --prefix) prefix="${2:?needs a folder after --prefix}" ;;
      *) fail "Usage: sh install.sh [--from FOLDER_OR_ADDRESS] [--prefix FOLDER]" ;;
    esac
    shift 2
  done
}

choose_source() {
  if [ -n "$from" ]; then
    from="${from%/}"
  elif [ -f "$0" ] && ls "$(dirname "$0")/wheels-lsp-$version-"*.tar.gz >/dev/null 2>&1; then
    from="$(dirname "$0")"
  elif [ -n "$address" ]; then
    from="$address/releases/download/v$version"
  else
    fail "This copy of wheels-lsp has no public address. Name the folder or address of its archive with --from."
  fi
}

target() {
  case "$(uname -m)" in
    x86_64 | amd64) processor=x86_64 ;;
    aarch64 | arm64) processor=aarch64 ;;
    *) processor="$(uname -m)" ;;
  esac
  case "$(uname -s)" in
    Darwin) echo "$processor-apple-darwin" ;;
    Linux) if ldd --version 2>&1 | grep -q musl; then echo "$processor-unknown-linux-musl"; else echo "$processor-unknown-linux-gnu"; fi ;;
    *) fail "This script is for Linux and macOS. On Windows, run install.ps1." ;;
  esac
}

fetch() {
  case "$from" in
    http://* | https://*) curl --fail --location --progress-bar --show-error --output "$scratch/$1" "$from/$1" ;;
    *) cp "$from/$1" "$scratch/$1" ;;
  esac || fail "$from/$1 could not be fetched. Nothing was installed."
}

sha256() {
  if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi <"$1" | cut -d ' ' -f 1
}

fetch_checked_archive() {
  fetch SHA256SUMS
  expected="$(tr -d '\r*' <"$scratch/SHA256SUMS" | awk -v file="$name.tar.gz" '$2 == file { print $1 }')"
  [ -n "$expected" ] || fail "There is no $name.tar.gz for this machine in $from. Build wheels-lsp with Cargo instead."
  fetch "$name.tar.gz"
  [ "$(sha256 "$scratch/$name.tar.gz")" = "$expected" ] ||
    fail "$name.tar.gz does not have the checksum that SHA256SUMS gives. Nothing was installed. Download it again."
}

put_in_place() {
  tar -xzf "$scratch/$name.tar.gz" -C "$scratch"
  "$scratch/$name/wheels-lsp" --version >/dev/null ||
    fail "The program does not run on this machine. Nothing was installed. Build wheels-lsp with Cargo instead."
  previous="$(readlink "$link" || true)"
  rm -rf "${library:?}/$name"
  mv "$scratch/$name" "$library/$name"
  ln -sf "$library/$name/wheels-lsp" "$link"
  # An editor or an engine may still be running the version before.
  for folder in "$library"/wheels-lsp-*; do
    [ "$folder" = "$library/$name" ] || [ "$folder/wheels-lsp" = "$previous" ] || rm -rf "$folder"
  done
}

# A download of this script that was cut off runs nothing, as the call is the last line.
main() {
  case "$version" in @*) fail "This is the script's source. Run the copy that scripts/package writes." ;; esac
  read_arguments "$@"
  choose_source
  name="wheels-lsp-$version-$(target)"

  mkdir -p "$prefix/bin" "$prefix/lib/wheels-lsp"
  prefix="$(cd "$prefix" && pwd)"
  library="$prefix/lib/wheels-lsp" link="$prefix/bin/wheels-lsp"
  scratch="$(mktemp -d "$library/.download.XXXXXX")"
  trap 'rm -rf "$scratch"' EXIT
  trap 'exit 1' INT TERM

  fetch_checked_archive
  put_in_place
  echo "Installed wheels-lsp $version as $link."
  found="$(command -v wheels-lsp || true)"
  if [ -z "$found" ]; then
    echo "Add $prefix/bin to PATH, to run it by its name."
  elif [ "$found" != "$link" ]; then
    echo "PATH finds $found first. Remove that one, or put $prefix/bin before it."
  fi
}

main "$@"
