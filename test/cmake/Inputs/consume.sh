#!/usr/bin/env bash
# usage: [EMULATOR=program] consume.sh DIRECTORY [CMAKE_OPTION...]
# Copies the consumer project to DIRECTORY, builds it in DIRECTORY/build, and checks its answers.
set -euo pipefail
here=$(dirname "$0")
root=$here/../../..
mkdir -p "$1"
cp "$here"/consumer/* "$root/examples/xor/xor_net.mlir" "$root/models/mock-inliner.mlir" "$1"
cmake -S "$1" -B "$1/build" "${@:2}"
cmake --build "$1/build" --target consumer
"${EMULATOR-env}" "$1/build/consumer" | grep -x 'parity 1, small 1, small 0'
