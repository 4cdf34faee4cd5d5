// RUN: %{run} %s --every-isa | FileCheck %s --match-full-lines

// 21 / 7 through a reciprocal would be 3.0000002.
// CHECK-LABEL: @division
// INPUT: 21 -7.5 1 0 1e30; 7 2 -0.0 0 7
// CHECK-NEXT: result0: 3.0 -3.75 -inf nan 1.4285715e+29
// CHECK-NEXT: result1: 0.0 -1.5 nan nan 1.0
// CHECK-NEXT: result2: 4.582576 nan 1.0 0.0 {{1e\+15|1000000000000000.0}}
!t = tensor<5xf32>
func.func @division(%a: !t, %b: !t) -> (!t, !t, !t) {
  %0 = tosa.custom %a, %b {domain_name = "mlgoc", implementation_attrs = "", operator_name = "div"} : (!t, !t) -> !t
  %1 = tosa.custom %a, %b {domain_name = "mlgoc", implementation_attrs = "", operator_name = "remainder"} : (!t, !t) -> !t
  %2 = tosa.custom %a {domain_name = "mlgoc", implementation_attrs = "", operator_name = "sqrt"} : (!t) -> !t
  return %0, %1, %2 : !t, !t, !t
}

// -----

// CHECK-LABEL: @roundings
// INPUT: 0.5 1.5 -2.5 0.49999997 -0.7 nan
// CHECK-NEXT: result0: 0.0 2.0 -2.0 0.0 -1.0 nan
// CHECK-NEXT: result1: 1.0 2.0 -3.0 0.0 -1.0 nan
// CHECK-NEXT: result2: 0.0 1.0 -2.0 0.0 -0.0 nan
// CHECK-NEXT: result3: 1056964608 1069547520 -1071644672 1056964607 -1087163597 2143289344
!t = tensor<6xf32>
func.func @roundings(%a: !t) -> (!t, !t, !t, tensor<6xi32>) {
  %0 = tosa.custom %a {domain_name = "mlgoc", implementation_attrs = "", operator_name = "round"} : (!t) -> !t
  %1 = tosa.custom %a {domain_name = "mlgoc", implementation_attrs = "", operator_name = "round_away"} : (!t) -> !t
  %2 = tosa.custom %a {domain_name = "mlgoc", implementation_attrs = "", operator_name = "whole_part"} : (!t) -> !t
  %3 = tosa.custom %a {domain_name = "mlgoc", implementation_attrs = "", operator_name = "reinterpret"} : (!t) -> tensor<6xi32>
  return %0, %1, %2, %3 : !t, !t, !t, tensor<6xi32>
}

// -----

// CHECK-LABEL: @running
// INPUT: 1 10 2 20 3 4294967296; 0.5 3 -2
// CHECK-NEXT: result0: 1 10 3 30 6 4294967326
// CHECK-NEXT: result1: 0.5 1.5 -3.0
!l = tensor<1x3x2xi64>
!f = tensor<1x3x1xf32>
func.func @running(%a: !l, %b: !f) -> (!l, !f) {
  %0 = tosa.custom %a {domain_name = "mlgoc", implementation_attrs = "", operator_name = "running_sum"} : (!l) -> !l
  %1 = tosa.custom %b {domain_name = "mlgoc", implementation_attrs = "", operator_name = "running_product"} : (!f) -> !f
  return %0, %1 : !l, !f
}

// -----

// Ties go by index, zeros tie, and NaN is the largest.
// CHECK-LABEL: @top
// INPUT: 1 5 -0.0 5 0 nan 7  -1 -2 -3 -4 -5 -6 -inf; 3 4294967296 -4 3
// CHECK-NEXT: result0: 5 6 1 3 0 2 0 1 2 3 4 5
// CHECK-NEXT: result1: 1 0 3 2
func.func @top(%a: tensor<2x7xf32>, %b: tensor<4xi64>) -> (tensor<2x6xi32>, tensor<4xi32>) {
  %0 = tosa.custom %a {domain_name = "mlgoc", implementation_attrs = "", operator_name = "top_k"} : (tensor<2x7xf32>) -> tensor<2x6xi32>
  %1 = tosa.custom %b {domain_name = "mlgoc", implementation_attrs = "", operator_name = "top_k"} : (tensor<4xi64>) -> tensor<4xi32>
  return %0, %1 : tensor<2x6xi32>, tensor<4xi32>
}

// -----

// CHECK-LABEL: @scatters
// INPUT: 2 3 4; 2 0 2 9; 5 -6 3 100
// CHECK-NEXT: result0: -6 3 3
// CHECK-NEXT: result1: -4 3 12
// CHECK-NEXT: result2: -12 3 60
// CHECK-NEXT: result3: 2 3 5
// CHECK-NEXT: result4: -6 3 3
!v = tensor<1x3x1xi32>
!i = tensor<1x4xi32>
!u = tensor<1x4x1xi32>
func.func @scatters(%v: !v, %i: !i, %u: !u) -> (!v, !v, !v, !v, !v) {
  %0 = tosa.custom %v, %i, %u {domain_name = "mlgoc", implementation_attrs = "", operator_name = "scatter"} : (!v, !i, !u) -> !v
  %1 = tosa.custom %v, %i, %u {domain_name = "mlgoc", implementation_attrs = "", operator_name = "scatter_sum"} : (!v, !i, !u) -> !v
  %2 = tosa.custom %v, %i, %u {domain_name = "mlgoc", implementation_attrs = "", operator_name = "scatter_product"} : (!v, !i, !u) -> !v
  %3 = tosa.custom %v, %i, %u {domain_name = "mlgoc", implementation_attrs = "", operator_name = "scatter_max"} : (!v, !i, !u) -> !v
  %4 = tosa.custom %v, %i, %u {domain_name = "mlgoc", implementation_attrs = "", operator_name = "scatter_min"} : (!v, !i, !u) -> !v
  return %0, %1, %2, %3, %4 : !v, !v, !v, !v, !v
}
