// Attention's scores exist for one head at a time, and its softmax goes eight rows at a time.
// RUN: mlgoc inspect %s | FileCheck %s
// RUN: mlgoc inspect %s --disable=sweep | FileCheck %s --check-prefix=WHOLE
// RUN: %{run} %s | FileCheck %s --check-prefix=MEAN

// CHECK: multiply-adds 262,144
// CHECK: scratch 8{{[0-9],[0-9]+}} bytes
// CHECK: tiled_conv 1x1 1x32x1x1 -> 1x32x1x512
// CHECK-NEXT: reduce maximum 8x512x1

// WHOLE: multiply-adds 262,144
// WHOLE: scratch 52{{[0-9],[0-9]+}} bytes

// Equal scores give the mean of the values.
// INPUT: 2; 3; 5
// MEAN: result0:{{( 5.0)+$}}
func.func @attention(%q: tensor<8x32x1xf32>, %k: tensor<8x1x512xf32>, %v: tensor<8x512x1xf32>) -> tensor<8x32x1xf32> {
  %zero = "tosa.const"() {values = dense<0.0> : tensor<1xf32>} : () -> tensor<1xf32>
  %shift = "tosa.const"() {values = dense<0> : tensor<1xi8>} : () -> tensor<1xi8>
  %0 = tosa.matmul %q, %k, %zero, %zero : (tensor<8x32x1xf32>, tensor<8x1x512xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<8x32x512xf32>
  %1 = tosa.reduce_max %0 {axis = 2 : i32} : (tensor<8x32x512xf32>) -> tensor<8x32x1xf32>
  %2 = tosa.sub %0, %1 : (tensor<8x32x512xf32>, tensor<8x32x1xf32>) -> tensor<8x32x512xf32>
  %3 = tosa.exp %2 : (tensor<8x32x512xf32>) -> tensor<8x32x512xf32>
  %4 = tosa.reduce_sum %3 {axis = 2 : i32} : (tensor<8x32x512xf32>) -> tensor<8x32x1xf32>
  %5 = tosa.reciprocal %4 : (tensor<8x32x1xf32>) -> tensor<8x32x1xf32>
  %6 = tosa.mul %3, %5, %shift : (tensor<8x32x512xf32>, tensor<8x32x1xf32>, tensor<1xi8>) -> tensor<8x32x512xf32>
  %7 = tosa.matmul %6, %v, %zero, %zero : (tensor<8x32x512xf32>, tensor<8x512x1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<8x32x1xf32>
  return %7 : tensor<8x32x1xf32>
}
