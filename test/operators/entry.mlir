// Which of several public functions is the model. Each returns a number of its own.
// RUN: %{run} %s | FileCheck %s --match-full-lines

// CHECK-LABEL: @exported
// CHECK-NEXT: result0: 2
func.func @exported() -> tensor<i32> attributes {tf_saved_model.exported_names = ["action"]} {
  %0 = arith.constant dense<2> : tensor<i32>
  return %0 : tensor<i32>
}
func.func @main() -> tensor<i32> {
  %0 = arith.constant dense<1> : tensor<i32>
  return %0 : tensor<i32>
}

// -----

// CHECK-LABEL: @not_main
// CHECK-NEXT: result0: 1
func.func @not_main() -> tensor<i32> {
  %0 = arith.constant dense<2> : tensor<i32>
  return %0 : tensor<i32>
}
func.func @main() -> tensor<i32> {
  %0 = arith.constant dense<1> : tensor<i32>
  return %0 : tensor<i32>
}

// -----

// OPTIONS: --entry asked_for
// CHECK-LABEL: @asked_for
// CHECK-NEXT: result0: 3
func.func @asked_for() -> tensor<i32> {
  %0 = arith.constant dense<3> : tensor<i32>
  return %0 : tensor<i32>
}
func.func @exported() -> tensor<i32> attributes {tf_saved_model.exported_names = ["action"]} {
  %0 = arith.constant dense<2> : tensor<i32>
  return %0 : tensor<i32>
}
