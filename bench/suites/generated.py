"""Seeded models that the kernels were not tuned on, and single operators."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from bench import machine
from bench.contestants import litert, mlgoc, ncnn, openvino
from bench.problem import Model, random_problem
from bench.race import race
from bench.report import Results, microseconds, percent, quotient, summary, table, times
from bench.settings import Settings
from bench.workspace import TENSORFLOW

MAKER = Path(__file__).with_name("make_tflite.py")
PEERS = {"litert": litert, "openvino": openvino, "ncnn": ncnn}


def run_unseen(settings: Settings) -> Results:
    return _run("unseen", settings)


def run_operators(settings: Settings) -> Results:
    peers = [peer for peer in settings.peers if peer == "litert"]
    return _run("operators", replace(settings, compilers=settings.compilers[:1], peers=peers))


def _run(suite: str, settings: Settings) -> Results:
    rows, speedups = {}, {}
    for file in sorted(TENSORFLOW.make(".", "python", "-P", MAKER, suite).glob("*.tflite")):
        if not settings.wants(file.stem):
            continue
        model = Model(file.stem, file)
        problem = random_problem(model)
        field = mlgoc.contestants(problem, file, settings)
        field += settings.entered(
            {name: partial(peer.contestants, problem, False) for name, peer in PEERS.items()}
        )
        standings = race(problem, field, settings)
        ours = standings.our_slowest()
        if speedup := quotient(standings.fastest_peer(), ours):
            speedups[model.name] = speedup
        work = model.multiply_adds
        at_peak = work / machine.peak(model.arithmetic, avx2_only=False) if work else None
        rows[model.name] = {
            "µs per run": model.name,
            **{k: microseconds(time) for k, time in standings.ours.items()},
            **{p.LABEL: microseconds(standings.peers.get(p.LABEL)) for p in PEERS.values()},
            "speed-up": times(speedup),
            "mlgoc of peak": percent(quotient(at_peak, ours)),
        }
    if not rows:
        return Results({})
    text = table([rows[name] for name in sorted(rows, key=lambda name: speedups.get(name, 0))])
    if speedups:
        text += f"\n\n{summary(speedups)}"
    return Results({suite: text}, speedups)
