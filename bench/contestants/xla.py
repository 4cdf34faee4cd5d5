"""XLA's ahead-of-time compiler, which LLVM's policies have been built with so far."""

from functools import partial
from pathlib import Path

from bench import machine
from bench.problem import Problem
from bench.race import Contestant, Session, harness, link, shared_library
from bench.workspace import HARNESS, OLD_TENSORFLOW, TENSORFLOW, Venv, Word, compile_object

LABEL = "XLA AOT"
TUNED_LABEL = "XLA AOT tuned"
TOOL = "saved_model_cli"
# The part of the runtime that the policies need; TensorFlow ships it as source.
RUNTIME = {
    OLD_TENSORFLOW: [
        "xla_compiled_cpu_function",
        "cpu_function_runtime",
        "executable_run_options",
        "custom_call_status",
        "runtime_single_threaded_matmul_f32",
    ],
    TENSORFLOW: [
        "xla_compiled_cpu_function",
        "allocator",
        "executable_run_options",
        "rng_state_lib",
        "dot_lib_f32",
    ],
}


def arguments(saved_model: Path, *options: str) -> list[Word]:
    """LLVM's own command line."""
    return [
        *("aot_compile_cpu", "--dir", saved_model, "--tag_set=serve", "--signature_def_key=action"),
        *("--output_prefix=./model", "--cpp_class=Model", "--multithreading=false"),
        *("--target_triple=x86_64-pc-linux", *options),
    ]


def contestants(problem: Problem, saved_model: Path) -> list[Contestant]:
    def build(venv: Venv, cpu: str) -> Session:
        tensorflow = venv.package("tensorflow")
        header = venv.make("model.h", TOOL, *arguments(saved_model, f"--target_cpu={cpu}"))
        flags = ["-std=c++17", "-O3", "-DNDEBUG", f"-march={cpu}", f"-I{tensorflow}/include"]
        sources = tensorflow / "xla_aot_runtime_src"
        runtime = [
            compile_object("clang++-22", *flags, next(sources.rglob(f"{name}.cc")))
            for name in RUNTIME[venv]
        ]
        adapter: list[Word] = ["-iquote", str(HARNESS), "-xc++", HARNESS / "xla.cpp.in"]
        runtime.append(compile_object("clang++-22", *flags, "-include", header, *adapter))
        abseil = shared_library(tensorflow / "libtensorflow_framework.so.2")
        objects = sorted(header.parent.glob("*.o"))
        return harness(problem, [link(problem, *runtime, *objects, "-Wl,--as-needed", *abseil)])

    cpus = {"x86-64": LABEL, "x86-64-v3": TUNED_LABEL}
    if machine.has("avx512vl"):
        cpus["x86-64-v4"] = TUNED_LABEL
    return [
        Contestant(label, f"{venv.name}, {cpu}", partial(build, venv, cpu))
        for cpu, label in cpus.items()
        for venv in RUNTIME
    ]
