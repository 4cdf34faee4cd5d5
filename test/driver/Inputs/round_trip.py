"""Has a later MLIR print each model, and checks that mlgoc reads that text as the same module.

usage: round_trip.py FILE...
"""

import re
import sys
from pathlib import Path

import reference
from harness import ToolError, call

# The later tool has only TOSA's dialects. Every constant of two or more elements is in hexadecimal.
LATER = ("--allow-unregistered-dialect", "--mlir-print-elementsattrs-with-hex-if-larger=1")
GENERIC = ("--mlir-print-op-generic", "--mlir-print-elementsattrs-with-hex-if-larger=-1")


def as_read(text):
    """The later MLIR spells out some defaults."""
    module = call("mlgoc", "-", "--emit=tosa", "-o", "-", stdin=text)
    return re.sub(rb" \{(input_unsigned|local_bound) = false}|, local_bound = false", b"", module)


def main(files):
    models, operators = 0, set()
    for file in map(Path, files):
        # The sections come out as one text, of several modules.
        generic = call("mlir-opt", "--split-input-file", *GENERIC, file)
        generic = reference.with_tosa_constants(generic.decode()).encode()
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
