// Quantized at both ends, with state, two inputs of different widths, and scratch.
tosa.variable @total = dense<1.0> : tensor<1x1x40xf32>
func.func @main(
    %x: tensor<1x1x40xi8> {tf_saved_model.index_path = ["x"], mlgo.quantization = {scales = array<f32: 0.5>, zero_points = array<i64: 3>, ties = "away"}},
    %gain: tensor<1x1x1xf32> {tf_saved_model.index_path = ["Gain"]})
    -> (tensor<1x1x40xi8> {tf_saved_model.index_path = ["y"], mlgo.quantization = {scales = array<f32: 0.25>, zero_points = array<i64: 0>, ties = "away"}}) {
  %zero = "tosa.const"() {values = dense<0.0> : tensor<1xf32>} : () -> tensor<1xf32>
  %weights = "tosa.const"() {values = dense<0.0078125> : tensor<1x40x40xf32>} : () -> tensor<1x40x40xf32>
  %real = tosa.cast %x : (tensor<1x1x40xi8>) -> tensor<1x1x40xf32>
  %mixed = tosa.matmul %real, %weights, %zero, %zero : (tensor<1x1x40xf32>, tensor<1x40x40xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x1x40xf32>
  %old = tosa.variable_read @total : tensor<1x1x40xf32>
  %new = tosa.add %old, %gain : (tensor<1x1x40xf32>, tensor<1x1x1xf32>) -> tensor<1x1x40xf32>
  tosa.variable_write @total, %new : tensor<1x1x40xf32>
  %sum = tosa.add %mixed, %new : (tensor<1x1x40xf32>, tensor<1x1x40xf32>) -> tensor<1x1x40xf32>
  %y = tosa.cast %sum : (tensor<1x1x40xf32>) -> tensor<1x1x40xi8>
  return %y : tensor<1x1x40xi8>
}
