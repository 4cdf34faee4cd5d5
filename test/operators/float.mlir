// Floating-point elementwise operators at zeros, infinities, NaN and the ends of the range.
// RUN: %{run} %s | FileCheck %s --match-full-lines

// Subnormal numbers are kept.
// CHECK-LABEL: @arithmetic
// INPUT: inf 0 -0 1e-45 3e38 nan; inf inf -0 1e-45 3e38 1
// CHECK-NEXT: result0: inf inf -0.0 3e-45 inf nan
// CHECK-NEXT: result1: nan -inf 0.0 0.0 0.0 nan
// CHECK-NEXT: result2: inf nan 0.0 0.0 inf nan
func.func @arithmetic(%arg0: tensor<6xf32>, %arg1: tensor<6xf32>) -> (tensor<6xf32>, tensor<6xf32>, tensor<6xf32>) {
  %0 = tosa.add %arg0, %arg1 : (tensor<6xf32>, tensor<6xf32>) -> tensor<6xf32>
  %1 = tosa.sub %arg0, %arg1 : (tensor<6xf32>, tensor<6xf32>) -> tensor<6xf32>
  %2 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %3 = tosa.mul %arg0, %arg1, %2 : (tensor<6xf32>, tensor<6xf32>, tensor<1xi8>) -> tensor<6xf32>
  return %0, %1, %3 : tensor<6xf32>, tensor<6xf32>, tensor<6xf32>
}

// -----

// 4097 * 4097 is 16785409, which f32 cannot hold. A fused multiply-add would give 1.
// CHECK-LABEL: @product_is_rounded_before_the_sum
// INPUT: 4097; -16785408
// CHECK-NEXT: result0: 0.0
func.func @product_is_rounded_before_the_sum(%arg0: tensor<1xf32>, %arg1: tensor<1xf32>) -> tensor<1xf32> {
  %0 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %1 = tosa.mul %arg0, %arg0, %0 : (tensor<1xf32>, tensor<1xf32>, tensor<1xi8>) -> tensor<1xf32>
  %2 = tosa.add %1, %arg1 : (tensor<1xf32>, tensor<1xf32>) -> tensor<1xf32>
  return %2 : tensor<1xf32>
}

// -----

// x + 0, x * 0 and x - x depend on x.
// CHECK-LABEL: @identities_that_are_not
// INPUT: -0 inf nan -1
// CHECK-NEXT: result0: 0.0 inf nan -1.0
// CHECK-NEXT: result1: -0.0 nan nan -0.0
// CHECK-NEXT: result2: 0.0 nan nan 0.0
// CHECK-NEXT: result3: 1 1 0 1
func.func @identities_that_are_not(%arg0: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xi1>) {
  %0 = "tosa.const"() <{values = dense<0.000000e+00> : tensor<1xf32>}> : () -> tensor<1xf32>
  %1 = tosa.add %arg0, %0 : (tensor<4xf32>, tensor<1xf32>) -> tensor<4xf32>
  %2 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %3 = tosa.mul %arg0, %0, %2 : (tensor<4xf32>, tensor<1xf32>, tensor<1xi8>) -> tensor<4xf32>
  %4 = tosa.sub %arg0, %arg0 : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %5 = tosa.equal %arg0, %arg0 : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xi1>
  return %1, %3, %4, %5 : tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xi1>
}

// -----

// CHECK-LABEL: @extrema
// INPUT: nan 1 nan -inf; 2 nan nan inf
// CHECK-NEXT: result0: nan nan nan inf
// CHECK-NEXT: result1: 2.0 1.0 nan inf
// CHECK-NEXT: result2: nan nan nan -inf
// CHECK-NEXT: result3: 2.0 1.0 nan -inf
func.func @extrema(%arg0: tensor<4xf32>, %arg1: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) {
  %0 = tosa.maximum %arg0, %arg1 : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %1 = tosa.maximum %arg0, %arg1 {nan_mode = IGNORE} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %2 = tosa.minimum %arg0, %arg1 : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %3 = tosa.minimum %arg0, %arg1 {nan_mode = IGNORE} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %0, %1, %2, %3 : tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>
}

// -----

// An ignored NaN becomes the lower bound.
// CHECK-LABEL: @clamp
// INPUT: nan -inf inf 2
// CHECK-NEXT: result0: nan -1.0 6.0 2.0
// CHECK-NEXT: result1: -1.0 -1.0 6.0 2.0
// CHECK-NEXT: result2: -inf -inf inf 2.0
// CHECK-NEXT: result3: nan -3.4028235e+38 3.4028235e+38 2.0
func.func @clamp(%arg0: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) {
  %0 = tosa.clamp %arg0 {max_val = 6.000000e+00 : f32, min_val = -1.000000e+00 : f32} : (tensor<4xf32>) -> tensor<4xf32>
  %1 = tosa.clamp %arg0 {max_val = 6.000000e+00 : f32, min_val = -1.000000e+00 : f32, nan_mode = IGNORE} : (tensor<4xf32>) -> tensor<4xf32>
  %2 = tosa.clamp %arg0 {max_val = 0x7F800000 : f32, min_val = 0xFF800000 : f32, nan_mode = IGNORE} : (tensor<4xf32>) -> tensor<4xf32>
  %3 = tosa.clamp %arg0 {max_val = 3.40282347E+38 : f32, min_val = -3.40282347E+38 : f32} : (tensor<4xf32>) -> tensor<4xf32>
  return %0, %1, %2, %3 : tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>
}

// -----

// CHECK-LABEL: @comparisons
// INPUT: nan 1 0 inf 1e-45; nan nan -0 inf 0
// CHECK-NEXT: result0: 0 0 1 1 0
// CHECK-NEXT: result1: 0 0 0 0 1
// CHECK-NEXT: result2: 0 0 1 1 1
// CHECK-NEXT: result3: 1 1 1 1 0
func.func @comparisons(%arg0: tensor<5xf32>, %arg1: tensor<5xf32>) -> (tensor<5xi1>, tensor<5xi1>, tensor<5xi1>, tensor<5xi1>) {
  %0 = tosa.equal %arg0, %arg1 : (tensor<5xf32>, tensor<5xf32>) -> tensor<5xi1>
  %1 = tosa.greater %arg0, %arg1 : (tensor<5xf32>, tensor<5xf32>) -> tensor<5xi1>
  %2 = tosa.greater_equal %arg0, %arg1 : (tensor<5xf32>, tensor<5xf32>) -> tensor<5xi1>
  %3 = tosa.logical_not %1 : (tensor<5xi1>) -> tensor<5xi1>
  return %0, %1, %2, %3 : tensor<5xi1>, tensor<5xi1>, tensor<5xi1>, tensor<5xi1>
}

// -----

// CHECK-LABEL: @signs
// INPUT: -0 0 -inf nan
// CHECK-NEXT: result0: 0.0 0.0 inf nan
// CHECK-NEXT: result1: 0.0 -0.0 inf nan
func.func @signs(%arg0: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %0 = tosa.abs %arg0 : (tensor<4xf32>) -> tensor<4xf32>
  %1 = "tosa.const"() <{values = dense<0.000000e+00> : tensor<1xf32>}> : () -> tensor<1xf32>
  %2 = tosa.negate %arg0, %1, %1 : (tensor<4xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<4xf32>
  return %0, %2 : tensor<4xf32>, tensor<4xf32>
}

// -----

// CHECK-LABEL: @ceil_and_floor
// INPUT: -0.5 0.5 -0 1e-45 -4194304.5 1e30 -inf nan
// CHECK-NEXT: result0: -0.0 1.0 -0.0 1.0 -4.194304e+06 1e+30 -inf nan
// CHECK-NEXT: result1: -1.0 0.0 -0.0 0.0 -4.194305e+06 1e+30 -inf nan
func.func @ceil_and_floor(%arg0: tensor<8xf32>) -> (tensor<8xf32>, tensor<8xf32>) {
  %0 = tosa.ceil %arg0 : (tensor<8xf32>) -> tensor<8xf32>
  %1 = tosa.floor %arg0 : (tensor<8xf32>) -> tensor<8xf32>
  return %0, %1 : tensor<8xf32>, tensor<8xf32>
}

// -----

// CHECK-LABEL: @special_values
// INPUT: -inf -0 0 inf nan
// CHECK-NEXT: result0: 0.0 1.0 1.0 inf nan
// CHECK-NEXT: result1: nan -inf -inf inf nan
// CHECK-NEXT: result2: -0.0 -inf inf 0.0 nan
// CHECK-NEXT: result3: nan -inf inf 0.0 nan
// CHECK-NEXT: result4: 0.0 0.5 0.5 1.0 nan
// CHECK-NEXT: result5: -1.0 -0.0 0.0 1.0 nan
// CHECK-NEXT: result6: -1.0 -0.0 0.0 1.0 nan
// CHECK-NEXT: result7: nan -0.0 0.0 nan nan
// CHECK-NEXT: result8: nan 1.0 1.0 nan nan
func.func @special_values(%arg0: tensor<5xf32>) -> (tensor<5xf32>, tensor<5xf32>, tensor<5xf32>, tensor<5xf32>, tensor<5xf32>, tensor<5xf32>, tensor<5xf32>, tensor<5xf32>, tensor<5xf32>) {
  %0 = tosa.exp %arg0 : (tensor<5xf32>) -> tensor<5xf32>
  %1 = tosa.log %arg0 : (tensor<5xf32>) -> tensor<5xf32>
  %2 = tosa.reciprocal %arg0 : (tensor<5xf32>) -> tensor<5xf32>
  %3 = tosa.rsqrt %arg0 : (tensor<5xf32>) -> tensor<5xf32>
  %4 = tosa.sigmoid %arg0 : (tensor<5xf32>) -> tensor<5xf32>
  %5 = tosa.tanh %arg0 : (tensor<5xf32>) -> tensor<5xf32>
  %6 = tosa.erf %arg0 : (tensor<5xf32>) -> tensor<5xf32>
  %7 = tosa.sin %arg0 : (tensor<5xf32>) -> tensor<5xf32>
  %8 = tosa.cos %arg0 : (tensor<5xf32>) -> tensor<5xf32>
  return %0, %1, %2, %3, %4, %5, %6, %7, %8 : tensor<5xf32>, tensor<5xf32>, tensor<5xf32>, tensor<5xf32>, tensor<5xf32>, tensor<5xf32>, tensor<5xf32>, tensor<5xf32>, tensor<5xf32>
}

// -----

// CHECK-LABEL: @saturating_functions
// INPUT: -3e38 -200 89 3e38
// CHECK-NEXT: result0: 0.0 0.0 inf inf
// CHECK-NEXT: result1: 0.0 0.0 1.0 1.0
// CHECK-NEXT: result2: -1.0 -1.0 1.0 1.0
// CHECK-NEXT: result3: -1.0 -1.0 1.0 1.0
func.func @saturating_functions(%arg0: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) {
  %0 = tosa.exp %arg0 : (tensor<4xf32>) -> tensor<4xf32>
  %1 = tosa.sigmoid %arg0 : (tensor<4xf32>) -> tensor<4xf32>
  %2 = tosa.tanh %arg0 : (tensor<4xf32>) -> tensor<4xf32>
  %3 = tosa.erf %arg0 : (tensor<4xf32>) -> tensor<4xf32>
  return %0, %1, %2, %3 : tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>
}

// -----

// CHECK-LABEL: @pow
// INPUT: 2 4 0 7 1 2 2; 10 0.5 3 0 1e30 200 -200
// CHECK-NEXT: result0: 1024.0 2.0 0.0 1.0 1.0 inf 0.0
func.func @pow(%arg0: tensor<7xf32>, %arg1: tensor<7xf32>) -> tensor<7xf32> {
  %0 = tosa.pow %arg0, %arg1 : (tensor<7xf32>, tensor<7xf32>) -> tensor<7xf32>
  return %0 : tensor<7xf32>
}

// -----

// Each sum is a tie that goes back to the even value.
// CHECK-LABEL: @halves_round_after_each_operator
// INPUT: 2048; 256
// CHECK-NEXT: result0: 2048.0
// CHECK-NEXT: result1: 256.0
func.func @halves_round_after_each_operator(%arg0: tensor<1xf16>, %arg1: tensor<1xbf16>) -> (tensor<1xf16>, tensor<1xbf16>) {
  %0 = "tosa.const"() <{values = dense<1.000000e+00> : tensor<1xf16>}> : () -> tensor<1xf16>
  %1 = tosa.add %arg0, %0 : (tensor<1xf16>, tensor<1xf16>) -> tensor<1xf16>
  %2 = tosa.add %1, %0 : (tensor<1xf16>, tensor<1xf16>) -> tensor<1xf16>
  %3 = "tosa.const"() <{values = dense<1.000000e+00> : tensor<1xbf16>}> : () -> tensor<1xbf16>
  %4 = tosa.add %arg1, %3 : (tensor<1xbf16>, tensor<1xbf16>) -> tensor<1xbf16>
  %5 = tosa.add %4, %3 : (tensor<1xbf16>, tensor<1xbf16>) -> tensor<1xbf16>
  return %2, %5 : tensor<1xf16>, tensor<1xbf16>
}

// -----

// CHECK-LABEL: @extreme_constants
// INPUT: 1; 0; 0
// CHECK-NEXT: result0: inf -inf nan -0.0 1e-45
// CHECK-NEXT: result1: -9223372036854775808 9223372036854775807
// CHECK-NEXT: result2: -2147483648 2147483647
// CHECK-NEXT: result3: 1.0 1.0 1.0 1.0 1.0
// CHECK-NEXT: result4: 1 1
func.func @extreme_constants(%arg0: tensor<5xf32>, %arg1: tensor<2xi64>, %arg2: tensor<2xi32>) -> (tensor<5xf32>, tensor<2xi64>, tensor<2xi32>, tensor<5xf32>, tensor<2xi1>) {
  %0 = "tosa.const"() <{values = dense<[0x7F800000, 0xFF800000, 0x7FC00000, -0.000000e+00, 1.401300e-45]> : tensor<5xf32>}> : () -> tensor<5xf32>
  %1 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %2 = tosa.mul %arg0, %0, %1 : (tensor<5xf32>, tensor<5xf32>, tensor<1xi8>) -> tensor<5xf32>
  %3 = "tosa.const"() <{values = dense<[-9223372036854775808, 9223372036854775807]> : tensor<2xi64>}> : () -> tensor<2xi64>
  %4 = tosa.add %arg1, %3 : (tensor<2xi64>, tensor<2xi64>) -> tensor<2xi64>
  %5 = "tosa.const"() <{values = dense<[-2147483648, 2147483647]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %6 = tosa.add %arg2, %5 : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  %7 = "tosa.const"() <{values = dense<0xFF800000> : tensor<1xf32>}> : () -> tensor<1xf32>
  %8 = tosa.maximum %arg0, %7 : (tensor<5xf32>, tensor<1xf32>) -> tensor<5xf32>
  %9 = "tosa.const"() <{values = dense<-9223372036854775808> : tensor<1xi64>}> : () -> tensor<1xi64>
  %10 = tosa.greater %arg1, %9 : (tensor<2xi64>, tensor<1xi64>) -> tensor<2xi1>
  return %2, %4, %6, %8, %10 : tensor<5xf32>, tensor<2xi64>, tensor<2xi32>, tensor<5xf32>, tensor<2xi1>
}
