"""Checks mlgoc against Arm's TOSA reference model, on cases from Arm's test generator.

Arm's verifier judges each result: integers exactly, floats within the specification's tolerances.
"""

import argparse
import sys
import tempfile
from functools import partial
from pathlib import Path

import batches
import cases
import numpy as np
import reference
import report
from elements import bits
from harness import Program, ToolError, lower
from targets import find_path, flags_in_turn, native_isas

CASES_PER_MODEL = 40


def choose_target(options, turn):
    """Batches take turns at the instruction-set paths, the flags and the compilers."""
    lap, path = divmod(turn, len(options.paths))
    target = find_path(options.paths[path], clang=(turn + lap * (len(options.paths) % 2 == 0)) % 2)
    return target.flags(*flags_in_turn(lap + path, options.cflags))


def run_compiled(batch, target):
    """Returns each case's outputs."""
    models = [reference.deserialize(case.directory / "test.tosa") for case in batch]
    header = lower(
        batches.merge(models), batch[0].directory / f"batch{len(batch)}.h", *target.options
    )
    inputs = [
        reference.load(case.directory / file)
        for case in batch
        for file in case.description()["ifm_file"]
    ]
    [[outputs]] = Program([header], target).run([[inputs]])
    return batches.split_outputs(models, outputs)


def spoil(output):
    """A wrong result: the lowest bit of an integer, the highest of a float's exponent."""
    is_exact = output.dtype.kind in "biu"
    flipped = bits(output) ^ (1 if is_exact else 1 << (8 * output.itemsize - 2))
    return np.asarray(flipped).view(output.dtype)


def verify(case, outputs):
    """Raises ToolError unless the outputs comply."""
    description, description_file = case.description(), case.directory / "desc.json"
    reference.tool("tosa_reference_model", "--test_desc", description_file, "--precise_mode=1")
    for name, file, output in zip(
        description["ofm_name"], description["ofm_file"], outputs, strict=True
    ):
        ours, bounds = case.directory / f"mlgoc-{file}", case.directory / f"bounds_{file}"
        np.save(ours, output)
        reference.tool(
            "tosa_verify",
            *("--test_desc", description_file, "--ofm_name", name),
            *("--imp_result_file", ours, "--ref_result_file", case.directory / file),
            *(("--bnd_result_file", bounds) if bounds.exists() else ()),
        )


def check(options, turns, batch):
    complaints = []
    first = turns[batch[0].directory]
    for turn in range(first, first + (len(options.paths) if options.everywhere else 1)):
        target = choose_target(options, turn)
        for case, outputs in zip(batch, run_compiled(batch, target), strict=True):
            try:
                verify(case, list(map(spoil, outputs)) if options.spoil else outputs)
            except ToolError as error:
                complaints.append(f"{error} ({target})")
    return complaints


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=1, help="cases per operator, type and round")
    parser.add_argument("--operators", default=".*", metavar="REGEX")
    parser.add_argument("--cflags", help="default: -O2 and -O0 in turn")
    parser.add_argument("--paths", nargs="+", default=native_isas(), help="others are emulated")
    parser.add_argument("--everywhere", action="store_true", help="run each case on every path")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave the cases here")
    parser.add_argument("--table", type=Path, metavar="PAGE", help="rewrite this page's table")
    parser.add_argument("--check-table", type=Path, metavar="PAGE", help="fail if it is stale")
    parser.add_argument("--spoil", action="store_true", help="show that wrong results are caught")
    return parser.parse_args()


def main():
    options = parse_options()
    with tempfile.TemporaryDirectory() as scratch:
        drawn = cases.draw(
            options.keep or Path(scratch), options.seed, options.count, options.operators
        )
        turns = {
            case.directory: options.seed + i // CASES_PER_MODEL for i, case in enumerate(drawn)
        }
        failed = batches.count_failures(partial(check, options, turns), drawn, CASES_PER_MODEL)
    operators = {case.operator for case in drawn}
    print(f"{len(drawn) - failed} of {len(drawn)} cases pass, in {len(operators)} operators")
    if failed:
        return 1
    if options.table:
        options.table.write_text(report.with_table(options.table.read_text(), drawn))
    if options.check_table and not report.is_current(options.check_table.read_text(), drawn):
        return f"{options.check_table} is stale: rewrite it with --table"
    return 0


if __name__ == "__main__":
    sys.exit(main())
