"""Writes detector.onnx: a channels-first convolution with random weights, for any image size."""

import numpy as np
import onnx

model = onnx.parser.parse_model("""
<ir_version: 8, opset_import: ["" : 17]>
detector (float[batch, 3, height, width] image) => (float[batch, 4, height, width] heat,
                                                    float[batch, 4, 1, 1] mean_heat) {
  features = Conv <pads = [1, 1, 1, 1]> (image, kernel)
  heat = Relu(features)
  mean_heat = GlobalAveragePool(heat)
}""")
kernel = np.random.default_rng(1).normal(0, 0.2, (4, 3, 3, 3)).astype(np.float32)
model.graph.initializer.append(onnx.numpy_helper.from_array(kernel, "kernel"))
onnx.save(model, "detector.onnx")
