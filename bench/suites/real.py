"""Published and exported models, each against the fastest runtime, and the time to lower them."""

import json
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import cast

import numpy as np
import onnxruntime
from ai_edge_litert.interpreter import Interpreter, OpResolverType

from bench.contestants import mlgoc
from bench.problem import (
    FLOAT_TOLERANCE,
    QUANTIZED_TOLERANCE,
    Array,
    Model,
    Problem,
    Tensor,
    invoke,
)
from bench.race import race
from bench.report import (
    Results,
    averages,
    bullet,
    figure,
    microseconds,
    quotient,
    seconds,
    summary,
    table,
    times,
)
from bench.settings import Settings
from bench.suites.models import RUNTIMES, runtimes
from bench.workspace import ROOT, Failure, Venv, cost
from bench.workspace import run as run_command

DIRECTORY = ROOT / "build" / "real"
DTYPES = {"f32": "float32", "i8": "int8", "ui8": "uint8", "i32": "int32", "i64": "int64"}
# No kernel or rewrite is tuned on these, so they show what carries over to other models.
HELD_OUT = [
    *("face_landmark", "palm_detection_lite", "selfie_segmentation", "hey_jarvis", "ocr_rec"),
    *("minilm_quantized", "torch_gru", "sklearn_mlp", "sklearn_forest"),
]
TABULAR = ("sklearn_", "lightgbm", "xgboost")
SMALL_BYTES, SMALL_SECONDS = 1_000_000, 0.2


@dataclass(frozen=True)
class RealModel:
    """What the harness needs of a Model. Every output is computed, and the first is checked."""

    name: str
    file: Path
    inputs: list[Tensor]
    output: Tensor
    quantized: bool

    @property
    def arithmetic(self) -> str:
        return "int8" if self.quantized else "f32"


def describe(file: Path, options: list[str], settings: Settings) -> RealModel:
    report = run_command(settings.mlgoc, "inspect", file, *options, "--format=json").stdout
    inputs, outputs = (
        [Tensor(t["name"], t["name"], np.dtype(DTYPES[t["type"]]), tuple(t["shape"])) for t in side]
        for side in map(json.loads(report).get, ("inputs", "outputs"))
    )
    quantized = inputs[0].dtype == np.int8 or b"QuantizeLinear" in file.read_bytes()
    return RealModel(file.stem, file, inputs, outputs[0], quantized)


def _expected(model: RealModel, columns: list[Array]) -> Array:
    rows = [list(row) for row in zip(*columns, strict=True)]
    if model.file.suffix == ".tflite":
        resolver = OpResolverType.BUILTIN_REF if model.quantized else OpResolverType.AUTO
        interpreter = Interpreter(str(model.file), experimental_op_resolver_type=resolver)
        interpreter.allocate_tensors()
        return np.array([invoke(interpreter, row) for row in rows], float)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # more would sum in another order, and break ties otherwise
    options.add_session_config_entry("session.x64quantprecision", "1")
    session = onnxruntime.InferenceSession(model.file, options)
    feeds = [{t.name: np.array(v) for t, v in zip(model.inputs, row, strict=True)} for row in rows]
    return np.array([session.run([model.output.name], feed)[0] for feed in feeds], float)


def real_problem(model: RealModel) -> Problem:
    with np.load(f"{model.file}.npz") as stored:
        count = max(map(len, stored.values()))
        columns = [np.resize(stored[t.name], (count, *t.shape)) for t in model.inputs]
    expected = _expected(model, columns).reshape(count, -1)
    spread = np.abs(expected - np.median(expected, axis=0)).mean()
    tolerance = QUANTIZED_TOLERANCE if model.quantized else FLOAT_TOLERANCE

    def check(outputs: Array, ours: bool) -> None:
        error = np.abs(outputs.reshape(count, -1) - expected).mean() / spread
        if not error <= tolerance:
            raise Failure(f"outputs are off by {error:.2g} of their spread; {tolerance} is allowed")

    return Problem(cast(Model, model), columns, check)


def _measure(file: Path, options: list[str], settings: Settings) -> tuple[dict[str, str], float]:
    model = describe(file, options, settings)
    problem = real_problem(model)
    field = mlgoc.contestants(problem, file, settings, options=options)
    standings = race(problem, field + runtimes(problem, settings), settings)
    speedup = quotient(standings.fastest_peer(), standings.our_slowest())

    size = file.stat().st_size
    with TemporaryDirectory() as at:
        command = [*mlgoc.lower_command(settings, file), *options]
        lowering = cost(
            *command, directory=Path(at), repeats=3 if size < SMALL_BYTES else 1
        ).seconds
    is_slow = size < SMALL_BYTES and lowering > SMALL_SECONDS
    return {
        "µs per run": file.name + (" †" if file.stem in HELD_OUT else ""),
        **{label: microseconds(time) for label, time in standings.ours.items()},
        **{label: microseconds(standings.peers.get(label)) for label in RUNTIMES},
        "speed-up": times(speedup),
        "file": figure(size / 1e6, " MB"),
        "lowering": f"**{seconds(lowering)}**" if is_slow else seconds(lowering),
    }, speedup or 0


def real_files(settings: Settings) -> dict[Path, list[str]]:
    """With their options. A .pt2 is left out, as it becomes the ONNX file beside it."""
    python, script = Venv("pytorch").tool("python"), ROOT / "test" / "real" / "models.py"
    run_command(python, "-B", script, DIRECTORY, *settings.only)
    manifest = json.loads((DIRECTORY / "manifest.json").read_text())
    files = {DIRECTORY / name: options for name, options in manifest.items()}
    return {
        f: options for f, options in files.items() if settings.wants(f.stem) and f.suffix != ".pt2"
    }


def run(settings: Settings) -> Results:
    rows, speedups = [], {}
    for file, options in real_files(settings).items():
        try:
            row, speedups[file.stem] = _measure(file, options, settings)
            rows.append(row)
        except Failure as failure:
            settings.note_failure(file.name, failure, ours=True)
    if not rows:
        return Results({})
    speedups = {name: speedup for name, speedup in speedups.items() if speedup}
    block = f"{table(rows)}\n\n{summary(speedups)}" if speedups else table(rows)
    sizeable = {name: speedup for name, speedup in speedups.items() if not name.startswith(TABULAR)}
    if sizeable:
        block += "\n\nWithout the tabular models, on which a call is much of a runtime's cost. "
        block += summary(sizeable)
    if held := {name: speedups[name] for name in HELD_OUT if name in speedups}:
        block += f"\n\nHeld out of tuning, and marked †. {summary(held)}"
    return Results(
        {"real models": block}, speedups, {"real headline": _headline(speedups)} if speedups else {}
    )


def _headline(speedups: dict[str, float]) -> str:
    return bullet(
        f"- **Published models** compile as they are. On {len(speedups)}, such as "
        "MediaPipe's, Silero VAD, MiniLM and tree ensembles, mlgoc's speed over the fastest "
        f"runtime has {averages(speedups)}, and its worst is {times(min(speedups.values()))}."
    )
