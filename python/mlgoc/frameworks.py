"""Runs a model in the framework that it came from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .build import Error, needing
from .convert import exported_names
from .model import Model
from .tensors import Array, Arrays, count_rows


@dataclass(frozen=True)
class Runner:
    framework: str
    inputs: Sequence[str]
    outputs: Sequence[str]
    run: Callable[[Arrays], Sequence[Array]]


def _litert(path: Path, entry: str | None) -> Runner:
    with needing("ai-edge-litert"):
        from ai_edge_litert.interpreter import Interpreter, OpResolverType

    interpreter = Interpreter(str(path), experimental_op_resolver_type=OpResolverType.BUILTIN_REF)
    signatures = interpreter.get_signature_list()
    if len(signatures) > 1:
        wanted = [entry] if entry else ["action", "main"]
        signatures = {key: signatures[key] for key in wanted if key in signatures}
        if not signatures:
            raise Error(f"{path} has several signatures; pass --entry with one of them")
    for key, names in signatures.items():
        return _litert_signature(interpreter.get_signature_runner(key), **names)

    inputs = {tensor["name"]: tensor["index"] for tensor in interpreter.get_input_details()}
    outputs = {tensor["name"]: tensor["index"] for tensor in interpreter.get_output_details()}

    def run(row: Arrays) -> list[Array]:
        for name, values in row.items():
            interpreter.resize_tensor_input(inputs[name], values.shape)
        interpreter.allocate_tensors()
        for name, values in row.items():
            interpreter.set_tensor(inputs[name], values)
        interpreter.invoke()
        return [interpreter.get_tensor(index) for index in outputs.values()]

    return Runner("LiteRT", list(inputs), list(outputs), run)


def _litert_signature(call: Callable[..., Arrays], inputs: list[str], outputs: list[str]) -> Runner:
    return Runner(
        "LiteRT", inputs, outputs, lambda row: list(map(call(**row).__getitem__, outputs))
    )


def _onnx_runtime(path: Path, entry: str | None) -> Runner:
    with needing("onnxruntime"):
        import onnxruntime

    options = onnxruntime.SessionOptions()
    # Its rewrites of quantized graphs change their arithmetic.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    inputs = [tensor.name for tensor in session.get_inputs()]
    outputs = [tensor.name for tensor in session.get_outputs()]
    return Runner("ONNX Runtime", inputs, outputs, lambda row: session.run(outputs, row))


def _pytorch(path: Path, entry: str | None) -> Runner:
    with needing("torch"):
        import torch
        from torch.utils import _pytree

    program = torch.export.load(path)
    module = program.module()
    inputs, outputs = exported_names(program)

    def run(row: Arrays) -> list[Array]:
        tensors = [torch.tensor(row[name]) for name in inputs]
        arguments, keywords = program.call_spec.in_spec.unflatten(tensors)
        return [t.detach().numpy() for t in _pytree.tree_leaves(module(*arguments, **keywords))]

    return Runner("PyTorch", inputs, outputs, run)


RUNNERS = {".tflite": _litert, ".onnx": _onnx_runtime, ".pt2": _pytorch}


def _pair(ours: Sequence[str], theirs: Sequence[str]) -> dict[str, str]:
    """Our name for each of theirs. A model converted by hand may have lost its names."""
    if len(ours) != len(theirs):
        raise Error(f"the model has {', '.join(ours)} where its source has {', '.join(theirs)}")
    return dict(zip(theirs, theirs if set(ours) == set(theirs) else ours, strict=True))


def run_framework(path: Path, entry: str | None, model: Model, rows: Arrays) -> tuple[str, Arrays]:
    """The framework's name and its outputs, under the model's names."""
    try:
        runner = RUNNERS[path.suffix](path, entry)
        inputs = _pair(list(model.inputs), runner.inputs)
        outputs = _pair(list(model.outputs), runner.outputs)
        results = [
            runner.run({key: rows[name][n % len(rows[name]), ...] for key, name in inputs.items()})
            for n in range(count_rows(rows))
        ]
    except Error:
        raise
    except Exception as error:  # the frameworks share no base class
        raise Error(
            f"{path} does not run in its own framework: {str(error).strip()}\n"
            "If it cannot take random inputs, pass real ones with --inputs."
        ) from error
    columns = map(np.stack, zip(*results, strict=True))
    return runner.framework, dict(zip(outputs.values(), columns, strict=True))
