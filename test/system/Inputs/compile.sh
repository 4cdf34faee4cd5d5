#!/usr/bin/env bash
# usage: compile.sh BUILD_DIRECTORY CLANG_ARGUMENT...
# Checks the compiler's C against the headers of another system.
set -euo pipefail
root=$(dirname "$0")/../../..
mkdir -p libraries && ln -sf /usr/include/protobuf-c libraries
find "$root/passes" "$root/tools" -name '*.c' -print0 |
  xargs -0 clang-22 -fsyntax-only -std=gnu11 -Werror=format -Wno-string-plus-int \
    -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DPYTHON_LAUNCHER='""' -isystem libraries \
    -I"$root"/{system,passes,include} -I"$1"/{include,passes/read} \
    -isystem "$(llvm-config-22 --includedir)" "${@:2}"
