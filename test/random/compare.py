"""Compiles seeded random graphs with the rewrites on and off, and compares every bit.

The optimised header runs on each instruction-set path of this CPU. The unoptimised one is also
compared with the reference model, where TOSA gives one answer. A failing graph stays in SCRATCH.
"""

import argparse
import sys
from collections import Counter
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path

import batches
import convolutions
import layouts
import networks
import numpy as np
import policies
import pruned
import quantized
import reference
import rowwise
import stored
import towers
import trees
from draft import Draft
from harness import UNFUSED, UNOPTIMISED, Program, ToolError, differences, lower
from in_profile import InProfile
from targets import TCC, find_path, flags_in_turn, native_isas

FAMILIES = {
    family.__name__: family
    for family in (
        *(policies.counts, policies.policies, policies.layers),
        *(layouts.views, layouts.concats, layouts.arithmetic),
        *(convolutions.convolutions, convolutions.depthwise),
        *(convolutions.transposed, convolutions.pools, quantized.quantized, quantized.byte_kernels),
        *(networks.networks, networks.winograd, trees.trees, pruned.pruned, towers.towers),
        *(stored.stored, quantized.byte_squares, rowwise.rows, rowwise.sweeps),
    )
}
EDGE_SHARES = [0.0, 0.0, 0.0, 0.003, 0.05, 0.3, 1.0]  # of each run's input values
GRAPHS_PER_MODEL = 22
AGREE, DIFFER = "agree with the reference model", "differ from it"


@dataclass(frozen=True)
class Sample:
    name: str
    text: str
    runs: list
    is_approximate: bool


def draw_sample(family, seed, kind=Draft):
    draft = kind(np.random.default_rng([seed, *family.encode()]))
    FAMILIES[family](draft)
    runs = [draft.draw_inputs(edges) for edges in EDGE_SHARES]
    return Sample(f"{family}{seed}", draft.mlir(*draft.results), runs, draft.is_approximate)


def reference_verdict(name, outputs, scratch):
    """AGREE or DIFFER for the first run, or why TOSA gives it no one answer."""
    sample = draw_sample(*name, InProfile)
    if sample.is_approximate:
        return "approximate"
    model = scratch / f"{sample.name}-in-profile.mlir"
    model.write_text(sample.text)
    try:
        expected = reference.run(reference.serialize(model), sample.runs[0], len(outputs))
    except reference.NoAnswer as reason:
        return str(reason)
    return AGREE if all(map(reference.agrees, outputs, expected)) else DIFFER


def choose_target(isa, turn, options):
    """The compilers take turns, so that each meets every path at half the cost."""
    target = find_path(isa, clang=turn % 2).flags(*flags_in_turn(turn, options.cflags))
    return target.sanitized() if options.sanitize else target


def compare(options, verdicts, names):
    """Returns complaints about the graphs of these names, and notes the reference's verdicts."""
    samples = [draw_sample(*name) for name in names]
    texts = [sample.text for sample in samples]
    stem = samples[0].name + (f"_and_{len(samples) - 1}" if samples[1:] else "")
    model, mode = batches.merge(texts), f"--optimize={options.optimize}"
    arithmetic = [UNFUSED] if names[0][1] % 4 == 3 else []  # by the seed, so a repeat has it too
    same = [*arithmetic, *(["--convolution=direct"] if options.optimize == "size" else [])]
    plain = lower(model, options.scratch / "plain" / f"{stem}.h", UNOPTIMISED, *same)
    runs = [list(chain(*run)) for run in zip(*(sample.runs for sample in samples), strict=True)]
    [expected] = Program([plain], TCC).run([runs])
    for turn, isa in enumerate(options.isas, names[0][1] // 2):
        target = choose_target(isa, turn, options)
        fast = lower(model, options.scratch / f"{stem}.h", mode, *arithmetic, *target.options)
        [actual] = Program([fast], target).run([runs])
        if difference := next(differences(actual, expected), None):
            raise ToolError(f"{fast.with_suffix('.mlir')}: {target}: {difference}")
    for name, outputs in zip(names, batches.split_outputs(texts, expected[0]), strict=True):
        verdicts[name] = reference_verdict(name, outputs, options.scratch)
    wrong = [name for name in names if verdicts[name] == DIFFER]
    return [f"{family}{seed}: not as the reference model" for family, seed in wrong]


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scratch", type=Path)
    parser.add_argument("families", nargs="*", default=list(FAMILIES), help=", ".join(FAMILIES))
    parser.add_argument("--seed", type=int, default=0, help="of each family's first graph")
    parser.add_argument("--count", type=int, default=10, help="graphs of each family")
    parser.add_argument("--optimize", choices=["speed", "size"], default="speed")
    parser.add_argument("--cflags", help="default: -O2 and -O0 in turn")
    parser.add_argument("--isas", nargs="+", default=native_isas(), help="others are emulated")
    parser.add_argument("--sanitize", action="store_true", help="run under ASan and UBSan")
    return parser.parse_args()


def main():
    options = parse_options()
    seeds = range(options.seed, options.seed + options.count)
    names = [(family, seed) for seed in seeds for family in options.families]
    verdicts = {}
    failures = batches.count_failures(partial(compare, options, verdicts), names, GRAPHS_PER_MODEL)
    counts = [f"{count} {verdict}" for verdict, count in Counter(verdicts.values()).most_common()]
    print(f"{len(names)} graphs, {failures} failures:", ", ".join(counts))
    return failures > 0


if __name__ == "__main__":
    sys.exit(main())
