"""LiteRT's interpreter, with XNNPACK and without.

The only C API in the wheel is CompiledModel, which binds every tensor anew on each call and so
takes twice as long on a policy. The interpreter is reached through its Python binding instead, and
the cost of calling that binding is taken off.
"""

import sys
import timeit
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path

from ai_edge_litert.interpreter import Interpreter

from bench.problem import Array, Problem
from bench.race import Contestant, Session, Turn, harness, link
from bench.workspace import HARNESS

LABEL = "LiteRT"
RESOLVERS = {"XNNPACK": "AUTO", "built-in kernels": "BUILTIN_WITHOUT_DEFAULT_DELEGATES"}
WORKER = Path(__file__).with_name("litert_worker.py")


def contestants(problem: Problem, avx2_only: bool) -> list[Contestant]:
    tflite = problem.model.tflite

    def build(resolver: str) -> Session:
        library = link(problem, HARNESS / "python.c", shared=True)
        command = [sys.executable, "-P", str(WORKER), str(library), str(tflite), resolver]
        return _less(_binding_ns(tflite), harness(problem, command, avx2_only=avx2_only))

    return [Contestant(LABEL, name, partial(build, each)) for name, each in RESOLVERS.items()]


@cache
def _binding_ns(tflite: Path) -> float:
    """The time of a method of the same object that does next to nothing."""
    call = partial(Interpreter(str(tflite))._interpreter.NumTensors, 0)
    return min(timeit.repeat(call, number=100, repeat=200)) / 100 * 1e9


@contextmanager
def _less(overhead_ns: float, session: Session) -> Iterator[tuple[Array, Turn]]:
    with session as (outputs, turn):
        yield outputs, lambda: turn() - overhead_ns
