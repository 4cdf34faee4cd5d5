// A mock eviction policy: of the slots that the mask allows, take the one used least densely.
func.func @main(
    %mask: tensor<1x33xi64> {tf_saved_model.index_path = ["mask"]},
    %density: tensor<1x33xf32> {tf_saved_model.index_path = ["use_def_density"]})
    -> (tensor<1xi64> {tf_saved_model.index_path = ["index_to_evict"]}) {
  %zero = "tosa.const"() <{values = dense<0> : tensor<1x1xi64>}> : () -> tensor<1x1xi64>
  %one = "tosa.const"() <{values = dense<1.0> : tensor<1x1xf32>}> : () -> tensor<1x1xf32>
  %never = "tosa.const"() <{values = dense<-1.0> : tensor<1x1xf32>}> : () -> tensor<1x1xf32>
  %allowed = tosa.greater %mask, %zero : (tensor<1x33xi64>, tensor<1x1xi64>) -> tensor<1x33xi1>
  // Densities are in [0, 1], or NaN for a range that cannot be spilled.
  %cost = tosa.minimum %density, %one {nan_mode = IGNORE}
      : (tensor<1x33xf32>, tensor<1x1xf32>) -> tensor<1x33xf32>
  %score = tosa.sub %one, %cost : (tensor<1x1xf32>, tensor<1x33xf32>) -> tensor<1x33xf32>
  %masked = tosa.select %allowed, %score, %never
      : (tensor<1x33xi1>, tensor<1x33xf32>, tensor<1x1xf32>) -> tensor<1x33xf32>
  %slot = tosa.argmax %masked {axis = 1 : i32} : (tensor<1x33xf32>) -> tensor<1xi64>
  return %slot : tensor<1xi64>
}
