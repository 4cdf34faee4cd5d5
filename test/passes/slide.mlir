// RUN: %{run} %s | FileCheck %s --match-full-lines
// RUN: mlgoc %s --stop-after=slide | FileCheck %s --check-prefix=IR
// RUN: mlgoc %s --stop-after=slide --target=cortex-m4 | not grep mlgo.slide

// Seven runs take the window twice round its track. The other variable's old frames are changed, so
// it must stay a copy.
// IR-COUNT-1: "mlgo.slide"{{.*}}advance = 8 {{.*}}kept = 20 {{.*}}room = 16
// IR-NOT: mlgo.slide

// CHECK-LABEL: @main
// INPUT: 11 12
// CHECK-NEXT: result0: 12 11 5 4 3 2 1
// CHECK-NEXT: result1: 23
// INPUT: 21 22
// CHECK-NEXT: result0: 22 21 12 11 5 4 3
// CHECK-NEXT: result1: 67
// INPUT: 31 32
// CHECK-NEXT: result0: 32 31 22 21 12 11 5
// CHECK-NEXT: result1: 107
// INPUT: 41 42
// CHECK-NEXT: result0: 42 41 32 31 22 21 12
// CHECK-NEXT: result1: 147
// INPUT: 51 52
// CHECK-NEXT: result0: 52 51 42 41 32 31 22
// CHECK-NEXT: result1: 187
// INPUT: 61 62
// CHECK-NEXT: result0: 62 61 52 51 42 41 32
// CHECK-NEXT: result1: 227
// INPUT: 71 72
// CHECK-NEXT: result0: 72 71 62 61 52 51 42
// CHECK-NEXT: result1: 267
tosa.variable @frames = dense<[1, 2, 3, 4, 5]> : tensor<5xi32>
tosa.variable @fading = dense<0> : tensor<1xi32>
func.func @main(%new: tensor<2xi32>) -> (tensor<7xi32>, tensor<1xi32>) {
  %one = tosa.const_shape {values = dense<1> : tensor<1xindex>} : () -> !tosa.shape<1>
  %two = tosa.const_shape {values = dense<2> : tensor<1xindex>} : () -> !tosa.shape<1>
  %five = tosa.const_shape {values = dense<5> : tensor<1xindex>} : () -> !tosa.shape<1>
  %old = tosa.variable_read @frames : tensor<5xi32>
  %window = tosa.concat %old, %new {axis = 0 : i32} : (tensor<5xi32>, tensor<2xi32>) -> tensor<7xi32>
  %kept = tosa.slice %window, %two, %five : (tensor<7xi32>, !tosa.shape<1>, !tosa.shape<1>) -> tensor<5xi32>
  tosa.variable_write @frames, %kept : tensor<5xi32>
  %reversed = tosa.reverse %window {axis = 0 : i32} : (tensor<7xi32>) -> tensor<7xi32>

  %last = tosa.variable_read @fading : tensor<1xi32>
  %twice = tosa.add %last, %last : (tensor<1xi32>, tensor<1xi32>) -> tensor<1xi32>
  %both = tosa.concat %twice, %new {axis = 0 : i32} : (tensor<1xi32>, tensor<2xi32>) -> tensor<3xi32>
  %newest = tosa.slice %both, %two, %one : (tensor<3xi32>, !tosa.shape<1>, !tosa.shape<1>) -> tensor<1xi32>
  tosa.variable_write @fading, %newest : tensor<1xi32>
  %sum = tosa.reduce_sum %both {axis = 0 : i32} : (tensor<3xi32>) -> tensor<1xi32>
  return %reversed, %sum : tensor<7xi32>, tensor<1xi32>
}
