// RUN: mlgoc %s --entry padded --stop-after=mlgo-plan -o - | FileCheck %s --check-prefix=PADDED --implicit-check-not=mlgo.loop
// RUN: mlgoc %s --entry transposed --stop-after=mlgo-plan -o - | FileCheck %s --check-prefix=PHASES
// RUN: mlgoc %s --entry int8_matmul --stop-after=mlgo-plan -o - | FileCheck %s --check-prefix=FLOATS
// RUN: mlgoc %s --entry wide --stop-after=mlgo-plan -o - | FileCheck %s --check-prefix=WIDE
// The random graphs check the values of all these against the general path.

// PADDED: "mlgo.tiled_conv"{{.*}}in_h = 4{{.*}}in_w = 4{{.*}}pad_left = 2{{.*}}pad_top = 1
func.func @padded(%x: tensor<1x4x4x2xf32>) -> tensor<1x4x4x3xf32> {
  %zero = "tosa.const"() {values = dense<0.0> : tensor<1xf32>} : () -> tensor<1xf32>
  %w = "tosa.const"() {values = dense<0.5> : tensor<3x3x3x2xf32>} : () -> tensor<3x3x3x2xf32>
  %amounts = tosa.const_shape {values = dense<[0, 0, 1, 1, 2, 0, 0, 0]> : tensor<8xindex>} : () -> !tosa.shape<8>
  %0 = tosa.pad %x, %amounts, %zero : (tensor<1x4x4x2xf32>, !tosa.shape<8>, tensor<1xf32>) -> tensor<1x6x6x2xf32>
  %1 = tosa.conv2d %0, %w, %zero, %zero, %zero {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x6x6x2xf32>, tensor<3x3x3x2xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x4x4x3xf32>
  return %1 : tensor<1x4x4x3xf32>
}

// PHASES-COUNT-4: "mlgo.tiled_conv"
func.func @transposed(%x: tensor<1x4x4x2xf32>) -> tensor<1x9x9x3xf32> {
  %zero = "tosa.const"() {values = dense<0.0> : tensor<1xf32>} : () -> tensor<1xf32>
  %w = "tosa.const"() {values = dense<0.5> : tensor<3x3x3x2xf32>} : () -> tensor<3x3x3x2xf32>
  %0 = tosa.transpose_conv2d %x, %w, %zero, %zero, %zero {acc_type = f32, out_pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 2, 2>} : (tensor<1x4x4x2xf32>, tensor<3x3x3x2xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x9x9x3xf32>
  return %0 : tensor<1x9x9x3xf32>
}

// 1024 products of two bytes are the most that a float is sure to add exactly.
// FLOATS: "mlgo.tiled_conv"{{.*}}in_c = 1024 {{.*}}type = "type_f32"
// FLOATS: "mlgo.tiled_conv"{{.*}}in_c = 6 {{.*}}type = "type_f32"
func.func @int8_matmul(%a: tensor<1x2x1030xi8>, %b: tensor<1x1030x2xi8>) -> tensor<1x2x2xi32> {
  %zero = "tosa.const"() {values = dense<0> : tensor<1xi8>} : () -> tensor<1xi8>
  %0 = tosa.matmul %a, %b, %zero, %zero : (tensor<1x2x1030xi8>, tensor<1x1030x2xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x2x2xi32>
  return %0 : tensor<1x2x2xi32>
}

// WIDE: "mlgo.conv"{{.*}}untuned = "its input is neither float nor int8"
func.func @wide(%a: tensor<1x2x4xi16>, %b: tensor<1x4x2xi16>) -> tensor<1x2x2xi48> {
  %zero = "tosa.const"() {values = dense<0> : tensor<1xi16>} : () -> tensor<1xi16>
  %0 = tosa.matmul %a, %b, %zero, %zero : (tensor<1x2x4xi16>, tensor<1x4x2xi16>, tensor<1xi16>, tensor<1xi16>) -> tensor<1x2x2xi48>
  return %0 : tensor<1x2x2xi48>
}
