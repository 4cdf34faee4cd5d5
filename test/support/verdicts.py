"""Judges model files against known results, many to a program.

A model passes, is refused with a message, or is wrong. A crash or a hang counts as wrong.
"""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from batches import failures
from harness import Program, ToolError
from targets import TCC

PASSED, REFUSED, WRONG = "passed", "refused", "wrong"
BATCH_SIZE = 40
TIME_LIMIT = 120


@dataclass
class Case:
    name: str
    path: Path
    runs: list  # of one instance; each is (inputs, expected outputs), as dicts by name
    rtol: float = 0.0
    atol: float = 0.0
    options: tuple = ()


def mismatch(actual, expected, rtol, atol):
    """Integers must be equal, and floats close. NaNs and infinities must be the same."""
    if actual.shape != expected.shape or actual.dtype != expected.dtype:
        return f"got {actual.dtype}{actual.shape}, expected {expected.dtype}{expected.shape}"
    if expected.dtype.kind in "biu":
        right = actual == expected
    else:
        with np.errstate(all="ignore"):
            wide = actual.astype(np.float64), expected.astype(np.float64)
            right = np.isclose(*wide, rtol, atol, equal_nan=True)
    wrong = np.flatnonzero(~right)
    if not len(wrong):
        return None
    got, wanted = actual.flat[wrong[0]], expected.flat[wrong[0]]
    return f"{len(wrong)} of {actual.size} differ; at {wrong[0]} got {got!s}, expected {wanted!s}"


def complaint(case, signature, results):
    names = [tensor.name for tensor in signature.outputs]
    for run, ((_, expected), outputs) in enumerate(zip(case.runs, results, strict=True)):
        if sorted(names) != sorted(expected):
            return f"the outputs are {names}, expected {list(expected)}"
        for name, actual in zip(names, outputs, strict=True):
            if found := mismatch(actual, expected[name], case.rtol, case.atol):
                return f"run {run}, output {name}: {found}"
    return None


def try_lowering(case, header):
    """The verdict, if mlgoc does not write the header."""
    command = ["mlgoc", case.path, "-o", header, "--name", header.stem, *case.options]
    try:
        done = subprocess.run(command, capture_output=True, timeout=TIME_LIMIT, check=False)
    except subprocess.TimeoutExpired:
        return WRONG, "mlgoc hangs"
    message = done.stderr.decode(errors="replace").strip()
    # mlgoc turns its own faults into errors, which are still no refusals.
    if done.returncode == 1 and not re.search("internal error|crashed", message):
        return REFUSED, message.replace(f"{case.path}: ", "")
    return (WRONG, f"mlgoc exits with {done.returncode}: {message}") if done.returncode else None


def judge(cases, directory, target=TCC):
    """Yields (case, verdict, message) for each case, a batch at a time."""

    def run(batch):
        try:
            program = Program([header for _, header in batch], target)
            results = program.run([[inputs for inputs, _ in case.runs] for case, _ in batch])
        except (ToolError, ValueError) as error:
            if len(batch) > 1:
                raise ToolError from error
            return [(batch[0][0], str(error))]
        parts = zip(batch, program.signatures, results, strict=True)
        return [(case, complaint(case, *outcome)) for (case, _), *outcome in parts]

    directory.mkdir(parents=True, exist_ok=True)
    for start in range(0, len(cases), BATCH_SIZE):
        lowered = []
        for index, case in enumerate(cases[start : start + BATCH_SIZE]):
            header = directory / f"m{index}.h"
            if verdict := try_lowering(case, header):
                yield case, *verdict
            else:
                lowered.append((case, header))
        for case, message in failures(run, lowered) if lowered else ():
            yield case, WRONG if message else PASSED, message or ""
