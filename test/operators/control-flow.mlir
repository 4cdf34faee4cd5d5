// Branches, loops and calls.
// RUN: %{run} %s | FileCheck %s --match-full-lines

// One branch yields its argument as it is.
// CHECK-LABEL: @branch
// INPUT: 1; 1 2; 10 20
// CHECK-NEXT: result0: 11.0 22.0
// CHECK-NEXT: result1: 1.0 2.0
// INPUT: 0; 1 2; 10 20
// CHECK-NEXT: result0: 10.0 20.0
// CHECK-NEXT: result1: 7.0 8.0
func.func @branch(%c: tensor<i1>, %a: tensor<2xf32>, %b: tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>) {
  %0:2 = "tosa.cond_if"(%c, %a, %b) ({
  ^bb0(%x: tensor<2xf32>, %y: tensor<2xf32>):
    %sum = tosa.add %x, %y : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
    tosa.yield %sum, %x : tensor<2xf32>, tensor<2xf32>
  }, {
  ^bb0(%x: tensor<2xf32>, %y: tensor<2xf32>):
    %k = "tosa.const"() <{values = dense<[7.0, 8.0]> : tensor<2xf32>}> : () -> tensor<2xf32>
    tosa.yield %y, %k : tensor<2xf32>, tensor<2xf32>
  }) : (tensor<i1>, tensor<2xf32>, tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>)
  return %0#0, %0#1 : tensor<2xf32>, tensor<2xf32>
}

// -----

// CHECK-LABEL: @branches_use_outer_values
// INPUT: 1; -3 4
// CHECK-NEXT: result0: 7 7
// INPUT: 0; -3 4
// CHECK-NEXT: result0: 0 8
func.func @branches_use_outer_values(%c: tensor<1xi1>, %a: tensor<2xi32>) -> tensor<2xi32> {
  %size = tosa.abs %a : (tensor<2xi32>) -> tensor<2xi32>
  %0 = "tosa.cond_if"(%c) ({
    %1 = tosa.reverse %size {axis = 0 : i32} : (tensor<2xi32>) -> tensor<2xi32>
    tosa.yield %1 : tensor<2xi32>
  }, {
    tosa.yield %a : tensor<2xi32>
  }) : (tensor<1xi1>) -> tensor<2xi32>
  %2 = tosa.add %0, %size : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  return %2 : tensor<2xi32>
}

// -----

// The loops here run once for each bit of their first input, so that any input ends.
// The carried values change places, so none may be overwritten before all are read.
// CHECK-LABEL: @fibonacci
// INPUT: 0; 0 2; 1 1
// CHECK-NEXT: result0: 0 2
// CHECK-NEXT: result1: 1 1
// INPUT: 127; 0 2; 1 1
// CHECK-NEXT: result0: 13 29
// CHECK-NEXT: result1: 21 47
func.func @fibonacci(%n: tensor<i8>, %a: tensor<2xi32>, %b: tensor<2xi32>) -> (tensor<2xi32>, tensor<2xi32>) {
  %one = "tosa.const"() <{values = dense<1> : tensor<i8>}> : () -> tensor<i8>
  %loop:3 = "tosa.while_loop"(%n, %a, %b) ({
  ^bb0(%loop_left: tensor<i8>, %x: tensor<2xi32>, %y: tensor<2xi32>):
    %more = tosa.cast %loop_left : (tensor<i8>) -> tensor<i1>
    tosa.yield %more : tensor<i1>
  }, {
  ^bb0(%loop_left: tensor<i8>, %x: tensor<2xi32>, %y: tensor<2xi32>):
    %sum = tosa.add %x, %y : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
    %loop_next = tosa.logical_right_shift %loop_left, %one : (tensor<i8>, tensor<i8>) -> tensor<i8>
    tosa.yield %loop_next, %y, %sum : tensor<i8>, tensor<2xi32>, tensor<2xi32>
  }) : (tensor<i8>, tensor<2xi32>, tensor<2xi32>) -> (tensor<i8>, tensor<2xi32>, tensor<2xi32>)
  return %loop#1, %loop#2 : tensor<2xi32>, tensor<2xi32>
}

// -----

// CHECK-LABEL: @swap_and_reverse
// INPUT: 7; 1 2; 3 4
// CHECK-NEXT: result0: 4 3
// CHECK-NEXT: result1: 1 2
func.func @swap_and_reverse(%n: tensor<i8>, %a: tensor<2xi32>, %b: tensor<2xi32>) -> (tensor<2xi32>, tensor<2xi32>) {
  %one = "tosa.const"() <{values = dense<1> : tensor<i8>}> : () -> tensor<i8>
  %loop:3 = "tosa.while_loop"(%n, %a, %b) ({
  ^bb0(%loop_left: tensor<i8>, %x: tensor<2xi32>, %y: tensor<2xi32>):
    %more = tosa.cast %loop_left : (tensor<i8>) -> tensor<i1>
    tosa.yield %more : tensor<i1>
  }, {
  ^bb0(%loop_left: tensor<i8>, %x: tensor<2xi32>, %y: tensor<2xi32>):
    %back = tosa.reverse %x {axis = 0 : i32} : (tensor<2xi32>) -> tensor<2xi32>
    %loop_next = tosa.logical_right_shift %loop_left, %one : (tensor<i8>, tensor<i8>) -> tensor<i8>
    tosa.yield %loop_next, %y, %back : tensor<i8>, tensor<2xi32>, tensor<2xi32>
  }) : (tensor<i8>, tensor<2xi32>, tensor<2xi32>) -> (tensor<i8>, tensor<2xi32>, tensor<2xi32>)
  return %loop#1, %loop#2 : tensor<2xi32>, tensor<2xi32>
}

// -----

// A value from outside stays alive through every turn of both loops.
// CHECK-LABEL: @nested_loops
// INPUT: 3; -1 10
// CHECK-NEXT: result0: 21 32
func.func @nested_loops(%n: tensor<i8>, %a: tensor<2xi32>) -> tensor<2xi32> {
  %one = "tosa.const"() <{values = dense<1> : tensor<i8>}> : () -> tensor<i8>
  %step = tosa.abs %a : (tensor<2xi32>) -> tensor<2xi32>
  %outer:2 = "tosa.while_loop"(%n, %a) ({
  ^bb0(%outer_left: tensor<i8>, %x: tensor<2xi32>):
    %more = tosa.cast %outer_left : (tensor<i8>) -> tensor<i1>
    tosa.yield %more : tensor<i1>
  }, {
  ^bb0(%outer_left: tensor<i8>, %x: tensor<2xi32>):
    %inner:2 = "tosa.while_loop"(%n, %x) ({
    ^bb0(%inner_left: tensor<i8>, %y: tensor<2xi32>):
      %more = tosa.cast %inner_left : (tensor<i8>) -> tensor<i1>
      tosa.yield %more : tensor<i1>
    }, {
    ^bb0(%inner_left: tensor<i8>, %y: tensor<2xi32>):
      %sum = tosa.add %y, %step : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
      %back = tosa.reverse %sum {axis = 0 : i32} : (tensor<2xi32>) -> tensor<2xi32>
      %inner_next = tosa.logical_right_shift %inner_left, %one : (tensor<i8>, tensor<i8>) -> tensor<i8>
      tosa.yield %inner_next, %back : tensor<i8>, tensor<2xi32>
    }) : (tensor<i8>, tensor<2xi32>) -> (tensor<i8>, tensor<2xi32>)
    %outer_next = tosa.logical_right_shift %outer_left, %one : (tensor<i8>, tensor<i8>) -> tensor<i8>
    tosa.yield %outer_next, %inner#1 : tensor<i8>, tensor<2xi32>
  }) : (tensor<i8>, tensor<2xi32>) -> (tensor<i8>, tensor<2xi32>)
  return %outer#1 : tensor<2xi32>
}

// -----

// CHECK-LABEL: @private_calls
// INPUT: 1 -2
// CHECK-NEXT: result0: 8 -16
func.func @private_calls(%a: tensor<2xi32>) -> tensor<2xi32> {
  %0 = call @quadruple(%a) : (tensor<2xi32>) -> tensor<2xi32>
  %1 = call @twice(%0) : (tensor<2xi32>) -> tensor<2xi32>
  return %1 : tensor<2xi32>
}
func.func private @quadruple(%a: tensor<2xi32>) -> tensor<2xi32> {
  %0 = call @twice(%a) : (tensor<2xi32>) -> tensor<2xi32>
  %1 = call @twice(%0) : (tensor<2xi32>) -> tensor<2xi32>
  return %1 : tensor<2xi32>
}
func.func private @twice(%a: tensor<2xi32>) -> tensor<2xi32> {
  %0 = tosa.add %a, %a : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  return %0 : tensor<2xi32>
}
