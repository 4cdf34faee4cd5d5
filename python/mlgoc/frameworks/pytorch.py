"""A .pt2 on PyTorch, with no exporter between."""

from pathlib import Path

from ..build import Options
from ..convert import exported_names, load_program
from ..tensors import Array, Arrays
from .runner import Declared, Runner


def open_pytorch(path: Path, options: Options) -> Runner:
    program = load_program(path)
    import torch
    from torch.utils import _pytree

    module = program.module()
    inputs, outputs = exported_names(program)
    examples = {node.name: node.meta.get("val") for node in program.graph.nodes}

    def run(row: Arrays) -> list[Array]:
        tensors = [torch.tensor(row[name]) for name in inputs]
        arguments, keywords = program.call_spec.in_spec.unflatten(tensors)
        return [t.detach().numpy() for t in _pytree.tree_leaves(module(*arguments, **keywords))]

    declared = {
        name: Declared(
            str(examples[name].dtype).removeprefix("torch."),
            [size if isinstance(size, int) else 1 for size in examples[name].shape],
        )
        for name in inputs
    }
    return Runner("PyTorch", declared, outputs, lambda: run)
