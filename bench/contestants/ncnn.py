"""ncnn, on float models. Its converter, pnnx, does not take quantized ones."""

import sys
import zipfile
from functools import partial
from pathlib import Path

from bench.contestants.onnx_file import onnx_file
from bench.problem import Model, Problem
from bench.race import Contestant, Session, harness, link
from bench.workspace import HARNESS, cached, run

LABEL = "ncnn"
CONVERTER = "pnnx==20261020"
WORKER = Path(__file__).with_name("ncnn_worker.py")


def _converter() -> str:
    """The program alone: its package would bring in PyTorch."""

    def fetch(at: Path) -> None:
        run(sys.executable, "-m", "pip", "download", "--no-deps", CONVERTER, directory=at)
        with zipfile.ZipFile(next(at.glob("*.whl"))) as wheel:
            Path(wheel.extract("pnnx/pnnx", at)).chmod(0o755)

    return str(cached([CONVERTER], fetch) / "pnnx" / "pnnx")


def _converted(model: Model) -> Path:
    source = onnx_file(model)

    def convert(at: Path) -> None:
        (at / "model.onnx").write_bytes(source.read_bytes())
        run(_converter(), "model.onnx", "fp16=0", directory=at)

    return cached([CONVERTER, source], convert) / "model.ncnn"


def contestants(problem: Problem, avx2_only: bool) -> list[Contestant]:
    def build(convolution: str) -> Session:
        library = link(problem, HARNESS / "python.c", shared=True)
        shapes = repr([tensor.shape for tensor in problem.model.inputs])
        words = [str(WORKER), str(library), str(_converted(problem.model)), convolution, shapes]
        return harness(problem, [sys.executable, "-P", *words], avx2_only=avx2_only)

    if problem.model.arithmetic != "f32":
        return []
    return [Contestant(LABEL, name, partial(build, name)) for name in ("winograd", "direct")]
