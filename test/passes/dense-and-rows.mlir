// RUN: mlgoc %s --stop-after=mlgo-plan -o - | FileCheck %s --check-prefix=IR
// RUN: %{run} %s --every-isa | FileCheck %s --match-full-lines

// A matmul takes in the add and the maximum after it, writes into its slice of the concat, and
// leaves out the rows that the select discards.
// IR: "mlgo.list_rows"
// IR: "mlgo.tiled_conv"{{.*}}has_bias = 1{{.*}}has_low = 1{{.*}}has_rows = 1{{.*}}out_stride = 4
// IR-NOT: mlgo.add_f32
// IR-NOT: mlgo.max_f32

// INPUT: 1 2 3 -9 5 6; 1 1 0
// CHECK: result0: 8.0 9.0 1.0 2.0 0.0 0.0 3.0 -9.0 -1.0 -1.0 -1.0 -1.0
// INPUT: 1; 0
// CHECK: result0: -1.0 -1.0 -1.0 -1.0 -1.0 -1.0 -1.0 -1.0 -1.0 -1.0 -1.0 -1.0
func.func @main(%x: tensor<1x3x2xf32>, %live: tensor<1x3x1xi1>) -> tensor<1x3x4xf32> {
  %zp = "tosa.const"() {values = dense<0.0> : tensor<1xf32>} : () -> tensor<1xf32>
  %w = "tosa.const"() {values = dense<[[[1.0, 2.0], [3.0, 4.0]]]> : tensor<1x2x2xf32>} : () -> tensor<1x2x2xf32>
  %bias = "tosa.const"() {values = dense<[[[1.0, -1.0]]]> : tensor<1x1x2xf32>} : () -> tensor<1x1x2xf32>
  %zero = "tosa.const"() {values = dense<0.0> : tensor<1x1x1xf32>} : () -> tensor<1x1x1xf32>
  %dead = "tosa.const"() {values = dense<-1.0> : tensor<1x1x1xf32>} : () -> tensor<1x1x1xf32>
  %0 = tosa.matmul %x, %w, %zp, %zp : (tensor<1x3x2xf32>, tensor<1x2x2xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x3x2xf32>
  %1 = tosa.add %bias, %0 : (tensor<1x1x2xf32>, tensor<1x3x2xf32>) -> tensor<1x3x2xf32>
  %2 = tosa.maximum %zero, %1 : (tensor<1x1x1xf32>, tensor<1x3x2xf32>) -> tensor<1x3x2xf32>
  %3 = tosa.concat %2, %x {axis = 2 : i32} : (tensor<1x3x2xf32>, tensor<1x3x2xf32>) -> tensor<1x3x4xf32>
  %4 = tosa.select %live, %3, %dead : (tensor<1x3x1xi1>, tensor<1x3x4xf32>, tensor<1x1x1xf32>) -> tensor<1x3x4xf32>
  return %4 : tensor<1x3x4xf32>
}
