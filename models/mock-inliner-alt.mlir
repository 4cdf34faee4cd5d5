// A second mock inlining policy: inline a call that has a constant argument.
func.func @main(%constants: tensor<1xi64> {tf_saved_model.index_path = ["nr_ctant_params"]})
    -> (tensor<1xi64> {tf_saved_model.index_path = ["inlining_decision"]}) {
  %zero = "tosa.const"() <{values = dense<0> : tensor<1xi64>}> : () -> tensor<1xi64>
  %inline = tosa.greater %constants, %zero : (tensor<1xi64>, tensor<1xi64>) -> tensor<1xi1>
  %decision = tosa.cast %inline : (tensor<1xi1>) -> tensor<1xi64>
  return %decision : tensor<1xi64>
}
