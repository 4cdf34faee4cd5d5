// A mock priority policy: allocate long live ranges first.
func.func @main(%length: tensor<1xi64> {tf_saved_model.index_path = ["li_size"]})
    -> (tensor<1xf32> {tf_saved_model.index_path = ["priority"]}) {
  %priority = tosa.cast %length : (tensor<1xi64>) -> tensor<1xf32>
  return %priority : tensor<1xf32>
}
