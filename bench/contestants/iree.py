"""IREE's CPU back end.

Its wheel exports no C API, so its own C benchmark tool times it. That favours it a little: the
input changes only between turns, and is not copied.
"""

import json
import math
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import iree.runtime
import numpy as np
import onnx

from bench.contestants.onnx_file import onnx_file
from bench.problem import Array, Model, Problem, converts, tosa_of
from bench.race import Contestant, Session, Turn
from bench.workspace import PEERS, Failure, file_of, llvm_tool, make, run

LABEL = "IREE"
OLDEST_OPSET = 17  # that its importer supports
FLAGS = [
    "--iree-hal-target-device=local",
    "--iree-hal-local-target-device-backends=llvm-cpu",
    "--iree-opt-level=O3",
    # Without this, a policy's concatenation passes the runtime's limit of 64 bindings.
    "--iree-stream-resource-alias-mutable-bindings",
]
VARIANTS = {
    "direct": ["--iree-llvmcpu-disable-distribution"],
    "data tiling": [
        "--iree-opt-data-tiling",
        "--iree-llvmcpu-enable-ukernels=all",
        "--iree-global-opt-use-im2col-for-convs",
    ],
}
TOOL_FLAGS = [
    "--device=local-sync",
    "--time_unit=ns",
    "--benchmark_format=json",
    "--benchmark_repetitions=5",
    "--benchmark_min_time=0.0005s",
]


def _generic(mlir: Path) -> Path:
    """IREE's MLIR spells TOSA differently, but reads the generic form. The batch size is 1."""
    fixed = file_of("model.mlir", mlir.read_text().replace("<?x", "<1x"))
    return make("a.mlir", llvm_tool("mlir-opt"), "-mlir-print-op-generic", fixed, "-o=a.mlir")


def _imported(model: Model) -> Path:
    if converts(model.file):
        return _generic(tosa_of(model.file))
    file = onnx_file(model)
    opset = max(each.version for each in onnx.load(file).opset_import)
    upgrade = [f"--opset-version={OLDEST_OPSET}"] if opset < OLDEST_OPSET else []
    return PEERS.convert("a.mlir", "iree-import-onnx", file, *upgrade, "-o=a.mlir")


def contestants(problem: Problem, avx2_only: bool, mlir: Path | None = None) -> list[Contestant]:
    def build(*flags: str) -> Session:
        source = _generic(mlir) if mlir else _imported(problem.model)
        cpu = f"--iree-llvmcpu-target-cpu={'x86-64-v3' if avx2_only else 'host'}"
        module = PEERS.convert("a.vmfb", "iree-compile", source, *FLAGS, *flags, cpu, "-o=a.vmfb")
        return _session(problem, module)

    return [Contestant(LABEL, name, partial(build, *flags)) for name, flags in VARIANTS.items()]


@contextmanager
def _session(problem: Problem, module: Path) -> Iterator[tuple[Array, Turn]]:
    try:
        loaded = iree.runtime.load_vm_flatbuffer_file(str(module), driver="local-sync")
        name = loaded.vm_module.function_names[0].removesuffix("$async")
        results = [loaded[name](*problem.row(i)) for i in range(problem.row_count)]
    except (IndexError, RuntimeError, ValueError) as error:  # IREE's status codes
        raise Failure(str(error).splitlines()[0]) from error
    outputs = np.array([(r[0] if isinstance(r, tuple) else r).to_host() for r in results])
    tool = PEERS.package("iree") / "_runtime_libs" / "iree-benchmark-module"
    turns = count()
    best = math.inf

    with TemporaryDirectory() as folder:
        inputs = Path(folder, "inputs.npy")

        def turn() -> float:
            nonlocal best
            with inputs.open("wb") as file:
                for value in problem.row(next(turns) % problem.row_count):
                    np.save(file, value)
            call = [f"--module={module}", f"--function={name}", f"--input=*{inputs}"]
            done = run(tool, *call, *TOOL_FLAGS)
            runs = json.loads(done.stdout)["benchmarks"]
            best = min(best, *(r["real_time"] for r in runs if r["run_type"] == "iteration"))
            return best

        yield outputs, turn
