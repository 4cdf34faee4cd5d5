"""mlgoc's header, built as a distribution would: -O2 and no -march."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from bench.problem import Problem
from bench.race import Contestant, Session, harness, link
from bench.settings import Settings
from bench.workspace import HARNESS, Word, compile_object, file_of, make

HEADER = "m.h"


def lower_command(settings: Settings, tosa: Path) -> list[Word]:
    return [settings.mlgoc, tosa, "-o", HEADER, "--name", "m"]


def header(settings: Settings, tosa: Path, *options: str) -> Path:
    return make(HEADER, *lower_command(settings, tosa), *options)


def compile_words(header_file: Path) -> list[Word]:
    user = "const mlgo_model *describe_model(void) { return m_describe(); }\n"
    return ["-O2", "-include", header_file, file_of("model.c", user)]


def contestants(
    problem: Problem,
    tosa: Path,
    settings: Settings,
    isa: str = "",
    prefix: str = "mlgoc",
    options: Sequence[str] = (),
) -> list[Contestant]:
    """One for each C compiler, labelled `prefix compiler`."""

    def build(compiler: str) -> Session:
        forced = [f"-DMLGO_ISA=MLGO_ISA_{isa}"] if isa else []
        model = compile_object(compiler, *forced, *compile_words(header(settings, tosa, *options)))
        return harness(problem, [link(problem, HARNESS / "mlgoc.c", model)])

    return [
        Contestant(f"{prefix} {compiler}", isa or "default", partial(build, compiler), ours=True)
        for compiler in settings.compilers
    ]
