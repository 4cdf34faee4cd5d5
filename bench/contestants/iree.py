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

from bench.problem import Array, Problem
from bench.race import Contestant, Session, Turn
from bench.workspace import PEERS, Failure, file_of, llvm_tool, make, run

LABEL = "IREE"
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
    "--function=main",
    "--time_unit=ns",
    "--benchmark_format=json",
    "--benchmark_repetitions=5",
    "--benchmark_min_time=0.0005s",
]


def contestants(problem: Problem, mlir: Path, avx2_only: bool) -> list[Contestant]:
    def build(*flags: str) -> Session:
        # IREE's MLIR spells TOSA differently, but reads the generic form. The batch size is 1.
        fixed = file_of("model.mlir", mlir.read_text().replace("<?x", "<1x"))
        generic = make(
            "a.mlir", llvm_tool("mlir-opt"), "-mlir-print-op-generic", fixed, "-o=a.mlir"
        )
        cpu = f"--iree-llvmcpu-target-cpu={'x86-64-v3' if avx2_only else 'host'}"
        module = PEERS.make("a.vmfb", "iree-compile", generic, *FLAGS, *flags, cpu, "-o=a.vmfb")
        return _session(problem, module)

    return [Contestant(LABEL, name, partial(build, *flags)) for name, flags in VARIANTS.items()]


@contextmanager
def _session(problem: Problem, module: Path) -> Iterator[tuple[Array, Turn]]:
    try:
        function = iree.runtime.load_vm_flatbuffer_file(str(module), driver="local-sync").main
    except (IndexError, RuntimeError, ValueError) as error:  # IREE's status codes
        raise Failure(str(error).splitlines()[0]) from error
    outputs = np.array([function(*problem.row(i)).to_host() for i in range(problem.row_count)])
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
            done = run(tool, f"--module={module}", f"--input=*{inputs}", *TOOL_FLAGS)
            runs = json.loads(done.stdout)["benchmarks"]
            best = min(best, *(r["real_time"] for r in runs if r["run_type"] == "iteration"))
            return best

        yield outputs, turn
