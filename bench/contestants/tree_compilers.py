"""tl2cgen and lleaves, which compile tree ensembles. Each is called from C, as a function."""

from functools import partial
from pathlib import Path

from bench.contestants.function import function_session
from bench.problem import Problem
from bench.race import Contestant, Session
from bench.workspace import HARNESS, ROOT, Venv, Word, compile_object

TL2CGEN, LLEAVES = "tl2cgen", "lleaves"
VENV = Venv("bench-trees")
MAKER = ROOT / "bench" / "suites" / "make_trees.py"


def tl2cgen(problem: Problem, folder: Path) -> list[Contestant]:
    def build(quantize: str) -> Session:
        code = VENV.make(".", "python", "-P", MAKER, "tl2cgen", folder, quantize)
        flags: list[Word] = [
            "-O3",
            "-march=native",
            f"-DFEATURES={problem.model.inputs[0].shape[1]}",
            "-xc",
            "-I",
            code,
        ]
        sources = [HARNESS / "tl2cgen.c.in", *sorted(code.glob("*.c"))]
        return function_session(problem, *(compile_object("gcc", *flags, c) for c in sources))

    variants = {"floats": "0", "quantized": "1"}
    return [Contestant(TL2CGEN, name, partial(build, word)) for name, word in variants.items()]


def lleaves(problem: Problem, folder: Path) -> list[Contestant]:
    """It takes LightGBM's models alone."""

    def build() -> Session:
        forest = VENV.make("model.o", "python", "-P", MAKER, "lleaves", folder)
        caller = compile_object("gcc", "-O2", "-xc", HARNESS / "lleaves.c.in")
        return function_session(problem, caller, forest)

    return [Contestant(LLEAVES, "default", build)] if (folder / "model.txt").exists() else []
