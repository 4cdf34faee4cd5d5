// Variables keep their values from run to run, and init resets them.
// RUN: %{run} %s | FileCheck %s --match-full-lines

// The first result was read before the write, and the second after it.
// CHECK-LABEL: @running_sum
// INPUT: 1 2
// CHECK-NEXT: result0: 10.0 20.0
// CHECK-NEXT: result1: 11.0 22.0
// INPUT: 1 2
// CHECK-NEXT: result0: 11.0 22.0
// CHECK-NEXT: result1: 12.0 24.0
// RESET
// INPUT: 5
// CHECK-NEXT: result0: 10.0 20.0
// CHECK-NEXT: result1: 15.0 25.0
tosa.variable @total = dense<[10.0, 20.0]> : tensor<2xf32>
func.func @running_sum(%x: tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>) {
  %before = tosa.variable_read @total : tensor<2xf32>
  %sum = tosa.add %before, %x : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  tosa.variable_write @total, %sum : tensor<2xf32>
  %after = tosa.variable_read @total : tensor<2xf32>
  return %before, %after : tensor<2xf32>, tensor<2xf32>
}

// -----

// A variable without an initial value starts at zero.
// CHECK-LABEL: @delay_line
// INPUT: 1 2
// CHECK-NEXT: result0: 0 0
// INPUT: 3 4
// CHECK-NEXT: result0: 0 0
// INPUT: 5 6
// CHECK-NEXT: result0: 2 1
tosa.variable @first : tensor<2xi32>
tosa.variable @second : tensor<2xi32>
func.func @delay_line(%x: tensor<2xi32>) -> tensor<2xi32> {
  %first = tosa.variable_read @first : tensor<2xi32>
  %second = tosa.variable_read @second : tensor<2xi32>
  tosa.variable_write @first, %x : tensor<2xi32>
  tosa.variable_write @second, %first : tensor<2xi32>
  %0 = tosa.reverse %second {axis = 0 : i32} : (tensor<2xi32>) -> tensor<2xi32>
  return %0 : tensor<2xi32>
}

// -----

// CHECK-LABEL: @written_in_a_branch
// INPUT: 0
// CHECK-NEXT: result0: 1 2
// INPUT: 1
// CHECK-NEXT: result0: 2 1
// INPUT: 0
// CHECK-NEXT: result0: 2 1
tosa.variable @pair = dense<[1, 2]> : tensor<2xi32>
func.func @written_in_a_branch(%c: tensor<i1>) -> tensor<2xi32> {
  "tosa.cond_if"(%c) ({
    %old = tosa.variable_read @pair : tensor<2xi32>
    %new = tosa.reverse %old {axis = 0 : i32} : (tensor<2xi32>) -> tensor<2xi32>
    tosa.variable_write @pair, %new : tensor<2xi32>
    "tosa.yield"() : () -> ()
  }, {
    "tosa.yield"() : () -> ()
  }) : (tensor<i1>) -> ()
  %0 = tosa.variable_read @pair : tensor<2xi32>
  return %0 : tensor<2xi32>
}
