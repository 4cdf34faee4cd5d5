// Trained for size by mlgoc train, to decide on priority.
func.func @main(
    %arg0: tensor<1xi64> {tf_saved_model.index_path = ["target"]},
    %arg1: tensor<1xi64> {tf_saved_model.index_path = ["default_rank"]},
    %arg2: tensor<1xi64> {tf_saved_model.index_path = ["li_size"]},
    %arg3: tensor<1xi64> {tf_saved_model.index_path = ["instructions"]},
    %arg4: tensor<1xi64> {tf_saved_model.index_path = ["definitions"]},
    %arg5: tensor<1xi64> {tf_saved_model.index_path = ["constant_definitions"]},
    %arg6: tensor<1xi64> {tf_saved_model.index_path = ["copies"]},
    %arg7: tensor<1xi64> {tf_saved_model.index_path = ["fixed_copies"]},
    %arg8: tensor<1xi64> {tf_saved_model.index_path = ["memory_accesses"]},
    %arg9: tensor<1xi64> {tf_saved_model.index_path = ["segments"]},
    %arg10: tensor<1xi64> {tf_saved_model.index_path = ["register_bits"]},
    %arg11: tensor<1xi64> {tf_saved_model.index_path = ["class_priority"]},
    %arg12: tensor<1xi64> {tf_saved_model.index_path = ["has_hint"]},
    %arg13: tensor<1xi64> {tf_saved_model.index_path = ["crosses_call"]},
    %arg14: tensor<1xi64> {tf_saved_model.index_path = ["stage"]},
    %arg15: tensor<1xi64> {tf_saved_model.index_path = ["is_deferred"]},
    %arg16: tensor<1xi64> {tf_saved_model.index_path = ["is_global"]},
    %arg17: tensor<1xi64> {tf_saved_model.index_path = ["default_priority"]})
    -> (tensor<1xi64> {tf_saved_model.index_path = ["priority"]}) {
  %0 = tosa.const_shape {values = dense<[1, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %1 = tosa.reshape %arg0, %0 : (tensor<1xi64>, !tosa.shape<2>) -> tensor<1x1xi64>
  %2 = "tosa.const"() <{values = dense<"0x0000000000000000"> : tensor<1x1xi64>}> : () -> tensor<1x1xi64>
  %3 = tosa.maximum %1, %2 : (tensor<1x1xi64>, tensor<1x1xi64>) -> tensor<1x1xi64>
  %4 = "tosa.const"() <{values = dense<"0x0500000000000000"> : tensor<1x1xi64>}> : () -> tensor<1x1xi64>
  %5 = tosa.minimum %3, %4 : (tensor<1x1xi64>, tensor<1x1xi64>) -> tensor<1x1xi64>
  %6 = tosa.cast %5 : (tensor<1x1xi64>) -> tensor<1x1xi32>
  // Each row holds: whether it decides
  // local default_rank
  // local li_size
  // local instructions
  // local definitions
  // local constant_definitions
  // local copies
  // local fixed_copies
  // local memory_accesses
  // local segments
  // local register_bits
  // local class_priority
  // local has_hint
  // local crosses_call
  // local stage
  // local is_deferred
  // global default_rank
  // global li_size
  // global instructions
  // global definitions
  // global constant_definitions
  // global copies
  // global fixed_copies
  // global memory_accesses
  // global segments
  // global register_bits
  // global class_priority
  // global has_hint
  // global crosses_call
  // global stage
  // global is_deferred
  // global
  %7 = "tosa.const"() <{values = dense<"0x00000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000803F380D7A3F2229143FF39D61BF0E618C3FF63DD73FF30EA5BFD296423EB7B10640FBAE7F3E76EF57BFF272F7BCB5C9D5409B711E400AB57240C367DDC16902C23EC8822DBF227B29402C7A3F401C4F9D3EE95A3ABF7ACB24BCA464E23F8EC4203C4554E3BD729F3740C9BEDA3FBA88E23FBE9732C002488FC1E294CA3F00000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000803F87A3EE3EF7EB48BD71C4FF3F59C767BF355D4A3EB27F3BBE2C944C3E6C2D1EBF38117EBD5F664B3E9A083B3FC8C74E403A2BFE3FE7A3944016B291C1D9F0133FAAB110BEC858DB3F9DF8153F8B90D4BC92BE06C0CDDBF2BC6F89F73EAB66F83EF4ACDABE6B9FF13FD17D74C0FCD503C068A9A8BFFA46E4C15B075D4000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000"> : tensor<6x32xf32>}> : () -> tensor<6x32xf32>
  // parameter rows is %7
  %8 = tosa.const_shape {values = dense<[1, 6, 32]> : tensor<3xindex>} : () -> !tosa.shape<3>
  %9 = tosa.reshape %7, %8 : (tensor<6x32xf32>, !tosa.shape<3>) -> tensor<1x6x32xf32>
  %10 = tosa.gather %9, %6 : (tensor<1x6x32xf32>, tensor<1x1xi32>) -> tensor<1x1x32xf32>
  %11 = tosa.const_shape {values = dense<[1, 32]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %12 = tosa.reshape %10, %11 : (tensor<1x1x32xf32>, !tosa.shape<2>) -> tensor<1x32xf32>
  %13 = tosa.reshape %arg1, %0 : (tensor<1xi64>, !tosa.shape<2>) -> tensor<1x1xi64>
  %14 = tosa.reshape %arg2, %0 : (tensor<1xi64>, !tosa.shape<2>) -> tensor<1x1xi64>
  %15 = tosa.reshape %arg3, %0 : (tensor<1xi64>, !tosa.shape<2>) -> tensor<1x1xi64>
  %16 = tosa.reshape %arg4, %0 : (tensor<1xi64>, !tosa.shape<2>) -> tensor<1x1xi64>
  %17 = tosa.reshape %arg5, %0 : (tensor<1xi64>, !tosa.shape<2>) -> tensor<1x1xi64>
  %18 = tosa.reshape %arg6, %0 : (tensor<1xi64>, !tosa.shape<2>) -> tensor<1x1xi64>
  %19 = tosa.reshape %arg7, %0 : (tensor<1xi64>, !tosa.shape<2>) -> tensor<1x1xi64>
  %20 = tosa.reshape %arg8, %0 : (tensor<1xi64>, !tosa.shape<2>) -> tensor<1x1xi64>
  %21 = tosa.reshape %arg9, %0 : (tensor<1xi64>, !tosa.shape<2>) -> tensor<1x1xi64>
  %22 = tosa.reshape %arg10, %0 : (tensor<1xi64>, !tosa.shape<2>) -> tensor<1x1xi64>
  %23 = tosa.reshape %arg11, %0 : (tensor<1xi64>, !tosa.shape<2>) -> tensor<1x1xi64>
  %24 = tosa.reshape %arg12, %0 : (tensor<1xi64>, !tosa.shape<2>) -> tensor<1x1xi64>
  %25 = tosa.reshape %arg13, %0 : (tensor<1xi64>, !tosa.shape<2>) -> tensor<1x1xi64>
  %26 = tosa.reshape %arg14, %0 : (tensor<1xi64>, !tosa.shape<2>) -> tensor<1x1xi64>
  %27 = tosa.reshape %arg15, %0 : (tensor<1xi64>, !tosa.shape<2>) -> tensor<1x1xi64>
  %28 = tosa.reshape %arg16, %0 : (tensor<1xi64>, !tosa.shape<2>) -> tensor<1x1xi64>
  %29 = tosa.reshape %arg17, %0 : (tensor<1xi64>, !tosa.shape<2>) -> tensor<1x1xi64>
  %30 = tosa.concat %13, %14, %15, %16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27 {axis = 1 : i32} : (tensor<1x1xi64>, tensor<1x1xi64>, tensor<1x1xi64>, tensor<1x1xi64>, tensor<1x1xi64>, tensor<1x1xi64>, tensor<1x1xi64>, tensor<1x1xi64>, tensor<1x1xi64>, tensor<1x1xi64>, tensor<1x1xi64>, tensor<1x1xi64>, tensor<1x1xi64>, tensor<1x1xi64>, tensor<1x1xi64>) -> tensor<1x15xi64>
  %31 = tosa.cast %30 : (tensor<1x15xi64>) -> tensor<1x15xf32>
  %32 = "tosa.const"() <{values = dense<"0x5E06A33B5E06A33B0000803E0000003F0000803F0000003F0000803F0000803F0000003F4316B23C0000803F0000803F0000803F0000003F0000803F"> : tensor<1x15xf32>}> : () -> tensor<1x15xf32>
  %33 = "tosa.const"() <{values = dense<"0x0000803F"> : tensor<1x1xf32>}> : () -> tensor<1x1xf32>
  %34 = tosa.add %31, %33 : (tensor<1x15xf32>, tensor<1x1xf32>) -> tensor<1x15xf32>
  %35 = "tosa.const"() <{values = dense<"0x00"> : tensor<1xi8>}> : () -> tensor<1xi8>
  %36 = tosa.mul %34, %32, %35 : (tensor<1x15xf32>, tensor<1x15xf32>, tensor<1xi8>) -> tensor<1x15xf32>
  %37 = tosa.log %36 : (tensor<1x15xf32>) -> tensor<1x15xf32>
  %38 = tosa.add %28, %27 : (tensor<1x1xi64>, tensor<1x1xi64>) -> tensor<1x1xi64>
  %39 = tosa.greater %38, %2 : (tensor<1x1xi64>, tensor<1x1xi64>) -> tensor<1x1xi1>
  %40 = "tosa.const"() <{values = dense<"0x00000000"> : tensor<1x1xf32>}> : () -> tensor<1x1xf32>
  %41 = tosa.select %39, %40, %37 : (tensor<1x1xi1>, tensor<1x1xf32>, tensor<1x15xf32>) -> tensor<1x15xf32>
  %42 = tosa.select %39, %37, %40 : (tensor<1x1xi1>, tensor<1x15xf32>, tensor<1x1xf32>) -> tensor<1x15xf32>
  %43 = tosa.cast %39 : (tensor<1x1xi1>) -> tensor<1x1xf32>
  %44 = tosa.concat %41, %42, %43 {axis = 1 : i32} : (tensor<1x15xf32>, tensor<1x15xf32>, tensor<1x1xf32>) -> tensor<1x31xf32>
  %45 = tosa.concat %40, %44 {axis = 1 : i32} : (tensor<1x1xf32>, tensor<1x31xf32>) -> tensor<1x32xf32>
  %46 = tosa.const_shape {values = dense<[32, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %47 = tosa.reshape %12, %46 : (tensor<1x32xf32>, !tosa.shape<2>) -> tensor<32x1xf32>
  %48 = "tosa.const"() <{values = dense<"0x00000000"> : tensor<1xi32>}> : () -> tensor<1xi32>
  %49 = tosa.const_shape {values = dense<[1, 32, 1]> : tensor<3xindex>} : () -> !tosa.shape<3>
  %50 = tosa.reshape %47, %49 : (tensor<32x1xf32>, !tosa.shape<3>) -> tensor<1x32x1xf32>
  %51 = tosa.reshape %48, %0 : (tensor<1xi32>, !tosa.shape<2>) -> tensor<1x1xi32>
  %52 = tosa.gather %50, %51 : (tensor<1x32x1xf32>, tensor<1x1xi32>) -> tensor<1x1x1xf32>
  %53 = tosa.reshape %52, %0 : (tensor<1x1x1xf32>, !tosa.shape<2>) -> tensor<1x1xf32>
  %54 = tosa.mul %45, %12, %35 : (tensor<1x32xf32>, tensor<1x32xf32>, tensor<1xi8>) -> tensor<1x32xf32>
  %55 = tosa.reduce_sum %54 {axis = 1 : i32} : (tensor<1x32xf32>) -> tensor<1x1xf32>
  %56 = tosa.greater %53, %40 : (tensor<1x1xf32>, tensor<1x1xf32>) -> tensor<1x1xi1>
  %57 = "tosa.const"() <{values = dense<"0x00008049"> : tensor<1x1xf32>}> : () -> tensor<1x1xf32>
  %58 = tosa.mul %55, %57, %35 : (tensor<1x1xf32>, tensor<1x1xf32>, tensor<1xi8>) -> tensor<1x1xf32>
  %59 = tosa.cast %58 : (tensor<1x1xf32>) -> tensor<1x1xi32>
  %60 = tosa.cast %59 : (tensor<1x1xi32>) -> tensor<1x1xi64>
  %61 = "tosa.const"() <{values = dense<"0x0000008000000000"> : tensor<1x1xi64>}> : () -> tensor<1x1xi64>
  %62 = tosa.add %60, %61 : (tensor<1x1xi64>, tensor<1x1xi64>) -> tensor<1x1xi64>
  %63 = tosa.select %56, %62, %29 : (tensor<1x1xi1>, tensor<1x1xi64>, tensor<1x1xi64>) -> tensor<1x1xi64>
  %64 = tosa.const_shape {values = dense<[1]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %65 = tosa.reshape %63, %64 : (tensor<1x1xi64>, !tosa.shape<1>) -> tensor<1xi64>
  return %65 : tensor<1xi64>
}
