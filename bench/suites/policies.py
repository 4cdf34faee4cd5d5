"""The MLGO policies on queries recorded from a compiler, and what it costs to build them."""

from pathlib import Path
from tempfile import TemporaryDirectory

from bench import machine
from bench.contestants import iree, litert, loops, mlgoc, xla
from bench.problem import Problem, policy_problem
from bench.race import Standings, race
from bench.report import Results, bullet, figure, microseconds, quotient, seconds, table, times
from bench.settings import Settings
from bench.workspace import OLD_TENSORFLOW, Failure, cost

TRACES = {"inliner-35": "inliner", "eviction": "eviction", "inliner-llvm12": "inliner"}


def run(settings: Settings) -> Results:
    standings, build_rows = {}, []
    for name in filter(settings.wants, TRACES):
        [folder] = settings.corpus_files(f"policies/{name}")
        problem = policy_problem(folder, settings.corpus / "traces" / f"{TRACES[name]}.npz")
        standings[name] = _race(problem, folder, settings)
        build_rows.append(_build_costs(problem, folder, settings))
    if not standings:
        return Results({})

    speedups = {
        name: quotient(each.fastest_peer(), each.our_slowest("mlgoc"))
        for name, each in standings.items()
    }
    any_one = next(iter(standings.values()))

    def row(label: str) -> dict[str, str]:
        cells = {name: microseconds((s.ours | s.peers)[label]) for name, s in standings.items()}
        return {"µs per decision": label} | cells

    rows = [row(label) for label in any_one.ours | any_one.peers if not label.startswith("forced")]
    verdict = {name: f"**{times(speedup)}**" for name, speedup in speedups.items()}
    rows.append({"µs per decision": "**fastest peer / slowest mlgoc**"} | verdict)
    blocks = {"policies": table(rows), "policy builds": table(build_rows)}
    if settings.forced_isas:
        blocks["policies by isa"] = table([row(x) for x in any_one.ours if x.startswith("forced")])
    known = {name: speedup for name, speedup in speedups.items() if speedup}
    return Results(blocks, known, _headline(standings, known))


def _headline(standings: dict[str, Standings], speedups: dict[str, float]) -> dict[str, str]:
    if not {"inliner-35", "eviction"} <= set(speedups):
        return {}
    inliner = standings["inliner-35"]
    inlining, eviction = times(speedups["inliner-35"]), times(speedups["eviction"])
    text = (
        f"- **Policies**, at plain `-O2`: {inlining} the fastest of LiteRT, XLA AOT and IREE on a "
        f"production-shaped inliner, at {microseconds(inliner.our_slowest('mlgoc'))} µs a "
        f"decision, and {eviction} on eviction, on {machine.name()}."
    )
    if "AVX512" in machine.isas() and (held := inliner.our_slowest("forced AVX2")):
        text += f" Held to AVX2, the inliner takes {microseconds(held)} µs."
    return {"policies headline": bullet(text)}


def _race(problem: Problem, folder: Path, settings: Settings) -> Standings:
    tosa, converted = folder / "model.mlir", problem.model.tosa()
    field = mlgoc.contestants(problem, tosa, settings, prefix="mlgoc from model.mlir,")
    field += mlgoc.contestants(problem, converted, settings, prefix="mlgoc from the converter,")
    for isa in machine.isas() if settings.forced_isas else []:
        field += mlgoc.contestants(problem, converted, settings, isa, f"forced {isa},")
    field += settings.entered(
        {
            "litert": lambda: litert.contestants(problem, avx2_only=False),
            "xla": lambda: xla.contestants(problem, folder / "saved_model"),
            # IREE's TOSA front end refuses casts to i64, so stock MLIR takes that first step.
            "iree": lambda: iree.contestants(problem, False, loops.to_linalg(tosa)),
            "loops": lambda: loops.contestants(problem, tosa),
        }
    )
    return race(problem, field, settings)


def _build_costs(problem: Problem, folder: Path, settings: Settings) -> dict[str, str]:
    row = {"policy": folder.name}
    with TemporaryDirectory() as temporary:
        at = Path(temporary)

        def kilobytes(name: str) -> str:
            return figure((at / name).stat().st_size / 1000, " kB")

        try:
            command = mlgoc.lower_command(settings, problem.model.tosa())
            row["mlgoc"] = seconds(cost(*command, directory=at, repeats=3).seconds)
            for cc in settings.compilers:
                words = mlgoc.compile_words(at / mlgoc.HEADER)
                row[cc] = seconds(cost(cc, "-c", *words, directory=at).seconds)
                row[f"{cc} object"] = kilobytes("model.o")
        except Failure as failure:
            settings.note_failure(f"{folder.name}, build costs", failure, ours=True)
        if "xla" in settings.peers:
            command = [OLD_TENSORFLOW.tool(xla.TOOL), *xla.arguments(folder / "saved_model")]
            row["XLA AOT 2.19"] = seconds(cost(*command, directory=at).seconds)
            row["XLA's object"] = kilobytes("model.o")
    return row
