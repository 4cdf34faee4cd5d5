"""ncnn, on float models. Its converter, pnnx, does not take quantized ones."""

import re
import sys
import zipfile
from functools import partial
from pathlib import Path

from bench.contestants.onnx_file import onnx_file
from bench.problem import Model, Problem
from bench.race import Contestant, Session, harness, link
from bench.workspace import HARNESS, TIME_LIMIT, Failure, cached, converted, file_of, run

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


def _with_paddings(layers: str, original: str) -> str:
    """pnnx leaves a pad of channels as a layer that ncnn lacks, though its `Padding` does that."""
    pads = dict(re.findall(r"^Pad +(\S+) .* pads=\(((?:\d+,){7}\d+)\)", original, re.M))

    def padding(line: re.Match[str]) -> str:
        if line[2] not in pads:
            return line[0]
        _, front, top, left, _, behind, bottom, right = pads[line[2]].split(",")
        return f"Padding {line[1]} 0={top} 1={bottom} 2={left} 3={right} 7={front} 8={behind}"

    return re.sub(r"^Pad +((\S+) .*)$", padding, layers, flags=re.M)


def _converted(model: Model) -> list[str]:
    """The files of its layers and of its weights."""
    source = onnx_file(model)

    def convert(at: Path) -> None:
        (at / "model.onnx").write_bytes(source.read_bytes())
        run(_converter(), "model.onnx", "fp16=0", directory=at, under=TIME_LIMIT)

    folder = converted([CONVERTER, source], convert)
    try:
        texts = [(folder / f"model.{kind}.param").read_text() for kind in ("ncnn", "pnnx")]
    except FileNotFoundError as error:
        raise Failure("pnnx wrote no model") from error
    return [str(file_of("model.param", _with_paddings(*texts))), str(folder / "model.ncnn.bin")]


def contestants(problem: Problem, avx2_only: bool) -> list[Contestant]:
    def build(convolution: str) -> Session:
        library = link(problem, HARNESS / "python.c", shared=True)
        shapes = repr([tensor.shape for tensor in problem.model.inputs])
        words = [str(WORKER), str(library), *_converted(problem.model), convolution, shapes]
        return harness(problem, [sys.executable, "-P", *words], avx2_only=avx2_only)

    if problem.model.arithmetic != "f32" or any(t.dtype != "float32" for t in problem.model.inputs):
        return []
    return [Contestant(LABEL, name, partial(build, name)) for name in ("winograd", "direct")]
