#!/usr/bin/env bash
# usage: refuses.sh MODEL [OPTION...]
# Prints mlgoc's messages. Fails unless it exits with 1, starts by naming the model, and leaves
# the old output as it was with nothing beside it.
set -u
directory=$(mktemp -d ./output.XXXXXX)
echo old >"$directory/out.h"
messages=$(mlgoc "$@" -o "$directory/out.h" 2>&1)
status=$?
echo "$messages"
[[ $status == 1 && $messages == "$1":* && $messages != *"internal error"* &&
  $(ls -A "$directory") == out.h && $(<"$directory/out.h") == old ]] ||
  { printf 'not a clean refusal (exit status %s):\n%s\n' $status "$messages" >&2 && exit 1; }
