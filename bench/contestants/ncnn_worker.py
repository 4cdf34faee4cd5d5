"""usage: ncnn_worker.py HARNESS.so LAYERS WEIGHTS winograd|direct INPUT_SHAPES ROWS OUTPUTS

Sets up ncnn and hands it to the C harness. The wheel exports no C API.
"""

import ast
import sys
from typing import Any

import ncnn
import numpy as np

from bench.contestants.python_harness import run_harness


def main(
    library: str, layers: str, weights: str, convolution: str, shapes: str, *arguments: str
) -> int:
    net = ncnn.Net()
    net.opt.num_threads = 1
    net.opt.use_winograd_convolution = convolution == "winograd"
    net.opt.use_vulkan_compute = net.opt.use_bf16_storage = False
    net.opt.use_fp16_packed = net.opt.use_fp16_storage = net.opt.use_fp16_arithmetic = False
    if net.load_param(layers) or net.load_model(weights):
        sys.exit("error: ncnn cannot load what pnnx wrote")

    # ncnn has no batch axis.
    arrays = [
        np.zeros(shape[shape[0] == 1 :] or 1, np.float32) for shape in ast.literal_eval(shapes)
    ]
    feeds = [(f"in{index}", ncnn.Mat(array)) for index, array in enumerate(arrays)]
    others = [name for name in net.output_names() if name != "out0"]
    result: Any = None

    def infer() -> None:
        nonlocal result
        extractor = net.create_extractor()
        for name, mat in feeds:
            extractor.input(name, mat)
        result = extractor.extract("out0")[1]
        for name in others:  # it computes only what is asked for
            extractor.extract(name)

    infer()
    output = np.array(result, order="C")
    inputs = [array.ctypes.data for array in arrays]
    return run_harness(
        library, infer, inputs, output.ctypes.data, arguments, lambda: np.copyto(output, result)
    )


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
