// Trained for size by mlgoc train, to decide on eviction.
func.func @main(
    %arg0: tensor<1xi64> {tf_saved_model.index_path = ["target"]},
    %arg1: tensor<1x33xi64> {tf_saved_model.index_path = ["mask"]},
    %arg2: tensor<1x33xi64> {tf_saved_model.index_path = ["is_default"]},
    %arg3: tensor<1x33xi64> {tf_saved_model.index_path = ["is_high_register"]},
    %arg4: tensor<1x33xi64> {tf_saved_model.index_path = ["is_unused_callee_saved"]},
    %arg5: tensor<1x33xi64> {tf_saved_model.index_path = ["is_hint"]},
    %arg6: tensor<1x33xi64> {tf_saved_model.index_path = ["is_local"]},
    %arg7: tensor<1x33xi64> {tf_saved_model.index_path = ["is_free"]},
    %arg8: tensor<1x33xi64> {tf_saved_model.index_path = ["max_stage"]},
    %arg9: tensor<1x33xi64> {tf_saved_model.index_path = ["min_stage"]},
    %arg10: tensor<1x33xf32> {tf_saved_model.index_path = ["nr_broken_hints"]},
    %arg11: tensor<1x33xf32> {tf_saved_model.index_path = ["nr_rematerializable"]},
    %arg12: tensor<1x33xf32> {tf_saved_model.index_path = ["nr_urgent"]},
    %arg13: tensor<1x33xf32> {tf_saved_model.index_path = ["nr_defs_and_uses"]},
    %arg14: tensor<1x33xf32> {tf_saved_model.index_path = ["liverange_size"]},
    %arg15: tensor<1xi64> {tf_saved_model.index_path = ["seeks_cheaper_register"]})
    -> (tensor<1xi64> {tf_saved_model.index_path = ["index_to_evict"]}) {
  %0 = tosa.const_shape {values = dense<[1, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %1 = tosa.reshape %arg0, %0 : (tensor<1xi64>, !tosa.shape<2>) -> tensor<1x1xi64>
  %2 = "tosa.const"() <{values = dense<"0x0000000000000000"> : tensor<1x1xi64>}> : () -> tensor<1x1xi64>
  %3 = tosa.maximum %1, %2 : (tensor<1x1xi64>, tensor<1x1xi64>) -> tensor<1x1xi64>
  %4 = "tosa.const"() <{values = dense<"0x0500000000000000"> : tensor<1x1xi64>}> : () -> tensor<1x1xi64>
  %5 = tosa.minimum %3, %4 : (tensor<1x1xi64>, tensor<1x1xi64>) -> tensor<1x1xi64>
  %6 = tosa.cast %5 : (tensor<1x1xi64>) -> tensor<1x1xi32>
  // Each row holds: whether it decides
  // is_default
  // is_high_register
  // is_unused_callee_saved
  // is_hint
  // is_local
  // is_free
  // max_stage
  // min_stage
  // nr_broken_hints
  // nr_rematerializable
  // nr_urgent
  // nr_defs_and_uses
  // liverange_size
  // evicts nothing
  // evicts nothing for a cheaper register
  // is_default for a cheaper register
  %7 = "tosa.const"() <{values = dense<"0x00000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000803F53B2B03F09F3003F19B2AC3E97AC99B9249FA1BE69917CBD8EB6AB3EFD540B3FF47DC73B8DD8173FB3D03C3EAAF843BF1A0509BF69FE57BD3C15ECBE1978163F0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000"> : tensor<6x17xf32>}> : () -> tensor<6x17xf32>
  // parameter rows is %7
  %8 = tosa.const_shape {values = dense<[1, 6, 17]> : tensor<3xindex>} : () -> !tosa.shape<3>
  %9 = tosa.reshape %7, %8 : (tensor<6x17xf32>, !tosa.shape<3>) -> tensor<1x6x17xf32>
  %10 = tosa.gather %9, %6 : (tensor<1x6x17xf32>, tensor<1x1xi32>) -> tensor<1x1x17xf32>
  %11 = tosa.const_shape {values = dense<[1, 17]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %12 = tosa.reshape %10, %11 : (tensor<1x1x17xf32>, !tosa.shape<2>) -> tensor<1x17xf32>
  %13 = tosa.const_shape {values = dense<[33, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %14 = tosa.reshape %arg2, %13 : (tensor<1x33xi64>, !tosa.shape<2>) -> tensor<33x1xi64>
  %15 = tosa.cast %14 : (tensor<33x1xi64>) -> tensor<33x1xf32>
  %16 = tosa.reshape %arg3, %13 : (tensor<1x33xi64>, !tosa.shape<2>) -> tensor<33x1xi64>
  %17 = tosa.cast %16 : (tensor<33x1xi64>) -> tensor<33x1xf32>
  %18 = tosa.reshape %arg4, %13 : (tensor<1x33xi64>, !tosa.shape<2>) -> tensor<33x1xi64>
  %19 = tosa.cast %18 : (tensor<33x1xi64>) -> tensor<33x1xf32>
  %20 = tosa.reshape %arg5, %13 : (tensor<1x33xi64>, !tosa.shape<2>) -> tensor<33x1xi64>
  %21 = tosa.cast %20 : (tensor<33x1xi64>) -> tensor<33x1xf32>
  %22 = tosa.reshape %arg6, %13 : (tensor<1x33xi64>, !tosa.shape<2>) -> tensor<33x1xi64>
  %23 = tosa.cast %22 : (tensor<33x1xi64>) -> tensor<33x1xf32>
  %24 = tosa.reshape %arg7, %13 : (tensor<1x33xi64>, !tosa.shape<2>) -> tensor<33x1xi64>
  %25 = tosa.cast %24 : (tensor<33x1xi64>) -> tensor<33x1xf32>
  %26 = tosa.reshape %arg8, %13 : (tensor<1x33xi64>, !tosa.shape<2>) -> tensor<33x1xi64>
  %27 = tosa.cast %26 : (tensor<33x1xi64>) -> tensor<33x1xf32>
  %28 = tosa.reshape %arg9, %13 : (tensor<1x33xi64>, !tosa.shape<2>) -> tensor<33x1xi64>
  %29 = tosa.cast %28 : (tensor<33x1xi64>) -> tensor<33x1xf32>
  %30 = tosa.reshape %arg10, %13 : (tensor<1x33xf32>, !tosa.shape<2>) -> tensor<33x1xf32>
  %31 = tosa.reshape %arg11, %13 : (tensor<1x33xf32>, !tosa.shape<2>) -> tensor<33x1xf32>
  %32 = tosa.reshape %arg12, %13 : (tensor<1x33xf32>, !tosa.shape<2>) -> tensor<33x1xf32>
  %33 = tosa.reshape %arg13, %13 : (tensor<1x33xf32>, !tosa.shape<2>) -> tensor<33x1xf32>
  %34 = "tosa.const"() <{values = dense<"0x0AD7A33C"> : tensor<1x1xf32>}> : () -> tensor<1x1xf32>
  %35 = tosa.add %33, %34 : (tensor<33x1xf32>, tensor<1x1xf32>) -> tensor<33x1xf32>
  %36 = tosa.log %35 : (tensor<33x1xf32>) -> tensor<33x1xf32>
  %37 = tosa.reshape %arg14, %13 : (tensor<1x33xf32>, !tosa.shape<2>) -> tensor<33x1xf32>
  %38 = tosa.add %37, %34 : (tensor<33x1xf32>, tensor<1x1xf32>) -> tensor<33x1xf32>
  %39 = tosa.log %38 : (tensor<33x1xf32>) -> tensor<33x1xf32>
  %40 = tosa.reshape %arg15, %0 : (tensor<1xi64>, !tosa.shape<2>) -> tensor<1x1xi64>
  %41 = tosa.cast %40 : (tensor<1x1xi64>) -> tensor<1x1xf32>
  %42 = "tosa.const"() <{values = dense<"0x00000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000803F"> : tensor<33x1xf32>}> : () -> tensor<33x1xf32>
  %43 = "tosa.const"() <{values = dense<"0x00"> : tensor<1xi8>}> : () -> tensor<1xi8>
  %44 = tosa.mul %42, %41, %43 : (tensor<33x1xf32>, tensor<1x1xf32>, tensor<1xi8>) -> tensor<33x1xf32>
  %45 = tosa.mul %15, %41, %43 : (tensor<33x1xf32>, tensor<1x1xf32>, tensor<1xi8>) -> tensor<33x1xf32>
  %46 = tosa.concat %15, %17, %19, %21, %23, %25, %27, %29, %30, %31, %32, %36, %39, %42, %44, %45 {axis = 1 : i32} : (tensor<33x1xf32>, tensor<33x1xf32>, tensor<33x1xf32>, tensor<33x1xf32>, tensor<33x1xf32>, tensor<33x1xf32>, tensor<33x1xf32>, tensor<33x1xf32>, tensor<33x1xf32>, tensor<33x1xf32>, tensor<33x1xf32>, tensor<33x1xf32>, tensor<33x1xf32>, tensor<33x1xf32>, tensor<33x1xf32>, tensor<33x1xf32>) -> tensor<33x16xf32>
  %47 = "tosa.const"() <{values = dense<"0x000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000"> : tensor<33x1xf32>}> : () -> tensor<33x1xf32>
  %48 = tosa.concat %47, %46 {axis = 1 : i32} : (tensor<33x1xf32>, tensor<33x16xf32>) -> tensor<33x17xf32>
  %49 = tosa.const_shape {values = dense<[17, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %50 = tosa.reshape %12, %49 : (tensor<1x17xf32>, !tosa.shape<2>) -> tensor<17x1xf32>
  %51 = "tosa.const"() <{values = dense<"0x00000000"> : tensor<1xi32>}> : () -> tensor<1xi32>
  %52 = tosa.const_shape {values = dense<[1, 17, 1]> : tensor<3xindex>} : () -> !tosa.shape<3>
  %53 = tosa.reshape %50, %52 : (tensor<17x1xf32>, !tosa.shape<3>) -> tensor<1x17x1xf32>
  %54 = tosa.reshape %51, %0 : (tensor<1xi32>, !tosa.shape<2>) -> tensor<1x1xi32>
  %55 = tosa.gather %53, %54 : (tensor<1x17x1xf32>, tensor<1x1xi32>) -> tensor<1x1x1xf32>
  %56 = tosa.reshape %55, %0 : (tensor<1x1x1xf32>, !tosa.shape<2>) -> tensor<1x1xf32>
  %57 = tosa.mul %48, %12, %43 : (tensor<33x17xf32>, tensor<1x17xf32>, tensor<1xi8>) -> tensor<33x17xf32>
  %58 = tosa.reduce_sum %57 {axis = 1 : i32} : (tensor<33x17xf32>) -> tensor<33x1xf32>
  %59 = tosa.const_shape {values = dense<[1, 33]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %60 = tosa.reshape %58, %59 : (tensor<33x1xf32>, !tosa.shape<2>) -> tensor<1x33xf32>
  %61 = "tosa.const"() <{values = dense<"0x00000000"> : tensor<1x1xf32>}> : () -> tensor<1x1xf32>
  %62 = tosa.greater %56, %61 : (tensor<1x1xf32>, tensor<1x1xf32>) -> tensor<1x1xi1>
  %63 = tosa.reshape %15, %59 : (tensor<33x1xf32>, !tosa.shape<2>) -> tensor<1x33xf32>
  %64 = tosa.select %62, %60, %63 : (tensor<1x1xi1>, tensor<1x33xf32>, tensor<1x33xf32>) -> tensor<1x33xf32>
  %65 = "tosa.const"() <{values = dense<"0x000080FF"> : tensor<1x1xf32>}> : () -> tensor<1x1xf32>
  %66 = tosa.greater %arg1, %2 : (tensor<1x33xi64>, tensor<1x1xi64>) -> tensor<1x33xi1>
  %67 = tosa.select %66, %64, %65 : (tensor<1x33xi1>, tensor<1x33xf32>, tensor<1x1xf32>) -> tensor<1x33xf32>
  %68 = tosa.argmax %67 {axis = 1 : i32} : (tensor<1x33xf32>) -> tensor<1xi64>
  return %68 : tensor<1xi64>
}
