// Winograd's method is chosen by a layer's shape, and the options and attributes that forbid it do.
// RUN: mlgoc %s --stop-after=tune-layers | FileCheck %s --check-prefix=FAST
// RUN: mlgoc %s --stop-after=tune-layers --disable=all | FileCheck %s --check-prefix=UNTUNED
// RUN: mlgoc %s --stop-after=tune-layers --convolution=direct | not grep winograd_by
// RUN: mlgoc %s --stop-after=tune-layers --optimize=size | not grep winograd_by
// RUN: sed 's/local_bound = false/local_bound = true/' %s > %t.mlir
// RUN: mlgoc %t.mlir --stop-after=tune-layers | not grep winograd_by
// RUN: sed 's/-3.0/0x7F800000/' %s > %t.mlir
// RUN: mlgoc %t.mlir --stop-after=tune-layers | not grep winograd_by

// RUN: %{in-scratch} && %{python} %S/Inputs/lone_infinity.py
// RUN: %{python} %S/Inputs/largest_squares.py

// FAST: "mlgo.winograd_by_4"{{.*}}has_bias = 1{{.*}}has_low = 1{{.*}}has_residual = 1{{.*}}packed = 1
// UNTUNED: "mlgo.winograd_by_4"
// UNTUNED-NOT: packed
func.func @main(%x: tensor<1x12x12x16xf32>) -> tensor<1x12x12x16xf32> {
  %taps = "tosa.const"() {values = dense<[[[[1.0], [2.0], [-1.0]], [[-3.0], [0.5], [4.0]], [[2.0], [1.0], [0.0]]]]> : tensor<1x3x3x1xf32>} : () -> tensor<1x3x3x1xf32>
  %times = tosa.const_shape {values = dense<[16, 1, 1, 16]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %w = tosa.tile %taps, %times : (tensor<1x3x3x1xf32>, !tosa.shape<4>) -> tensor<16x3x3x16xf32>
  %zero = "tosa.const"() {values = dense<0.0> : tensor<1xf32>} : () -> tensor<1xf32>
  %bias = "tosa.const"() {values = dense<0.25> : tensor<16xf32>} : () -> tensor<16xf32>
  %0 = tosa.conv2d %x, %w, %bias, %zero, %zero {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 1, 1, 1, 1>, stride = array<i64: 1, 1>, local_bound = false} : (tensor<1x12x12x16xf32>, tensor<16x3x3x16xf32>, tensor<16xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x12x12x16xf32>
  %1 = tosa.add %0, %x : (tensor<1x12x12x16xf32>, tensor<1x12x12x16xf32>) -> tensor<1x12x12x16xf32>
  %2 = tosa.clamp %1 {min_val = 0.0 : f32, max_val = 6.0 : f32} : (tensor<1x12x12x16xf32>) -> tensor<1x12x12x16xf32>
  return %2 : tensor<1x12x12x16xf32>
}
