// RUN: mlgoc %s --stop-after=mlgo-fold -o - | FileCheck %s --check-prefix=IR --implicit-check-not='strides = array<i64: 1,'
// RUN: %{run} %s | FileCheck %s --match-full-lines

// A transposition moves past a bias, a pad and a concat of channels, and cancels with its inverse.
// IR: mlgo.add_i32
// IR: "mlgo.concat"{{.*}}outer = 1
// IR: "mlgo.concat"{{.*}}outer = 4
// IR-NOT: mlgo.view

// INPUT: 1 2 3 4 5 6
// CHECK: result0: 0 0 0 0 11 22 11 22 13 24 13 24 15 26 15 26
func.func @main(%x: tensor<3x2xi32>) -> tensor<4x4xi32> {
  %bias = "tosa.const"() {values = dense<[[10], [20]]> : tensor<2x1xi32>} : () -> tensor<2x1xi32>
  %zero = "tosa.const"() {values = dense<0> : tensor<1xi32>} : () -> tensor<1xi32>
  %amounts = tosa.const_shape {values = dense<[0, 0, 1, 0]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %0 = tosa.transpose %x {perms = array<i32: 1, 0>} : (tensor<3x2xi32>) -> tensor<2x3xi32>
  %1 = tosa.add %0, %bias : (tensor<2x3xi32>, tensor<2x1xi32>) -> tensor<2x3xi32>
  %2 = tosa.pad %1, %amounts, %zero : (tensor<2x3xi32>, !tosa.shape<4>, tensor<1xi32>) -> tensor<2x4xi32>
  %3 = tosa.concat %2, %2 {axis = 0 : i32} : (tensor<2x4xi32>, tensor<2x4xi32>) -> tensor<4x4xi32>
  %4 = tosa.transpose %3 {perms = array<i32: 1, 0>} : (tensor<4x4xi32>) -> tensor<4x4xi32>
  return %4 : tensor<4x4xi32>
}
