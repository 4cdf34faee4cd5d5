// Reductions start from the right identity and treat NaN as their mode says.
// RUN: %{run} %s | FileCheck %s --match-full-lines

// CHECK-LABEL: @infinities
// INPUT: -inf -inf inf inf
// CHECK-NEXT: result0: -inf inf
// CHECK-NEXT: result1: -inf inf
// CHECK-NEXT: result2: 0 0
// INPUT: -inf -3.4028235e38 inf 3.4028235e38
// CHECK-NEXT: result0: -3.4028235e+38 inf
// CHECK-NEXT: result1: -inf 3.4028235e+38
// CHECK-NEXT: result2: 1 0
func.func @infinities(%arg0: tensor<2x2xf32>) -> (tensor<2x1xf32>, tensor<2x1xf32>, tensor<2xi32>) {
  %0 = tosa.reduce_max %arg0 {axis = 1 : i32} : (tensor<2x2xf32>) -> tensor<2x1xf32>
  %1 = tosa.reduce_min %arg0 {axis = 1 : i32} : (tensor<2x2xf32>) -> tensor<2x1xf32>
  %2 = tosa.argmax %arg0 {axis = 1 : i32} : (tensor<2x2xf32>) -> tensor<2xi32>
  return %0, %1, %2 : tensor<2x1xf32>, tensor<2x1xf32>, tensor<2xi32>
}

// -----

// Rows: NaN first, in the middle, everywhere, and before nothing but -inf.
// CHECK-LABEL: @nan_modes
// INPUT: nan 1 2 3 nan 1 nan nan nan nan -inf -inf
// CHECK-NEXT: result0: nan nan nan nan
// CHECK-NEXT: result1: 2.0 3.0 nan -inf
// CHECK-NEXT: result2: nan nan nan nan
// CHECK-NEXT: result3: 1.0 1.0 nan -inf
// CHECK-NEXT: result4: 0 1 0 0
// CHECK-NEXT: result5: 2 0 0 1
func.func @nan_modes(%arg0: tensor<4x3xf32>) -> (tensor<4x1xf32>, tensor<4x1xf32>, tensor<4x1xf32>, tensor<4x1xf32>, tensor<4xi32>, tensor<4xi32>) {
  %0 = tosa.reduce_max %arg0 {axis = 1 : i32} : (tensor<4x3xf32>) -> tensor<4x1xf32>
  %1 = tosa.reduce_max %arg0 {axis = 1 : i32, nan_mode = IGNORE} : (tensor<4x3xf32>) -> tensor<4x1xf32>
  %2 = tosa.reduce_min %arg0 {axis = 1 : i32} : (tensor<4x3xf32>) -> tensor<4x1xf32>
  %3 = tosa.reduce_min %arg0 {axis = 1 : i32, nan_mode = IGNORE} : (tensor<4x3xf32>) -> tensor<4x1xf32>
  %4 = tosa.argmax %arg0 {axis = 1 : i32} : (tensor<4x3xf32>) -> tensor<4xi32>
  %5 = tosa.argmax %arg0 {axis = 1 : i32, nan_mode = IGNORE} : (tensor<4x3xf32>) -> tensor<4xi32>
  return %0, %1, %2, %3, %4, %5 : tensor<4x1xf32>, tensor<4x1xf32>, tensor<4x1xf32>, tensor<4x1xf32>, tensor<4xi32>, tensor<4xi32>
}

// -----

// CHECK-LABEL: @argmax_takes_the_first_of_equals
// INPUT: -128 -128 -128 -128 5 5; -0 0 -1
// CHECK-NEXT: result0: 0 1
// CHECK-NEXT: result1: 0 1 1
// CHECK-NEXT: result2: 0
func.func @argmax_takes_the_first_of_equals(%arg0: tensor<2x3xi8>, %arg1: tensor<3xf32>) -> (tensor<2xi32>, tensor<3xi32>, tensor<i32>) {
  %0 = tosa.argmax %arg0 {axis = 1 : i32} : (tensor<2x3xi8>) -> tensor<2xi32>
  %1 = tosa.argmax %arg0 {axis = 0 : i32} : (tensor<2x3xi8>) -> tensor<3xi32>
  %2 = tosa.argmax %arg1 {axis = 0 : i32} : (tensor<3xf32>) -> tensor<i32>
  return %0, %1, %2 : tensor<2xi32>, tensor<3xi32>, tensor<i32>
}

// -----

// CHECK-LABEL: @argmax_as_i64
// INPUT: 1 4294967296 2
// CHECK-NEXT: result0: 1
func.func @argmax_as_i64(%arg0: tensor<1x3xi64>) -> tensor<1xi64> {
  %0 = tosa.argmax %arg0 {axis = 1 : i32} : (tensor<1x3xi64>) -> tensor<1xi64>
  return %0 : tensor<1xi64>
}

// -----

// CHECK-LABEL: @integer_extremes
// INPUT: -2147483648 -2147483648 2147483647 2147483647
// CHECK-NEXT: result0: -2147483648 2147483647
// CHECK-NEXT: result1: -2147483648 2147483647
// CHECK-NEXT: result2: -1 -1
func.func @integer_extremes(%arg0: tensor<2x2xi32>) -> (tensor<2x1xi32>, tensor<2x1xi32>, tensor<1x2xi32>) {
  %0 = tosa.reduce_max %arg0 {axis = 1 : i32} : (tensor<2x2xi32>) -> tensor<2x1xi32>
  %1 = tosa.reduce_min %arg0 {axis = 1 : i32} : (tensor<2x2xi32>) -> tensor<2x1xi32>
  %2 = tosa.reduce_sum %arg0 {axis = 0 : i32} : (tensor<2x2xi32>) -> tensor<1x2xi32>
  return %0, %1, %2 : tensor<2x1xi32>, tensor<2x1xi32>, tensor<1x2xi32>
}

// -----

// CHECK-LABEL: @sums_and_products
// INPUT: inf -inf 0 inf -2 0
// CHECK-NEXT: result0: nan inf -2.0
// CHECK-NEXT: result1: -inf nan -0.0
func.func @sums_and_products(%arg0: tensor<3x2xf32>) -> (tensor<3x1xf32>, tensor<3x1xf32>) {
  %0 = tosa.reduce_sum %arg0 {axis = 1 : i32} : (tensor<3x2xf32>) -> tensor<3x1xf32>
  %1 = tosa.reduce_product %arg0 {axis = 1 : i32} : (tensor<3x2xf32>) -> tensor<3x1xf32>
  return %0, %1 : tensor<3x1xf32>, tensor<3x1xf32>
}

// -----

// CHECK-LABEL: @all_and_any
// INPUT: 0 0 0 1 1 1
// CHECK-NEXT: result0: 0 0 1
// CHECK-NEXT: result1: 0 1 1
func.func @all_and_any(%arg0: tensor<3x2xi1>) -> (tensor<3x1xi1>, tensor<3x1xi1>) {
  %0 = tosa.reduce_all %arg0 {axis = 1 : i32} : (tensor<3x2xi1>) -> tensor<3x1xi1>
  %1 = tosa.reduce_any %arg0 {axis = 1 : i32} : (tensor<3x2xi1>) -> tensor<3x1xi1>
  return %0, %1 : tensor<3x1xi1>, tensor<3x1xi1>
}
