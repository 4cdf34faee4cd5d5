// Operators that move data, and those that sample it.
// RUN: %{run} %s | FileCheck %s --match-full-lines

// CHECK-LABEL: @views
// INPUT: 1 2 3 4 5 6
// CHECK-NEXT: result0: 1 4 2 5 3 6
// CHECK-NEXT: result1: 3 2 1 6 5 4
// CHECK-NEXT: result2: 5 6
// CHECK-NEXT: result3: 1 2 3 1 2 3 4 5 6 4 5 6
// CHECK-NEXT: result4: -9 -9 -9 -9 1 2 3 -9 4 5 6 -9
// CHECK-NEXT: result5: 1 2 3 4 5 6 4 5 6 1 2 3
// CHECK-NEXT: result6: 1 2 3 4 5 6
func.func @views(%arg0: tensor<2x3xi8>) -> (tensor<3x2xi8>, tensor<2x3xi8>, tensor<1x2xi8>, tensor<2x6xi8>, tensor<3x4xi8>, tensor<2x6xi8>, tensor<2x3xi8>) {
  %0 = tosa.transpose %arg0 {perms = array<i32: 1, 0>} : (tensor<2x3xi8>) -> tensor<3x2xi8>
  %1 = tosa.reverse %arg0 {axis = 1 : i32} : (tensor<2x3xi8>) -> tensor<2x3xi8>
  %2 = tosa.const_shape {values = dense<1> : tensor<2xindex>} : () -> !tosa.shape<2>
  %3 = tosa.const_shape {values = dense<[1, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %4 = tosa.slice %arg0, %2, %3 : (tensor<2x3xi8>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x2xi8>
  %5 = tosa.tile %arg0, %3 : (tensor<2x3xi8>, !tosa.shape<2>) -> tensor<2x6xi8>
  %6 = tosa.const_shape {values = dense<[1, 0, 0, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %7 = "tosa.const"() <{values = dense<-9> : tensor<1xi8>}> : () -> tensor<1xi8>
  %8 = tosa.pad %arg0, %6, %7 : (tensor<2x3xi8>, !tosa.shape<4>, tensor<1xi8>) -> tensor<3x4xi8>
  %9 = tosa.reverse %arg0 {axis = 0 : i32} : (tensor<2x3xi8>) -> tensor<2x3xi8>
  %10 = tosa.concat %arg0, %9 {axis = 1 : i32} : (tensor<2x3xi8>, tensor<2x3xi8>) -> tensor<2x6xi8>
  %11 = tosa.identity %arg0 : (tensor<2x3xi8>) -> tensor<2x3xi8>
  return %0, %1, %4, %5, %8, %10, %11 : tensor<3x2xi8>, tensor<2x3xi8>, tensor<1x2xi8>, tensor<2x6xi8>, tensor<3x4xi8>, tensor<2x6xi8>, tensor<2x3xi8>
}

// -----

// CHECK-LABEL: @reshape_of_a_transpose
// INPUT: 1 2 3 4 5 6
// CHECK-NEXT: result0: 1 5 4 3 2 6
func.func @reshape_of_a_transpose(%arg0: tensor<2x3xi16>) -> tensor<3x2xi16> {
  %0 = tosa.transpose %arg0 {perms = array<i32: 1, 0>} : (tensor<2x3xi16>) -> tensor<3x2xi16>
  %1 = tosa.const_shape {values = dense<[2, 3]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %2 = tosa.reshape %0, %1 : (tensor<3x2xi16>, !tosa.shape<2>) -> tensor<2x3xi16>
  %3 = tosa.transpose %2 {perms = array<i32: 1, 0>} : (tensor<2x3xi16>) -> tensor<3x2xi16>
  return %3 : tensor<3x2xi16>
}

// -----

// CHECK-LABEL: @pads_with_different_values
// INPUT: 7
// CHECK-NEXT: result0: -inf -0.0 7.0 -inf
func.func @pads_with_different_values(%arg0: tensor<1xf32>) -> tensor<4xf32> {
  %0 = tosa.const_shape {values = dense<[1, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %1 = "tosa.const"() <{values = dense<-0.000000e+00> : tensor<1xf32>}> : () -> tensor<1xf32>
  %2 = tosa.pad %arg0, %0, %1 : (tensor<1xf32>, !tosa.shape<2>, tensor<1xf32>) -> tensor<2xf32>
  %3 = tosa.const_shape {values = dense<1> : tensor<2xindex>} : () -> !tosa.shape<2>
  %4 = "tosa.const"() <{values = dense<0xFF800000> : tensor<1xf32>}> : () -> tensor<1xf32>
  %5 = tosa.pad %2, %3, %4 : (tensor<2xf32>, !tosa.shape<2>, tensor<1xf32>) -> tensor<4xf32>
  return %5 : tensor<4xf32>
}

// -----

// CHECK-LABEL: @both_operands_broadcast
// INPUT: 10 20; 1 2 3
// CHECK-NEXT: result0: 9 8 7 19 18 17
func.func @both_operands_broadcast(%arg0: tensor<2x1xi32>, %arg1: tensor<1x3xi32>) -> tensor<2x3xi32> {
  %0 = tosa.sub %arg0, %arg1 : (tensor<2x1xi32>, tensor<1x3xi32>) -> tensor<2x3xi32>
  return %0 : tensor<2x3xi32>
}

// -----

// Each batch has its own indices.
// CHECK-LABEL: @gather_and_scatter
// INPUT: 1 2 3 4 5 6; 2 0 1 2; -1 -2 -3 -4
// CHECK-NEXT: result0: 3 1 5 6
// CHECK-NEXT: result1: -2 2 -1 4 -3 -4
func.func @gather_and_scatter(%arg0: tensor<2x3x1xi8>, %arg1: tensor<2x2xi32>, %arg2: tensor<2x2x1xi8>) -> (tensor<2x2x1xi8>, tensor<2x3x1xi8>) {
  %0 = tosa.gather %arg0, %arg1 : (tensor<2x3x1xi8>, tensor<2x2xi32>) -> tensor<2x2x1xi8>
  %1 = tosa.scatter %arg0, %arg1, %arg2 : (tensor<2x3x1xi8>, tensor<2x2xi32>, tensor<2x2x1xi8>) -> tensor<2x3x1xi8>
  return %0, %1 : tensor<2x2x1xi8>, tensor<2x3x1xi8>
}

// -----

// Half way takes the later sample.
// CHECK-LABEL: @resize_nearest
// INPUT: 1 9; 1 9
// CHECK-NEXT: result0: 1 9 9
// CHECK-NEXT: result1: 1.0 9.0 9.0
func.func @resize_nearest(%arg0: tensor<1x1x2x1xi8>, %arg1: tensor<1x1x2x1xf32>) -> (tensor<1x1x3x1xi8>, tensor<1x1x3x1xf32>) {
  %0 = tosa.const_shape {values = dense<[1, 1, 2, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %1 = tosa.const_shape {values = dense<0> : tensor<2xindex>} : () -> !tosa.shape<2>
  %2 = tosa.resize %arg0, %0, %1, %1 {mode = NEAREST_NEIGHBOR} : (tensor<1x1x2x1xi8>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x1x3x1xi8>
  %3 = tosa.resize %arg1, %0, %1, %1 {mode = NEAREST_NEIGHBOR} : (tensor<1x1x2x1xf32>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x1x3x1xf32>
  return %2, %3 : tensor<1x1x3x1xi8>, tensor<1x1x3x1xf32>
}

// -----

// Half-pixel centres reach past both edges. Integer results are scaled by the numerators.
// CHECK-LABEL: @resize_bilinear
// INPUT: -128 127; 0 8
// CHECK-NEXT: result0: -512 -257 253 508
// CHECK-NEXT: result1: 0.0 2.0 6.0 8.0
func.func @resize_bilinear(%arg0: tensor<1x1x2x1xi8>, %arg1: tensor<1x1x2x1xf32>) -> (tensor<1x1x4x1xi32>, tensor<1x1x4x1xf32>) {
  %0 = tosa.const_shape {values = dense<[1, 1, 4, 2]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %1 = tosa.const_shape {values = dense<[0, -1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %2 = tosa.const_shape {values = dense<[0, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %3 = tosa.resize %arg0, %0, %1, %2 {mode = BILINEAR} : (tensor<1x1x2x1xi8>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x1x4x1xi32>
  %4 = tosa.resize %arg1, %0, %1, %2 {mode = BILINEAR} : (tensor<1x1x2x1xf32>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x1x4x1xf32>
  return %3, %4 : tensor<1x1x4x1xi32>, tensor<1x1x4x1xf32>
}
