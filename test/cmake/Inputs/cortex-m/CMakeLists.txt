cmake_minimum_required(VERSION 3.20)
project(firmware C)
find_package(mlgoc REQUIRED)

mlgo_add_model(xor_net MODEL "${ROOT}/examples/xor/xor_net.mlir" OPTIMIZE size)
mlgo_lower_models("small,${ROOT}/models/mock-inliner.mlir,inliner" "" "" inliner generated
  InlinerModels policies)

add_executable(firmware main.c)
target_compile_options(firmware PRIVATE -ffreestanding -Wall -Wextra -Wpedantic -Werror)
target_link_libraries(firmware PRIVATE xor_net ${policies} -nostdlib gcc)
target_link_options(firmware PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}/runtime.s")
