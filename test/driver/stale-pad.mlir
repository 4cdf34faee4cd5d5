// A pad's value decides, whatever zero point is left on it from before TOSA 1.0.
// RUN: sed 's/{quantization_info[^}]*}//' %s > %t.mlir
// RUN: mlgoc %s --name m -o %t.stale.h && mlgoc %t.mlir --name m -o %t.clean.h
// RUN: cmp %t.stale.h %t.clean.h

func.func @main(%x: tensor<2xi8>) -> tensor<4xi8> {
  %sides = tosa.const_shape {values = dense<1> : tensor<2xindex>} : () -> !tosa.shape<2>
  %value = arith.constant dense<7> : tensor<1xi8>
  %0 = tosa.pad %x, %sides, %value {quantization_info = #tosa.pad_quant<input_zp = -100>} : (tensor<2xi8>, !tosa.shape<2>, tensor<1xi8>) -> tensor<4xi8>
  return %0 : tensor<4xi8>
}
