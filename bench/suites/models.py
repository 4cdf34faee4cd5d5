"""The corpus's trained models, against general runtimes and against the processor's peak."""

from dataclasses import dataclass
from statistics import median

from bench import machine
from bench.contestants import emx, iree, litert, mlgoc, ncnn, onnxruntime, openvino
from bench.problem import Model, Problem, random_problem
from bench.race import Contestant, Standings, race
from bench.report import (
    Results,
    averages,
    bullet,
    figure,
    microseconds,
    percent,
    quotient,
    slower,
    table,
    times,
)
from bench.settings import Settings

TOY_MULTIPLY_ADDS = 10_000  # below this, the call of a runtime is all its cost
RUNTIMES = [peer.LABEL for peer in (litert, onnxruntime, openvino, ncnn, iree)]


@dataclass(frozen=True)
class Outcome:
    model: Model
    standings: Standings
    peak: float

    def runtime(self) -> float | None:
        return self.standings.fastest_peer(but=(emx.LABEL, emx.TUNED_LABEL))

    def speedup(self) -> float | None:
        return quotient(self.runtime(), self.standings.our_slowest())

    def share_of_peak(self, nanoseconds: float | None) -> float | None:
        return quotient(self.model.multiply_adds / self.peak, nanoseconds)


def corpus_models(settings: Settings) -> list[Model]:
    files = settings.corpus_files("tflite/*/*.tflite")
    return [Model(file.stem, file) for file in files if settings.wants(file.stem)]


def run(settings: Settings) -> Results:
    models = corpus_models(settings)
    if not models:
        return Results({})
    native = [_race(model, settings, avx2_only=False) for model in models]
    blocks, held = {"models": _report(native, avx2_only=False)}, []
    if "emx" in settings.peers:
        blocks["emx"] = table([_emx_row(o) for o in native if o.standings.peers.get(emx.LABEL)])
    if "AVX512" not in machine.isas():
        blocks["models on avx2"] = "The table above uses no wider instruction set."
    elif settings.forced_isas:
        held = [_race(model, settings, avx2_only=True) for model in models]
        blocks["models on avx2"] = _report(held, avx2_only=True)
    speedups = _speedups(native)
    return Results(
        blocks, speedups, {"models headline": _headline(native, held)} if speedups else {}
    )


def _headline(native: list[Outcome], held: list[Outcome]) -> str:
    speedups = _speedups(native)
    peers = [label for label in RUNTIMES if any(o.standings.peers.get(label) for o in native)]
    listed = " and ".join(", ".join(peers).rsplit(", ", 1))
    text = (
        f"- **Models**: on {len(speedups)} from MLPerf Tiny and TFLite Micro, mlgoc's speed over "
        f"the fastest of {listed} has {averages(speedups)}, on {machine.name()}. It is the slower "
        f"on {len(slower(speedups))}, and its worst is {times(min(speedups.values()))}."
    )
    return bullet(text + (f" Held to AVX2: {averages(_speedups(held))}." if held else ""))


def runtimes(problem: Problem, settings: Settings, avx2_only: bool = False) -> list[Contestant]:
    trap = avx2_only and machine.has("cpuid_fault")
    return settings.entered(
        {
            "litert": lambda: litert.contestants(problem, trap),
            "onnxruntime": lambda: onnxruntime.contestants(problem, trap),
            "openvino": lambda: openvino.contestants(problem, trap),
            "ncnn": lambda: ncnn.contestants(problem, trap),
            "iree": lambda: iree.contestants(problem, avx2_only),
        }
    )


def _race(model: Model, settings: Settings, avx2_only: bool) -> Outcome:
    problem = random_problem(model)
    field = mlgoc.contestants(problem, model.file, settings, "AVX2" if avx2_only else "")
    field += runtimes(problem, settings, avx2_only)
    field += settings.entered({"emx": lambda: [] if avx2_only else emx.contestants(problem)})
    return Outcome(model, race(problem, field, settings), machine.peak(model.arithmetic, avx2_only))


def _speedups(outcomes: list[Outcome]) -> dict[str, float]:
    """Without the toy models."""
    sizeable = [o for o in outcomes if o.model.multiply_adds > TOY_MULTIPLY_ADDS]
    return {o.model.name: speedup for o in sizeable if (speedup := o.speedup())}


def _row(outcome: Outcome) -> dict[str, str]:
    standings = outcome.standings
    shown = {label: standings.peers.get(label) for label in RUNTIMES}
    return {
        "µs per run": outcome.model.name,
        **{label: microseconds(time) for label, time in (standings.ours | shown).items()},
        "speed-up": times(outcome.speedup()),
        "mlgoc of peak": percent(outcome.share_of_peak(standings.our_slowest())),
        "peer of peak": percent(outcome.share_of_peak(outcome.runtime())),
    }


def _report(outcomes: list[Outcome], avx2_only: bool) -> str:
    peaks = [
        f"{figure(median(o.peak for o in outcomes if o.model.arithmetic == kind))} in {kind}"
        for kind in sorted({o.model.arithmetic for o in outcomes})
    ]
    lines = [table(list(map(_row, outcomes))), ""]
    lines.append(f"Peak multiply-adds per nanosecond: {' and '.join(peaks)}.")
    if speedups := _speedups(outcomes):
        lines += [
            f"Of the {len(speedups)} models that are not toys: {averages(speedups)}.",
            f"Slower than the fastest peer: {', '.join(slower(speedups)) or 'none'}.",
        ]
    if avx2_only and not machine.has("cpuid_fault"):
        lines.append("This processor cannot trap CPUID: of the peers, only IREE was held to AVX2.")
    return "\n".join(lines)


def _emx_row(outcome: Outcome) -> dict[str, str]:
    ours = outcome.standings.our_slowest()
    row = {"µs per run": outcome.model.name}
    for label in (emx.LABEL, emx.TUNED_LABEL):
        row[label] = microseconds(outcome.standings.peers[label])
        row[f"{label} / mlgoc"] = times(quotient(outcome.standings.peers[label], ours))
    return row
