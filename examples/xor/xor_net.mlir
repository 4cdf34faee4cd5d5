// Exclusive or as a two-layer network: relu(a + b) - 2 * relu(a + b - 1).
func.func @main(%bits: tensor<1x1x2xf32> {tf_saved_model.index_path = ["bits"]})
    -> (tensor<1x1x1xf32> {tf_saved_model.index_path = ["parity"]}) {
  %zero = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %w1 = "tosa.const"() <{values = dense<1.0> : tensor<1x2x2xf32>}> : () -> tensor<1x2x2xf32>
  %b1 = "tosa.const"() <{values = dense<[[[0.0, -1.0]]]> : tensor<1x1x2xf32>}> : () -> tensor<1x1x2xf32>
  %w2 = "tosa.const"() <{values = dense<[[[1.0], [-2.0]]]> : tensor<1x2x1xf32>}> : () -> tensor<1x2x1xf32>
  %0 = tosa.matmul %bits, %w1, %zero, %zero
      : (tensor<1x1x2xf32>, tensor<1x2x2xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x1x2xf32>
  %1 = tosa.add %0, %b1 : (tensor<1x1x2xf32>, tensor<1x1x2xf32>) -> tensor<1x1x2xf32>
  %2 = tosa.clamp %1 {min_val = 0.0 : f32, max_val = 0x7F800000 : f32}
      : (tensor<1x1x2xf32>) -> tensor<1x1x2xf32>
  %3 = tosa.matmul %2, %w2, %zero, %zero
      : (tensor<1x1x2xf32>, tensor<1x2x1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x1x1xf32>
  return %3 : tensor<1x1x1xf32>
}
