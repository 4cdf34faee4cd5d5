#!/usr/bin/env bash
# usage: exits.sh STATUS COMMAND...
# Runs a command that must exit with STATUS, and prints its messages on standard output.
"${@:2}" 2>&1
status=$?
[[ $status == "$1" ]] || { echo "exit status $status, not $1: ${*:2}" >&2 && exit 1; }
