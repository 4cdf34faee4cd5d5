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
    %arg13: tensor<1x33xf32> {tf_saved_model.index_path = ["use_def_density"]},
    %arg14: tensor<1x33xf32> {tf_saved_model.index_path = ["nr_defs_and_uses"]},
    %arg15: tensor<1x33xf32> {tf_saved_model.index_path = ["liverange_size"]},
    %arg16: tensor<1x33xi64> {tf_saved_model.index_path = ["movable_ranges"]},
    %arg17: tensor<1x33xi64> {tf_saved_model.index_path = ["stuck_ranges"]},
    %arg18: tensor<1x33xi64> {tf_saved_model.index_path = ["stuck_instructions"]},
    %arg19: tensor<1x33xi64> {tf_saved_model.index_path = ["stuck_definitions"]},
    %arg20: tensor<1x33xi64> {tf_saved_model.index_path = ["stuck_constant_definitions"]},
    %arg21: tensor<1x33xi64> {tf_saved_model.index_path = ["stuck_copies"]},
    %arg22: tensor<1x33xi64> {tf_saved_model.index_path = ["stuck_fixed_copies"]},
    %arg23: tensor<1x33xi64> {tf_saved_model.index_path = ["stuck_fixed_sources"]},
    %arg24: tensor<1x33xi64> {tf_saved_model.index_path = ["stuck_memory_accesses"]},
    %arg25: tensor<1x33xi64> {tf_saved_model.index_path = ["stuck_addresses"]},
    %arg26: tensor<1x33xi64> {tf_saved_model.index_path = ["stuck_narrow_uses"]},
    %arg27: tensor<1x33xi64> {tf_saved_model.index_path = ["stuck_tied_uses"]},
    %arg28: tensor<1x33xi64> {tf_saved_model.index_path = ["stuck_blocks"]},
    %arg29: tensor<1x33xi64> {tf_saved_model.index_path = ["stuck_calls_crossed"]},
    %arg30: tensor<1x33xi64> {tf_saved_model.index_path = ["stuck_length"]},
    %arg31: tensor<1xi64> {tf_saved_model.index_path = ["seeks_cheaper_register"]})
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
  // use_def_density
  // nr_defs_and_uses
  // liverange_size
  // movable_ranges
  // stuck_ranges
  // stuck_instructions
  // stuck_definitions
  // stuck_constant_definitions
  // stuck_copies
  // stuck_fixed_copies
  // stuck_fixed_sources
  // stuck_memory_accesses
  // stuck_addresses
  // stuck_narrow_uses
  // stuck_tied_uses
  // stuck_blocks
  // stuck_calls_crossed
  // stuck_length
  // own max_stage
  // own nr_rematerializable
  // own stuck_instructions
  // own stuck_definitions
  // own stuck_constant_definitions
  // own stuck_copies
  // own stuck_fixed_copies
  // own stuck_fixed_sources
  // own stuck_memory_accesses
  // own stuck_addresses
  // own stuck_narrow_uses
  // own stuck_tied_uses
  // own stuck_blocks
  // own stuck_calls_crossed
  // own stuck_length
  // evicts nothing
  // evicts nothing for a cheaper register
  // is_default for a cheaper register
  %7 = "tosa.const"() <{values = dense<"0x0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000803FA37E323F32BC183F4CF22B3E5AA8D3BD4C1AD63DDF4BC43EBCEEED3E0A0F9A3F12A33E3E688C2A3F768E8EBD179246BFBF0BBDBF546868BF93ED22BD77D7803E967B98BFD21B28BF1007333E4FFCF13E4FF66CBD79FF3A3F38981B3E84465EBFE6849F3E7FA836BF70CDBA3E54FF20BFDEF82E3F62A0E7BDA3D4753E66F614BF16296E3E1D65573FD291993D74A50C3EDA9C7C3EE1A695BDC47A74BE0325AC3E0E62CFBCD641353E0F87F53E25CA1ABEC36B4E3F037C0CBF357617400000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000803F7615803F406FE83EFC773B3EC60FFD3C1D6ABCBCE7A04CBE32F2E7BDA735B53EA5F70DBDB103D83E6ABD23BE361FB7BECFA1A6BF0EBE81BF38C7313ED7809A3EDEE227BFC072BFBED90A133FD075123D40E3D5BB83E7893D68ACC2BC5BE2A2BE1E74023D6015C3BD2FAF83BE465CE3BEC3C3173FA1B1A43E7AE08ABEE45600BF1CC845BEDABC813E59E6AFBEC70D4A3D871C92BCE7174CBE2FDA2EBD9C16373EEB76A03C3671D43DF2FA353ED3BD853A3A02CD3FDC684B3E3AF1F93D000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000"> : tensor<6x48xf32>}> : () -> tensor<6x48xf32>
  // parameter rows is %7
  %8 = tosa.const_shape {values = dense<[1, 6, 48]> : tensor<3xindex>} : () -> !tosa.shape<3>
  %9 = tosa.reshape %7, %8 : (tensor<6x48xf32>, !tosa.shape<3>) -> tensor<1x6x48xf32>
  %10 = tosa.gather %9, %6 : (tensor<1x6x48xf32>, tensor<1x1xi32>) -> tensor<1x1x48xf32>
  %11 = tosa.const_shape {values = dense<[1, 48]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %12 = tosa.reshape %10, %11 : (tensor<1x1x48xf32>, !tosa.shape<2>) -> tensor<1x48xf32>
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
  %34 = tosa.equal %33, %33 : (tensor<33x1xf32>, tensor<33x1xf32>) -> tensor<33x1xi1>
  %35 = "tosa.const"() <{values = dense<"0x00007A44"> : tensor<1x1xf32>}> : () -> tensor<1x1xf32>
  %36 = tosa.select %34, %33, %35 : (tensor<33x1xi1>, tensor<33x1xf32>, tensor<1x1xf32>) -> tensor<33x1xf32>
  %37 = "tosa.const"() <{values = dense<"0x0AD7A33C"> : tensor<1x1xf32>}> : () -> tensor<1x1xf32>
  %38 = tosa.add %36, %37 : (tensor<33x1xf32>, tensor<1x1xf32>) -> tensor<33x1xf32>
  %39 = tosa.log %38 : (tensor<33x1xf32>) -> tensor<33x1xf32>
  %40 = tosa.reshape %arg14, %13 : (tensor<1x33xf32>, !tosa.shape<2>) -> tensor<33x1xf32>
  %41 = tosa.equal %40, %40 : (tensor<33x1xf32>, tensor<33x1xf32>) -> tensor<33x1xi1>
  %42 = tosa.select %41, %40, %35 : (tensor<33x1xi1>, tensor<33x1xf32>, tensor<1x1xf32>) -> tensor<33x1xf32>
  %43 = tosa.add %42, %37 : (tensor<33x1xf32>, tensor<1x1xf32>) -> tensor<33x1xf32>
  %44 = tosa.log %43 : (tensor<33x1xf32>) -> tensor<33x1xf32>
  %45 = tosa.reshape %arg15, %13 : (tensor<1x33xf32>, !tosa.shape<2>) -> tensor<33x1xf32>
  %46 = tosa.equal %45, %45 : (tensor<33x1xf32>, tensor<33x1xf32>) -> tensor<33x1xi1>
  %47 = tosa.select %46, %45, %35 : (tensor<33x1xi1>, tensor<33x1xf32>, tensor<1x1xf32>) -> tensor<33x1xf32>
  %48 = tosa.add %47, %37 : (tensor<33x1xf32>, tensor<1x1xf32>) -> tensor<33x1xf32>
  %49 = tosa.log %48 : (tensor<33x1xf32>) -> tensor<33x1xf32>
  %50 = tosa.reshape %arg16, %13 : (tensor<1x33xi64>, !tosa.shape<2>) -> tensor<33x1xi64>
  %51 = tosa.cast %50 : (tensor<33x1xi64>) -> tensor<33x1xf32>
  %52 = "tosa.const"() <{values = dense<"0x0000803F"> : tensor<1x1xf32>}> : () -> tensor<1x1xf32>
  %53 = tosa.add %51, %52 : (tensor<33x1xf32>, tensor<1x1xf32>) -> tensor<33x1xf32>
  %54 = tosa.log %53 : (tensor<33x1xf32>) -> tensor<33x1xf32>
  %55 = tosa.reshape %arg17, %13 : (tensor<1x33xi64>, !tosa.shape<2>) -> tensor<33x1xi64>
  %56 = tosa.cast %55 : (tensor<33x1xi64>) -> tensor<33x1xf32>
  %57 = tosa.add %56, %52 : (tensor<33x1xf32>, tensor<1x1xf32>) -> tensor<33x1xf32>
  %58 = tosa.log %57 : (tensor<33x1xf32>) -> tensor<33x1xf32>
  %59 = tosa.reshape %arg18, %13 : (tensor<1x33xi64>, !tosa.shape<2>) -> tensor<33x1xi64>
  %60 = tosa.cast %59 : (tensor<33x1xi64>) -> tensor<33x1xf32>
  %61 = tosa.add %60, %52 : (tensor<33x1xf32>, tensor<1x1xf32>) -> tensor<33x1xf32>
  %62 = tosa.log %61 : (tensor<33x1xf32>) -> tensor<33x1xf32>
  %63 = tosa.reshape %arg19, %13 : (tensor<1x33xi64>, !tosa.shape<2>) -> tensor<33x1xi64>
  %64 = tosa.cast %63 : (tensor<33x1xi64>) -> tensor<33x1xf32>
  %65 = tosa.add %64, %52 : (tensor<33x1xf32>, tensor<1x1xf32>) -> tensor<33x1xf32>
  %66 = tosa.log %65 : (tensor<33x1xf32>) -> tensor<33x1xf32>
  %67 = tosa.reshape %arg20, %13 : (tensor<1x33xi64>, !tosa.shape<2>) -> tensor<33x1xi64>
  %68 = tosa.cast %67 : (tensor<33x1xi64>) -> tensor<33x1xf32>
  %69 = tosa.add %68, %52 : (tensor<33x1xf32>, tensor<1x1xf32>) -> tensor<33x1xf32>
  %70 = tosa.log %69 : (tensor<33x1xf32>) -> tensor<33x1xf32>
  %71 = tosa.reshape %arg21, %13 : (tensor<1x33xi64>, !tosa.shape<2>) -> tensor<33x1xi64>
  %72 = tosa.cast %71 : (tensor<33x1xi64>) -> tensor<33x1xf32>
  %73 = tosa.add %72, %52 : (tensor<33x1xf32>, tensor<1x1xf32>) -> tensor<33x1xf32>
  %74 = tosa.log %73 : (tensor<33x1xf32>) -> tensor<33x1xf32>
  %75 = tosa.reshape %arg22, %13 : (tensor<1x33xi64>, !tosa.shape<2>) -> tensor<33x1xi64>
  %76 = tosa.cast %75 : (tensor<33x1xi64>) -> tensor<33x1xf32>
  %77 = tosa.add %76, %52 : (tensor<33x1xf32>, tensor<1x1xf32>) -> tensor<33x1xf32>
  %78 = tosa.log %77 : (tensor<33x1xf32>) -> tensor<33x1xf32>
  %79 = tosa.reshape %arg23, %13 : (tensor<1x33xi64>, !tosa.shape<2>) -> tensor<33x1xi64>
  %80 = tosa.cast %79 : (tensor<33x1xi64>) -> tensor<33x1xf32>
  %81 = tosa.add %80, %52 : (tensor<33x1xf32>, tensor<1x1xf32>) -> tensor<33x1xf32>
  %82 = tosa.log %81 : (tensor<33x1xf32>) -> tensor<33x1xf32>
  %83 = tosa.reshape %arg24, %13 : (tensor<1x33xi64>, !tosa.shape<2>) -> tensor<33x1xi64>
  %84 = tosa.cast %83 : (tensor<33x1xi64>) -> tensor<33x1xf32>
  %85 = tosa.add %84, %52 : (tensor<33x1xf32>, tensor<1x1xf32>) -> tensor<33x1xf32>
  %86 = tosa.log %85 : (tensor<33x1xf32>) -> tensor<33x1xf32>
  %87 = tosa.reshape %arg25, %13 : (tensor<1x33xi64>, !tosa.shape<2>) -> tensor<33x1xi64>
  %88 = tosa.cast %87 : (tensor<33x1xi64>) -> tensor<33x1xf32>
  %89 = tosa.add %88, %52 : (tensor<33x1xf32>, tensor<1x1xf32>) -> tensor<33x1xf32>
  %90 = tosa.log %89 : (tensor<33x1xf32>) -> tensor<33x1xf32>
  %91 = tosa.reshape %arg26, %13 : (tensor<1x33xi64>, !tosa.shape<2>) -> tensor<33x1xi64>
  %92 = tosa.cast %91 : (tensor<33x1xi64>) -> tensor<33x1xf32>
  %93 = tosa.add %92, %52 : (tensor<33x1xf32>, tensor<1x1xf32>) -> tensor<33x1xf32>
  %94 = tosa.log %93 : (tensor<33x1xf32>) -> tensor<33x1xf32>
  %95 = tosa.reshape %arg27, %13 : (tensor<1x33xi64>, !tosa.shape<2>) -> tensor<33x1xi64>
  %96 = tosa.cast %95 : (tensor<33x1xi64>) -> tensor<33x1xf32>
  %97 = tosa.add %96, %52 : (tensor<33x1xf32>, tensor<1x1xf32>) -> tensor<33x1xf32>
  %98 = tosa.log %97 : (tensor<33x1xf32>) -> tensor<33x1xf32>
  %99 = tosa.reshape %arg28, %13 : (tensor<1x33xi64>, !tosa.shape<2>) -> tensor<33x1xi64>
  %100 = tosa.cast %99 : (tensor<33x1xi64>) -> tensor<33x1xf32>
  %101 = tosa.add %100, %52 : (tensor<33x1xf32>, tensor<1x1xf32>) -> tensor<33x1xf32>
  %102 = tosa.log %101 : (tensor<33x1xf32>) -> tensor<33x1xf32>
  %103 = tosa.reshape %arg29, %13 : (tensor<1x33xi64>, !tosa.shape<2>) -> tensor<33x1xi64>
  %104 = tosa.cast %103 : (tensor<33x1xi64>) -> tensor<33x1xf32>
  %105 = tosa.add %104, %52 : (tensor<33x1xf32>, tensor<1x1xf32>) -> tensor<33x1xf32>
  %106 = tosa.log %105 : (tensor<33x1xf32>) -> tensor<33x1xf32>
  %107 = tosa.reshape %arg30, %13 : (tensor<1x33xi64>, !tosa.shape<2>) -> tensor<33x1xi64>
  %108 = tosa.cast %107 : (tensor<33x1xi64>) -> tensor<33x1xf32>
  %109 = tosa.add %108, %52 : (tensor<33x1xf32>, tensor<1x1xf32>) -> tensor<33x1xf32>
  %110 = tosa.log %109 : (tensor<33x1xf32>) -> tensor<33x1xf32>
  %111 = tosa.reshape %arg31, %0 : (tensor<1xi64>, !tosa.shape<2>) -> tensor<1x1xi64>
  %112 = tosa.cast %111 : (tensor<1x1xi64>) -> tensor<1x1xf32>
  %113 = "tosa.const"() <{values = dense<"0x00000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000803F"> : tensor<33x1xf32>}> : () -> tensor<33x1xf32>
  %114 = "tosa.const"() <{values = dense<"0x00"> : tensor<1xi8>}> : () -> tensor<1xi8>
  %115 = tosa.mul %27, %113, %114 : (tensor<33x1xf32>, tensor<33x1xf32>, tensor<1xi8>) -> tensor<33x1xf32>
  %116 = tosa.mul %31, %113, %114 : (tensor<33x1xf32>, tensor<33x1xf32>, tensor<1xi8>) -> tensor<33x1xf32>
  %117 = tosa.mul %62, %113, %114 : (tensor<33x1xf32>, tensor<33x1xf32>, tensor<1xi8>) -> tensor<33x1xf32>
  %118 = tosa.mul %66, %113, %114 : (tensor<33x1xf32>, tensor<33x1xf32>, tensor<1xi8>) -> tensor<33x1xf32>
  %119 = tosa.mul %70, %113, %114 : (tensor<33x1xf32>, tensor<33x1xf32>, tensor<1xi8>) -> tensor<33x1xf32>
  %120 = tosa.mul %74, %113, %114 : (tensor<33x1xf32>, tensor<33x1xf32>, tensor<1xi8>) -> tensor<33x1xf32>
  %121 = tosa.mul %78, %113, %114 : (tensor<33x1xf32>, tensor<33x1xf32>, tensor<1xi8>) -> tensor<33x1xf32>
  %122 = tosa.mul %82, %113, %114 : (tensor<33x1xf32>, tensor<33x1xf32>, tensor<1xi8>) -> tensor<33x1xf32>
  %123 = tosa.mul %86, %113, %114 : (tensor<33x1xf32>, tensor<33x1xf32>, tensor<1xi8>) -> tensor<33x1xf32>
  %124 = tosa.mul %90, %113, %114 : (tensor<33x1xf32>, tensor<33x1xf32>, tensor<1xi8>) -> tensor<33x1xf32>
  %125 = tosa.mul %94, %113, %114 : (tensor<33x1xf32>, tensor<33x1xf32>, tensor<1xi8>) -> tensor<33x1xf32>
  %126 = tosa.mul %98, %113, %114 : (tensor<33x1xf32>, tensor<33x1xf32>, tensor<1xi8>) -> tensor<33x1xf32>
  %127 = tosa.mul %102, %113, %114 : (tensor<33x1xf32>, tensor<33x1xf32>, tensor<1xi8>) -> tensor<33x1xf32>
  %128 = tosa.mul %106, %113, %114 : (tensor<33x1xf32>, tensor<33x1xf32>, tensor<1xi8>) -> tensor<33x1xf32>
  %129 = tosa.mul %110, %113, %114 : (tensor<33x1xf32>, tensor<33x1xf32>, tensor<1xi8>) -> tensor<33x1xf32>
  %130 = tosa.mul %113, %112, %114 : (tensor<33x1xf32>, tensor<1x1xf32>, tensor<1xi8>) -> tensor<33x1xf32>
  %131 = tosa.mul %15, %112, %114 : (tensor<33x1xf32>, tensor<1x1xf32>, tensor<1xi8>) -> tensor<33x1xf32>
  %132 = tosa.concat %15, %17, %19, %21, %23, %25, %27, %29, %30, %31, %32, %39, %44, %49, %54, %58, %62, %66, %70, %74, %78, %82, %86, %90, %94, %98, %102, %106, %110, %115, %116, %117, %118, %119, %120, %121, %122, %123, %124, %125, %126, %127, %128, %129, %113, %130, %131 {axis = 1 : i32} : (tensor<33x1xf32>, tensor<33x1xf32>, tensor<33x1xf32>, tensor<33x1xf32>, tensor<33x1xf32>, tensor<33x1xf32>, tensor<33x1xf32>, tensor<33x1xf32>, tensor<33x1xf32>, tensor<33x1xf32>, tensor<33x1xf32>, tensor<33x1xf32>, tensor<33x1xf32>, tensor<33x1xf32>, tensor<33x1xf32>, tensor<33x1xf32>, tensor<33x1xf32>, tensor<33x1xf32>, tensor<33x1xf32>, tensor<33x1xf32>, tensor<33x1xf32>, tensor<33x1xf32>, tensor<33x1xf32>, tensor<33x1xf32>, tensor<33x1xf32>, tensor<33x1xf32>, tensor<33x1xf32>, tensor<33x1xf32>, tensor<33x1xf32>, tensor<33x1xf32>, tensor<33x1xf32>, tensor<33x1xf32>, tensor<33x1xf32>, tensor<33x1xf32>, tensor<33x1xf32>, tensor<33x1xf32>, tensor<33x1xf32>, tensor<33x1xf32>, tensor<33x1xf32>, tensor<33x1xf32>, tensor<33x1xf32>, tensor<33x1xf32>, tensor<33x1xf32>, tensor<33x1xf32>, tensor<33x1xf32>, tensor<33x1xf32>, tensor<33x1xf32>) -> tensor<33x47xf32>
  %133 = "tosa.const"() <{values = dense<"0x000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000"> : tensor<33x1xf32>}> : () -> tensor<33x1xf32>
  %134 = tosa.concat %133, %132 {axis = 1 : i32} : (tensor<33x1xf32>, tensor<33x47xf32>) -> tensor<33x48xf32>
  %135 = tosa.const_shape {values = dense<[48, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %136 = tosa.reshape %12, %135 : (tensor<1x48xf32>, !tosa.shape<2>) -> tensor<48x1xf32>
  %137 = "tosa.const"() <{values = dense<"0x00000000"> : tensor<1xi32>}> : () -> tensor<1xi32>
  %138 = tosa.const_shape {values = dense<[1, 48, 1]> : tensor<3xindex>} : () -> !tosa.shape<3>
  %139 = tosa.reshape %136, %138 : (tensor<48x1xf32>, !tosa.shape<3>) -> tensor<1x48x1xf32>
  %140 = tosa.reshape %137, %0 : (tensor<1xi32>, !tosa.shape<2>) -> tensor<1x1xi32>
  %141 = tosa.gather %139, %140 : (tensor<1x48x1xf32>, tensor<1x1xi32>) -> tensor<1x1x1xf32>
  %142 = tosa.reshape %141, %0 : (tensor<1x1x1xf32>, !tosa.shape<2>) -> tensor<1x1xf32>
  %143 = tosa.mul %134, %12, %114 : (tensor<33x48xf32>, tensor<1x48xf32>, tensor<1xi8>) -> tensor<33x48xf32>
  %144 = tosa.reduce_sum %143 {axis = 1 : i32} : (tensor<33x48xf32>) -> tensor<33x1xf32>
  %145 = tosa.const_shape {values = dense<[1, 33]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %146 = tosa.reshape %144, %145 : (tensor<33x1xf32>, !tosa.shape<2>) -> tensor<1x33xf32>
  %147 = "tosa.const"() <{values = dense<"0x00000000"> : tensor<1x1xf32>}> : () -> tensor<1x1xf32>
  %148 = tosa.greater %142, %147 : (tensor<1x1xf32>, tensor<1x1xf32>) -> tensor<1x1xi1>
  %149 = tosa.reshape %15, %145 : (tensor<33x1xf32>, !tosa.shape<2>) -> tensor<1x33xf32>
  %150 = tosa.select %148, %146, %149 : (tensor<1x1xi1>, tensor<1x33xf32>, tensor<1x33xf32>) -> tensor<1x33xf32>
  %151 = "tosa.const"() <{values = dense<"0x000080FF"> : tensor<1x1xf32>}> : () -> tensor<1x1xf32>
  %152 = tosa.greater %arg1, %2 : (tensor<1x33xi64>, tensor<1x1xi64>) -> tensor<1x33xi1>
  %153 = tosa.select %152, %150, %151 : (tensor<1x33xi1>, tensor<1x33xf32>, tensor<1x1xf32>) -> tensor<1x33xf32>
  %154 = tosa.argmax %153 {axis = 1 : i32} : (tensor<1x33xf32>) -> tensor<1xi64>
  return %154 : tensor<1xi64>
}
