// RUN: mlgoc %s -o - | FileCheck %s

// Four intermediates of 4,096 bytes. Two are live at once, and the exp overwrites its input.
// CHECK: scratch: 8192 bytes
// CHECK: peak of live tensors: 8192 bytes
func.func @main(%x: tensor<1x32x32xf32>) -> tensor<1x32x32xf32> {
  %zp = "tosa.const"() {values = dense<0.0> : tensor<1xf32>} : () -> tensor<1xf32>
  %0 = tosa.matmul %x, %x, %zp, %zp : (tensor<1x32x32xf32>, tensor<1x32x32xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x32x32xf32>
  %1 = tosa.matmul %x, %0, %zp, %zp : (tensor<1x32x32xf32>, tensor<1x32x32xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x32x32xf32>
  %2 = tosa.exp %1 : (tensor<1x32x32xf32>) -> tensor<1x32x32xf32>
  %3 = tosa.matmul %2, %x, %zp, %zp : (tensor<1x32x32xf32>, tensor<1x32x32xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x32x32xf32>
  %4 = tosa.matmul %3, %x, %zp, %zp : (tensor<1x32x32xf32>, tensor<1x32x32xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x32x32xf32>
  return %4 : tensor<1x32x32xf32>
}
