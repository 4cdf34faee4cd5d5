"""A PyTorch program to ONNX, through PyTorch's own exporter."""

import logging
import warnings
from pathlib import Path
from typing import Any

from .build import Error, needing


def load_program(path: Path) -> Any:
    with needing("torch onnxscript"):
        import torch

    # An open file, since PyTorch minds the letter case of a path's extension.
    with path.open("rb") as file:
        return torch.export.load(file)


def exported_names(program: Any) -> tuple[list[str], list[str]]:
    """Inputs go by the parameters of `forward`, and outputs by their keys if it returns a dict."""
    from torch.utils import _pytree

    inputs = list(program.graph_signature.user_inputs)
    if not all(isinstance(name, str) for name in inputs):
        raise Error("the program has an input that is not a tensor; make that part of the module")
    if not all(isinstance(name, str) for name in program.graph_signature.user_outputs):
        raise Error("the program has a result that is not a tensor; return only tensors")
    returned = program.call_spec.out_spec
    leaves = _pytree.tree_leaves_with_path(returned.unflatten([0] * returned.num_leaves))
    keys = [getattr(path[-1], "key", None) if path else None for path, _ in leaves]
    return inputs, [key if isinstance(key, str) else f"result{n}" for n, key in enumerate(keys)]


def _unroll_projections(program: Any) -> Any:
    """ONNX's LSTM has no projection, and the exporter would write one without it."""
    import torch

    lstm = torch.ops.aten.lstm.input
    states = [node.args[1] for node in program.graph.nodes if node.target == lstm]
    if all(h.meta["val"].shape[-1] == c.meta["val"].shape[-1] for h, c in states):
        return program
    return program.run_decompositions({lstm: torch.export.default_decompositions()[lstm]})


def convert(path: Path) -> bytes:
    with needing("torch onnxscript"):
        import onnxscript  # noqa: F401
        import torch

    # What is shown of a failure should be its cause.
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    program = _unroll_projections(load_program(path))
    inputs, outputs = exported_names(program)
    # In ONNX a name is one tensor's. The reader drops this prefix from an output's.
    outputs = [
        f"mlgoc.output{n}.{name}" if name in (*inputs, *outputs[:n]) else name
        for n, name in enumerate(outputs)
    ]
    exported = torch.onnx.export(program, input_names=inputs, output_names=outputs, verbose=False)
    if changed := exported.exported_program.graph_signature.buffers_to_mutate.values():
        raise Error(
            f"the module changes its buffer '{min(changed)}', and the exporter would drop that; "
            "call eval() before exporting, or take and return the buffer and pass --state"
        )
    return bytes(exported.model_proto.SerializeToString())
