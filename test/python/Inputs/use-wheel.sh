#!/usr/bin/env bash
# usage: use-wheel.sh PYTHON REQUIREMENT
# Installs mlgoc into a new environment, which borrows PYTHON's packages, and uses each part of it.
set -euxo pipefail
root=$(realpath "$(dirname "$0")/../../..")
venv=$PWD/'new env'
export PATH=/usr/bin:/bin

"$1" -m venv --without-pip "$venv"
"$1" -m pip --python "$venv/bin/python" install --quiet --no-deps --no-compile "$2"
site='import site; print(site.getsitepackages()[0])'
"$1" -c "$site" >"$("$venv/bin/python" -c "$site")/borrowed.pth"
"$1" "$root/examples/converters/make_tflite.py"
export CFLAGS='-O0 -DMLGO_ISA=MLGO_ISA_PLAIN'

# Without activating it, the program and the package find each other.
"$venv/bin/mlgoc" classifier.tflite -o classifier.h
"$venv/bin/mlgoc" check classifier.h --against classifier.tflite --rows 4 | grep agrees
"$venv/bin/python" -c 'import mlgoc; print(*mlgoc.load("classifier.tflite").outputs)' | grep -x scores

# The compiler needs no other file at all.
mkdir alone && cp "$venv/bin/mlgoc" classifier.tflite alone
if unshare --map-root-user true; then
  unshare --map-root-user --root=alone /mlgoc classifier.tflite -o classifier.h
  cmp classifier.h alone/classifier.h
fi

PATH=$venv/bin:$PATH CMAKE_GENERATOR=Ninja "$root/test/cmake/Inputs/consume.sh" project
grep -F "mlgoc_DIR:PATH=$venv/" project/build/CMakeCache.txt
