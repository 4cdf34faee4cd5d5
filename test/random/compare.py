"""Compiles seeded random graphs with the rewrites on and off, and compares every bit.

The optimised header runs on each instruction-set path of this CPU. The unoptimised one is also
compared with the reference model, where that has an answer. A failing graph stays in SCRATCH.
"""

import argparse
import sys
from dataclasses import dataclass
from pathlib import Path

import convolutions
import layouts
import numpy as np
import policies
import reference
from draft import Draft
from harness import UNOPTIMISED, Program, ToolError, differences, lower
from targets import AARCH64, CLANG, GCC, TCC, native_isas

FAMILIES = {
    family.__name__: family
    for family in (
        *(policies.counts, policies.policies, policies.layers),
        *(layouts.views, layouts.concats, layouts.arithmetic),
        *(convolutions.convolutions, convolutions.depthwise),
        *(convolutions.transposed, convolutions.pools),
    )
}
EDGE_SHARES = [0.0, 0.0, 0.0, 0.003, 0.05, 0.3, 1.0]  # of each run's input values
GRAPHS_PER_PROGRAM = 25


@dataclass(frozen=True)
class Sample:
    name: str
    text: str
    runs: list
    is_approximate: bool


def draw_sample(family, seed):
    draft = Draft(np.random.default_rng([seed, *family.encode()]))
    FAMILIES[family](draft)
    runs = [draft.draw_inputs(edges) for edges in EDGE_SHARES]
    return Sample(f"{family}{seed}", draft.mlir(*draft.results), runs, draft.is_approximate)


def reference_verdict(sample, model, outputs):
    """Whether the first run agrees with the reference model, or None if that cannot say."""
    if sample.is_approximate:
        return None
    try:
        expected = reference.run(reference.serialize(model), sample.runs[0], len(outputs))
    except ToolError:
        return None
    return all(map(reference.agrees, outputs, expected))


def compare(samples, targets, options):
    """Returns the complaints, and the reference model's verdict on each graph."""
    plain = [lower(s.text, options.scratch / "plain" / f"{s.name}.h", UNOPTIMISED) for s in samples]
    mode = f"--optimize={options.optimize}"
    fast = [lower(s.text, options.scratch / f"{s.name}.h", mode) for s in samples]
    runs = [sample.runs for sample in samples]
    expected = Program(plain, TCC).run(runs)
    complaints, verdicts = [], []
    for target in targets:
        for header, *pair in zip(fast, Program(fast, target).run(runs), expected, strict=True):
            if difference := next(differences(*pair), None):
                complaints.append(f"{header.with_suffix('.mlir')}: {target}: {difference}")
    for sample, header, results in zip(samples, plain, expected, strict=True):
        verdicts.append(reference_verdict(sample, header.with_suffix(".mlir"), results[0]))
        if verdicts[-1] is False:
            complaints.append(f"{header.with_suffix('.mlir')}: not as the reference model")
    return complaints, verdicts


def compare_or_split(samples, targets, options):
    """A tool that fails takes its whole program down, so looks for the graph at fault."""
    try:
        return compare(samples, targets, options)
    except ToolError as error:
        if len(samples) == 1:
            return [f"{samples[0].name}: {error}"], []
        halves = samples[: len(samples) // 2], samples[len(samples) // 2 :]
        first, second = (compare_or_split(half, targets, options) for half in halves)
        return first[0] + second[0] or [str(error)], first[1] + second[1]


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scratch", type=Path)
    parser.add_argument("families", nargs="*", default=list(FAMILIES), help=", ".join(FAMILIES))
    parser.add_argument("--seed", type=int, default=0, help="of each family's first graph")
    parser.add_argument("--count", type=int, default=10, help="graphs of each family")
    parser.add_argument("--optimize", choices=["speed", "size"], default="speed")
    parser.add_argument("--cflags", default="-O1")
    parser.add_argument("--isas", nargs="+", default=native_isas(), help="NEON runs under qemu")
    parser.add_argument("--sanitize", action="store_true", help="run under ASan and UBSan")
    return parser.parse_args()


def choose_target(isa, turn, options):
    """The compilers take turns, so that each meets every path at half the cost."""
    if isa == "NEON":
        return AARCH64.flags(*options.cflags.split()).isa(isa)
    target = (GCC, CLANG)[turn % 2].flags(*options.cflags.split()).isa(isa)
    return target.sanitized() if options.sanitize else target


def main():
    options = parse_options()
    seeds = range(options.seed, options.seed + options.count)
    names = [(family, seed) for seed in seeds for family in options.families]
    failures, judged = 0, 0
    for turn, start in enumerate(range(0, len(names), GRAPHS_PER_PROGRAM)):
        samples = [draw_sample(*name) for name in names[start : start + GRAPHS_PER_PROGRAM]]
        targets = [choose_target(isa, turn + i, options) for i, isa in enumerate(options.isas)]
        complaints, verdicts = compare_or_split(samples, targets, options)
        print("".join(f"FAIL {complaint}\n" for complaint in complaints), end="", flush=True)
        failures += len(complaints)
        judged += verdicts.count(True)
    print(f"{len(names)} graphs, {failures} failures, {judged} agree with the reference model")
    return failures > 0


if __name__ == "__main__":
    sys.exit(main())
