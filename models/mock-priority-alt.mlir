// A second mock priority policy: allocate the live ranges that cost most to spill first.
func.func @main(%weight: tensor<1xf32> {tf_saved_model.index_path = ["weight"]})
    -> (tensor<1xf32> {tf_saved_model.index_path = ["priority"]}) {
  // LLVM truncates a priority to an integer, and most weights are below one.
  %scale = "tosa.const"() <{values = dense<65536.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %shift = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %priority = tosa.mul %weight, %scale, %shift
      : (tensor<1xf32>, tensor<1xf32>, tensor<1xi8>) -> tensor<1xf32>
  return %priority : tensor<1xf32>
}
