// RUN: %{run} %s --sanitize | FileCheck %s --match-full-lines

// Tables that would let a walk leave them, or never end, are refused.
// RUN: %{in-scratch}
// DEFINE: %{with} = sh -c 'sed "$1" "$0" >bad.mlir' %s
// DEFINE: %{fails} = %{refuses} bad.mlir | grep
// RUN: %{with} 's/\[1, 2, -2\]/[1, 1, -2]/' && %{fails} 'or a later split'
// RUN: %{with} 's/\[1, 2, -2\]/[1, 3, -2]/' && %{fails} 'or a later split'
// RUN: %{with} 's/\[1, 2, -2\]/[1, 2, -5]/' && %{fails} 'a leaf that it has'
// RUN: %{with} 's/<\[0, 2, -4\]>/<[0, 3, -4]>/' && %{fails} 'each root and child'
// RUN: %{with} 's/\[1, 2, -2\]/[2, 2, -2]/' && %{fails} 'features that its input has'
// RUN: %{with} 's/\[1, 2, -2\]/[-1, 2, -2]/' && %{fails} 'features that its input has'
// RUN: %{with} 's/<\[0, 1, 1\]>/<[0, 2, 1]>/' && %{fails} 'columns that its result has'
// RUN: %{with} 's/<\[0, 1, 1\]>/<[0, -1, 1]>/' && %{fails} 'columns that its result has'
// RUN: %{with} 's/, 0x7F800000\]/]/; s/<3xf32>/<2xf32>/g' && %{fails} 'a threshold for each split'
// RUN: %{with} 's/%%thresholds, %%leaves/%%thresholds, %%x/; s/<4x2xf32>)/<1x2xf32>)/' && %{fails} 'constant tables'

// Split 2 is a child, and also the second tree. Only NaN is not at most infinity.
// CHECK-LABEL: @trees
// INPUT: -0.0 5
// CHECK-NEXT: result0: 1.0 104.0 7000.0
// INPUT: 1e-45 5
// CHECK-NEXT: result0: 100.0 302.0 7000.0
// INPUT: inf 5.0000005
// CHECK-NEXT: result0: 10.0 122.0 7000.0
// INPUT: nan -inf
// CHECK-NEXT: result0: 2.0 6804.0 13600.0
func.func @trees(%x: tensor<1x2xf32>) -> tensor<1x3xf32> {
  %roots = "tosa.const"() {values = dense<[0, 2, -4]> : tensor<3xi32>} : () -> tensor<3xi32>
  %columns = "tosa.const"() {values = dense<[0, 1, 1]> : tensor<3xi32>} : () -> tensor<3xi32>
  %splits = "tosa.const"() {values = dense<[[0, -1, 1], [1, 2, -2], [0, -3, -4]]> : tensor<3x3xi32>} : () -> tensor<3x3xi32>
  %thresholds = "tosa.const"() {values = dense<[0.0, 5.0, 0x7F800000]> : tensor<3xf32>} : () -> tensor<3xf32>
  %leaves = "tosa.const"() {values = dense<[[1.0, 2.0], [10.0, 20.0], [100.0, 200.0], [2.0, 6800.0]]> : tensor<4x2xf32>} : () -> tensor<4x2xf32>
  %0 = tosa.custom %x, %roots, %columns, %splits, %thresholds, %leaves {domain_name = "mlgoc", implementation_attrs = "", operator_name = "trees"} : (tensor<1x2xf32>, tensor<3xi32>, tensor<3xi32>, tensor<3x3xi32>, tensor<3xf32>, tensor<4x2xf32>) -> tensor<1x3xf32>
  return %0 : tensor<1x3xf32>
}
