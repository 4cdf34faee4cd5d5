"""Checks mlgoc against Arm's TOSA reference model, on cases from Arm's test generator.

Arm's verifier judges each result: integers exactly, floats within the specification's tolerances.
"""

import argparse
import re
import sys
import tempfile
from pathlib import Path

import cases
import numpy as np
import reference
import report
from elements import bits
from harness import Program, ToolError, lower
from targets import GCC

# Starting mlgoc and the C compiler costs more than compiling a case.
CASES_PER_MODEL = 20


def split_types(text):
    return re.findall(r"tensor<[^>]*>", text)


def merge(models):
    """One model that calls each of the given ones, with all their inputs and all their results."""
    functions, calls, arguments, results = [], [], {}, {}
    for index, model in enumerate(models):
        function = "\n".join(model.read_text().strip().splitlines()[1:-1])
        functions.append(
            function.replace(
                'sym_name = "main"', f'sym_name = "case{index}", sym_visibility = "private"'
            )
        )
        takes, gives = re.search(r"function_type = \((.*?)\) -> (.*?), \w+ = ", function).groups()
        inputs = {f"%in{index}_{i}": text for i, text in enumerate(split_types(takes))}
        outputs = {f"%out{index}_{i}": text for i, text in enumerate(split_types(gives))}
        call = f"call @case{index}({', '.join(inputs)}) : ({takes}) -> {gives}"
        calls.append(f"  {', '.join(outputs)} = {call}")
        arguments |= inputs
        results |= outputs
    parameters = ", ".join(f"{name}: {text}" for name, text in arguments.items())
    types = ", ".join(results.values())
    head = f"func.func @main({parameters}) -> ({types}) {{"
    return "\n".join([*functions, head, *calls, f"  return {', '.join(results)} : {types}", "}\n"])


def run_compiled(batch, options):
    """Returns each case's outputs."""
    model = merge([reference.deserialize(case.directory / "test.tosa") for case in batch])
    header = lower(model, batch[0].directory / f"batch{len(batch)}.h")
    descriptions = [case.description() for case in batch]
    inputs = [
        reference.load(case.directory / file)
        for case, description in zip(batch, descriptions, strict=True)
        for file in description["ifm_file"]
    ]
    [[outputs]] = Program([header], GCC.flags(*options.cflags.split())).run([[inputs]])
    outputs = iter(outputs)
    return [[next(outputs) for _ in description["ofm_file"]] for description in descriptions]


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


def failures(batch, options):
    """Yields each case that fails, and why."""
    try:
        results = run_compiled(batch, options)
    except ToolError as error:
        if len(batch) == 1:
            yield batch[0], error
            return
        middle = len(batch) // 2
        found = [*failures(batch[:middle], options), *failures(batch[middle:], options)]
        yield from found or [(batch[0], error)]
        return
    for case, outputs in zip(batch, results, strict=True):
        try:
            verify(case, list(map(spoil, outputs)) if options.spoil else outputs)
        except ToolError as error:
            yield case, error


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=1, help="cases per operator, type and round")
    parser.add_argument("--operators", default=".*", metavar="REGEX")
    parser.add_argument("--cflags", default="-O1", help="for gcc")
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
        failed = {}
        for start in range(0, len(drawn), CASES_PER_MODEL):
            for case, error in failures(drawn[start : start + CASES_PER_MODEL], options):
                print(f"FAIL {case.directory}: {error}", flush=True)
                failed[case] = error
    operators = {case.operator for case in drawn}
    print(f"{len(drawn) - len(failed)} of {len(drawn)} cases pass, in {len(operators)} operators")
    if failed:
        return 1
    if options.table:
        options.table.write_text(report.with_table(options.table.read_text(), drawn))
    if options.check_table and not report.is_current(options.check_table.read_text(), drawn):
        return f"{options.check_table} is stale: rewrite it with --table"
    return 0


if __name__ == "__main__":
    sys.exit(main())
