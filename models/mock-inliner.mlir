// A mock inlining policy: inline a callee that is a single block or has a single user.
func.func @main(
    %blocks: tensor<1xi64> {tf_saved_model.index_path = ["callee_basic_block_count"]},
    %users: tensor<1xi64> {tf_saved_model.index_path = ["callee_users"]})
    -> (tensor<1xi64> {tf_saved_model.index_path = ["inlining_decision"]}) {
  %one = "tosa.const"() <{values = dense<1> : tensor<1xi64>}> : () -> tensor<1xi64>
  %small = tosa.equal %blocks, %one : (tensor<1xi64>, tensor<1xi64>) -> tensor<1xi1>
  %last = tosa.equal %users, %one : (tensor<1xi64>, tensor<1xi64>) -> tensor<1xi1>
  %inline = tosa.logical_or %small, %last : (tensor<1xi1>, tensor<1xi1>) -> tensor<1xi1>
  %decision = tosa.cast %inline : (tensor<1xi1>) -> tensor<1xi64>
  return %decision : tensor<1xi64>
}
