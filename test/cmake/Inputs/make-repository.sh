#!/usr/bin/env bash
# usage: make-repository.sh DIRECTORY
# Commits the sources as they are now, which need not be in git, to a new repository.
set -euo pipefail
git init --quiet --initial-branch=main "$1"
in_sources=(git --git-dir="$(realpath "$1/.git")" -C "$(dirname "$0")/../../.." --work-tree=.)
"${in_sources[@]}" add .
"${in_sources[@]}" -c user.name=test -c user.email=test@example.com commit --quiet -m Snapshot
