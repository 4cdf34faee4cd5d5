// Rank-0 tensors, and inputs that LLVM never sets: inline if callee_users + step_type > 20.
func.func @main(%users: tensor<i64> {tf_saved_model.index_path = ["callee_users"]},
                %step: tensor<i32> {tf_saved_model.index_path = ["step_type"]},
                %reward: tensor<f32> {tf_saved_model.index_path = ["reward"]})
    -> (tensor<i64> {tf_saved_model.index_path = ["inlining_decision"]}) {
  %limit = "tosa.const"() <{values = dense<20> : tensor<i64>}> : () -> tensor<i64>
  %0 = tosa.cast %step : (tensor<i32>) -> tensor<i64>
  %1 = tosa.add %users, %0 : (tensor<i64>, tensor<i64>) -> tensor<i64>
  %2 = tosa.greater %1, %limit : (tensor<i64>, tensor<i64>) -> tensor<i1>
  %3 = tosa.cast %2 : (tensor<i1>) -> tensor<i64>
  return %3 : tensor<i64>
}
