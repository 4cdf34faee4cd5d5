// Casts: ties, saturation, and no double rounding.
// RUN: %{run} %s | FileCheck %s --match-full-lines

// Ties go to even, and the result saturates.
// CHECK-LABEL: @float_to_integer
// INPUT: 0.5 1.5 2.5 -2.5 0.49999997 127.5 8388609 2147483648 -inf inf
// CHECK-NEXT: result0: 0 2 2 -2 0 127 127 127 -128 127
// CHECK-NEXT: result1: 0 2 2 -2 0 128 32767 32767 -32768 32767
// CHECK-NEXT: result2: 0 2 2 -2 0 128 8388609 2147483647 -2147483648 2147483647
func.func @float_to_integer(%arg0: tensor<10xf32>) -> (tensor<10xi8>, tensor<10xi16>, tensor<10xi32>) {
  %0 = tosa.cast %arg0 : (tensor<10xf32>) -> tensor<10xi8>
  %1 = tosa.cast %arg0 : (tensor<10xf32>) -> tensor<10xi16>
  %2 = tosa.cast %arg0 : (tensor<10xf32>) -> tensor<10xi32>
  return %0, %1, %2 : tensor<10xi8>, tensor<10xi16>, tensor<10xi32>
}

// -----

// With AVX-512, clang 22 can miscompile a select over a blend of bits, as here.
// CHECK-LABEL: @rounding_after_a_function
// INPUT: 0.3 0.1 2 9
// CHECK-NEXT: result0: -1 -2 1 2
func.func @rounding_after_a_function(%arg0: tensor<4xf32>) -> tensor<4xi32> {
  %0 = tosa.log %arg0 : (tensor<4xf32>) -> tensor<4xf32>
  %1 = tosa.cast %0 : (tensor<4xf32>) -> tensor<4xi32>
  return %1 : tensor<4xi32>
}

// -----

// CHECK-LABEL: @float_to_i64
// INPUT: -1.5 4294967296 9.223372e18 -9.223372e18 -inf
// CHECK-NEXT: result0: -2 4294967296 9223372036854775807 -9223372036854775808 -9223372036854775808
func.func @float_to_i64(%arg0: tensor<5xf32>) -> tensor<5xi64> {
  %0 = tosa.cast %arg0 : (tensor<5xf32>) -> tensor<5xi64>
  return %0 : tensor<5xi64>
}

// -----

// Narrowing keeps the low bits, but i1 asks whether the value is zero.
// CHECK-LABEL: @integer_to_integer
// INPUT: 0 128 256 -32769 -2147483648
// CHECK-NEXT: result0: 0 1 1 1 1
// CHECK-NEXT: result1: 0 -128 0 -1 0
// CHECK-NEXT: result2: 0 128 256 32767 0
// CHECK-NEXT: result3: 0 -128 0 -1 0
func.func @integer_to_integer(%arg0: tensor<5xi32>) -> (tensor<5xi1>, tensor<5xi8>, tensor<5xi16>, tensor<5xi32>) {
  %0 = tosa.cast %arg0 : (tensor<5xi32>) -> tensor<5xi1>
  %1 = tosa.cast %arg0 : (tensor<5xi32>) -> tensor<5xi8>
  %2 = tosa.cast %arg0 : (tensor<5xi32>) -> tensor<5xi16>
  %3 = tosa.cast %1 : (tensor<5xi8>) -> tensor<5xi32>
  return %0, %1, %2, %3 : tensor<5xi1>, tensor<5xi8>, tensor<5xi16>, tensor<5xi32>
}

// -----

// CHECK-LABEL: @from_i1
// INPUT: 0 1
// CHECK-NEXT: result0: 0 1
// CHECK-NEXT: result1: 0 1
// CHECK-NEXT: result2: 0.0 1.0
func.func @from_i1(%arg0: tensor<2xi1>) -> (tensor<2xi8>, tensor<2xi32>, tensor<2xf32>) {
  %0 = tosa.cast %arg0 : (tensor<2xi1>) -> tensor<2xi8>
  %1 = tosa.cast %arg0 : (tensor<2xi1>) -> tensor<2xi32>
  %2 = tosa.cast %arg0 : (tensor<2xi1>) -> tensor<2xf32>
  return %0, %1, %2 : tensor<2xi8>, tensor<2xi32>, tensor<2xf32>
}

// -----

// CHECK-LABEL: @integer_to_float
// INPUT: 16777217 16777219 2049 -2147483648
// CHECK-NEXT: result0: 1.6777216e+07 1.677722e+07 2049.0 -2.1474836e+09
// CHECK-NEXT: result1: inf inf 2048.0 -inf
func.func @integer_to_float(%arg0: tensor<4xi32>) -> (tensor<4xf32>, tensor<4xf16>) {
  %0 = tosa.cast %arg0 : (tensor<4xi32>) -> tensor<4xf32>
  %1 = tosa.cast %arg0 : (tensor<4xi32>) -> tensor<4xf16>
  return %0, %1 : tensor<4xf32>, tensor<4xf16>
}

// -----

// Each is just above a tie, which a step through the next wider float would land on.
// CHECK-LABEL: @one_rounding
// INPUT: 1152921573326323713; 16842753
// CHECK-NEXT: result0: 1.1529216e+18
// CHECK-NEXT: result1: 1.6908288e+07
func.func @one_rounding(%arg0: tensor<1xi64>, %arg1: tensor<1xi32>) -> (tensor<1xf32>, tensor<1xbf16>) {
  %0 = tosa.cast %arg0 : (tensor<1xi64>) -> tensor<1xf32>
  %1 = tosa.cast %arg1 : (tensor<1xi32>) -> tensor<1xbf16>
  return %0, %1 : tensor<1xf32>, tensor<1xbf16>
}

// -----

// CHECK-LABEL: @to_f16
// INPUT: 2049 2051 65519 65520 2.9802322e-8 3e-8 -0 -inf nan
// CHECK-NEXT: result0: 2048.0 2052.0 65504.0 inf 0.0 5.9604645e-08 -0.0 -inf nan
func.func @to_f16(%arg0: tensor<9xf32>) -> tensor<9xf16> {
  %0 = tosa.cast %arg0 : (tensor<9xf32>) -> tensor<9xf16>
  return %0 : tensor<9xf16>
}

// -----

// CHECK-LABEL: @to_bf16
// INPUT: 257 259 3.4e38 1e-40 -0 nan
// CHECK-NEXT: result0: 256.0 260.0 inf 9.1835e-41 -0.0 nan
func.func @to_bf16(%arg0: tensor<6xf32>) -> tensor<6xbf16> {
  %0 = tosa.cast %arg0 : (tensor<6xf32>) -> tensor<6xbf16>
  return %0 : tensor<6xbf16>
}

// -----

// CHECK-LABEL: @from_halves
// INPUT: 6e-8 65504 -0 -inf nan; 1e-40 inf nan
// CHECK-NEXT: result0: 5.9604645e-08 65504.0 -0.0 -inf nan
// CHECK-NEXT: result1: 9.1835e-41 inf nan
func.func @from_halves(%arg0: tensor<5xf16>, %arg1: tensor<3xbf16>) -> (tensor<5xf32>, tensor<3xf32>) {
  %0 = tosa.cast %arg0 : (tensor<5xf16>) -> tensor<5xf32>
  %1 = tosa.cast %arg1 : (tensor<3xbf16>) -> tensor<3xf32>
  return %0, %1 : tensor<5xf32>, tensor<3xf32>
}

// -----

// CHECK-LABEL: @round_trips_are_kept
// INPUT: 1.5 257
// CHECK-NEXT: result0: 2.0 127.0
// CHECK-NEXT: result1: 1.5 256.0
func.func @round_trips_are_kept(%arg0: tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>) {
  %0 = tosa.cast %arg0 : (tensor<2xf32>) -> tensor<2xi8>
  %1 = tosa.cast %0 : (tensor<2xi8>) -> tensor<2xf32>
  %2 = tosa.cast %arg0 : (tensor<2xf32>) -> tensor<2xbf16>
  %3 = tosa.cast %2 : (tensor<2xbf16>) -> tensor<2xf32>
  return %1, %3 : tensor<2xf32>, tensor<2xf32>
}

// -----

// 2^24 + 1 survives only as a double. The last input would be a tie for f16 if it went through f32.
// CHECK-LABEL: @doubles
// INPUT: 16777217 -1e300 nan 1.0004882812509095; 9007199254740993 -1 0 5
// CHECK-NEXT: result0: 16777217 -2147483648 0 1
// CHECK-NEXT: result1: inf -inf nan 1.0009766
// CHECK-NEXT: result2: 1 1 1 1
// CHECK-NEXT: result3: 9007199254740992.0 -1.0 0.0 5.0
func.func @doubles(%x: tensor<4xf64>, %n: tensor<4xi64>)
    -> (tensor<4xi32>, tensor<4xf16>, tensor<4xi1>, tensor<4xf64>) {
  %0 = tosa.cast %x : (tensor<4xf64>) -> tensor<4xi32>
  %1 = tosa.cast %x : (tensor<4xf64>) -> tensor<4xf16>
  %2 = tosa.cast %x : (tensor<4xf64>) -> tensor<4xi1>
  %3 = tosa.cast %n : (tensor<4xi64>) -> tensor<4xf64>
  return %0, %1, %2, %3 : tensor<4xi32>, tensor<4xf16>, tensor<4xi1>, tensor<4xf64>
}
