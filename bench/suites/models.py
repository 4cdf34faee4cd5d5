"""The corpus's trained models, against general runtimes and against the processor's peak."""

from dataclasses import dataclass
from statistics import median

from bench import machine
from bench.contestants import emx, iree, litert, mlgoc, onnxruntime
from bench.problem import Model, random_problem
from bench.race import Standings, race
from bench.report import Results, figure, mean, microseconds, percent, quotient, table, times
from bench.settings import Settings

GOAL = 2.0
TOY_MULTIPLY_ADDS = 10_000
# No one can double a peer that is near the peak. Past the first share, the second counts as GOAL.
PEER_NEAR_PEAK, OURS_NEAR_PEAK = 0.4, 0.8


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

    def at_the_limit(self) -> bool:
        ours, peer = map(self.share_of_peak, (self.standings.our_slowest(), self.runtime()))
        return (peer or 0) > PEER_NEAR_PEAK and (ours or 0) >= OURS_NEAR_PEAK


def corpus_models(settings: Settings) -> tuple[list[Model], list[str]]:
    """Those that the converter accepts, and the names of the others."""
    files = [
        file for file in settings.corpus_files("tflite/*/*.tflite") if settings.wants(file.stem)
    ]
    models = [Model(file.stem, file) for file in files]
    return [m for m in models if m.converts()], [m.name for m in models if not m.converts()]


def run(settings: Settings) -> Results:
    models, refused = corpus_models(settings)
    if not models:
        return Results({})
    native = [_race(model, settings, avx2_only=False) for model in models]
    blocks = {"models": _report(native, avx2_only=False)}
    if refused:
        blocks["models"] += f"\n\nThe converter cannot express these in TOSA: {', '.join(refused)}."
    if "emx" in settings.peers:
        blocks["emx"] = table([_emx_row(o) for o in native if emx.LABEL in o.standings.peers])
    if settings.forced_isas and "AVX2" in machine.isas():
        held = [_race(model, settings, avx2_only=True) for model in models]
        blocks["models on avx2"] = _report(held, avx2_only=True)
    return Results(blocks, _speedups(native))


def _race(model: Model, settings: Settings, avx2_only: bool) -> Outcome:
    problem = random_problem(model)
    trap = avx2_only and machine.has("cpuid_fault")
    field = mlgoc.contestants(problem, model.tosa(), settings, "AVX2" if avx2_only else "")
    field += settings.entered(
        {
            "litert": lambda: litert.contestants(problem, trap),
            "onnxruntime": lambda: onnxruntime.contestants(problem, trap),
            "iree": lambda: iree.contestants(problem, model.tosa(), avx2_only),
            "emx": lambda: [] if avx2_only else emx.contestants(problem),
        }
    )
    return Outcome(model, race(problem, field, settings), machine.peak(model.arithmetic, avx2_only))


def _speedups(outcomes: list[Outcome]) -> dict[str, float]:
    return {o.model.name: speedup for o in outcomes if (speedup := o.speedup())}


def _row(outcome: Outcome) -> dict[str, str]:
    standings = outcome.standings
    shown = {k: v for k, v in standings.peers.items() if k not in (emx.LABEL, emx.TUNED_LABEL)}
    return {
        "µs per run": outcome.model.name,
        **{label: microseconds(time) for label, time in (standings.ours | shown).items()},
        "speed-up": times(outcome.speedup()) + ("†" if outcome.at_the_limit() else ""),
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
        limited = {o.model.name for o in outcomes if o.at_the_limit()}
        counted = [max(x, GOAL) if name in limited else x for name, x in speedups.items()]
        sizeable = _speedups([o for o in outcomes if o.model.multiply_adds > TOY_MULTIPLY_ADDS])
        slower = [name for name, x in speedups.items() if x < 1]
        lines += [
            f"Geometric mean of {len(speedups)} models: **{times(mean(speedups.values()))}**, "
            f"or {times(mean(counted))} with † counted as {GOAL:g}x.",
            f"Without the toy models, where a runtime's call is all the cost: "
            f"{times(mean(sizeable.values()))}.",
            f"Slower than the fastest peer: {', '.join(slower) or 'none'}.",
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
