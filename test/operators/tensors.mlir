// Every kind of tensor and constant that a model may hold.
// RUN: %{run} %s | FileCheck %s --match-full-lines

// CHECK-LABEL: @rank_0
// INPUT: 0.5; 2
// CHECK-NEXT: result0: 2.5
// CHECK-NEXT: result1: 0.5
// CHECK-NEXT: result2: 2
func.func @rank_0(%arg0: tensor<f32>, %arg1: tensor<i64>) -> (tensor<f32>, tensor<1x1xf32>, tensor<i64>) {
  %0 = tosa.cast %arg1 : (tensor<i64>) -> tensor<f32>
  %1 = tosa.add %arg0, %0 : (tensor<f32>, tensor<f32>) -> tensor<f32>
  %2 = tosa.const_shape {values = dense<1> : tensor<2xindex>} : () -> !tosa.shape<2>
  %3 = tosa.reshape %arg0, %2 : (tensor<f32>, !tosa.shape<2>) -> tensor<1x1xf32>
  %4 = tosa.const_shape {values = dense<1> : tensor<1xindex>} : () -> !tosa.shape<1>
  %5 = tosa.reshape %arg1, %4 : (tensor<i64>, !tosa.shape<1>) -> tensor<1xi64>
  %6 = tosa.const_shape {values = dense<> : tensor<0xindex>} : () -> !tosa.shape<0>
  %7 = tosa.reshape %5, %6 : (tensor<1xi64>, !tosa.shape<0>) -> tensor<i64>
  return %1, %3, %7 : tensor<f32>, tensor<1x1xf32>, tensor<i64>
}

// -----

// CHECK-LABEL: @inputs_and_constants_as_results
// INPUT: 1 2; 0
// CHECK-NEXT: result0: 1 2
// CHECK-NEXT: result1: 1 2
// CHECK-NEXT: result2: 3 4
func.func @inputs_and_constants_as_results(%arg0: tensor<2xi8>, %arg1: tensor<2xf32>) -> (tensor<2xi8>, tensor<2xi8>, tensor<2xi16>) {
  %0 = "tosa.const"() <{values = dense<[3, 4]> : tensor<2xi16>}> : () -> tensor<2xi16>
  return %arg0, %arg0, %0 : tensor<2xi8>, tensor<2xi8>, tensor<2xi16>
}

// -----

// CHECK-LABEL: @no_inputs
// CHECK-NEXT: result0: 1 0
// CHECK-NEXT: result1: -8 7
// CHECK-NEXT: result2: -140737488355328 140737488355327
// CHECK-NEXT: result3: -1.5
// CHECK-NEXT: result4: 255
func.func @no_inputs() -> (tensor<2xi1>, tensor<2xi4>, tensor<2xi48>, tensor<1xf16>, tensor<1xui8>) {
  %0 = "tosa.const"() <{values = dense<[true, false]> : tensor<2xi1>}> : () -> tensor<2xi1>
  %1 = "tosa.const"() <{values = dense<[-8, 7]> : tensor<2xi4>}> : () -> tensor<2xi4>
  %2 = "tosa.const"() <{values = dense<[-140737488355328, 140737488355327]> : tensor<2xi48>}> : () -> tensor<2xi48>
  %3 = "tosa.const"() <{values = dense<-1.500000e+00> : tensor<1xf16>}> : () -> tensor<1xf16>
  %4 = "tosa.const"() <{values = dense<255> : tensor<1xui8>}> : () -> tensor<1xui8>
  return %0, %1, %2, %3, %4 : tensor<2xi1>, tensor<2xi4>, tensor<2xi48>, tensor<1xf16>, tensor<1xui8>
}

// -----

// CHECK-LABEL: @zero_size
// INPUT: ; 1 2
// CHECK-NEXT: result0:
// CHECK-NEXT: result1: 1.0 2.0
func.func @zero_size(%empty: tensor<0x2xf32>, %x: tensor<1x2xf32>) -> (tensor<0x2xf32>, tensor<1x2xf32>) {
  return %empty, %x : tensor<0x2xf32>, tensor<1x2xf32>
}

// -----

// CHECK-LABEL: @arith_constant
// INPUT: 1 2
// CHECK-NEXT: result0: 3 -8
func.func @arith_constant(%x: tensor<2xi32>) -> tensor<2xi32> {
  %factors = arith.constant dense<[6, -8]> : tensor<2xi32>
  %shift = arith.constant dense<1> : tensor<1xi8>
  %0 = tosa.mul %x, %factors, %shift : (tensor<2xi32>, tensor<2xi32>, tensor<1xi8>) -> tensor<2xi32>
  return %0 : tensor<2xi32>
}

// -----

// CHECK-LABEL: @dense_resource
// INPUT: 10 20; 0
// CHECK-NEXT: result0: 11.0 18.0
// CHECK-NEXT: result1: 258 -1
func.func @dense_resource(%x: tensor<2xf32>, %y: tensor<2xi16>) -> (tensor<2xf32>, tensor<2xi16>) {
  %floats = "tosa.const"() <{values = dense_resource<floats> : tensor<2xf32>}> : () -> tensor<2xf32>
  %shorts = arith.constant dense_resource<shorts> : tensor<2xi16>
  %0 = tosa.add %x, %floats : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  %1 = tosa.bitwise_or %y, %shorts : (tensor<2xi16>, tensor<2xi16>) -> tensor<2xi16>
  return %0, %1 : tensor<2xf32>, tensor<2xi16>
}
{-#
  dialect_resources: { builtin: { floats: "0x040000000000803F000000C0", shorts: "0x020000000201FFFF" } }
#-}

// -----

// Quantized types stand for their storage types: the zero points that count are the operands.
// CHECK-LABEL: @quantized
// INPUT: 0 255
// CHECK-NEXT: result0: -1 127
!input = !quant.uniform<u8:f32, 0.5:128>
!signed = !quant.uniform<i8:f32, 0.5>
!weights = !quant.uniform<i8<-127:127>:f32:0, {0.25}>
!sums = !quant.uniform<i32:f32, 0.125>
!output = !quant.uniform<i8:f32, 0.125:127>
func.func @quantized(%x: tensor<1x1x2x1x!input>) -> tensor<1x1x2x1x!output> {
  %one = "tosa.const"() <{values = dense<1073741824> : tensor<1xi32>}> : () -> tensor<1xi32>
  %by_one = "tosa.const"() <{values = dense<30> : tensor<1xi8>}> : () -> tensor<1xi8>
  %by_half = "tosa.const"() <{values = dense<31> : tensor<1xi8>}> : () -> tensor<1xi8>
  %zp_0 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %zp_127 = "tosa.const"() <{values = dense<127> : tensor<1xi8>}> : () -> tensor<1xi8>
  %zp_128 = "tosa.const"() <{values = dense<-128> : tensor<1xi8>}> : () -> tensor<1xi8>
  %zero = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %weights = "tosa.const"() <{values = dense<2> : tensor<1x1x1x1xi8>}> : () -> tensor<1x1x1x1x!weights>
  %bias = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1x!sums>
  %0 = tosa.rescale %x, %one, %by_one, %zp_128, %zp_0 {input_unsigned = true, output_unsigned = false, per_channel = false, rounding_mode = SINGLE_ROUND, scale32 = true} : (tensor<1x1x2x1x!input>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x1x2x1x!signed>
  %1 = tosa.conv2d %0, %weights, %bias, %zp_0, %zp_0 {acc_type = i32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x1x2x1x!signed>, tensor<1x1x1x1x!weights>, tensor<1x!sums>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x1x2x1x!sums>
  %2 = tosa.rescale %1, %one, %by_half, %zero, %zp_127 {input_unsigned = false, output_unsigned = false, per_channel = false, rounding_mode = DOUBLE_ROUND, scale32 = true} : (tensor<1x1x2x1x!sums>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<1x1x2x1x!output>
  return %2 : tensor<1x1x2x1x!output>
}

// -----

// CHECK-LABEL: @dynamic_batch_is_one
// INPUT: -1 2
// CHECK-NEXT: result0: 1.0 2.0
func.func @dynamic_batch_is_one(%x: tensor<?x2xf32>) -> tensor<?x2xf32> {
  %0 = tosa.abs %x : (tensor<?x2xf32>) -> tensor<?x2xf32>
  return %0 : tensor<?x2xf32>
}

// -----

// OPTIONS: --shape audio=2x3
// CHECK-LABEL: @pinned_shape
// INPUT: 1 2 3 4 5 6
// CHECK-NEXT: sums: 3.0 7.0 11.0
func.func @pinned_shape(%x: tensor<?x?xf32> {tf_saved_model.index_path = ["audio"]}) -> (tensor<?x1xf32> {tf_saved_model.index_path = ["sums"]}) {
  %pairs = tosa.const_shape {values = dense<[-1, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %0 = tosa.reshape %x, %pairs : (tensor<?x?xf32>, !tosa.shape<2>) -> tensor<?x2xf32>
  %1 = tosa.reduce_sum %0 {axis = 1 : i32} : (tensor<?x2xf32>) -> tensor<?x1xf32>
  return %1 : tensor<?x1xf32>
}
