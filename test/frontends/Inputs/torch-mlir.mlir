"builtin.module"() ({
  "func.func"() <{function_type = (tensor<1x2x6x6xf32>) -> tensor<1x5xf32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<1x2x6x6xf32>):
    %0 = "tosa.const"() <{values = dense_resource<torch_tensor_4_torch.float32_2> : tensor<4xf32>}> : () -> tensor<4xf32>
    %1 = "tosa.const"() <{values = dense_resource<torch_tensor_4_torch.float32> : tensor<4xf32>}> : () -> tensor<4xf32>
    %2 = "tosa.const"() <{values = dense<0.000000e+00> : tensor<1xf32>}> : () -> tensor<1xf32>
    %3 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
    %4 = "tosa.const_shape"() <{values = dense<[1, 4, 1, 1]> : tensor<4xindex>}> : () -> !tosa.shape<4>
    %5 = "tosa.const_shape"() <{values = dense<[1, 1, 36]> : tensor<3xindex>}> : () -> !tosa.shape<3>
    %6 = "tosa.const_shape"() <{values = dense<[1, 5]> : tensor<2xindex>}> : () -> !tosa.shape<2>
    %7 = "tosa.const"() <{values = dense<[[[[0.121448703, -0.0288603641], [-0.10403385, 6.537460e-02], [-0.0456935912, 0.0116276136]], [[0.110631317, 8.608510e-02], [-0.221898809, -0.09185341], [0.14135471, -0.0171847586]], [[-0.0484899208, -0.0212196466], [0.11991208, 0.0341636166], [0.0327666178, -9.41588718E-4]]], [[[0.206043079, 0.128112823], [0.0733482167, -0.230410948], [-0.0877769961, 0.146116659]], [[-0.142355055, 6.584670e-02], [-0.0395073891, 0.223576665], [-0.101667978, 0.155577585]], [[-0.0755304396, -0.214757219], [0.0112858023, -0.224107698], [0.140508652, -0.11368677]]], [[[0.206972912, 0.121154457], [-0.0392606892, -0.125115499], [0.100871012, 0.0693211406]], [[-0.109533533, -0.0680607259], [0.23127529, -0.0258410759], [-0.0997252613, -0.226601347]], [[0.17675896, -0.11237853], [0.00279110484, 0.127900064], [-0.124172062, -0.0572938658]]], [[[0.234771132, 0.209043145], [0.188936204, -0.132125169], [-0.0110364333, -3.879800e-02]], [[-0.157327279, -0.00456599286], [0.143533766, 0.0344260782], [0.0731518716, -0.178878754]], [[-0.1523626, -0.167259604], [0.153099135, 0.128223106], [0.14309527, -0.0552702807]]]]> : tensor<4x3x3x2xf32>}> : () -> tensor<4x3x3x2xf32>
    %8 = "tosa.const"() <{values = dense<9.99999974E-6> : tensor<1xf32>}> : () -> tensor<1xf32>
    %9 = "tosa.const"() <{values = dense_resource<torch_tensor_4_torch.float32_1> : tensor<1x4x1x1xf32>}> : () -> tensor<1x4x1x1xf32>
    %10 = "tosa.const"() <{values = dense_resource<torch_tensor_4_torch.float32_3> : tensor<1x4x1x1xf32>}> : () -> tensor<1x4x1x1xf32>
    %11 = "tosa.const"() <{values = dense_resource<torch_tensor_4_torch.float32_4> : tensor<1x4x1x1xf32>}> : () -> tensor<1x4x1x1xf32>
    %12 = "tosa.const"() <{values = dense<"0x9B37783D22D4213EB665D03DE627DCBD5FFD01BEDE33A93D9880E2BD68DEE53D9ED31C3E1AD51A3E740E1EBECBB4AA3CDB2F67BD808B13BE8A3A06BE86CFAB3DF6B8FE3DE7BE263E1F0805BE2870F0BDD8FFEFBD1B46F73DD6D79DBC5672B9BBD0DEA63D00C500BEA60CD43D2BA1BBBB7090B8BD883EF5BD5610263C8607F7BDC01621BE2044743D40661CBDA0A9E8BCABCBF5BD0BB0DBBD506383BD3651F83D2879C83DC06DCEBD7B68C7BDEE51A0BDE42E073EA6ADC5BD4B86AB3C00FF91BD96A81A3CB368213E37B817BEF4182A3E78ADF23D2B17F73D66860ABD6869F83DA89CD7BD20155FBD1B1AF0BD0BA704BE4074CABCD8E3B53D6E12FFBDD34AA03D4F0A283E43FCBF3D88ECBCBDF653833D6349DB3D066D11BD80775B3DA77620BEB0915A3D17F2263EC06F8CBD1BF5FFBD001811BD1314DD3DE6E8EEBD906A263D8625093D96AAC43D68A1B0BDC055253DE8B3EEBD66F9233D52711E3E2B03143D1B64FCBD065AE03DEE8AE4BD33FBD3BD768678BDEBB4113EBEECD53D06F4A1BD7625143DC06019BDC66784BDBA6B07BED0C5683DF042133EE60108BE639ACD3D4F2E0CBEE08FF43C8E2FE23D00919BBD8097A23B56326FBCA03191BD10BAD43D6B1251BDEBAB54BC635E8F3D70A74EBD0690F23D58F7913D5642AEBB002C9EBB874F1C3E20E6D73D966EF93C6019E83C1E15ADBDA09DFCBC9054303D40A1283D38E7A03D00B8793BDE70C03D1E69E9BDE2572A3ED6F8DA3C446A20BE66CC933D9C510FBE2056263E3640503DB83DF1BDEBA3DCBDEE679CBD30CEE83DD68419BED338E3BDD62311BECBFC9EBC80E8AD3B93ACF83D978C0C3E2ED2233E9638D1BDA821ECBD52CC143E9471163E2B960E3C90C1793DAE60053EF6120D3E10E167BD3EF8E93DEB46533DC0B52ABD4352FC3D56F1F43B50780D3D70941ABD00C35CBC1E51F6BD263A983DA68F5B3D3630833D770713BE86107DBD3697A33C3EF6FE3DA0A05C3DA0D806BD2B7B163E6EECAABD"> : tensor<1x36x5xf32>}> : () -> tensor<1x36x5xf32>
    %13 = "tosa.const"() <{values = dense_resource<torch_tensor_5_torch.float32> : tensor<1x5xf32>}> : () -> tensor<1x5xf32>
    %14 = "tosa.const"() <{values = dense<1.000000e+00> : tensor<1x1xf32>}> : () -> tensor<1x1xf32>
    %15 = "tosa.const"() <{values = dense<5.000000e-01> : tensor<1x1xf32>}> : () -> tensor<1x1xf32>
    %16 = "tosa.const"() <{values = dense<0.707106769> : tensor<1x1xf32>}> : () -> tensor<1x1xf32>
    %17 = "tosa.transpose"(%arg0) <{perms = array<i32: 0, 2, 3, 1>}> : (tensor<1x2x6x6xf32>) -> tensor<1x6x6x2xf32>
    %18 = "tosa.conv2d"(%17, %7, %1, %2, %2) <{acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 1, 1, 1, 1>, stride = array<i64: 1, 1>}> : (tensor<1x6x6x2xf32>, tensor<4x3x3x2xf32>, tensor<4xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x6x6x4xf32>
    %19 = "tosa.transpose"(%18) <{perms = array<i32: 0, 3, 1, 2>}> : (tensor<1x6x6x4xf32>) -> tensor<1x4x6x6xf32>
    %20 = "tosa.add"(%8, %0) : (tensor<1xf32>, tensor<4xf32>) -> tensor<4xf32>
    %21 = "tosa.rsqrt"(%20) : (tensor<4xf32>) -> tensor<4xf32>
    %22 = "tosa.sub"(%19, %9) : (tensor<1x4x6x6xf32>, tensor<1x4x1x1xf32>) -> tensor<1x4x6x6xf32>
    %23 = "tosa.reshape"(%21, %4) : (tensor<4xf32>, !tosa.shape<4>) -> tensor<1x4x1x1xf32>
    %24 = "tosa.mul"(%22, %23, %3) : (tensor<1x4x6x6xf32>, tensor<1x4x1x1xf32>, tensor<1xi8>) -> tensor<1x4x6x6xf32>
    %25 = "tosa.mul"(%24, %10, %3) : (tensor<1x4x6x6xf32>, tensor<1x4x1x1xf32>, tensor<1xi8>) -> tensor<1x4x6x6xf32>
    %26 = "tosa.add"(%25, %11) : (tensor<1x4x6x6xf32>, tensor<1x4x1x1xf32>) -> tensor<1x4x6x6xf32>
    %27 = "tosa.clamp"(%26) <{max_val = 3.40282347E+38 : f32, min_val = 0.000000e+00 : f32, nan_mode = #tosa.nan_mode<PROPAGATE>}> : (tensor<1x4x6x6xf32>) -> tensor<1x4x6x6xf32>
    %28 = "tosa.transpose"(%27) <{perms = array<i32: 0, 2, 3, 1>}> : (tensor<1x4x6x6xf32>) -> tensor<1x6x6x4xf32>
    %29 = "tosa.max_pool2d"(%28) <{kernel = array<i64: 2, 2>, nan_mode = #tosa.nan_mode<PROPAGATE>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 2, 2>}> : (tensor<1x6x6x4xf32>) -> tensor<1x3x3x4xf32>
    %30 = "tosa.transpose"(%29) <{perms = array<i32: 0, 3, 1, 2>}> : (tensor<1x3x3x4xf32>) -> tensor<1x4x3x3xf32>
    %31 = "tosa.reshape"(%30, %5) : (tensor<1x4x3x3xf32>, !tosa.shape<3>) -> tensor<1x1x36xf32>
    %32 = "tosa.matmul"(%31, %12, %2, %2) : (tensor<1x1x36xf32>, tensor<1x36x5xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x1x5xf32>
    %33 = "tosa.reshape"(%32, %6) : (tensor<1x1x5xf32>, !tosa.shape<2>) -> tensor<1x5xf32>
    %34 = "tosa.add"(%33, %13) : (tensor<1x5xf32>, tensor<1x5xf32>) -> tensor<1x5xf32>
    %35 = "tosa.mul"(%34, %16, %3) : (tensor<1x5xf32>, tensor<1x1xf32>, tensor<1xi8>) -> tensor<1x5xf32>
    %36 = "tosa.erf"(%35) : (tensor<1x5xf32>) -> tensor<1x5xf32>
    %37 = "tosa.add"(%36, %14) : (tensor<1x5xf32>, tensor<1x1xf32>) -> tensor<1x5xf32>
    %38 = "tosa.mul"(%15, %37, %3) : (tensor<1x1xf32>, tensor<1x5xf32>, tensor<1xi8>) -> tensor<1x5xf32>
    %39 = "tosa.mul"(%34, %38, %3) : (tensor<1x5xf32>, tensor<1x5xf32>, tensor<1xi8>) -> tensor<1x5xf32>
    %40 = "tosa.reduce_max"(%39) <{axis = 1 : i32, nan_mode = #tosa.nan_mode<PROPAGATE>}> : (tensor<1x5xf32>) -> tensor<1x1xf32>
    %41 = "tosa.sub"(%39, %40) : (tensor<1x5xf32>, tensor<1x1xf32>) -> tensor<1x5xf32>
    %42 = "tosa.exp"(%41) : (tensor<1x5xf32>) -> tensor<1x5xf32>
    %43 = "tosa.reduce_sum"(%42) <{axis = 1 : i32}> : (tensor<1x5xf32>) -> tensor<1x1xf32>
    %44 = "tosa.reciprocal"(%43) : (tensor<1x1xf32>) -> tensor<1x1xf32>
    %45 = "tosa.mul"(%42, %44, %3) : (tensor<1x5xf32>, tensor<1x1xf32>, tensor<1xi8>) -> tensor<1x5xf32>
    "func.return"(%45) : (tensor<1x5xf32>) -> ()
  }) : () -> ()
}) : () -> ()

{-#
  dialect_resources: {
    builtin: {
      torch_tensor_4_torch.float32_2: "0x040000000000803F0000803F0000803F0000803F",
      torch_tensor_4_torch.float32: "0x0400000087CBEB3D6B285C3C7F7F9E3DDF49543D",
      torch_tensor_4_torch.float32_1: "0x0400000000000000000000000000000000000000",
      torch_tensor_4_torch.float32_3: "0x040000000000803F0000803F0000803F0000803F",
      torch_tensor_4_torch.float32_4: "0x0400000000000000000000000000000000000000",
      torch_tensor_5_torch.float32: "0x040000002BDCC43D4BD4D13DD6411EBC7613A8BCAF171B3E"
    }
  }
#-}
