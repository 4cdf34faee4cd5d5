// Trained for size by mlgoc train, to decide on priority.
func.func @main(
    %arg0: tensor<1xi64> {tf_saved_model.index_path = ["target"]},
    %arg1: tensor<1xi64> {tf_saved_model.index_path = ["instructions"]},
    %arg2: tensor<1xi64> {tf_saved_model.index_path = ["definitions"]},
    %arg3: tensor<1xi64> {tf_saved_model.index_path = ["constant_definitions"]},
    %arg4: tensor<1xi64> {tf_saved_model.index_path = ["copies"]},
    %arg5: tensor<1xi64> {tf_saved_model.index_path = ["fixed_copies"]},
    %arg6: tensor<1xi64> {tf_saved_model.index_path = ["fixed_sources"]},
    %arg7: tensor<1xi64> {tf_saved_model.index_path = ["memory_accesses"]},
    %arg8: tensor<1xi64> {tf_saved_model.index_path = ["addresses"]},
    %arg9: tensor<1xi64> {tf_saved_model.index_path = ["narrow_uses"]},
    %arg10: tensor<1xi64> {tf_saved_model.index_path = ["tied_uses"]},
    %arg11: tensor<1xi64> {tf_saved_model.index_path = ["blocks"]},
    %arg12: tensor<1xi64> {tf_saved_model.index_path = ["calls_crossed"]},
    %arg13: tensor<1xi64> {tf_saved_model.index_path = ["length"]},
    %arg14: tensor<1xi64> {tf_saved_model.index_path = ["default_rank"]},
    %arg15: tensor<1xi64> {tf_saved_model.index_path = ["segments"]},
    %arg16: tensor<1xi64> {tf_saved_model.index_path = ["position"]},
    %arg17: tensor<1xi64> {tf_saved_model.index_path = ["register_bits"]},
    %arg18: tensor<1xi64> {tf_saved_model.index_path = ["class_priority"]},
    %arg19: tensor<1xi64> {tf_saved_model.index_path = ["has_hint"]},
    %arg20: tensor<1xi64> {tf_saved_model.index_path = ["stage"]},
    %arg21: tensor<1xi64> {tf_saved_model.index_path = ["is_deferred"]},
    %arg22: tensor<1xi64> {tf_saved_model.index_path = ["is_global"]},
    %arg23: tensor<1xi64> {tf_saved_model.index_path = ["crosses_call"]},
    %arg24: tensor<1xi64> {tf_saved_model.index_path = ["default_priority"]})
    -> (tensor<1xi64> {tf_saved_model.index_path = ["priority"]}) {
  %0 = tosa.const_shape {values = dense<[1, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %1 = tosa.reshape %arg0, %0 : (tensor<1xi64>, !tosa.shape<2>) -> tensor<1x1xi64>
  %2 = "tosa.const"() <{values = dense<"0x0000000000000000"> : tensor<1x1xi64>}> : () -> tensor<1x1xi64>
  %3 = tosa.maximum %1, %2 : (tensor<1x1xi64>, tensor<1x1xi64>) -> tensor<1x1xi64>
  %4 = "tosa.const"() <{values = dense<"0x0500000000000000"> : tensor<1x1xi64>}> : () -> tensor<1x1xi64>
  %5 = tosa.minimum %3, %4 : (tensor<1x1xi64>, tensor<1x1xi64>) -> tensor<1x1xi64>
  %6 = tosa.cast %5 : (tensor<1x1xi64>) -> tensor<1x1xi32>
  // Each row holds: whether it decides
  // local instructions
  // local definitions
  // local constant_definitions
  // local copies
  // local fixed_copies
  // local fixed_sources
  // local memory_accesses
  // local addresses
  // local narrow_uses
  // local tied_uses
  // local blocks
  // local calls_crossed
  // local length
  // local default_rank
  // local segments
  // local position
  // local register_bits
  // local class_priority
  // local has_hint
  // local stage
  // local is_deferred
  // global instructions
  // global definitions
  // global constant_definitions
  // global copies
  // global fixed_copies
  // global fixed_sources
  // global memory_accesses
  // global addresses
  // global narrow_uses
  // global tied_uses
  // global blocks
  // global calls_crossed
  // global length
  // global default_rank
  // global segments
  // global position
  // global register_bits
  // global class_priority
  // global has_hint
  // global stage
  // global is_deferred
  // crossing instructions
  // crossing definitions
  // crossing constant_definitions
  // crossing copies
  // crossing fixed_copies
  // crossing fixed_sources
  // crossing memory_accesses
  // crossing addresses
  // crossing narrow_uses
  // crossing tied_uses
  // crossing blocks
  // crossing calls_crossed
  // crossing length
  // crossing default_rank
  // crossing segments
  // crossing position
  // crossing register_bits
  // crossing class_priority
  // crossing has_hint
  // crossing stage
  // crossing is_deferred
  // global
  // crossing
  %7 = "tosa.const"() <{values = dense<"0x0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000803FE43120400554B83EA4276E3F0595233F917D843F52AC7D3F24F39F3F92A8ACBE82E1963DAF16EB3EA6742B3FA513933F9B83D2BE4E50063FC7CC81BE8FE441BFB7D22BBD00DBF53FB24B3840149469C0A33110C2A5084B40B830E03FE6D497BFC8AD2C3F6A3F80BFC4A40140E3839EBE3CBCEE3FB7FA1640712C90BF0E3AE73FBCF657BFD35D82BF86F81CBF4E8710BF36C1A4BEB3958F40850AB93F48C1B240C0AD523DBDAD4AC1A03BC43FFF8B8FBF7DF9F3BD0D450DC0C23192BF1180CCBF15AD1840DFEF5EBF9278C43FE3FC003F7D5E323E7DD5093E981803BE52B4BCBDA3C3863F0646763EE61EB43F3CE606C0EA62B3C0899E3240F5398DC0A61966C0317585400000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000803F1964D13F7FD3EF3E6BB3DB3F37369C3F664656BF3A40C4BF286805BDC6CE0D3D5C7DC83F9350EBBF0076B6BFF92708BE0894963E8B10593FF515ECBE460CCA3CCD94EEBF6162983F12534DC01D12B1BF9936A6C1F68CE63FFFB7CC3E52DB54BDB8C5823E4D5ACABFBF3CCBBE59CCE23FB2D99FBE136DB83F6179763EA3FFD03E23755DBEBCC0E0BEE65B2BBE07B27CBF51BA4E3FE8221ABF4BDD5A3F07A8C640ED294540D6B88CC1A23DA13ED23566BFB5F48C3F98703BBF6B4224BFDF97EDBD8AE43BBFB0DE0CBF15CAE53F8658183F5A4C773FA8FB953D72355DBE66E436BF5805B9BE8A2E50BE8D4FA43F66822B3D09031DC10457DBBF428AA4C0798FCC3F190219BF000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000"> : tensor<6x66xf32>}> : () -> tensor<6x66xf32>
  // parameter rows is %7
  %8 = tosa.const_shape {values = dense<[1, 6, 66]> : tensor<3xindex>} : () -> !tosa.shape<3>
  %9 = tosa.reshape %7, %8 : (tensor<6x66xf32>, !tosa.shape<3>) -> tensor<1x6x66xf32>
  %10 = tosa.gather %9, %6 : (tensor<1x6x66xf32>, tensor<1x1xi32>) -> tensor<1x1x66xf32>
  %11 = tosa.const_shape {values = dense<[1, 66]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %12 = tosa.reshape %10, %11 : (tensor<1x1x66xf32>, !tosa.shape<2>) -> tensor<1x66xf32>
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
  %30 = tosa.reshape %arg18, %0 : (tensor<1xi64>, !tosa.shape<2>) -> tensor<1x1xi64>
  %31 = tosa.reshape %arg19, %0 : (tensor<1xi64>, !tosa.shape<2>) -> tensor<1x1xi64>
  %32 = tosa.reshape %arg20, %0 : (tensor<1xi64>, !tosa.shape<2>) -> tensor<1x1xi64>
  %33 = tosa.reshape %arg21, %0 : (tensor<1xi64>, !tosa.shape<2>) -> tensor<1x1xi64>
  %34 = tosa.reshape %arg22, %0 : (tensor<1xi64>, !tosa.shape<2>) -> tensor<1x1xi64>
  %35 = tosa.reshape %arg23, %0 : (tensor<1xi64>, !tosa.shape<2>) -> tensor<1x1xi64>
  %36 = tosa.reshape %arg24, %0 : (tensor<1xi64>, !tosa.shape<2>) -> tensor<1x1xi64>
  %37 = tosa.concat %13, %14, %15, %16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31, %32, %33 {axis = 1 : i32} : (tensor<1x1xi64>, tensor<1x1xi64>, tensor<1x1xi64>, tensor<1x1xi64>, tensor<1x1xi64>, tensor<1x1xi64>, tensor<1x1xi64>, tensor<1x1xi64>, tensor<1x1xi64>, tensor<1x1xi64>, tensor<1x1xi64>, tensor<1x1xi64>, tensor<1x1xi64>, tensor<1x1xi64>, tensor<1x1xi64>, tensor<1x1xi64>, tensor<1x1xi64>, tensor<1x1xi64>, tensor<1x1xi64>, tensor<1x1xi64>, tensor<1x1xi64>) -> tensor<1x21xi64>
  %38 = tosa.cast %37 : (tensor<1x21xi64>) -> tensor<1x21xf32>
  %39 = "tosa.const"() <{values = dense<"0x0000803E0000003F0000803F0000003F0000803F0000803F0000003F0000803F0000003F0000803F0000003F0000803FD9899D3D5E06A33B0000003F398EE33C4316B23C0000803F0000803F0000003F0000803F"> : tensor<1x21xf32>}> : () -> tensor<1x21xf32>
  %40 = "tosa.const"() <{values = dense<"0x0000803F"> : tensor<1x1xf32>}> : () -> tensor<1x1xf32>
  %41 = tosa.add %38, %40 : (tensor<1x21xf32>, tensor<1x1xf32>) -> tensor<1x21xf32>
  %42 = "tosa.const"() <{values = dense<"0x00"> : tensor<1xi8>}> : () -> tensor<1xi8>
  %43 = tosa.mul %41, %39, %42 : (tensor<1x21xf32>, tensor<1x21xf32>, tensor<1xi8>) -> tensor<1x21xf32>
  %44 = tosa.log %43 : (tensor<1x21xf32>) -> tensor<1x21xf32>
  %45 = tosa.add %34, %33 : (tensor<1x1xi64>, tensor<1x1xi64>) -> tensor<1x1xi64>
  %46 = tosa.greater %45, %2 : (tensor<1x1xi64>, tensor<1x1xi64>) -> tensor<1x1xi1>
  %47 = "tosa.const"() <{values = dense<"0x00000000"> : tensor<1x1xf32>}> : () -> tensor<1x1xf32>
  %48 = tosa.cast %35 : (tensor<1x1xi64>) -> tensor<1x1xf32>
  %49 = tosa.select %46, %47, %44 : (tensor<1x1xi1>, tensor<1x1xf32>, tensor<1x21xf32>) -> tensor<1x21xf32>
  %50 = tosa.select %46, %44, %47 : (tensor<1x1xi1>, tensor<1x21xf32>, tensor<1x1xf32>) -> tensor<1x21xf32>
  %51 = tosa.mul %44, %48, %42 : (tensor<1x21xf32>, tensor<1x1xf32>, tensor<1xi8>) -> tensor<1x21xf32>
  %52 = tosa.cast %46 : (tensor<1x1xi1>) -> tensor<1x1xf32>
  %53 = tosa.concat %49, %50, %51, %52, %48 {axis = 1 : i32} : (tensor<1x21xf32>, tensor<1x21xf32>, tensor<1x21xf32>, tensor<1x1xf32>, tensor<1x1xf32>) -> tensor<1x65xf32>
  %54 = tosa.concat %47, %53 {axis = 1 : i32} : (tensor<1x1xf32>, tensor<1x65xf32>) -> tensor<1x66xf32>
  %55 = tosa.const_shape {values = dense<[66, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %56 = tosa.reshape %12, %55 : (tensor<1x66xf32>, !tosa.shape<2>) -> tensor<66x1xf32>
  %57 = "tosa.const"() <{values = dense<"0x00000000"> : tensor<1xi32>}> : () -> tensor<1xi32>
  %58 = tosa.const_shape {values = dense<[1, 66, 1]> : tensor<3xindex>} : () -> !tosa.shape<3>
  %59 = tosa.reshape %56, %58 : (tensor<66x1xf32>, !tosa.shape<3>) -> tensor<1x66x1xf32>
  %60 = tosa.reshape %57, %0 : (tensor<1xi32>, !tosa.shape<2>) -> tensor<1x1xi32>
  %61 = tosa.gather %59, %60 : (tensor<1x66x1xf32>, tensor<1x1xi32>) -> tensor<1x1x1xf32>
  %62 = tosa.reshape %61, %0 : (tensor<1x1x1xf32>, !tosa.shape<2>) -> tensor<1x1xf32>
  %63 = tosa.mul %54, %12, %42 : (tensor<1x66xf32>, tensor<1x66xf32>, tensor<1xi8>) -> tensor<1x66xf32>
  %64 = tosa.reduce_sum %63 {axis = 1 : i32} : (tensor<1x66xf32>) -> tensor<1x1xf32>
  %65 = tosa.greater %62, %47 : (tensor<1x1xf32>, tensor<1x1xf32>) -> tensor<1x1xi1>
  %66 = "tosa.const"() <{values = dense<"0x00008049"> : tensor<1x1xf32>}> : () -> tensor<1x1xf32>
  %67 = tosa.mul %64, %66, %42 : (tensor<1x1xf32>, tensor<1x1xf32>, tensor<1xi8>) -> tensor<1x1xf32>
  %68 = tosa.cast %67 : (tensor<1x1xf32>) -> tensor<1x1xi32>
  %69 = tosa.cast %68 : (tensor<1x1xi32>) -> tensor<1x1xi64>
  %70 = "tosa.const"() <{values = dense<"0x0000008000000000"> : tensor<1x1xi64>}> : () -> tensor<1x1xi64>
  %71 = tosa.add %69, %70 : (tensor<1x1xi64>, tensor<1x1xi64>) -> tensor<1x1xi64>
  %72 = tosa.select %65, %71, %36 : (tensor<1x1xi1>, tensor<1x1xi64>, tensor<1x1xi64>) -> tensor<1x1xi64>
  %73 = tosa.const_shape {values = dense<[1]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %74 = tosa.reshape %72, %73 : (tensor<1x1xi64>, !tosa.shape<1>) -> tensor<1xi64>
  return %74 : tensor<1xi64>
}
