// The dialect checks itself, in stock mlir-opt too.
// UNSUPPORTED: sanitize
// RUN: mlir-opt --load-dialect-plugin=%{passes} --split-input-file --verify-diagnostics %s > /dev/null

// What mlgoc prints after any stage reads back, and verifies.
// RUN: for stage in import tune-layers fuse plan; do \
// RUN:   mlgoc %{source}/models/size.mlir --stop-after=$stage | \
// RUN:     mlir-opt --load-dialect-plugin=%{passes} > /dev/null || exit 1; \
// RUN: done

// expected-error @+1 {{unregistered operation 'mlgo.nonsense'}}
"mlgo.nonsense"() : () -> ()

// -----
// expected-error @+1 {{'mlgo.buffer' needs the attribute 'space'}}
%0 = "mlgo.buffer"() : () -> memref<4xf32>

// -----
// expected-error @+1 {{'mlgo.buffer' has no attribute 'spice'}}
%0 = "mlgo.buffer"() {space = "in", spice = 1} : () -> memref<4xf32>

// -----
// expected-error @+1 {{'mlgo.buffer' has the wrong kind of 'space'}}
%0 = "mlgo.buffer"() {space = 1} : () -> memref<4xf32>

// -----
%0 = "mlgo.buffer"() {space = "in"} : () -> memref<4xf32>
// expected-error @+1 {{'mlgo.exp_f32' needs its operand 'operands' to be a flat tensor}}
%1 = "mlgo.exp_f32"(%0) : (memref<4xf32>) -> tensor<4xf32>

// -----
%0 = "mlgo.const"() {value = dense<1> : tensor<4xi32>} : () -> tensor<4xi32>
// expected-error @+1 {{'mlgo.exp_f32' has the wrong element type in operand 0}}
%1 = "mlgo.exp_f32"(%0) : (tensor<4xi32>) -> tensor<4xf32>

// -----
%0 = "mlgo.const"() {value = dense<1> : tensor<4xi32>} : () -> tensor<4xi32>
// expected-error @+1 {{'mlgo.add_i32' has 1 operands where it needs 2}}
%1 = "mlgo.add_i32"(%0) : (tensor<4xi32>) -> tensor<4xi32>

// -----
%0 = "mlgo.const"() {value = dense<1> : tensor<4xi32>} : () -> tensor<4xi32>
// expected-error @+1 {{'mlgo.view' reaches outside its 4 elements}}
%1 = "mlgo.view"(%0) {shape = array<i64: 3>, strides = array<i64: 2>} : (tensor<4xi32>) -> tensor<3xi32>

// -----
%0 = "mlgo.const"() {value = dense<true> : tensor<4xi1>} : () -> tensor<4xi1>
%1 = "mlgo.buffer"() {space = "scratch"} : () -> memref<5xi32>
// expected-error @+1 {{'mlgo.list_rows' needs its operand 'mask' to be a flat buffer}}
"mlgo.list_rows"(%0, %1) {count = 4, live_when = 1} : (tensor<4xi1>, memref<5xi32>) -> ()

// -----
%0 = "mlgo.buffer"() {space = "in"} : () -> memref<4xf32>
// expected-error @+1 {{'mlgo.load' must stand in a loop}}
%1 = "mlgo.load"(%0) {shape = array<i64: 4>, strides = array<i64: 1>} : (memref<4xf32>) -> f32
