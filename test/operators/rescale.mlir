// Rescale in each rounding mode, with zero points, unsigned ends and saturation.
// RUN: %{run} %s | FileCheck %s --match-full-lines

// A half.
// CHECK-LABEL: @ties_round_up
// INPUT: 1 -1 3 -3 1073741823 -1073741824
// CHECK-NEXT: result0: 1 0 2 -1 536870912 -536870912
// CHECK-NEXT: result1: 1 0 2 -1 536870912 -536870912
func.func @ties_round_up(%arg0: tensor<6xi32>) -> (tensor<6xi32>, tensor<6xi32>) {
  %0 = "tosa.const"() <{values = dense<1073741824> : tensor<1xi32>}> : () -> tensor<1xi32>
  %1 = "tosa.const"() <{values = dense<31> : tensor<1xi8>}> : () -> tensor<1xi8>
  %2 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %3 = tosa.rescale %arg0, %0, %1, %2, %2 {input_unsigned = false, output_unsigned = false, per_channel = false, rounding_mode = SINGLE_ROUND, scale32 = true} : (tensor<6xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi32>) -> tensor<6xi32>
  %4 = tosa.rescale %arg0, %0, %1, %2, %2 {input_unsigned = false, output_unsigned = false, per_channel = false, rounding_mode = DOUBLE_ROUND, scale32 = true} : (tensor<6xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi32>) -> tensor<6xi32>
  return %3, %4 : tensor<6xi32>, tensor<6xi32>
}

// -----

// A quarter. Only shifts above 31 round twice, the first time away from zero.
// CHECK-LABEL: @double_rounding
// INPUT: 1 2 -1 -2 2147483647 -2147483648
// CHECK-NEXT: result0: 0 1 0 0 536870912 -536870912
// CHECK-NEXT: result1: 1 1 0 -1 536870912 -536870912
func.func @double_rounding(%arg0: tensor<6xi32>) -> (tensor<6xi32>, tensor<6xi32>) {
  %0 = "tosa.const"() <{values = dense<1073741824> : tensor<1xi32>}> : () -> tensor<1xi32>
  %1 = "tosa.const"() <{values = dense<32> : tensor<1xi8>}> : () -> tensor<1xi8>
  %2 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %3 = tosa.rescale %arg0, %0, %1, %2, %2 {input_unsigned = false, output_unsigned = false, per_channel = false, rounding_mode = SINGLE_ROUND, scale32 = true} : (tensor<6xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi32>) -> tensor<6xi32>
  %4 = tosa.rescale %arg0, %0, %1, %2, %2 {input_unsigned = false, output_unsigned = false, per_channel = false, rounding_mode = DOUBLE_ROUND, scale32 = true} : (tensor<6xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi32>) -> tensor<6xi32>
  return %3, %4 : tensor<6xi32>, tensor<6xi32>
}

// -----

// Away from ties it has one right answer.
// CHECK-LABEL: @inexact_rounding
// INPUT: 1 31 -31 100000
// CHECK-NEXT: result0: 0 2 -2 127
func.func @inexact_rounding(%arg0: tensor<4xi32>) -> tensor<4xi8> {
  %0 = "tosa.const"() <{values = dense<1073741824> : tensor<1xi32>}> : () -> tensor<1xi32>
  %1 = "tosa.const"() <{values = dense<34> : tensor<1xi8>}> : () -> tensor<1xi8>
  %2 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %3 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %4 = tosa.rescale %arg0, %0, %1, %2, %3 {input_unsigned = false, output_unsigned = false, per_channel = false, rounding_mode = INEXACT_ROUND, scale32 = true} : (tensor<4xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<4xi8>
  return %4 : tensor<4xi8>
}

// -----

// CHECK-LABEL: @zero_points_and_saturation
// INPUT: -128 10 11 127
// CHECK-NEXT: result0: -128 -5 -3 127
func.func @zero_points_and_saturation(%arg0: tensor<4xi8>) -> tensor<4xi8> {
  %0 = "tosa.const"() <{values = dense<1073741824> : tensor<1xi32>}> : () -> tensor<1xi32>
  %1 = "tosa.const"() <{values = dense<29> : tensor<1xi8>}> : () -> tensor<1xi8>
  %2 = "tosa.const"() <{values = dense<10> : tensor<1xi8>}> : () -> tensor<1xi8>
  %3 = "tosa.const"() <{values = dense<-5> : tensor<1xi8>}> : () -> tensor<1xi8>
  %4 = tosa.rescale %arg0, %0, %1, %2, %3 {input_unsigned = false, output_unsigned = false, per_channel = false, rounding_mode = SINGLE_ROUND, scale32 = true} : (tensor<4xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<4xi8>
  return %4 : tensor<4xi8>
}

// -----

// CHECK-LABEL: @per_channel_extremes
// INPUT: 2147483647 5 1 -2147483648 -5 -2
// CHECK-NEXT: result0: 1 0 536870912 -1 0 -1073741823
func.func @per_channel_extremes(%arg0: tensor<2x3xi32>) -> tensor<2x3xi32> {
  %0 = "tosa.const"() <{values = dense<[2147483647, 0, 2147483647]> : tensor<3xi32>}> : () -> tensor<3xi32>
  %1 = "tosa.const"() <{values = dense<[62, 20, 2]> : tensor<3xi8>}> : () -> tensor<3xi8>
  %2 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %3 = tosa.rescale %arg0, %0, %1, %2, %2 {input_unsigned = false, output_unsigned = false, per_channel = true, rounding_mode = SINGLE_ROUND, scale32 = true} : (tensor<2x3xi32>, tensor<3xi32>, tensor<3xi8>, tensor<1xi32>, tensor<1xi32>) -> tensor<2x3xi32>
  return %3 : tensor<2x3xi32>
}

// -----

// CHECK-LABEL: @from_i48
// INPUT: 140737488355327 -140737488355328 4294967296
// CHECK-NEXT: result0: 16384 -16384 1
func.func @from_i48(%arg0: tensor<3xi48>) -> tensor<3xi16> {
  %0 = "tosa.const"() <{values = dense<16384> : tensor<1xi16>}> : () -> tensor<1xi16>
  %1 = "tosa.const"() <{values = dense<47> : tensor<1xi8>}> : () -> tensor<1xi8>
  %2 = "tosa.const"() <{values = dense<0> : tensor<1xi48>}> : () -> tensor<1xi48>
  %3 = "tosa.const"() <{values = dense<0> : tensor<1xi16>}> : () -> tensor<1xi16>
  %4 = tosa.rescale %arg0, %0, %1, %2, %3 {input_unsigned = false, output_unsigned = false, per_channel = false, rounding_mode = SINGLE_ROUND, scale32 = false} : (tensor<3xi48>, tensor<1xi16>, tensor<1xi8>, tensor<1xi48>, tensor<1xi16>) -> tensor<3xi16>
  return %4 : tensor<3xi16>
}

// -----

// The zero points are 128 and 32768.
// CHECK-LABEL: @unsigned_in_signless_types
// INPUT: 0 -1 127; 0 -1 1
// CHECK-NEXT: result0: -128 127 -1
// CHECK-NEXT: result1: -128 126 -1
// CHECK-NEXT: result2: -32768 32767 -32767
func.func @unsigned_in_signless_types(%arg0: tensor<3xi8>, %arg1: tensor<3xi16>) -> (tensor<3xi8>, tensor<3xi8>, tensor<3xi16>) {
  %0 = "tosa.const"() <{values = dense<1073741824> : tensor<1xi32>}> : () -> tensor<1xi32>
  %1 = "tosa.const"() <{values = dense<30> : tensor<1xi8>}> : () -> tensor<1xi8>
  %2 = "tosa.const"() <{values = dense<-128> : tensor<1xi8>}> : () -> tensor<1xi8>
  %3 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %4 = tosa.rescale %arg0, %0, %1, %2, %3 {input_unsigned = true, output_unsigned = false, per_channel = false, rounding_mode = SINGLE_ROUND, scale32 = true} : (tensor<3xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<3xi8>
  %5 = "tosa.const"() <{values = dense<29> : tensor<1xi8>}> : () -> tensor<1xi8>
  %6 = tosa.rescale %arg0, %0, %5, %3, %2 {input_unsigned = false, output_unsigned = true, per_channel = false, rounding_mode = SINGLE_ROUND, scale32 = true} : (tensor<3xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<3xi8>
  %7 = "tosa.const"() <{values = dense<-32768> : tensor<1xi16>}> : () -> tensor<1xi16>
  %8 = "tosa.const"() <{values = dense<0> : tensor<1xi16>}> : () -> tensor<1xi16>
  %9 = tosa.rescale %arg1, %0, %1, %7, %8 {input_unsigned = true, output_unsigned = false, per_channel = false, rounding_mode = SINGLE_ROUND, scale32 = true} : (tensor<3xi16>, tensor<1xi32>, tensor<1xi8>, tensor<1xi16>, tensor<1xi16>) -> tensor<3xi16>
  return %4, %6, %9 : tensor<3xi8>, tensor<3xi8>, tensor<3xi16>
}

// -----

// CHECK-LABEL: @unsigned_types
// INPUT: 0 128 255; -128 0 127
// CHECK-NEXT: result0: -128 0 127
// CHECK-NEXT: result1: 0 128 255
func.func @unsigned_types(%arg0: tensor<3xui8>, %arg1: tensor<3xi8>) -> (tensor<3xi8>, tensor<3xui8>) {
  %0 = "tosa.const"() <{values = dense<1073741824> : tensor<1xi32>}> : () -> tensor<1xi32>
  %1 = "tosa.const"() <{values = dense<30> : tensor<1xi8>}> : () -> tensor<1xi8>
  %2 = "tosa.const"() <{values = dense<-128> : tensor<1xi8>}> : () -> tensor<1xi8>
  %3 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %4 = tosa.rescale %arg0, %0, %1, %2, %3 {input_unsigned = true, output_unsigned = false, per_channel = false, rounding_mode = SINGLE_ROUND, scale32 = true} : (tensor<3xui8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<3xi8>
  %5 = tosa.rescale %arg1, %0, %1, %3, %2 {input_unsigned = false, output_unsigned = true, per_channel = false, rounding_mode = SINGLE_ROUND, scale32 = true} : (tensor<3xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<3xui8>
  return %4, %5 : tensor<3xi8>, tensor<3xui8>
}
