"""Builds a program for each instruction set that can run here; all must print the same."""

import subprocess
import sys

from targets import AARCH64, CLANG, GCC, native_isas

source, include = sys.argv[1:]
builds = [(compiler, isa) for compiler in (GCC, CLANG) for isa in native_isas()]
outputs = set()
for target, isa in [*builds, (AARCH64, "NEON")]:
    header = f'-DISA_HEADER="mlgo/kernels/isa/{isa.lower()}.h"'
    subprocess.run([*target.command, "-O2", header, "-I", include, source, "-lm"], check=True)
    outputs.add(subprocess.check_output([*target.emulator, "./a.out"], text=True))
assert len(outputs) == 1, outputs
print(*outputs)
