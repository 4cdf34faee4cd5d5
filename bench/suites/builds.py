"""What a trained model's header costs: its object in size mode, and the time to compile it."""

from pathlib import Path
from tempfile import TemporaryDirectory

from bench.contestants import mlgoc
from bench.problem import Model
from bench.report import Results, seconds, table, times
from bench.settings import Settings
from bench.suites.models import corpus_models
from bench.workspace import compile_object, cost, llvm_tool, make
from bench.workspace import run as run_command

SMALLEST_FILE = 30_000  # below this, code is too much of an object for the ratio to tell anything
SECTIONS = (".text", ".rodata", ".data")
TIMED_FOLDER = "mlperf-tiny"


def _object_bytes(model: Model, compiler: str, settings: Settings) -> int:
    """Of the code and the constants. Tables for unwinding are left out, as firmware has none."""
    source = make("m.c", settings.mlgoc, model.file, "-o", "m.c", "--name", "m", "--optimize=size")
    built = compile_object(compiler, "-Os", source)
    lines = map(str.split, run_command(llvm_tool("llvm-size"), "-A", built).stdout.splitlines())
    return sum(int(row[1]) for row in lines if row and row[0].startswith(SECTIONS))


def _size_row(model: Model, settings: Settings) -> dict[str, str]:
    file = model.file.stat().st_size
    row = {"bytes": model.name, "file": f"{file:,}"}
    for compiler in settings.compilers:
        size = _object_bytes(model, compiler, settings)
        row |= {f"{compiler} -Os": f"{size:,}", f"{compiler} / file": times(size / file)}
    return row


def _time_row(model: Model, settings: Settings) -> dict[str, str]:
    words = mlgoc.compile_words(mlgoc.header(settings, model.file))
    with TemporaryDirectory() as at:
        costs = {cc: cost(cc, "-c", *words, directory=Path(at)) for cc in settings.compilers}
    return {"at -O2": model.name, **{cc: seconds(each.seconds) for cc, each in costs.items()}}


def run(settings: Settings) -> Results:
    models = corpus_models(settings)
    timed = {file.stem for file in settings.corpus_files(f"tflite/{TIMED_FOLDER}/*.tflite")}
    sizeable = [model for model in models if model.file.stat().st_size > SMALLEST_FILE]
    tables = {
        "object sizes": [_size_row(model, settings) for model in sizeable],
        "compile times": [_time_row(model, settings) for model in models if model.name in timed],
    }
    return Results({name: table(rows) for name, rows in tables.items() if rows})
