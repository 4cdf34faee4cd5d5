cmake_minimum_required(VERSION 3.20)
project(mlgoc VERSION 0.2.0 LANGUAGES NONE
  DESCRIPTION "A build-time compiler from TOSA, .tflite and ONNX models to C headers")
string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" MLGO_IS_TOP_LEVEL)

include(cmake/MLGOLower.cmake)
# A project that brings its own mlgoc, as a cross-compiling one must, needs only the functions.
if(MLGOC_EXECUTABLE AND NOT MLGO_IS_TOP_LEVEL)
  return()
elseif(CMAKE_CROSSCOMPILING AND NOT MLGO_IS_TOP_LEVEL)
  message(FATAL_ERROR "mlgoc runs on the build machine, so it cannot be built by this "
    "cross-compiler. Build it separately, and set MLGOC_EXECUTABLE to its path.")
endif()

enable_language(C CXX)
include(cmake/BuildSettings.cmake)
# Leaves the plain target names of mlgo_lower_models to a project that embeds this one.
set(_mlgo_target_prefix mlgoc_)

add_subdirectory(system)
add_subdirectory(passes)
add_subdirectory(tools/mlgoc)
add_subdirectory(models)
add_subdirectory(lib)
if(MLGO_IS_TOP_LEVEL)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(test)
  include(cmake/Generated.cmake)
endif()
include(cmake/Package.cmake)
