"""emx-onnx-cgen, which like mlgoc writes C. It enters on float models only."""

from functools import partial

from bench.contestants.function import function_session
from bench.contestants.onnx_file import onnx_file
from bench.problem import Problem
from bench.race import Contestant, Session
from bench.workspace import PEERS, compile_object

LABEL = "emx -O2"
TUNED_LABEL = "emx tuned"
# Weights in the source and temporaries on the stack: no file to load and no malloc in a run.
OPTIONS = ["--model-name=model", "--large-weight-threshold=0", "--large-temp-threshold=0"]


def contestants(problem: Problem) -> list[Contestant]:
    def build(compiler: str, *flags: str) -> Session:
        onnx = onnx_file(problem.model)
        source = PEERS.make("model.c", "emx-onnx-cgen", "compile", *OPTIONS, onnx, "model.c")
        return function_session(problem, compile_object(compiler, *flags, source))

    if problem.model.arithmetic != "f32":
        return []
    tuned = ["-O3", "-ffast-math", "-march=native"]
    return [
        Contestant(label, compiler, partial(build, compiler, *flags))
        for label, flags in [(LABEL, ["-O2"]), (TUNED_LABEL, tuned)]
        for compiler in ["gcc", "clang-22"]
    ]
