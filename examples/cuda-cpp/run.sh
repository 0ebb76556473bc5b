#!/usr/bin/env bash
# Builds main.cu against the device functions with nvcc, and runs it unless given --build-only.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
ptx=$here/../../ptx
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
architecture=${ARCHITECTURE:-native}

nvcc -arch="$architecture" -dc "$ptx/device_functions.ptx" -o "$work/argand.o"
nvcc -arch="$architecture" -rdc=true -I"$ptx" "$here/main.cu" "$work/argand.o" -o "$work/main"
[ "${1:-}" = --build-only ] || "$work/main" "$ptx"
