cmake_minimum_required(VERSION 3.20)
project(mlgoc VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "A build-time compiler from TOSA MLIR models to C headers")

include(GNUInstallDirs)
include(cmake/BuildSettings.cmake)

add_subdirectory(passes)
add_subdirectory(tools/mlgoc)
add_subdirectory(models)
add_subdirectory(lib)
if(mlgoc_IS_TOP_LEVEL OR CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  add_subdirectory(examples)
  add_subdirectory(test)
endif()
