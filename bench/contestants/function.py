"""Runs a peer that compiles a model to `void model(inputs..., output)`."""

from bench.problem import Problem
from bench.race import Session, harness, link
from bench.workspace import HARNESS, Word, file_of


def function_session(problem: Problem, *objects: Word) -> Session:
    arguments = [f"inputs[{i}]" for i in range(len(problem.model.inputs))] + ["output"]
    caller = (
        f"void model({', '.join('void *' for _ in arguments)});\n"
        f"void call_model(void *const *inputs, void *output) {{ model({', '.join(arguments)}); }}\n"
    )
    program = link(problem, HARNESS / "function.c", file_of("call.c", caller), *objects)
    return harness(problem, [program])
