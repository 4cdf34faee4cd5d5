"""Builds one set of models in many ways, and checks that every build gives the same bits.

The models are the operator tests, the policies in models/, random graphs of each family, and every
float function over a tensor long enough to vectorise. Inputs run from ordinary values to any bits.
Warnings are errors in every build.
"""

import argparse
import re
import sys
from functools import cache
from pathlib import Path

import numpy as np
from elements import random_bits, random_values
from graph import Graph
from harness import UNFUSED, Program, ToolError, differences, lower
from run_model import parse_options, read_sections
from targets import (
    AARCH64,
    CLANG,
    CLANG_AARCH64,
    CLANGXX,
    GCC,
    GXX,
    S390X,
    TCC,
    native_isas,
    newer_isas,
    other_paths,
    with_processor,
)

sys.path.append(str(Path(__file__).resolve().parent.with_name("random")))
import compare
from draft import TRANSCENDENTAL

TESTS = Path(__file__).resolve().parent.parent

# All that invites a compiler to fuse a product with a sum.
CONTRACT = "-ffp-contract=fast"
EAGER = ("-march=native", CONTRACT)
# With these a header needs no attributes, and the compiler vectorises the plain C as widely.
PROMISES = {
    "AVX_VNNI": ["-march=haswell", "-mavxvnni"],
    "AVX512": ["-march=skylake-avx512", "-mprefer-vector-width=512"],
    "AVX512_VNNI": ["-march=cascadelake"],
}
# Flags that let a compiler assume more of floats than IEEE 754 says. Some also flush subnormals.
LOOSE = {
    "fast-math": ["-ffast-math"],
    "unsafe": ["-funsafe-math-optimizations"],
    "associative": ["-fassociative-math", "-fno-signed-zeros", "-fno-trapping-math"],
    "reciprocal": ["-freciprocal-math"],
    "finite": ["-ffinite-math-only"],
}
CLANG_LOOSE = {
    "fast-model": ["-ffp-model=fast"],
    "no-nans": ["-fno-honor-nans"],
    "no-infinities": ["-fno-honor-infinities"],
}
INTEL = ["-masm=intel"] if "SSE2" in native_isas() else []
COMPILERS = {"gcc": GCC, "clang": CLANG}


def all_targets():
    targets = {
        "g++": GXX,
        "clang++": CLANGXX,
        "g++-fast-math": GXX.flags("-O1", "-ffast-math"),
        "aarch64-PLAIN": AARCH64.flags("-O2").isa("PLAIN"),
        "aarch64-fast-math": AARCH64.flags("-O2", "-ffast-math"),
        "clang-aarch64-fast-math": CLANG_AARCH64.flags("-O2", "-ffast-math"),
        "s390x": S390X.flags("-O2"),
        "s390x-c99": S390X.flags("-O1", "-std=c99"),  # evaluates float expressions as double
    }
    for name, compiler in COMPILERS.items():
        for path, target in other_paths(clang=compiler is CLANG).items():
            targets[f"{name}-{path}"] = target.flags("-O3" if path == "HELIUM" else "-O2")
        targets[f"{name}-sanitized"] = compiler.sanitized()
        targets[f"{name}-native"] = compiler.flags("-O3", *EAGER)
        targets |= {f"{name}-O{level}": compiler.flags(f"-O{level}") for level in "0123sg"}
        targets[f"{name}-reckless"] = compiler.flags("-O3", *EAGER, "-ffast-math", *INTEL)
        for kind, flags in (LOOSE | CLANG_LOOSE if compiler is CLANG else LOOSE).items():
            targets[f"{name}-{kind}"] = compiler.flags("-O2", *flags).isa(native_isas()[-1])
        for level in "0s":
            targets[f"{name}-O{level}-fast-math"] = compiler.flags(f"-O{level}", "-ffast-math")
        for isa in newer_isas():
            newer = with_processor(compiler, isa)
            targets[f"{name}-{isa}-chosen"] = newer.flags("-O2")
            targets[f"{name}-{isa}-O0"] = newer.isa(isa)
            targets[f"{name}-{isa}-fast-math"] = newer.flags("-O2", "-ffast-math", *INTEL).isa(isa)
            targets[f"{name}-{isa}-native"] = newer.flags("-O3", *PROMISES[isa], CONTRACT)
        for isa in native_isas():
            loose = compiler.flags("-O2", "-ffast-math", *INTEL)
            if compiler is CLANG:
                targets[f"{name}-{isa}-no-nans"] = compiler.flags("-O2", "-fno-honor-nans").isa(isa)
            targets[f"{name}-{isa}-fast-math"] = loose.isa(isa)
            targets[f"{name}-{isa}"] = compiler.flags("-O2", *EAGER).isa(isa)
            targets[f"{name}-{isa}-sanitized"] = compiler.sanitized().isa(isa)
    return targets


def float_functions():
    g = Graph()
    x, y = g.input([37], "f32"), g.input([37], "f32")
    results = [g.unary(name, x) for name in [*TRANSCENDENTAL, "ceil", "floor"]]
    results += [g.binary(name, x, y) for name in ("pow", "maximum", "minimum")]
    results += [g.cast(x, element) for element in ("i8", "i32", "i64", "f16", "bf16")]
    results += [
        g.binary("add", g.binary("mul", x, y), x),
        g.reduce("sum", g.binary("mul", x, y), 0),
        g.matmul(g.reshape(x, [1, 37, 1]), g.reshape(y, [1, 1, 37])),
        g.matmul(g.reshape(x, [1, 1, 37]), g.reshape(y, [1, 37, 1])),
    ]
    zero = g.const(np.zeros(1), "f32")
    pairs = [(x, zero), (zero, x), (x, x)]
    results += [g.binary(name, *pair) for name in ("add", "sub", "mul") for pair in pairs]
    return g.mlir(*results)


def models(graph_count):
    """Each one's name, text and options."""
    yield "float_functions", float_functions(), []
    yield "unfused_policy", TESTS.parent / "models" / "size.mlir", [UNFUSED]
    for file in sorted(TESTS.glob("operators/*.mlir")):
        for index, section in enumerate(read_sections(file)):
            yield f"{file.stem.replace('-', '_')}_{index}", section, parse_options(section)
    for name in ("size", "evict", "priority", "untrained-eviction"):
        yield f"{name.replace('-', '_')}_policy", TESTS.parent / "models" / f"{name}.mlir", []
    for index, family in enumerate(compare.FAMILIES):
        for seed in range(graph_count):
            sample = compare.draw_sample(family, 1000 + seed)
            yield sample.name, sample.text, [UNFUSED] if (index + seed) % 3 == 2 else []


def models_in(files):
    for index, file in enumerate(files):
        yield re.sub(r"\W", "_", f"m{index}_{file.stem}"), file, []


def lower_models(scratch, graph_count, mode, only="", *packing, files=()):
    return [
        lower(text, scratch / f"{name}.h", *options, mode, *packing)
        for name, text, options in (models_in(files) if files else models(graph_count))
        if re.match(only, name)
    ]


def draw_runs(rng, signature):
    def run(draw, *options):
        return [draw(rng, tensor.shape, tensor.element, *options) for tensor in signature.inputs]

    ordinary = [run(random_values, edges) for edges in compare.EDGE_SHARES * 2]
    return ordinary + [run(random_bits) for _ in range(10)]


def main():
    targets = all_targets()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scratch", type=Path)
    parser.add_argument("targets", nargs="*", default=list(targets), help=", ".join(targets))
    parser.add_argument("--graphs", type=int, default=1, help="random graphs of each family")
    parser.add_argument("--optimize", choices=["speed", "size"], default="speed")
    parser.add_argument("--models", default="", metavar="REGEX")
    parser.add_argument("--files", nargs="+", type=Path, default=(), help="in place of the models")
    parser.add_argument("--runs", type=int, help="of each model, if not all 24")
    parser.add_argument("--baseline", default="tcc", help="a faster build, for large models")
    options = parser.parse_intermixed_args()

    @cache
    def packed(*packing):
        folder = options.scratch.joinpath(*(word.partition("=")[2] for word in packing))
        mode = f"--optimize={options.optimize}"
        return lower_models(
            folder, options.graphs, mode, options.models, *packing, files=options.files
        )

    headers = packed()
    baseline = Program(headers, (targets | {"tcc": TCC})[options.baseline])
    rng = np.random.default_rng(1)
    runs = [draw_runs(rng, signature)[: options.runs] for signature in baseline.signatures]
    expected = baseline.run(runs)
    failures = 0
    for name in options.targets:
        try:
            results = Program(packed(*targets[name].options), targets[name]).run(runs)
            complaints = [
                f"{header}: {difference}"
                for header, *pair in zip(headers, results, expected, strict=True)
                if (difference := next(differences(*pair), None))
            ]
        except ToolError as error:
            complaints = [str(error)]
        agreement = f"{len(headers)} models as with {options.baseline}"
        print(f"{name}:", "\n".join(complaints) or agreement, flush=True)
        failures += len(complaints)
    return failures > 0


if __name__ == "__main__":
    sys.exit(main())
