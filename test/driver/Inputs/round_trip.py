"""Has a later MLIR print each model, and checks that mlgoc reads that text as the same module.

usage: round_trip.py FILE...
"""

import re
import sys
from pathlib import Path

import reference
from harness import ToolError, call
from run_model import read_sections

# The later tool has only TOSA's dialects. Every constant of two or more elements is in hexadecimal.
LATER = ("--allow-unregistered-dialect", "--mlir-print-elementsattrs-with-hex-if-larger=1")
GENERIC = ("--mlir-print-op-generic", "--mlir-print-elementsattrs-with-hex-if-larger=-1")


def as_read(text):
    module = call("mlgoc", "-", "--emit=tosa", "-o", "-", stdin=text)
    return module.replace(b" {input_unsigned = false}", b"").replace(b", local_bound = false", b"")


def main(files):
    models, operators = 0, set()
    for file in map(Path, files):
        # As one module, since starting the tools costs more than a small model does.
        parts = "".join(f"module {{{section}\n}}\n" for section in read_sections(file))
        generic = call("mlir-opt", *GENERIC, stdin=parts.encode())
        expected = as_read(generic)
        for form in ([], ["--mlir-print-op-generic"]):
            later = reference.tool("tosa-opt", *LATER, *form, stdin=generic)
            if as_read(later) != expected:
                raise ToolError(f"{file} changes when tosa-opt {' '.join(form)} prints it")
        models += 1
        operators |= set(re.findall(rb'"(tosa\.\w+)"\(', generic))
    print(f"{models} files with {len(operators)} operators read the same")


if __name__ == "__main__":
    main(sys.argv[1:])
