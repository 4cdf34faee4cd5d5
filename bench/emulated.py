"""What the suites for other processors share: a model built by itself, and its right answer."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from bench.contestants import mlgoc
from bench.problem import Model
from bench.settings import Settings
from bench.workspace import HARNESS, Failure, Word, compile_object, make, run

Row = dict[str, str]


def model_object(header: Path, compiler: str, *flags: Word) -> Path:
    return compile_object(compiler, *flags, "-I", header.parent, HARNESS / "alone.c")


def program_for(model: Path, linker: str, *flags: Word) -> Path:
    return make("a.out", linker, *flags, HARNESS / "once.c", model, "-o", "a.out")


def check(digest: int, settings: Settings, model: Model, options: Sequence[str] = ()) -> None:
    """Outputs must have the bits that this processor gives without any rewrite."""
    header = mlgoc.header(settings, model.file, "--disable=all", *options)
    program = program_for(model_object(header, "gcc", "-O0"), "gcc")
    if digest != int(run(program).stdout.split()[0]):
        raise Failure("its outputs differ from this processor's")


def rows_for(
    settings: Settings, models: Sequence[Model], row: Callable[[Model], Row], jobs: int
) -> list[Row]:
    def guarded(model: Model) -> Row:
        try:
            return row(model)
        except Failure as failure:
            settings.note_failure(model.name, failure, ours=True)
            return {}

    with ThreadPoolExecutor(jobs) as pool:
        return [found for found in pool.map(guarded, models) if found]
