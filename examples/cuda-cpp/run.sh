#!/usr/bin/env bash
# Builds main.cu with nvcc, and runs it unless given --build-only.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
ptx=$here/../../ptx
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
architecture=${ARCHITECTURE:-native}

nvcc -arch="$architecture" -I"$ptx" "$here/main.cu" -o "$work/main"
[ "${1:-}" = --build-only ] || "$work/main" "$ptx"
