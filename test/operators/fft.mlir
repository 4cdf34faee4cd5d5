// Fourier transforms.
// RUN: %{run} %s | FileCheck %s --match-full-lines

// CHECK-LABEL: @forward
// INPUT: 1 2 4 8; 3 1 7 2
// CHECK-NEXT: result0: 15.0 -5.0 -9.0 3.0
// CHECK-NEXT: result1: 13.0 7.0 -5.0 -3.0
func.func @forward(%re: tensor<1x2x2xf32>, %im: tensor<1x2x2xf32>) -> (tensor<1x2x2xf32>, tensor<1x2x2xf32>) {
  %0, %1 = tosa.fft2d %re, %im {inverse = false} : (tensor<1x2x2xf32>, tensor<1x2x2xf32>) -> (tensor<1x2x2xf32>, tensor<1x2x2xf32>)
  return %0, %1 : tensor<1x2x2xf32>, tensor<1x2x2xf32>
}

// -----

// The inverse turns the other way and does not divide. Casts round the errors away.
// CHECK-LABEL: @inverse
// INPUT: 0 10 0 0; 0
// CHECK-NEXT: result0: 10 0 -10 0
// CHECK-NEXT: result1: 0 10 0 -10
func.func @inverse(%re: tensor<1x1x4xf32>, %im: tensor<1x1x4xf32>) -> (tensor<1x1x4xi32>, tensor<1x1x4xi32>) {
  %0, %1 = tosa.fft2d %re, %im {inverse = true} : (tensor<1x1x4xf32>, tensor<1x1x4xf32>) -> (tensor<1x1x4xf32>, tensor<1x1x4xf32>)
  %2 = tosa.cast %0 : (tensor<1x1x4xf32>) -> tensor<1x1x4xi32>
  %3 = tosa.cast %1 : (tensor<1x1x4xf32>) -> tensor<1x1x4xi32>
  return %2, %3 : tensor<1x1x4xi32>, tensor<1x1x4xi32>
}

// -----

// CHECK-LABEL: @real_with_one_result_unused
// INPUT: 0 10 0 0
// CHECK-NEXT: result0: 0 -10 0
func.func @real_with_one_result_unused(%x: tensor<1x1x4xf32>) -> tensor<1x1x3xi32> {
  %re, %im = tosa.rfft2d %x : (tensor<1x1x4xf32>) -> (tensor<1x1x3xf32>, tensor<1x1x3xf32>)
  %0 = tosa.cast %im : (tensor<1x1x3xf32>) -> tensor<1x1x3xi32>
  return %0 : tensor<1x1x3xi32>
}
