"""The plain loops that stock MLIR makes of a policy, as in LLVM's own lowering.

Stock MLIR 22 cannot take them through EmitC, so they go through LLVM IR.
"""

from functools import partial
from pathlib import Path

from bench.contestants.function import function_session
from bench.problem import Problem
from bench.race import Contestant, Session, shared_library
from bench.workspace import compile_object, file_of, llvm_tool, make

LABEL = "LLVM's loops"
TO_LINALG = "func.func(tosa-to-linalg-named, tosa-to-linalg, tosa-to-arith, tosa-to-tensor)"
TO_LLVM = [
    "one-shot-bufferize{bufferize-function-boundaries "
    "function-boundary-type-conversion=identity-layout-map}",
    "buffer-results-to-out-params{hoist-static-allocs modify-public-functions}",
    "func.func(promote-buffers-to-stack)",
    "buffer-deallocation-pipeline",
    "convert-linalg-to-loops",
    "expand-strided-metadata",
    "lower-affine",
    "canonicalize",
    "convert-scf-to-cf",
    "convert-math-to-llvm",
    "finalize-memref-to-llvm",
    "convert-func-to-llvm{use-bare-ptr-memref-call-conv}",
    "convert-to-llvm",
    "reconcile-unrealized-casts",
]


def _run_passes(mlir: Path, *passes: str) -> Path:
    pipeline = f"--pass-pipeline=builtin.module({','.join(passes)})"
    return make("a.mlir", llvm_tool("mlir-opt"), pipeline, mlir, "-o", "a.mlir")


def to_linalg(tosa: Path) -> Path:
    return _run_passes(tosa, TO_LINALG, "canonicalize")


def contestants(problem: Problem, tosa: Path) -> list[Contestant]:
    def build(*flags: str) -> Session:
        renamed = file_of("model.mlir", tosa.read_text().replace("@main(", "@model("))
        lowered = _run_passes(to_linalg(renamed), *TO_LLVM)
        ir = make("a.ll", llvm_tool("mlir-translate"), "--mlir-to-llvmir", lowered, "-o", "a.ll")
        support = Path(llvm_tool("../lib/libmlir_c_runner_utils.so"))  # for strided copies
        model = compile_object("clang-22", *flags, ir)
        return function_session(problem, model, *shared_library(support))

    variants = [["-O2"], ["-O3", "-march=native"]]
    return [Contestant(LABEL, " ".join(flags), partial(build, *flags)) for flags in variants]
