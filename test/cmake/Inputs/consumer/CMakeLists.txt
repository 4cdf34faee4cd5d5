# Uses both functions, from a package or (with -DREPOSITORY=URL) through FetchContent.
cmake_minimum_required(VERSION 3.20)
project(consumer C)
if(REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(mlgoc GIT_REPOSITORY "${REPOSITORY}" GIT_TAG main)
  FetchContent_MakeAvailable(mlgoc)
else()
  find_package(mlgoc 0.1 REQUIRED)
endif()

mlgo_add_model(xor_net MODEL xor_net.mlir)
mlgo_lower_models("small,mock-inliner.mlir,inliner" "${MLIR_OPT}" "" inliner generated InlinerModels
  targets)

add_executable(consumer main.c)
target_link_libraries(consumer PRIVATE xor_net mlgo_models_gen_inliner)
