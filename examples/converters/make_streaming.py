"""Writes meter.onnx: a sound level meter, which takes its last level and returns the next."""

import onnx

model = onnx.parser.parse_model("""
<ir_version: 8, opset_import: ["" : 17]>
meter (float[160] samples, float[1] level, float decay) => (bool[1] loud, float[1] power,
                                                            float[1] next_level)
  <float threshold = {500}> {
  power = ReduceSumSquare(samples)
  faded = Mul(level, decay)
  next_level = Add(faded, power)
  loud = Greater(next_level, threshold)
}""")
onnx.save(model, "meter.onnx")
