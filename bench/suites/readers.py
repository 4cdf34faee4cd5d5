"""Whether a policy is as fast when mlgoc reads its .tflite as when it reads its TOSA."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.contestants import mlgoc
from bench.problem import policy_problem
from bench.race import race
from bench.report import Results, microseconds, quotient, seconds, table, times
from bench.settings import Settings
from bench.suites.policies import TRACES
from bench.workspace import cost

FILES = ("model.mlir", "model.tflite")


def _row(name: str, settings: Settings) -> dict[str, str]:
    [folder] = settings.corpus_files(f"policies/{name}")
    exact = policy_problem(folder, settings.corpus / "traces" / f"{TRACES[name]}.npz")
    # The two files put a NaN in different buckets, so they are checked as a peer is.
    problem = replace(exact, check=lambda outputs, ours: exact.check(outputs, False))
    field = [c for f in FILES for c in mlgoc.contestants(problem, folder / f, settings, prefix=f)]
    standings = race(problem, field, settings)
    with TemporaryDirectory() as at:
        command = mlgoc.lower_command(settings, folder / "model.tflite")
        lowering = cost(*command, directory=Path(at), repeats=3).seconds
    tosa, tflite = map(standings.our_slowest, FILES)
    return {
        "µs per decision": name,
        "`model.mlir`": microseconds(tosa),
        "`model.tflite`": microseconds(tflite),
        "ratio": times(quotient(tflite, tosa)),
        "lowering the `.tflite`": seconds(lowering),
    }


def run(settings: Settings) -> Results:
    rows = [_row(name, settings) for name in filter(settings.wants, TRACES)]
    return Results({"policies by format": table(rows)} if rows else {})
