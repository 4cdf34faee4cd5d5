"""Made executorch-{FP,INT}.{tosa,npz}, with executorch 1.6.0, torch 2.16.0 and tosa-tools
2026.11.0. The tests use those files, since the packages are gigabytes to install."""

import shutil
import tempfile
from pathlib import Path

import numpy as np
import torch
from executorch.backends.arm.quantizer import TOSAQuantizer, get_symmetric_quantization_config
from executorch.backends.arm.tosa.compile_spec import TosaCompileSpec
from executorch.backends.arm.tosa.partitioner import TOSAPartitioner
from executorch.exir import to_edge_transform_and_lower
from torch import nn
from torchao.quantization.pt2e.quantize_pt2e import convert_pt2e, prepare_pt2e

torch.manual_seed(0)
layers = [nn.Conv2d(3, 8, 3), nn.ReLU(), nn.MaxPool2d(2), nn.Flatten(), nn.Linear(72, 4)]
network = nn.Sequential(*layers, nn.Sigmoid()).eval()
rows = torch.randn(3, 1, 3, 8, 8)


def quantized(values, node):
    scale, zero_point = node.args[1:3]
    return np.clip(np.round(values / scale) + zero_point, -128, 127).astype(np.int8)


for profile in ("FP", "INT"):
    spec = TosaCompileSpec(f"TOSA-1.0+{profile}")
    module = torch.export.export(network, (rows[0],)).module()
    if profile == "INT":
        quantizer = TOSAQuantizer(spec).set_global(get_symmetric_quantization_config())
        module = prepare_pt2e(module, quantizer)
        for row in rows:
            module(row)
        module = convert_pt2e(module)
    inputs, outputs = rows.numpy(), np.stack([module(row).detach().numpy() for row in rows])
    arrays = {"input_1": inputs, "tosa_sigmoid_default": outputs}
    if profile == "INT":
        nodes = [node for node in module.graph.nodes if ".quantize_per_tensor" in str(node.target)]
        arrays = {
            "quantized_decomposed_quantize_per_tensor_default": quantized(inputs, nodes[0]),
            "tosa_table_default": quantized(outputs, nodes[-1]),
        }
    np.savez(f"executorch-{profile}.npz", **arrays)
    with tempfile.TemporaryDirectory() as directory:
        partitioner = TOSAPartitioner(spec.dump_intermediate_artifacts_to(directory))
        program = torch.export.export(module, (rows[0],))
        to_edge_transform_and_lower(program, partitioner=[partitioner])
        shutil.copy(next(Path(directory).glob("*.tosa")), f"executorch-{profile}.tosa")
