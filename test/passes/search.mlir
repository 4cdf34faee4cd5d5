// RUN: mlgoc %s --stop-after=mlgo-tabulate -o - \
// RUN:   | FileCheck %s --check-prefix=IR --implicit-check-not=mlgo.reduce --implicit-check-not=mlgo.mul
// RUN: %{run} %s --every-isa | FileCheck %s --match-full-lines

// Unsorted boundaries with a NaN, on the left of a strict comparison, counted in floats.
// IR: mlgo.negate_f32
// IR: mlgo.search_f32
// Integer boundaries in a narrow range need no search, even behind a cast.
// IR-NOT: mlgo.search
// IR: dense<[0, 1, 3, 3, 3, 4]>
// The squares are a table.
// IR: dense<[0.000000e+00, 1.000000e+00, 4.000000e+00, 9.000000e+00, 1.600000e+01]>

// INPUT: -inf 0.5 2 nan; -9223372036854775808 1 2 9223372036854775807
// CHECK: result0: 16.0 9.0 1.0 0.0
// CHECK: result1: 0 1 3 4
func.func @main(%x: tensor<4x1xf32>, %n: tensor<4x1xi64>) -> (tensor<4x1xf32>, tensor<4x1xi32>) {
  %shift = "tosa.const"() {values = dense<0> : tensor<1xi8>} : () -> tensor<1xi8>
  %b = "tosa.const"() {values = dense<[[2.0, 0x7FC00000, 0.0, 3.0, 1.0]]> : tensor<1x5xf32>} : () -> tensor<1x5xf32>
  %above = tosa.greater %b, %x : (tensor<1x5xf32>, tensor<4x1xf32>) -> tensor<4x5xi1>
  %ones = tosa.cast %above : (tensor<4x5xi1>) -> tensor<4x5xf32>
  %count = tosa.reduce_sum %ones {axis = 1 : i32} : (tensor<4x5xf32>) -> tensor<4x1xf32>
  %square = tosa.mul %count, %count, %shift : (tensor<4x1xf32>, tensor<4x1xf32>, tensor<1xi8>) -> tensor<4x1xf32>

  %c = "tosa.const"() {values = dense<[[0.5, 1.5, 2.0, 4.25]]> : tensor<1x4xf32>} : () -> tensor<1x4xf32>
  %y = tosa.cast %n : (tensor<4x1xi64>) -> tensor<4x1xf32>
  %passed = tosa.greater_equal %y, %c : (tensor<4x1xf32>, tensor<1x4xf32>) -> tensor<4x4xi1>
  %ints = tosa.cast %passed : (tensor<4x4xi1>) -> tensor<4x4xi32>
  %rank = tosa.reduce_sum %ints {axis = 1 : i32} : (tensor<4x4xi32>) -> tensor<4x1xi32>
  return %square, %rank : tensor<4x1xf32>, tensor<4x1xi32>
}
