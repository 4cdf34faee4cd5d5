"""Tree ensembles, one row at a time."""

from dataclasses import replace
from pathlib import Path
from typing import cast

import numpy as np

from bench.contestants import mlgoc, onnxruntime, tree_compilers
from bench.contestants.tree_compilers import MAKER, VENV
from bench.problem import FLOAT_TOLERANCE, Array, Model, Problem
from bench.race import race
from bench.report import Results, microseconds, quotient, summary, table, times
from bench.settings import Settings
from bench.suites.real import describe
from bench.workspace import Failure

COUNTS = {
    "lightgbm": [30, 100, 1000],
    "xgboost": [30, 100, 300],
    "boosting": [100, 1000],
    "forest": [30],
}


def _problem(name: str, folder: Path, settings: Settings) -> Problem:
    """Every contestant must give the training library's own answers."""
    with np.load(folder / "rows.npz") as stored:
        rows, expected = stored["rows"], stored["expected"]

    def check(outputs: Array, ours: bool) -> None:
        error = np.abs(outputs - expected).mean() / expected.std()
        if not error <= FLOAT_TOLERANCE:
            raise Failure(f"outputs are off by {error:.2g} of their spread")

    model = replace(describe(folder / "model.onnx", [], settings), name=name)
    return Problem(cast(Model, model), [rows[:, np.newaxis]], check)


def _measure(name: str, folder: Path, settings: Settings) -> tuple[dict[str, str], float | None]:
    problem, file = _problem(name, folder, settings), folder / "model.onnx"
    field = mlgoc.contestants(problem, file, settings) + settings.entered(
        {
            "onnxruntime": lambda: onnxruntime.contestants(problem, False),
            "tl2cgen": lambda: tree_compilers.tl2cgen(problem, folder),
            "lleaves": lambda: tree_compilers.lleaves(problem, folder),
        }
    )
    standings = race(problem, field, settings)
    speedup = quotient(standings.fastest_peer(), standings.our_slowest())
    cells = {
        label: microseconds(time) for label, time in (standings.ours | standings.peers).items()
    }
    return {"µs per row": name, **cells, "speed-up": times(speedup)}, speedup


def run(settings: Settings) -> Results:
    rows, speedups = [], {}
    for library, counts in COUNTS.items():
        for count in counts:
            if not settings.wants(name := f"{library}_{count}"):
                continue
            folder = VENV.make(".", "python", "-P", MAKER, "train", library, str(count))
            row, speedup = _measure(name, folder, settings)
            rows.append(row)
            if speedup:
                speedups[name] = speedup
    if not rows:
        return Results({})
    block = f"{table(rows)}\n\n{summary(speedups)}" if speedups else table(rows)
    return Results({"trees": block}, speedups)
