"""OpenVINO's CPU plugin, on the .tflite and on its ONNX form."""

from functools import partial

from bench.contestants.onnx_file import onnx_file
from bench.problem import Problem
from bench.race import Contestant, Session, harness, link, shared_library
from bench.workspace import HARNESS, PEERS

LABEL = "OpenVINO"


def contestants(problem: Problem, avx2_only: bool) -> list[Contestant]:
    def build(form: str) -> Session:
        library = next(PEERS.package("openvino").glob("libs/libopenvino_c.so.*"))
        program = link(problem, HARNESS / "openvino.c", *shared_library(library))
        file = onnx_file(problem.model) if form == "ONNX" else problem.model.file
        return harness(problem, [program], file, avx2_only=avx2_only)

    forms = [".tflite", "ONNX"] if problem.model.file.suffix == ".tflite" else ["ONNX"]
    return [Contestant(LABEL, form, partial(build, form)) for form in forms]
