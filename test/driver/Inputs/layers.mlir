// A little of everything, for mutate.py to damage.
func.func @main(%x: tensor<1x4x4x2xi8>, %indices: tensor<1x3xi32>, %flag: tensor<i1>)
    -> (tensor<1x3x5xi8>, tensor<1x3xi32>) {
  %zp = "tosa.const"() <{values = dense<3> : tensor<1xi8>}> : () -> tensor<1xi8>
  %zp32 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %w = "tosa.const"() <{values = dense<2> : tensor<5x3x3x2xi8>}> : () -> tensor<5x3x3x2xi8>
  %b = "tosa.const"() <{values = dense<[1, 2, 3, 4, 5]> : tensor<5xi32>}> : () -> tensor<5xi32>
  %m = "tosa.const"() <{values = dense<1073741824> : tensor<1xi32>}> : () -> tensor<1xi32>
  %s = "tosa.const"() <{values = dense<33> : tensor<1xi8>}> : () -> tensor<1xi8>
  %t = "tosa.const"() <{values = dense<7> : tensor<256xi8>}> : () -> tensor<256xi8>
  %flat = tosa.const_shape {values = dense<[1, 4, 5]> : tensor<3xindex>} : () -> !tosa.shape<3>
  %padding = tosa.const_shape {values = dense<[0, 0, 1, 1, 0, 0]> : tensor<6xindex>} : () -> !tosa.shape<6>
  %start = tosa.const_shape {values = dense<[0, 2, 0]> : tensor<3xindex>} : () -> !tosa.shape<3>
  %0 = tosa.conv2d %x, %w, %b, %zp, %zp {acc_type = i32, dilation = array<i64: 1, 1>, pad = array<i64: 1, 1, 1, 1>, stride = array<i64: 1, 1>}
      : (tensor<1x4x4x2xi8>, tensor<5x3x3x2xi8>, tensor<5xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x4x4x5xi32>
  %1 = tosa.rescale %0, %m, %s, %zp32, %zp {input_unsigned = false, output_unsigned = false, per_channel = false, rounding_mode = DOUBLE_ROUND, scale32 = true}
      : (tensor<1x4x4x5xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<1x4x4x5xi8>
  %2 = tosa.max_pool2d %1 {kernel = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 2, 2>}
      : (tensor<1x4x4x5xi8>) -> tensor<1x2x2x5xi8>
  %3 = tosa.transpose %2 {perms = array<i32: 0, 2, 1, 3>} : (tensor<1x2x2x5xi8>) -> tensor<1x2x2x5xi8>
  %4 = tosa.reshape %3, %flat : (tensor<1x2x2x5xi8>, !tosa.shape<3>) -> tensor<1x4x5xi8>
  %5 = tosa.pad %4, %padding, %zp : (tensor<1x4x5xi8>, !tosa.shape<6>, tensor<1xi8>) -> tensor<1x6x5xi8>
  %6 = tosa.slice %5, %start, %flat : (tensor<1x6x5xi8>, !tosa.shape<3>, !tosa.shape<3>) -> tensor<1x4x5xi8>
  %7 = tosa.concat %4, %6 {axis = 1 : i32} : (tensor<1x4x5xi8>, tensor<1x4x5xi8>) -> tensor<1x8x5xi8>
  %8 = tosa.gather %7, %indices : (tensor<1x8x5xi8>, tensor<1x3xi32>) -> tensor<1x3x5xi8>
  %9 = tosa.cond_if %flag : tensor<i1> -> tensor<1x3x5xi8> {
    %10 = tosa.table %8, %t : (tensor<1x3x5xi8>, tensor<256xi8>) -> tensor<1x3x5xi8>
    tosa.yield %10 : tensor<1x3x5xi8>
  } else {
    %10 = func.call @mirror(%8) : (tensor<1x3x5xi8>) -> tensor<1x3x5xi8>
    tosa.yield %10 : tensor<1x3x5xi8>
  }
  %11 = tosa.argmax %9 {axis = 2 : i32} : (tensor<1x3x5xi8>) -> tensor<1x3xi32>
  return %9, %11 : tensor<1x3x5xi8>, tensor<1x3xi32>
}

func.func private @mirror(%x: tensor<1x3x5xi8>) -> tensor<1x3x5xi8> {
  %0 = tosa.reverse %x {axis = 1 : i32} : (tensor<1x3x5xi8>) -> tensor<1x3x5xi8>
  return %0 : tensor<1x3x5xi8>
}
