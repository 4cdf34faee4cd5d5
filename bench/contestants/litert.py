"""LiteRT's interpreter, with XNNPACK and without.

The only C API in the wheel is CompiledModel, which binds every tensor anew on each call and so
takes twice as long on a policy. The interpreter is reached through its Python binding instead.
"""

import sys
from functools import partial
from pathlib import Path

from bench.problem import Problem
from bench.race import Contestant, Session, harness, link
from bench.workspace import HARNESS

LABEL = "LiteRT"
RESOLVERS = {"XNNPACK": "AUTO", "built-in kernels": "BUILTIN_WITHOUT_DEFAULT_DELEGATES"}
WORKER = Path(__file__).with_name("litert_worker.py")


def contestants(problem: Problem, avx2_only: bool) -> list[Contestant]:
    tflite = problem.model.file

    def build(resolver: str) -> Session:
        library = link(problem, HARNESS / "python.c", shared=True)
        command = [sys.executable, "-P", str(WORKER), str(library), str(tflite), resolver]
        return harness(problem, command, avx2_only=avx2_only)

    if tflite.suffix != ".tflite":
        return []
    return [Contestant(LABEL, name, partial(build, each)) for name, each in RESOLVERS.items()]
