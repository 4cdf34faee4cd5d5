"""ONNX and PyTorch to TOSA, through torch-mlir. It needs static shapes and drops names, so shapes
are pinned before it and names are put back after."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from .build import Error, needing

Shapes = Mapping[str, Sequence[int]]

TORCH_MLIR = "torch-mlir==20261001"
# torch-mlir knows few operators in their older forms.
OLDEST_OPSET = 13
REPEATING_MODES = {
    ("asymmetric", "floor"),
    ("half_pixel", "round"),
    ("pytorch_half_pixel", "round"),
}


def check_pins(shapes: Shapes, inputs: Sequence[str]) -> None:
    for name in shapes:
        if name not in inputs:
            raise Error(f"--shape names '{name}', but the inputs are: {', '.join(inputs)}")


def pinned_shape(name: str, declared: Sequence[int | None], shapes: Shapes) -> Sequence[int]:
    """mlgoc's own rule: a dynamic leading dimension is 1 unless pinned, and any other must be."""
    spelled = "x".join("?" if size is None else str(size) for size in declared)
    if name in shapes:
        pinned = shapes[name]
        if len(pinned) != len(declared) or any(
            size not in (None, pin) for size, pin in zip(declared, pinned, strict=True)
        ):
            raise Error(f"--shape for '{name}' does not fit its shape {spelled}")
        return pinned
    if None in declared[1:]:
        raise Error(
            f"input '{name}' has a dynamic dimension; "
            f"pass --shape {name}={spelled} with a number for each '?'"
        )
    return [1 if size is None else size for size in declared]


def narrow_doubles(function: Any) -> None:
    """torch-mlir computes variances, and compares with Python's floats, in f64, which TOSA lacks.
    The frameworks do both in f32."""
    from torch_mlir import ir

    if "f64" in str(function.type):
        return
    for operation in function.regions[0].blocks[0].operations:
        for value in operation.results:
            if not str(value.type).endswith("f64>"):
                continue
            narrow = ir.RankedTensorType.get(value.type.shape, ir.F32Type.get())
            value.set_type(narrow)
            if "values" in operation.attributes:
                values = np.array(operation.attributes["values"]).astype(np.float32)
                operation.attributes["values"] = ir.DenseElementsAttr.get(values)


def finish(module: Any, first_passes: str, inputs: Sequence[str], outputs: Sequence[str]) -> str:
    """Lowers a module of one function, names its tensors, and prints the form that MLIR 22 shares
    with torch-mlir's later MLIR."""
    from torch_mlir import ir, passmanager

    def named(names: Sequence[str]) -> Any:
        paths = [ir.ArrayAttr.get([ir.StringAttr.get(name)]) for name in names]
        return ir.ArrayAttr.get([ir.DictAttr.get({"tf_saved_model.index_path": p}) for p in paths])

    pipeline = f"builtin.module({first_passes},torch-backend-to-tosa-backend-pipeline)"
    with module.context, ir.Location.unknown():
        try:
            passmanager.PassManager.parse(pipeline).run(module.operation)
        except ir.MLIRError as error:
            raise Error(f"torch-mlir cannot lower this model to TOSA. {error}") from None
        function = module.operation.regions[0].blocks[0].operations[0]
        narrow_doubles(function)
        function.attributes["arg_attrs"] = named(inputs)
        function.attributes["res_attrs"] = named(outputs)
        return str(module.operation.get_asm(print_generic_op_form=True, enable_debug_info=True))


def load_onnx(path: Path, shapes: Shapes) -> Any:
    """The model in a recent opset, with static shapes throughout."""
    import onnx

    model = onnx.load(path)
    graph = model.graph
    # Old models list their weights among the inputs.
    constants = {tensor.name for tensor in graph.initializer}
    for value in [value for value in graph.input if value.name in constants]:
        graph.input.remove(value)
    model.ir_version = max(model.ir_version, 4)

    check_pins(shapes, [value.name for value in graph.input])
    symbols: dict[str, int] = {}
    for value in graph.input:
        dimensions = value.type.tensor_type.shape.dim
        declared = [d.dim_value if d.dim_value > 0 else None for d in dimensions]
        for d, size in zip(dimensions, pinned_shape(value.name, declared, shapes), strict=True):
            if d.dim_param and symbols.setdefault(d.dim_param, size) != size:
                raise Error(
                    f"the dimension '{d.dim_param}' is {size} in input '{value.name}', but "
                    f"{symbols[d.dim_param]} before it; pass --shape for each input that has it"
                )
            d.dim_value = size
    del graph.value_info[:]
    for value in graph.output:
        value.type.tensor_type.ClearField("shape")
    if any(o.domain in ("", "ai.onnx") and o.version < OLDEST_OPSET for o in model.opset_import):
        model = onnx.version_converter.convert_version(model, OLDEST_OPSET)
    model = onnx.shape_inference.infer_shapes(model, data_prop=True)
    spell_out_resizes(model)
    return onnx.shape_inference.infer_shapes(model, data_prop=True)


def spell_out_resizes(model: Any) -> None:
    """torch-mlir rounds where a nearest-neighbour Resize takes the floor, and so picks the wrong
    pixels. Enlarging by whole factors is only repeating, which it gets right."""
    from onnx import helper, numpy_helper

    graph = model.graph
    shapes = {
        value.name: [d.dim_value for d in value.type.tensor_type.shape.dim]
        for value in (*graph.input, *graph.value_info, *graph.output)
    }
    for index, node in reversed(list(enumerate(graph.node))):
        texts = {
            attribute.name: attribute.s.decode(errors="replace") for attribute in node.attribute
        }
        if node.op_type != "Resize" or texts.get("mode", "nearest") != "nearest":
            continue
        before, after = shapes.get(node.input[0], [0]), shapes.get(node.output[0], [0])
        mapping = texts.get("coordinate_transformation_mode", "half_pixel")
        rounding = texts.get("nearest_mode", "round_prefer_floor")
        if (
            (mapping, rounding.split("_")[0]) not in REPEATING_MODES
            or 0 in before + after
            or any(new % old for old, new in zip(before, after, strict=True))
        ):
            raise Error(
                f"torch-mlir would pick the wrong pixels in the nearest-neighbour Resize "
                f"'{node.name}'; only one that repeats each pixel a whole number of times works"
            )
        pairs = [(old, new // old) for old, new in zip(before, after, strict=True)]
        steps = [
            ("Reshape", [size for old, n in pairs for size in (old, 1)[: 1 + (n > 1)]]),
            ("Expand", [size for old, n in pairs for size in (old, n)[: 1 + (n > 1)]]),
            ("Reshape", after),
        ]
        names = [node.input[0], *(f"{node.output[0]}/mlgoc{n}" for n in (1, 2)), node.output[0]]
        del graph.node[index]
        for n, (operator, sizes) in enumerate(steps):
            shape = numpy_helper.from_array(
                np.array(sizes, np.int64), f"{names[n + 1]}/mlgoc_shape"
            )
            graph.initializer.append(shape)
            graph.node.insert(
                index + n, helper.make_node(operator, [names[n], shape.name], [names[n + 1]])
            )


def convert_onnx(path: Path, shapes: Shapes) -> str:
    with needing(f"{TORCH_MLIR} onnx"):
        from torch_mlir import ir
        from torch_mlir.dialects import torch as torch_dialect
        from torch_mlir.extras import onnx_importer

    model = load_onnx(path, shapes)
    context = ir.Context()
    torch_dialect.register_dialect(context)
    info = onnx_importer.ModelInfo(model)
    module = info.create_module(context=context)
    onnx_importer.NodeImporter.define_function(info.main_graph, module.operation).import_all()
    return finish(
        module,
        "torch-onnx-to-torch-backend-pipeline",
        [value.name for value in model.graph.input],
        [value.name for value in model.graph.output],
    )


def exported_names(program: Any) -> tuple[list[str], list[str]]:
    """Inputs go by the parameters of `forward`, and outputs by their keys if it returns a dict."""
    from torch.utils import _pytree

    returned = program.call_spec.out_spec
    leaves = _pytree.tree_leaves_with_path(returned.unflatten([0] * returned.num_leaves))
    keys = [getattr(path[-1], "key", None) if path else None for path, _ in leaves]
    outputs = [key if isinstance(key, str) else f"result{n}" for n, key in enumerate(keys)]
    return list(program.graph_signature.user_inputs), outputs


def convert_exported(path: Path) -> str:
    with needing(f"{TORCH_MLIR} torch"):
        import torch
        from torch_mlir import fx

    program = torch.export.load(path)
    if program.range_constraints:
        raise Error("the program has dynamic shapes; export it without `dynamic_shapes`")
    inputs, outputs = exported_names(program)
    if not all(isinstance(name, str) for name in inputs):
        raise Error("the program has an input that is not a tensor; make that part of the module")
    # torch-mlir's own nearest-neighbour upsampling is missing or wrong, and PyTorch's is indexing.
    aten = torch.ops.aten
    own = torch._decomp.get_decompositions([aten.upsample_nearest1d, aten.upsample_nearest2d])
    decompositions = fx.get_decomposition_table() | own
    module = fx.export_and_import(program, output_type="torch", decomposition_table=decompositions)
    return finish(module, "cse", inputs, outputs)


def convert(path: Path, shapes: Shapes) -> str:
    return convert_onnx(path, shapes) if path.suffix == ".onnx" else convert_exported(path)
