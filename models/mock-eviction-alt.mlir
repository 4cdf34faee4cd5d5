// A second mock eviction policy: of the slots that the mask allows, take the longest live range.
func.func @main(
    %mask: tensor<1x33xi64> {tf_saved_model.index_path = ["mask"]},
    %length: tensor<1x33xf32> {tf_saved_model.index_path = ["liverange_size"]})
    -> (tensor<1xi64> {tf_saved_model.index_path = ["index_to_evict"]}) {
  %zero = "tosa.const"() <{values = dense<0> : tensor<1x1xi64>}> : () -> tensor<1x1xi64>
  %never = "tosa.const"() <{values = dense<0xFF800000> : tensor<1x1xf32>}> : () -> tensor<1x1xf32>
  %allowed = tosa.greater %mask, %zero : (tensor<1x33xi64>, tensor<1x1xi64>) -> tensor<1x33xi1>
  %masked = tosa.select %allowed, %length, %never
      : (tensor<1x33xi1>, tensor<1x33xf32>, tensor<1x1xf32>) -> tensor<1x33xf32>
  %slot = tosa.argmax %masked {axis = 1 : i32} : (tensor<1x33xf32>) -> tensor<1xi64>
  return %slot : tensor<1xi64>
}
