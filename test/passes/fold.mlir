// RUN: mlgoc %s --stop-after=mlgo-fold -o - | FileCheck %s --check-prefix=IR
// RUN: %{run} %s | FileCheck %s --match-full-lines

// Arithmetic on constants goes, two transposes cancel, and a broadcast constant stays small.
// IR-NOT: mlgo.i64_from_f32
// IR: dense<[2, 2, -4]> : tensor<3xi64>
// IR: "mlgo.view"{{.*}}strides = array<i64: 0, 1>
// IR-NOT: mlgo.view
// IR: mlgo.add_i64

// INPUT: 10 20 30 40 50 60
// CHECK: result0: 12 22 26 42 52 56
func.func @main(%x: tensor<2x3xi64>) -> tensor<2x3xi64> {
  %f = "tosa.const"() {values = dense<[[1.5, 2.5, -3.6]]> : tensor<1x3xf32>} : () -> tensor<1x3xf32>
  %i = tosa.cast %f : (tensor<1x3xf32>) -> tensor<1x3xi64>
  %t = tosa.transpose %x {perms = array<i32: 1, 0>} : (tensor<2x3xi64>) -> tensor<3x2xi64>
  %u = tosa.transpose %t {perms = array<i32: 1, 0>} : (tensor<3x2xi64>) -> tensor<2x3xi64>
  %r = tosa.add %u, %i : (tensor<2x3xi64>, tensor<1x3xi64>) -> tensor<2x3xi64>
  return %r : tensor<2x3xi64>
}
