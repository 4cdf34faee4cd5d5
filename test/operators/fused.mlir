// RUN: %{run} %s --every-isa | FileCheck %s --match-full-lines

// Each column's first product is exact. In the first, the second product is 1 + 2^-11 + 2^-24, and
// rounding it loses the last term. In the second, that product is a tie which a tiny sum decides,
// and a double would lose that sum. The third underflows from below, and is still +0.
// CHECK-LABEL: @fused
// INPUT: 1 1.000244140625; -1 1e-30 0 1.000244140625 1.000244140625 0
// CHECK-NEXT: result0: 0.00048834085 1.0004884 0.0
// INPUT: 1e-30 0; 0 0 -1e-30 1 1 -1
// CHECK-NEXT: result0: 0.0 0.0 0.0
!x = tensor<1x1x2xf32>
!w = tensor<1x2x3xf32>
!y = tensor<1x1x3xf32>
func.func @fused(%x: !x, %w: !w) -> !y {
  %zero = arith.constant dense<0.> : tensor<1xf32>
  %y = tosa.matmul %x, %w, %zero, %zero : (!x, !w, tensor<1xf32>, tensor<1xf32>) -> !y
  return %y : !y
}

// -----

// OPTIONS: --arithmetic=unfused
// CHECK-LABEL: @unfused
// INPUT: 1 1.000244140625; -1 1e-30 0 1.000244140625 1.000244140625 0
// CHECK-NEXT: result0: 0.00048828125 1.0004883 0.0
!x = tensor<1x1x2xf32>
!w = tensor<1x2x3xf32>
!y = tensor<1x1x3xf32>
func.func @unfused(%x: !x, %w: !w) -> !y {
  %zero = arith.constant dense<0.> : tensor<1xf32>
  %y = tosa.matmul %x, %w, %zero, %zero : (!x, !w, tensor<1xf32>, tensor<1xf32>) -> !y
  return %y : !y
}
