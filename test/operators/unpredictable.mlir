// Where the specification leaves the result open, the code still stays within defined C.
// Only the defined elements are checked.
// RUN: %{run} %s --sanitize | FileCheck %s --match-full-lines

// CHECK-LABEL: @indices_out_of_range
// INPUT: 1 2 3; -1 6 2147483647 -2147483648 2; 9
// CHECK-NEXT: result0: {{.*}} 3
// CHECK-NEXT: result1: {{[^ ]+ [^ ]+}} 9 {{.*}}
func.func @indices_out_of_range(%arg0: tensor<1x3x1xi32>, %arg1: tensor<1x5xi32>, %arg2: tensor<1x5x1xi32>) -> (tensor<1x5x1xi32>, tensor<1x6x1xi32>) {
  %0 = tosa.gather %arg0, %arg1 : (tensor<1x3x1xi32>, tensor<1x5xi32>) -> tensor<1x5x1xi32>
  %1 = tosa.const_shape {values = dense<[1, 2, 1]> : tensor<3xindex>} : () -> !tosa.shape<3>
  %2 = tosa.tile %arg0, %1 : (tensor<1x3x1xi32>, !tosa.shape<3>) -> tensor<1x6x1xi32>
  %3 = tosa.scatter %2, %arg1, %arg2 : (tensor<1x6x1xi32>, tensor<1x5xi32>, tensor<1x5x1xi32>) -> tensor<1x6x1xi32>
  return %0, %3 : tensor<1x5x1xi32>, tensor<1x6x1xi32>
}

// -----

// CHECK-LABEL: @constant_indices_out_of_range
// INPUT: 1 2 3
// CHECK-NEXT: result0: {{.*}} 2.0
func.func @constant_indices_out_of_range(%arg0: tensor<1x3x1xf32>) -> tensor<1x4x1xf32> {
  %0 = "tosa.const"() <{values = dense<[[-1, 3, 2147483647, 1]]> : tensor<1x4xi32>}> : () -> tensor<1x4xi32>
  %1 = tosa.gather %arg0, %0 : (tensor<1x3x1xf32>, tensor<1x4xi32>) -> tensor<1x4x1xf32>
  return %1 : tensor<1x4x1xf32>
}

// -----

// CHECK-LABEL: @overflow
// INPUT: -2147483648 2147483647 1 6; -1 -1 0 2
// CHECK-NEXT: result0: {{.*}} 8
// CHECK-NEXT: result1: {{.*}} 4
// CHECK-NEXT: result2: {{.*}} 3
// CHECK-NEXT: result3: {{.*}} 6
// CHECK-NEXT: result4: {{.*}} -6
func.func @overflow(%arg0: tensor<4xi32>, %arg1: tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>) {
  %0 = tosa.add %arg0, %arg1 : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  %1 = tosa.sub %arg0, %arg1 : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  %2 = tosa.intdiv %arg0, %arg1 : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  %3 = tosa.abs %arg0 : (tensor<4xi32>) -> tensor<4xi32>
  %4 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %5 = tosa.negate %arg0, %4, %4 : (tensor<4xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<4xi32>
  return %0, %1, %2, %3, %5 : tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>
}

// -----

// CHECK-LABEL: @overflow_i64
// INPUT: -9223372036854775808 9223372036854775807 6; -1 2 2
// CHECK-NEXT: result0: {{.*}} 8
// CHECK-NEXT: result1: {{.*}} 12
// CHECK-NEXT: result2: {{.*}} 6
// CHECK-NEXT: result3: {{.*}} -6
func.func @overflow_i64(%arg0: tensor<3xi64>, %arg1: tensor<3xi64>) -> (tensor<3xi64>, tensor<3xi64>, tensor<3xi64>, tensor<3xi64>) {
  %0 = tosa.add %arg0, %arg1 : (tensor<3xi64>, tensor<3xi64>) -> tensor<3xi64>
  %1 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %2 = tosa.mul %arg0, %arg1, %1 : (tensor<3xi64>, tensor<3xi64>, tensor<1xi8>) -> tensor<3xi64>
  %3 = tosa.abs %arg0 : (tensor<3xi64>) -> tensor<3xi64>
  %4 = "tosa.const"() <{values = dense<0> : tensor<1xi64>}> : () -> tensor<1xi64>
  %5 = tosa.negate %arg0, %4, %4 : (tensor<3xi64>, tensor<1xi64>, tensor<1xi64>) -> tensor<3xi64>
  return %0, %2, %3, %5 : tensor<3xi64>, tensor<3xi64>, tensor<3xi64>, tensor<3xi64>
}

// -----

// CHECK-LABEL: @overflowing_sums
// INPUT: 2147483647 2147483647 1 2; 127 0
// CHECK-NEXT: result0: {{.*}} 3
// CHECK-NEXT: result1: {{.*}} 2147483647
func.func @overflowing_sums(%arg0: tensor<2x2xi32>, %arg1: tensor<1x2x1x1xi8>) -> (tensor<2x1xi32>, tensor<1x2x1x1xi32>) {
  %0 = tosa.reduce_sum %arg0 {axis = 1 : i32} : (tensor<2x2xi32>) -> tensor<2x1xi32>
  %1 = "tosa.const"() <{values = dense<127> : tensor<1x1x1x1xi8>}> : () -> tensor<1x1x1x1xi8>
  %2 = "tosa.const"() <{values = dense<2147483647> : tensor<1xi32>}> : () -> tensor<1xi32>
  %3 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %4 = tosa.conv2d %arg1, %1, %2, %3, %3 {acc_type = i32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x2x1x1xi8>, tensor<1x1x1x1xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x2x1x1xi32>
  return %0, %4 : tensor<2x1xi32>, tensor<1x2x1x1xi32>
}

// -----

// CHECK-LABEL: @shift_amounts
// INPUT: -1 -1 -1 8; -1 32 -2147483648 1
// CHECK-NEXT: result0: {{.*}} 16
// CHECK-NEXT: result1: {{.*}} 4
// CHECK-NEXT: result2: {{.*}} 4
func.func @shift_amounts(%arg0: tensor<4xi32>, %arg1: tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>, tensor<4xi32>) {
  %0 = tosa.logical_left_shift %arg0, %arg1 : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  %1 = tosa.logical_right_shift %arg0, %arg1 : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  %2 = tosa.arithmetic_right_shift %arg0, %arg1 {round = true} : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  return %0, %1, %2 : tensor<4xi32>, tensor<4xi32>, tensor<4xi32>
}

// -----

// CHECK-LABEL: @nan_to_integer
// INPUT: nan 3
// CHECK-NEXT: result0: {{.*}} 3
// CHECK-NEXT: result1: {{.*}} 3
// CHECK-NEXT: result2: {{.*}} 3
func.func @nan_to_integer(%arg0: tensor<2xf32>) -> (tensor<2xi8>, tensor<2xi32>, tensor<2xi64>) {
  %0 = tosa.cast %arg0 : (tensor<2xf32>) -> tensor<2xi8>
  %1 = tosa.cast %arg0 : (tensor<2xf32>) -> tensor<2xi32>
  %2 = tosa.cast %arg0 : (tensor<2xf32>) -> tensor<2xi64>
  return %0, %1, %2 : tensor<2xi8>, tensor<2xi32>, tensor<2xi64>
}

// -----

// CHECK-LABEL: @rescale_out_of_range
// INPUT: 2147483647 -2147483648 0; 9223372036854775807 0
// CHECK-NEXT: result0: {{.*}} 0
// CHECK-NEXT: result1: {{.*}} 0
func.func @rescale_out_of_range(%arg0: tensor<3xi32>, %arg1: tensor<2xi48>) -> (tensor<3xi32>, tensor<2xi32>) {
  %0 = "tosa.const"() <{values = dense<2147483647> : tensor<1xi32>}> : () -> tensor<1xi32>
  %1 = "tosa.const"() <{values = dense<2> : tensor<1xi8>}> : () -> tensor<1xi8>
  %2 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %3 = tosa.rescale %arg0, %0, %1, %2, %2 {input_unsigned = false, output_unsigned = false, per_channel = false, rounding_mode = SINGLE_ROUND, scale32 = true} : (tensor<3xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi32>) -> tensor<3xi32>
  %4 = "tosa.const"() <{values = dense<32767> : tensor<1xi16>}> : () -> tensor<1xi16>
  %5 = "tosa.const"() <{values = dense<0> : tensor<1xi48>}> : () -> tensor<1xi48>
  %6 = tosa.rescale %arg1, %4, %1, %5, %2 {input_unsigned = false, output_unsigned = false, per_channel = false, rounding_mode = SINGLE_ROUND, scale32 = false} : (tensor<2xi48>, tensor<1xi16>, tensor<1xi8>, tensor<1xi48>, tensor<1xi32>) -> tensor<2xi32>
  return %3, %6 : tensor<3xi32>, tensor<2xi32>
}

// -----

// CHECK-LABEL: @table_given_at_run_time
// INPUT: -128 127; 5; -32768 32767; -32768
// CHECK-NEXT: result0: 5 5
// CHECK-NEXT: result1: -4194304 -4194304
func.func @table_given_at_run_time(%arg0: tensor<2xi8>, %arg1: tensor<256xi8>, %arg2: tensor<2xi16>, %arg3: tensor<513xi16>) -> (tensor<2xi8>, tensor<2xi32>) {
  %0 = tosa.table %arg0, %arg1 : (tensor<2xi8>, tensor<256xi8>) -> tensor<2xi8>
  %1 = tosa.table %arg2, %arg3 : (tensor<2xi16>, tensor<513xi16>) -> tensor<2xi32>
  return %0, %1 : tensor<2xi8>, tensor<2xi32>
}
