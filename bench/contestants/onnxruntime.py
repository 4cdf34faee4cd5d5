"""ONNX Runtime's CPU provider."""

from functools import partial

from bench.contestants.onnx_file import onnx_file
from bench.problem import Problem
from bench.race import Contestant, Session, harness, link, shared_library
from bench.workspace import HARNESS, PEERS, cached

LABEL = "ONNX Runtime"


def contestants(problem: Problem, avx2_only: bool) -> list[Contestant]:
    def build(*entries: str) -> Session:
        library = next(PEERS.package("onnxruntime").glob("capi/libonnxruntime.so.*"))
        soname = "libonnxruntime.so.1"  # which the wheel lacks
        folder = cached([str(library)], lambda at: (at / soname).symlink_to(library))
        words = shared_library(folder / soname)
        program = link(problem, HARNESS / "onnxruntime.c", *words)
        return harness(problem, [program], onnx_file(problem.model), *entries, avx2_only=avx2_only)

    variants: dict[str, list[str]] = {"default": []}
    if problem.model.quantized:
        variants["signed kernels"] = ["session.qdqisint8allowed", "1"]
        variants["without saturation"] = ["session.x64quantprecision", "1"]
    return [Contestant(LABEL, name, partial(build, *words)) for name, words in variants.items()]
