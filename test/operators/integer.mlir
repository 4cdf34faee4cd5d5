// Integer elementwise operators at the ends of their ranges.
// RUN: %{run} %s | FileCheck %s --match-full-lines

// CHECK-LABEL: @shifts_i32
// INPUT: -1 -3 2147483647 -7; 31 1 31 0
// CHECK-NEXT: result0: -2147483648 -6 -2147483648 -7
// CHECK-NEXT: result1: 1 2147483646 0 -7
// CHECK-NEXT: result2: -1 -2 0 -7
// CHECK-NEXT: result3: 0 -1 1 -7
func.func @shifts_i32(%arg0: tensor<4xi32>, %arg1: tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>) {
  %0 = tosa.logical_left_shift %arg0, %arg1 : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  %1 = tosa.logical_right_shift %arg0, %arg1 : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  %2 = tosa.arithmetic_right_shift %arg0, %arg1 {round = false} : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  %3 = tosa.arithmetic_right_shift %arg0, %arg1 {round = true} : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  return %0, %1, %2, %3 : tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>
}

// -----

// The bits above the type play no part.
// CHECK-LABEL: @shifts_i8
// INPUT: -1 -128 127; 7 1 1
// CHECK-NEXT: result0: -128 0 -2
// CHECK-NEXT: result1: 1 64 63
// CHECK-NEXT: result2: 0 -64 64
func.func @shifts_i8(%arg0: tensor<3xi8>, %arg1: tensor<3xi8>) -> (tensor<3xi8>, tensor<3xi8>, tensor<3xi8>) {
  %0 = tosa.logical_left_shift %arg0, %arg1 : (tensor<3xi8>, tensor<3xi8>) -> tensor<3xi8>
  %1 = tosa.logical_right_shift %arg0, %arg1 : (tensor<3xi8>, tensor<3xi8>) -> tensor<3xi8>
  %2 = tosa.arithmetic_right_shift %arg0, %arg1 {round = true} : (tensor<3xi8>, tensor<3xi8>) -> tensor<3xi8>
  return %0, %1, %2 : tensor<3xi8>, tensor<3xi8>, tensor<3xi8>
}

// -----

// CHECK-LABEL: @clz
// INPUT: 0 1 -1 65536 2147483647
// CHECK-NEXT: result0: 32 31 0 15 1
func.func @clz(%arg0: tensor<5xi32>) -> tensor<5xi32> {
  %0 = tosa.clz %arg0 : (tensor<5xi32>) -> tensor<5xi32>
  return %0 : tensor<5xi32>
}

// -----

// Rounds towards zero.
// CHECK-LABEL: @intdiv
// INPUT: -7 7 -2147483648 -2147483648; 2 -2 1 -2147483648
// CHECK-NEXT: result0: -3 -3 -2147483648 1
func.func @intdiv(%arg0: tensor<4xi32>, %arg1: tensor<4xi32>) -> tensor<4xi32> {
  %0 = tosa.intdiv %arg0, %arg1 : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  return %0 : tensor<4xi32>
}

// -----

// Without a shift the low bits are kept. With one, ties round up.
// CHECK-LABEL: @mul
// INPUT: 2147483647 32768 -32768 -2147483648; 2147483647 32768 32768 2147483647
// CHECK-NEXT: result0: 1 1073741824 -1073741824 -2147483648
// CHECK-NEXT: result1: 2147483646 1 0 -2147483647
// CHECK-NEXT: result2: 0 0 0 0
func.func @mul(%arg0: tensor<4xi32>, %arg1: tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>, tensor<4xi32>) {
  %0 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %1 = tosa.mul %arg0, %arg1, %0 : (tensor<4xi32>, tensor<4xi32>, tensor<1xi8>) -> tensor<4xi32>
  %2 = "tosa.const"() <{values = dense<31> : tensor<1xi8>}> : () -> tensor<1xi8>
  %3 = tosa.mul %arg0, %arg1, %2 : (tensor<4xi32>, tensor<4xi32>, tensor<1xi8>) -> tensor<4xi32>
  %4 = "tosa.const"() <{values = dense<63> : tensor<1xi8>}> : () -> tensor<1xi8>
  %5 = tosa.mul %arg0, %arg1, %4 : (tensor<4xi32>, tensor<4xi32>, tensor<1xi8>) -> tensor<4xi32>
  return %1, %3, %5 : tensor<4xi32>, tensor<4xi32>, tensor<4xi32>
}

// -----

// CHECK-LABEL: @mul_widens
// INPUT: -128 127; -32768 32767
// CHECK-NEXT: result0: 16384 16129
// CHECK-NEXT: result1: 1073741824 1073676289
func.func @mul_widens(%arg0: tensor<2xi8>, %arg1: tensor<2xi16>) -> (tensor<2xi32>, tensor<2xi32>) {
  %0 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %1 = tosa.mul %arg0, %arg0, %0 : (tensor<2xi8>, tensor<2xi8>, tensor<1xi8>) -> tensor<2xi32>
  %2 = tosa.mul %arg1, %arg1, %0 : (tensor<2xi16>, tensor<2xi16>, tensor<1xi8>) -> tensor<2xi32>
  return %1, %2 : tensor<2xi32>, tensor<2xi32>
}

// -----

// Saturates, after the zero points.
// CHECK-LABEL: @negate
// INPUT: -128 0 127; -32768 1
// CHECK-NEXT: result0: 127 0 -127
// CHECK-NEXT: result1: 127 80 -47
// CHECK-NEXT: result2: 32767 -1
func.func @negate(%arg0: tensor<3xi8>, %arg1: tensor<2xi16>) -> (tensor<3xi8>, tensor<3xi8>, tensor<2xi16>) {
  %0 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %1 = tosa.negate %arg0, %0, %0 : (tensor<3xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<3xi8>
  %2 = "tosa.const"() <{values = dense<100> : tensor<1xi8>}> : () -> tensor<1xi8>
  %3 = "tosa.const"() <{values = dense<-20> : tensor<1xi8>}> : () -> tensor<1xi8>
  %4 = tosa.negate %arg0, %2, %3 : (tensor<3xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<3xi8>
  %5 = "tosa.const"() <{values = dense<0> : tensor<1xi16>}> : () -> tensor<1xi16>
  %6 = tosa.negate %arg1, %5, %5 : (tensor<2xi16>, tensor<1xi16>, tensor<1xi16>) -> tensor<2xi16>
  return %1, %4, %6 : tensor<3xi8>, tensor<3xi8>, tensor<2xi16>
}

// -----

// CHECK-LABEL: @zero_points_given_at_run_time
// INPUT: 3 4; 5; 1
// CHECK-NEXT: result0: -1 -2
// CHECK-NEXT: result1: 20
func.func @zero_points_given_at_run_time(%arg0: tensor<1x1x2xi8>, %arg1: tensor<1x2x1xi8>, %arg2: tensor<1xi8>) -> (tensor<1x1x2xi8>, tensor<1x1x1xi32>) {
  %0 = tosa.negate %arg0, %arg2, %arg2 : (tensor<1x1x2xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x1x2xi8>
  %1 = tosa.matmul %arg0, %arg1, %arg2, %arg2 : (tensor<1x1x2xi8>, tensor<1x2x1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x1x1xi32>
  return %0, %1 : tensor<1x1x2xi8>, tensor<1x1x1xi32>
}

// -----

// CHECK-LABEL: @bitwise
// INPUT: -32768 12; -1 10
// CHECK-NEXT: result0: -32768 8
// CHECK-NEXT: result1: -1 14
// CHECK-NEXT: result2: 32767 6
// CHECK-NEXT: result3: 32767 -13
func.func @bitwise(%arg0: tensor<2xi16>, %arg1: tensor<2xi16>) -> (tensor<2xi16>, tensor<2xi16>, tensor<2xi16>, tensor<2xi16>) {
  %0 = tosa.bitwise_and %arg0, %arg1 : (tensor<2xi16>, tensor<2xi16>) -> tensor<2xi16>
  %1 = tosa.bitwise_or %arg0, %arg1 : (tensor<2xi16>, tensor<2xi16>) -> tensor<2xi16>
  %2 = tosa.bitwise_xor %arg0, %arg1 : (tensor<2xi16>, tensor<2xi16>) -> tensor<2xi16>
  %3 = tosa.bitwise_not %arg0 : (tensor<2xi16>) -> tensor<2xi16>
  return %0, %1, %2, %3 : tensor<2xi16>, tensor<2xi16>, tensor<2xi16>, tensor<2xi16>
}

// -----

// CHECK-LABEL: @logical
// INPUT: 0 0 1 1; 0 1 0 1
// CHECK-NEXT: result0: 0 0 0 1
// CHECK-NEXT: result1: 0 1 1 1
// CHECK-NEXT: result2: 0 1 1 0
// CHECK-NEXT: result3: 1 1 0 0
// CHECK-NEXT: result4: 1 0 0 1
func.func @logical(%arg0: tensor<4xi1>, %arg1: tensor<4xi1>) -> (tensor<4xi1>, tensor<4xi1>, tensor<4xi1>, tensor<4xi1>, tensor<4xi1>) {
  %0 = tosa.logical_and %arg0, %arg1 : (tensor<4xi1>, tensor<4xi1>) -> tensor<4xi1>
  %1 = tosa.logical_or %arg0, %arg1 : (tensor<4xi1>, tensor<4xi1>) -> tensor<4xi1>
  %2 = tosa.logical_xor %arg0, %arg1 : (tensor<4xi1>, tensor<4xi1>) -> tensor<4xi1>
  %3 = tosa.logical_not %arg0 : (tensor<4xi1>) -> tensor<4xi1>
  %4 = tosa.logical_not %arg1 : (tensor<4xi1>) -> tensor<4xi1>
  %5 = tosa.select %arg0, %arg1, %4 : (tensor<4xi1>, tensor<4xi1>, tensor<4xi1>) -> tensor<4xi1>
  return %0, %1, %2, %3, %5 : tensor<4xi1>, tensor<4xi1>, tensor<4xi1>, tensor<4xi1>, tensor<4xi1>
}

// -----

// CHECK-LABEL: @i64_is_not_narrowed
// INPUT: 9007199254740993 -4294967296; 9007199254740992 0
// CHECK-NEXT: result0: 1 0
// CHECK-NEXT: result1: 9007199254740993 0
// CHECK-NEXT: result2: 1 -4294967296
// CHECK-NEXT: result3: 9007199254740993 4294967296
func.func @i64_is_not_narrowed(%arg0: tensor<2xi64>, %arg1: tensor<2xi64>) -> (tensor<2xi1>, tensor<2xi64>, tensor<2xi64>, tensor<2xi64>) {
  %0 = tosa.greater %arg0, %arg1 : (tensor<2xi64>, tensor<2xi64>) -> tensor<2xi1>
  %1 = tosa.maximum %arg0, %arg1 : (tensor<2xi64>, tensor<2xi64>) -> tensor<2xi64>
  %2 = tosa.sub %arg0, %arg1 : (tensor<2xi64>, tensor<2xi64>) -> tensor<2xi64>
  %3 = tosa.abs %arg0 : (tensor<2xi64>) -> tensor<2xi64>
  return %0, %1, %2, %3 : tensor<2xi1>, tensor<2xi64>, tensor<2xi64>, tensor<2xi64>
}
