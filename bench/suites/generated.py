"""Seeded models that the kernels were not tuned on, and single operators, against LiteRT."""

import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

from bench import machine
from bench.contestants import litert, mlgoc
from bench.problem import Model, random_problem
from bench.race import race
from bench.report import Results, mean, microseconds, percent, quotient, table, times
from bench.settings import Settings
from bench.workspace import TENSORFLOW

MAKER = Path(__file__).with_name("make_tflite.py")


def run_unseen(settings: Settings) -> Results:
    return _run("unseen", settings)


def run_operators(settings: Settings) -> Results:
    return _run("operators", replace(settings, compilers=settings.compilers[:1]))


def _run(suite: str, settings: Settings) -> Results:
    rows, speedups = {}, {}
    for file in sorted(TENSORFLOW.make(".", "python", "-P", MAKER, suite).glob("*.tflite")):
        if not settings.wants(file.stem):
            continue
        model = Model(file.stem, file)
        if not model.converts():
            print(f"{model.name}: the converter cannot express it in TOSA", file=sys.stderr)
            continue
        problem = random_problem(model)
        field = mlgoc.contestants(problem, model.tosa(), settings)
        field += settings.entered({"litert": partial(litert.contestants, problem, False)})
        standings = race(problem, field, settings)
        ours = standings.our_slowest()
        if speedup := quotient(standings.fastest_peer(), ours):
            speedups[model.name] = speedup
        work = model.multiply_adds
        at_peak = work / machine.peak(model.arithmetic, avx2_only=False) if work else None
        rows[model.name] = {
            "µs per run": model.name,
            **{k: microseconds(time) for k, time in (standings.ours | standings.peers).items()},
            "speed-up": times(speedup),
            "mlgoc of peak": percent(quotient(at_peak, ours)),
        }
    if not rows:
        return Results({})
    text = table([rows[name] for name in sorted(rows, key=lambda name: speedups.get(name, 0))])
    if speedups:
        text += f"\n\nGeometric mean of {len(speedups)}: **{times(mean(speedups.values()))}**."
    return Results({suite: text}, speedups)
