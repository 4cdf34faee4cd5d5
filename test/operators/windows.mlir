// Convolutions, pools and products at borders, zero points and extremes.
// RUN: %{run} %s --every-isa | FileCheck %s --match-full-lines

// CHECK-LABEL: @max_pool_ignores_padding
// INPUT: -inf -5 nan; -128 -5 -9
// CHECK-NEXT: result0: -inf -5.0 nan nan
// CHECK-NEXT: result1: -inf -5.0 -5.0 nan
// CHECK-NEXT: result2: -128 -5 -5 -9
func.func @max_pool_ignores_padding(%arg0: tensor<1x1x3x1xf32>, %arg1: tensor<1x1x3x1xi8>) -> (tensor<1x1x4x1xf32>, tensor<1x1x4x1xf32>, tensor<1x1x4x1xi8>) {
  %0 = tosa.max_pool2d %arg0 {kernel = array<i64: 1, 2>, pad = array<i64: 0, 0, 1, 1>, stride = array<i64: 1, 1>} : (tensor<1x1x3x1xf32>) -> tensor<1x1x4x1xf32>
  %1 = tosa.max_pool2d %arg0 {kernel = array<i64: 1, 2>, nan_mode = IGNORE, pad = array<i64: 0, 0, 1, 1>, stride = array<i64: 1, 1>} : (tensor<1x1x3x1xf32>) -> tensor<1x1x4x1xf32>
  %2 = tosa.max_pool2d %arg1 {kernel = array<i64: 1, 2>, pad = array<i64: 0, 0, 1, 1>, stride = array<i64: 1, 1>} : (tensor<1x1x3x1xi8>) -> tensor<1x1x4x1xi8>
  return %0, %1, %2 : tensor<1x1x4x1xf32>, tensor<1x1x4x1xf32>, tensor<1x1x4x1xi8>
}

// -----

// Ties round away from zero.
// CHECK-LABEL: @average_counts_no_padding
// INPUT: 1 2 inf; 1 2 -5
// CHECK-NEXT: result0: 1.0 1.5 inf inf
// CHECK-NEXT: result1: 1 2 -2 -5
// CHECK-NEXT: result2: 127 127 127 125
func.func @average_counts_no_padding(%arg0: tensor<1x1x3x1xf32>, %arg1: tensor<1x1x3x1xi8>) -> (tensor<1x1x4x1xf32>, tensor<1x1x4x1xi8>, tensor<1x1x4x1xi8>) {
  %0 = "tosa.const"() <{values = dense<0.000000e+00> : tensor<1xf32>}> : () -> tensor<1xf32>
  %1 = tosa.avg_pool2d %arg0, %0, %0 {acc_type = f32, kernel = array<i64: 1, 2>, pad = array<i64: 0, 0, 1, 1>, stride = array<i64: 1, 1>} : (tensor<1x1x3x1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x1x4x1xf32>
  %2 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %3 = tosa.avg_pool2d %arg1, %2, %2 {acc_type = i32, kernel = array<i64: 1, 2>, pad = array<i64: 0, 0, 1, 1>, stride = array<i64: 1, 1>} : (tensor<1x1x3x1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x1x4x1xi8>
  %4 = "tosa.const"() <{values = dense<-100> : tensor<1xi8>}> : () -> tensor<1xi8>
  %5 = "tosa.const"() <{values = dense<30> : tensor<1xi8>}> : () -> tensor<1xi8>
  %6 = tosa.avg_pool2d %arg1, %4, %5 {acc_type = i32, kernel = array<i64: 1, 2>, pad = array<i64: 0, 0, 1, 1>, stride = array<i64: 1, 1>} : (tensor<1x1x3x1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x1x4x1xi8>
  return %1, %3, %6 : tensor<1x1x4x1xf32>, tensor<1x1x4x1xi8>, tensor<1x1x4x1xi8>
}

// -----

// CHECK-LABEL: @padding_is_the_zero_point
// INPUT: -128 126
// CHECK-NEXT: result0: 874 999
func.func @padding_is_the_zero_point(%arg0: tensor<1x1x2x1xi8>) -> tensor<1x1x2x1xi32> {
  %0 = "tosa.const"() <{values = dense<[[[[1], [2], [-128]]]]> : tensor<1x1x3x1xi8>}> : () -> tensor<1x1x3x1xi8>
  %1 = "tosa.const"() <{values = dense<1000> : tensor<1xi32>}> : () -> tensor<1xi32>
  %2 = "tosa.const"() <{values = dense<127> : tensor<1xi8>}> : () -> tensor<1xi8>
  %3 = "tosa.const"() <{values = dense<1> : tensor<1xi8>}> : () -> tensor<1xi8>
  %4 = tosa.conv2d %arg0, %0, %1, %2, %3 {acc_type = i32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 1, 1>, stride = array<i64: 1, 1>} : (tensor<1x1x2x1xi8>, tensor<1x1x3x1xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x1x2x1xi32>
  return %4 : tensor<1x1x2x1xi32>
}

// -----

// An infinite weight over the padding makes no NaN.
// CHECK-LABEL: @padding_is_not_multiplied
// INPUT: 3
// CHECK-NEXT: result0: 7.0
// CHECK-NEXT: result1: 7.0
func.func @padding_is_not_multiplied(%arg0: tensor<1x1x1x1xf32>) -> (tensor<1x1x1x1xf32>, tensor<1x1x1x1xf32>) {
  %0 = "tosa.const"() <{values = dense<[[[[0x7F800000], [2.000000e+00]]]]> : tensor<1x1x2x1xf32>}> : () -> tensor<1x1x2x1xf32>
  %1 = "tosa.const"() <{values = dense<1.000000e+00> : tensor<1xf32>}> : () -> tensor<1xf32>
  %2 = "tosa.const"() <{values = dense<0.000000e+00> : tensor<1xf32>}> : () -> tensor<1xf32>
  %3 = tosa.conv2d %arg0, %0, %1, %2, %2 {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 1, 0>, stride = array<i64: 1, 1>} : (tensor<1x1x1x1xf32>, tensor<1x1x2x1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x1x1x1xf32>
  %4 = "tosa.const"() <{values = dense<[[[[0x7F800000]], [[2.000000e+00]]]]> : tensor<1x2x1x1xf32>}> : () -> tensor<1x2x1x1xf32>
  %5 = tosa.depthwise_conv2d %arg0, %4, %1, %2, %2 {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 1, 0>, stride = array<i64: 1, 1>} : (tensor<1x1x1x1xf32>, tensor<1x2x1x1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x1x1x1xf32>
  return %3, %5 : tensor<1x1x1x1xf32>, tensor<1x1x1x1xf32>
}

// -----

// CHECK-LABEL: @zero_weights_are_multiplied
// INPUT: inf 1
// CHECK-NEXT: result0: nan inf
func.func @zero_weights_are_multiplied(%arg0: tensor<1x1x2xf32>) -> tensor<1x1x2xf32> {
  %0 = "tosa.const"() <{values = dense<[[[0.000000e+00, 1.000000e+00], [1.000000e+00, 1.000000e+00]]]> : tensor<1x2x2xf32>}> : () -> tensor<1x2x2xf32>
  %1 = "tosa.const"() <{values = dense<0.000000e+00> : tensor<1xf32>}> : () -> tensor<1xf32>
  %2 = tosa.matmul %arg0, %0, %1, %1 : (tensor<1x1x2xf32>, tensor<1x2x2xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x1x2xf32>
  return %2 : tensor<1x1x2xf32>
}

// -----

// CHECK-LABEL: @int8_products_do_not_saturate
// INPUT: -128
// CHECK-NEXT: result0: 1048576
// CHECK-NEXT: result1: 4161600
// INPUT: 127
// CHECK-NEXT: result0: -1040384
// CHECK-NEXT: result1: 0
func.func @int8_products_do_not_saturate(%arg0: tensor<1x1x64xi8>) -> (tensor<1x1x1xi32>, tensor<1x1x1xi32>) {
  %0 = "tosa.const"() <{values = dense<-128> : tensor<1x64x1xi8>}> : () -> tensor<1x64x1xi8>
  %1 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %2 = tosa.matmul %arg0, %0, %1, %1 : (tensor<1x1x64xi8>, tensor<1x64x1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x1x1xi32>
  %3 = "tosa.const"() <{values = dense<127> : tensor<1xi8>}> : () -> tensor<1xi8>
  %4 = tosa.matmul %arg0, %0, %3, %3 : (tensor<1x1x64xi8>, tensor<1x64x1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x1x1xi32>
  return %2, %4 : tensor<1x1x1xi32>, tensor<1x1x1xi32>
}

// -----

// CHECK-LABEL: @int16_sums_have_48_bits
// INPUT: -32768; -32768
// CHECK-NEXT: result0: 4294967296
func.func @int16_sums_have_48_bits(%arg0: tensor<1x1x4xi16>, %arg1: tensor<1x4x1xi16>) -> tensor<1x1x1xi48> {
  %0 = "tosa.const"() <{values = dense<0> : tensor<1xi16>}> : () -> tensor<1xi16>
  %1 = tosa.matmul %arg0, %arg1, %0, %0 : (tensor<1x1x4xi16>, tensor<1x4x1xi16>, tensor<1xi16>, tensor<1xi16>) -> tensor<1x1x1xi48>
  return %1 : tensor<1x1x1xi48>
}

// -----

// CHECK-LABEL: @stride_and_dilation
// INPUT: 1 2 3 4 5 6 7
// CHECK-NEXT: result0: 151 99 173 97
func.func @stride_and_dilation(%arg0: tensor<1x1x7x1xi8>) -> tensor<1x1x2x2xi32> {
  %0 = "tosa.const"() <{values = dense<[[[[1], [10]]], [[[-1], [0]]]]> : tensor<2x1x2x1xi8>}> : () -> tensor<2x1x2x1xi8>
  %1 = "tosa.const"() <{values = dense<100> : tensor<1xi32>}> : () -> tensor<1xi32>
  %2 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %3 = tosa.conv2d %arg0, %0, %1, %2, %2 {acc_type = i32, dilation = array<i64: 1, 4>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 2>} : (tensor<1x1x7x1xi8>, tensor<2x1x2x1xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x1x2x2xi32>
  return %3 : tensor<1x1x2x2xi32>
}

// -----

// The outputs of one input channel are adjacent.
// CHECK-LABEL: @depthwise_multiplier
// INPUT: 1 10
// CHECK-NEXT: result0: 1.0 2.0 30.0 40.5
func.func @depthwise_multiplier(%arg0: tensor<1x1x1x2xf32>) -> tensor<1x1x1x4xf32> {
  %0 = "tosa.const"() <{values = dense<[[[[1.000000e+00, 2.000000e+00], [3.000000e+00, 4.000000e+00]]]]> : tensor<1x1x2x2xf32>}> : () -> tensor<1x1x2x2xf32>
  %1 = "tosa.const"() <{values = dense<[0.000000e+00, 0.000000e+00, 0.000000e+00, 5.000000e-01]> : tensor<4xf32>}> : () -> tensor<4xf32>
  %2 = "tosa.const"() <{values = dense<0.000000e+00> : tensor<1xf32>}> : () -> tensor<1xf32>
  %3 = tosa.depthwise_conv2d %arg0, %0, %1, %2, %2 {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x1x1x2xf32>, tensor<1x1x2x2xf32>, tensor<4xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x1x1x4xf32>
  return %3 : tensor<1x1x1x4xf32>
}

// -----

// Gaps and padding hold the bias alone. Negative padding crops.
// CHECK-LABEL: @transpose_conv2d
// INPUT: 1 10
// CHECK-NEXT: result0: 1.5 2.5 0.5 10.5 20.5 0.5
// CHECK-NEXT: result1: 12.5 20.5
func.func @transpose_conv2d(%arg0: tensor<1x1x2x1xf32>) -> (tensor<1x1x6x1xf32>, tensor<1x1x2x1xf32>) {
  %0 = "tosa.const"() <{values = dense<[[[[1.000000e+00], [2.000000e+00]]]]> : tensor<1x1x2x1xf32>}> : () -> tensor<1x1x2x1xf32>
  %1 = "tosa.const"() <{values = dense<5.000000e-01> : tensor<1xf32>}> : () -> tensor<1xf32>
  %2 = "tosa.const"() <{values = dense<0.000000e+00> : tensor<1xf32>}> : () -> tensor<1xf32>
  %3 = tosa.transpose_conv2d %arg0, %0, %1, %2, %2 {acc_type = f32, out_pad = array<i64: 0, 0, 0, 1>, stride = array<i64: 1, 3>} : (tensor<1x1x2x1xf32>, tensor<1x1x2x1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x1x6x1xf32>
  %4 = tosa.transpose_conv2d %arg0, %0, %1, %2, %2 {acc_type = f32, out_pad = array<i64: 0, 0, -1, 0>, stride = array<i64: 1, 1>} : (tensor<1x1x2x1xf32>, tensor<1x1x2x1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x1x2x1xf32>
  return %3, %4 : tensor<1x1x6x1xf32>, tensor<1x1x2x1xf32>
}

// -----

// CHECK-LABEL: @conv3d
// INPUT: 2 3 4
// CHECK-NEXT: result0: 10 32
func.func @conv3d(%arg0: tensor<1x3x1x1x1xi8>) -> tensor<1x2x1x1x1xi32> {
  %0 = "tosa.const"() <{values = dense<[[[[[1]]], [[[10]]]]]> : tensor<1x2x1x1x1xi8>}> : () -> tensor<1x2x1x1x1xi8>
  %1 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %2 = "tosa.const"() <{values = dense<1> : tensor<1xi8>}> : () -> tensor<1xi8>
  %3 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %4 = tosa.conv3d %arg0, %0, %1, %2, %3 {acc_type = i32, dilation = array<i64: 1, 1, 1>, pad = array<i64: 1, 0, 0, 0, 0, 0>, stride = array<i64: 2, 1, 1>} : (tensor<1x3x1x1x1xi8>, tensor<1x2x1x1x1xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x2x1x1x1xi32>
  return %4 : tensor<1x2x1x1x1xi32>
}
