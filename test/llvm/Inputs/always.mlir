// Ignores its input. The result is narrower than the int64_t that LLVM reads.
func.func @main(%users: tensor<1xi64> {tf_saved_model.index_path = ["callee_users"]})
    -> (tensor<1xi32> {tf_saved_model.index_path = ["inlining_decision"]}) {
  %yes = tosa.const values(dense<1> : tensor<1xi32>) : () -> tensor<1xi32>
  return %yes : tensor<1xi32>
}
