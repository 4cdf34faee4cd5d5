"""What a run of `mlgoc train` says of its result."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import geometric_mean as _geometric_mean

from .decisions import TARGETS, Decision
from .project import Program

LTO_NAMES = {"none": "without LTO", "thin": "with ThinLTO", "full": "with LTO"}


@dataclass(frozen=True)
class Effort:
    rounds: int
    seconds: float
    measurements: int

    def __str__(self) -> str:
        return f"{self.measurements:,} measurements in {self.seconds / 60:.1f} CPU minutes"


@dataclass(frozen=True)
class Row:
    program: Program
    usual: int
    starting: int
    trained: int


def geometric_mean(ratios: Iterable[float]) -> float:
    return round(_geometric_mean(ratios), 9)


def change(ratio: float) -> str:
    return f"{ratio - 1:+.2%}"


def setting_of(program: Program) -> str:
    return f"{TARGETS[program.target]} {LTO_NAMES[program.lto]}"


def _verdict(rows: Sequence[Row], has_start: bool) -> str:
    usual = geometric_mean(row.trained / row.usual for row in rows)
    starting = geometric_mean(row.trained / row.starting for row in rows)
    if usual >= 1:
        return "Training could not beat LLVM's default. Do not use this policy."
    verdict = f"The result is {1 - usual:.2%} smaller than with LLVM's default"
    if not has_start:
        return f"{verdict}."
    if starting >= 1:
        return f"{verdict}, but no smaller than with the starting policies."
    return f"{verdict}, and {1 - starting:.2%} smaller than with the starting policies."


def write_report(
    decision: Decision,
    rows: Sequence[Row],
    notes: Sequence[str],
    starting: Sequence[str],
    effort: Effort,
    seed: int,
    version: str,
) -> str:
    lines = [f"# A policy for {decision.name}", "", _verdict(rows, bool(starting)), *notes, ""]
    lines += [
        "| program | built for | files | default | starting | trained | change |",
        "|---|---|--:|--:|--:|--:|--:|",
    ]
    for row in rows:
        name = row.program.name.replace("|", "\\|")
        lines.append(
            f"| {name} | {setting_of(row.program)} | {len(row.program.units)} | {row.usual:,} | "
            f"{row.starting:,} | {row.trained:,} | {change(row.trained / row.usual)} |"
        )
    lines += [
        "",
        "Sizes are the read-only bytes of the programs that were trained on, without libraries,",
        f"from clang {version} and lld with `--gc-sections` and `--icf=all`.",
        f"Starting policies: {', '.join(starting) or 'none'}.",
        f"Training took {effort}. `--seed {seed} --rounds {effort.rounds}` repeats it.",
    ]
    left_out = sorted({reason for row in rows for reason in row.program.left_out})
    if left_out:
        lines += ["", "These files do not compile with clang, and were left out:", ""]
        lines += [f"    {reason}" for reason in left_out]
    return "\n".join(lines) + "\n"
