"""Runs the models of a lit test and prints their outputs for FileCheck.

Models are separated by `// -----` lines. Comments in a model's section say how to run it:

    // OPTIONS: --entry f       more options for mlgoc
    // INPUT: 1 -inf nan; 7     one run: flat tensors in argument order; one value fills a tensor
    // RESET                    calls init again

Without an INPUT line the model runs once, on zeros. The output is `@NAME`, for the section's first
function that is not private, and then a line `TENSOR: VALUES` for each output of each run.
Fails unless the bits are the same with the rewrites off, and on every target asked for.
"""

import argparse
import re
import shlex
import sys
import tempfile
from pathlib import Path

import numpy as np
from elements import is_float
from harness import RESET, UNOPTIMISED, Program, ToolError, differences, lower
from targets import CLANG, GCC, TCC, native_isas


def parse_number(word):
    return int(word) if re.fullmatch(r"0|-?[1-9]\d*", word) else float(word)


def parse_runs(section):
    runs = []
    for is_reset, line in re.findall(r"^\s*// (?:(RESET)|INPUT:(.*))$", section, re.MULTILINE):
        tensors = [[parse_number(word) for word in part.split()] for part in line.split(";")]
        runs.append(RESET if is_reset else tensors if line.strip() else {})
    return runs or [{}]


def parse_options(section):
    return shlex.split(" ".join(re.findall(r"^\s*// OPTIONS:(.*)$", section, re.MULTILINE)))


def read_sections(file):
    return re.split(r"^// -----$", file.read_text(), flags=re.MULTILINE)


def format_values(array, element):
    if is_float(element):
        wide = array.astype(np.promote_types(np.float32, array.dtype))
        return [str(value) for value in wide.ravel()]
    return [str(int(value)) for value in array.ravel()]


def print_outputs(section, signature, runs):
    print(re.search(r"^\s*func\.func (?:public )?(@[^(]+)", section, re.MULTILINE)[1])
    for outputs in runs:
        for tensor, array in zip(signature.outputs, outputs, strict=True):
            print(f"{tensor.name}:", *format_values(array, tensor.element))


def run_file(arguments, directory):
    sections = re.split(r"^// -----$", arguments.file.read_text(), flags=re.MULTILINE)
    runs = [parse_runs(section) for section in sections]

    def lower_all(prefix, *options):
        return [
            lower(section, directory / f"{prefix}{index}.h", *parse_options(section), *options)
            for index, section in enumerate(sections)
        ]

    headers = lower_all("m")
    first = GCC.sanitized() if arguments.sanitize else GCC
    program = Program(headers, first)
    results = program.run(runs)
    for printable in zip(sections, program.signatures, results, strict=True):
        print_outputs(*printable)

    others = {UNOPTIMISED: Program(lower_all("plain", UNOPTIMISED), TCC)}
    for isa in native_isas() if arguments.every_isa else []:
        others[isa] = Program(headers, CLANG.flags("-O2").isa(isa))
    return [
        f"section {index} with {label}: {difference}"
        for label, other in others.items()
        for index, pair in enumerate(zip(other.run(runs), results, strict=True))
        for difference in differences(*pair)
    ]


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("file", type=Path)
    parser.add_argument("--sanitize", action="store_true", help="run under ASan and UBSan")
    parser.add_argument("--every-isa", action="store_true", help="also run each path of this CPU")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave the headers here")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        try:
            return "\n".join(run_file(arguments, arguments.keep or Path(scratch))) or 0
        except ToolError as error:
            return str(error)


if __name__ == "__main__":
    sys.exit(main())
