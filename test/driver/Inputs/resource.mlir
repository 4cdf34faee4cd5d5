func.func @main(%x: tensor<2xi32>) -> tensor<2xi32> {
  %w = "tosa.const"() <{values = dense_resource<weights> : tensor<2xi32>}> : () -> tensor<2xi32>
  %0 = tosa.add %x, %w : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  return %0 : tensor<2xi32>
}
{-# dialect_resources: { builtin: { weights: "0x400000000100000002000000" } } #-}
