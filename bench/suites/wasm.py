"""WebAssembly under wasmtime: the SIMD128 path beside plain C."""

import time
from collections.abc import Callable
from functools import partial
from typing import cast

import wasmtime

from bench.contestants import mlgoc
from bench.emulated import Row, check, model_object, rows_for
from bench.problem import Model
from bench.report import Results, microseconds, summary, table, times
from bench.settings import Settings
from bench.suites.models import TOY_MULTIPLY_ADDS, corpus_models
from bench.workspace import file_of, make

CLANG = ("clang-22", "--target=wasm32", "-ffreestanding", "-O2")
BUILDS = {"SIMD128": "wasm32", "plain": "any", "`--target=scalar`": "scalar"}
REPEAT = "void model_run(void);\nvoid model_repeat(int n) { while (n--) model_run(); }\n"
TURN_MULTIPLY_ADDS = 20_000_000


def _load(settings: Settings, model: Model, target: str) -> Callable[[int], object]:
    code = model_object(mlgoc.header(settings, model.file, f"--target={target}"), *CLANG)
    linking = ("-nostdlib", "-Wl,--no-entry,--export-all", file_of("repeat.c", REPEAT))
    module = make("m.wasm", *CLANG, *linking, code, "-o", "m.wasm")
    store = wasmtime.Store()
    exports = wasmtime.Instance(store, wasmtime.Module.from_file(store.engine, module), []).exports(
        store
    )
    start, repeat, digest = (
        partial(cast("wasmtime.Func", exports[f"model_{name}"]), store)
        for name in ("start", "repeat", "digest")
    )
    start()
    repeat(1)
    check(cast("int", digest()) % 2**32, settings, model)
    return repeat


def _row(settings: Settings, speedups: dict[str, float], model: Model) -> Row:
    builds = {name: _load(settings, model, target) for name, target in BUILDS.items()}
    runs = 1 + TURN_MULTIPLY_ADDS // model.multiply_adds
    least = dict.fromkeys(builds, float("inf"))
    for _ in range(settings.rounds):
        for name, repeat in builds.items():
            start = time.perf_counter_ns()
            repeat(runs)
            least[name] = min(least[name], (time.perf_counter_ns() - start) / runs)
    speedups[model.name] = least["plain"] / least["SIMD128"]
    cells = {name: microseconds(taken) for name, taken in least.items()}
    return {"µs per run": model.name, **cells, "plain / SIMD128": times(speedups[model.name])}


def run(settings: Settings) -> Results:
    models = [
        model
        for model in corpus_models(settings)
        if model.arithmetic == "int8" and model.multiply_adds > TOY_MULTIPLY_ADDS
    ]
    speedups: dict[str, float] = {}
    rows = rows_for(settings, models, partial(_row, settings, speedups), jobs=1)
    return Results({"wasm": f"{table(rows)}\n\n{summary(speedups)}"} if rows else {})
