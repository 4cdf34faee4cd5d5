"""The memory that an instance needs, beside its lower bound and TFLite Micro's arena."""

import re
import sys

from bench.contestants import mlgoc
from bench.problem import Model
from bench.report import MISSING, Results, quotient, table, times
from bench.settings import Settings
from bench.suites.models import corpus_models
from bench.workspace import Failure, file_of, make
from bench.workspace import run as run_command

SIZES = r"""#include <stdio.h>
int main(void) {
  m_t *m = 0;
  printf("%zu %zu\n", sizeof *m, sizeof *m - sizeof m->in - sizeof m->out);
}
"""
# TFLite Micro prints its allocations from C, so it gets a process of its own.
ARENA = """import sys, tflite_micro
tflite_micro.runtime.Interpreter.from_file(sys.argv[1], arena_size=1 << 26).print_allocations()
"""


def run(settings: Settings) -> Results:
    rows = [_row(model, settings) for model in corpus_models(settings)]
    return Results({"memory": table(rows)} if rows else {})


def _row(model: Model, settings: Settings) -> dict[str, str]:
    instance = scratch = live = tensors = arena = None
    try:
        header = mlgoc.header(settings, model.file)
        program = make("a.out", "gcc", "-O1", "-include", header, file_of("sizes.c", SIZES))
        instance, scratch = map(int, run_command(program).stdout.split())
        live = _bytes_after("peak of live tensors:", header.read_text())
    except Failure as failure:
        settings.note_failure(f"{model.name}, memory", failure, ours=True)
    if "tflm" in settings.peers:
        try:
            log = run_command(sys.executable, "-c", ARENA, model.file).stderr
            tensors = _bytes_after("Arena allocation head", log)
            arena = _bytes_after("Arena allocation total", log)
        except Failure as failure:
            settings.note_failure(f"{model.name}, TFLite Micro", failure, ours=False)

    def count(size: int | None) -> str:
        return MISSING if size is None else f"{size:,}"

    return {
        "bytes": model.name,
        "scratch": count(scratch),
        "live tensors": count(live),
        "scratch / live": times(quotient(scratch, live)),
        "instance": count(instance),
        "TFLM arena": count(arena),
        "of which tensors": count(tensors),
        "instance / arena": times(quotient(instance, arena)),
    }


def _bytes_after(words: str, text: str) -> int:
    if found := re.search(rf"{words} (\d+) bytes", text, re.IGNORECASE):
        return int(found[1])
    raise Failure(f"no line says '{words} N bytes'")
