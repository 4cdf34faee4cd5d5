# One model in one program. The Makefile beside this file does the same without CMake.
cmake_minimum_required(VERSION 3.20)
project(xor C)
if(NOT COMMAND mlgo_add_model)
  find_package(mlgoc REQUIRED)
endif()

mlgo_add_model(xor_net MODEL xor_net.mlir)

add_executable(xor main.c)
target_link_libraries(xor PRIVATE xor_net)
