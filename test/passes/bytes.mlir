// RUN: mlgoc %s --entry sum --stop-after=mlgo-plan -o - | FileCheck %s --check-prefix=SUM --implicit-check-not=mlgo.scale
// RUN: mlgoc %s --entry square --stop-after=mlgo-plan -o - | FileCheck %s --check-prefix=SQUARE --implicit-check-not=mlgo.scale
// RUN: mlgoc %s --entry shortcut --stop-after=mlgo-plan -o - | FileCheck %s --check-prefix=SHORTCUT --implicit-check-not=mlgo.loop

// A quantized addition of two bytes becomes two multiplies and a shift.
// SUM-COUNT-2: mlgo.mul_i32
// SUM: mlgo.shift_right_i32
func.func @sum(%a: tensor<512xi8>, %b: tensor<512xi8>) -> tensor<512xi8> {
  %one = "tosa.const"() {values = dense<1073741824> : tensor<1xi32>} : () -> tensor<1xi32>
  %m1 = "tosa.const"() {values = dense<1561806289> : tensor<1xi32>} : () -> tensor<1xi32>
  %m2 = "tosa.const"() {values = dense<1873460519> : tensor<1xi32>} : () -> tensor<1xi32>
  %s10 = "tosa.const"() {values = dense<10> : tensor<1xi8>} : () -> tensor<1xi8>
  %s12 = "tosa.const"() {values = dense<12> : tensor<1xi8>} : () -> tensor<1xi8>
  %s50 = "tosa.const"() {values = dense<50> : tensor<1xi8>} : () -> tensor<1xi8>
  %z = "tosa.const"() {values = dense<-7> : tensor<1xi8>} : () -> tensor<1xi8>
  %none = "tosa.const"() {values = dense<0> : tensor<1xi32>} : () -> tensor<1xi32>
  %0 = tosa.rescale %a, %one, %s10, %z, %none {input_unsigned = false, output_unsigned = false, per_channel = false, rounding_mode = DOUBLE_ROUND, scale32 = true} : (tensor<512xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xi32>) -> tensor<512xi32>
  %1 = tosa.rescale %b, %m1, %s12, %z, %none {input_unsigned = false, output_unsigned = false, per_channel = false, rounding_mode = DOUBLE_ROUND, scale32 = true} : (tensor<512xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xi32>) -> tensor<512xi32>
  %2 = tosa.add %0, %1 : (tensor<512xi32>, tensor<512xi32>) -> tensor<512xi32>
  %3 = tosa.rescale %2, %m2, %s50, %none, %z {input_unsigned = false, output_unsigned = false, per_channel = false, rounding_mode = DOUBLE_ROUND, scale32 = true} : (tensor<512xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<512xi8>
  return %3 : tensor<512xi8>
}

// A long chain on one byte becomes a table.
// SQUARE: mlgo.table_i8
func.func @square(%a: tensor<512xi8>) -> tensor<512xi8> {
  %one = "tosa.const"() {values = dense<1073741824> : tensor<1xi32>} : () -> tensor<1xi32>
  %m1 = "tosa.const"() {values = dense<1561806289> : tensor<1xi32>} : () -> tensor<1xi32>
  %m2 = "tosa.const"() {values = dense<1873460519> : tensor<1xi32>} : () -> tensor<1xi32>
  %s10 = "tosa.const"() {values = dense<10> : tensor<1xi8>} : () -> tensor<1xi8>
  %s12 = "tosa.const"() {values = dense<12> : tensor<1xi8>} : () -> tensor<1xi8>
  %s50 = "tosa.const"() {values = dense<50> : tensor<1xi8>} : () -> tensor<1xi8>
  %z = "tosa.const"() {values = dense<-7> : tensor<1xi8>} : () -> tensor<1xi8>
  %none = "tosa.const"() {values = dense<0> : tensor<1xi32>} : () -> tensor<1xi32>
  %0 = tosa.rescale %a, %one, %s10, %z, %none {input_unsigned = false, output_unsigned = false, per_channel = false, rounding_mode = DOUBLE_ROUND, scale32 = true} : (tensor<512xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xi32>) -> tensor<512xi32>
  %1 = tosa.rescale %a, %m1, %s12, %z, %none {input_unsigned = false, output_unsigned = false, per_channel = false, rounding_mode = DOUBLE_ROUND, scale32 = true} : (tensor<512xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xi32>) -> tensor<512xi32>
  %s31 = "tosa.const"() {values = dense<31> : tensor<1xi8>} : () -> tensor<1xi8>
  %2 = tosa.mul %0, %1, %s31 : (tensor<512xi32>, tensor<512xi32>, tensor<1xi8>) -> tensor<512xi32>
  %3 = tosa.rescale %2, %m2, %s50, %none, %z {input_unsigned = false, output_unsigned = false, per_channel = false, rounding_mode = DOUBLE_ROUND, scale32 = true} : (tensor<512xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<512xi8>
  return %3 : tensor<512xi8>
}

// After a layer, its kernel does the addition.
// SHORTCUT: "mlgo.tiled_conv"{{.*}}has_residual = 1
func.func @shortcut(%x: tensor<1x32x16xi8>, %b: tensor<512xi8>) -> tensor<512xi8> {
  %w = "tosa.const"() {values = dense<3> : tensor<1x16x16xi8>} : () -> tensor<1x16x16xi8>
  %zero = "tosa.const"() {values = dense<0> : tensor<1xi8>} : () -> tensor<1xi8>
  %none = "tosa.const"() {values = dense<0> : tensor<1xi32>} : () -> tensor<1xi32>
  %m = "tosa.const"() {values = dense<1561806289> : tensor<1xi32>} : () -> tensor<1xi32>
  %s = "tosa.const"() {values = dense<35> : tensor<1xi8>} : () -> tensor<1xi8>
  %flat = tosa.const_shape {values = dense<512> : tensor<1xindex>} : () -> !tosa.shape<1>
  %0 = tosa.matmul %x, %w, %zero, %zero : (tensor<1x32x16xi8>, tensor<1x16x16xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x32x16xi32>
  %1 = tosa.reshape %0, %flat : (tensor<1x32x16xi32>, !tosa.shape<1>) -> tensor<512xi32>
  %2 = tosa.rescale %1, %m, %s, %none, %zero {input_unsigned = false, output_unsigned = false, per_channel = false, rounding_mode = DOUBLE_ROUND, scale32 = true} : (tensor<512xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<512xi8>
  %3 = call @sum(%2, %b) : (tensor<512xi8>, tensor<512xi8>) -> tensor<512xi8>
  return %3 : tensor<512xi8>
}
